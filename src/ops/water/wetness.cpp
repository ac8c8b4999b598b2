// Where the ground is damp: low slopes with much land above them.
#include <numeric>

#include "engine/op_type.h"
#include "ops/water/water_measure.h"

namespace esker::ops {
namespace {

constexpr Range kShares{0, 1};

struct Wetness : WaterMeasure {
  static constexpr auto name = "wetness";
  static constexpr auto summary =
      "How damp the ground is, from 0 on ridges to 1 in water; or a mask between two values";
  static constexpr Worlds worlds = Worlds::flat;
  static constexpr Hooks hooks{Hook::bake, Hook::prepare, Hook::reach, Hook::bounds, Hook::drafts};
  static constexpr bool drafts = true;

  static void describe(Parameters<Wetness>& p) {
    p.number("between", &Wetness::between, kBetweenHelp).within(kShares.low, kShares.high);
    as_feather(p.number("feather", &Wetness::feather,
                        "Width of the fade across each end; by default a quarter of the interval, up to 0.2")
                   .within(kShares.low, kShares.high));
    describe_bake(p);
  }

  static std::optional<Range> bounds(std::size_t /*output*/) { return kShares; }

  std::vector<Raster> bake(const Baking& baking) const {
    const auto measure = [&](const hydrology::Flooded& land) { return index_of(land, baking.progress); };
    return baked(baking, mix_text(0, name), measure, kShares, 0.2);
  }

 private:
  // The topographic index, ln(area / slope) (Beven & Kirkby 1979). Area is in cells and slope is a share of the mean
  // one, so that one scale suits any world.
  erosion::Plane index_of(const hydrology::Flooded& land, const Progress& progress) const {
    constexpr double kDriest = 0.5;
    constexpr double kWettest = 7.5;
    constexpr double kLeastSlope = 0.05;
    const hydrology::Shape shape = water().shape();
    const hydrology::Cells<float> area = hydrology::blurred(shape, water().routed(land, progress)->area, 1);
    const erosion::Plane slope = erosion::blurred(erosion::steepness_of(shape, land.level));
    const double mean = std::accumulate(slope.values().begin(), slope.values().end(), 0.0) / shape.cells();
    const double puddle = land.relief.span() / 2000;  // Deeper water counts as wholly wet.
    erosion::Plane wet(shape);
    for (Index i = 0; i < shape.cells(); ++i) {
      const double index = maths::log(area[i] / (kLeastSlope + (mean > 0 ? slope[i] / mean : 0)));
      const bool under_water = land.ground[i] <= land.sea || land.level[i] - land.ground[i] > puddle;
      wet[i] = under_water ? 1 : float(std::clamp((index - kDriest) / (kWettest - kDriest), 0.0, 1.0));
    }
    return erosion::blurred(wet, 2);
  }
};

}  // namespace

OpType wetness() { return op_type<Wetness>(); }

}  // namespace esker::ops
