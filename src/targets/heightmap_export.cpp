#include "targets/heightmap_export.h"

#include <fmt/format.h>

#include "core/parallel.h"
#include "engine/extremes.h"
#include "formats/codes.h"
#include "formats/companions.h"
#include "platform/output_file.h"

namespace esker {
namespace {

// An integer format must know its range first. Up to this many samples wait in memory while it is found.
constexpr Index kMostHeld = 4200 * 4200;
constexpr Index kMostSamples = Index(1) << 38;  // A terabyte of floats.

Statistics statistics_in_parallel(ConstView view) {
  constexpr Index kPartSamples = Index(1) << 17;
  const Index rows = ceil_div(kPartSamples, view.width());
  const Window& whole = view.window;
  std::vector<Statistics> parts(ceil_div(whole.height, rows));
  parallel_for(std::ssize(parts), [&](Index i) {
    parts[i] = statistics_of(view.crop(overlap(whole, {whole.column, whole.row + i * rows, whole.width, rows})));
  });
  Statistics total;
  for (const Statistics& part : parts) total.include(part);
  return total;
}

Statistics write_bands(const Bands& bands, const HeightmapFormat& format, HeightmapWriter& writer) {
  Statistics statistics;
  bands([&](ConstView band) {
    statistics.include(statistics_in_parallel(band));
    check_samples(statistics, format);
    writer.write(band);
  });
  return statistics;
}

}  // namespace

std::optional<double> HeightmapReport::quantisation_error() const {
  return range ? std::optional(range->span() / kTopCode / 2) : std::nullopt;
}

void check_samples(const Statistics& statistics, const HeightmapFormat& format) {
  check_finite(statistics);
  if (format.integer && statistics.voids > 0) {
    throw InputError(fmt::format("the terrain has voids, which {} cannot hold", format.name), "write .tif or .r32");
  }
}

void check_format(const World& world, const HeightmapExport& request) {
  const Window& window = request.window;
  const HeightmapFormat format = writable_format(request.path);
  if (request.range && !format.integer) {
    throw InputError(fmt::format("{} holds metres, so a range has no effect", format.name),
                     "leave out --range, or write .png or .r16");
  }
  if (std::max(window.width, window.height) > kMaxFileSide || window.samples() > kMostSamples) {
    throw InputError(fmt::format("{} x {} samples are too many for one file: the limits are {} a side and {} in all",
                                 window.width, window.height, kMaxFileSide, kMostSamples),
                     "write a part with --window, or cut it up with --tile");
  }
  plan_heightmap(request.path, layout_of(world, window, request.range.value_or(Range{})));
}

void check_export(const Surface& surface, const World& world, const HeightmapExport& request) {
  check_format(world, request);
  surface.check_window(world.grid, request.window);
  const OutputFile writable(request.path);
  check_companions(request.path, layout_of(world, request.window, {}));
}

HeightmapLayout layout_of(const World& world, const Window& window, Range range) {
  return {window.width, window.height, world.grid.extent_of(window), world.grid.spacing(), world.crs, range};
}

HeightmapReport planned_report(const std::filesystem::path& path, const HeightmapLayout& layout) {
  const HeightmapFormat format = writable_format(path);
  const FilePlan plan = plan_heightmap(path, layout);
  return {format.name, {}, format.integer ? std::optional(plan.range) : std::nullopt, plan.warnings};
}

Statistics write_heightmap(const std::filesystem::path& path, const HeightmapLayout& layout, const Bands& bands,
                           const Progress& progress) {
  const auto writer = create_heightmap(path, layout);
  const Statistics statistics = write_bands(bands, writable_format(path), *writer);
  progress.check();
  writer->commit();
  return statistics;
}

HeightmapReport export_heightmap(const Surface& surface, const World& world, const HeightmapExport& request,
                                 const Progress& progress) {
  check_export(surface, world, request);
  const Grid& grid = world.grid;
  const Window& window = request.window;
  const HeightmapFormat format = writable_format(request.path);
  const Bands bands = [&](const std::function<void(ConstView)>& sink) { surface.stream(grid, window, sink, progress); };
  HeightmapLayout layout = layout_of(world, window, request.range.value_or(Range{}));
  std::unique_ptr<HeightmapWriter> writer;
  const auto begin = [&](const Statistics& measured) {
    check_samples(measured, format);
    layout.range = measured.range;
    writer = create_heightmap(request.path, layout);
  };
  Statistics statistics;
  if (!format.integer || request.range) {
    writer = create_heightmap(request.path, layout);
    statistics = write_bands(bands, format, *writer);
  } else if (window.samples() <= kMostHeld) {
    const HeldSamples held = hold(surface, grid, window, progress);
    statistics = held.statistics;
    begin(statistics);
    writer->write(held.samples.view());
  } else {
    begin(likely_extremes(surface, grid, window, progress));
    statistics = write_bands(bands, format, *writer);
    if (statistics.range.low != layout.range.low || statistics.range.high != layout.range.high) {
      begin(statistics);  // The first draft is dropped.
      write_bands(bands, format, *writer);
    }
  }
  progress.check();
  writer->commit();
  HeightmapReport report = planned_report(request.path, layout);
  report.statistics = statistics;
  return report;
}

}  // namespace esker
