#include "commands/reference.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <nlohmann/json.hpp>

#include "engine/layer.h"
#include "recipe/document.h"
#include "recipe/planet.h"
#include "recipe/tables.h"
#include "recipe/world.h"

namespace esker {
namespace {

using Json = nlohmann::ordered_json;
using Type = Parameter::Type;
using Shape = Parameter::Shape;

// In the order of their enumerations.
constexpr std::array kTypes{"number", "integer", "angle",  "length", "place", "rise",
                            "level",  "boolean", "choice", "text",   "file",  "field"};
constexpr std::array kShapes{"single", "pair", "interval", "list", "rows", "lines"};
constexpr std::array kRoles{"generator", "source", "filter", "measure"};

const char* role_name(const OpType& type) { return kRoles.at(std::size_t(type.role)); }

std::string default_reach(const OpType& type) {
  return reach_name(type.create()->reach(settle_world({}, {}, {}).grid).kind);
}

// A float member's 0.6 is shown as typed, not as the 0.60000002 that it holds.
double as_typed(double number) {
  const bool is_float = std::abs(number) < 1e30 && double(float(number)) == number;
  return is_float && number != std::floor(number) ? Json::parse(fmt::format("{}", float(number))).get<double>()
                                                  : number;
}

Json number_json(double number) {
  return number == std::floor(number) && std::abs(number) <= 0x1p53 ? Json(std::int64_t(number))
                                                                    : Json(as_typed(number));
}

Json value_json(const Value& value) {
  if (const auto* flag = value.as<bool>()) return *flag;
  if (const auto* number = value.as<double>()) return number_json(*number);
  if (const auto* text = value.as<std::string>()) return *text;
  const auto* list = value.as<Value::List>();
  if (list == nullptr) return nullptr;
  Json items = Json::array();
  for (const Value& item : *list) items.push_back(value_json(item));
  return items;
}

Json parameter_json(const Parameter& parameter) {
  const bool numeric = !parameter.limits.empty();
  Json conditions = Json::array();
  for (const auto& [key, choices] : parameter.conditions) conditions.push_back({{"key", key}, {"choices", choices}});
  return {{"name", parameter.name},
          {"type", kTypes.at(std::size_t(parameter.type))},
          {"shape", kShapes.at(std::size_t(parameter.shape))},
          {"unit", parameter.unit.empty() ? Json() : Json(parameter.unit)},
          {"required", parameter.is_required},
          {"default", value_json(parameter.default_value)},
          {"min", numeric ? number_json(parameter.limits.low) : Json()},
          {"max", numeric ? number_json(parameter.limits.high) : Json()},
          {"choices", parameter.choices.empty() ? Json() : Json(parameter.choices)},
          {"only_with", conditions},
          {"instead_of", parameter.rivals},
          {"help", parameter.help}};
}

std::string count_text(const Parameter& parameter) {
  const auto [low, high] = parameter.count;
  return low == high ? fmt::format("{}", low) : fmt::format("{} to {}", low, high);
}

std::string takes(const Parameter& parameter) {
  if (parameter.type == Type::choice) return fmt::format("{}", fmt::join(parameter.choices, ", "));
  std::string text = kTypes.at(std::size_t(parameter.type));
  const bool is_position = parameter.type == Type::place || parameter.type == Type::angle;
  const bool is_height = parameter.type == Type::level;
  if (parameter.shape == Shape::pair) text += is_position ? " [x, y]" : is_height ? " [first, second]" : " or [x, y]";
  if (parameter.shape == Shape::interval) text += " [low, high]";
  if (parameter.shape == Shape::list) {
    text = parameter.count.low > 1 ? fmt::format("a list of {} {}s", count_text(parameter), text)
                                   : fmt::format("{}, or a list of up to {}", text, parameter.count.high);
  }
  if (parameter.shape == Shape::rows || parameter.shape == Shape::lines) {
    text += fmt::format(" rows ({} of them)", count_text(parameter));
  }
  if (parameter.shape == Shape::lines) text += fmt::format(", or up to {} lists of them", parameter.most_lines);
  const auto [low, high] = parameter.limits;
  const bool own_limits = !parameter.limits.empty() && high < kHighest;
  if (own_limits) {
    text += fmt::format(", {:g} to {:g}{}{}", low, high, parameter.unit.empty() ? "" : " ", parameter.unit);
  } else if (parameter.type == Type::number && !parameter.unit.empty()) {
    text += ", in " + parameter.unit;
  }
  return text;
}

std::string default_text(const Parameter& parameter) {
  if (parameter.is_required) return "required";
  const Json value = value_json(parameter.default_value);
  if (value.is_null()) return "";
  const bool one_for_both = parameter.shape == Shape::pair && parameter.type != Type::place && value[0] == value[1];
  return (one_for_both ? value[0] : value).dump();
}

std::string meaning(const Parameter& parameter) {
  std::string text = parameter.help + ".";
  for (const auto& [key, choices] : parameter.conditions) {
    text += fmt::format(" Only with `{}`{}{}.", key, choices.empty() ? "" : " ", fmt::join(choices, ", "));
  }
  if (!parameter.rivals.empty()) text += fmt::format(" Not with `{}`.", fmt::join(parameter.rivals, "` or `"));
  return text;
}

std::string keys_table(std::span<const Parameter> parameters) {
  if (parameters.empty()) return "";
  std::string table = "\n| key | takes | default | meaning |\n| --- | --- | --- | --- |\n";
  for (const Parameter& p : parameters) {
    table += fmt::format("| `{}` | {} | {} | {} |\n", p.name, takes(p), default_text(p), meaning(p));
  }
  return table;
}

std::string introduction(const OpType& type) {
  std::string text = fmt::format("{}. A {} {}.", type.summary, default_reach(type), role_name(type));
  if (type.worlds != Worlds::flat)
    text += type.worlds == Worlds::both ? " It runs on planets too." : " For planets only.";
  if (!type.outputs.empty()) {
    text += fmt::format(" It also gives the field{} `{}`.", type.outputs.size() > 1 ? "s" : "",
                        fmt::join(type.outputs, "`, `"));
  }
  return text;
}

}  // namespace

std::string reach_name(Reach::Kind kind) {
  return std::array{"point", "local", "whole", "tiled"}.at(std::size_t(kind));
}

std::string ops_json(std::span<const OpType> types) {
  Json list = Json::array();
  for (const OpType& type : types) {
    Json parameters = Json::array();
    for (const Parameter& parameter : type.parameters) parameters.push_back(parameter_json(parameter));
    list.push_back({{"name", type.name},
                    {"summary", type.summary},
                    {"role", role_name(type)},
                    {"reach", default_reach(type)},
                    {"flat", type.worlds != Worlds::planets},
                    {"planet", type.worlds != Worlds::flat},
                    {"outputs", type.outputs},
                    {"parameters", parameters}});
  }
  return list.dump(2) + "\n";
}

std::string parameters_json(std::span<const Parameter> parameters) {
  Json list = Json::array();
  for (const Parameter& parameter : parameters) list.push_back(parameter_json(parameter));
  return list.dump();
}

std::string ops_overview(std::span<const OpType> types) {
  std::string text;
  for (const OpType& type : types) text += fmt::format("{:15} {:6} {}\n", type.name, default_reach(type), type.summary);
  return text + "\nesker ops NAME lists an op's keys.\n";
}

std::string op_help(const OpType& type) {
  std::string text = fmt::format("{}: {}\n\n", type.name, introduction(type));
  for (const Parameter& p : type.parameters) {
    const std::string fallback = default_text(p);
    const std::string note = fallback.empty() ? "" : (p.is_required ? "; " : "; default ") + fallback;
    text += fmt::format("  {:14} {}\n  {:14} ({}{})\n", p.name, meaning(p), "", takes(p), note);
  }
  std::vector<std::string> shared;
  for (const Parameter& p : layer_parameters()) shared.push_back(p.name);
  return text + fmt::format("\nEvery layer also takes {}.\n", fmt::join(shared, ", "));
}

std::string reference_page(const Registry& registry) {
  std::string page =
      "# Reference\n\n<!-- Made from the parameter tables by ./dev docs. -->\n\n"
      "Every key of a recipe. [Recipes](recipes.md) explains the types of value, roles and reach.\n";
  page += "\n## At the top\n" + keys_table(top_parameters());
  page += "\n## [world]\n" + keys_table(world_parameters());
  page += "\n## [planet]\n" + keys_table(planet_parameters());
  page += "\n## Every layer\n" + keys_table(layer_parameters());
  for (const TableType& type : table_types()) page += "\n## " + type.heading() + "\n" + keys_table(type.parameters());
  for (const OpType& type : registry) {
    page += fmt::format("\n## {}\n\n{}\n{}", type.name, introduction(type), keys_table(type.parameters));
  }
  return page;
}

}  // namespace esker
