#include "commands/starter.h"

#include <fmt/format.h>

#include "engine/layer.h"
#include "ops/registry.h"
#include "platform/module.h"
#include "platform/output_file.h"
#include "recipe/document.h"
#include "targets/journal.h"

namespace esker::api {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kStartingRecipe = R"(# Hills, worn by rain. Each layer works on the land of those before it.
# `esker ops` lists what a layer can do, and `esker ops noise` the keys of one.
version = 1
seed = 1 # Another seed gives other land of the same kind.

[world]
size = "6 km"    # Lengths are metres, or text with a unit.
resolution = 513 # Samples along a side.

[[layer]]
name = "hills" # For the command line: --set layer.hills.amplitude=900
op = "noise"
wavelength = "3 km" # From one hill to the next.
amplitude = 700
base = 100

[[layer]]
name = "rain"
op = "erode"
mode = "physical" # Rivers and valleys at every scale.
strength = 1      # Up to 2, which cuts deeper.

# A field is a value at each place. This one is 1 on steep ground, and 0 elsewhere.
[[field.steep]]
op = "slope"
between = [28, 90] # Degrees.
feather = 8

# Materials colour pictures, and become an engine's layers. Each is painted over those before it.
[[material]]
name = "grass"
color = "#6f8a48"

[[material]]
name = "rock"
color = "#7d756a"
mask = "steep"
)";

fs::path examples_folder() { return data_folder() / "examples"; }

// Follows the recipes among them too. `needed` are from the examples' folder.
void find_needs(const fs::path& recipe, std::vector<fs::path>& needed, std::vector<fs::path>& lacking) {
  const fs::path folder = examples_folder();
  const Document document = load_document(folder / recipe);
  std::vector<Table> layers = document.layers;
  for (const FieldRecipe& field : document.fields)
    layers.insert(layers.end(), field.layers.begin(), field.layers.end());
  for (const Table& layer : layers) {
    for (const Parameter& parameter : op_type_of(layer, ops::registry()).parameters) {
      const Entry* entry = parameter.type == Parameter::Type::file ? layer.find(parameter.name) : nullptr;
      const auto* name = entry != nullptr ? entry->value.as<std::string>() : nullptr;
      if (name == nullptr) continue;
      const fs::path file = (recipe.parent_path() / *name).lexically_normal();
      if (!exists(folder / file)) {
        lacking.push_back(file);
      } else if (file.is_relative() && std::ranges::count(needed, file) == 0) {
        needed.push_back(file);
        if (const fs::path sidecar = file.string() + ".json"; exists(folder / sidecar)) needed.push_back(sidecar);
        if (is_recipe(file)) find_needs(file, needed, lacking);
      }
    }
  }
}

bool taken(const fs::path& path) {
  std::error_code unknown;
  return exists(symlink_status(path, unknown));
}

bool holds(const fs::path& path, const std::string& bytes) {
  std::error_code unknown;
  return file_size(path, unknown) == bytes.size() && read_recipe_text(path) == bytes;
}

}  // namespace

std::vector<std::string> example_names() {
  std::vector<std::string> names;
  std::error_code failure;
  for (const fs::directory_entry& entry : fs::directory_iterator(examples_folder(), failure)) {
    if (is_recipe(entry.path())) names.push_back(entry.path().stem());
  }
  if (names.empty()) {
    throw SystemError(fmt::format("there are no examples in {}", examples_folder().string()), "install esker again");
  }
  std::ranges::sort(names);
  return names;
}

Starter write_starter(const std::string& example, fs::path output) {
  const std::string name = is_recipe(example) ? fs::path(example).replace_extension().string() : example;
  if (!example.empty()) {
    const std::vector<std::string> names = example_names();
    if (std::ranges::count(names, name) == 0) {
      throw InputError(fmt::format("there is no example \"{}\"", name),
                       is_recipe(example) ? "to name the new recipe, use -o " + example : suggest(name, names));
    }
  }
  if (output.empty()) output = (example.empty() ? "terrain" : name) + ".toml";
  if (!is_recipe(output)) throw InputError(fmt::format("{} is no recipe's name", output.string()), "end it in .toml");
  if (taken(output)) throw InputError(fmt::format("{} already exists", output.string()), "name another file with -o");

  Starter starter;
  std::vector<fs::path> needed;
  if (!example.empty()) find_needs(name + ".toml", needed, starter.lacking);
  std::vector<std::pair<fs::path, std::string>> copies;
  for (const fs::path& file : needed) {
    const fs::path copy = output.parent_path() / file;
    std::string bytes = read_recipe_text(examples_folder() / file);
    if (holds(copy, bytes)) continue;
    if (taken(copy) || file == output.filename()) {
      throw InputError(fmt::format("{} needs its own {}, and that name is taken", name, copy.string()),
                       fmt::format("put it in another folder, as with -o {0}/{0}.toml", name));
    }
    copies.emplace_back(copy, std::move(bytes));
  }
  // The recipe comes last, so that it never lacks its files.
  copies.emplace_back(
      output, example.empty() ? std::string(kStartingRecipe) : read_recipe_text(examples_folder() / (name + ".toml")));
  for (const auto& [path, bytes] : copies) {
    if (path.has_parent_path()) make_folder(path.parent_path());
    write_file(path, bytes);
    starter.files.insert(path == output ? starter.files.begin() : starter.files.end(), path);
  }
  return starter;
}

}  // namespace esker::api
