// What every stage of erosion shares. Erosion works without metres: heights are in reliefs above the base level, and
// lengths in ranges, a range being eight valleys wide. So a slope of 1 climbs the whole relief across one range.
#pragma once

#include "core/hash.h"
#include "ops/planes/plane.h"

namespace esker::erosion {

enum class Purpose { warp_east, warp_south, bumps, routing, rock, broad_rock, bend_east, bend_south, mounds };

struct Landscape {
  Grid coarsest;     // The multigrid's first level. Each later one has cells half as large.
  double range = 1;  // Metres, as are the next two.
  double base = 0;
  double relief = 1;
  bool has_sea = false;      // Ground below `base` is sea, and stays as it is.
  bool sea_is_dry = false;   // It is a level salt pan instead.
  bool keeps_range = false;  // Gullies raise no ground above all that was near it, and sink none below.
  float strength = 1;
  float sediment = 1;
  double talus = 1;  // The steepest rise over run that rock of middling hardness holds.
  Hash seed = 0;

  Grid grid(int level) const {
    return {coarsest.extent, ((coarsest.columns - 1) << level) + 1, ((coarsest.rows - 1) << level) + 1, coarsest.wrap};
  }
  // In ranges.
  float cell(int level) const { return float(grid(level).coarsest_spacing() / range); }
  // How many cells soil creep rounds off, and at least 1: running water cuts no gully much under 8 m wide.
  float creep_cells(int level) const { return float(std::max(std::min(8 / range, 1.0 / 400) / cell(level), 1.0)); }
  // In reliefs a range.
  float talus_slope() const { return float(std::min(talus * range / relief, 1e6)); }

  // Smooth noise of about -1 to 1 over a window of a level. `variant` tells apart those of one purpose.
  Plane noise(int level, const Window& window, double wavelength_in_cells, Purpose purpose, int variant) const;
  Plane noise(int level, double wavelength_in_cells, Purpose purpose, int variant) const {
    return noise(level, grid(level).written(), wavelength_in_cells, purpose, variant);
  }
};

}  // namespace esker::erosion
