// Whether a layer follows the rivers of physical erosion, or traces its own.
#pragma once

#include <fmt/format.h>

#include "engine/op.h"

namespace esker::ops {

// Null if there is none to follow. `own_key` is a key that was given and needs the layer's own tracing, or empty.
inline std::shared_ptr<const hydrology::Drainage> network_beneath(const Setting& setting, std::string_view own_key) {
  if (setting.endless && !own_key.empty()) {
    setting.fail(
        own_key,
        fmt::format("with this \"{}\", water is traced over the whole world, and this one is endless", own_key),
        "remove it, to follow the rivers of erode");
  }
  return own_key.empty() ? setting.drainage() : nullptr;
}

}  // namespace esker::ops
