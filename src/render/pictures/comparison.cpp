#include "render/pictures/comparison.h"

#include <fmt/format.h>

#include "render/legend.h"
#include "render/map_grid.h"
#include "render/pictures/footprints.h"
#include "render/pictures/spectrum_plot.h"
#include "render/planet/lattice.h"
#include "render/relief.h"
#include "render/shading.h"
#include "render/water.h"

namespace esker {
namespace {

// Pixels.
constexpr Index kMargin = 20;
constexpr Index kGap = 14;
constexpr Index kCaption = 50;
constexpr Index kPlotHeight = 340;
constexpr Index kNarrowestSheet = 480;

struct Pictures {
  std::vector<Image> images;
  std::optional<ColorScale> scale;
  double exaggeration = 1;
};

Window window_of(const Comparison& comparison, const Terrain& terrain) {
  return comparison.window.value_or(terrain.world().grid.whole());
}

// The sea level that all have, if they agree: one legend cannot show two.
std::optional<double> common_sea_level(const Comparison& comparison) {
  const auto sea_level = comparison.panels[0].terrain.world().sea_level;
  const auto agrees = [&](const Panel& panel) { return panel.terrain.world().sea_level == sea_level; };
  return std::ranges::all_of(comparison.panels, agrees) ? sea_level : std::nullopt;
}

struct Samples {
  Raster heights;
  Raster field;
  Raster water;
  Extent ground;
  Vec2 spacing;
  std::vector<double> narrowing;
};

Samples samples_of(const Comparison& comparison, const Terrain& terrain, const Progress& progress) {
  const bool of_heights = comparison.field.empty();
  if (const auto& figure = terrain.world().grid.planet) {
    const planet::MapLattice map = planet::map_lattice(*figure, comparison.bounds, comparison.size);
    return {map.lattice.read(terrain.heights(), progress),
            of_heights ? Raster() : map.lattice.read(terrain.field(comparison.field), progress),
            of_heights ? inland_water(terrain, map.lattice, progress) : Raster(),
            map.degrees,
            map.spacing,
            map.narrowing};
  }
  const auto [grid, window] = map_grid(terrain.world().grid, window_of(comparison, terrain), comparison.size);
  return {terrain.heights().read(grid, window, progress),
          of_heights ? Raster() : terrain.field(comparison.field).read(grid, window, progress),
          of_heights ? inland_water(terrain, grid, window, progress) : Raster(), grid.extent_of(window),
          grid.spacing()};
}

// All are shaded alike, so that gentler ground looks gentler.
Pictures draw_maps(const Comparison& comparison, const Progress& progress) {
  const bool of_heights = comparison.field.empty();
  const ColorScale scale = of_heights ? ColorScale::for_heights(comparison.range, common_sea_level(comparison))
                                      : ColorScale::for_field(comparison.range);
  std::vector<Samples> samples;
  double exaggeration = std::numeric_limits<double>::infinity();
  for (const Panel& panel : comparison.panels) {
    samples.push_back(samples_of(comparison, panel.terrain, progress));
    const ConstView heights = samples.back().heights.view();
    if (statistics_of(heights).range.span() > 0) {
      exaggeration = std::min(exaggeration, shading_exaggeration(heights, samples.back().spacing));
    }
  }
  Pictures pictures{.scale = scale, .exaggeration = std::isinf(exaggeration) ? 1 : exaggeration};
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const auto& [heights, field, water, ground, spacing, narrowing] = samples[i];
    Image& image = pictures.images.emplace_back(heights.width() - 1, heights.height() - 1);
    const Relief relief{.heights = heights.view(),
                        .values = (of_heights ? heights : field).view(),
                        .spacing = spacing,
                        .water = water.view(),
                        .narrowing = narrowing};
    draw_relief(image, 0, 0, relief, scale, pictures.exaggeration, progress);
    if (of_heights)
      draw_cities(image, {0, 0, image.width, image.height}, ground, comparison.panels[i].terrain, progress);
  }
  return pictures;
}

std::vector<SpectrumCurve> spectra_of(const Comparison& comparison, const Progress& progress) {
  std::vector<SpectrumCurve> curves;
  for (const auto& [label, note, terrain] : comparison.panels) {
    const Surface surface = comparison.field.empty() ? terrain.heights() : terrain.field(comparison.field);
    curves.push_back({label, power_spectrum(surface, terrain.world().grid, window_of(comparison, terrain), progress)});
  }
  return curves;
}

void draw_panel(Image& sheet, const Window& cell, const Image& picture, const Panel& panel, std::optional<Rgb> key) {
  const Index top = cell.row + (cell.height - picture.height) / 2;
  const Index left = cell.column + (cell.width - picture.width) / 2;
  for (Index y = 0; y < picture.height; ++y) {
    std::copy_n(&picture.pixels[y * picture.width], picture.width, &sheet(left, top + y));
  }
  Canvas canvas(sheet);
  canvas.frame({double(left), double(top), double(picture.width), double(picture.height)}, 1, kFaintInk);
  const auto x = double(cell.column);
  const auto foot = double(cell.end_row());
  const double indent = key ? 16 : 0;
  if (key) canvas.fill({x, foot + 9, 10, 10}, *key);
  // A long label shrinks before it is cut: its end is what tells it from its neighbours.
  const double size = std::clamp(13.8 * (double(cell.width) - indent) / TextLine(panel.label, 14).width(), 9.0, 14.0);
  canvas.text(TextLine(panel.label, size, double(cell.width) - indent), x + indent, foot + 19, kInk);
  canvas.text(TextLine(panel.note, 12, double(cell.width)), x, foot + 36, kFaintInk);
}

}  // namespace

