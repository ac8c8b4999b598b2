#include <fmt/format.h>

#include "api/inside.h"
#include "core/heightmap.h"
#include "ops/registry.h"
#include "recipe/settings.h"
#include "recipe/tables.h"
#include "recipe/toml_writer.h"
#include "recipe/variables.h"

namespace esker {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kField = "field.";

// So that a later change of the working folder changes nothing.
fs::path anchored(const fs::path& folder) {
  std::error_code no_working_folder;  // Then a path that needs one is reported when it is read.
  return folder.empty() ? fs::current_path(no_working_folder) : fs::current_path(no_working_folder) / folder;
}

// Copies share a state until one of them changes.
template <class State>
State& own(std::shared_ptr<const State>& state) {
  // Counting through a copy orders this thread after any that has just let go.
  const bool alone = std::shared_ptr(state).use_count() == 2;
  if (!alone) state = std::make_shared<State>(*state);
  return *std::const_pointer_cast<State>(state);
}

Value value_of(const v1::Value& value, const Location& where) {
  return std::visit(
      [&](const auto& data) -> Value {
        if constexpr (std::is_same_v<decltype(data), const std::vector<v1::Value>&>) {
          Value::List items;
          for (const v1::Value& item : data) items.push_back(value_of(item, where));
          return {std::move(items), where};
        } else {
          return {data, where};
        }
      },
      value.data);
}

// Code has no lines for an error to quote, so the keys are written out, one a line, in a text called `label`.
Table table_of(const std::string& label, const v1::Keys& keys) {
  const auto source = std::make_shared<SourceText>(SourceText{label, ""});
  Table table{.where = {source}};
  for (const v1::Key& key : keys) {
    const std::string text = to_text(value_of(key.value, {}));
    source->text += fmt::format("{} = {}\n", key.name, text);
    const int line = int(table.entries.size()) + 1;
    const Location key_place{source, line, 1, int(key.name.size())};
    if (table.find(key.name) != nullptr) {
      throw InputError(key_place, fmt::format("\"{}\" is given twice", key.name), "remove one");
    }
    const Location value_place{source, line, key_place.length + 4, int(text.size())};
    table.entries.push_back({key.name, key_place, value_of(key.value, value_place)});
  }
  return table;
}

v1::Keys joined(v1::Keys first, const v1::Keys& rest) {
  first.insert(first.end(), rest.begin(), rest.end());
  return first;
}

void append_layer(std::vector<Table>& stack, const v1::Keys& keys, const std::string& within = "") {
  const auto op = std::ranges::find(keys, "op", &v1::Key::name);
  const auto* name = op != keys.end() ? std::get_if<std::string>(&op->value.data) : nullptr;
  const std::string kind = name != nullptr ? fmt::format(" ({})", *name) : "";
  stack.push_back(table_of(fmt::format("layer {}{}{}", stack.size() + 1, kind, within), keys));
}

void append_to_field(std::vector<FieldRecipe>& fields, const std::string& name, const v1::Keys& keys) {
  const std::string within = fmt::format(" of field \"{}\"", name);
  const auto found = std::ranges::find(fields, name, &FieldRecipe::name);
  if (found != fields.end()) return append_layer(found->layers, keys, within);
  FieldRecipe field{name};
  append_layer(field.layers, keys, within);
  fields.push_back(std::move(field));
}

// Changes nothing if it throws.
void append(Document& document, const std::string& table, const v1::Keys& keys) {
  if (table == "layer") return append_layer(document.layers, keys);
  if (table == "region") return append_layer(document.layers, joined({{"op", "region"}}, keys));
  if (table == "variables") {
    for (Entry& entry : table_of(table, keys).entries) {
      entry.key.insert(0, kVariables);
      document.top.set(std::move(entry));
    }
    return;
  }
  if (table.starts_with(kField)) return append_to_field(document.fields, table.substr(kField.size()), keys);
  const TableType* type = find_table_type(table, {});
  if (type == nullptr) {
    std::vector<std::string> names{"layer", "region", "variables"};
    for (const TableType& known : table_types()) names.push_back(known.name);
    names.emplace_back("field.NAME");
    throw InputError(fmt::format("a recipe has no list of tables \"{}\"", table), suggest(table, names));
  }
  std::vector<Table>& tables = document.tables[table];
  if (!type->repeats && !tables.empty()) {
    throw InputError(fmt::format("a recipe has only one {}", type->heading()),
                     fmt::format("change it with set(\"{}.KEY\", ...)", table));
  }
  tables.push_back(table_of(type->repeats ? fmt::format("{} {}", table, tables.size() + 1) : table, keys));
}

// A TOML table is sorted by name.
Document with_fields_in_order(Document document) {
  std::ranges::stable_sort(document.fields, {}, [](const FieldRecipe& field) { return field.where.line; });
  return document;
}

Document parsed(std::string name, std::string toml) {
  return with_fields_in_order(
      read_toml(std::make_shared<const SourceText>(SourceText{std::move(name), std::move(toml)})));
}

// Samples in memory, which import takes for a file that has no stated size.
class ArrayReader final : public HeightmapReader {
 public:
  ArrayReader(std::span<const float> samples, Index columns, Index rows) : info_{columns, rows} {
    if (std::min(columns, rows) < 2 || std::max(columns, rows) > kMaxFileSide) {
      throw InputError(
          fmt::format("an array must have from 2 to {} samples a side, not {} x {}", kMaxFileSide, columns, rows));
    }
    if (std::ssize(samples) != columns * rows) {
      throw InputError(
          fmt::format("the array has {} samples, and {} x {} is {}", samples.size(), columns, rows, columns * rows));
    }
    samples_ = Raster(columns, rows);
    key_ = mix(0, columns, rows);
    for (Index i = 0; i < columns * rows; ++i) {
      if (std::isinf(samples[i])) {
        throw InputError(fmt::format("the array is infinite at column {}, row {}", i % columns, i / columns),
                         "mark voids with NaN");
      }
      const float sample = samples_.samples()[i] = std::isnan(samples[i]) ? kVoid : samples[i];
      key_ = mix(key_, std::bit_cast<std::uint32_t>(sample));
    }
  }

