// Level ground.
#include "engine/op_type.h"

namespace esker::ops {
namespace {

struct Constant {
  float height = 100;

  static constexpr auto name = "constant";
  static constexpr auto summary = "One height everywhere";
  static constexpr Role role = Role::generator;
  static constexpr Worlds worlds = Worlds::both;
  static constexpr Hooks hooks{Hook::apply};

  static void describe(Parameters<Constant>& p) { p.rise("height", &Constant::height, "The height"); }

  void apply(const Block& block) const { fill(block.out, height); }
};

}  // namespace

OpType constant() { return op_type<Constant>(); }

}  // namespace esker::ops
