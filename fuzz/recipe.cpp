// The input is a recipe's text.
#include <cmath>
#include <set>

#include "city/inventory.h"
#include "core/text.h"
#include "engine/layer.h"
#include "engine/material.h"
#include "ops/registry.h"
#include "recipe/document.h"
#include "recipe/tables.h"
#include "recipe/toml_writer.h"
#include "recipe/world.h"
#include "target.h"

namespace esker::fuzz {
namespace {

std::set<std::string> file_keys() {
  std::set<std::string> keys;
  const auto search = [&](std::span<const Parameter> parameters) {
    for (const Parameter& parameter : parameters) {
      if (parameter.type == Parameter::Type::file) keys.insert(parameter.name);
    }
  };
  search(find_table_type("city", {})->parameters());
  for (const OpType& type : ops::registry()) search(type.parameters);
  return keys;
}

// A coordinate system goes too, since PROJ takes the name of a file for one.
void confine(Table& table) {
  static const std::set<std::string> keys = file_keys();
  std::erase_if(table.entries, [](const Entry& entry) { return lowercase(entry.key) == "crs"; });
  for (Entry& entry : table.entries) {
    if (keys.contains(lowercase(entry.key))) entry.value.data = std::string("hills.r16");
  }
}

void check_limits(const Value& value, const Parameter& parameter) {
  if (const auto* number = value.as<double>()) {
    require(std::isfinite(*number) && *number >= parameter.limits.low && *number <= parameter.limits.high,
            parameter.name + " is within its limits");
    require(parameter.type != Parameter::Type::integer || *number == std::floor(*number), "an integer is whole");
  } else if (const auto* list = value.as<Value::List>()) {
    for (const Value& item : *list) check_limits(item, parameter);
  }
}

void check_stack(const std::vector<Table>& tables, const std::string& field, const Recipe& recipe) {
  for (const Layer& layer : read_stack(tables, field, recipe, ops::registry())) {
    require(layer.opacity >= 0 && layer.opacity <= 1, "an opacity is from 0 to 1");
    const Instance instance = instantiate(layer, recipe, [] { return Range{-100, 900}; });
    for (const Parameter& parameter : layer.type->parameters) {
      if (const Entry* entry = instance.arguments.find(parameter.name)) check_limits(entry->value, parameter);
    }
  }
}

void check_world(const World& world) {
  const Grid& grid = world.grid;
  require(std::min(grid.columns, grid.rows) >= 2 && std::max(grid.columns, grid.rows) <= kMostSamplesASide,
          "a world's resolution is within its limits");
  require(std::isfinite(world.cell) && world.cell > 0, "a cell has a size");
  require(grid.x(1) != grid.x(0) || grid.wrap, "columns lie apart");
  require(grid.y(1) != grid.y(0) || grid.wrap, "rows lie apart");
  require(std::isfinite(grid.x(grid.columns - 1) + grid.y(0) + world.sea_level.value_or(0)), "a world is finite");
}

}  // namespace

void check_recipe(Document document) {
  static const std::filesystem::path folder = [] {
    write_file(scratch("recipe") / "hills.r16", "Four rows of four 16-bit samples");
    return scratch("recipe");
  }();
  confine(document.world);
  std::ranges::for_each(document.layers, confine);
  std::ranges::for_each(document.tables["city"], confine);
  for (FieldRecipe& field : document.fields) std::ranges::for_each(field.layers, confine);

  const Recipe settled = settle_document(std::move(document), folder, {});
  check_world(settled.world);
  check_stack(settled.layers, "", settled);
  for (const FieldRecipe& field : settled.fields) check_stack(field.layers, field.name, settled);
  for (std::size_t i = 0; i < settled.tables_of("material").size(); ++i) {
    parse_color(read_material(settled.tables_of("material")[i], i).color, {});
  }
}

void recipe(const std::string& input) {
  const auto read = [](const std::string& text) {
    return read_toml(std::make_shared<const SourceText>(SourceText{"fuzz.toml", text}));
  };
  const Document document = read(input);
  check_recipe(document);
  must("a sound recipe can be written and read back", [&] {
    const std::string written = write_toml(document);
    require(write_toml(read(written)) == written, "a recipe reads back as it was written");
    check_recipe(read(written));
  });
}

}  // namespace esker::fuzz
