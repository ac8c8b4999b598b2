#include "engine/typed_path.h"

#include <algorithm>

namespace esker {

std::filesystem::path typed_path(const std::filesystem::path& folder, std::string text, const Location& where) {
  std::error_code missing;  // Whatever opens the file reports that.
  if (exists(folder / text, missing)) return folder / text;
  if (text.find_first_of("\b\t\n\f\r") != std::string::npos) {
    throw InputError(where, R"(a backslash in this path was read as an escape, such as \n or \t)",
                     "write paths with /, or put them in single quotes");
  }
  std::ranges::replace(text, '\\', '/');
  if (text.find(":/") == 1 && !exists(folder / text, missing)) {
    throw InputError(where, "this path starts with a Windows drive, " + text.substr(0, 2),
                     "give it from the recipe's folder");
  }
  return folder / text;
}

}  // namespace esker
