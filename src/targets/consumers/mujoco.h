// MuJoCo: height fields, and a model that holds them.
#pragma once

#include "targets/consumers/export_context.h"

namespace esker {

void write_mujoco(ExportContext& context);

}  // namespace esker
