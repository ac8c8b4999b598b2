// A square of the studied level, with all that is needed to shape any point in it.
#pragma once

#include "ops/glacier/landforms.h"

namespace esker::ops::glacial {

// How far from its outline a lake or a moraine changes the ground.
inline constexpr float kShoreReach = 220;

// What the bowls about a point make of it. Where two walls meet, they are blended over a few metres.
struct Trough {
  float height = 1e30F;  // Where there are none.
  float floor = kDry;
  float slope = 0;
  float knobs = 0;
  Point middle;
  Point outward;  // Up the wall. It shrinks to nothing on a crest.
};

// What changes slowly from place to place.
enum Term {
  kSmooth,  // The ground without its gullies.
  kAside,   // 0 on a river, and 1 well away from any.
  kCover,   // 1 where ice lay, and 0 beyond the bowls.
  kRidge,   // 1 about a crest, and 0 some cells from it.
};
using Terms = std::array<float, 4>;

struct Tile {
  Window cells;
  Window studied;  // Places count from its corner.
  Point cell;
  Landforms forms;
  // These cover `cells` and an apron for interpolation, and are empty where no ice came.
  std::vector<Terms> terms;
  Raster crest;  // 1 where two walls meet.
  Raster share;  // 0 where the ground must stay as it is, else 1. Empty if it is all 1.
  Raster ice;    // Today's thickness; negative beyond the ice's edge. This and the next are empty if there is none.
  Raster ice_top;

  // Lists for each cell. Lakes are numbered after the bowls, and moraines after those.
  std::vector<std::int32_t> starts;
  std::vector<std::int32_t> listed;

  bool empty() const { return listed.empty(); }
  std::span<const std::int32_t> near(Index column, Index row) const;
  Trough trough(std::span<const std::int32_t> shapes, Point at) const;
  bool is_lake(std::int32_t shape) const {
    return shape >= std::ssize(forms.bowls) && shape < std::ssize(forms.bowls) + std::ssize(forms.lakes);
  }
  Terms terms_at(Site site, Vec2 within) const;
  std::size_t bytes() const;
};

Tile make_tile(const Region& region, int level, const Window& cells, const Progress& progress);

}  // namespace esker::ops::glacial
