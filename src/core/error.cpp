#include "core/error.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "core/text.h"

namespace esker {
namespace {

std::string compose(const Location& where, const std::string& cause, const std::string& hint) {
  constexpr std::size_t kLongestQuoted = 200;  // Bytes.
  std::string plain = "error: " + cause + (hint.empty() ? "" : "\n  " + hint);
  if (!where.source) return plain;
  const std::string place = fmt::format("{}:{}:{}: ", where.source->name, where.line, where.column);
  std::string line(line_at(where));
  if (line.size() > kLongestQuoted) return place + plain;
  std::ranges::replace_if(
      line, [](unsigned char c) { return c < ' '; }, ' ');
  return fmt::format("{}error: {}\n{:5} | {}\n      | {}^{}{}{}", place, cause, where.line, line,
                     std::string(std::max(where.column - 1, 0), ' '), std::string(std::max(where.length - 1, 0), '~'),
                     hint.empty() ? "" : " ", hint);
}

// Edits from one word to the other, a swap of neighbours counting as one (optimal string alignment).
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> older(b.size() + 1);
  std::vector<std::size_t> old(b.size() + 1);
  std::vector<std::size_t> now(b.size() + 1);
  std::iota(now.begin(), now.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    std::swap(older, old);
    std::swap(old, now);
    now[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      now[j] = std::min({old[j] + 1, now[j - 1] + 1, old[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) now[j] = std::min(now[j], older[j - 2] + 1);
    }
  }
  return now.back();
}

}  // namespace

std::string_view line_at(const Location& where) {
  std::string_view text = where.source->text;
  for (int line = 1; line < where.line; ++line) {
    const std::size_t end = text.find('\n');
    text.remove_prefix(end == std::string_view::npos ? text.size() : end + 1);
  }
  return text.substr(0, text.find_first_of("\r\n"));
}

Error::Error(const Location& where, const std::string& cause, const Hint& hint)
    : std::runtime_error(compose(where, cause, hint.text)), where_(where), cause_(cause), hint_(hint) {}

std::string suggest(std::string_view word, const std::vector<std::string>& known) {
  if (known.empty()) return "";
  const std::string typed = lowercase(word.substr(0, 64));
  const auto distance = [&](const std::string& candidate) { return edit_distance(typed, lowercase(candidate)); };
  const std::string& nearest = *std::ranges::min_element(known, {}, distance);
  if (distance(nearest) <= std::max(typed.size(), nearest.size()) / 3) {
    return fmt::format("did you mean \"{}\"?", nearest);
  }
  return fmt::format("choose from {}", fmt::join(known, ", "));
}

}  // namespace esker
