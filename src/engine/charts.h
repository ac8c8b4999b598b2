// Runs a flat world's op on a planet. A halo in a planet's own columns would grow without limit toward a pole, so the
// ground is resampled onto the flat charts of engine/atlas.h, the op runs there, and their results are blended.
//
// An op asks for this by giving Reach::local_on(chart_grid(grid)) for a planet's grid. Its reach on that flat grid may
// move it to a coarser one, and must end in a plain halo. If `keeps_detail` is set, a filter's result also has what the
// charts are too coarse for, wherever the op leaves the ground alone.
#pragma once

#include "engine/op_node.h"

namespace esker {

// A flat grid of square cells, as fine as a planet's grid is on the equator, and as wide as the equator is long.
Grid chart_grid(const Grid& planet);

// A filter that reaches so few metres changes a planet's grid by under a thousandth of its roughness.
inline bool too_small_to_chart(double metres, const Grid& planet) { return metres < planet.ground_spacing() / 64; }

inline bool runs_on_charts(const Reach& reach, const Grid& grid) {
  return grid.planet && reach.grid && !reach.grid->planet;
}

// Lays `flat`, a step on the grid `chart`, over a planet's `grid`. It needs nodes of the planet. `key` names its
// result. With `keeps_detail`, its first need is the ground that it changes.
Step charted_step(Step flat, Hash key, const Grid& chart, const Grid& grid, bool keeps_detail, BakeCache& bakes);

}  // namespace esker
