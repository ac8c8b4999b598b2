// Keeps a file that changes while it is in use from giving a mix of its old and new heights.
#pragma once

#include "import/mosaic.h"

namespace esker::ops {

// As `open`, but it throws InputError for a file that changes while it is opened, or has changed since it was first
// opened. Its readers throw once their file is rewritten in place. One that is replaced by renaming, as esker does it,
// stays open, and goes on giving the old heights.
OpenHeightmap watching(OpenHeightmap open);

}  // namespace esker::ops
