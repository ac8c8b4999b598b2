#include "engine/relief.h"

#include "core/rows.h"
#include "engine/blocks.h"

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

}  // namespace esker
