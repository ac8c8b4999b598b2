// What the commands that draw have in common.
#pragma once

#include "options.h"

namespace esker::cli {

// A camera implies a perspective, unless --view says otherwise.
bool is_perspective(const Options& options);

// Throws, before any work is done, if the picture cannot be written or an option does not suit its view.
void check_picture_options(const Options& options);

// `width` is used if there is no --size.
PerspectiveOptions perspective_options(const Options& options, Index width);

}  // namespace esker::cli
