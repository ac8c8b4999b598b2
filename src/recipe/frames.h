// The frames of a terrain that moves in a loop.
#pragma once

#include "engine/op_type.h"
#include "engine/recipe.h"

namespace esker {

// The recipe `share` of a loop later. A layer moves if its op has the keys "time" and "loop", in seconds.
// Throws unless some layer moves, and all that do have one loop.
Recipe later_in_loop(Recipe recipe, double share, const Registry& registry);

// The seconds in which the first moving layer of the terrain repeats, if it does.
std::optional<double> loop_seconds(const Recipe& recipe, const Registry& registry);

// `pattern` with the frame's number, from 0 and in four digits, in place of {frame} or else before its extension.
std::filesystem::path frame_path(const std::filesystem::path& pattern, Index frame);

}  // namespace esker
