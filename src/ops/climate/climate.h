// The climate of the ground beneath a layer, for that layer's own use.
#pragma once

#include "engine/op.h"
#include "engine/surface.h"

namespace esker::ops::climate {

// Both are for `prepare`, and do no slow work until they are read. They have the values of the measures of their names.

// Millimetres a year.
Surface rainfall_of(const Setting& setting);
// The yearly mean, in °C.
Surface temperature_of(const Setting& setting);

}  // namespace esker::ops::climate
