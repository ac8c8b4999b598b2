// `esker build --field normal` as an RGB normal map.
#pragma once

#include "commands.h"

namespace esker::cli {

// The built-in field is asked for, in a PNG.
bool wants_normal_map(const Recipe& recipe, const Options& options);
void build_normal_map(const Recipe& recipe, const Window& window, const Options& options, Console& console);

}  // namespace esker::cli
