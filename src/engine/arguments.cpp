#include "engine/arguments.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/text.h"
#include "engine/quantity.h"
#include "engine/typed_path.h"

namespace esker {
namespace {

using Type = Parameter::Type;
using Shape = Parameter::Shape;

bool contains(const std::vector<std::string>& words, const std::string& word) {
  return std::ranges::find(words, word) != words.end();
}

bool is_percentage(const Value& value) {
  const auto* text = value.as<std::string>();
  return text != nullptr && parse_quantity(*text, value.where).kind == Quantity::Kind::percent;
}

// The brackets that open before its first item.
int depth_of(const Value& value) {
  const auto* items = value.as<Value::List>();
  return items == nullptr || items->empty() ? 0 : 1 + depth_of(items->front());
}

// Checks one key's value, and brings it to the form that Parameter::store takes.
struct Resolver {
  const Parameter& parameter;
  const Bearings& bearings;
  mutable bool provisional = false;  // Some number stands in for one that the bearings cannot yet give.

  [[noreturn]] void fail(const Value& value, const std::string& need, const std::string& hint = "") const {
    constexpr std::size_t kLongestQuoted = 60;
    const std::string given = to_text(value);
    throw InputError(
        value.where,
        fmt::format("\"{}\" must be {}{}", parameter.name, need, given.size() > kLongestQuoted ? "" : ", not " + given),
        hint);
  }

  double proxy() const {
    provisional = true;
    return std::clamp(0.0, parameter.limits.low, parameter.limits.high);
  }

  double of_relief(const Value& value, double percent) const {
    if (!bearings.relief) return proxy();
    const Range relief = bearings.relief();
    if (!(relief.span() > 0)) {
      throw InputError(value.where,
                       fmt::format("\"{}\" is a percentage of the relief beneath, but that is level", parameter.name),
                       "give it in metres, or put a layer with some relief before this one");
    }
    return (parameter.type == Type::level ? relief.low : 0) + relief.span() * (percent / 100);
  }

  double from_text(const Value& value, const std::string& text) const {
    using enum Quantity::Kind;
    const auto [number, kind] = parse_quantity(text, value.where);
    const Type type = parameter.type;
    const bool is_height = type == Type::rise || type == Type::level;
    const bool is_length = is_height || type == Type::length || type == Type::place;
    if (kind == plain || (kind == metres && is_length) || (kind == degrees && type == Type::angle)) return number;
    if (kind == percent && is_height) return of_relief(value, number);
    if (kind == cells && !std::isnan(bearings.cell) && (type == Type::rise || type == Type::length)) {
      return bearings.cell == 0 ? proxy() : number * bearings.cell;
    }
    fail(value,
         is_length             ? "a length"
         : type == Type::angle ? "in degrees"
                               : "a number with no unit",
         kind == percent && type == Type::number ? fmt::format("as a share, that is {:g}", number / 100) : "");
  }

  double number(const Value& value) const {
    const auto* text = value.as<std::string>();
    if (text == nullptr && value.as<double>() == nullptr) fail(value, "a number");
    const double result = text != nullptr ? from_text(value, *text) : *value.as<double>();
    const auto [low, high] = parameter.limits;
    if (!std::isfinite(result)) fail(value, "a finite number");
    if (result < low || result > high) {
      fail(value, fmt::format("from {} to {}{}{}", low, high, parameter.unit.empty() ? "" : " ", parameter.unit));
    }
    if (parameter.type == Type::integer && result != std::floor(result)) fail(value, "a whole number");
    return result;
  }

  // The first or second number of a place on a planet.
  Value in_degrees(const Value& value, bool is_latitude) const {
    const std::string hint = "on a planet, a place is [longitude, latitude] in degrees";
    const auto* text = value.as<std::string>();
    if (text == nullptr && value.as<double>() == nullptr) fail(value, "a number", hint);
    const auto [number, kind] =
        text != nullptr ? parse_quantity(*text, value.where) : Quantity{*value.as<double>(), Quantity::Kind::plain};
    if (kind != Quantity::Kind::plain && kind != Quantity::Kind::degrees) fail(value, "in degrees", hint);
    if (!(std::abs(number) <= (is_latitude ? 90 : 360))) {
      throw InputError(value.where,
                       fmt::format("\"{}\" must be on the planet, and {} is not a {}", parameter.name, number,
                                   is_latitude ? "latitude" : "longitude"),
                       {hint, parameter.name});
    }
    return {number, value.where};
  }

