// Names the slips that people and their editors make in TOML.
#pragma once

#include <array>
#include <string_view>

#include "core/error.h"

namespace esker {

inline constexpr std::array kCurlyQuotes{"“", "”", "„", "‘", "’"};

// Throws for the parser's `fault` at `where`, with the likely hint.
[[noreturn]] void refuse_slip(Location where, std::string_view fault);

}  // namespace esker
