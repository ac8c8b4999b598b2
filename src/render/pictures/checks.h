// Checks on the options that every kind of picture has.
#pragma once

#include <optional>

#include "core/grid.h"

namespace esker {

// Throws InputError if either is given and holds nothing.
void check_range_and_window(const std::optional<Range>& range, const std::optional<Window>& window);

// Throws InputError if a planet is given a window, or a flat world bounds.
void check_part(const Grid& world, const std::optional<Window>& window, const std::optional<Extent>& bounds);

}  // namespace esker
