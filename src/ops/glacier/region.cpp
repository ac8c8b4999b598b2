#include "ops/glacier/region.h"

namespace esker::ops::glacial {

std::optional<int> Region::study_for(int shown) const {
  constexpr double kCoarsestShown = 1100;
  if (cell(shown).x > kCoarsestShown) return {};
  return shown + 1 >= study_level ? study_level : shown;
}

Plane Region::read(const Surface& surface, int level, const Window& window, const Progress& progress) const {
  return erosion::physical::read(surface, lattice, globe, level, window, progress);
}

Plane Region::ground(int level, const Window& window, const Progress& progress) const {
  Plane heights =
      input ? read(*input, level, window, progress)
            : erosion::plane_of(rivers->ground(level, window, progress).view(), erosion::physical::shape_of(window));
  for (Cell i = 0; i < heights.size(); ++i) heights[i] /= scale;
  return heights;
}

std::vector<float> Region::noise(const Grain& pattern, int level, std::span<const Vec2> places, double spacing) const {
  std::vector<float> values(places.size());
  if (places.empty()) return values;
  if (globe) {
    const Cube cube = *lattice.cube_at(level);
    std::vector<Vec3> points(places.size());
    for (std::size_t i = 0; i < places.size(); ++i) {
      points[i] = normalized(cube.direction_at(places[i])) * globe->figure.equatorial;
    }
    pattern.fractal().sample(points, spacing, values);
    return values;
  }
  const Grid grid = lattice.grid(level);
  const Vec2 step = grid.spacing();
  std::vector<double> x(places.size());
  std::vector<double> y(places.size());
  for (std::size_t i = 0; i < places.size(); ++i) {
    x[i] = grid.extent.origin.x + places[i].x * step.x;
    y[i] = grid.extent.origin.y + grid.extent.size.y - places[i].y * step.y;
  }
  pattern.fractal().sample(x, y, {spacing, spacing}, values);
  return values;
}

}  // namespace esker::ops::glacial
