// Hashed places on any world, for craters, boulders, dunes and whatever else is laid one at a time.
#pragma once

#include "core/metric.h"
#include "engine/op.h"

namespace esker::ops {

// One site for each square `apart` metres wide, on average. On a plane each such square holds one. On a planet so
// does each cube, and those within half a cube of the ground count. A wrapped world stretches its squares to fit.
class Sites {
 public:
  struct Site {
    Hash id = 0;    // For its own draws: unit(mix(id, 1)), and so on.
    Vec3 position;  // As Metric::position. In a wrapped world it may lie in the next period.
  };

  // A part of a block, with the sites that may reach it.
  class Vicinity {
   public:
    // In an order that no window changes.
    std::span<const Site> sites() const { return sites_; }

    // Calls visit(column, row, offset) for each of the part's samples within `radius` of a site. Columns and rows are
    // the block's. `offset` is in metres east and north of the site, as the site's own compass has them, and is as long
    // as the straight line between the two.
    void each_sample(const Site& site, double radius, auto visit) const {
      if (positions_.empty()) {
        const auto [west, east] = run(eastings_, site.position.x, radius);
        const auto [north, south] = run(southings_, -site.position.y, radius);
        for (Index r = north; r < south; ++r) {
          for (Index c = west; c < east; ++c) {
            const Vec2 offset{eastings_[c] - site.position.x, -southings_[r] - site.position.y};
            if (dot(offset, offset) < radius * radius) visit(part_.column + c, part_.row + r, offset);
          }
        }
        return;
      }
      if (length(site.position - middle_) > radius + spread_) return;
      const Compass compass = compass_of(site.position);
      for (Index r = 0; r < part_.height; ++r) {
        for (Index c = 0; c < part_.width; ++c) {
          const Vec3 way = positions_[r * part_.width + c] - site.position;
          const double squared = dot(way, way);
          if (!(squared < radius * radius)) continue;
          const Vec2 level{dot(way, compass.east), dot(way, compass.north)};
          // The ground curves away from the site's horizon, which foreshortens what is far.
          const double seen = dot(level, level);
          const bool foreshortened = seen < (1 - 1e-7) * squared && seen > 0;
          visit(part_.column + c, part_.row + r, foreshortened ? level * std::sqrt(squared / seen) : level);
        }
      }
    }

   private:
    friend Sites;

    static std::pair<Index, Index> run(const std::vector<double>& places, double middle, double radius);
    Compass compass_of(Vec3 position) const;

    Window part_;
    std::vector<Site> sites_;
    std::vector<double> eastings_;  // On a plane: of each column, and of each row.
    std::vector<double> southings_;
    std::vector<Vec3> positions_;  // On a planet: of each sample, all within `spread_` of `middle_`.
    Vec3 middle_;
    double spread_ = 0;
    double squashing_ = 1;  // The square of the ratio of the planet's radii.
  };

  Sites() = default;
  Sites(const Setting& setting, double apart, Hash seed);

  // Calls visit(vicinity) for parts that hold each sample of `window` once. No site reaches farther than `reach`. It
  // takes time for each site near the window, so leave out those that are much closer together than samples.
  void each_vicinity(const Grid& grid, const Window& window, double reach,
                     const std::function<void(const Vicinity&)>& visit) const;

 private:
  void on_plane(const Grid& grid, const Window& window, const Window& part, double reach, Vicinity& near) const;
  void on_planet(const Metric& metric, const Window& part, double reach, Vicinity& near) const;

  Hash seed_ = 0;
  Vec2 cell_{1, 1};
  Vec2 origin_;
  Halo period_;  // In cells; 0 if the world does not wrap.
  Ellipsoid figure_;
};

}  // namespace esker::ops
