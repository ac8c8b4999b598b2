#include "ops/strokes/stroke.h"

#include <fmt/format.h>

namespace esker::strokes {

void Stroke::fail(const std::string& fault, const std::string& hint) const {
  throw InputError(where, fmt::format("stroke {} of \"strokes\" {}", number, fault), {hint, "strokes"});
}

std::vector<Stroke> read_strokes(const Value& rows) {
  constexpr double kNarrowest = 1e-3;  // Metres.
  constexpr auto kForm = "write [radius, amount, x, y], and then x, y for each further point";
  std::vector<Stroke> strokes;
  strokes.reserve(rows.as<Value::List>()->size());
  for (const Value& row : *rows.as<Value::List>()) {
    const Value::List& numbers = *row.as<Value::List>();
    const auto at = [&](std::size_t i) { return *numbers[i].as<double>(); };
    Stroke stroke{at(0), at(1), {}, row.where, strokes.size() + 1};
    if (numbers.size() % 2 != 0)
      stroke.fail(fmt::format("has {} numbers, so a point lacks its y", numbers.size()), kForm);
    if (stroke.radius < kNarrowest) {
      stroke.fail(fmt::format("has a radius of {} m, and the least is {} m", stroke.radius, kNarrowest), kForm);
    }
    stroke.places.reserve(numbers.size() / 2 - 1);
    for (std::size_t i = 2; i < numbers.size(); i += 2) stroke.places.push_back({at(i), at(i + 1)});
    strokes.push_back(std::move(stroke));
  }
  return strokes;
}

}  // namespace esker::strokes
