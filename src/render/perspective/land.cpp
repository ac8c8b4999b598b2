#include "render/perspective/land.h"

#include <utility>

#include "core/parallel.h"
#include "render/paint.h"
#include "render/perspective/climate_map.h"
#include "render/relief.h"
#include "render/shading.h"
#include "render/water.h"

namespace esker::perspective {
namespace {

constexpr Index kMostCells = 2048;  // Along the terrain's longer side.
constexpr double kApron = 0.3;      // Its width, as a share of a typical side.

// Fills voids smoothly, from ever coarser means of the samples that there are.
void fill_voids(Raster& heights) {
  if (std::ranges::all_of(heights.samples(), [](float height) { return std::isfinite(height); })) return;
  if (heights.width() <= 2 && heights.height() <= 2) {
    const Range range = statistics_of(heights.view()).range;
    for (float& height : heights.samples()) {
      if (!std::isfinite(height)) height = range.empty() ? 0 : float(range.middle());
    }
    return;
  }
  Raster coarse(std::max<Index>(ceil_div(heights.width(), 2), 2), std::max<Index>(ceil_div(heights.height(), 2), 2));
  parallel_for(coarse.height(), [&](Index row) {
    for (Index column = 0; column < coarse.width(); ++column) {
      double sum = 0;
      int count = 0;
      for (Index r = 2 * row; r < std::min(2 * row + 2, heights.height()); ++r) {
        for (Index c = 2 * column; c < std::min(2 * column + 2, heights.width()); ++c) {
          if (!std::isfinite(heights(c, r))) continue;
          sum += heights(c, r);
          ++count;
        }
      }
      coarse(column, row) = count > 0 ? float(sum / count) : kVoid;
    }
  });
  fill_voids(coarse);
  parallel_for(heights.height(), [&](Index row) {
    for (Index column = 0; column < heights.width(); ++column) {
      if (std::isfinite(heights(column, row))) continue;
      const Vec2 at{double(column) / 2 - 0.25, double(row) / 2 - 0.25};
      heights(column, row) = Cell(at, coarse.width(), coarse.height()).blend(std::as_const(coarse));
    }
  });
}

bool is_island(const Raster& heights, double sea_level) {
  Index dry = 0;
  for (Index c = 0; c < heights.width(); ++c) {
    dry += Index(heights(c, 0) > sea_level) + Index(heights(c, heights.height() - 1) > sea_level);
  }
  for (Index r = 0; r < heights.height(); ++r) {
    dry += Index(heights(0, r) > sea_level) + Index(heights(heights.width() - 1, r) > sea_level);
  }
  return dry < (heights.width() + heights.height()) / 10;
}

LandSummary summary_of(const Raster& heights, const MapGrid& map, std::optional<double> sea_level) {
  const Range range = statistics_of(heights.view()).range;
  const Vec2 spacing = map.grid.spacing();
  LandSummary summary{.core = {0, 0, heights.width(), heights.height()}, .datum = range.low};
  summary.core.column = summary.core.row = Index(std::ceil(kApron * summary.side()));
  summary.cell = heights.width() >= heights.height() ? spacing.x : spacing.y;
  summary.north_west =
      map.grid.position(0, 0) + Vec2{double(map.window.column) * spacing.x, -double(map.window.row) * spacing.y};
  if (sea_level && *sea_level > range.low) {
    summary.sea = (*sea_level - range.low) / summary.cell;
    summary.island = is_island(heights, *sea_level);
  }
  summary.heights = {summary.floor(), std::max<double>(summary.floor(), range.span() / summary.cell)};
  summary.mean_slope = mean_slope(heights, spacing, sea_level.value_or(range.low));
  return summary;
}

// One column or row of the core and its apron.
struct Line {
  Index source = 0;    // The terrain's line that it repeats.
  double outside = 0;  // 0 in the core, and 1 at the apron's edge.
};

// The apron mirrors the terrain, or repeats one that wraps.
std::vector<Line> lines_of(Index samples, Index apron, bool wrap) {
  const Index cells = samples - 1;
  std::vector<Line> lines;
  for (Index i = -apron; i <= cells + apron; ++i) {
    const Index source = wrap ? floor_mod(i, cells) : cells - std::abs(floor_mod(i, 2 * cells) - cells);
    lines.push_back({source, double(std::max({-i, i - cells, Index(0)})) / double(apron)});
  }
  return lines;
}

// Raises `heights` to the surface of the lakes and rivers. The sea is drawn by itself, so its depths are cleared.
void flood(Raster& heights, Raster& depths, std::optional<double> sea_level) {
  constexpr double kRounding = 0.01;  // Metres.
  for (std::size_t i = 0; i < depths.samples().size(); ++i) {
    float& depth = depths.samples()[i];
    float& height = heights.samples()[i];
    if (!(depth > 0) || (sea_level && height < *sea_level && height + depth < *sea_level + kRounding)) depth = 0;
    height += depth;
  }
}

}  // namespace

float LandSummary::fade_at(Vec2 at) const {
  constexpr double kFade = 0.1;  // Of the longer side.
  const double inside = std::min({at.x, at.y, double(core.width - 1) - at.x, double(core.height - 1) - at.y});
  return smoothstep(kFade * double(std::max(core.width, core.height)), 0, inside);
}

Vec3 LandSummary::place_of(Vec2 at, double height) const {
  return {double(core.column) + (at.x - north_west.x) / cell, double(core.row) + (north_west.y - at.y) / cell,
          (height - datum) / cell};
}

Vec3 LandSummary::in_world(Vec3 place) const {
  return Vec3{north_west.x, north_west.y, datum} +
         flipped(place - Vec3{double(core.column), double(core.row), 0}) * cell;
}

double mean_slope(const Raster& heights, Vec2 spacing, double floor) {
  const Index step = ceil_div(std::max(heights.width(), heights.height()), 200);
  double sum = 0;
  Index count = 0;
  for (Index r = 0; r + 1 < heights.height(); r += step) {
    for (Index c = 0; c + 1 < heights.width(); c += step) {
      if (heights(c, r) < floor) continue;
      sum += length(cell_gradient(heights.view(), c, r, spacing));
      ++count;
    }
  }
  return sum / double(std::max<Index>(count, 1));
}

Image paint_field(const Raster& field, const ColorScale& scale) {
  Image paint(field.width(), field.height(), kVoidColor);
  parallel_for(field.height(), [&](Index row) {
    for (Index column = 0; column < field.width(); ++column) {
      if (std::isfinite(field(column, row))) paint(column, row) = to_srgb(scale(field(column, row)));
    }
  });
  return paint;
}

Finish Samples::finish() const {
  if (!field.samples().empty()) return Finish::kField;
  return colors.pixels.empty() ? Finish::kNatural : Finish::kMaterials;
}

// The field comes first, so that a misspelt name is refused before any long work.
Samples read_samples(const Terrain& terrain, const std::string& field, const MapGrid& map, const Progress& progress) {
  Samples samples;
  if (!field.empty()) {
    samples.field = terrain.field(field, progress).read(map.grid, map.window, progress);
  } else if (!terrain.materials().empty()) {
    samples.colors = paint_materials(terrain.materials(), map.grid, map.window, progress);
  }
  samples.heights = terrain.heights().read(map.grid, map.window, progress);
  fill_voids(samples.heights);
  if (field.empty() && is_colored_by_climate(terrain))
    samples.colors = paint_climate(terrain, map.grid, samples.heights, progress);
  if (field.empty()) samples.depths = inland_water(terrain, map.grid, map.window, progress);
  flood(samples.heights, samples.depths, terrain.world().sea_level);
  return samples;
}

Land sample_land(const Terrain& terrain, const PerspectiveOptions& options, const Progress& progress) {
  const World& world = terrain.world();
  const Window window = options.window.value_or(world.grid.whole());
  const MapGrid map =
      map_grid(world.grid, window, std::min(std::max(options.width, options.height) * 5 / 4, kMostCells));
  if (!options.field.empty()) terrain.field(options.field, progress).check_window(world.grid, window);
  terrain.heights().check_window(world.grid, window);
  Samples samples = read_samples(terrain, options.field, map, progress);
  const Finish finish = samples.finish();
  if (finish == Finish::kField) {
    samples.colors = paint_field(samples.field, ColorScale::for_field(samples.field.view(), options.range));
  }
  const Raster& filled = samples.heights;
  const bool watered = !samples.depths.samples().empty();

  const bool liquid = is_liquid(terrain);
  const LandSummary summary = summary_of(filled, map, liquid ? std::nullopt : world.sea_level);
  const bool wrap = world.grid.wrap && window == world.grid.whole() && !summary.island;
  const std::vector<Line> columns = lines_of(filled.width(), summary.core.column, wrap);
  const std::vector<Line> rows = lines_of(filled.height(), summary.core.row, wrap);

  const float plain = summary.island ? 0 : float(0.25 * summary.heights.high);
  Raster heights(std::ssize(columns), std::ssize(rows));
  Shares mist(heights.width(), heights.height());
  Image paint = finish == Finish::kNatural ? Image() : Image(heights.width(), heights.height());
  Raster water = watered ? Raster(heights.window()) : Raster();
  parallel_for(heights.height(), [&](Index r) {
    for (Index c = 0; c < heights.width(); ++c) {
      const Index column = columns[c].source;
      const Index row = rows[r].source;
      const double outside = length(Vec2{columns[c].outside, rows[r].outside});
      // The apron's hills sink as it goes, so that they hide nothing and no copy of a peak stands on the skyline.
      const float kept = smoothstep(summary.island ? 0.6 : 1.5, 0, outside);
      const auto height = float((filled(column, row) - summary.datum) / summary.cell);
      heights(c, r) = height - std::max(height - plain, 0.0F) * (1 - kept);
      mist.set(c, r, summary.island ? 0 : smoothstep(0, 1, outside));
      if (finish != Finish::kNatural) paint(c, r) = samples.colors(column, row);
      if (watered) water(c, r) = samples.depths(column, row);
    }
  });
  return {summary,         HeightField(std::move(heights)), std::move(mist), finish, std::move(paint), liquid,
          std::move(water)};
}

}  // namespace esker::perspective
