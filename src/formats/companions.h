// The files beside a heightmap that describe it: its sidecar, .prj and world file, and what a GIS derives from it.
#pragma once

#include "formats/heightmap.h"

namespace esker {

// Throws InputError if writing `heightmap` would replace a companion that esker did not write, or leave one that
// misdescribes it and is not the earlier file's alone. Returns those that must go with the earlier file.
std::vector<std::filesystem::path> check_companions(const std::filesystem::path& heightmap,
                                                    const HeightmapLayout& layout);

// The part of that check which needs no layout.
void refuse_foreign_sidecar(const std::filesystem::path& heightmap);

// The sidecar or .prj that esker wrote with `output`, which is still in place.
std::vector<std::filesystem::path> own_companions(const std::filesystem::path& output);

std::filesystem::path prj_path(const std::filesystem::path& grid);
// Whether the file is a .prj of that coordinate system.
bool states_crs(const std::filesystem::path& prj, const std::string& crs);

}  // namespace esker
