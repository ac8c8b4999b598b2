#include "engine/relief.h"

#include "core/rows.h"
#include "engine/blocks.h"
#include "engine/surface.h"

namespace esker {

Range ReliefGauge::measure(const Node& node, const Grid& grid, const Progress& progress) {
  Plan plan(node, grid, progress, &last_);
  if (!plan.stays_within_known(grid.whole())) plan = Plan(node, grid, progress);
  Raster samples(grid.whole());
  Progress measuring = progress;
  measuring.on_report = [&](std::string_view stage, double share) {
    progress.report(stage == "sampling" ? "measuring" : stage, share);
  };
  run_in_blocks(plan, samples.view(), measuring);
  last_ = {mix_grid(node.key, grid), std::move(samples)};
  return statistics_of(last_.samples.view()).range;
}

float common_rise(const NodePtr& before, const NodePtr& after, const Grid& world, const Progress& progress) {
  constexpr Index kSamples = 65;
  const Grid grid{world.extent, kSamples, kSamples, world.wrap, world.planet};
  const Raster then = Surface(before).read(grid, grid.whole(), progress);
  Raster rise = Surface(after).read(grid, grid.whole(), progress);
  std::ranges::transform(rise.samples(), then.samples(), rise.samples().begin(), std::minus());
  const Range range = statistics_of(rise.view()).range;
  return range.empty() ? 0 : float(std::clamp(0.0, range.low, range.high));
}

}  // namespace esker
