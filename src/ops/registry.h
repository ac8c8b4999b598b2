#pragma once

#include "engine/op_type.h"

namespace esker::ops {

// Every op, in the order that the manual lists them.
const Registry& registry();

// Replaces the op of that name. A folder above the core calls it, before `main`, for an op that reads files.
void provide(OpType (*make)());

}  // namespace esker::ops
