// Writes a surface as one heightmap file.
#pragma once

#include "engine/recipe.h"
#include "engine/surface.h"

namespace esker {

struct HeightmapExport {
  std::filesystem::path path;
  Window window;               // Of the world's grid.
  std::optional<Range> range;  // Integer formats only: their full scale. By default, the samples' extremes.
};

struct HeightmapReport {
  std::string format;
  Statistics statistics;
  std::optional<Range> range;  // Integer formats only.
};

// Throws if the heights have overflowed.
void check_finite(const Statistics& statistics);

// Throws, before any work is done, for a request that cannot be met. export_heightmap calls it.
void check_export(const Surface& surface, const World& world, const HeightmapExport& request);

HeightmapReport export_heightmap(const Surface& surface, const World& world, const HeightmapExport& request,
                                 const Progress& progress = {});

}  // namespace esker
