// How deep the sea is, and the lakes that hollows would hold.
#include "engine/op_type.h"
#include "ops/water/water_measure.h"

namespace esker::ops {
namespace {

struct Water : WaterMeasure {
  static constexpr auto name = "water";
  static constexpr auto summary =
      "Metres of water in the sea and in the lakes that hollows would hold, or a mask between two depths";
  static constexpr Worlds worlds = Worlds::both;
  static constexpr Hooks hooks{Hook::apply, Hook::bake, Hook::prepare, Hook::reach, Hook::bounds, Hook::drafts};
  static constexpr bool drafts = true;

  static void describe(Parameters<Water>& p) {
    p.length("between", &Water::between, kBetweenHelp).at_least(0);
    as_feather(
        p.length("feather", &Water::feather,
                 "Width of the fade across each end; by default a quarter of the interval, up to its lower end"));
    describe_bake(p);
  }

  std::optional<Range> bounds(std::size_t output) const { return Between::bounds(output).value_or(kNotNegative); }

  Reach reach(const Grid& grid) const { return reach_with(grid, 0); }

  void apply(const Block& block) const {
    const Raster still = channels().still_water(block.grid, block.out.window);
    block.generate([&](Index c, Index r) { return hydrology::positive(still(c, r) - block.input(c, r)); });
    to_mask(block.out, kNotNegative, widest_fade());
  }

  std::vector<Raster> bake(const Baking& baking) const {
    const auto depth = [&](const hydrology::Flooded& land) {
      return erosion::per_cell(water().shape(), [level = land.level.data(), ground = land.ground.data()](Index i) {
        return level[i] - ground[i];
      });
    };
    return baked(
        baking, mix_text(0, name), depth, [](float metres, float /*area*/) { return metres; }, kNotNegative,
        widest_fade());
  }
};

}  // namespace

OpType water() { return op_type<Water>(); }

}  // namespace esker::ops
