// How far each sample lies from the rivers of physical erosion, for a landform that must leave them alone.
#pragma once

#include "engine/parts.h"
#include "hydrology/drainage.h"

namespace esker::ops::rocks {

// Metres from the nearest river's bank or lake's shore, and negative within it.
struct Clearance : PrivateOp<Clearance> {
  std::shared_ptr<const hydrology::Drainage> drainage;  // May be null.
  float farthest = 1;                                   // Samples that are farther get this.
  float least_area = 0;                                 // Square kilometres. Smaller streams do not count.
  float of_floor = 0;                                   // The share of each valley's floor that counts as its river.

  static constexpr auto name = "clearance";
  static constexpr Role role = Role::generator;
  static constexpr Hooks hooks{Hook::apply, Hook::reach};

  Reach reach(const Grid& grid) const;
  void apply(const Block& block) const;
};

}  // namespace esker::ops::rocks
