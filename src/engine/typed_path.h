// Paths as people type them in recipes.
#pragma once

#include <filesystem>
#include <string>

#include "core/error.h"

namespace esker {

// The file that `text` names, from `folder`. A backslash divides folders, as on Windows, unless a file has it in its
// name. Whatever vets a recipe's paths must look here, since this is the file that is opened.
std::filesystem::path typed_path(const std::filesystem::path& folder, std::string text, const Location& where);

}  // namespace esker
