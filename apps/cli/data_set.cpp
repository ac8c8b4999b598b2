// `esker build --seeds`, and `esker new`.
#include <fmt/format.h>

#include "commands.h"
#include "commands/dataset.h"
#include "commands/report.h"
#include "commands/starter.h"
#include "commands/variations.h"
#include "core/text.h"

namespace esker::cli {
namespace {

std::string_view key_of(std::string_view setting) { return trim(setting.substr(0, setting.find('='))); }

void check_options(const Options& options) {
  if (!options.has("--seeds")) {
    throw InputError(options.sweeps.empty() ? "the output's name has {seed}, but there are no seeds"
                                            : "--vary draws each value from a seed, but there are no seeds",
                     "add --seeds FIRST-LAST");
  }
  if (options.overrides.seed) throw InputError("--seed and --seeds cannot both be given", "leave out --seed");
  for (const std::string& setting : options.overrides.settings) {
    const std::string_view key = key_of(setting);
    if (key == "seed" || std::ranges::count(options.sweeps, key, key_of) > 0) {
      throw InputError(fmt::format("--set {} has no effect with {}", key, key == "seed" ? "--seeds" : "--vary of it"),
                       "leave it out");
    }
  }
}

// As a shell takes it for one argument.
std::string shell_word(const std::filesystem::path& path) {
  std::string text = (path.string().starts_with('-') ? "./" : "") + path.string();
  if (lowercase(text).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-./") == std::string::npos) return text;
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return word + "'";
}

}  // namespace

bool wants_data_set(const Options& options) {
  return options.has("--seeds") || options.has("--vary") ||
         options.output.string().find(api::kSeedMark) != std::string::npos;
}

void run_data_set(const Options& options, Console& console) {
  check_options(options);
  const api::DataSet set{options, api::parse_seeds(options.seeds), options.sweeps};
  v1::Recipe recipe = v1::Recipe::load(options.input);
  for (const std::string& setting : options.overrides.settings) recipe = api::with_setting(recipe, setting);
  const v1::Progress progress{console.progress().on_report,
                              [&](std::string_view warning) { console.warn(std::string(warning)); },
                              console.progress().cancel};
  const v1::Report report = api::write_data_set(recipe, set, progress);
  if (options.json) return console.print(report.json);
  console.say(report.text.substr(0, report.text.size() - 1));
}

void run_new(const Options& options, Console& console) {
  const auto [files, lacking] = api::write_starter(options.input, options.output);
  for (const auto& file : lacking) {
    console.warn(fmt::format("the recipe reads {}, which is not on this system; see its first lines", file.string()));
  }
  if (options.json) {
    commands::Json report{{"output", files[0].string()}};
    for (const auto& file : files) report["files"].push_back(file.string());
    return console.print(commands::json_text(report, console.seconds()));
  }
  for (const auto& file : files) console.say("wrote " + file.string());
  const auto beside = [&, &recipe = files[0]](const char* extension) {
    return shell_word(std::filesystem::path(recipe).replace_extension(extension));
  };
  console.say(
      fmt::format("next, draw it, write its heights or edit it:\n  esker render {0} -o {1}\n"
                  "  esker build {0} -o {2}\n  esker studio {0}",
                  shell_word(files[0]), beside(".png"), beside(".tif")));
}

}  // namespace esker::cli
