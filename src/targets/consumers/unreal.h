// An Unreal Engine 5 landscape: 16-bit heights, a weight map for each material, and an editor script.
#pragma once

#include "targets/consumers/export_context.h"

namespace esker {

void write_unreal(ExportContext& context);

}  // namespace esker
