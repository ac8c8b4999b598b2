#include <fmt/format.h>

#include "commands/outputs.h"
#include "commands/planet_map.h"
#include "commands/tiles_report.h"
#include "formats/companions.h"
#include "formats/heightmap.h"
#include "import/inputs.h"
#include "ops/registry.h"
#include "ops/water/rivers.h"
#include "recipe/frames.h"
#include "targets/cluster.h"
#include "targets/journal.h"
#include "targets/mesh_export.h"
#include "targets/new_folders.h"
#include "targets/river_export.h"
#include "targets/series.h"

namespace esker::commands {

namespace {

// Calls `use` with each frame's surface in turn; without --frames, with the one surface.
void for_each_frame(const Request& options, Job& job,
                    const std::function<void(Index, const Surface&, const Progress&)>& use) {
  if (!options.frames) return use(0, chosen_surface(job.terrain(), options, job.progress()), job.progress());
  Progress quiet = job.progress();
  quiet.on_report = nullptr;
  for (Index frame = 0; frame < *options.frames; ++frame) {
    const double share = double(frame) / double(*options.frames);
    job.progress().report("frames", share);
    const Terrain terrain = job.variant(later_in_loop(job.recipe(), share, ops::registry()), quiet);
    use(frame, chosen_surface(terrain, options, job.progress()), quiet);
  }
}

std::filesystem::path path_of(const Request& options, Index frame) {
  return options.frames ? frame_path(options.output, frame) : options.output;
}

// Before the terrain is made, which may take long.
void check_files(const World& map, const Window& window, const Request& options) {
  for (Index frame = 0; frame < options.frames.value_or(1); ++frame) {
    const HeightmapExport request{path_of(options, frame), window};
    if (!options.tile) {
      check_companions(request.path, layout_of(map, window, {}));
    } else if (options.frames) {
      check_heightmap_tiles(map, request, *options.tile);
    }
  }
}

// Each frame's tiles have a journal of their own.
void remove_later_tiles(const Request& options, Index frames) {
  for (Index frame = frames; remove_tiles(path_of(options, frame)); ++frame) {
    const std::filesystem::path folder = path_of(options, frame).parent_path();
    if (std::error_code not_empty; folder != path_of(options, 0).parent_path()) remove(folder, not_empty);
  }
}

TiledReport write_frames(const Window& window, const Request& options, Job& job) {
  const World map = map_of(job.recipe().world, options);
  std::optional<Series> frames;
  if (options.frames && !options.tile) {
    frames.emplace([&](Index frame) { return path_of(options, frame); }, 0, *options.frames);
  }
  check_files(map, window, options);
  std::optional<Range> range = options.range;
  if (options.frames && !range && writable_format(options.output).integer) {  // All frames share one scale.
    Range extremes;
    for_each_frame(options, job, [&](Index, const Surface& surface, const Progress& progress) {
      if (!options.tile) check_export(surface, map, {path_of(options, 0), window});
      extremes.include(surface.statistics(map.grid, window, progress).range);
    });
    range = extremes;
  }
  TiledReport total;
  for_each_frame(options, job, [&](Index frame, const Surface& surface, const Progress& progress) {
    const HeightmapExport request{path_of(options, frame), window, range};
    TiledReport report = options.tile ? export_heightmap_tiles(surface, map, request, *options.tile, progress)
                                      : TiledReport{export_heightmap(surface, map, request, progress)};
    report.heights.statistics.include(total.heights.statistics);
    report.tiles.kept += total.tiles.kept;
    total = report;
  });
  if (frames) frames->commit();
  if (options.frames && options.tile) remove_later_tiles(options, *options.frames);
  return total;
}

void check_heightmap(const Request& options) {
  if (options.green_south.has_value()) {
    throw InputError("--normals has no effect on a heightmap", "for a normal map, write a .png with --field normal");
  }
  refuse_unused(options, {"--bounds", "--field", "--frames", "--range", "--resolution", "--tile", "--window"},
                "a heightmap");
}

v1::Report write_heightmap(const Window& window, const Request& options, Job& job) {
  const auto [written, count] = write_frames(window, options, job);
  const auto& [format, statistics, range, warnings] = written;
  const auto tiles = options.tile ? std::optional(count) : std::nullopt;
  const auto error = written.quantisation_error();

  const bool metres = options.field.empty();
  std::string values = range_text(statistics.range, metres ? "m" : "");
  for (const std::string& warning : warnings) job.warn(warning);
  if (options.range && range && (statistics.range.low < range->low || statistics.range.high > range->high)) {
    job.warn(fmt::format("the values run from {}, so --range clips some", values));
  }
  if (error) values += fmt::format(", quantisation error {:.3g}{}", *error, metres ? " m" : "");
  if (statistics.voids > 0) values += fmt::format(", {} voids", statistics.voids);
  const std::string names = names_text(path_of(options, 0), path_of(options, options.frames.value_or(1) - 1), tiles);
  job.say(fmt::format("wrote {}: {} x {} {}, {}{}, {}", names, window.width, window.height, format, values,
                      tiles_text(tiles), effort_text(job.seconds())));
  Json report{{"output", options.output.string()}, {"format", format}};
  report.update(samples_json(window.width, window.height, statistics));
  report["range"] = range ? Json{range->low, range->high} : Json();
  report["quantization_error"] = error ? Json(*error) : Json();
  if (options.frames) report["frames"] = *options.frames;
  if (tiles) report.update(tiles_json(*tiles));
  return report_of(job, report);
}

v1::Report write_rivers(const Request& options, Job& job) {
  OutputFile file(options.output);
  const Recipe& recipe = job.recipe();
  refuse_planet(recipe.world, "a .geojson of rivers");
  const auto lines = ops::rivers_of(recipe, ops::registry(), job.progress(), job.bakes());
  export_rivers(lines, recipe.world.crs, file);
  job.say(fmt::format("wrote {}: {} river {}, {}", options.output.string(), lines.size(),
                      lines.size() == 1 ? "line" : "lines", effort_text(job.seconds())));
  return report_of(job, {{"output", options.output.string()}, {"format", "geojson"}, {"lines", lines.size()}});
}

// All other kinds of output have been ruled out, but the hint must name them too.
void check_extension(const std::filesystem::path& output) {
  try {
    writable_format(output);
  } catch (const InputError&) {
    throw InputError(fmt::format("cannot write {}: its extension names no format", output.string()),
                     std::string("for ") + kOutputs);
  }
}

// For files that belong together, but have no one journal to keep other builds out: the tiles of several frames, or
// pyramids of two formats, which may have the same names for their tiles.
std::optional<NameLock> lock_set(const Request& options) {
  if (Cluster::is_worker()) return std::nullopt;
  const std::filesystem::path& output = options.output;
  if (output_kind(options) == OutputKind::pyramid) {
    return std::make_optional<NameLock>(output / "pyramid", "to " + output.string());
  }
  return options.frames && options.tile ? std::make_optional<NameLock>(output, output) : std::nullopt;
}

}  // namespace

OutputKind output_kind(const Request& options) {
  if (options.target == kTilesetTarget) return OutputKind::tileset;
  if (std::ranges::count(pyramid_targets(), options.target) > 0) return OutputKind::pyramid;
  if (options.has("--for")) return OutputKind::consumer;
  if (is_geojson(options.output)) return OutputKind::rivers;
  return mesh_format_of(options.output) ? OutputKind::mesh : OutputKind::raster;
}

void check_write(const Request& options) {
  // The system would end the name there, and replace another file.
  if (options.output.native().find('\0') != std::string::npos) throw InputError("the output's name has a zero byte");
  if (!options.has("--for") && !options.frames && options.output.string().find("{frame}") != std::string::npos) {
    throw InputError("the output's name has {frame}, but there are no frames", "add --frames N");
  }
  switch (output_kind(options)) {
    case OutputKind::tileset: return refuse_unused(options, {"--for"}, "3D Tiles");
    case OutputKind::pyramid: return check_pyramid(options);
    case OutputKind::consumer: return check_for_consumer(options);
    case OutputKind::rivers: return refuse_unused(options, {}, "a .geojson, which holds the whole world's rivers");
    case OutputKind::mesh: return check_meshes(options);
    case OutputKind::raster:
      check_extension(options.output);
      if (!may_be_normal_map(options)) check_heightmap(options);
  }
}

v1::Report write(const Request& options, Job& job) {
  check_write(options);
  const ProtectedInputs inputs(inputs_of(job.recipe()));
  if (!options.tile && !options.has("--for")) {  // Before any work. Each output is also checked as it is opened.
    for (Index frame = 0; frame < options.frames.value_or(1); ++frame) refuse_protected(path_of(options, frame));
  }
  NewFolders folders(options.has("--for") ? options.output : options.output.parent_path());
  for (Index frame = 0; frame < options.frames.value_or(0); ++frame) {
    folders.add(path_of(options, frame).parent_path());
    make_folder(path_of(options, frame).parent_path());
  }
  const std::optional<NameLock> lock = lock_set(options);
  switch (output_kind(options)) {
    case OutputKind::tileset: return write_tileset(options, job);
    case OutputKind::pyramid: return write_pyramid(options, job);
    case OutputKind::consumer: return write_for_consumer(options, job);
    case OutputKind::rivers: return write_rivers(options, job);
    case OutputKind::mesh: return write_meshes(options, job);
    case OutputKind::raster: break;
  }
  const Recipe& recipe = job.recipe();
  const Window window = options.window.value_or(map_of(recipe.world, options).grid.written());
  if (may_be_normal_map(options)) {
    if (std::ranges::count(recipe.fields, options.field, &FieldRecipe::name) == 0) {
      return write_normal_map(window, options, job);
    }
    check_heightmap(options);
  }
  return write_heightmap(window, options, job);
}

}  // namespace esker::commands
