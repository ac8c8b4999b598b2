// The contour is marching squares' polyline, laid in space. The map is quartered again and again, and each part keeps
// only the segments that may be nearest to one of its samples. Nearness is by the chord, and the distance is geodesic.
#include "ops/derive/planet_distance.h"

#include <array>
#include <numeric>

#include "core/metric.h"
#include "core/parallel.h"
#include "ops/derive/contour_distance.h"

namespace esker::ops {
namespace {

double squared(Vec3 vector) { return dot(vector, vector); }

struct Chord {
  Vec3 from;
  Vec3 to;

  Vec3 nearest_to(Vec3 point) const {
    const Vec3 along = to - from;
    const double ahead = dot(point - from, along);
    if (ahead <= 0) return from;
    return ahead >= squared(along) ? to : from + along * (ahead / squared(along));
  }
};

class Search {
 public:
  using Candidates = std::vector<std::uint32_t>;  // Indices of chords.

  Search(const Grid& grid, std::vector<Chord> chords, Raster& distances, const Progress& progress)
      : grid_(grid), metric_(grid, grid.whole()), chords_(std::move(chords)), out_(distances), progress_(progress) {}

  void run() {
    Candidates all(chords_.size());
    std::iota(all.begin(), all.end(), 0);
    if (!all.empty()) fill(grid_.whole(), all);
  }

 private:
  void fill(const Window& part, const Candidates& inherited) {
    constexpr Index kLeafSide = 4;
    constexpr Index kParallelSide = 64;
    const Candidates candidates = 4 * part.width > grid_.columns ? inherited : possible(part, inherited);
    const Index side = std::max(part.width, part.height);
    if (side <= kLeafSide || candidates.size() == 1) return measure(part, candidates);
    const auto quarter = [&](Index i) {
      const Index width = ceil_div(part.width, 2);
      const Index height = ceil_div(part.height, 2);
      const Window own = overlap(part, {part.column + i % 2 * width, part.row + i / 2 * height, width, height});
      if (!own.empty()) fill(own, candidates);
    };
    if (side >= kParallelSide) return parallel_for(4, quarter);
    for (Index i = 0; i < 4; ++i) quarter(i);
  }

  Vec3 nearest(Vec3 point, const Candidates& candidates) const {
    Vec3 best;
    double least = std::numeric_limits<double>::infinity();
    for (const std::uint32_t i : candidates) {
      const Vec3 near = chords_[i].nearest_to(point);
      if (const double away = squared(near - point); away < least) {
        least = away;
        best = near;
      }
    }
    return best;
  }

  // With c the part's middle and p the contour's nearest point to it, a point q of the contour is farther than p from
  // all that lies within `radius` of c if |c - q|^2 - |c - p|^2 > 2 radius |p - q|.
  Candidates possible(const Window& part, const Candidates& candidates) const {
    progress_.check();
    const Vec3 middle = metric_.position(part.column + part.width / 2, part.row + part.height / 2);
    double radius_squared = 0;  // In a part under a quarter turn wide, a corner is farthest.
    for (const Index c : {part.column, part.end_column() - 1}) {
      for (const Index r : {part.row, part.end_row() - 1}) {
        radius_squared = std::max(radius_squared, squared(metric_.position(c, r) - middle));
      }
    }
    const Vec3 best = nearest(middle, candidates);
    Candidates kept;
    for (const std::uint32_t i : candidates) {
      const Chord& chord = chords_[i];
      const double excess = squared(chord.nearest_to(middle) - middle) - squared(best - middle);
      const double apart_squared = std::max(squared(chord.from - best), squared(chord.to - best));
      if (excess * excess <= 4 * radius_squared * apart_squared) kept.push_back(i);
    }
    return kept;
  }

  void measure(const Window& part, const Candidates& candidates) {
    for (Index r = part.row; r < part.end_row(); ++r) {
      for (Index c = part.column; c < part.end_column(); ++c) {
        const Vec3 point = metric_.position(c, r);
        out_(c, r) = float(geodesic_distance(*grid_.planet, point, nearest(point, candidates)));
      }
    }
  }

  const Grid& grid_;
  Metric metric_;
  std::vector<Chord> chords_;
  Raster& out_;
  const Progress& progress_;
};

}  // namespace

Raster planet_distance(const Grid& grid, const Raster& values, double level, const Progress& progress) {
  const Ellipsoid& figure = *grid.planet;
  std::vector<Chord> chords;
  const auto position = [&](Vec2 cells) {
    return figure.position({-180 + cells.x * grid.spacing().x, 90 - cells.y * grid.spacing().y});
  };
  trace_contour(values, level, [&](Vec2 from, Vec2 to) { chords.push_back({position(from), position(to)}); });
  progress.report("distance", 0.1);
  Raster distances(grid.whole(), float(180 * figure.metres_a_degree()));
  Search(grid, std::move(chords), distances, progress).run();
  for (Index r = 0; r < grid.rows; ++r) {
    const bool pole = r == 0 || r == grid.rows - 1;
    for (Index c = 0; c < grid.columns; ++c) {
      const Index own = pole || c == grid.columns - 1 ? 0 : c;  // The first column that names this place.
      const float distance = std::abs(distances(own, r));
      distances(c, r) = std::isnan(values(own, r)) ? kVoid : values(own, r) > level ? distance : -distance;
    }
  }
  return distances;
}

}  // namespace esker::ops
