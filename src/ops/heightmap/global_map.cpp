#include "ops/heightmap/global_map.h"

#include "core/maths.h"
#include "core/rows.h"

namespace esker::planet {

Pyramid::Shape shape_in_degrees(const Extent& extent, Index columns, Index rows) {
  constexpr double kSlack = 0.25;  // Cells. Files often state their spacing to a few digits.
  const Vec2 cell = Grid{extent, columns, rows}.spacing();
  const double period = 360 / cell.x;
  if (period < 1.5 || period > double(columns) + kSlack || std::abs(period - std::round(period)) > kSlack) {
    return {columns, rows};
  }
  const auto half_rows = [&](double to_pole) -> std::optional<Index> {
    const double cells = to_pole / cell.y;
    if (cells <= -kSlack || cells >= 1 + kSlack) return {};
    return std::llround(2 * cells);
  };
  return {std::llround(period), rows, true, half_rows(90 - extent.origin.y - extent.size.y),
          half_rows(90 + extent.origin.y)};
}

double degrees_east_of(double west, double longitude) {
  const double east = longitude - 360 * std::floor((longitude + 180) / 360) - west;
  return east - 360 * std::floor(east / 360);
}

Pole Pole::of(double latitude, std::span<const float> nearest, Index half_rows, double cell) {
  const Statistics ring = statistics_of(ConstView{nearest.data(), 0, {0, 0, std::ssize(nearest), 1}});
  const double reach = half_rows == 1 ? cell / 2 : cell;
  if (ring.valid == 0) return {latitude, reach, kVoid, 0};
  const double height = std::clamp(ring.mean(), ring.range.low, ring.range.high);
  return {latitude, reach, height, std::max(ring.range.high - height, height - ring.range.low)};
}

float Pole::close(double at_latitude, float open, float open_at_pole) const {
  const double share = std::abs(at_latitude - latitude) / reach;
  return float(share == 0 ? height : open + (height - open_at_pole) * (1 - maths::smoothstep(share)));
}

double Pole::error_bound(double at_latitude, double spacing) const {
  if (std::abs(at_latitude - latitude) > reach + 4 * spacing) return 0;
  return 2 * spread * maths::square(std::min(spacing / reach, 1.0));
}

std::vector<Pole> poles_of(const Pyramid::Shape& shape, double cell, const Pyramid::Source& source) {
  std::vector<Pole> poles;
  for (const bool north : {true, false}) {
    const std::optional<Index> half_rows = north ? shape.north_pole : shape.south_pole;
    if (!half_rows) continue;
    Raster ring(Window{0, north ? 0 : shape.rows - 1, shape.columns, 1});
    source(ring.view());
    poles.push_back(Pole::of(north ? 90 : -90, ring.samples(), *half_rows, cell));
  }
  return poles;
}

GlobalMap::GlobalMap(const Extent& extent, const Pyramid::Shape& shape, const Pyramid::Source& source)
    : north_west_{extent.origin.x, extent.origin.y + extent.size.y},
      cell_{360 / double(shape.columns), extent.size.y / double(shape.rows - 1)},
      pyramid_(shape, source),
      poles_(poles_of(shape, cell_.y, source)) {}

GlobalMap::Lines GlobalMap::lines_of(const Block& block) const {
  Lines lines;
  for (Index c = 0; c < block.width(); ++c) {
    const double east = degrees_east_of(north_west_.x, block.x(c));
    lines.columns.push_back(east / cell_.x);
    lines.laps.push_back(std::llround((block.x(c) - north_west_.x - east) / 360));
  }
  for (Index r = 0; r < block.height(); ++r) {
    lines.rows.push_back((north_west_.y - block.grid.latitude(block.out.window.row + r)) / cell_.y);
  }
  // Cells far from square would need a fine level over a great width.
  const double least = block.grid.coarsest_spacing() / 4;
  const Vec2 spacing = block.grid.spacing();
  lines.spacing = {std::max(spacing.x, least) / cell_.x, std::max(spacing.y, least) / cell_.y};
  return lines;
}

void GlobalMap::apply(const Block& block) const {
  const Lines lines = lines_of(block);
  pyramid_.resample(lines.columns, lines.laps, lines.rows, lines.spacing, block.out);
  for (const Pole& pole : poles_) {
    Raster ring;
    for (Index r = 0; r < block.height(); ++r) {
      const double latitude = block.grid.latitude(block.out.window.row + r);
      if (!pole.reaches(latitude)) continue;
      if (ring.samples().empty()) {
        ring = Raster(block.width(), 1);
        const double row = (north_west_.y - pole.latitude) / cell_.y;
        pyramid_.resample(lines.columns, lines.laps, {&row, 1}, lines.spacing, ring.view());
      }
      for (Index c = 0; c < block.width(); ++c) block.out(c, r) = pole.close(latitude, block.out(c, r), ring(c, 0));
    }
  }
}

void GlobalMap::error_bound(const Block& block) const {
  const Lines lines = lines_of(block);
  std::vector<Vec2> places;
  std::vector<double> by_poles(block.height());
  for (Index r = 0; r < block.height(); ++r) {
    for (const double column : lines.columns) places.push_back({column, lines.rows[r]});
    for (const Pole& pole : poles_) {
      by_poles[r] += pole.error_bound(block.grid.latitude(block.out.window.row + r), block.grid.coarsest_spacing());
    }
  }
  const std::vector<float> bounds = pyramid_.error_bound(places, lines.spacing);
  block.generate([&](Index c, Index r) { return bounds[r * block.width() + c] + by_poles[r]; });
}

}  // namespace esker::planet
