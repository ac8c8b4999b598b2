#include "ops/derive/stencil.h"

#include <fmt/format.h>

#include "core/resample.h"
#include "core/scratch.h"
#include "engine/charts.h"
#include "ops/filter/smoothing.h"

namespace esker::ops {
namespace {

Halo halo_on(const Grid& grid, double radius) {
  return {Index(radius / grid.spacing().x) + 2, Index(radius / grid.spacing().y) + 2};
}

}  // namespace

Reach Stencil::reach(const Grid& grid) const {
  constexpr double kMostEnlargedOnCharts = 4;  // Their halos are dearer.
  if (grid.planet) return Reach::local_on(coarsened(chart_grid(grid), step / kMostEnlargedOnCharts));
  // Past this ratio the halo would outweigh the block, and the engine enlarges the finished mask the rest of the way.
  constexpr double kMostEnlarged = 16;
  if (const Grid finest = coarsened(grid, step / kMostEnlarged); finest != grid) return Reach::local_on(finest);
  const Grid coarse = coarsened(grid, step);
  const Halo halo = halo_on(coarse, radius);
  if (coarse == grid) return Reach::local(halo);
  return Reach::local({ceil_div((halo.columns + 2 * kKernelRadius) * (grid.columns - 1), coarse.columns - 1) + 1,
                       ceil_div((halo.rows + 2 * kKernelRadius) * (grid.rows - 1), coarse.rows - 1) + 1});
}

void Stencil::apply(const Block& block, const std::function<void(const Block&)>& measure) const {
  const Grid coarse = coarsened(block.grid, step);
  if (coarse == block.grid) return measure(block);
  const Resampler enlarge{coarse, block.grid};
  const Window window = enlarge.source_window(block.out.window);
  const Scratch ground(window.grown(halo_on(coarse, radius)));
  const Scratch measured(window);
  Resampler{block.grid, coarse}.apply(block.input, ground.view());
  measure({coarse, measured.view(), ground.view().crop(window)});
  enlarge.apply(measured.view(), block.out);
}

double radius_within(const Extent& world, std::optional<double> given, double share) {
  return given.value_or(std::min(share * world.longer_side(), world.shorter_side()));
}

double radius_within(const Setting& setting, std::optional<double> given, double share) {
  if (!setting.planet) return radius_within(setting.extent, given, share);
  constexpr double kDefaultWorld = 8000;  // Metres.
  return given.value_or(share * std::min(kDefaultWorld, setting.planet->equatorial));
}

double widest_radius(const Setting& setting) {
  if (setting.planet) return setting.planet->equatorial;
  return std::min(setting.extent.longer_side(), 4 * setting.extent.shorter_side());
}

void refuse_if_too_wide(const Setting& setting, double radius) {
  const double most = widest_radius(setting);
  if (radius <= most) return;
  setting.fail("radius", fmt::format("a radius of {:g} m is too wide for this world", radius),
               fmt::format("use {:.10g} m or less", most));
}

}  // namespace esker::ops
