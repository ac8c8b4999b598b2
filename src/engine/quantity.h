// Numbers with units, as people type them: "16 km", "40ft", "15%".
#pragma once

#include <optional>
#include <string_view>

#include "core/error.h"

namespace esker {

struct Quantity {
  enum class Kind { plain, metres, degrees, percent, cells };

  double number = 0;  // Any unit of length has become metres.
  Kind kind = Kind::plain;
};

// Throws an error that points at `where`.
Quantity parse_quantity(std::string_view text, const Location& where);

}  // namespace esker
