// The land as a route's search sees it: ground, water and what is built, on a plane. On a planet that is a tangent
// plane. Its lattices follow from the recipe alone.
#pragma once

#include "engine/road.h"
#include "ops/shapes/survey.h"

namespace esker::roads {

class Land {
 public:
  // A window of one lattice. All but `ground` are empty where they would be all 0.
  struct Sheet {
    Raster ground;
    Raster water;  // Metres deep, the sea included.
    Raster built;  // 1 on the level part of a pad or road.
  };

  // On a planet, the plane touches it at the place `centre`.
  Land(const Setting& setting, Vec2 centre);

  Vec2 local(Vec2 place) const { return plane_ ? plane_->local(datum_.point(place)) : place; }
  Vec2 place(Vec2 local) const { return plane_ ? datum_.place(plane_->point(local)) : local; }
  // What a road must keep within, if the world has edges.
  const std::optional<Extent>& bounds() const { return bounds_; }

  // A lattice of the plane, with about that many metres between samples.
  Grid lattice(double spacing) const;
  // `spacing` is what `lattice` was given.
  Sheet read(double spacing, const Window& window) const;
  const Progress& progress() const { return progress_; }

 private:
  Subgrade subgrade_;
  std::optional<double> sea_level_;
  shapes::Datum datum_;
  std::optional<shapes::TangentPlane> plane_;
  std::optional<Extent> bounds_;
  std::function<Grid(double)> grids_;
  const Progress& progress_;
};

// Reads the land at any point of a box, a tile at a time, as it is needed.
class Survey {
 public:
  struct Spot {
    float ground = 0;
    Vec2 gradient;
    float water = -HUGE_VALF;  // The height of its surface.
    float built = 0;

    bool wet() const { return water > -HUGE_VALF; }
  };

  Survey(const Land& land, double spacing, const shapes::Box& box);

  // `point` is in the box.
  Spot at(Vec2 point) {
    const double column = (point.x - corner_.x) * density_.x;
    const double row = (corner_.y - point.y) * density_.y;
    const auto c = Index(column);
    const auto r = Index(row);
    const std::unique_ptr<Land::Sheet>& known = tiles_[r / kSide * columns_ + c / kSide];
    const Land::Sheet& tile = known ? *known : load(c / kSide, r / kSide);
    const auto east = float(column - double(c));
    const auto south = float(row - double(r));
    const float* z = tile.ground.samples().data() + r % kSide * (kSide + 1) + c % kSide;
    const float upper = z[1] - z[0];
    const float lower = z[kSide + 2] - z[kSide + 1];
    const float fall = z[0] + upper * east - (z[kSide + 1] + lower * east);
    Spot spot{z[0] + upper * east - fall * south, {(upper + (lower - upper) * south) * density_.x, fall * density_.y}};
    const Index x = c % kSide + Index(east > 0.5F);
    const Index y = r % kSide + Index(south > 0.5F);
    if (tile.water.width() > 0 && tile.water(x, y) > 0) spot.water = tile.ground(x, y) + tile.water(x, y);
    if (tile.built.width() > 0) spot.built = tile.built(x, y);
    return spot;
  }

 private:
  static constexpr Index kSide = 128;  // Cells.

  const Land::Sheet& load(Index column, Index row);

  const Land& land_;
  double spacing_;
  Window window_;
  Vec2 corner_;   // The window's north-west one.
  Vec2 density_;  // Cells in a metre.
  Index columns_;
  std::vector<std::unique_ptr<Land::Sheet>> tiles_;
};

}  // namespace esker::roads
