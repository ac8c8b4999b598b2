// Binary Stanford PLY, with x east, y north and z up.
#pragma once

#include "core/mesh.h"
#include "formats/byte_stream.h"

namespace esker {

// The mesh has normals and colours. `comment` is one line.
void write_ply(const Mesh& mesh, std::string_view comment, const ByteSink& sink);

}  // namespace esker
