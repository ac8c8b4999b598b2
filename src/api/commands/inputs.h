// The files that a recipe reads, which no output may replace.
#pragma once

#include "engine/recipe.h"
#include "formats/output_guards.h"
#include "recipe/toml_reader.h"

namespace esker::commands {

// With the recipe's own file, those of its regions, side files, and each imported folder and what it holds.
std::vector<std::filesystem::path> inputs_of(const Recipe& recipe);
std::vector<std::filesystem::path> inputs_of(const Document& document, const std::filesystem::path& folder);

}  // namespace esker::commands
