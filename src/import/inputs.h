// The files that a recipe reads, which no output may replace.
#pragma once

#include "core/hash.h"
#include "engine/recipe.h"
#include "platform/output_guards.h"
#include "recipe/toml_reader.h"

namespace esker {

// With the recipe's own file, those of its regions, side files, and each imported folder and what it holds.
std::vector<std::filesystem::path> inputs_of(const Recipe& recipe);
std::vector<std::filesystem::path> inputs_of(const Document& document, const std::filesystem::path& folder);

// The files that a document imports, each with a stamp that changes when it or one of its side files does.
std::map<std::filesystem::path, Hash> import_stamps(const Document& document, const std::filesystem::path& folder);
std::map<std::filesystem::path, Hash> import_stamps(const Recipe& recipe);

}  // namespace esker
