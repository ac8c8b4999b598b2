#include "core/metric.h"
#include "engine/op.h"

namespace esker {

Metric Block::metric() const { return {grid, out.window}; }

}  // namespace esker
