#pragma once

#include "engine/op_type.h"

namespace esker::ops {

// Every op, in the order that the manual lists them.
const Registry& registry();

}  // namespace esker::ops
