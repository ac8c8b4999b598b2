// esker build --for cesium, terrain-rgb or terrarium.
#pragma once

#include "console.h"
#include "options.h"

namespace esker::cli {

bool wants_pyramid(const Options& options);
void build_pyramid(const Options& options, Console& console);

}  // namespace esker::cli