  const HeightmapInfo& info() const override { return info_; }
  void read(View out) const override { copy(samples_.view().crop(out.window), out); }
  // Bakes are kept by the paths that they depend on, so this one tells the content.
  std::string path() const { return fmt::format("<array {:016x}>", key_); }

 private:
  HeightmapInfo info_;
  Raster samples_;
  Hash key_ = 0;
};

}  // namespace

Recipe api::settle(const v1::Recipe& recipe, std::optional<Resolution> resolution) {
  const auto& [document, folder, arrays] = v1::Inside::of(recipe);
  return settle_document(document, folder, arrays, {.resolution = resolution});
}

v1::Recipe::Recipe() : state_(std::make_shared<State>(State{.folder = anchored({})})) {}

v1::Recipe v1::Recipe::load(const fs::path& path) {
  Recipe recipe;
  api::run(1, {}, [&](const auto&) {
    own(recipe.state_) = {with_fields_in_order(load_document(path)),
                          anchored(is_recipe(path) ? path.parent_path() : "")};
  });
  return recipe;
}

v1::Recipe v1::Recipe::parse(std::string toml, const fs::path& folder) {
  Recipe recipe;
  api::run(1, {}, [&](const auto&) { own(recipe.state_) = {parsed("recipe", std::move(toml)), anchored(folder)}; });
  return recipe;
}

v1::Recipe v1::Inside::recall(std::string toml, const fs::path& path) {
  Recipe recipe;
  api::run(1, {}, [&](const auto&) {
    own(recipe.state_) = {parsed(path.string(), std::move(toml)), anchored(path.parent_path())};
  });
  return recipe;
}

v1::Recipe v1::Inside::with_setting(Recipe recipe, const std::string& text) {
  apply_setting(own(recipe.state_).document, text, ops::registry());
  return recipe;
}

v1::Recipe& v1::Recipe::set(const std::string& key, const Value& value) {
  api::run(1, {}, [&](const auto&) {
    Document& document = own(state_).document;
    const bool of_planet = key.starts_with("planet.") && std::ranges::count(key, '.') == 1;
    if (of_planet && !document.planet && document.world.entries.empty()) document.planet.emplace();
    apply_setting(document, table_of(kSettingInCode, {{key, value}}).entries[0], ops::registry());
  });
  return *this;
}

v1::Recipe& v1::Recipe::add(const std::string& table, const Keys& keys) {
  api::run(1, {}, [&](const auto&) { append(own(state_).document, table, keys); });
  return *this;
}

v1::Recipe& v1::Recipe::layer(const std::string& op, const Keys& keys) {
  return add("layer", joined({{"op", op}}, keys));
}

v1::Recipe& v1::Recipe::array(std::span<const float> samples, std::int64_t columns, std::int64_t rows, const Keys& keys,
                              const std::string& table) {
  api::run(1, {}, [&](const auto&) {
    if (table != "layer" && !table.starts_with(kField)) {
      throw esker::InputError(fmt::format("an array cannot be a \"{}\"", table), "choose from layer, field.NAME");
    }
    if (std::ranges::count(keys, "path", &Key::name) + std::ranges::count(keys, "op", &Key::name) > 0) {
      throw esker::InputError("an array takes no \"op\" and no \"path\"", "remove the key");
    }
    const auto reader = std::make_shared<ArrayReader>(samples, columns, rows);
    State& state = own(state_);
    append(state.document, table, joined({{"op", "import"}, {"path", reader->path()}}, keys));
    state.arrays[(state.folder / reader->path()).string()] = std::shared_ptr<HeightmapReader>(reader);
  });
  return *this;
}

std::string v1::Recipe::toml() const {
  return api::call(1, {}, [&](const auto&) {
    if (!state_->arrays.empty()) {
      throw esker::InputError("a recipe that holds an array has no text", "write the array to a file, and import that");
    }
    return write_toml(state_->document);
  });
}

}  // namespace esker