  std::string words(const Value& value) const {
    const auto* text = value.as<std::string>();
    if (text == nullptr) fail(value, "text in quotes");
    if (parameter.type == Type::choice) {
      if (!contains(parameter.choices, lowercase(*text))) {
        throw InputError(value.where, fmt::format("\"{}\" cannot be {}", parameter.name, to_text(value)),
                         suggest(*text, parameter.choices));
      }
      return lowercase(*text);
    }
    if (text->empty() || text->find('\0') != std::string::npos) fail(value, "a name");
    return parameter.type == Type::file ? typed_path(bearings.folder, *text, value.where).string() : *text;
  }

  Value single(const Value& value) const {
    switch (parameter.type) {
      case Type::boolean:
        if (value.as<bool>() == nullptr) fail(value, "true or false, without quotes");
        return value;
      case Type::choice:
      case Type::text:
      case Type::file:
      case Type::field: return {words(value), value.where};
      default: return {number(value), value.where};
    }
  }

  // Bare numbers within their limits, as a layer's strokes and points are by the hundred thousand.
  bool are_resolved(const Value::List& items) const {
    if (parameter.type >= Type::boolean || parameter.type == Type::integer) return false;
    if (bearings.planet && parameter.type == Type::place) return false;
    return std::ranges::all_of(items, [&](const Value& item) {
      const auto* number = item.as<double>();
      return number != nullptr && std::isfinite(*number) && *number >= parameter.limits.low &&
             *number <= parameter.limits.high;
    });
  }

  Value list(const Value& value, Range count, bool of_rows) const {
    const auto* items = value.as<Value::List>();
    const auto size = items != nullptr ? double(items->size()) : 0;
    if (items == nullptr || size < count.low || size > count.high) {
      const std::string how_many =
          count.span() == 0 ? fmt::format("{}", count.low) : fmt::format("{} to {}", count.low, count.high);
      const bool split_decimals =
          !of_rows && parameter.type < Type::boolean && size > count.high && size <= 2 * count.high;
      // In a long table, the first row too many says more than the table's opening does.
      const bool overflows = items != nullptr && of_rows && size > count.high;
      fail(overflows ? Value{value.data, (*items)[std::size_t(count.high)].where} : value,
           fmt::format("a list of {} {}", how_many, of_rows ? "lists" : "values"),
           items == nullptr ? "lists go in square brackets"
                            : fmt::format("this one has {}{}", size, split_decimals ? "; decimals take a point" : ""));
    }
    if (!of_rows && are_resolved(*items)) return value;
    Value::List resolved;
    resolved.reserve(items->size());
    for (const Value& item : *items) {
      if (of_rows) {
        resolved.push_back(list(item, parameter.row_length, false));
      } else if (bearings.planet && parameter.type == Type::place && resolved.size() < 2) {
        resolved.push_back(in_degrees(item, resolved.size() == 1));
      } else {
        resolved.push_back(single(item));
      }
    }
    return {std::move(resolved), value.where};
  }

  Value rows(const Value& value) const {
    return list(depth_of(value) == 1 ? Value{Value::List{value}, value.where} : value, parameter.count, true);
  }

  Value lines(const Value& value) const {
    if (depth_of(value) < 3) return {Value::List{rows(value)}, value.where};
    const Value::List& given = *value.as<Value::List>();
    if (std::ssize(given) > parameter.most_lines) {
      throw InputError(value.where,
                       fmt::format("\"{}\" holds {} lists of points, and the limit is {}", parameter.name, given.size(),
                                   parameter.most_lines),
                       "share them among layers");
    }
    Value::List resolved;
    resolved.reserve(given.size());
    for (const Value& line : given) resolved.push_back(rows(line));
    return {std::move(resolved), value.where};
  }

