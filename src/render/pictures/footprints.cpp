#include "render/pictures/footprints.h"

#include "city/inventory.h"
#include "render/legend.h"

namespace esker {
namespace {

// `steps` holds how much more of each pixel is covered than of the one on its left. Places are in pixels, with y down,
// so an edge that runs down has the inside on its right.
void add_edge(Raster& steps, Vec2 from, Vec2 to) {
  if (from.y == to.y) return;
  const double sign = from.y < to.y ? 1 : -1;
  if (sign < 0) std::swap(from, to);
  const auto width = double(steps.width());
  const auto height = double(steps.height());
  const auto x_at = [&](double y) { return from.x + (to.x - from.x) * ((y - from.y) / (to.y - from.y)); };

  for (auto row = Index(std::clamp(from.y, 0.0, height)); double(row) < std::min(to.y, height); ++row) {
    const double top = std::max(from.y, double(row));
    const double bottom = std::min(to.y, double(row + 1));
    const double left = std::min(x_at(top), x_at(bottom));
    const double right = std::max(x_at(top), x_at(bottom));
    // The mean, along this piece of the edge, of how far `x` is to the right of it.
    const auto beyond = [&](double x) {
      if (x <= left) return 0.0;
      return x >= right ? x - (left + right) / 2 : (x - left) * (x - left) / (2 * (right - left));
    };
    double before = 0;
    const auto last = Index(std::clamp(right + 1, 0.0, width - 1));
    for (auto column = Index(std::clamp(left, 0.0, width)); column <= last; ++column) {
      const double cover = beyond(double(column + 1)) - beyond(double(column));
      steps(column, row) += float(sign * (bottom - top) * (cover - before));
      before = cover;
    }
  }
}

void add_footprint(Raster& steps, const Polygon& footprint, const Extent& ground) {
  Range across;
  for (const Vec2 corner : footprint.corners) across.include({corner.x, corner.x});
  if (across.high < ground.origin.x || across.low > ground.origin.x + ground.size.x) return;
  const auto pixel_of = [&](std::uint32_t corner) {
    const Vec2 offset = footprint.corners[corner] - ground.origin;
    return Vec2{offset.x / ground.size.x * double(steps.width()),
                (1 - offset.y / ground.size.y) * double(steps.height())};
  };
  footprint.for_each_edge([&](std::uint32_t from, std::uint32_t to) { add_edge(steps, pixel_of(from), pixel_of(to)); });
}

}  // namespace

void draw_cities(Image& image, const Window& land, const Extent& ground, const Terrain& terrain,
                 const Progress& progress) {
  if (terrain.recipe().tables_of("city").empty()) return;
  const city::Inventory inventory = city::take_inventory(terrain, progress);
  // Either a footprint or the map may run on past the date line.
  const int turns = terrain.world().grid.planet ? 2 : 0;
  Raster steps(land.width, land.height);
  for (const city::Building& building : inventory.buildings) {
    for (int turn = -turns; turn <= turns; ++turn) {
      add_footprint(steps, building.footprint, {ground.origin + Vec2{360.0 * turn, 0}, ground.size});
    }
  }

  const Color ink = to_linear(kFootprintColor);
  for (Index row = 0; row < land.height; ++row) {
    constexpr double kFaintest = 1e-4;
    double cover = 0;
    for (Index column = 0; column < land.width; ++column) {
      cover += steps(column, row);
      Rgb& pixel = image(land.column + column, land.row + row);
      if (cover > kFaintest) pixel = to_srgb(mix(to_linear(pixel), ink, float(std::min(cover, 1.0))));
    }
  }
  Canvas canvas(image);
  draw_credits(canvas, {double(land.column), double(land.row), double(land.width), double(land.height)},
               inventory.credits());
}

}  // namespace esker
