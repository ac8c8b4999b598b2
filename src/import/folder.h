// Which of a folder's rasters are elevation models, and which only ship beside them.
#pragma once

#include "import/file_pool.h"

namespace esker::ops {

// Those of `files` to read, in the same order. Of several rasters of the same ground, it is the one whose name says
// that it holds heights. Throws if that is not clear.
std::vector<std::filesystem::path> elevation_models(std::vector<std::filesystem::path> files, const FilePool& pool);

}  // namespace esker::ops
