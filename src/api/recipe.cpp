#include <fmt/core.h>

#include "api/inside.h"
#include "ops/registry.h"
#include "recipe/settings.h"

namespace esker {
namespace {

Value value_of(const v1::Value& value) {
  return std::visit(
      [](const auto& data) -> Value {
        if constexpr (std::is_same_v<decltype(data), const std::vector<v1::Value>&>) {
          Value::List items;
          for (const v1::Value& item : data) items.push_back(value_of(item));
          return {std::move(items)};
        } else {
          return {data};
        }
      },
      value.data);
}

std::vector<Table>& tables_named(Document& document, const std::string& name) {
  if (name == "layer" || name == "region") return document.layers;
  if (name == "material") return document.materials;
  if (name == "city") return document.cities;
  constexpr std::string_view kField = "field.";
  if (!name.starts_with(kField)) {
    throw InputError(fmt::format("a recipe has no list of tables \"{}\"", name),
                     suggest(name, {"layer", "region", "material", "city", "field.NAME"}));
  }
  const std::string field = name.substr(kField.size());
  const auto found = std::ranges::find(document.fields, field, &FieldRecipe::name);
  return found != document.fields.end() ? found->layers : document.fields.emplace_back(FieldRecipe{field}).layers;
}

}  // namespace

Recipe api::settle(const v1::Recipe& recipe, std::optional<Resolution> resolution) {
  const auto& [document, folder, arrays] = v1::Inside::of(recipe);
  return settle_document(document, folder, arrays, {.resolution = resolution});
}

v1::Recipe::Recipe() : state_(std::make_shared<State>()) {}

v1::Recipe v1::Recipe::load(const std::filesystem::path& path) {
  Recipe recipe;
  api::run(1, {}, [&](const auto&) {
    recipe.state_ = std::make_shared<State>(State{load_document(path), is_recipe(path) ? path.parent_path() : ""});
  });
  return recipe;
}

v1::Recipe v1::Recipe::parse(std::string toml, const std::filesystem::path& folder) {
  Recipe recipe;
  api::run(1, {}, [&](const auto&) {
    const auto source = std::make_shared<const SourceText>(SourceText{"recipe", std::move(toml)});
    recipe.state_ = std::make_shared<State>(State{read_toml(source), folder});
  });
  return recipe;
}

v1::Recipe& v1::Recipe::set(const std::string& key, const Value& value) {
  auto next = std::make_shared<State>(*state_);
  api::run(1, {},
           [&](const auto&) { apply_setting(next->document, key + "=" + to_text(value_of(value)), ops::registry()); });
  state_ = std::move(next);
  return *this;
}

v1::Recipe& v1::Recipe::add(const std::string& table, const Keys& keys) {
  auto next = std::make_shared<State>(*state_);
  api::run(1, {}, [&](const auto&) {
    Table& added = tables_named(next->document, table).emplace_back();
    if (table == "region") added.set({"op", {}, {"region"}});
    for (const Key& key : keys) added.set({key.name, {}, value_of(key.value)});
  });
  state_ = std::move(next);
  return *this;
}

v1::Recipe& v1::Recipe::layer(const std::string& op, const Keys& keys) {
  Keys all{{"op", op}};
  all.insert(all.end(), keys.begin(), keys.end());
  return add("layer", all);
}

}  // namespace esker
