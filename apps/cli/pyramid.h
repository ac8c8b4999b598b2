// esker build --for cesium, terrain-rgb or terrarium.
#pragma once

#include "console.h"
#include "options.h"

namespace esker::cli {

std::vector<std::string> pyramid_targets();
bool wants_pyramid(const Options& options);
void build_pyramid(const Options& options, Console& console);

}  // namespace esker::cli
