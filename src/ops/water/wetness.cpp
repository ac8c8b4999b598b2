// Where the ground is damp: low slopes with much land above them.
#include <numeric>

#include "engine/op_type.h"
#include "ops/water/water_measure.h"

namespace esker::ops {
namespace {

constexpr Range kShares{0, 1};
constexpr double kWidestFade = 0.2;

// The topographic index, ln(area / slope) (Beven & Kirkby 1979), from 0 to 1. Area is in cells and slope is a share of
// the usual one, so that one scale suits any world.
float wetness_of(double cells, double slope) {
  constexpr double kDriest = 0.5;
  constexpr double kWettest = 7.5;
  constexpr double kLeastSlope = 0.05;
  return float(std::clamp((maths::log(cells / (kLeastSlope + slope)) - kDriest) / (kWettest - kDriest), 0.0, 1.0));
}

struct Wetness : WaterMeasure {
  static constexpr auto name = "wetness";
  static constexpr auto summary =
      "How damp the ground is, from 0 on ridges to 1 in water; or a mask between two values";
  static constexpr Worlds worlds = Worlds::both;
  static constexpr Hooks hooks{Hook::apply, Hook::bake, Hook::prepare, Hook::reach, Hook::bounds, Hook::drafts};
  static constexpr bool drafts = true;

  static void describe(Parameters<Wetness>& p) {
    p.number("between", &Wetness::between, kBetweenHelp).within(kShares.low, kShares.high);
    as_feather(p.number("feather", &Wetness::feather,
                        "Width of the fade across each end; by default a quarter of the interval, up to 0.2")
                   .within(kShares.low, kShares.high));
    describe_bake(p);
  }

  static std::optional<Range> bounds(std::size_t /*output*/) { return kShares; }

  Reach reach(const Grid& grid) const { return reach_with(grid, kRunoffHalo + kBlurs); }

  void apply(const Block& block) const {
    on_square_cells(block, kRunoffHalo + kBlurs, erosion::Reading::smooth,
                    [&](const Block& flat) { follow_network(flat); });
    block.generate([&](Index c, Index r) { return std::clamp(block.out(c, r), 0.0F, 1.0F); });
    add_drawn(block.out, block.fields, on_drawn);
    to_mask(block.out, kShares, kWidestFade);
  }

  std::vector<Raster> bake(const Baking& baking) const {
    const auto measure = [&](const hydrology::Flooded& land) { return index_of(land, baking.progress); };
    return baked(baking, mix_text(0, name), measure, on_drawn, kShares, kWidestFade);
  }

 private:
  static constexpr Index kBlurs = 3;  // Of the area, and then of the index.

  static float on_drawn(float /*depth*/, float /*area*/) { return 1; }

  void follow_network(const Block& block) const {
    constexpr double kUsualSlope = 0.3;
    constexpr double kFinestCell = 8;  // Metres. A finer grid counts its area by width of slope, so it is as wet.
    const Window window = block.out.window.grown({kBlurs, kBlurs});
    const erosion::Plane area = erosion::blurred(runoff_of(block, channels(), kBlurs));
    const erosion::Plane ground = erosion::plane_of(block.input.crop(window), area.shape());
    const erosion::Plane rise = erosion::steepness_of(ground);
    const Raster still = channels().still_water(block.grid, window);
    const double cell = block.grid.coarsest_spacing();
    const double unit = 1e-6 * cell * std::max(cell, kFinestCell);
    erosion::Plane wet(area.shape());
    for (Index i = 0; i < wet.size(); ++i) {
      wet[i] =
          ground[i] > still.samples()[i] ? wetness_of(std::max(area[i] / unit, 1e-9), rise[i] / cell / kUsualSlope) : 1;
    }
    wet = erosion::blurred(wet, kBlurs - 1);
    block.generate([&](Index c, Index r) { return wet[(r + kBlurs) * window.width + c + kBlurs]; });
  }

  erosion::Plane index_of(const hydrology::Flooded& land, const Progress& progress) const {
    const hydrology::Shape shape = water().shape();
    const hydrology::Cells<float> area = hydrology::blurred(shape, water().routed(land, progress)->area, 1);
    const erosion::Plane slope = erosion::blurred(erosion::steepness_of(shape, land.level));
    const double mean = std::accumulate(slope.values().begin(), slope.values().end(), 0.0) / shape.cells();
    const double puddle = land.relief.span() / 2000;  // Deeper water counts as wholly wet.
    erosion::Plane wet(shape);
    for (Index i = 0; i < shape.cells(); ++i) {
      const bool under_water = land.ground[i] <= land.sea || land.level[i] - land.ground[i] > puddle;
      wet[i] = under_water ? 1 : wetness_of(area[i], mean > 0 ? slope[i] / mean : 0);
    }
    return erosion::blurred(wet, 2);
  }
};

}  // namespace

OpType wetness() { return op_type<Wetness>(); }

}  // namespace esker::ops
