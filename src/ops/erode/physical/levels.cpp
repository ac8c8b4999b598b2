#include "ops/erode/physical/levels.h"

#include "core/executor.h"
#include "core/resample.h"
#include "core/scratch.h"
#include "ops/erode/physical/first_level.h"
#include "ops/erode/physical/provinces.h"
#include "ops/erode/physical/refine.h"

namespace esker::erosion::physical {

Levels::Levels(Country country, Hash key, const std::shared_ptr<BakeCache>& cache)
    : country_(std::move(country)),
      key_(key),
      cache_(cache),
      tiles_(key, cache,
             {.stage = "eroding",
              .parents =
                  [this](TileAddress tile) {
                    if (tile.level <= (country_.lattice.domain ? 0 : 1)) return std::vector<TileAddress>();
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
  if (address.level == 0 && !lattice.domain) return endless_first_level(country_, window, *cache_, key_, progress);
  if (address.level == 0) {
    const auto whole = cache_->share(
        key_, [&] { return first_level(country_, *lattice.domain, {}, progress); }, progress);
    return cropped(*whole, window, country_.sea);
  }
  // Whole tiles of an endless first level would need twice the provinces.
  const Window source = parent_window(country_, address.level, window);
  const Patch parent = address.level == 1 && !lattice.domain
                           ? endless_first_level(country_, source, *cache_, key_, progress)
                           : stitch(lattice, address.level - 1, parents, source, country_.sea);
  // Tiles are made side by side, and one is too small to share.
  const Executor alone;
  const ExecutorScope scope(alone);
  return refine(country_, address.level, window, parent, progress);
}

std::optional<int> Levels::level_for(const Grid& grid) const {
  constexpr double kNearEnough = 1.05;  // A level this much coarser than the request serves it.
  constexpr double kMostReduced = 2.1;
  // Very long cells would need a level far finer than they can show.
  const double spacing = std::max(std::min(grid.spacing().x, grid.spacing().y), grid.coarsest_spacing() / 4);
  const Lattice& lattice = country_.lattice;
  if (!lattice.domain && spacing > kMostReduced * lattice.cell(0)) return {};
  int level = 0;
  while (level < lattice.finest && lattice.cell(level) > kNearEnough * spacing) ++level;
  return level;
}

Raster Levels::still_water(int level, const Window& window, const Progress& progress) const {
  Raster still(window);
  stitch(country_.lattice, level, tiles_.get(addresses(level, window), progress), &Patch::still, country_.sea,
         still.view());
  return still;
}

std::vector<Segment> Levels::segments(int level, const Window& window, float least_area,
                                      const Progress& progress) const {
  return stitch_segments(country_.lattice, level, tiles_.get(addresses(level, window), progress), window, least_area);
}

void Levels::resample(Plane Patch::*plane, const Grid& grid, View out, const Progress& progress) const {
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
