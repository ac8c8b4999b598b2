#include "engine/quantity.h"

#include <fmt/format.h>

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

// Word processors and web pages set numbers with no-break, figure and thin spaces, and a true minus sign.
std::string as_typed(std::string_view text) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 5> kTypeset{
      {{"\u00A0", " "}, {"\u2007", " "}, {"\u2009", " "}, {"\u202F", " "}, {"\u2212", "-"}}};
  std::string typed;
  while (!text.empty()) {
    const auto* const set =
        std::ranges::find_if(kTypeset, [&](const auto& each) { return text.starts_with(each.first); });
    typed += set != kTypeset.end() ? set->second : text.substr(0, 1);
    text.remove_prefix(set != kTypeset.end() ? set->first.size() : 1);
  }
  return typed;
}

}  // namespace

Quantity parse_quantity(std::string_view text, const Location& where) {
  constexpr auto kPlainDigits = "write decimals with a point, and thousands with no separator";
  if (text.find(',') != std::string_view::npos) {
    throw InputError(where, fmt::format("\"{}\" has a comma", text), kPlainDigits);
  }
  const std::string typed = as_typed(text);
  std::string_view rest = trim(typed);
  if (rest.starts_with('+')) rest.remove_prefix(1);
  double number = 0;
  const auto [end, failure] = std::from_chars(rest.data(), rest.data() + rest.size(), number);
  if (failure != std::errc()) {
    throw InputError(where, fmt::format("\"{}\" is not a number", text),
                     R"(give one, or a variable alone, as "$name")");
  }
  const std::string name = lowercase(trim(rest.substr(end - rest.data())));
  if (name.find_first_of("0123456789") < 2 && name.find_first_of("0123456789.'_") == 0) {
    throw InputError(where, fmt::format("\"{}\" has its digits in groups", text), kPlainDigits);
  }
  const auto* const unit = std::ranges::find(kUnits, name, &Unit::name);
  if (unit == kUnits.end()) {
    throw InputError(where, fmt::format("\"{}\" is not a unit", name), "lengths take mm, cm, m, km, ft or mi");
  }
  return {number * unit->factor, unit->kind};
}

}  // namespace esker
