// MuJoCo: height fields, and a model that holds them.
#include <fmt/format.h>

#include <array>

#include "platform/output_file.h"
#include "targets/consumers/drape.h"
#include "targets/consumers/export_context.h"
#include "targets/consumers/weights.h"

namespace esker {
namespace {

constexpr Index kMostSide = 16385;  // A pixel for each cell then fits the largest texture of most graphics cards.
constexpr double kBase = 1;         // Metres of solid ground below the lowest point.

using Header = std::array<std::int32_t, 2>;  // Rows, then columns.

SizeRule size_rule() {
  std::vector<Index> sides;
  for (Index side = 2; side <= kMostSide; ++side) sides.push_back(side);
  return {.needs = fmt::format("2 to {} samples a side in a height field", kMostSide),
          .families = {sides},
          .tiles = TileEdges::shared};
}

// The southern row comes first.
void write_field(const std::filesystem::path& path, const Surface& heights, const Grid& grid, const Window& window,
                 const Progress& progress) {
  OutputFile file(path);
  const Header header{std::int32_t(window.height), std::int32_t(window.width)};
  file.append(std::as_bytes(std::span(header)));
  const std::vector<Window> bands = bands_of(window);
  for (auto band = bands.rbegin(); band != bands.rend(); ++band) {
    Raster rows = heights.read(grid, *band, progress);
    const View view = rows.view();
    for (Index r = 0; r < view.height() / 2; ++r) {
      std::swap_ranges(view.row(r), view.row(r) + view.width(), view.row(view.height() - 1 - r));
    }
    file.append(std::as_bytes(rows.samples()));
  }
  file.commit();
}

// From the file, which an earlier build may have left.
Range range_in(const std::filesystem::path& path, const Window& window) {
  const File file = File::open(path);
  Range range;
  Index offset = sizeof(Header);
  for (const Window& band : bands_of(window)) {
    Raster rows(band);
    file.read(offset, std::as_writable_bytes(rows.samples()));
    offset += Index(rows.samples().size_bytes());
    range.include(statistics_of(rows.view()).range);
  }
  return range;
}

void write_mujoco(ExportContext& context) {
  const Sampling& sampling = context.plan(size_rule());
  const std::string stem = context.stem();
  const std::string model = stem + ".xml";
  const auto heights_of = [&](const Tile& tile) { return fmt::format("{}_height{}.bin", stem, context.suffix(tile)); };
  const auto colors_of = [&](const Tile& tile) { return fmt::format("{}_color{}.png", stem, context.suffix(tile)); };
  context.reserve({model}, [&](const Tile& tile) { return std::vector{heights_of(tile), colors_of(tile)}; });
  const Range whole = context.measure().range;
  context.begin();

  std::string assets;
  std::string geoms;
  for (const Tile& tile : sampling.tiles) {
    const std::string place = context.suffix(tile);
    const std::string heights = heights_of(tile);
    const std::string colors = colors_of(tile);
    context.make({heights}, context.heights_key(tile.window), [&] {
      write_field(context.path(heights), context.terrain.heights(), sampling.grid, tile.window,
                  context.progress_in(tile));
    });
    make_drape(context, colors, sampling.grid, tile);

    // MuJoCo scales each field's own extremes to 0 and 1, and a level field to 0. No size may be 0.
    const Range range = range_in(context.path(heights), tile.window);
    const Extent ground = sampling.grid.extent_of(tile.window);
    const Vec2 center = ground.center() - sampling.extent().center();
    const std::vector<double> size{ground.size.x / 2, ground.size.y / 2, range.span() > 0 ? range.span() : 1,
                                   range.low - whole.low + kBase};
    assets += fmt::format(R"(    <hfield name="{0}" file="{1}" size="{3} {4} {5} {6}"/>
    <texture name="{0}" type="2d" file="{2}"/>
    <material name="{0}" texture="{0}" texrepeat="1 1" texuniform="false" rgba="1 1 1 1" specular="0"/>
)",
                          stem + place, heights, colors, size[0], size[1], size[2], size[3]);
    geoms += fmt::format(R"(    <geom name="{0}" type="hfield" hfield="{0}" material="{0}" pos="{1} {2} {3}"/>
)",
                         stem + place, center.x, center.y, range.low);
    if (sampling.tiles.size() == 1) {
      context.report.settings = {{"size", "hfield size", size},
                                 {"pos", "geom pos", std::vector<double>{center.x, center.y, range.low}}};
    }
  }

  context.finish({{model, fmt::format(R"(<mujoco model="{0}">
  <!-- Metres: x east, y north, z up. Load this file, or <include> it. -->
  <asset>
{1}  </asset>
  <worldbody>
    <light name="{0}_sun" directional="true" dir="1 -1 -1.5" castshadow="false"/>
{2}  </worldbody>
</mujoco>
)",
                                      stem, assets, geoms)}});
  context.report.south_west = sampling.extent().size * -0.5;
  context.report.next_step = fmt::format("load {} in MuJoCo, or <include> it in your model", model);
}

}  // namespace

Consumer mujoco_consumer() {
  return {"mujoco", "MuJoCo", "Simulators", {"resolution", "tile", "window"}, write_mujoco};
}

}  // namespace esker
