#include "engine/parameters.h"

namespace esker {

Parameter& Parameter::within(double low, double high) {
  limits = {low, high};
  return *this;
}

Parameter& Parameter::in_unit(std::string name_of_unit) {
  unit = std::move(name_of_unit);
  return *this;
}

Parameter& Parameter::items(int fewest, int most) {
  count = {double(fewest), double(most)};
  return *this;
}

Parameter& Parameter::each_of_length(int shortest, int longest) {
  row_length = {double(shortest), double(longest)};
  return *this;
}

Parameter& Parameter::lines(int most) {
  most_lines = most;
  return *this;
}

Parameter& Parameter::required() {
  is_required = true;
  default_value = {};
  return *this;
}

Parameter& Parameter::only_with(std::string key, std::vector<std::string> key_choices) {
  conditions.push_back({std::move(key), std::move(key_choices)});
  return *this;
}

Parameter& Parameter::instead_of(std::string key) {
  rivals.push_back(std::move(key));
  return *this;
}

Parameter& detail::add_parameter(std::vector<Parameter>& table, const char* name, Parameter::Type type,
                                 Parameter::Shape shape, const char* help, Value default_value,
                                 std::function<void(void*, const Value&)> store) {
  using Type = Parameter::Type;
  Parameter& added = table.emplace_back(Parameter{.name = name, .type = type, .shape = shape, .help = help});
  added.default_value = std::move(default_value);
  added.store = std::move(store);
  switch (type) {
    case Type::number:
    case Type::integer: return added.within(-1e9, 1e9);
    case Type::angle: return added.within(-360, 360).in_unit("degrees");
    case Type::length: return added.within(0, kFarthest).in_unit("m");
    case Type::place: return added.within(-kFarthest, kFarthest).in_unit("m");
    case Type::rise:
    case Type::level: return added.within(-kHighest, kHighest).in_unit("m");
    default: return added;
  }
}

}  // namespace esker
