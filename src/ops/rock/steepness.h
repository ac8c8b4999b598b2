// The ground's slope at one scale, whatever the output's.
#pragma once

#include "engine/parts.h"

namespace esker::ops::rocks {

// The mean of a Steepness over some `step`s, which is as high on a narrow crest as on its flanks.
struct Ruggedness : PrivateOp<Ruggedness> {
  double step = 1;

  static constexpr auto name = "ruggedness";
  static constexpr Role role = Role::measure;
  static constexpr Hooks hooks{Hook::apply, Hook::reach};

  Reach reach(const Grid& grid) const;
  void apply(const Block& block) const;
};

// Rise over run, across about four times `step` metres.
struct Steepness : PrivateOp<Steepness> {
  double step = 1;
  float of_convexity = 0;  // Spurs count as so much steeper, and hollows as gentler.

  static constexpr auto name = "steepness";
  static constexpr Role role = Role::measure;
  static constexpr Hooks hooks{Hook::apply, Hook::reach};

  Reach reach(const Grid& grid) const;
  void apply(const Block& block) const;
};

// The ground on samples `step` metres apart, enlarged.
struct Coarse : PrivateOp<Coarse> {
  double step = 1;

  static constexpr auto name = "coarse";
  static constexpr Role role = Role::measure;
  static constexpr Hooks hooks{Hook::apply, Hook::reach};

  Reach reach(const Grid& grid) const;
  static void apply(const Block& block) { copy(block.input, block.out); }
};

// For a study of the ground on samples `step` metres apart, or else the grid's own.
Reach reach_at_step(const Grid& grid, double step, Halo halo);

}  // namespace esker::ops::rocks
