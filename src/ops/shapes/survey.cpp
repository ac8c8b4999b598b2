#include "ops/shapes/survey.h"

namespace esker::shapes {

// A flat world is surveyed no more finely than it is likely to be built. A planet is seen at every scale.
std::function<Grid(double)> survey_grids(const Setting& setting) {
  const Grid world{setting.extent, 2, 2, setting.wrap, setting.planet};
  const double finest = setting.planet ? 0 : std::min(setting.cell, setting.extent.longer_side() / 8192);
  return [finest, world](double spacing) { return respaced(world, std::max(spacing, finest)); };
}

Grid respaced(const Grid& grid, double spacing) {
  if (!grid.planet) return Grid::with_spacing(grid.extent, {spacing, spacing}, grid.wrap);
  const double rows = std::clamp(std::ceil(180 * grid.planet->metres_a_degree() / spacing), 8.0, 0x1p31);
  return Grid::of_planet(*grid.planet, 2 * Index(rows) + 1);
}

Window window_around(const Grid& grid, const Box& box) {
  const auto before = [](double index) { return Index(std::floor(index)); };
  const Index column = before(grid.column_at(box.low.x));
  const Index row = before(grid.row_at(box.high.y));
  return {column, row, before(grid.column_at(box.high.x)) + 2 - column, before(grid.row_at(box.low.y)) + 2 - row};
}

std::vector<float> heights_at(const Sampler& planet, std::span<const Vec3> points, const Progress& progress) {
  const Datum datum(planet.grid().planet);
  std::vector<Vec2> places(points.size());
  std::ranges::transform(points, places.begin(), [&](Vec3 point) { return datum.place(point); });
  std::vector<float> heights(points.size());
  planet.visit(
      std::ssize(places), [&](Index i) { return places[i]; },
      [&](Index i, const Spot& spot, ConstView samples) { heights[i] = float(blend(samples, spot.facet())); },
      progress);
  return heights;
}

Raster read_plane(const Sampler& planet, const TangentPlane& plane, const Grid& grid, std::span<const Window> parts,
                  const Progress& progress) {
  Window window;
  for (const Window& part : parts) window = enclosing(window, part);
  Raster ground(window);
  for (const Window& part : parts) fill(ground.view().crop(part), 1);
  std::vector<Index> wanted;
  std::vector<Vec3> points;
  for (Index i = 0; i < window.samples(); ++i) {
    if (ground.samples()[i] == 0) continue;
    wanted.push_back(i);
    points.push_back(plane.point(grid.position(window.column + i % window.width, window.row + i / window.width)));
  }
  const std::vector<float> heights = heights_at(planet, points, progress);
  for (std::size_t k = 0; k < wanted.size(); ++k) ground.samples()[wanted[k]] = heights[k];
  return ground;
}

}  // namespace esker::shapes