  Value operator()(const Value& value) const {
    const bool alone = value.as<Value::List>() == nullptr;
    switch (parameter.shape) {
      case Shape::single: return single(value);
      case Shape::pair:
        if (alone && parameter.type != Type::place && parameter.type != Type::angle)
          return {Value::List(2, single(value)), value.where};
        return list(value, {2, 2}, false);
      case Shape::interval: {
        Value ends = list(value, {2, 2}, false);
        // A height and a percentage may pass each other as the land changes, which is no slip of the pen.
        const Value::List& given = *value.as<Value::List>();
        if (!provisional && is_percentage(given[0]) == is_percentage(given[1]) &&
            detail::Slot<Range>::from(ends).empty()) {
          fail(value, "[low, high]", "put the lower value first");
        }
        return ends;
      }
      case Shape::list: return list(alone ? Value{Value::List{value}, value.where} : value, parameter.count, false);
      case Shape::rows: return rows(value);
      case Shape::lines: return lines(value);
    }
    return {};
  }
};

// Whether the table has a key that is given instead of this one.
bool has_rival(const Parameter& parameter, const Table& table, std::span<const Parameter> parameters) {
  return std::ranges::any_of(parameters, [&](const Parameter& other) {
    return contains(other.rivals, parameter.name) && table.find(other.name) != nullptr;
  });
}

void refuse_if_ignored(const Entry& entry, const Parameter& parameter, const Table& table,
                       std::span<const Parameter> parameters) {
  if (const auto* unmet = unmet_condition(parameter, table, parameters)) {
    const std::string cause = unmet->choices.empty()
                                  ? fmt::format("\"{}\" has no effect without \"{}\"", entry.key, unmet->key)
                                  : fmt::format("\"{}\" has no effect unless {} is {}", entry.key, unmet->key,
                                                fmt::join(unmet->choices, " or "));
    throw InputError(entry.where, cause, fmt::format("remove it, or set \"{}\"", unmet->key));
  }
  for (const std::string& rival : parameter.rivals) {
    if (table.find(rival) != nullptr) {
      throw InputError(entry.where, fmt::format("\"{}\" and \"{}\" cannot both be given", entry.key, rival),
                       "remove one of them");
    }
  }
}

}  // namespace

void refuse_unknown_keys(const Table& table, std::string_view owner, std::span<const Parameter> parameters,
                         std::span<const Parameter> more) {
  std::vector<std::string> known;
  for (const auto& list : {parameters, more}) {
    for (const Parameter& parameter : list) known.push_back(parameter.name);
  }
  for (const Entry& entry : table.entries) {
    if (!contains(known, entry.key)) {
      throw InputError(entry.where, fmt::format("{} has no key \"{}\"", owner, entry.key), suggest(entry.key, known));
    }
  }
}

const Parameter::Condition* unmet_condition(const Parameter& parameter, const Table& table,
                                            std::span<const Parameter> parameters) {
  const auto met = [&](const Parameter::Condition& condition) {
    const Entry* given = table.find(condition.key);
    if (condition.choices.empty()) return given != nullptr;
    const Value& value =
        given != nullptr ? given->value : std::ranges::find(parameters, condition.key, &Parameter::name)->default_value;
    return value.as<std::string>() != nullptr && contains(condition.choices, lowercase(*value.as<std::string>()));
  };
  const auto unmet = std::ranges::find_if_not(parameter.conditions, met);
  return unmet == parameter.conditions.end() ? nullptr : &*unmet;
}

Table resolve_arguments(const Table& table, std::string_view owner, std::span<const Parameter> parameters,
                        const Bearings& bearings) {
  Table resolved{.where = table.where};
  for (const Parameter& parameter : parameters) {
    if (const Entry* entry = table.find(parameter.name)) {
      resolved.entries.push_back({entry->key, entry->where, Resolver{parameter, bearings}(entry->value)});
    }
  }
  for (const Parameter& parameter : parameters) {
    if (const Entry* entry = table.find(parameter.name)) {
      refuse_if_ignored(*entry, parameter, table, parameters);
    } else if (parameter.is_required && unmet_condition(parameter, table, parameters) == nullptr &&
               !has_rival(parameter, table, parameters)) {
      throw InputError(table.where, fmt::format("{} needs the key \"{}\"", owner, parameter.name),
                       fmt::format("add {} = ... ({})", parameter.name, parameter.help));
    }
  }
  return resolved;
}

void store_arguments(const Table& resolved, std::span<const Parameter> parameters, void* owner) {
  for (const Parameter& parameter : parameters) {
    if (const Entry* entry = resolved.find(parameter.name)) parameter.store(owner, entry->value);
  }
}

}  // namespace esker
