// The op that `path` is with profile = "river".
#pragma once

#include "engine/op_type.h"

namespace esker::ops {

// For OpType::variant.
const OpType* river_variant(const Table& layer);

}  // namespace esker::ops
