// [variables]: values that a recipe names once, and uses as "$name". A document keeps each as a key "variables.NAME",
// its own among its top keys, and those that a layer gives to another recipe in that layer.
#pragma once

#include "recipe/toml_reader.h"

namespace esker {

inline constexpr std::string_view kVariables = "variables.";

inline bool is_variable(const Entry& entry) { return entry.key.starts_with(kVariables); }
inline std::string name_of_variable(const Entry& entry) { return entry.key.substr(kVariables.size()); }

// Throws unless the document has the variable. `owner` names the document in the message.
void set_variable(Document& document, const Entry& variable, const std::string& owner);

// Puts each variable's value wherever it is used, and drops the document's own variables.
void substitute_variables(Document& document);

}  // namespace esker
