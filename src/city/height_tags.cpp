#include "city/height_tags.h"

#include <algorithm>
#include <charconv>

#include "core/text.h"

namespace esker::city {
namespace {

constexpr double kFoot = 0.3048;  // Metres.
constexpr double kInch = 0.0254;

// Both of these take what they find, and the spaces after it, from the front of `text`.
std::optional<double> take_number(std::string_view& text) {
  double number = 0;
  const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (fault != std::errc() || !(number >= 0)) return std::nullopt;
  text = trim(text.substr(std::size_t(end - text.data())));
  return number;
}

bool take_word(std::string_view& text, std::initializer_list<std::string_view> longest_first) {
  const auto* word = std::ranges::find_if(longest_first, [&](std::string_view one) { return text.starts_with(one); });
  if (word == longest_first.end()) return false;
  text = trim(text.substr(word->size()));
  return true;
}

std::optional<double> take_height(std::string_view& text) {
  const std::optional<double> number = take_number(text);
  if (!number) return std::nullopt;
  if (!take_word(text, {"feet", "foot", "ft.", "ft", "'", "’", "′"})) {
    take_word(text, {"metres", "meters", "metre", "meter", "m.", "m"});
    return number;
  }
  const std::optional<double> inches = take_number(text);
  if (inches) take_word(text, {"inches", "inch", "in.", "in", "\"", "''", "”", "″"});
  return *number * kFoot + inches.value_or(0) * kInch;
}

// In lower case, with plain spaces and a decimal point. A comma before just three digits may part thousands, so it
// stays, and the text goes unread.
std::string plain(std::string_view typed) {
  constexpr std::string_view kNoBreakSpace = "\u00A0";
  std::string text = lowercase(typed);
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (std::string_view(text).substr(i).starts_with(kNoBreakSpace)) text[i] = text[i + 1] = ' ';
    if (text[i] == '\n' || text[i] == '\r') text[i] = ' ';
    if (text[i] == ',' && std::min(text.find_first_not_of("0123456789", i + 1), text.size()) != i + 4) text[i] = '.';
  }
  return text;
}

std::optional<double> largest(std::string_view text, std::optional<double> (*take)(std::string_view&), double low,
                              double high) {
  double most = 0;
  for (const std::string& item : split(plain(text), ';')) {
    std::string_view rest = trim(item);
    if (rest.empty()) continue;
    const std::optional<double> value = take(rest);
    if (!value || !rest.empty()) return std::nullopt;
    most = std::max(most, *value);
  }
  return most >= low && most <= high ? std::optional(most) : std::nullopt;
}

}  // namespace

std::optional<double> parse_height(std::string_view text) {
  return largest(text, take_height, kLowestBuilding, kTallestBuilding);
}

std::optional<double> parse_levels(std::string_view text) { return largest(text, take_number, 0.5, kMostLevels); }

std::optional<double> parse_min_height(std::string_view text) {
  return trim(text).starts_with('-') ? 0 : largest(text, take_height, 0, kTallestBuilding);
}

std::optional<double> parse_min_level(std::string_view text) {
  return trim(text).starts_with('-') ? 0 : largest(text, take_number, 0, kMostLevels);
}

}  // namespace esker::city
