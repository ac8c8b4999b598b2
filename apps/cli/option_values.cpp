#include "option_values.h"

#include <fmt/core.h>

#include <charconv>

#include "core/text.h"
#include "engine/quantity.h"
#include "recipe/world.h"

namespace esker::cli {
namespace {

[[noreturn]] void refuse(std::string_view option, std::string_view text, std::string_view form) {
  throw InputError(fmt::format("{} takes {}, not \"{}\"", option, form, text));
}

}  // namespace

Index parse_whole(std::string_view option, std::string_view text, Index low, Index high) {
  text = trim(text);
  Index value = 0;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (failure != std::errc() || end != text.data() + text.size() || value < low || value > high) {
    refuse(option, text, fmt::format("a whole number from {} to {}", low, high));
  }
  return value;
}

Resolution parse_resolution(std::string_view text) {
  const std::vector<std::string> sides = split(lowercase(text), 'x');
  if (sides.size() > 2) refuse("--resolution", text, "N or COLUMNSxROWS");
  const auto side = [&](std::size_t i) { return parse_whole("--resolution", sides[i], 2, kMostSamplesASide); };
  return {side(0), sides.size() == 2 ? side(1) : 0};
}

Window parse_window(std::string_view text) {
  constexpr Index kFarthestSample = Index(1) << 40;
  const std::vector<std::string> parts = split(text, ',');
  if (parts.size() != 4) refuse("--window", text, "COLUMN,ROW,WIDTH,HEIGHT");
  const auto corner = [&](std::size_t i) {
    return parse_whole("--window", parts[i], -kFarthestSample, kFarthestSample);
  };
  const auto side = [&](std::size_t i) { return parse_whole("--window's size", parts[i], 1, kMostSamplesASide); };
  return {corner(0), corner(1), side(2), side(3)};
}

Range parse_range(std::string_view text) {
  const auto refuse_range = [&] { refuse("--range", text, "LOW,HIGH in metres, the lower first"); };
  const std::vector<std::string> parts = split(text, ',');
  if (parts.size() != 2) refuse_range();
  const auto end = [&](std::size_t i) {
    Quantity quantity{.number = kVoid};
    try {
      quantity = parse_quantity(parts[i], {});
    } catch (const InputError&) {
      refuse_range();
    }
    const bool is_length = quantity.kind == Quantity::Kind::plain || quantity.kind == Quantity::Kind::metres;
    if (!is_length || !(std::abs(quantity.number) <= kFarthest)) refuse_range();
    return quantity.number;
  };
  const Range range{end(0), end(1)};
  if (!(range.low < range.high)) refuse_range();
  return range;
}

}  // namespace esker::cli
