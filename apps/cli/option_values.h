// The values that options take. Each throws an InputError that names its option.
#pragma once

#include "recipe/load.h"

namespace esker::cli {

Index parse_whole(std::string_view option, std::string_view text, Index low, Index high);
Resolution parse_resolution(std::string_view text);
Window parse_window(std::string_view text);
Range parse_range(std::string_view text);

}  // namespace esker::cli