Image render_comparison(const Comparison& comparison, const Progress& progress) {
  Pictures pictures;
  if (comparison.view) {
    for (const Panel& panel : comparison.panels) pictures.images.push_back(comparison.view(panel.terrain));
  } else {
    pictures = draw_maps(comparison, progress);
  }

  constexpr Index kNarrowestCell = 150;  // For its caption.
  const Index cell_width =
      std::max(std::ranges::max_element(pictures.images, {}, &Image::width)->width, kNarrowestCell);
  const Index cell_height = std::ranges::max_element(pictures.images, {}, &Image::height)->height;
  const Index count = std::ssize(comparison.panels);
  const Index columns = comparison.columns;
  const Index width = std::max(columns * (cell_width + kGap) - kGap, kNarrowestSheet);
  const Index legend_top = kMargin + ceil_div(count, columns) * (cell_height + kCaption);
  const Index plot_top = legend_top + (pictures.scale ? Index(KeyPlace::kHeight) + kGap : 0);
  Image sheet(width + 2 * kMargin, plot_top + (comparison.spectrum ? kPlotHeight : 0) + kMargin / 2, kPaper);

  for (Index i = 0; i < count; ++i) {
    const Window cell{kMargin + i % columns * (cell_width + kGap), kMargin + i / columns * (cell_height + kCaption),
                      cell_width, cell_height};
    draw_panel(sheet, cell, pictures.images[i], comparison.panels[i],
               comparison.spectrum ? std::optional(curve_color(i)) : std::nullopt);
  }
  Canvas canvas(sheet);
  if (pictures.scale) {
    std::string caption = comparison.field.empty() ? "Height (m)" : comparison.field;
    if (pictures.exaggeration != 1) caption += fmt::format(", slopes shaded ×{:g}", pictures.exaggeration);
    draw_legend(canvas, {kMargin, double(legend_top), kNarrowestSheet}, *pictures.scale, caption, {});
  }
  if (comparison.spectrum) {
    draw_spectra(canvas, {kMargin, double(plot_top), double(width), kPlotHeight}, spectra_of(comparison, progress));
  }
  return sheet;
}

}  // namespace esker
