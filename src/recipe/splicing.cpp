#include "recipe/splicing.h"

#include <fmt/format.h>

#include <set>
#include <utility>

#include "engine/typed_path.h"
#include "ops/registry.h"

namespace esker {
namespace {

using Type = Parameter::Type;

Value* value_at(Table& table, std::string_view key) {
  const auto entry = std::ranges::find(table.entries, key, &Entry::key);
  return entry != table.entries.end() ? &entry->value : nullptr;
}

void each_text(Value& value, const auto& change) {
  if (auto* text = std::get_if<std::string>(&value.data)) change(*text, value.where);
  if (auto* items = std::get_if<Value::List>(&value.data)) {
    for (Value& item : *items) each_text(item, change);
  }
}

// Checked, and in metres or degrees.
Value resolved(const Table& layer, Parameter parameter) {
  parameter.conditions.clear();
  parameter.rivals.clear();
  return resolve_arguments(layer, "", {&parameter, 1}, {.cell = std::nan("")}).entries[0].value;
}

// The numbers at `first` and the next are a place.
void move_pair(Value::List& numbers, std::size_t first, const Frame& frame) {
  const Vec2 place = frame.in_world({*numbers[first].as<double>(), *numbers[first + 1].as<double>()});
  numbers[first].data = place.x;
  numbers[first + 1].data = place.y;
}

void move_places(Value& value, const Frame& frame) {
  auto& items = std::get<Value::List>(value.data);
  if (!items.empty() && items[0].as<double>() != nullptr) return move_pair(items, 0, frame);
  for (Value& item : items) move_places(item, frame);
}

// Each is a radius and an amount, then places.
void move_strokes(Value& value, const Frame& frame) {
  for (Value& stroke : std::get<Value::List>(value.data)) {
    auto& numbers = std::get<Value::List>(stroke.data);
    for (std::size_t i = 2; i + 1 < numbers.size(); i += 2) move_pair(numbers, i, frame);
  }
}

void move_layer(Table& layer, const OpType& type, const Frame& frame, const Splice& splice) {
  for (const Parameter& parameter : type.parameters) {
    Value* value = value_at(layer, parameter.name);
    const bool applies = unmet_condition(parameter, layer, type.parameters) == nullptr;
    if (value == nullptr && parameter.name == "at" && applies && type.hooks.has(Hook::footprint) &&
        type.name != "import") {
      layer.set({"at", layer.where, place_value(frame.to, layer.where)});  // It would lie in the world's middle.
    } else if (parameter.name == "rotation" && applies) {
      const double own = value != nullptr ? *resolved(layer, parameter).as<double>() : 0;
      layer.set({"rotation", layer.where, {std::remainder(own + splice.rotation, 360), layer.place_of("rotation")}});
    } else if (value != nullptr && parameter.type == Type::place) {
      move_places(*value = resolved(layer, parameter), frame);
    } else if (value != nullptr && parameter.name == "strokes") {
      move_strokes(*value = resolved(layer, parameter), frame);
    } else if (value != nullptr && parameter.type == Type::file && layer.find("at") == nullptr) {
      throw InputError(value->where, fmt::format("this file cannot move with {}", splice.name),
                       "type its points, or make a heightmap a stamp with \"at\"");
    }
  }
}

void append_masks(Table& layer, const std::vector<std::string>& masks, const Location& where) {
  Value::List all;
  for (const auto& names : {shared_keys(layer).mask, masks}) {
    for (const std::string& name : names) all.push_back({name, where});
  }
  layer.set({"mask", where, {std::move(all), layer.find("mask") != nullptr ? layer.place_of("mask") : where}});
}

void refuse_idle_keys(const Splice& splice) {
  for (const char* key : {"blend", "feather"}) {
    if (const Entry* entry = splice.layer.find(key)) {
      throw InputError(entry->where,
                       fmt::format("\"{}\" has no effect, since {} starts from the ground", key, splice.name),
                       "remove it, or set start = \"zero\"");
    }
  }
}

// Gives each drawn layer a name, and returns the field that is their greatest footprint.
FieldRecipe footprint_field(std::vector<Table>& layers, const std::string& name, const Location& where) {
  FieldRecipe field{name, where};
  for (std::size_t i = 0; i < layers.size(); ++i) {
    Table& layer = layers[i];
    const Hooks hooks = op_type_of(layer, ops::registry()).hooks;
    if (!hooks.has(Hook::footprint) || !hooks.has(Hook::features)) continue;
    if (layer.find("name") == nullptr) layer.set({"name", where, {fmt::format("{}/{}", name, i + 1), where}});
    field.layers.push_back({{{"op", where, {std::string("field"), where}},
                             {"from", where, layer.find("name")->value},
                             {"blend", where, {std::string("max"), where}}},
                            where});
  }
  return field;
}

}  // namespace

LayerKeys shared_keys(const Table& layer) {
  LayerKeys keys;
  store_arguments(resolve_arguments(layer, "a layer", layer_parameters(), {}), layer_parameters(), &keys);
  return keys;
}

std::vector<std::vector<Table>*> stacks_of(Document& document) {
  std::vector<std::vector<Table>*> stacks{&document.layers};
  for (FieldRecipe& field : document.fields) stacks.push_back(&field.layers);
  return stacks;
}

Value place_value(Vec2 place, const Location& where) {
  return {Value::List{{place.x, where}, {place.y, where}}, where};
}

void adapt(Document& document, const Splice& splice) {
  refuse_idle_keys(splice);
  const LayerKeys outer = shared_keys(splice.layer);
  const std::string prefix = (outer.name.empty() ? splice.unnamed : outer.name) + "/";
  std::set<std::string> own_names;
  for (FieldRecipe& field : document.fields) own_names.insert(std::exchange(field.name, prefix + field.name));
  for (const Table& layer : document.layers) own_names.insert(shared_keys(layer).name);
  const auto rename = [&](std::string& text, const Location&) {
    const std::size_t start = text.starts_with('!') ? 1 : 0;
    if (own_names.contains(text.substr(start, text.find('.') - start))) text.insert(start, prefix);
  };
  const auto anchor = [&](std::string& text, const Location& where) {
    text = typed_path(splice.folder, text, where).string();
  };
  std::int64_t number = 0;
  for (std::vector<Table>* stack : stacks_of(document)) {
    for (Table& layer : *stack) {
      const OpType& type = op_type_of(layer, ops::registry());
      const LayerKeys own = shared_keys(layer);
      for (const char* key : {"name", "mask"}) {
        if (Value* value = value_at(layer, key)) each_text(*value, rename);
      }
      for (const Parameter& parameter : type.parameters) {
        Value* value = value_at(layer, parameter.name);
        if (value != nullptr && parameter.type == Type::field) each_text(*value, rename);
        if (value != nullptr && parameter.type == Type::file) each_text(*value, anchor);
      }
      if (splice.frame && own.enabled) move_layer(layer, type, *splice.frame, splice);
      ++number;
      const Hash seed = mix(Hash(outer.seed.value_or(1)), own.seed.value_or(number)) & Hash(kLargestSeed);
      layer.set({"seed", layer.where, {double(seed), layer.where}});
      if (stack != &document.layers) continue;
      if (!outer.mask.empty()) append_masks(layer, outer.mask, splice.layer.place_of("mask"));
      if (outer.opacity != 1) {
        const Location& where = splice.layer.place_of("opacity");
        layer.set({"opacity", where, {double(own.opacity * outer.opacity), where}});
      }
    }
  }
  if (outer.name.empty()) return;
  FieldRecipe drawn = footprint_field(document.layers, outer.name, splice.layer.place_of("name"));
  if (!drawn.layers.empty()) document.fields.push_back(std::move(drawn));
}

}  // namespace esker
