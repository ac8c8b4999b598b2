// A recipe's tables back to TOML.
#pragma once

#include "recipe/toml_reader.h"

namespace esker {

// `read_toml` gives the same keys and values back. Throws for text that is not UTF-8.
std::string write_toml(const Document& document);

}  // namespace esker
