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
  static constexpr Worlds worlds = Worlds::flat;
  static constexpr Hooks hooks{Hook::bake, Hook::prepare, Hook::reach, Hook::bounds};

  static void describe(Parameters<Flow>& p) {
    p.field("rain", &Flow::rain, "Rainfall, as a multiple of the usual");
    p.number("between", &Flow::between, kBetweenHelp).at_least(0).in_unit("km²");
    as_feather(p.number("feather", &Flow::feather,
                        "Width of the fade across each end; by default a quarter of the interval, up to its lower end")
                   .in_unit("km²"));
    describe_bake(p);
  }

  std::optional<Range> bounds(std::size_t output) const { return Between::bounds(output).value_or(kNotNegative); }

  std::vector<Raster> bake(const Baking& baking) const {
    const hydrology::Flooded land = flooded(baking);
    hydrology::Plane fallen =
        rain.empty() ? hydrology::Plane(land.shape, 1) : plane_of(baking.fields[0].view(), land.shape);
    const auto cell_area = float(land.cell_area());
    for (Index i = 0; i < land.shape.cells(); ++i) {
      fallen[i] = land.ground[i] <= land.sea ? 0 : cell_area * erosion::positive(fallen[i]);
    }
    const double widest_fade = between && between->low > 0 ? between->low : kNotNegative.high;
    return finished(hydrology::Watershed(land).gathered(std::move(fallen)), kNotNegative, widest_fade);
  }
};

}  // namespace

OpType flow() { return op_type<Flow>(); }

}  // namespace esker::ops
