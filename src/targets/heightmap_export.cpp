#include "targets/heightmap_export.h"

#include <fmt/core.h>

#include "formats/heightmap.h"
#include "formats/output_file.h"

namespace esker {
namespace {

// An integer format must know its range first. Up to this many samples wait in memory; more are computed twice.
constexpr Index kMostHeld = 4200 * 4200;
constexpr Index kMostSamples = Index(1) << 38;  // A terabyte of floats.

void check_samples(const Statistics& statistics, const HeightmapFormat& format) {
  check_finite(statistics);
  if (format.integer && statistics.voids > 0) {
    throw InputError(fmt::format("the terrain has voids, which {} cannot hold", format.name), "write .tif or .r32");
  }
}

}  // namespace

void check_finite(const Statistics& statistics) {
  if (statistics.valid > 0 && !std::isfinite(statistics.range.span())) {
    throw InputError("the heights overflow", "lower an amplitude, or multiply fewer layers together");
  }
}

void check_export(const Surface& surface, const World& world, const HeightmapExport& request) {
  const Window& window = request.window;
  const HeightmapFormat format = writable_format(request.path);
  if (request.range && !format.integer) {
    throw InputError(fmt::format("{} holds metres, so a range has no effect", format.name),
                     "leave out --range, or write .png or .r16");
  }
  if (std::max(window.width, window.height) > kMaxFileSide || window.samples() > kMostSamples) {
    throw InputError(fmt::format("{} x {} samples are too many for one file: the limits are {} a side and {} in all",
                                 window.width, window.height, kMaxFileSide, kMostSamples),
                     "write a part with --window");
  }
  surface.check_window(world.grid, window);
  const OutputFile writable(request.path);
}

HeightmapReport export_heightmap(const Surface& surface, const World& world, const HeightmapExport& request,
                                 const Progress& progress) {
  check_export(surface, world, request);
  const Grid& grid = world.grid;
  const Window& window = request.window;
  const HeightmapFormat format = writable_format(request.path);
  HeightmapReport report{.format = format.name, .range = request.range};
  const bool measure_first = format.integer && !request.range;
  Raster held;
  if (measure_first) {
    if (window.samples() <= kMostHeld) held = surface.read(grid, window, progress);
    report.statistics =
        held.samples().empty() ? surface.statistics(grid, window, progress) : statistics_of(held.view());
    check_samples(report.statistics, format);
    report.range = report.statistics.range;
  }

  const auto writer = create_heightmap(request.path, {window.width, window.height, grid.extent_of(window),
                                                      grid.spacing(), world.crs, report.range.value_or(Range{})});
  const auto write = [&](ConstView band) {
    if (!measure_first) report.statistics.include(statistics_of(band));
    check_samples(report.statistics, format);
    writer->write(band);
  };
  if (held.samples().empty()) {
    surface.stream(grid, window, write, progress);
  } else {
    write(held.view());
  }
  progress.check();
  writer->commit();
  return report;
}

}  // namespace esker
