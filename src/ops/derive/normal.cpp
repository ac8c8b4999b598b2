// The direction at right angles to the ground.
#include "core/normal.h"
#include "engine/op_type.h"

namespace esker::ops {
namespace {

struct Normal {
  enum class Axis { x, y, z };

  Axis axis = Axis::z;

  static constexpr auto name = "normal";
  static constexpr auto summary = "One part of the ground's unit normal: by default 1 where level and 0 on a cliff";
  static constexpr Role role = Role::measure;
  static constexpr Worlds worlds = Worlds::flat;
  static constexpr Hooks hooks{Hook::apply, Hook::reach};

  static void describe(Parameters<Normal>& p) {
    p.choice("axis", &Normal::axis, {"x", "y", "z"}, "East or north, from -1 to 1, or up, from 0 to 1");
  }

  static Reach reach(const Grid&) { return Reach::local({1, 1}); }

  void apply(const Block& block) const {
    block.generate([part = std::size_t(axis), in = block.input, spacing = block.grid.spacing()](Index c, Index r) {
      return unit_normal(in, c, r, spacing)[part];
    });
  }
};

}  // namespace

OpType normal() { return op_type<Normal>(); }

}  // namespace esker::ops
