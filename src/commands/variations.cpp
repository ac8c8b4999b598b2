#include "commands/variations.h"

#include <fmt/format.h>

#include <charconv>

#include "api/inside.h"
#include "core/text.h"
#include "engine/included.h"
#include "engine/layer.h"
#include "engine/quantity.h"
#include "ops/registry.h"
#include "recipe/planet.h"
#include "recipe/settings.h"
#include "recipe/sweep.h"
#include "recipe/tables.h"
#include "recipe/variables.h"
#include "recipe/world.h"

namespace esker::api {
namespace {

using Variation = Variations::Variation;

std::int64_t parse_seed(std::string_view part, const std::string& text) {
  const std::int64_t seed = to_number<std::int64_t>(trim(part)).value_or(-1);
  if (seed < 0 || double(seed) > kLargestSeed) {
    throw InputError(fmt::format("--seeds takes whole numbers from 0 to {}, not \"{}\"", kLargestSeed, text),
                     "such as 7, 1-5000 or 1-10,42");
  }
  return seed;
}

v1::Value public_value(const Value& value) {
  if (const auto* flag = value.as<bool>()) return *flag;
  if (const auto* number = value.as<double>()) return *number;
  if (const auto* text = value.as<std::string>()) return *text;
  std::vector<v1::Value> items;
  if (const auto* list = value.as<Value::List>()) {
    for (const Value& item : *list) items.push_back(public_value(item));
  }
  return items;
}

struct Setting {
  int table = 0;  // Counts the recipe's tables, so that two names of one layer are known as one.
  Parameter parameter;
  Value value;
};

// Applies KEY=VALUE to a copy of the document, finds where it went, and checks the value against that key alone.
Setting try_setting(Document document, const std::string& text) {
  apply_setting(document, text, ops::registry());
  Setting found;
  int tables = 0;
  const auto entry_in = [&](const Table& table) {
    ++tables;
    const auto entry = std::ranges::find_if(
        table.entries, [&](const Entry& each) { return each.where.source && each.where.source->text == text; });
    return entry == table.entries.end() ? nullptr : &*entry;
  };
  const auto take = [&](const Entry& entry, std::string_view owner, std::span<const Parameter> own,
                        std::span<const Parameter> shared = {}) {
    if (is_variable(entry)) {
      found = {tables, {.name = entry.key}, entry.value};
      return;
    }
    const Table alone{{entry}};
    refuse_unknown_keys(alone, owner, own, shared);
    const auto is_own = std::ranges::count(own, entry.key, &Parameter::name) > 0;
    found = {tables, *std::ranges::find(is_own ? own : shared, entry.key, &Parameter::name), entry.value};
    found.parameter.conditions.clear();                                 // Another varied key may meet them.
    if (to_text(entry.value).find("\"$") != std::string::npos) return;  // It is checked once its variable is in place.
    resolve_arguments(alone, owner, {&found.parameter, 1}, {.cell = 0});
  };
  const auto search = [&](const Table& table, std::string_view owner, std::span<const Parameter> parameters) {
    if (const Entry* entry = entry_in(table)) take(*entry, owner, parameters);
  };
  const auto search_layers = [&](const std::vector<Table>& layers) {
    for (const Table& layer : layers) {
      if (const Entry* entry = entry_in(layer)) {
        const OpType& type = op_type_of(layer, ops::registry());
        take(*entry, type.name, type.parameters, layer_parameters());
      }
    }
  };
  search(document.top, "a recipe", top_parameters());
  search(document.world, "[world]", world_parameters());
  if (document.planet) search(*document.planet, "[planet]", planet_parameters());
  search_layers(document.layers);
  for (const FieldRecipe& field : document.fields) search_layers(field.layers);
  for (const auto& [name, named] : document.tables) {
    for (const Table& table : named) search(table, "a " + name, find_table_type(name, {})->parameters());
  }
  return found;
}

bool holds_setting(const Value& value, const std::string& text) {
  if (value.where.source && value.where.source->text == text) return true;
  const auto* items = value.as<Value::List>();
  return items != nullptr && std::ranges::any_of(*items, [&](const Value& item) { return holds_setting(item, text); });
}

// Whether the setting's value went to a key that takes whole numbers.
bool wants_whole(const Table& table, std::span<const Parameter> parameters, const std::string& text) {
  return std::ranges::any_of(parameters, [&](const Parameter& parameter) {
    const Entry* entry = table.find(parameter.name);
    return parameter.type == Parameter::Type::integer && entry != nullptr && holds_setting(entry->value, text);
  });
}

bool wants_whole(const Recipe& recipe, const std::string& text) {
  const auto in_layer = [&](const Table& layer) {
    return wants_whole(layer, op_type_of(layer, ops::registry()).parameters, text) ||
           wants_whole(layer, layer_parameters(), text) ||
           (layer.included && wants_whole(layer.included->recipe, text));
  };
  bool whole = std::ranges::any_of(recipe.layers, in_layer);
  for (const FieldRecipe& field : recipe.fields) whole |= std::ranges::any_of(field.layers, in_layer);
  for (const auto& [name, tables] : recipe.tables) {
    for (const Table& table : tables) whole |= wants_whole(table, find_table_type(name, {})->parameters(), text);
  }
  return whole;
}

// A variable has no type but that of the keys that use it. Loading the recipe checks its value too.
Parameter::Type type_of_variable(const v1::Recipe& recipe, const std::string& text) {
  const v1::Recipe changed = v1::Inside::with_setting(recipe, text);
  Document document = v1::Inside::of(changed).document;
  substitute_variables(document);
  const bool whole = wants_whole(settle(changed, {}), text) || wants_whole(document.world, world_parameters(), text) ||
                     wants_whole(document.top, top_parameters(), text);
  return whole ? Parameter::Type::integer : Parameter::Type::number;
}

Quantity quantity_of(const Value& end) {
  if (const auto* number = end.as<double>()) return {*number};
  if (const auto* text = end.as<std::string>()) return parse_quantity(*text, {});
  throw InputError("a range's ends must be single numbers", "to pick among other values, write KEY=A,B,C");
}

void set_range(Variation& variation, const Setting& first, const Setting& second) {
  using enum Quantity::Kind;
  using Type = Parameter::Type;
  const Type type = first.parameter.type;
  if (type == Type::choice || type == Type::text || type == Type::file || type == Type::field) {
    throw InputError(fmt::format("\"{}\" is not a number, so it has no range", first.parameter.name),
                     "to pick among values, write KEY=A,B,C");
  }
  Quantity low = quantity_of(first.value);
  Quantity high = quantity_of(second.value);
  if (low.kind == plain && low.number == 0) low.kind = high.kind;
  if (high.kind == plain && high.number == 0) high.kind = low.kind;
  // 1..3km would otherwise start at one metre.
  if (low.kind != high.kind)
    throw InputError("the ends' units differ", "give each its unit, as in 1km..3km or 5%..20%");
  if (low.number > high.number) throw InputError("the first end is above the second", "put the lower one first");
  variation.low = low.number;
  variation.high = high.number;
  variation.whole = type == Type::integer;
  if (low.kind == percent) variation.unit = "%";
  if (low.kind == cells) variation.unit = " cells";
}

// Rounded to between a millionth and a ten-millionth of the range, so that a spreadsheet keeps every digit.
double draw_real(double low, double high, Hash hash) {
  if (low == high) return low;
  constexpr int kMostDecimals = 340;
  int decimals = 0;
  double steps = high - low;
  for (; steps < 1e6 && decimals < kMostDecimals; ++decimals) steps *= 10;
  const std::string text = fmt::format("{:.{}f}", low * (1 - unit(hash)) + high * unit(hash), decimals);
  double rounded = low;
  std::from_chars(text.data(), text.data() + text.size(), rounded);
  return std::clamp(rounded, low, high) + 0.0;  // Never -0.
}

Drawn draw_one(const Variation& variation, std::int64_t seed) {
  const Hash hash = mix_text(mix(mix_text(0, "vary"), seed), variation.key);
  if (!variation.choices.empty()) return variation.choices[hash % variation.choices.size()];
  const auto& [key, choices, low, high, whole, unit] = variation;
  const double number = whole ? low + double(hash % (Hash(high - low) + 1)) : draw_real(low, high, hash);
  const std::string text = fmt::format("{}{}", number, unit);
  return {key, unit.empty() ? v1::Value(number) : v1::Value(text), text};
}

Sweep parse_choices(const std::string& text) {
  constexpr auto kForm = "--vary takes KEY=LOW..HIGH or KEY=A,B,C";
  constexpr auto kSuchAs = "such as layer.1.amplitude=100..400";
  Sweep sweep;
  try {
    sweep = parse_sweep(text);
  } catch (const InputError&) {
    throw InputError(kForm, kSuchAs);
  }
  const std::string& only = sweep.values[0];
  if (sweep.values.size() == 1 &&
      (only.find("..") == std::string::npos || only.starts_with("..") || only.ends_with(".."))) {
    throw InputError(kForm, kSuchAs);
  }
  if (sweep.key == "seed") throw InputError("the seed is what the other values are drawn from", "list it in --seeds");
  return sweep;
}

// Also gives the place of the key in the recipe.
std::pair<Variation, std::pair<int, std::string>> parse_variation(const v1::Recipe& recipe, const std::string& text) {
  const Sweep sweep = parse_choices(text);
  const auto attempt = [&](const std::string& value) {
    const std::string whole = sweep.key + "=" + value;
    Setting setting = try_setting(v1::Inside::of(recipe).document, whole);
    if (setting.parameter.name.starts_with(kVariables)) setting.parameter.type = type_of_variable(recipe, whole);
    return setting;
  };
  Variation variation{sweep.key};
  Setting last;
  if (sweep.values.size() == 1) {
    const std::size_t dots = sweep.values[0].find("..");
    const Setting first = attempt(sweep.values[0].substr(0, dots));
    last = attempt(sweep.values[0].substr(dots + 2));
    set_range(variation, first, last);
  } else {
    for (const std::string& choice : sweep.values) {
      last = attempt(choice);
      variation.choices.push_back({sweep.key, public_value(last.value), choice});
    }
  }
  return {variation, {last.table, last.parameter.name}};
}

}  // namespace

std::vector<std::int64_t> parse_seeds(const std::string& text) {
  std::vector<std::int64_t> seeds;
  for (const std::string& part : split(text, ',')) {
    const std::size_t dash = part.find('-');
    const std::int64_t first = parse_seed(std::string_view(part).substr(0, dash), text);
    const std::int64_t last = dash == std::string::npos ? first : parse_seed(part.substr(dash + 1), text);
    if (first > last) throw InputError(fmt::format("--seeds {} runs backwards", part), "put the lower seed first");
    if (last - first >= kMostSeeds - std::ssize(seeds)) {
      throw InputError(fmt::format("--seeds names more than the limit of {} seeds", kMostSeeds),
                       "build the data set in parts, each in a folder of its own");
    }
    for (std::int64_t seed = first; seed <= last; ++seed) seeds.push_back(seed);
  }
  std::ranges::sort(seeds);
  if (const auto twice = std::ranges::adjacent_find(seeds); twice != seeds.end()) {
    throw InputError(fmt::format("--seeds names seed {} twice", *twice), "name each once");
  }
  return seeds;
}

v1::Recipe with_setting(const v1::Recipe& recipe, const std::string& text) {
  try_setting(v1::Inside::of(recipe).document, text);
  return v1::Inside::with_setting(recipe, text);
}

Variations::Variations(const v1::Recipe& recipe, const std::vector<std::string>& texts) : recipe_(recipe) {
  std::vector<std::pair<int, std::string>> places;
  for (const std::string& text : texts) {
    try {
      auto [variation, place] = parse_variation(recipe_, text);
      if (std::ranges::count(places, place) > 0) throw InputError("this key is varied twice", "keep one of them");
      variations_.push_back(std::move(variation));
      places.push_back(std::move(place));
    } catch (const InputError& error) {
      const auto& source = error.where().source;
      if (source && source->name != "--set") throw;  // The fault is in the recipe itself.
      const Location where{std::make_shared<const SourceText>(SourceText{"--vary", text}), 1, 1, int(text.size())};
      throw InputError(where, error.cause(), error.hint());
    }
  }
}

std::vector<std::string> Variations::keys() const {
  std::vector<std::string> keys;
  keys.reserve(variations_.size());
  for (const Variation& variation : variations_) keys.push_back(variation.key);
  return keys;
}

std::vector<Drawn> Variations::draw(std::int64_t seed) const {
  std::vector<Drawn> values;
  values.reserve(variations_.size());
  for (const Variation& variation : variations_) values.push_back(draw_one(variation, seed));
  return values;
}

v1::Recipe Variations::recipe(std::int64_t seed) const {
  v1::Recipe recipe = recipe_;
  recipe.set("seed", seed);
  for (const Drawn& drawn : draw(seed)) recipe.set(drawn.key, drawn.value);
  return recipe;
}

}  // namespace esker::api
