// The materials' colours as one picture, for consumers that stretch a texture over the ground.
#pragma once

#include "targets/consumers/export_context.h"

namespace esker {

// Makes the PNG `file`, north up, with a pixel for each cell of `tile`: a texture's edges lie on the outer samples, so
// a pixel for each sample would sit up to half a cell off. The picture covers `cover` times the tile's ground from its
// north-west corner, and repeats the last cells past it. With no materials it is plain grey.
void make_drape(ExportContext& context, const std::string& file, const Grid& grid, const Tile& tile,
                Vec2 cover = {1, 1});

}  // namespace esker
