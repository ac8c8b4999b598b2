// For ops that have no meaning on land without end.
#pragma once

#include "engine/op.h"

namespace esker::ops {

// `what` is the op's name and what it does with the whole world.
inline void refuse_endless(const Setting& setting, const std::string& what, const std::string& remedy) {
  if (!setting.endless) return;
  setting.fail("op", what + ", so it needs a world with edges", remedy + "; or set endless = false in [world]");
}

}  // namespace esker::ops
