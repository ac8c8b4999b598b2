// Fallen rock, in cones and aprons at the foot of what sheds it.
#pragma once

#include "engine/parts.h"

namespace esker::ops::rocks {

// Metres between the samples on which rock and scree are laid out.
inline constexpr double kLayoutStep = 6;

// Its depth in metres, which falls on past its edge, to -2. Its field is how much each place sheds, from 0 to 1.
struct Scree : PrivateOp<Scree> {
  static constexpr float kSlope = 0.6745F;  // 34°.

  float deepest = 1;

  static constexpr auto name = "scree";
  static constexpr Role role = Role::measure;
  static constexpr Hooks hooks{Hook::apply, Hook::reach};

  static bool shows_on(const Grid& grid) { return grid.ground_spacing() < 50; }
  static Reach reach(const Grid& grid);
  void apply(const Block& block) const;
};

}  // namespace esker::ops::rocks
