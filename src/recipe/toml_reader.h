// TOML text to tables that remember where each key and value stood.
#pragma once

#include "engine/recipe.h"

namespace esker {

inline constexpr int kRecipeVersion = 1;

// Comes before all else, since a later version may have keys and tables that this one does not know.
void refuse_later_version(const Value& version);

// Throws InputError for more text than a recipe may have.
void check_recipe_size(const std::string& name, std::size_t bytes);

// A recipe as written, before overrides and before its world is settled.
struct Document {
  Table top;  // The keys outside any table.
  Table world;
  std::optional<Table> planet;
  std::vector<Table> layers;  // Regions too, in the order of the file.
  std::vector<FieldRecipe> fields;
  NamedTables tables;
};

Document read_toml(const std::shared_ptr<const SourceText>& source);

// The value that `text` is in TOML, if it is one. All its parts are said to be at `where`.
std::optional<Value> read_toml_value(const std::string& text, const Location& where);

}  // namespace esker
