#include "hydrology/watershed.h"

#include "core/rows.h"

namespace esker::hydrology {

Flooded::Flooded(Cells<float> heights, Outlets edges, std::optional<double> sea_level)
    : sea(float(sea_level.value_or(-std::numeric_limits<double>::infinity()))),
      relief(statistics_of({heights.data(), heights.size(), {0, 0, heights.size(), 1}}).range),
      ground(std::move(heights)),
      level(ground.size()),
      outlets(std::move(edges)),
      voids(ground.size()) {
  if (relief.empty()) relief = {0, 0};
  each_cell(ground.size(), [this](Index i) {
    if (!(ground[i] > sea)) outlets[i] = 1;
    voids[i] = std::isnan(ground[i]) ? 1 : 0;
    if (voids[i] != 0) ground[i] = std::max(float(relief.low), sea);
    level[i] = std::max(ground[i], sea);
  });
  if (std::ranges::find(outlets.values(), 1) == outlets.values().end()) {
    outlets[std::ranges::min_element(ground.values()) - ground.values().begin()] = 1;
  }
}

}  // namespace esker::hydrology
