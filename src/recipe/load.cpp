#include "recipe/load.h"

#include <fmt/format.h>

#include "core/text.h"
#include "engine/extended_survey.h"
#include "engine/layer.h"
#include "ops/registry.h"
#include "recipe/document.h"
#include "recipe/includes.h"
#include "recipe/planet.h"
#include "recipe/settings.h"
#include "recipe/settle.h"
#include "recipe/tables.h"
#include "recipe/toml_reader.h"
#include "recipe/variables.h"
#include "recipe/world.h"

namespace esker {
namespace {

struct TopKeys {
  int version = 1;  // Of a recipe that states none, whatever versions there come to be.
  std::int64_t seed = 0;

  static void describe(Parameters<TopKeys>& p) {
    p.integer("version", &TopKeys::version, "The version of the recipe format").within(1, kRecipeVersion);
    p.integer("seed", &TopKeys::seed, "Changes all that is random").within(0, kLargestSeed);
  }
};

Recipe open_flat_recipe(const std::filesystem::path& path) {
  Recipe recipe = load_recipe(path);
  if (recipe.world.grid.planet) {
    throw InputError(fmt::format("{} is a planet", path.string()), "name a flat recipe, or a heightmap");
  }
  if (recipe.world.piece) {
    throw InputError(fmt::format("{} is a piece of a planet, which cannot be a region", path.string()),
                     "build it to a .tif, and name that");
  }
  if (recipe.world.endless) {
    throw InputError(fmt::format("{} is endless, and a region needs edges", path.string()),
                     "remove \"endless\" from it, or build a window of it to a file and name that");
  }
  return recipe;
}

Recipe settle(Document document, const std::filesystem::path& folder, const Overrides& overrides,
              OpenFiles open_files = {}) {
  if (const Entry* version = document.top.find("version")) refuse_later_version(version->value);
  check_layer_count(document);
  for (const std::string& setting : overrides.settings) apply_setting(document, setting, ops::registry());
  substitute_variables(document);
  Includes includes;
  includes.splice(document, folder, document.planet.has_value());
  check_layer_count(document);
  Recipe recipe = recipe_of(document, folder);
  recipe.seed = overrides.seed.value_or(recipe.seed);
  recipe.open_files = std::move(open_files);
  if (!document.planet) {
    recipe.open_files.erase(std::string(kExtendedSurvey));
    const std::optional<Georeference> native = native_grid(recipe, ops::registry());
    const bool extends = recipe.open_files.contains(std::string(kExtendedSurvey));
    recipe.world = settle_world(document.world, native, overrides.resolution, extends);
  } else {
    const bool is_piece = !document.world.entries.empty();
    World& world = recipe.world = settle_planet(*document.planet, is_piece ? std::nullopt : overrides.resolution);
    if (const std::optional<Georeference> map = native_grid(recipe, ops::registry())) {
      world.imported_cell = 360 * world.grid.planet->metres_a_degree() / double(map->grid.columns);
      world.surveyed = map->placed;
    }
    if (is_piece) world = settle_piece(world, document.world, overrides.resolution);
  }
  includes.attach(recipe);
  for (const TableType& type : table_types()) {
    if (type.check != nullptr) type.check(recipe);
    if (type.add_layers != nullptr) type.add_layers(recipe);
  }
  return recipe;
}

}  // namespace

std::size_t layer_count(const Document& document) {
  std::size_t count = document.layers.size();
  for (const FieldRecipe& field : document.fields) count += field.layers.size();
  return count;
}

void check_layer_count(const Document& document) {
  if (document.layers.empty()) {
    throw InputError(document.top.where, "the recipe has no layer", "add [[layer]], and under it op = \"noise\"");
  }
  const std::size_t count = layer_count(document);
  if (count > kMostLayers) {
    throw InputError(document.top.where,
                     fmt::format("the recipe has {} layers, and the limit is {}", count, kMostLayers),
                     "build a part of it to a file, and import that");
  }
}

Recipe recipe_of(Document& document, const std::filesystem::path& folder) {
  return {folder,
          read_keys<TopKeys>(document.top, "a recipe").seed,
          {.cell = 0},
          std::move(document.layers),
          std::move(document.fields),
          std::move(document.tables),
          open_flat_recipe};
}

const std::vector<Parameter>& top_parameters() {
  static const std::vector<Parameter> parameters = Parameters<TopKeys>::table();
  return parameters;
}

Recipe settle_document(Document document, const std::filesystem::path& folder, OpenFiles open_files,
                       const Overrides& overrides) {
  return settle(std::move(document), folder, overrides, std::move(open_files));
}

Recipe parse_recipe(std::string text, std::string name, const std::filesystem::path& folder,
                    const Overrides& overrides) {
  const auto source = std::make_shared<const SourceText>(SourceText{std::move(name), std::move(text)});
  return settle(read_toml(source), folder, overrides);
}

bool is_recipe(const std::filesystem::path& path) { return lowercase(path.extension().string()) == ".toml"; }

Document load_document(const std::filesystem::path& path) {
  if (is_recipe(path))
    return read_toml(std::make_shared<const SourceText>(SourceText{path.string(), read_recipe_text(path)}));
  const Table import{{{"op", {}, {"import"}}, {"path", {}, {path.string()}}}};
  return {.layers = {import}};
}

Recipe load_recipe(const std::filesystem::path& path, const Overrides& overrides) {
  return settle(load_document(path), is_recipe(path) ? path.parent_path() : "", overrides);
}

}  // namespace esker
