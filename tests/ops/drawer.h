// Draws layers for any op from its table of parameters.
#pragma once

#include <fstream>

#include "core/rows.h"
#include "engine/arguments.h"
#include "engine/op_type.h"

namespace esker::test::drawing {

using Type = Parameter::Type;
using Shape = Parameter::Shape;

inline constexpr Vec2 kSize{8000, 6000};
inline constexpr Index kSmallBake = 65;  // Samples a side.

inline bool is_numeric(const Parameter& parameter) { return parameter.type < Type::boolean; }

inline void for_each_number(Value& value, const std::function<void(double&)>& visit) {
  if (auto* number = std::get_if<double>(&value.data)) visit(*number);
  if (auto* list = std::get_if<Value::List>(&value.data)) {
    for (Value& item : *list) for_each_number(item, visit);
  }
}

// Makes valid layers of one op, with moderate values.
class Drawer {
 public:
  Drawer(const OpType& type, std::string heightmap, bool on_planet = false)
      : type_(type), heightmap_(std::move(heightmap)), places_(on_planet ? 0.1 : kSize.y) {}

  Index between(Index low, Index high) { return low + Index(random() * double(high - low + 1)); }

  Value value(const Parameter& parameter) {
    if (is_numeric(parameter) && !parameter.default_value.absent()) {
      Value near = parameter.default_value;
      const double factor = 0.5 + random();
      for_each_number(near, [&](double& n) { n = fit(parameter, n == 0 ? number(parameter, 0, 4) : n * factor); });
      if (parameter.shape != Shape::interval || !detail::Slot<Range>::from(near).empty()) return near;
    }
    const int items = int(std::clamp(3.0, parameter.count.low, parameter.count.high));
    switch (parameter.shape) {
      case Shape::single: return item(parameter, 0, 1);
      case Shape::pair:
      case Shape::interval: return list(parameter, 2);
      case Shape::list: return list(parameter, items);
      case Shape::rows:
      case Shape::lines: return rows(parameter, items);
    }
    return {};
  }

  // Also gives the keys that this one needs, and takes away its rivals.
  void give(Table& layer, const Parameter& parameter, const Value& given) {
    for (const auto& [key, choices] : parameter.conditions) {
      const Parameter alone{.conditions = {{key, choices}}};
      if (unmet_condition(alone, layer, type_.parameters) == nullptr) continue;
      const Parameter& needed = *std::ranges::find(type_.parameters, key, &Parameter::name);
      give(layer, needed, choices.empty() ? value(needed) : Value{choices[between(0, std::ssize(choices) - 1)]});
    }
    for (const Parameter& other : type_.parameters) {
      if (std::ranges::count(other.rivals, parameter.name) + std::ranges::count(parameter.rivals, other.name) > 0) {
        layer.erase(other.name);
      }
    }
    layer.set({parameter.name, {}, given});
  }

  // Drops keys that have lost their effect, and adds those that are required.
  Table completed(Table layer) {
    for (const Parameter& parameter : type_.parameters) {
      if (unmet_condition(parameter, layer, type_.parameters) != nullptr) {
        layer.erase(parameter.name);
      } else if (layer.find(parameter.name) == nullptr && parameter.is_required) {
        give(layer, parameter, value(parameter));
      }
    }
    return layer;
  }

  Table with(const Parameter& parameter, const Value& given) {
    Table layer = plainest();
    give(layer, parameter, given);
    return completed(layer);
  }

  // The one file here holds floats and says so, which these keys could only contradict.
  bool describes_another_file(const Parameter& parameter) const {
    constexpr std::array kKeys{"smooth",     "encoding", "columns", "rows",       "sample_type",
                               "byte_order", "variable", "band",    "coordinates"};
    if (parameter.type == Type::file && !parameter.rivals.empty() && parameter.rivals[0] == "points") return true;
    return (type_.name == "import" || type_.name == "region") && std::ranges::count(kKeys, parameter.name) > 0;
  }

