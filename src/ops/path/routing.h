// `route = true`: from a layer's waypoints to its lines.
#pragma once

#include "ops/path/keys.h"

namespace esker::paths {

// `table` is the layer's. For Hook::site.
Table with_routes(const PathKeys& keys, const Setting& setting, Table table);

}  // namespace esker::paths
