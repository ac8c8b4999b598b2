#include "recipe/slips.h"

#include <algorithm>

#include "core/text.h"

namespace esker {
namespace {

constexpr std::string_view kDigits = "0123456789";
constexpr std::array kOddSpaces{"\u00A0", "\u2007", "\u2009", "\u200B", "\u202F", "\u3000", "\uFEFF"};

bool has(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

bool has_any(std::string_view text, const auto& parts) {
  return std::ranges::any_of(parts, [&](const char* part) { return has(text, part); });
}

// Columns count characters, from 1.
std::size_t byte_of_column(std::string_view line, int column) {
  for (std::size_t i = 0; i < line.size(); ++i) {
    if ((line[i] & 0xC0) != 0x80 && --column == 0) return i;
  }
  return line.size();
}

// Whether the parser stopped in, or just after, a number such as 1,5.
bool stopped_at_decimal_comma(std::string_view line, std::size_t stop) {
  const auto is_digit = [&](std::size_t i) { return i < line.size() && has(kDigits, line.substr(i, 1)); };
  const auto is_comma = [&](std::size_t i) {
    return i < line.size() && line[i] == ',' && is_digit(i - 1) && is_digit(i + 1);
  };
  const bool at_unit = line.find_first_of("abcdefghijklmnopqrstuvwxyz%", stop) == stop;
  return is_comma(stop) || (!at_unit && is_comma(line.substr(0, stop).find_last_not_of(kDigits)));
}

std::string hint_for(std::string_view line, int column) {
  if (line.starts_with("```")) return "remove the lines of backticks around the recipe";
  if (has_any(line, kCurlyQuotes)) return "use straight quotes (\"), not curly ones";
  const std::size_t stop = byte_of_column(line, column);
  if (stopped_at_decimal_comma(line, stop)) return "write decimals with a point, and lists in square brackets";
  if (has_any(line, kOddSpaces))
    return "use plain spaces, not no-break or thin ones, and put numbers with units in quotes";
  const std::size_t equals = line.find('=');
  if (equals == std::string_view::npos) return "";
  const std::string_view value = trim(line.substr(equals + 1, line.find('#', equals) - equals - 1));
  if (has(value, "\\")) return "write paths with /, or put them in single quotes";
  if (value.find_first_of("\"'[") != std::string_view::npos) return "";
  if (has(value, ",")) return "write decimals with a point, and lists in square brackets";
  if (lowercase(value) == "true" || lowercase(value) == "false") return "write true and false in lower case";
  if (value.starts_with('.') || value.starts_with("-.") || value.ends_with('.')) {
    return "put a digit on each side of the point";
  }
  if (value.find_first_not_of("0123456789.+- \t") == std::string_view::npos) return "";
  return "put words, and numbers with units, in quotes";
}

}  // namespace

void refuse_slip(Location where, std::string_view fault) {
  const std::string& text = where.source->text;
  const bool has_zeros = text.find('\0') != std::string::npos;
  if (has_zeros || has(fault, "utf-8")) {
    // The message quotes the line, and must itself be UTF-8.
    SourceText legible = *where.source;
    std::ranges::replace_if(
        legible.text, [](unsigned char c) { return c > 127; }, '?');
    where.source = std::make_shared<const SourceText>(std::move(legible));
    throw InputError(where, has_zeros ? "this is UTF-16, or not text" : "this is not UTF-8; it may be Windows-1252",
                     "save the file as UTF-8");
  }
  if (has(text, "\r") && !has(text, "\n")) {
    throw InputError(where, "the lines end in CR alone, as on old Macs", "save the file with LF or CRLF line ends");
  }
  throw InputError(
      where, "this is not valid TOML: " + std::string(fault),
      has(fault, "nested") ? "no key takes more than a list of lists" : hint_for(line_at(where), where.column));
}

}  // namespace esker