  // Ops that let the recipe choose their bake get a small one.
  Table plainest() {
    Table layer;
    const auto bake = std::ranges::find(type_.parameters, "bake", &Parameter::name);
    if (bake != type_.parameters.end() && bake->type == Type::integer) give(layer, *bake, {fit(*bake, kSmallBake)});
    return layer;
  }

  // The defaults, each choice, then random values.
  std::vector<Table> layers(int random_ones) {
    std::vector<Table> all{completed(plainest())};
    for (const Parameter& parameter : type_.parameters) {
      if (describes_another_file(parameter)) continue;
      for (const std::string& choice : parameter.choices) {
        if (to_text({choice}) != to_text(parameter.default_value)) all.push_back(with(parameter, {choice}));
      }
    }
    for (int i = 0; i < random_ones; ++i) {
      Table layer = plainest();
      for (const Parameter& parameter : type_.parameters) {
        if (describes_another_file(parameter)) continue;
        if (random() < 0.4 && layer.find(parameter.name) == nullptr) give(layer, parameter, value(parameter));
      }
      if (i % 2 == 0) layer.set({"mask", {}, {std::string(i % 4 == 0 ? "patches" : "!patches")}});
      if (i % 3 == 0) layer.set({"opacity", {}, {random()}});
      all.push_back(completed(layer));
    }
    return all;
  }

  Value list(const Parameter& parameter, int count) {
    Value::List items(count);
    for (int i = 0; i < count; ++i) items[i] = item(parameter, i, count);
    return {items};
  }

  Value rows(const Parameter& parameter, int count) {
    constexpr int kLongestSquare = 256;
    const double wanted = parameter.type == Type::place || count > kLongestSquare ? 2 : count;
    const auto length = std::size_t(std::clamp(wanted, parameter.row_length.low, parameter.row_length.high));
    Value::List all;
    for (int i = 0; i < count; ++i) {
      Value::List row(length);
      for (Value& each : row) each = item(parameter, i, count);
      all.push_back({row});
    }
    return {all};
  }

 private:
  double random() { return unit(mix(mix_text(0, type_.name), ++draws_)); }

  static double fit(const Parameter& parameter, double number) {
    return std::clamp(parameter.type == Type::integer ? std::round(number) : number, parameter.limits.low,
                      parameter.limits.high);
  }

  // From the i-th of n equal parts of the usual range, so that lists rise.
  double number(const Parameter& parameter, int i, int n) {
    if (parameter.type == Type::place) return fit(parameter, places_ * (0.1 + 0.8 * random()));
    Range usual{0.1, 4};
    if (parameter.type == Type::integer) usual = {1, 8};
    if (parameter.type == Type::angle) usual = {5, 85};
    if (parameter.type == Type::length) usual = {kSize.x / 100, kSize.x / 4};
    if (parameter.type == Type::rise) usual = {10, 300};
    if (parameter.type == Type::level) usual = {-200, 200};
    usual = {fit(parameter, usual.low), fit(parameter, usual.high)};
    return fit(parameter, usual.low + usual.span() * (i + random()) / n);
  }

  // A recipe beside the heightmap. On a planet it has no size.
  std::string part() const {
    const std::string path = heightmap_ + ".toml";
    std::ofstream(path) << (places_ < 1 ? "" : "world.size = [3000, 2000]\n")
                        << "layer = [{op = 'noise', octaves = 3}]";
    return path;
  }

  Value item(const Parameter& parameter, int i, int n) {
    switch (parameter.type) {
      case Type::boolean: return {random() < 0.5};
      case Type::choice: return {parameter.choices[between(0, std::ssize(parameter.choices) - 1)]};
      case Type::file: return {type_.name == "recipe" ? part() : heightmap_};
      case Type::text: return parameter.default_value.absent() ? Value{std::string("text")} : parameter.default_value;
      case Type::field: return {std::string("patches")};
      default: return {number(parameter, i, n)};
    }
  }

  const OpType& type_;
  std::string heightmap_;
  double places_;  // Their span, in metres or degrees.
  int draws_ = 0;
};

inline bool all_finite(const Raster& heights) {
  const Statistics statistics = statistics_of(heights.view());
  return statistics.voids == 0 && std::isfinite(statistics.range.span());
}

}  // namespace esker::test::drawing
