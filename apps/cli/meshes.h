// `esker build` to a mesh.
#pragma once

#include "commands.h"

namespace esker::cli {

bool wants_mesh(const Options& options);
void build_meshes(const Options& options, Console& console);

}  // namespace esker::cli
