// Lets cliffs crumble into scree.
#include <fmt/format.h>

#include "core/maths.h"
#include "engine/charts.h"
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
  static constexpr Worlds worlds = Worlds::both;
  static constexpr Hooks hooks{Hook::apply, Hook::prepare, Hook::reach};

  static void describe(Parameters<Thermal>& p) {
    p.angle("talus", &Thermal::talus, "The slope at which fallen rock comes to rest").within(1, 85);
    p.length("distance", &Thermal::distance,
             "How far rock may travel: a cliff too tall to settle within it stays steeper; by default 2% of the world, "
             "or on a planet 160 m")
        .at_least(1e-3);
    p.field("hardness", &Thermal::hardness,
            "0 for soft rock, which rests at half the gradient, and 1 for hard, at twice; by default 0.5");
  }

  void prepare(const Setting& setting) {
    distance = radius_within(setting, distance, kDefaultShare);
    const double most = widest_radius(setting);
    if (*distance <= most) return;
    setting.fail("distance", fmt::format("a distance of {:g} m is too far for this world", *distance),
                 fmt::format("use {:.10g} m or less", most));
  }

  Reach reach(const Grid& grid) const {
    // Past this many samples to the distance, the halo would far outweigh the block.
    constexpr double kMostSamples = 400;
    constexpr double kMostSamplesOnCharts = 64;
    const erosion::Slump slump = slump_on(grid);
    if (grid.planet && too_small_to_chart(slump.distance, grid)) return Reach::point();
    if (grid.planet) return Reach::local_on(coarsened(chart_grid(grid), slump.distance / kMostSamplesOnCharts));
    const Grid finest = coarsened(grid, slump.distance / kMostSamples);
    return finest == grid ? Reach::local(slump.halo(grid)) : Reach::local_on(finest);
  }

  void apply(const Block& block) const {
    if (block.grid.planet) return copy(block.input, block.out);
    slump_on(block.grid).apply(block.grid, block.input, block.fields[0], block.out);
  }

 private:
  static constexpr double kDefaultShare = 0.02;

  erosion::Slump slump_on(const Grid& grid) const {
    return {maths::tan_degrees(talus), radius_within(grid.extent, distance, kDefaultShare)};
  }
};

}  // namespace

OpType thermal() { return op_type<Thermal>(); }

}  // namespace esker::ops
