// Godot's Terrain3D: heights, a control map and an editor script.
#pragma once

#include "targets/consumers/delivery.h"

namespace esker {

void write_godot(Delivery& delivery);

}  // namespace esker
