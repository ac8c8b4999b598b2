#include "render/pictures/map_sheet.h"

#include <fmt/format.h>

#include "core/rows.h"
#include "render/planet/graticule.h"
#include "render/shading.h"

namespace esker {
namespace {

// Pixels at a zoom of 1.
constexpr double kMargin = 28;
constexpr double kTitleSize = 21;
constexpr double kGap = 16;
constexpr double kScaleBarWidth = 260;
constexpr double kLegendWidth = 440;
constexpr double kNarrowestSheet = 300;
constexpr double kSwatchWidth = 50;
constexpr double kNamedSwatchWidth = 70;

// Lettering grows with the map, but stays readable beside a small one.
double zoom_for(Index width, Index height) { return std::max(0.85, double(std::max(width, height)) / 1024); }

// Whether one scale holds all over the map, to a few parts in a hundred.
bool has_one_scale(const Relief& relief) {
  return std::ranges::all_of(relief.narrowing, [](double factor) { return std::abs(factor - 1) < 0.05; });
}

void draw_keys(Canvas& canvas, const MapLayout& layout, const MapSheet& sheet, const ColorScale& scale,
               const Statistics& shown, double exaggeration) {
  const double longer_side = double(std::max(layout.land.width, layout.land.height));
  const std::string note = exaggeration == 1 ? "" : fmt::format("Slopes shaded ×{:g}", exaggeration);
  // Thin land may be less than a pixel across, so the scale is read along its longer side.
  const double pixel = layout.land.width >= layout.land.height ? sheet.relief.spacing.x : sheet.relief.spacing.y;
  const KeyPlace& place = layout.scale_bar;
  if (has_one_scale(sheet.relief)) {
    draw_scale_bar(canvas, place, pixel, std::max(longer_side, 100 * layout.zoom), note);
  } else {
    canvas.text(TextLine(note, 13 * place.zoom), place.left, place.top + 10 * place.zoom, kFaintInk);
  }

  if (!sheet.swatches.empty()) return;

  KeyPlace legend = layout.legend;
  if (shown.voids > 0) {
    const double width = kSwatchWidth * layout.zoom;
    draw_swatch(canvas, {legend.left + legend.width - width, legend.top, width, layout.zoom}, kVoidColor, "No data");
    legend.width -= width + 1.5 * kGap * layout.zoom;
  }
  draw_legend(canvas, legend, scale, sheet.field.empty() ? "Height (m)" : sheet.field, shown.range);
}

// Those of the paint, and of whatever else the map shows.
std::vector<Swatch> swatches_of(const MapSheet& sheet, const ColorScale& scale, const Statistics& shown) {
  std::vector<Swatch> swatches = sheet.swatches;
  if (swatches.empty()) return swatches;
  if (sheet.sea_level && shown.range.low < *sheet.sea_level) {
    swatches.push_back({"Water", to_srgb(scale.water((shown.range.low + *sheet.sea_level) / 2))});
  } else if (sheet.relief.water.data != nullptr) {
    swatches.push_back({"Water", to_srgb(inland_water_color(0))});
  }
  if (shown.voids > 0) swatches.push_back({"No data", kVoidColor});
  return swatches;
}

}  // namespace

MapLayout lay_out_map(Index land_width, Index land_height, bool titled, Index swatches, Vec2 gutters) {
  const double zoom = zoom_for(land_width, land_height);
  const auto pixels = [&](double length) { return std::round(length * zoom); };
  const double margin = pixels(kMargin);
  const double width = std::max(double(land_width) + gutters.x, pixels(kNarrowestSheet));

  MapLayout layout{.width = Index(width + 2 * margin), .zoom = zoom};
  layout.title = {margin, margin - pixels(8), width, pixels(kTitleSize)};
  const double land_top = titled ? layout.title.bottom() + pixels(kGap) : margin;
  layout.land = {(layout.width + Index(gutters.x) - land_width) / 2, Index(land_top), land_width, land_height};

  const double keys_top = land_top + double(land_height) + gutters.y + pixels(kGap);
  layout.scale_bar = {margin, keys_top, pixels(kScaleBarWidth), zoom};
  const double beside = std::min(width - pixels(kScaleBarWidth + kGap), pixels(kLegendWidth));
  if (beside >= pixels(kNarrowestSheet)) {
    layout.legend = {margin + width - beside, keys_top, beside, zoom};
  } else {
    layout.legend = {margin, keys_top + pixels(KeyPlace::kHeight + kGap), width, zoom};
  }

  // Swatches take the legend's place, in as many rows as they need.
  const double pitch = pixels(kNamedSwatchWidth + kGap);
  const auto across = Index((layout.legend.width + pixels(kGap)) / pitch);
  for (Index i = 0; i < swatches; ++i) {
    const Index line = i / across;
    layout.swatches.push_back({layout.legend.left + double(i % across) * pitch,
                               layout.legend.top + double(line) * pixels(KeyPlace::kHeight), pixels(kNamedSwatchWidth),
                               zoom});
  }
  const KeyPlace& last = swatches > 0 ? layout.swatches.back() : layout.legend;
  layout.height = Index(last.top + pixels(KeyPlace::kHeight + kMargin - 6));
  return layout;
}

Image draw_map(const MapSheet& sheet, const Progress& progress) {
  const Relief& relief = sheet.relief;
  const Statistics shown = statistics_of(relief.values);
  const Range range = sheet.range.value_or(shown.range);
  const ColorScale scale = sheet.field.empty() ? ColorScale::for_heights(range, sheet.sea_level)
                                               : ColorScale::for_field(relief.values, sheet.range);
  const std::vector<Swatch> swatches = swatches_of(sheet, scale, shown);
  const Index width = relief.heights.width() - 1;
  const Index height = relief.heights.height() - 1;
  std::optional<planet::Graticule> graticule;
  if (sheet.degrees) graticule.emplace(*sheet.degrees, width, height, zoom_for(width, height));
  const MapLayout layout =
      lay_out_map(width, height, !sheet.title.empty(), std::ssize(swatches), graticule ? graticule->gutters() : Vec2{});
  const double exaggeration = shading_exaggeration(relief.heights, relief.spacing);

  Image image(layout.width, layout.height, kPaper);
  const Window& land = layout.land;
  draw_relief(image, land.column, land.row, relief, scale, exaggeration, progress);

  Canvas canvas(image);
  const Box box{double(land.column), double(land.row), double(land.width), double(land.height)};
  if (graticule) graticule->draw(canvas, box);
  if (sheet.overlay) sheet.overlay(image, land);
  canvas.frame(box, line_thickness(layout.zoom), kFaintInk);
  canvas.text(TextLine(sheet.title, layout.title.height, layout.title.width), layout.title.left, layout.title.bottom(),
              kInk);
  draw_keys(canvas, layout, sheet, scale, shown, exaggeration);
  for (std::size_t i = 0; i < swatches.size(); ++i)
    draw_swatch(canvas, layout.swatches[i], swatches[i].color, swatches[i].name);
  return image;
}

}  // namespace esker
