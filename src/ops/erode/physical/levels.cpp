#include "ops/erode/physical/levels.h"

#include "core/executor.h"
#include "core/resample.h"
#include "core/scratch.h"
#include "ops/erode/physical/first_level.h"
#include "ops/erode/physical/provinces.h"
#include "ops/erode/physical/refine.h"
#include "ops/planes/faces.h"

namespace esker::erosion::physical {

Levels::Levels(Country country, Hash key, const std::shared_ptr<BakeCache>& cache)
    : country_(std::move(country)),
      key_(key),
      cache_(cache),
      tiles_(key, cache,
             {.stage = "eroding",
              .parents =
                  [this](TileAddress tile) {
                    if (tile.level <= (country_.lattice.is_endless() ? 1 : 0)) return std::vector<TileAddress>();
                    const Window window = country_.lattice.window_of(tile);
                    return addresses(tile.level - 1, parent_window(country_, tile.level, window));
                  },
              .make = std::bind_front(&Levels::make, this)}) {}

std::vector<TileAddress> Levels::addresses(int level, const Window& window) const {
  std::vector<TileAddress> all;
  for (const Lattice::Piece& piece : country_.lattice.pieces(level, window)) all.push_back(piece.tile);
  return all;
}

Patch Levels::make(TileAddress address, const Tiles& parents, const Progress& progress) const {
  const Lattice& lattice = country_.lattice;
  const Window window = lattice.window_of(address);
  if (address.level == 0 && lattice.is_endless()) return endless_first_level(country_, window, *cache_, key_, progress);
  if (address.level == 0) {
    const auto whole = cache_->share(
        key_, [&] { return first_level(country_, lattice.domain.value_or(Window()), {}, progress); }, progress);
    const int face = lattice.is_planet ? lattice.cube_at(0)->face_at(window.column) : 0;
    return cropped(whole->patches[face], window, country_.sea);
  }
  // Whole tiles of an endless first level would need twice the provinces.
  const Window source = parent_window(country_, address.level, window);
  const Patch parent = address.level == 1 && lattice.is_endless()
                           ? endless_first_level(country_, source, *cache_, key_, progress)
                           : stitch(lattice, address.level - 1, parents, source, country_.sea);
  // Tiles are made side by side, and one is too small to share.
  const Executor alone;
  const ExecutorScope scope(alone);
  return refine(country_, address.level, window, parent, progress);
}

std::optional<int> Levels::level_for(const Grid& grid) const {
  // A level this much coarser than the request serves it. A planet's is not averaged, so it may not be much finer.
  const double near_enough = grid.planet ? 1.3 : 1.05;
  constexpr double kMostReduced = 2.1;
  // Very long cells would need a level far finer than they can show.
  const double spacing = std::max(std::min(grid.spacing().x, grid.spacing().y), grid.coarsest_spacing() / 4) *
                         (grid.planet ? grid.planet->metres_a_degree() : 1);
  const Lattice& lattice = country_.lattice;
  if (lattice.is_endless() && spacing > kMostReduced * lattice.cell(0)) return {};
  int level = 0;
  while (level < lattice.finest && lattice.cell(level) > near_enough * spacing) ++level;
  return level;
}

void Levels::read(Plane Patch::*plane, float absent, int level, View out, const Progress& progress) const {
  stitch(country_.lattice, level, tiles_.get(addresses(level, out.window), progress), plane, absent, out);
}

Raster Levels::ground(int level, const Window& window, const Progress& progress) const {
  Raster heights(window);
  read(&Patch::height, 0, level, heights.view(), progress);
  return heights;
}

Raster Levels::still_water(int level, const Window& window, const Progress& progress) const {
  Raster still(window, country_.sea);
  if (country_.holds_water) read(&Patch::still, country_.sea, level, still.view(), progress);
  return still;
}

std::vector<Segment> Levels::segments(int level, const Window& window, float least_area,
                                      const Progress& progress) const {
  return stitch_segments(country_.lattice, level, tiles_.get(addresses(level, window), progress), window, least_area);
}

void Levels::resample_planet(Plane Patch::*plane, const Grid& grid, View out, const Progress& progress) const {
  constexpr double kMostBlurs = 16;
  const int level = level_for(grid).value();
  // Only the first level can be much finer than a grid.
  const double reduced = level > 0 ? 1 : grid.ground_spacing() / country_.lattice.cell(0);
  const auto blurs = int(std::min(0.25 * reduced * reduced, kMostBlurs));
  const auto source = [&](const Window& window) {
    const Window wide = window.grown({blurs, blurs});
    Plane values(shape_of(wide));
    read(plane, 0, level, view_of(values, wide), progress);
    return blurs > 0 ? cropped(blurred(values, blurs), wide, window) : std::move(values);
  };
  read_faces(*cube(level), source, Reading::smooth, grid, out);
}

void Levels::resample(Plane Patch::*plane, const Grid& grid, View out, const Progress& progress) const {
  if (grid.planet) return resample_planet(plane, grid, out, progress);
  const int level = level_for(grid).value();
  const Resampler resampler{country_.lattice.grid(level), grid};
  const Tiles tiles = tiles_.get(addresses(level, resampler.source_window(out.window)), progress);
  Scratch source;
  resampler.apply(
      [&](const Window& part) {
        source = Scratch(part);
        stitch(country_.lattice, level, tiles, plane, 0, source.view());
        return source.view();
      },
      out);
}

}  // namespace esker::erosion::physical
