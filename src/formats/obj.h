// Wavefront OBJ, with x east, y up and z south.
#pragma once

#include "core/mesh.h"
#include "formats/byte_stream.h"

namespace esker {

// The mesh has normals and UVs. `comment` is one line.
void write_obj(const Mesh& mesh, std::string_view comment, const ByteSink& sink);

}  // namespace esker
