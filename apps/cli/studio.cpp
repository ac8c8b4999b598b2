#include "server/studio/studio.h"

#include <fmt/format.h>

#include <array>

#include "commands.h"
#include "commands/report.h"
#include "core/text.h"
#include "platform/module.h"
#include "platform/process.h"

namespace esker::cli {
namespace {

namespace fs = std::filesystem;
using commands::Json;
using server::studio::Builder;
using server::studio::ExportKind;

constexpr int kUsualPort = 8471;

std::vector<ExportKind> export_kinds() {
  std::vector<ExportKind> kinds;
  // `name` is an extension or a target.
  const auto add = [&](const char* group, const char* label, const std::string& name, const std::string& options,
                       bool planet = false) {
    const bool is_file = name.starts_with('.');
    kinds.push_back({label, group, is_file ? "" : name, is_file ? name : "", planet});
    for (const std::string& option : split(options, ' ')) {
      if (option.empty()) continue;
      const commands::Option& known = option_named(commands::Verb::write, option);
      kinds.back().options.push_back({option, std::string(known.form), std::string(known.help)});
    }
  };
  add("Engines", "Unreal", "unreal", "resolution range tile window");
  add("Engines", "Unity", "unity", "resolution range tile window");
  add("Engines", "Godot", "godot", "resolution tile window");
  add("Simulators", "MuJoCo", "mujoco", "resolution window");
  add("Simulators", "Gazebo", "gazebo", "resolution range tile window");
  add("Map tiles", "Cesium", "cesium", "levels bounds", true);
  add("Map tiles", "Terrain-RGB", "terrain-rgb", "levels bounds", true);
  add("Map tiles", "Terrarium", "terrarium", "levels bounds", true);
  for (const bool planet : {false, true}) {
    add("Cities", "3D Tiles", "3dtiles", "", planet);
    kinds.back().needs_cities = true;
  }
  for (const bool planet : {false, true}) {
    const std::string common = planet ? "resolution bounds field tile" : "resolution field tile window frames";
    add("Heightmaps", "16-bit PNG", ".png", common + (planet ? " range" : " range normals"), planet);
    add("Heightmaps", "GeoTIFF", ".tif", common, planet);
    add("Heightmaps", "Cloud-Optimized GeoTIFF", ".cog.tif", common, planet);
    add("Heightmaps", "OpenEXR", ".exr", common, planet);
    add("Heightmaps", "16-bit raw", ".r16", common + " range", planet);
    add("Heightmaps", "32-bit float raw", ".r32", common, planet);
    add("Heightmaps", "Esri ASCII grid", ".asc", common, planet);
    if (!planet) add("Heightmaps", "Terragen", ".ter", common + " range");
  }
  const std::string mesh = "resolution max-error lods tile window";
  add("Meshes", "glTF", ".glb", mesh);
  add("Meshes", "OBJ", ".obj", mesh);
  add("Meshes", "PLY", ".ply", mesh);
  add("Meshes", "STL, for printing", ".stl", mesh + " print-size");
  add("Rivers", "GeoJSON", ".geojson", "");
  return kinds;
}

void build(const std::vector<std::string>& arguments, const Progress& progress, const Builder::Say& say) {
  std::vector<const char*> words{"esker", "build"};
  for (const std::string& argument : arguments) words.push_back(argument.c_str());
  Console console(progress, say);
  run_build(parse_options(int(words.size()), words.data()), console);
}

// The folder, and the file in it if one is named.
std::pair<fs::path, std::string> place_of(const fs::path& input) {
  if (input.empty()) return {".", ""};
  if (is_directory(input)) return {input, ""};
  if (!is_recipe(input) && !exists(input)) {
    throw InputError(fmt::format("there is no file or folder {}", input.string()), "end a new recipe's name in .toml");
  }
  return {input.has_parent_path() ? input.parent_path() : ".", input.filename()};
}

server::Server bound_server(const Options& options, const Console& console, int& port) {
  const auto on = [&](int wanted) {
    server::Server server({.port = wanted}, console.progress());
    port = server.bind();
    return server;
  };
  if (options.has("--port")) return on(options.port);
  try {
    return on(kUsualPort);
  } catch (const InputError&) {
    return on(0);
  }
}

}  // namespace

void run_studio(const Options& options, Console& console) {
  const fs::path data = data_folder();
  if (!exists(data / "studio" / "index.html")) {
    throw SystemError(fmt::format("the studio's page is not in {}", (data / "studio").string()),
                      "install Node 20.19 or later, with npm, then build or install esker again");
  }
  const auto [folder, file] = place_of(options.input);
  int port = 0;
  server::Server server = bound_server(options, console, port);
  const server::studio::Studio studio(
      server, {folder, file, data, ESKER_VERSION, {export_kinds(), build}, console.progress().cancel});

  const std::string url = server.url() + "/";
  const fs::path& root = studio.folder().root();
  if (options.json) {
    const Json recipe = studio.recipe().empty() ? Json() : Json(studio.recipe());
    const Json report{{"url", url}, {"port", port}, {"folder", root.string()}, {"recipe", recipe}};
    fmt::print("{}\n", report.dump(-1, ' ', false, Json::error_handler_t::replace));
    std::fflush(stdout);
  } else {
    console.say(fmt::format("the studio for {} is at {} until Ctrl-C", (root / studio.recipe()).string(), url));
  }
  if (!options.no_open) open_browser(url);
  server.run();
}

}  // namespace esker::cli
