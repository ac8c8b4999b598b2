#include "recipe/toml_writer.h"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <cmath>
#include <sstream>

#include "recipe/tables.h"
#include "recipe/variables.h"

namespace esker {
namespace {

std::string in_quotes(const std::string& text) {
  std::ostringstream stream;
  stream << toml::toml_formatter(toml::value(text), toml::format_flags::allow_unicode_strings);
  std::string quoted = stream.str();
  const std::optional<Value> back = read_toml_value(quoted, {});
  if (!back || *back->as<std::string>() != text) {
    throw InputError(fmt::format("TOML cannot hold the text {}", to_text({text})), "give it as UTF-8");
  }
  return quoted;
}

std::string key_text(const std::string& key) {
  constexpr auto kBare = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";
  return key.empty() || key.find_first_not_of(kBare) != std::string::npos ? in_quotes(key) : key;
}

std::string value_text(const Value& value) {
  if (const auto* text = value.as<std::string>()) return in_quotes(*text);
  if (const auto* list = value.as<Value::List>()) {
    std::string items;
    for (const Value& item : *list) items += (items.empty() ? "" : ", ") + value_text(item);
    return fmt::format("[{}]", items);
  }
  const std::string text = to_text(value);
  return text == "-0" ? "-0.0" : text;  // An integer would lose the sign.
}

}  // namespace

std::string write_toml(const Document& document) {
  std::string text;
  const auto write_keys = [&](const Table& table) {
    for (const Entry& entry : table.entries) {
      const std::string key =
          is_variable(entry) ? std::string(kVariables) + key_text(name_of_variable(entry)) : key_text(entry.key);
      text += fmt::format("{} = {}\n", key, value_text(entry.value));
    }
  };
  const auto write = [&](const std::string& head, const Table& table) {
    text += fmt::format("{}{}\n", text.empty() ? "" : "\n", head);
    write_keys(table);
  };
  Table top;
  Table variables;
  for (const Entry& entry : document.top.entries) {
    if (is_variable(entry)) {
      variables.entries.push_back({name_of_variable(entry), entry.where, entry.value});
    } else {
      top.entries.push_back(entry);
    }
  }
  write_keys(top);
  if (!variables.entries.empty()) write("[variables]", variables);
  if (document.planet) write("[planet]", *document.planet);
  if (!document.world.entries.empty()) write("[world]", document.world);
  for (const Table& layer : document.layers) write("[[layer]]", layer);
  for (const FieldRecipe& field : document.fields) {
    for (const Table& layer : field.layers) write(fmt::format("[[field.{}]]", key_text(field.name)), layer);
  }
  for (const TableType& type : table_types()) {
    const auto found = document.tables.find(type.name);
    if (found == document.tables.end()) continue;
    for (const Table& table : found->second) write(type.heading(), table);
  }
  return text;
}

}  // namespace esker
