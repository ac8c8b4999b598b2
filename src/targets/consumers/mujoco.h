// MuJoCo: height fields, and a model that holds them.
#pragma once

#include "targets/consumers/delivery.h"

namespace esker {

void write_mujoco(Delivery& delivery);

}  // namespace esker
