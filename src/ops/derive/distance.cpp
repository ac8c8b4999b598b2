// How far the ground is from a contour, or from the edge of a field.
#include "engine/draft.h"
#include "engine/op_type.h"
#include "ops/derive/between.h"
#include "ops/derive/contour_distance.h"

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
  static constexpr Worlds worlds = Worlds::flat;
  static constexpr Hooks hooks{Hook::bake, Hook::prepare, Hook::reach, Hook::bounds};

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
    bake_side = draft_limited(setting, bake_side);
    constexpr double kSharpestFade = 3;  // Cells. A sharper mask would ring when it is enlarged.
    contour_ = from.empty() ? level.value_or(setting.sea_level.value_or(0)) : 0.5;
    const Grid bake_grid = Grid::with_resolution(setting.extent, bake_side, setting.wrap);
    grid_ = bake_grid;
    feather = std::max(fade_width(setting.extent.longer_side() / 50), kSharpestFade * bake_grid.coarsest_spacing());
  }

  Reach reach(const Grid& grid) const {
    return Reach::whole(grid_.value_or(Grid::with_resolution(grid.extent, bake_side, grid.wrap)));
  }

  std::vector<Raster> bake(const Baking& baking) const {
    std::vector<Raster> result;
    result.push_back(contour_distance(baking.grid, from.empty() ? baking.input : baking.fields[0], float(contour_),
                                      baking.progress));
    to_mask(result[0].view(), kUnlimited, 0);
    return result;
  }

 private:
  double contour_ = 0;
  std::optional<Grid> grid_;
};

}  // namespace

OpType distance() { return op_type<Distance>(); }

}  // namespace esker::ops
