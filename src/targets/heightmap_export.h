// Writes a surface as one heightmap file.
#pragma once

#include "engine/recipe.h"
#include "engine/surface.h"
#include "formats/heightmap.h"

namespace esker {

struct HeightmapExport {
  std::filesystem::path path;
  Window window;               // Of the world's grid.
  std::optional<Range> range;  // Integer formats only: their full scale. By default, the samples' extremes.
};

struct HeightmapReport {
  std::string format;
  Statistics statistics;
  std::optional<Range> range;  // Integer formats only: the metres at the lowest and highest code.
  std::vector<std::string> warnings;

  // Half a step: the most that a height within the range is out by.
  std::optional<double> quantisation_error() const;
};

// Hands a window's samples to a sink in bands of whole rows, north first.
using Bands = std::function<void(const std::function<void(ConstView)>& sink)>;

// Throws, before any work is done, for a request that cannot be met. export_heightmap calls it.
void check_export(const Surface& surface, const World& world, const HeightmapExport& request);

HeightmapReport export_heightmap(const Surface& surface, const World& world, const HeightmapExport& request,
                                 const Progress& progress = {});

// The steps of an export, for those that write several files.

// The part of check_export that needs neither the surface nor the folder.
void check_format(const World& world, const HeightmapExport& request);
// Throws for samples that the format cannot hold.
void check_samples(const Statistics& statistics, const HeightmapFormat& format);
HeightmapLayout layout_of(const World& world, const Window& window, Range range);
// All but the statistics.
HeightmapReport planned_report(const std::filesystem::path& path, const HeightmapLayout& layout);
Statistics write_heightmap(const std::filesystem::path& path, const HeightmapLayout& layout, const Bands& bands,
                           const Progress& progress);

}  // namespace esker
