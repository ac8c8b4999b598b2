// Godot's Terrain3D: heights, a control map and an editor script.
#pragma once

#include "targets/consumers/export_context.h"

namespace esker {

void write_godot(ExportContext& context);

}  // namespace esker
