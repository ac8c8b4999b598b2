// How sharply the ground bends.
#include "core/scratch.h"
#include "engine/op_type.h"
#include "ops/derive/between.h"
#include "ops/derive/stencil.h"
#include "ops/filter/smoothing.h"

namespace esker::ops {
namespace {

struct Curvature : Between {
  std::optional<double> radius;

  static constexpr auto name = "curvature";
  static constexpr auto summary =
      "How the ground bends, in 1/km: positive on ridges and negative in hollows; or a mask between two values";
  static constexpr Role role = Role::measure;
  static constexpr Worlds worlds = Worlds::both;
  static constexpr Hooks hooks{Hook::apply, Hook::prepare, Hook::reach, Hook::bounds};

  static void describe(Parameters<Curvature>& p) {
    p.length(
         "radius", &Curvature::radius,
         "Smaller features are smoothed away first, as by blur; by default 1/128 of the world, or on a planet 62.5 m")
        .at_least(1e-6);
    p.number("between", &Curvature::between, kBetweenHelp).in_unit("1/km");
    as_feather(p.number("feather", &Curvature::feather,
                        "Width of the fade across each end; by default a quarter of the interval, up to 50 / radius")
                   .in_unit("1/km"));
  }

  void prepare(const Setting& setting) {
    radius = radius_within(setting, radius, kDefaultShare);
    refuse_if_too_wide(setting, radius_in(setting.extent));
  }

  Reach reach(const Grid& grid) const { return stencil(radius_in(grid.extent)).reach(grid); }

  void apply(const Block& block) const {
    const double sigma = radius_in(block.grid.extent);
    stencil(sigma).apply(block, [sigma](const Block& coarse) { measure(coarse, sigma); });
    to_mask(block.out, kUnlimited, 50 / sigma);
  }

 private:
  static constexpr double kDefaultShare = 1.0 / 128;

  double radius_in(const Extent& world) const { return radius_within(world, radius, kDefaultShare); }
  static Stencil stencil(double sigma) { return {sigma / 2, kGaussianCutoff * sigma}; }

  // A second difference is already a smoothing, with a variance of 1/6 of a sample squared.
  static Weights remaining_weights(double sigma) {
    const double variance = sigma * sigma - 1.0 / 6;
    return variance > 0 ? gaussian_weights(std::sqrt(variance)) : Weights{1};
  }

  // -(z_xx + z_yy) / 2, so that the top of a ball of radius R has 1 / R.
  static void measure(const Block& block, double sigma) {
    const Vec2 spacing = block.grid.spacing();
    const Weights along_row = remaining_weights(sigma / spacing.x);
    const Weights along_column = remaining_weights(sigma / spacing.y);
    const Window wider = block.out.window.grown({std::ssize(along_row) - 1, std::ssize(along_column) - 1});
    const Scratch bends(wider);
    Block{block.grid, bends.view()}.generate([per_x = float(500 / (spacing.x * spacing.x)),
                                              per_y = float(500 / (spacing.y * spacing.y)),
                                              in = block.input.crop(wider)](Index c, Index r) {
      const auto drop = [&](Index east, Index south) { return in(c, r) - in(c + east, r + south); };
      return (drop(-1, 0) + drop(1, 0)) * per_x + (drop(0, -1) + drop(0, 1)) * per_y;
    });
    smooth(bends.view().crop(block.out.window), along_row, along_column, block.out);
  }
};

}  // namespace

OpType curvature() { return op_type<Curvature>(); }

}  // namespace esker::ops
