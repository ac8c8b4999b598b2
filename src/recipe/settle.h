// Steps of loading that an included recipe goes through too.
#pragma once

#include "recipe/toml_reader.h"

namespace esker {

// Its fields' among them.
std::size_t layer_count(const Document& document);
void check_layer_count(const Document& document);

// Takes the document's layers and tables. The world is still to be settled.
Recipe recipe_of(Document& document, const std::filesystem::path& folder);

}  // namespace esker
