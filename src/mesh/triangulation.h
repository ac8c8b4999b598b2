// Triangles whose corners are samples of a raster.
#pragma once

#include <optional>

#include "core/mesh.h"
#include "core/progress.h"
#include "core/raster.h"

namespace esker {

// Rasters have from 2 to this many samples a side, which keeps every geometric test exact in integers, and no voids.
inline constexpr Index kMostMeshSide = 16385;
inline constexpr Index kMostTriangles = Index(1) << 25;

// From the raster's north-west corner.
struct SamplePoint {
  std::uint16_t column = 0;
  std::uint16_t row = 0;

  friend bool operator==(SamplePoint, SamplePoint) = default;
};

struct Triangulation {
  std::vector<SamplePoint> points;     // In the raster's order.
  std::vector<std::uint32_t> indices;  // Three a triangle, counter-clockwise from above.
  double error = 0;                    // No sample is further than this above or below the surface.
};

// How far storing a vertex may move it. Errors allow for this, so they hold for the stored mesh.
struct Rounding {
  double columns = 0;
  double rows = 0;
  double height = 0;
};

struct RegularOptions {
  Index step = 1;            // Cells from one vertex to the next. The last column and row are always used.
  bool full_border = false;  // Every sample on the border is a vertex, whatever the step.
  Rounding rounding;
};

Triangulation regular_triangulation(ConstView heights, const RegularOptions& options = {});

struct RefineOptions {
  double max_error = 0;
  // Locks the border. Each side's vertices then depend on its own samples and this bound alone, so rasters that share
  // a side get the same ones. Keep it a little under `max_error`, to leave room for rounding.
  std::optional<double> border_error;
  Rounding rounding;
};

// Greedy Delaunay refinement (Garland & Heckbert 1995). The error passes `max_error` only where rounding, or a locked
// border, leaves no choice. Throws InputError on reaching kMostTriangles.
Triangulation refined_triangulation(ConstView heights, const RefineOptions& options, const Progress& progress = {});

// The vertices on the border, counter-clockwise from above.
std::vector<std::uint32_t> outline_of(const Triangulation& triangulation);

// Closes a surface with walls down from its convex `outline`, and a floor at z = 0. It has positions only.
void close_solid(Mesh& surface, std::span<const std::uint32_t> outline);

}  // namespace esker
