// The samples of a tiled float TIFF, which are compressed here in parallel, at several times GDAL's speed.
#pragma once

#include "formats/heightmap.h"
#include "platform/output_file.h"

namespace esker {

inline constexpr Index kTiffTileSide = 256;

// `file` holds a little-endian TIFF of `columns` x `rows`, with deflate and the floating-point predictor, and no tile
// as yet. The writer's `commit` completes the draft, and leaves `file` to be committed.
std::unique_ptr<HeightmapWriter> fill_tiff(OutputFile& file, Index columns, Index rows);

}  // namespace esker
