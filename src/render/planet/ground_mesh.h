// The triangles of a planet's selected tiles, ready for the rasteriser.
#pragma once

#include "globe/selection.h"
#include "render/planet/rasterizer.h"

namespace esker::planet {

// The point of the triangles at a longitude and latitude, if a selected tile holds it. Tiles that meet at a pole
// may disagree, and then it is the highest.
std::optional<Vec3> drawn_ground(const globe::Selection& selection, const globe::Tiling& tiling, Vec2 at);

std::vector<ViewMesh> ground_meshes(const globe::Selection& selection, const Lens& lens);

}  // namespace esker::planet
