#include "import/ground.h"

#include <numbers>

#include "engine/reader.h"
#include "ops/heightmap/repairs.h"
#include "ops/heightmap/scattered.h"

namespace esker::planet {
namespace {

constexpr Index kFewestCells = 16;  // Of a terrain, along a side.

std::vector<Vec2> indices_in(const Grid& grid, const Visit& visit) {
  std::vector<Vec2> indices;
  indices.reserve(visit.places.size());
  for (const Vec2 place : visit.places) {
    indices.push_back({std::clamp(grid.column_at(place.x), 0.0, double(grid.columns - 1)),
                       std::clamp(grid.row_at(place.y), 0.0, double(grid.rows - 1))});
  }
  return indices;
}

}  // namespace

// Blends between fixed spacings, each as wide as its distance from the edge, so that finer grids converge.
std::vector<float> RegionGround::heights_around(const Site& site, const Visit& visit) const {
  constexpr int kOctaves = 10;
  const std::vector<double> distances = site.distances_outside(visit);
  const double feather = site.feather().outward;
  const auto distance_of = [&](int octave) { return octave <= 0 ? 0 : std::ldexp(feather, octave - kOctaves); };
  std::vector<float> result(distances.size(), -0.0F);  // Adding to this keeps a zero's sign.
  for (int octave = 0; octave <= kOctaves; ++octave) {
    const double middle = distance_of(octave);
    const Vec2 spacing = site.own_length(middle);
    Visit part{.spacing = {std::max(visit.spacing.x, spacing.x), std::max(visit.spacing.y, spacing.y)}};
    std::vector<float> weights;
    for (std::size_t i = 0; i < distances.size(); ++i) {
      const double distance = std::min(distances[i], feather);
      const double end = distance_of(distance < middle ? octave - 1 : octave + 1);
      const double weight = distance == middle ? 1 : (distance - end) / (middle - end);
      if (weight <= 0) continue;
      part.samples.push_back(Index(i));
      part.places.push_back(visit.places[i]);
      weights.push_back(float(weight));
    }
    const std::vector<float> own = heights(part);
    for (std::size_t k = 0; k < own.size(); ++k) result[part.samples[k]] += own[k] * weights[k];
    if (feather == 0) break;
  }
  return result;
}

FileGround::FileGround(const std::shared_ptr<const HeightmapReader>& file, const Pyramid::Shape& shape, Vec2 per_metre,
                       const std::optional<ops::SeaSetting>& sea)
    : file_(ops::with_voids_filled(file, "the region")),
      shape_(shape),
      cell_(Grid{file->info().extent.value_or(Extent{}), file->info().columns, file->info().rows}.spacing()),
      heights_(shape, [this](View part) { file_->read(part); }) {
  const auto keeper = sea ? std::make_shared<const ops::SeaKeeper>(file, file_, *sea) : nullptr;
  if (keeper) file_ = keeper;
  poles_ = poles_of(shape, cell_.y, [&](View part) { file_->read(part); });
  if (shape.wraps) cell_.x = 360 / double(shape.columns);
  coverage_ = std::make_unique<Coverage>(file, keeper, shape, Vec2{cell_.x / per_metre.x, cell_.y / per_metre.y});
}

std::vector<Vec2> FileGround::indices_of(const Visit& visit) const {
  const auto [origin, size] = file_->info().extent.value_or(Extent{});
  std::vector<Vec2> indices;
  indices.reserve(visit.places.size());
  for (const Vec2 place : visit.places) {
    const Vec2 index = in_cells({place.x - origin.x, origin.y + size.y - place.y});
    indices.push_back({shape_.wraps ? index.x : std::clamp(index.x, 0.0, double(shape_.columns - 1)),
                       std::clamp(index.y, -1.0, double(shape_.rows))});
  }
  return indices;
}

std::vector<float> FileGround::open_heights(const Visit& visit) const {
  return heights_.at(indices_of(visit), in_cells(visit.spacing));
}

std::vector<float> FileGround::heights(const Visit& visit) const {
  std::vector<float> heights = open_heights(visit);
  for (const Pole& pole : poles_) {
    Visit ring{.spacing = visit.spacing};
    for (const Vec2 place : visit.places) {
      if (pole.reaches(place.y)) ring.places.push_back({place.x, pole.latitude});
    }
    const std::vector<float> at_pole = open_heights(ring);
    auto next = at_pole.begin();
    for (std::size_t i = 0; i < heights.size(); ++i) {
      if (pole.reaches(visit.places[i].y)) heights[i] = pole.close(visit.places[i].y, heights[i], *next++);
    }
  }
  return heights;
}

std::vector<float> FileGround::error_bound(const Visit& visit) const {
  std::vector<float> bounds = heights_.error_bound(indices_of(visit), in_cells(visit.spacing));
  for (const Pole& pole : poles_) {
    for (std::size_t i = 0; i < bounds.size(); ++i)
      bounds[i] += float(pole.error_bound(visit.places[i].y, visit.spacing.y));
  }
  return bounds;
}

std::vector<Coverage::Shares> FileGround::shares(const Visit& visit, double feather) const {
  return coverage_->at(indices_of(visit), in_cells(visit.spacing), feather);
}

const TerrainGround::Surfaces& TerrainGround::surfaces() const {
  const Progress progress = ReaderScope::nested();
  const auto make = [&] {
    const Surface heights = make_(progress).heights();
    return Surfaces{heights, heights.error_bound()};
  };
  return *surfaces_.get({}, make, progress);
}

// The world's own grid, doubled or halved: the terrain is at its best and cheapest on those.
Grid TerrainGround::grid_near(double spacing) const {
  constexpr Index kMostCells = Index(1) << 36;
  Grid grid = world_;
  while (grid.coarsest_spacing() > spacing * std::numbers::sqrt2 && std::max(grid.columns, grid.rows) < kMostCells) {
    grid.columns = 2 * grid.columns - 1;
    grid.rows = 2 * grid.rows - 1;
  }
  while (grid.coarsest_spacing() * std::numbers::sqrt2 < spacing &&
         std::max(grid.columns, grid.rows) > 2 * kFewestCells) {
    grid.columns = grid.columns / 2 + 1;
    grid.rows = grid.rows / 2 + 1;
  }
  return grid;
}

// A tile's heights, bounds and materials each ask for the same ground, and its neighbours for what lies beside it.
// Deep in eroded land a read costs about the same whatever its size, so whole patches are read and kept.
Raster TerrainGround::read(const Surface& surface, const Grid& grid, const Window& window) const {
  constexpr Index kPatch = 256;
  const Window all = grid.whole().grown({8, 8});
  if (window.samples() < kPatch || !all.contains(window)) return surface.read(grid, window, ReaderScope::nested());
  Raster result(window);
  for (Index y = floor_div(window.row - all.row, kPatch); all.row + y * kPatch < window.end_row(); ++y) {
    for (Index x = floor_div(window.column - all.column, kPatch); all.column + x * kPatch < window.end_column(); ++x) {
      const Window patch = overlap(all, {all.column + x * kPatch, all.row + y * kPatch, kPatch, kPatch});
      const Bake kept = patches_.get(mix(surface.key(), grid.columns, grid.rows, x, y),
                                     [&] { return std::vector{surface.read(grid, patch, ReaderScope::nested())}; });
      const Window shared = overlap(window, patch);
      copy(kept->front().view().crop(shared), result.view().crop(shared));
    }
  }
  return result;
}

std::vector<float> TerrainGround::heights(const Visit& visit) const {
  if (visit.places.empty()) return {};
  const Grid grid = grid_near(std::max(visit.spacing.x, visit.spacing.y));
  return interpolate_at(indices_in(grid, visit),
                        [&](const Window& window) { return read(surfaces().heights, grid, window); });
}

// The planet's grid is not aligned with the terrain's, so it is sure to show only what one of half as many cells does.
std::vector<float> TerrainGround::error_bound(const Visit& visit) const {
  if (visit.places.empty()) return {};
  const double spacing = std::max(visit.spacing.x, visit.spacing.y);
  const Grid grid = grid_near(2 * spacing);
  if (grid.coarsest_spacing() * std::numbers::sqrt2 < 2 * spacing) {  // Too small to show any of its relief.
    const double relief = surfaces().heights.statistics(grid, grid.whole(), ReaderScope::nested()).range.span();
    const double detail = surfaces().error_bound.statistics(grid, grid.whole(), ReaderScope::nested()).range.high;
    std::vector<float> bounds(visit.places.size(), float(std::max(relief + detail, 0.0)));
    return bounds;
  }
  const std::vector<Vec2> indices = indices_in(grid, visit);
  return largest_near(indices, {0.5, 0.5},
                      [&](const Window& window) { return read(surfaces().error_bound, grid, window); });
}

}  // namespace esker::planet
