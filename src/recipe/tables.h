// The top-level tables of a recipe that are neither its world nor its layers. Reading, writing, --set, --vary,
// Recipe::add and the reference all follow this list.
#pragma once

#include "engine/parameters.h"
#include "engine/recipe.h"

namespace esker {

struct TableType {
  std::string name;
  bool repeats = true;  // It is written [[name]], and not [name].
  // Null if this build lacks the table.
  std::vector<Parameter> (*parameters)() = nullptr;
  // If not null, it throws for a fault in the tables' keys, once the world is settled. It opens no file.
  void (*check)(const Recipe& recipe) = nullptr;
  // The same, for tables that may then add layers of their own to the recipe.
  void (*add_layers)(Recipe& recipe) = nullptr;

  std::string heading() const { return repeats ? "[[" + name + "]]" : "[" + name + "]"; }
};

// In the order that the manual lists them.
const std::vector<TableType>& table_types();

// Null if there is none of that name. Throws InputError if this build lacks it.
const TableType* find_table_type(std::string_view name, const Location& where);

// Replaces the type of that name. A folder above the core calls it, before `main`.
void provide(TableType type);

}  // namespace esker
