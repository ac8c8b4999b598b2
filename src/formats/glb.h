// Binary glTF 2.0: one mesh, in metres, with x east, y up and z south.
#pragma once

#include <optional>
#include <string>

#include "core/mesh.h"
#include "formats/byte_stream.h"

namespace esker {

// A number for each vertex. glTF wants the name to start with an underscore.
struct GlbAttribute {
  std::string name;
  std::span<const float> values;
};

struct GlbExtras {
  std::string name;
  std::span<const std::byte> color_map;  // A PNG file, for a mesh with UVs.
  std::vector<GlbAttribute> attributes;
  std::optional<Vec2> origin;  // Where the mesh's own origin lies in the world. A note only: it moves nothing.
};

// The mesh has at least one triangle, and the file must come to less than 4 GiB.
void write_glb(const Mesh& mesh, const GlbExtras& extras, const ByteSink& sink);

}  // namespace esker
