// The files of one tile of a mesh export.
#pragma once

#include "mesh/layout.h"
#include "targets/mesh_export.h"

namespace esker {

// What all the tiles share.
struct MeshJob {
  const Terrain& terrain;
  MeshExport request;
  MeshFormat format;
  Range heights;
  MeshFrame frame;
  VertexLayout layout;  // Of the request's window, so that all tiles agree.
  Rounding rounding;

  MeshJob(const Terrain& source, const MeshExport& asked, Range range);

  std::optional<double> bound_at(Index level) const;
  // Of all that a tile's files depend on.
  Hash key(const Window& tile) const;
};

class MeshTile {
 public:
  // `heights` is the tile and one sample more on each side.
  MeshTile(const MeshJob& job, Raster heights, const Progress& progress);

  MeshLevel write(Index level, const std::filesystem::path& path) const;
  Triangulation triangulate(Index level) const;
  Mesh mesh_of(Triangulation triangulation, const Image& color_map) const;

 private:
  const MeshJob& job_;
  const Progress& progress_;
  Raster with_halo_;
  ConstView heights_;
  Image colors_;  // A pixel a sample; empty if the format has no colours.
};

}  // namespace esker
