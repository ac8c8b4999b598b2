// How far the ground is from a contour, or from the edge of a field.
#include <fmt/format.h>

#include "engine/draft.h"
#include "engine/op_type.h"
#include "ops/derive/between.h"
#include "ops/derive/contour_distance.h"
#include "ops/derive/planet_distance.h"
#include "ops/edges.h"

namespace esker::ops {
namespace {

struct Distance : Between {
  std::optional<double> level;
  std::string from;
  int bake_side = 2049;

  static constexpr auto name = "distance";
  static constexpr auto summary =
      "Metres from a contour or a field's edge, positive above or inside it, or a mask between two distances";
  static constexpr Role role = Role::measure;
  static constexpr Worlds worlds = Worlds::both;
  static constexpr Hooks hooks{Hook::bake, Hook::prepare, Hook::reach, Hook::bounds, Hook::drafts};
  static constexpr bool drafts = true;

  static void describe(Parameters<Distance>& p) {
    p.level("level", &Distance::level, "The contour's height; by default the sea level, or else 0");
    p.field("from", &Distance::from, "Measures from where this field crosses 0.5").instead_of("level");
    p.length("between", &Distance::between, kBetweenHelp).within(-kFarthest, kFarthest);
    as_feather(p.length("feather", &Distance::feather,
                        "Width of the fade across each end; by default a quarter of the interval, up to 2% of the "
                        "world, and never under three cells of the bake"));
    p.integer("bake", &Distance::bake_side, "Samples along the longer side of the grid on which the contour is found")
        .within(17, 8193);
  }

  void prepare(const Setting& setting) {
    refuse_endless(setting, "distance searches all the world for its contour",
                   R"(for a shore, use op = "height"; for a band round a field, blur that field)");
    bake_side = draft_limited(setting, bake_side);
    constexpr double kSharpestFade = 3;  // Cells. A sharper mask would ring when it is enlarged.
    contour_ = from.empty() ? level.value_or(setting.sea_level.value_or(0)) : 0.5;
    const Grid bake_grid = bake_grid_of({setting.extent, 2, 2, setting.wrap, setting.planet});
    grid_ = bake_grid;
    const double width = setting.extent.longer_side() * (setting.planet ? setting.planet->metres_a_degree() : 1);
    feather = std::max(fade_width(width / 50), kSharpestFade * bake_grid.ground_spacing());
  }

  Reach reach(const Grid& grid) const { return Reach::whole(grid_.value_or(bake_grid_of(grid))); }

  std::vector<Raster> bake(const Baking& baking) const {
    std::vector<Raster> result;
    const auto transform = baking.grid.planet ? planet_distance : contour_distance;
    result.push_back(
        transform(baking.grid, from.empty() ? baking.input : baking.fields[0], float(contour_), baking.progress));
    const auto past = [&](float value) { return value >= contour_; };
    if (baking.grid.planet && !from.empty() && baking.progress.on_warning &&
        std::ranges::none_of(baking.fields[0].samples(), past)) {
      baking.progress.on_warning(
          fmt::format("distance finds none of \"{}\" on its bake, whose samples are {:.3g} km apart; raise \"bake\", "
                      "or widen the field",
                      from, baking.grid.ground_spacing() / 1000));
    }
    to_mask(result[0].view(), kUnlimited, 0);
    return result;
  }

 private:
  // A planet's has an odd number of columns, so that each meridian has its opposite.
  Grid bake_grid_of(const Grid& world) const {
    if (world.planet) return Grid::of_planet(*world.planet, bake_side / 2 * 2 + 1);
    return Grid::with_resolution(world.extent, bake_side, world.wrap);
  }

  double contour_ = 0;
  std::optional<Grid> grid_;
};

}  // namespace

OpType distance() { return op_type<Distance>(); }

}  // namespace esker::ops
