// Reads an EXR with OpenEXR's own C++ library.
#pragma once

#include <filesystem>

#include "core/raster.h"

namespace esker::test {

// The bits as they are stored. The channel must be of floats, and the file must have no alpha.
Raster by_openexr(const std::filesystem::path& path, const char* channel);

}  // namespace esker::test
