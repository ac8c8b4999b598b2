// The names of the files that go with a heightmap, which must be replaced or deleted along with it.
#pragma once

#include <filesystem>
#include <vector>

namespace esker {

using Endings = std::initializer_list<std::string_view>;

bool has_extension(const std::filesystem::path& path, Endings extensions);
// The files that exist and are named `start` and one of `endings`, in lower or upper case.
std::vector<std::filesystem::path> files_named(const std::filesystem::path& start, Endings endings);

// Whether esker writes a sidecar with files of this extension.
bool has_sidecar(const std::filesystem::path& path);
std::filesystem::path sidecar_path(const std::filesystem::path& heightmap);

// Deletes the overviews, mask and statistics that a GIS keeps for the raster at `path`, as GDAL does when it replaces
// one. Does nothing for any other kind of file.
void remove_gis_caches(const std::filesystem::path& path);

}  // namespace esker
