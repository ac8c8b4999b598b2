// The files of `import` and `region`.
#pragma once

#include <filesystem>

#include "engine/op_type.h"
#include "ops/heightmap/files.h"

namespace esker::ops {

// The two parts of FileSupport.
OpenedFiles open_files(const SourceKeys& keys);
Laid lay_projected(const std::shared_ptr<const HeightmapReader>& file, const Laying& laying, const Setting& setting);

// Files and folders as they are stored.
std::shared_ptr<const HeightmapReader> open_as_stored(const std::filesystem::path& path);

OpType region();

}  // namespace esker::ops
