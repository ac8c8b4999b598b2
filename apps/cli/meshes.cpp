#include "meshes.h"

#include <fmt/core.h>

#include "planet_map.h"
#include "report.h"
#include "targets/mesh_export.h"

namespace esker::cli {
namespace {

// In the order of MeshFormat.
constexpr std::array kFormatNames{"binary glTF", "Wavefront OBJ", "binary PLY", "binary STL"};

// East, north and up.
std::array<double, 3> print_millimetres(const MeshReport& report) {
  const MeshFrame& frame = report.frame;
  return {frame.ground.size.x * frame.scale, frame.ground.size.y * frame.scale,
          report.statistics.range.high * frame.scale + frame.lift};
}

Json report_json(const MeshExport& request, MeshFormat format, const MeshReport& report) {
  const auto figures = [](const MeshLevel& level) {
    return Json{{"vertices", level.vertices},
                {"triangles", level.triangles},
                {"max_error", level.bound ? Json(*level.bound) : Json()},
                {"error", level.error}};
  };
  Json json{{"output", request.path.string()}, {"format", kFormatNames[int(format)]}};
  json.update(samples_json(request.window.width, request.window.height, report.statistics));
  const auto& [ground, scale, lift] = report.frame;
  json["origin"] = {ground.origin.x, ground.origin.y};
  json["size"] = {ground.size.x, ground.size.y};
  json.update(figures(report.levels.front()));
  if (format == MeshFormat::stl) {
    json["print"] = {{"size", print_millimetres(report)}, {"scale", scale}, {"lift", lift}};
  }
  for (const MeshLevel& level : std::span(report.levels).subspan(1)) json["lods"].push_back(figures(level));
  if (request.tile) {
    json["tiles"] = {report.tiles_across, report.tiles_down};
    json["kept"] = report.kept;
  }
  return json;
}

void say_report(const MeshExport& request, MeshFormat format, const MeshReport& report, Console& console) {
  const std::string others =
      request.tile ? fmt::format(" and on, {} x {} tiles", report.tiles_across, report.tiles_down) : std::string();
  for (const MeshLevel& level : report.levels) {
    console.say(fmt::format("wrote {}{}: {} triangles, within {:.4g} m of every sample", level.path.string(), others,
                            level.triangles, level.error));
  }
  if (report.kept > 0) console.say(fmt::format("  {} of the tiles were already up to date", report.kept));
  const auto& [ground, scale, lift] = report.frame;
  if (format == MeshFormat::stl) {
    const auto [east, north, up] = print_millimetres(report);
    console.say(fmt::format("  a solid of {:.5g} x {:.5g} x {:.4g} mm, at 1:{:.6g}, {}", east, north, up, 1000 / scale,
                            effort_text(console)));
    return;
  }
  console.say(fmt::format("  {:.7g} x {:.7g} m from the origin at {:.12g} east, {:.12g} north; heights {}, {}",
                          ground.size.x, ground.size.y, ground.origin.x, ground.origin.y,
                          range_text(report.statistics.range, "m"), effort_text(console)));
}

}  // namespace

bool wants_mesh(const Options& options) { return mesh_format_of(options.output).has_value(); }

void build_meshes(const Options& options, Console& console) {
  const MeshFormat format = mesh_format_of(options.output).value();
  refuse_unused(
      options,
      {"--resolution", "--window", "--tile", "--max-error", "--lods", format == MeshFormat::stl ? "--print-size" : ""},
      fmt::format("a mesh in {}", options.output.extension().string()));
  const Terrain terrain = load_terrain(options, console);
  refuse_planet(terrain.world(), "a mesh");
  MeshExport request{options.output, options.window.value_or(terrain.world().grid.whole()), options.tile,
                     options.max_error, options.lods.value_or(0)};
  if (options.print_size) request.print_size = *options.print_size;
  const MeshReport report = export_meshes(terrain, request, console.progress());
  for (const MeshLevel& level : report.levels) {
    if (level.bound > 0 && level.error > level.bound) {
      console.warn(
          fmt::format("32-bit coordinates of this size are only sure to keep within {:.3g} m, not {:.3g}; "
                      "a smaller --window has finer ones",
                      level.error, level.bound.value_or(0)));
    }
  }
  if (options.json) return print_json(report_json(request, format, report), console);
  say_report(request, format, report, console);
}

}  // namespace esker::cli
