// Unity terrains: raw 16-bit heights, RGBA splat maps, and an editor script.
#pragma once

#include "targets/consumers/delivery.h"

namespace esker {

void write_unity(Delivery& delivery);

}  // namespace esker
