// esker build --for 3dtiles.
#pragma once

#include "console.h"
#include "options.h"

namespace esker::cli {

inline constexpr const char* kTilesetTarget = "3dtiles";

void build_tileset(const Options& options, Console& console);

}  // namespace esker::cli
