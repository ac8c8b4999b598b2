#include "engine/quantity.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "core/text.h"

namespace esker {
namespace {

struct Unit {
  std::string_view name;
  Quantity::Kind kind;
  double factor = 1;
};

using enum Quantity::Kind;
constexpr std::array<Unit, 13> kUnits{{{"", plain},
                                       {"mm", metres, 0.001},
                                       {"cm", metres, 0.01},
                                       {"m", metres},
                                       {"km", metres, 1000},
                                       {"ft", metres, 0.3048},
                                       {"mi", metres, 1609.344},
                                       {"°", degrees},
                                       {"deg", degrees},
                                       {"degrees", degrees},
                                       {"%", percent},
                                       {"cell", cells},
                                       {"cells", cells}}};

}  // namespace

Quantity parse_quantity(std::string_view text, const Location& where) {
  std::string_view rest = trim(text);
  if (rest.starts_with('+')) rest.remove_prefix(1);
  double number = 0;
  const auto [end, failure] = std::from_chars(rest.data(), rest.data() + rest.size(), number);
  if (failure != std::errc()) throw InputError(where, fmt::format("\"{}\" is not a number", text), "");
  const std::string name = lowercase(trim(rest.substr(end - rest.data())));
  if (name.starts_with(',')) {
    throw InputError(where, fmt::format("\"{}\" has a comma", text),
                     "write decimals with a point, and thousands with no separator");
  }
  const auto* const unit = std::ranges::find(kUnits, name, &Unit::name);
  if (unit == kUnits.end()) {
    throw InputError(where, fmt::format("\"{}\" is not a unit", name), "lengths take mm, cm, m, km, ft or mi");
  }
  return {number * unit->factor, unit->kind};
}

}  // namespace esker
