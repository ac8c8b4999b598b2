#include "options.h"

#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "core/text.h"
#include "engine/layer.h"
#include "option_values.h"
#include "outputs.h"
#include "recipe/world.h"
#include "render/map.h"

namespace esker::cli {
namespace {

constexpr Index kMostThreads = 1024;
constexpr Index kMostFrames = 10000;
constexpr Index kMostLods = 12;

CLI::Option* add_value(CLI::App& command, const std::string& name, const std::string& form, const std::string& help,
                       const std::function<void(const std::string&)>& take) {
  return command.add_option_function<std::string>(name, take, help)->type_name(form);
}

CLI::App& add_command(CLI::App& app, Options& options, Options::Command which, const std::string& name,
                      const std::string& help) {
  CLI::App& command = *app.add_subcommand(name, help);
  command.callback([&options, which] { options.command = which; });
  command.add_flag("--json", options.json, "Print the report as JSON, on standard output");
  return command;
}

void add_terrain_options(CLI::App& command, Options& options) {
  Overrides& overrides = options.overrides;
  add_value(
      command, "--resolution", "N|COLUMNSxROWS", "Samples along the longer side, or along both",
      [&](const std::string& text) { overrides.resolution = parse_sides("--resolution", text, 2, kMostSamplesASide); });
  add_value(command, "--seed", "N", "Replace the recipe's seed",
            [&](const std::string& text) { overrides.seed = parse_whole("--seed", text, 0, Index(kLargestSeed)); });
  add_value(command, "--set", "KEY=VALUE", "Change a key, as in layer.2.octaves=5; repeatable",
            [&](const std::string& text) { overrides.settings.push_back(text); })
      ->trigger_on_parse();
  add_value(command, "--window", "COLUMN,ROW,WIDTH,HEIGHT", "Part of the world's grid, from its north-west corner",
            [&](const std::string& text) { options.window = parse_window(text); });
  add_value(command, "--bounds", "W,S,E,N", "Part of a planet, in degrees",
            [&](const std::string& text) { options.bounds = parse_bounds(text); });
  command.add_option("--field", options.field, "A field instead of the heights, such as slope")->type_name("NAME");
  add_value(command, "--threads", "N", "By default, one a core",
            [&](const std::string& text) { options.threads = int(parse_whole("--threads", text, 1, kMostThreads)); });
}

void add_input(CLI::App& command, Options& options) {
  command.add_option("RECIPE", options.input, "A recipe (.toml) or a heightmap")->required()->type_name("FILE");
  add_terrain_options(command, options);
}

void add_output(CLI::App& command, Options& options, const std::string& kinds, const std::string& range_help) {
  add_value(command, "-o,--output", "FILE", kinds, [&](const std::string& text) { options.output = text; })->required();
  add_value(command, "--range", "LOW,HIGH", range_help,
            [&](const std::string& text) { options.range = parse_range(text); });
}

void add_picture_options(CLI::App& command, Options& options, const std::string& size_help) {
  add_output(command, options, "A .png", "The values at the ends of the colour scale");
  add_value(command, "--view", "map|perspective", "By default a map, or with --camera a perspective",
            [&](const std::string& text) {
              if (text != "map" && text != "perspective") {
                throw InputError("there is no view \"" + text + "\"", suggest(text, {"map", "perspective"}));
              }
              options.view = text == "map" ? Options::View::map : Options::View::perspective;
            });
  add_value(command, "--size", "N|WIDTHxHEIGHT", size_help, [&](const std::string& text) {
    options.size = parse_sides("--size", text, MapOptions::kSmallest, MapOptions::kLargest);
  });
  add_value(command, "--camera", "X,Y,HEIGHT,HEADING,PITCH",
            "Where a perspective is seen from; degrees from north. On a planet, X,Y is longitude,latitude",
            [&](const std::string& text) { options.camera = parse_camera(text); });
  add_value(command, "--sun", "HEADING,PITCH", "Where a perspective's sun stands",
            [&](const std::string& text) { options.sun = parse_sun(text); });
}

void add_build_options(CLI::App& build, Options& options) {
  add_output(build, options, std::string("For ") + kOutputs,
             "The metres at an integer format's lowest and highest code");
  build
      .add_option(
          "--for", options.target,
          "unreal, unity, godot, mujoco or gazebo; for a planet, cesium, terrain-rgb or terrarium; for cities, 3dtiles")
      ->type_name("TARGET");
  add_value(build, "--levels", "FIRST-LAST", "The levels of a planet's map tiles",
            [&](const std::string& text) { options.levels = parse_levels(text); });
  add_value(build, "--tile", "N", "A file for each N x N samples",
            [&](const std::string& text) { options.tile = parse_whole("--tile", text, 2, kMostSamplesASide); });
  add_value(build, "--max-error", "METRES", "Use as few triangles as keep a mesh this close to every sample",
            [&](const std::string& text) { options.max_error = parse_length("--max-error", text); });
  add_value(build, "--lods", "N", "Add N coarser meshes",
            [&](const std::string& text) { options.lods = parse_whole("--lods", text, 0, kMostLods); });
  add_value(build, "--print-size", "MILLIMETRES", "The longer side of an .stl",
            [&](const std::string& text) { options.print_size = parse_print_size(text); });
  add_value(build, "--normals", "opengl|directx", "Whether a normal map's green points north or south",
            [&](const std::string& text) {
              const std::string name = lowercase(text);
              if (name != "opengl" && name != "directx") {
                throw InputError("there is no convention \"" + text + "\"", suggest(name, {"opengl", "directx"}));
              }
              options.green_south = name == "directx";
            });
  add_value(build, "--frames", "N", "Write N frames of one loop, numbered where the name has {frame}",
            [&](const std::string& text) { options.frames = parse_whole("--frames", text, 1, kMostFrames); });
}

void add_serve_options(CLI::App& serve, Options& options) {
  for (const char* name : {"--resolution", "--window", "--field"}) serve.remove_option(serve.get_option(name));
  add_value(serve, "--levels", "FIRST-LAST", "By default 0-24",
            [&](const std::string& text) { options.levels = parse_levels(text); });
  add_value(serve, "--port", "N", fmt::format("By default {}; 0 takes any free one", options.port),
            [&](const std::string& text) { options.port = int(parse_whole("--port", text, 0, 65535)); });
  serve.add_option("--host", options.host, "By default 127.0.0.1; 0.0.0.0 lets other machines in")
      ->type_name("ADDRESS");
  add_value(serve, "--allow-origin", "ORIGIN", "Let a site's pages use the tiles, as local ones may; repeatable",
            [&](const std::string& text) { options.origins.push_back(text); })
      ->trigger_on_parse();
}

void add_commands(CLI::App& app, Options& options) {
  using Command = Options::Command;
  CLI::App& build =
      add_command(app, options, Command::build, "build", "Write a heightmap, a mesh or an engine's files");
  add_input(build, options);
  add_build_options(build, options);

  CLI::App& render = add_command(app, options, Command::render, "render", "Draw a picture");
  add_input(render, options);
  add_picture_options(render, options, "Pixels along a map's longer side, or a perspective's width and height");

  CLI::App& compare = add_command(app, options, Command::compare, "compare", "Draw terrains side by side");
  compare.add_option("RECIPE", options.inputs, "Recipes (.toml) or heightmaps")->required()->type_name("FILE");
  add_terrain_options(compare, options);
  add_picture_options(compare, options, "The same as render's, for each panel");
  add_value(compare, "--vary", "KEY=A,B,C", "A panel for each value of a key, named as for --set; up to twice",
            [&](const std::string& text) { options.sweeps.push_back(text); })
      ->trigger_on_parse();
  compare.add_flag("--spectrum", options.spectrum, "Add a plot of their power spectra");

  add_input(add_command(app, options, Command::info, "info", "Describe a terrain, or its first error"), options);

  CLI::App& serve =
      add_command(app, options, Command::serve, "serve", "Make a planet's map tiles and 3D Tiles on demand");
  add_input(serve, options);
  add_serve_options(serve, options);

  CLI::App& studio = add_command(app, options, Command::studio, "studio", "Edit a recipe in a browser");
  studio.add_option("RECIPE", options.input, "A recipe, old or new, a heightmap or a folder; by default this folder")
      ->type_name("FILE");
  add_value(studio, "--port", "N", "By default 8471, or any free one if that is taken",
            [&](const std::string& text) { options.port = int(parse_whole("--port", text, 0, 65535)); });
  studio.add_flag("--no-open", options.no_open, "Do not open a browser");

  add_command(app, options, Command::ops, "ops", "List the ops, or the keys of one")
      .add_option("NAME", options.input, "An op");
}

// The mend for the first argument that nothing took.
std::string suggest_for(const CLI::App& app, const std::string& argument) {
  std::vector<std::string> known;
  if (app.get_subcommands().empty()) {
    for (const CLI::App* command : app.get_subcommands({})) known.push_back(command->get_name());
  } else if (argument.starts_with('-')) {
    for (const CLI::Option* option : std::as_const(*app.get_subcommands()[0]).get_options()) {
      if (option->nonpositional()) known.push_back(option->get_name());
    }
  }
  return suggest(argument.substr(0, argument.find('=')), known);
}

}  // namespace

void refuse_unused(const Options& options, std::initializer_list<std::string_view> used, std::string_view output) {
  constexpr std::array kAlwaysUsed{"--output", "--json", "--threads", "--seed", "--set"};
  for (const std::string& name : options.given) {
    if (std::ranges::count(used, name) + std::ranges::count(kAlwaysUsed, name) == 0) {
      throw InputError(fmt::format("{} has no effect on {}", name, output), "leave it out");
    }
  }
}

std::map<std::string, OptionHelp> build_option_help() {
  Options unused;
  CLI::App app;
  add_commands(app, unused);
  std::map<std::string, OptionHelp> table;
  for (const CLI::Option* option : app.get_subcommand("build")->get_options()) {
    for (const std::string& name : option->get_lnames())
      table[name] = {option->get_type_name(), option->get_description()};
  }
  return table;
}

Options parse_options(int argc, const char* const* argv) {
  Options options;
  CLI::App app("esker turns a short recipe into terrain.", "esker");
  app.set_version_flag("--version", "esker " ESKER_VERSION);
  app.require_subcommand(1);
  add_commands(app, options);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& printed) {
    app.exit(printed);
    return {};
  } catch (const CLI::ParseError& error) {
    const std::vector<std::string> unknown = app.remaining(true);
    if (!unknown.empty()) throw InputError("unexpected \"" + unknown[0] + "\"", suggest_for(app, unknown[0]));
    const std::string command = app.get_subcommands().empty() ? "" : app.get_subcommands()[0]->get_name() + " ";
    throw InputError(error.what(), "see esker " + command + "--help");
  }
  for (const CLI::Option* option : app.get_subcommands()[0]->parse_order()) {
    if (option->nonpositional()) options.given.push_back(option->get_name());
  }
  return options;
}

}  // namespace esker::cli
