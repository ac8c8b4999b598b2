#include "options.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <utility>

#include "commands/option_values.h"
#include "commands/outputs.h"
#include "commands/planet_map.h"
#include "engine/layer.h"
#include "recipe/world.h"

namespace esker::cli {
namespace {

using commands::parse_whole;
using commands::Verb;

constexpr Index kMostThreads = 1024;

CLI::Option* add_value(CLI::App& command, const std::string& name, const std::string& form, const std::string& help,
                       const std::function<void(const std::string&)>& take) {
  return command.add_option_function<std::string>(name, take, help)->type_name(form);
}

CLI::Option* add_option(CLI::App& command, Options& options, const commands::Option& option) {
  return add_value(command, "--" + std::string(option.name), std::string(option.form), std::string(option.help),
                   [&](const std::string& text) { option.set(options, text); });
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
  add_option(command, options, option_named(Verb::info, "resolution"));
  add_value(command, "--seed", "N", "Replace the recipe's seed",
            [&](const std::string& text) { overrides.seed = parse_whole("--seed", text, 0, Index(kLargestSeed)); });
  add_value(command, "--set", "KEY=VALUE", "Change a key, as in layer.2.octaves=5; repeatable",
            [&](const std::string& text) { overrides.settings.push_back(text); })
      ->trigger_on_parse();
  for (const char* name : {"window", "bounds", "piece", "field"})
    add_option(command, options, option_named(Verb::info, name));
  add_value(command, "--threads", "N", "By default, one a core",
            [&](const std::string& text) { options.threads = int(parse_whole("--threads", text, 1, kMostThreads)); });
}

void add_input(CLI::App& command, Options& options) {
  command.add_option("RECIPE", options.input, "A recipe (.toml) or a heightmap")->required()->type_name("FILE");
  add_terrain_options(command, options);
}

// With the options that only `verb` takes.
void add_output(CLI::App& command, Options& options, Verb verb, const std::string& kinds) {
  add_value(command, "-o,--output", "FILE", kinds, [&](const std::string& text) { options.output = text; })->required();
  for (const commands::Option& option : commands::option_table()) {
    if (option.verb == verb) add_option(command, options, option);
  }
}

void add_serve_options(CLI::App& serve, Options& options) {
  for (const char* name : {"--resolution", "--window", "--piece", "--field"})
    serve.remove_option(serve.get_option(name));
  add_option(serve, options, option_named(Verb::write, "levels"))->description("By default 0-24");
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
  CLI::App& create = add_command(app, options, Command::create, "new", "Write a starting recipe, or copy an example");
  create.add_option("EXAMPLE", options.input, "Such as alps, canyon, island or planet")->type_name("NAME");
  add_value(create, "-o,--output", "FILE", "By default EXAMPLE.toml, or terrain.toml",
            [&](const std::string& text) { options.output = text; });

  CLI::App& build =
      add_command(app, options, Command::build, "build", "Write a heightmap, a mesh or an engine's files");
  add_input(build, options);
  add_output(build, options, Verb::write, fmt::format("For {}; with --for, a folder", commands::extensions_text()));
  build.get_option("--for")->description("For " + commands::targets_text());
  build.add_option("--seeds", options.seeds, "A terrain for each seed, where the output has {seed}, and manifest.csv")
      ->type_name("FIRST-LAST,...");
  add_value(build, "--vary", "KEY=LOW..HIGH|A,B,C", "With --seeds, draw a key from each seed; repeatable",
            [&](const std::string& text) { options.sweeps.push_back(text); })
      ->trigger_on_parse();

  CLI::App& render = add_command(app, options, Command::render, "render", "Draw a picture");
  add_input(render, options);
  add_output(render, options, Verb::picture, "A .png");

  CLI::App& compare = add_command(app, options, Command::compare, "compare", "Draw terrains side by side");
  compare.add_option("RECIPE", options.inputs, "Recipes (.toml) or heightmaps")->required()->type_name("FILE");
  add_terrain_options(compare, options);
  add_output(compare, options, Verb::picture, "A .png");
  compare.get_option("--size")->description("The same as render's, for each panel");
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

// The hint for the first argument that nothing took.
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
  options.overrides.resolution = options.resolution;
  if (!options.piece.empty()) {
    for (const auto& input : options.inputs) commands::check_has_planet(load_document(input));
    if (options.inputs.empty()) commands::check_has_planet(load_document(options.input));
  }
  std::ranges::copy(std::exchange(options.piece, {}), std::back_inserter(options.overrides.settings));
  return options;
}

}  // namespace esker::cli
