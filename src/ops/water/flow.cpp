// How much land drains through each place.
#include "engine/op_type.h"
#include "ops/water/water_measure.h"

namespace esker::ops {
namespace {

struct Flow : WaterMeasure {
  std::string rain;

  static constexpr auto name = "flow";
  static constexpr auto summary =
      "Square kilometres of land that drain through each place, or a mask between two areas";
  static constexpr Worlds worlds = Worlds::both;
  static constexpr Hooks hooks{Hook::apply, Hook::bake, Hook::prepare, Hook::reach, Hook::bounds, Hook::drafts};
  static constexpr bool drafts = true;

  static void describe(Parameters<Flow>& p) {
    p.field("rain", &Flow::rain, "Rainfall, as a multiple of the usual");
    p.number("between", &Flow::between, kBetweenHelp).at_least(0).in_unit("km²");
    as_feather(p.number("feather", &Flow::feather,
                        "Width of the fade across each end; by default a quarter of the interval, up to its lower end")
                   .in_unit("km²"));
    describe_bake(p);
  }

  std::optional<Range> bounds(std::size_t output) const { return Between::bounds(output).value_or(kNotNegative); }

  Reach reach(const Grid& grid) const { return reach_with(grid, kRunoffHalo); }

  void apply(const Block& block) const {
    on_square_cells(block, kRunoffHalo, erosion::Reading::nearest, [&](const Block& flat) {
      const erosion::Plane area = runoff_of(flat, channels());
      flat.generate([&](Index c, Index r) { return area[r * flat.width() + c]; });
    });
    add_drawn(block.out, block.fields, on_drawn);
    to_mask(block.out, kNotNegative, widest_fade());
  }

  std::vector<Raster> bake(const Baking& baking) const {
    const hydrology::Shape shape = water().shape();
    const auto measure = [&](const hydrology::Flooded& land) {
      erosion::Plane fallen =
          rain.empty() ? erosion::Plane(shape, 1) : erosion::plane_of(baking.fields[0].view(), shape);
      const auto cell_area = float(water().cell_area());
      for (Index i = 0; i < shape.cells(); ++i) {
        fallen[i] = land.ground[i] <= land.sea ? 0 : cell_area * hydrology::positive(fallen[i]);
      }
      return erosion::Plane(shape, water().routed(land, baking.progress)->gathered(std::move(fallen)));
    };
    Hash key = mix_text(0, name);
    for (const float fallen : baking.fields[0].samples()) key = scramble(key ^ std::bit_cast<std::uint32_t>(fallen));
    return baked(baking, key, measure, on_drawn, kNotNegative, widest_fade());
  }

 private:
  static float on_drawn(float /*depth*/, float area) { return area; }
};

}  // namespace

OpType flow() { return op_type<Flow>(); }

}  // namespace esker::ops
