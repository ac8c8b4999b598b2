// An Unreal Engine 5 landscape: 16-bit heights, a weight map for each material, and an editor script.
#pragma once

#include "targets/consumers/delivery.h"

namespace esker {

void write_unreal(Delivery& delivery);

}  // namespace esker
