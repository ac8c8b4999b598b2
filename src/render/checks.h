// Checks on the options that every kind of picture has.
#pragma once

#include <optional>

#include "core/geometry.h"

namespace esker {

// Throws InputError if either is given and holds nothing.
void check_range_and_window(const std::optional<Range>& range, const std::optional<Window>& window);

}  // namespace esker
