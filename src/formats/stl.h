// Binary STL, with x east, y north and z up.
#pragma once

#include "core/mesh.h"
#include "formats/byte_stream.h"

namespace esker {

// Positions are in millimetres, and no triangle is without area.
void write_stl(const Mesh& mesh, const ByteSink& sink);

}  // namespace esker
