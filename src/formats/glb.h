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

// What a viewer of 3D Tiles picks: a table with a row for each building.
struct GlbBuildings {
  std::vector<float> of_vertices;  // Each one's row.
  std::vector<std::string_view> ids;
  std::vector<double> heights;
};

struct GlbExtras {
  std::string name;
  std::span<const std::byte> color_map;  // A PNG file, for a mesh with UVs.
  std::vector<GlbAttribute> attributes;
  std::optional<Vec2> origin;  // Where the mesh's own origin lies in the world. A note only: it moves nothing.
  std::optional<std::array<double, 16>> matrix;  // Places the mesh, in glTF's axes. Column by column.
  std::string copyright;
  GlbBuildings buildings;
};

// The mesh has at least one triangle, and the file must come to less than 4 GiB.
void write_glb(const Mesh& mesh, const GlbExtras& extras, const ByteSink& sink);

}  // namespace esker
