// The second half of loading, for a caller that looks at a recipe's tables before any file is opened.
#pragma once

#include "engine/parameters.h"
#include "recipe/load.h"
#include "recipe/toml_reader.h"

namespace esker {

using OpenFiles = decltype(Recipe::open_files);

// The keys outside any table.
const std::vector<Parameter>& top_parameters();

// `open_files` are an earlier recipe's, and have not changed since.
Recipe settle_document(Document document, const std::filesystem::path& folder, OpenFiles open_files,
                       const Overrides& overrides = {});

// Of a recipe, or of a heightmap that stands for one.
Document load_document(const std::filesystem::path& path);

// Throws if the file is missing, or too large for a recipe.
std::string read_recipe_text(const std::filesystem::path& path);

}  // namespace esker
