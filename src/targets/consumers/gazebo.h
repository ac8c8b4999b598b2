// Gazebo: a model folder with heightmaps, and a world that holds it.
#pragma once

#include "targets/consumers/delivery.h"

namespace esker {

void write_gazebo(Delivery& delivery);

}  // namespace esker
