// What a recipe says, free of the syntax that it was written in.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "core/error.h"

namespace esker {

struct Value {
  using List = std::vector<Value>;

  std::variant<std::monostate, bool, double, std::string, List> data;
  Location where;

  template <class T>
  const T* as() const {
    return std::get_if<T>(&data);
  }
  bool absent() const { return data.index() == 0; }
};

// As a recipe would write it.
std::string to_text(const Value& value);

struct Entry {
  std::string key;
  Location where;  // The key's.
  Value value;
};

struct Included;

// One layer, one material or the world.
struct Table {
  std::vector<Entry> entries;
  Location where;
  std::shared_ptr<const Included> included;  // Of a layer that names another recipe, once that is loaded.

  const Entry* find(std::string_view key) const;
  // The place of the key's value, or the table's own if it has no such key.
  const Location& place_of(std::string_view key) const;
  void set(Entry entry);
  void erase(std::string_view key);
};

}  // namespace esker
