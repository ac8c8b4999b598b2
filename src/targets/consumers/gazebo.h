// Gazebo: a model folder with heightmaps, and a world that holds it.
#pragma once

#include "targets/consumers/export_context.h"

namespace esker {

void write_gazebo(ExportContext& context);

}  // namespace esker
