// Whether a layer follows the rivers of physical erosion, or traces its own.
#pragma once

#include <fmt/format.h>

#include "engine/op.h"

namespace esker::ops {

// Null if there is none to follow. `own_key` is a key that was given and needs the layer's own tracing, or empty.
inline std::shared_ptr<const hydrology::Drainage> network_beneath(const Setting& setting, std::string_view own_key) {
  if ((setting.endless || setting.planet) && !own_key.empty()) {
    setting.fail(own_key,
                 fmt::format("with this \"{}\", water is traced over the whole world, and this one is {}", own_key,
                             setting.planet ? "a planet" : "endless"),
                 "remove it, to follow the rivers of erode");
  }
  auto network = own_key.empty() ? setting.drainage() : nullptr;
  if (setting.planet && !network) {
    setting.fail("op", "on a planet, water follows the rivers of erode, and there are none",
                 R"(put a layer with op = "erode" first, with some strength)");
  }
  return network;
}

}  // namespace esker::ops
