#include "recipe/settings.h"

#include <fmt/format.h>

#include "core/text.h"
#include "engine/cover.h"
#include "engine/layer.h"
#include "recipe/slips.h"
#include "recipe/tables.h"
#include "recipe/variables.h"
#include "recipe/world.h"

namespace esker {
namespace {

constexpr auto kSettingSource = "--set";

// A layer, or another table that repeats, as `kind` says.
Table& find_table(std::vector<Table>& layers, std::string_view kind, const std::string& which, const Location& where) {
  std::vector<std::string> known;
  for (std::size_t i = 0; i < layers.size(); ++i) {
    const Entry* entry = layers[i].find("name");
    const auto* name = entry != nullptr ? entry->value.as<std::string>() : nullptr;
    if (which == std::to_string(i + 1) || (name != nullptr && *name == which)) return layers[i];
    known.push_back(name != nullptr ? *name : std::to_string(i + 1));
  }
  throw InputError(where, fmt::format("there is no {} \"{}\"", kind, which), suggest(which, known));
}

// One of cover's materials or scatters is changed by a table of its name.
void add_edit_of_cover(std::vector<Table>& tables, std::string_view kind, const std::string& name,
                       const Location& where) {
  const auto is_named = [&](const Table& table) {
    return table.find("name") != nullptr && to_text(table.find("name")->value) == to_text({name});
  };
  if (std::ranges::count(cover_names(kind), name) == 0 || std::ranges::any_of(tables, is_named)) return;
  tables.push_back({{{"name", where, {name, where}}}, where});
}

std::vector<Table>& find_field(Document& document, const std::string& name, const Location& where) {
  std::vector<std::string> known;
  for (FieldRecipe& field : document.fields) {
    if (field.name == name) return field.layers;
    known.push_back(field.name);
  }
  throw InputError(where, fmt::format("the recipe has no field \"{}\"", name), suggest(name, known));
}

bool is_setting(const Location& where) {
  return where.source && (where.source->name == kSettingSource || where.source->name == kSettingInCode);
}

void set_and_displace(Table& table, const Entry& entry, std::span<const Parameter> parameters) {
  table.set(entry);
  const auto from_recipe = [&](const std::string& key) {
    const Entry* given = table.find(key);
    return given != nullptr && !is_setting(given->where);
  };
  std::vector<std::string> changed{entry.key};
  const auto displace = [&](const std::string& key) {
    if (!from_recipe(key)) return;
    table.erase(key);
    changed.push_back(key);
  };
  for (const Parameter& parameter : parameters) {
    for (const std::string& rival : parameter.rivals) {
      if (parameter.name == entry.key) displace(rival);
      if (rival == entry.key) displace(parameter.name);
    }
  }
  for (const Parameter& parameter : parameters) {
    const auto* unmet = unmet_condition(parameter, table, parameters);
    if (unmet != nullptr && std::ranges::count(changed, unmet->key) > 0) displace(parameter.name);
  }
}

}  // namespace

Value read_setting_value(const std::string& text, const Location& where) {
  if (auto value = read_toml_value(text, where)) return *std::move(value);
  const auto bare = [&](const std::string& words) {
    for (const char* curly : kCurlyQuotes) {
      if (words.starts_with(curly))
        throw InputError(where, "this value is in curly quotes", "use straight ones, or none");
    }
    return Value{words, where};
  };
  const bool bracketed = text.starts_with('[') && text.ends_with(']');
  if (!bracketed) return bare(text);
  Value::List items;
  for (const std::string& part : split(std::string_view(text).substr(1, text.size() - 2), ',')) {
    const std::string item(trim(part));
    items.push_back(read_toml_value(item, where).value_or(bare(item)));
  }
  return {std::move(items), where};
}

void apply_setting(Document& document, const std::string& setting, const Registry& registry) {
  const auto source = std::make_shared<const SourceText>(SourceText{kSettingSource, setting});
  const std::size_t equals = setting.find('=');
  const Location key_place{source, 1, 1, int(std::min(equals, setting.size()))};
  if (equals == std::string::npos) throw InputError(key_place, "--set takes KEY=VALUE", "such as world.size=8000");
  const Location value_place{source, 1, int(equals) + 2, int(setting.size() - equals) - 1};
  const Value value = read_setting_value(std::string(trim(setting.substr(equals + 1))), value_place);
  apply_setting(document, {setting.substr(0, equals), key_place, value}, registry);
}

void apply_setting(Document& document, Entry entry, const Registry& registry) {
  std::vector<std::string> path = split(trim(entry.key), '.');
  const Location& key_place = entry.where;
  // A layer or a field may itself be called "variables".
  const std::size_t plain = path[0] == "layer" ? 3 : path[0] == "field" ? 4 : 1;
  if (path.size() == plain + 1 && path[plain - 1] == "variables") {
    path[plain - 1] = std::string(kVariables) + path.back();
    path.pop_back();
  }
  entry.key = path.back();
  const auto set_in_layer = [&](std::vector<Table>& layers, const std::string& which) {
    if (entry.key == "op" && which == std::to_string(layers.size() + 1)) {  // The next number adds a layer.
      Table added{{entry}, key_place};
      op_type_of(added, registry);
      layers.push_back(std::move(added));
      return;
    }
    Table& layer = find_table(layers, "layer", which, key_place);
    set_and_displace(layer, entry, op_type_of(layer, registry).parameters);
  };
  if (path.size() == 1 && is_variable(entry)) return set_variable(document, entry, "the recipe");
  if (path.size() == 1 && entry.key != "seed" && document.top.find(std::string(kVariables) + entry.key) != nullptr) {
    throw InputError(key_place, fmt::format("\"{}\" is a variable", entry.key),
                     fmt::format("write {}{}", kVariables, entry.key));
  }
  if (path.size() == 1) return document.top.set(entry);
  if ((path[0] == "world" || path[0] == "planet") && path.size() == 2) {
    if (path[0] == "world") return set_and_displace(document.world, entry, world_parameters());
    if (!document.planet) throw InputError(key_place, "this recipe has no [planet]", "use world.KEY");
    return document.planet->set(entry);
  }
  if (path[0] == "layer" && path.size() == 3) return set_in_layer(document.layers, path[1]);
  if (path[0] == "field" && path.size() == 4) return set_in_layer(find_field(document, path[1], key_place), path[2]);
  if (const TableType* type = find_table_type(path[0], key_place);
      type != nullptr && path.size() == (type->repeats ? 3 : 2)) {
    std::vector<Table>& tables = document.tables[type->name];
    if (!type->repeats && tables.empty()) tables.push_back({.where = key_place});
    if (type->repeats && document.tables.contains("cover")) add_edit_of_cover(tables, type->name, path[1], key_place);
    Table& table = type->repeats ? find_table(tables, type->name, path[1], key_place) : tables[0];
    return set_and_displace(table, entry, type->parameters());
  }
  std::string forms = "seed, variables.NAME, world.KEY, planet.KEY, layer.NAME.KEY, layer.NUMBER.KEY";
  for (const TableType& type : table_types())
    forms += fmt::format(", {}{}.KEY", type.name, type.repeats ? ".NAME" : "");
  throw InputError(key_place, "this names no key of a recipe", fmt::format("use {} or field.NAME.NUMBER.KEY", forms));
}

}  // namespace esker
