// Land with a closed form, to put beneath the op under test.
#pragma once

#include "ops/registry.h"
#include "support/recipes.h"

namespace esker::test {

using Formula = std::function<double(double x, double y)>;

struct FormulaOp {
  static constexpr Hooks hooks{Hook::apply};
  static inline Formula current;

  void apply(const Block& block) const {
    block.generate([&](Index c, Index r) { return current(block.x(c), block.y(r)); });
  }
};

// Loads a recipe in which the op "constant" gives `height` at each position, until the next call. The parser knows no
// other names than the built-in ones.
inline Terrain load_with_formula(const Formula& height, const std::string& toml) {
  FormulaOp::current = height;
  static const Registry registry = [] {
    Registry ops = ops::registry();
    const auto create = []() -> std::unique_ptr<AnyOp> { return std::make_unique<detail::ErasedOp<FormulaOp>>(); };
    *std::ranges::find(ops, "constant", &OpType::name) = {.name = "constant", .create = create};
    return ops;
  }();
  return {parse_recipe(toml, "test.toml", {}), registry};
}

inline Raster build_with_formula(const Formula& height, const std::string& toml) {
  const Terrain terrain = load_with_formula(height, toml);
  return terrain.heights().read(terrain.world().grid, terrain.world().grid.whole());
}

}  // namespace esker::test
