#include "render/relief.h"

#include "core/parallel.h"
#include "render/shading.h"
#include "render/water.h"

namespace esker {
namespace {

Color cell_paint(const Image& paint, Index column, Index row) {
  const Color north = mix(to_linear(paint(column, row)), to_linear(paint(column + 1, row)), 0.5F);
  const Color south = mix(to_linear(paint(column, row + 1)), to_linear(paint(column + 1, row + 1)), 0.5F);
  return mix(north, south, 0.5F);
}

// `land`, under whatever lake or river the cell holds.
Color flooded(Color land, ConstView water, Index column, Index row) {
  constexpr float kBoldness = 1.5F;  // A river one sample wide wets only half of a cell's corners.
  float wetness = 0;
  float depth = 0;
  for (const float corner :
       {water(column, row), water(column + 1, row), water(column, row + 1), water(column + 1, row + 1)}) {
    wetness += wetness_of(corner) / 4;
    if (corner > 0) depth += corner / 4;
  }
  return wetness > 0 ? mix(land, inland_water_color(depth), std::min(kBoldness * wetness, 1.0F)) : land;
}

// Whether all of a cell's water lies at one level over the sea's, as a lake's does even where its bed is lower.
bool is_lake(const Relief& relief, Index column, Index row, double sea_level) {
  constexpr double kSlack = 0.05;  // Metres.
  if (relief.water.data == nullptr) return false;
  Range surface;
  for (Index r = row; r <= row + 1; ++r) {
    for (Index c = column; c <= column + 1; ++c) {
      const double level = relief.heights(c, r) + relief.water(c, r);
      if (relief.water(c, r) > 0 || relief.heights(c, r) < sea_level) surface.include({level, level});
    }
  }
  return surface.low > sea_level + 2 * kSlack && surface.span() < kSlack;
}

Rgb cell_color(const Relief& relief, Index column, Index row, const ColorScale& scale, double exaggeration) {
  constexpr float kSeaBedShading = 0.3F;
  constexpr float kFieldShading = 0.5F;  // A field's lightness is its value, which full shadows would hide.

  const ConstView& values = relief.values;
  const std::initializer_list<double> corners = {values(column, row), values(column + 1, row), values(column, row + 1),
                                                 values(column + 1, row + 1)};
  double value = 0;
  for (const double corner : corners) value += corner / 4;
  const Vec2 spacing{relief.spacing.x * (relief.narrowing.empty() ? 1 : relief.narrowing[row]), relief.spacing.y};
  const Vec2 gradient = cell_gradient(relief.heights, column, row, spacing) * exaggeration;
  if (!std::isfinite(value + gradient.x)) return kVoidColor;

  const Color light = light_on(gradient);
  const bool is_field = values.data != relief.heights.data;
  const Color tint = relief.paint != nullptr ? cell_paint(*relief.paint, column, row) : scale.land(value);
  const Color ground = shade(tint, is_field ? mix({1, 1, 1}, light, kFieldShading) : light);
  const Color land = relief.water.data != nullptr ? flooded(ground, relief.water, column, row) : ground;
  const auto [lowest, highest] = std::minmax(corners);
  const double sea_level = scale.sea_level().value_or(lowest);
  if (lowest >= sea_level || (!is_field && is_lake(relief, column, row, sea_level))) return to_srgb(land);

  // A cell that the shore crosses is part water, which smooths the coast.
  const Color water = shade(scale.water(value), mix({1, 1, 1}, light, kSeaBedShading));
  const double dry = highest > sea_level ? (highest - sea_level) / (highest - lowest) : 0;
  return to_srgb(mix(water, land, float(dry)));
}

}  // namespace

void draw_relief(Image& image, Index left, Index top, const Relief& relief, const ColorScale& scale,
                 double exaggeration, const Progress& progress) {
  parallel_for(relief.heights.height() - 1, [&](Index row) {
    progress.check();
    for (Index column = 0; column + 1 < relief.heights.width(); ++column) {
      image(left + column, top + row) = cell_color(relief, column, row, scale, exaggeration);
    }
  });
}

}  // namespace esker
