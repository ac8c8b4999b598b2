// A river network as a GeoJSON file.
#pragma once

#include <span>

#include "hydrology/river.h"
#include "platform/output_file.h"

namespace esker {

bool is_geojson(const std::filesystem::path& path);

// Writes one line a river, with its order and the width and area at its lower end, and commits the file.
void export_rivers(std::span<const hydrology::River> rivers, const std::string& crs, OutputFile& file);

}  // namespace esker
