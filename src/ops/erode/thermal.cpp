// Lets cliffs crumble into scree.
#include <fmt/format.h>

#include "core/maths.h"
#include "engine/op_type.h"
#include "ops/derive/stencil.h"
#include "ops/erode/slump.h"
#include "ops/filter/smoothing.h"

namespace esker::ops {
namespace {

struct Thermal {
  double talus = 35;
  std::optional<double> distance;
  std::string hardness;

  static constexpr auto name = "thermal";
  static constexpr auto summary = "Slumps steep ground into scree, keeping its volume";
  static constexpr Role role = Role::filter;
  static constexpr Worlds worlds = Worlds::flat;
  static constexpr Hooks hooks{Hook::apply, Hook::prepare, Hook::reach};

  static void describe(Parameters<Thermal>& p) {
    p.angle("talus", &Thermal::talus, "The slope at which fallen rock comes to rest").within(1, 85);
    p.length("distance", &Thermal::distance,
             "How far rock may travel: a cliff too tall to settle within it stays steeper; by default 2% of the world")
        .at_least(1e-3);
    p.field("hardness", &Thermal::hardness,
            "0 for soft rock, which rests at half the gradient, and 1 for hard, at twice; by default 0.5");
  }

  void prepare(const Setting& setting) const {
    const double most = std::min(setting.extent.longer_side(), 4 * setting.extent.shorter_side());
    if (distance.value_or(0) <= most) return;
    setting.fail("distance", fmt::format("a distance of {:g} m is too far for this world", *distance),
                 fmt::format("use {:g} m or less", most));
  }

  Reach reach(const Grid& grid) const {
    // Past this many samples to the distance, the halo would far outweigh the block.
    constexpr double kMostSamples = 400;
    const erosion::Slump slump = slump_on(grid);
    const Grid finest = coarsened(grid, slump.distance / kMostSamples);
    return finest == grid ? Reach::local(slump.halo(grid)) : Reach::local_on(finest);
  }

  void apply(const Block& block) const {
    slump_on(block.grid).apply(block.grid, block.input, block.fields[0], block.out);
  }

 private:
  erosion::Slump slump_on(const Grid& grid) const {
    return {maths::tan_degrees(talus), radius_within(grid.extent, distance, 0.02)};
  }
};

}  // namespace

OpType thermal() { return op_type<Thermal>(); }

}  // namespace esker::ops
