// Reading the ground beneath a shape, on grids that follow from the shape and not from the output.
#pragma once

#include "engine/sampler.h"
#include "ops/shapes/patch.h"

namespace esker::shapes {

// Gives a grid of the world with about that many metres between samples.
std::function<Grid(double spacing)> survey_grids(const Setting& setting);
// Another grid of the same world, with at most `spacing` metres between samples if the world's size allows.
Grid respaced(const Grid& grid, double spacing);

// The samples of `grid` in and just around a box.
Window window_around(const Grid& grid, const Box& box);

// A grid for a tangent plane. It is one cell, and carries on in all directions.
inline Grid lattice_of(double spacing) { return {{{}, {spacing, spacing}}}; }

// A planet's heights at points on it.
std::vector<float> heights_at(const Sampler& planet, std::span<const Vec3> points, const Progress& progress);
// The same on a grid of a tangent plane, for the window that encloses `parts`. Samples in no part are left at 0.
Raster read_plane(const Sampler& planet, const TangentPlane& plane, const Grid& grid, std::span<const Window> parts,
                  const Progress& progress);

}  // namespace esker::shapes
