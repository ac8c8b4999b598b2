// The cases' heightmap with voids. esker::core reads no picture, so there it is decoded here and given as an array.
#pragma once

#include "recipe/document.h"

namespace esker::test {

inline constexpr auto kFolder = "tests/portable";
inline constexpr auto kHoles = "holes.png";

// Empty in a build that reads the file itself.
OpenFiles holes_as_array();

}  // namespace esker::test
