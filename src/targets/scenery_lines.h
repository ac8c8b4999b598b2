// The centre lines of rivers and roads, cut to a window.
#pragma once

#include "targets/scenery_patch.h"

namespace esker {

// The parts of a layer's lines that lie in `area`, in the world's coordinates. A wrapped world's lines repeat. Those
// with no width, such as dry washes, are left out, as are their stretches over voids.
std::vector<Spline> splines_of(const Terrain& terrain, std::size_t layer, const Extent& area, const Progress& progress);

// The same for the last enabled `rivers` layer, whose water the terrain has, or else for the rivers that are drawn.
std::vector<Spline> river_splines(const Terrain& terrain, const Extent& area, const Progress& progress);

// The parts of lines that lie in `area`, each with its line's id.
std::vector<Spline> cut_to(const std::vector<Spline>& lines, const Extent& area);

// A river's line, and what the exported ground has at each of its points.
class RiverCourse {
 public:
  explicit RiverCourse(Spline line) : line_(std::move(line)), found_(line_.points.size()) {}

  const Spline& line() const { return line_; }
  // Looks at point `k`, and for the middle of the water within `stray` metres to either side. Different points may be
  // surveyed side by side.
  void survey(std::size_t k, const SceneryPatch& patch, double stray);
  // Adds the stretches in which water runs. Each has one point in the lake or sea at either end, at its level.
  void add_reaches(const Extent& area, std::vector<Spline>& reaches) const;

 private:
  struct Found {
    Vec2 middle;
    float still = kVoid;  // The level of a lake or the sea.
    bool runs = false;
  };

  Spline line_;
  std::vector<Found> found_;
};

}  // namespace esker
