// Unity terrains: raw 16-bit heights, RGBA splat maps, and an editor script.
#pragma once

#include "targets/consumers/export_context.h"

namespace esker {

void write_unity(ExportContext& context);

}  // namespace esker
