#include "ops/cover/surroundings.h"

#include "core/scratch.h"
#include "engine/charts.h"
#include "engine/parts.h"
#include "ops/filter/smoothing.h"

namespace esker::ops::cover {
namespace {

enum class Quantity { height, eastward, northward, steepness };
constexpr std::array kNames{"mean height", "eastward rise", "northward rise", "mean steepness"};

template <Quantity Measured>
struct Mean : PrivateOp<Mean<Measured>> {
  static constexpr auto name = kNames[std::size_t(Measured)];
  static constexpr Role role = Role::measure;
  static constexpr Hooks hooks{Hook::apply, Hook::reach};

  double radius = 1;

  Reach reach(const Grid& grid) const {
    if (too_coarse(grid)) return Reach::point();
    if (grid.planet) return Reach::local_on(chart_grid(grid));
    const Grid coarse = coarsened(grid, radius / (Measured == Quantity::steepness ? kSamplesARadius : 1.5));
    return coarse == grid ? Reach::local(halo(grid, 1)) : Reach::local_on(coarse);
  }

  void apply(const Block& block) const {
    if (too_coarse(block.grid)) return Measured == Quantity::height ? copy(block.input, block.out) : fill(block.out, 0);
    const Window wider = block.out.window.grown(halo(block.grid, 0));
    const Vec2 cell = block.grid.spacing();
    const ConstView ground = block.input.crop(wider);
    const Scratch values(wider);
    const Scratch known(wider);
    for (Index r = 0; r < wider.height; ++r) {
      for (Index c = 0; c < wider.width; ++c) {
        const float value = measure(ground, c, r, cell);
        values.view()(c, r) = std::isnan(value) ? 0 : value;
        known.view()(c, r) = std::isnan(value) ? 0 : 1;
      }
    }
    const Weights along_row = gaussian_weights(radius / cell.x);
    const Weights along_column = gaussian_weights(radius / cell.y);
    const Scratch weight(block.out.window);
    smooth(values.view().crop(block.out.window), along_row, along_column, block.out);
    smooth(known.view().crop(block.out.window), along_row, along_column, weight.view());
    block.generate([&, share = weight.view()](Index c, Index r) {
      return share(c, r) > 0 ? block.out(c, r) / share(c, r) : kVoid;
    });
  }

 private:
  bool too_coarse(const Grid& grid) const {
    if (Measured == Quantity::height) return radius < 0.45 * grid.ground_spacing();
    return grid.planet && too_small_to_chart(radius, grid);
  }

  Halo halo(const Grid& grid, Index more) const {
    const auto along = [&](double cell) { return std::ssize(gaussian_weights(radius / cell)) - 1 + more; };
    return {along(grid.spacing().x), along(grid.spacing().y)};
  }

  static float measure(ConstView z, Index c, Index r, Vec2 cell) {
    if (Measured == Quantity::height) return z(c, r);
    const Vec2 rise{(z(c + 1, r) - z(c - 1, r)) / (2 * cell.x), (z(c, r - 1) - z(c, r + 1)) / (2 * cell.y)};
    if (Measured == Quantity::steepness) return float(length(rise));
    return float(Measured == Quantity::eastward ? rise.x : rise.y);
  }
};

template <Quantity Measured>
Surface mean_of(const Setting& setting, const Surface& ground, double radius) {
  // No grid is coarser than one cell to a side of the world, so past that size the cost would grow with the radius.
  const double widest = setting.planet ? setting.planet->equatorial / 4
                                       : std::min(4 * setting.extent.longer_side(), 32 * setting.extent.shorter_side());
  Mean<Measured> mean;
  mean.radius = std::min(radius, widest);
  return Part(setting, mean, ground).surface();
}

// 1 under water. Its field, if it has one, is the water's depth.
struct Wet : PrivateOp<Wet> {
  static constexpr auto name = "wet";
  static constexpr Role role = Role::measure;
  static constexpr Hooks hooks{Hook::apply};

  double sea = 0;
  double shallow = 1;

  void apply(const Block& block) const {
    block.generate([&](Index c, Index r) {
      if (block.input(c, r) <= sea) return 1.0;
      return block.fields.empty() ? 0 : std::clamp(block.fields[0](c, r) / shallow, 0.0, 1.0);
    });
  }
};

}  // namespace

Surface mean_height(const Setting& setting, const Surface& ground, double radius) {
  return mean_of<Quantity::height>(setting, ground, radius);
}

Surface eastward_rise(const Setting& setting, const Surface& ground, double radius) {
  return mean_of<Quantity::eastward>(setting, ground, radius);
}

Surface northward_rise(const Setting& setting, const Surface& ground, double radius) {
  return mean_of<Quantity::northward>(setting, ground, radius);
}

Surface mean_steepness(const Setting& setting, const Surface& ground, double radius) {
  return mean_of<Quantity::steepness>(setting, ground, radius);
}

std::optional<Surface> wet_share(const Setting& setting, double radius, double shallow) {
  const std::optional<Surface> water = setting.output_beneath("water");
  const std::optional<double> sea = setting.in_field ? std::nullopt : setting.sea_level;
  if (!water && !sea) return {};
  Wet wet;
  wet.sea = sea.value_or(-HUGE_VAL);
  wet.shallow = shallow;
  const Part part(setting, wet, setting.surface_beneath(), water ? std::vector{*water} : std::vector<Surface>());
  return mean_height(setting, part.surface(), radius);
}

}  // namespace esker::ops::cover
