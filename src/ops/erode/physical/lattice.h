// Where physical erosion's levels and tiles lie. It depends on the world and the input, never on a request.
#pragma once

#include "core/hash.h"
#include "engine/tiled_bake.h"
#include "hydrology/cube.h"
#include "ops/planes/plane.h"

namespace esker::erosion::physical {

inline constexpr Index kTileSide = 192;

enum class Purpose { routing, bumps, grain, warp, rock, sites, meanders };

inline Shape shape_of(const Window& window) { return {Cell(window.width), Cell(window.height)}; }

// The samples of the next level from the first of `window` to its last.
inline Window doubled(const Window& window, int times = 1) {
  const Index factor = Index(1) << times;
  return {window.column * factor, window.row * factor, (window.width - 1) * factor + 1,
          (window.height - 1) * factor + 1};
}

struct Lattice {
  struct Piece : Sheet {
    TileAddress tile;  // That holds it.
  };

  Grid first;  // Level 0; on a planet, its first face.
  // On level 0: all that is made. Water leaves by its edges, unless it wraps. None in an endless world,
  // or on a planet.
  std::optional<Window> domain;
  bool is_planet = false;  // Then a face is whole tiles, and its last ones hold its far edges too.
  int finest = 0;
  Hash seed = 0;

  Grid grid(int level) const {
    return {first.extent, ((first.columns - 1) << level) + 1, ((first.rows - 1) << level) + 1, first.wrap};
  }
  float cell(int level) const { return float(first.coarsest_spacing() / double(Index(1) << level)); }
  bool is_endless() const { return !domain && !is_planet; }
  std::optional<Cube> cube_at(int level) const {
    return is_planet ? std::optional(Cube{(first.columns - 1) << level}) : std::nullopt;
  }
  bool has_edge() const { return domain && !first.wrap; }
  Window domain_at(int level) const { return first.wrap ? grid(level).written() : doubled(*domain, level); }
  Window window_of(TileAddress tile) const;
  // `window`, or the part of the domain that is nearest to it.
  Window clamped(int level, const Window& window) const;
  std::vector<Piece> pieces(int level, const Window& window) const;
  // To where a sample is kept: by whole periods of a wrapped world, or onto its own face of a planet.
  Motion way_home(int level, Site site) const;
  // Joins what `make` gives for the homes of a planet's window.
  Plane from_home(int level, const Window& window, const std::function<Plane(const Window&)>& make) const;
  // Sets the cells of `window` that are on or past the edge.
  void mark_edge(int level, const Window& window, Outlets& outlets) const;

  // Uniform from 0 to 1, and the same at a place in any window.
  Plane draws(int level, const Window& window, Purpose purpose, int variant = 0) const;
  // The same, blurred once or more, with a mean of 0 and a deviation of 1.
  Plane grain(int level, const Window& window, Purpose purpose, int blurs) const;

 private:
  Plane draws_at_home(int level, const Window& window, Hash key) const;
};

}  // namespace esker::erosion::physical
