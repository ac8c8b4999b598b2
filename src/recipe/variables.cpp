#include "recipe/variables.h"

#include <fmt/format.h>

#include <set>

namespace esker {
namespace {

// Of a recipe's values, once its variables are in place. Its text alone could hold half as many.
constexpr std::size_t kMostValues = std::size_t(1) << 22;

std::vector<std::string> names_in(const Table& table) {
  std::vector<std::string> names;
  for (const Entry& entry : table.entries) {
    if (is_variable(entry)) names.push_back(name_of_variable(entry));
  }
  return names;
}

void each_table(Document& document, auto visit) {
  visit(document.top);
  visit(document.world);
  if (document.planet) visit(*document.planet);
  std::ranges::for_each(document.layers, visit);
  for (FieldRecipe& field : document.fields) std::ranges::for_each(field.layers, visit);
  for (auto& [name, tables] : document.tables) std::ranges::for_each(tables, visit);
}

// Visits each value that is "$name", with that name.
void each_use(Value& value, const auto& visit) {
  if (auto* items = std::get_if<Value::List>(&value.data)) {
    for (Value& item : *items) each_use(item, visit);
  } else if (const auto* text = value.as<std::string>(); text != nullptr && text->starts_with('$')) {
    visit(value, text->substr(1));
  }
}

std::size_t count_of(const Value& value) {
  std::size_t count = 1;
  if (const auto* items = value.as<Value::List>()) {
    for (const Value& item : *items) count += count_of(item);
  }
  return count;
}

class Substitution {
 public:
  explicit Substitution(Document& document) : names_(names_in(document.top)) {
    for (const FieldRecipe& field : document.fields) own_names_.insert(field.name);
    each_table(document, [&](const Table& table) {
      if (const auto* name = table.find("name") != nullptr ? table.find("name")->value.as<std::string>() : nullptr)
        own_names_.insert(*name);
    });
    for (Entry& entry : document.top.entries) {
      if (is_variable(entry)) declare(entry);
    }
    std::erase_if(document.top.entries, is_variable);
  }

  void apply(Entry& entry) {
    // What a recipe does and what it reads can be told without its variables. A name or a file may start with "$".
    const bool is_fixed = entry.key == "op" || entry.key == "name" || entry.key == "path" || entry.key == "model";
    each_use(entry.value, [&](Value& use, const std::string& name) {
      const auto found = values_.find(name);
      if (found == values_.end()) {
        if (!is_fixed && !own_names_.contains("$" + name.substr(0, name.find('.')))) refuse_unknown(use, name);
        return;
      }
      if (is_fixed) {
        throw InputError(use.where, fmt::format("\"{}\" cannot be a variable", entry.key),
                         "write it out here, and change it with --set");
      }
      count_ += count_of(found->second);
      if (count_ > kMostValues) {
        throw InputError(use.where, fmt::format("the variables bring in more than the limit of {} values", kMostValues),
                         "use long lists less often");
      }
      use = found->second;
      idle_settings_.erase(name);
    });
  }

  void refuse_idle_settings() const {
    if (idle_settings_.empty()) return;
    const auto& [name, where] = *idle_settings_.begin();
    throw InputError(where, fmt::format("nothing uses the variable \"{}\"", name),
                     fmt::format("give some key the value \"${}\"", name));
  }

 private:
  void declare(Entry& variable) {
    const std::string name = name_of_variable(variable);
    if (name.empty() || name.find_first_of("$.=! ") != std::string::npos) {
      throw InputError(variable.where, fmt::format("\"{}\" cannot be a variable's name", name),
                       "use letters, digits and _");
    }
    each_use(variable.value, [&](const Value& use, const std::string&) {
      throw InputError(use.where, "a variable's value cannot be another variable", "write the value out");
    });
    values_[name] = variable.value;
    if (variable.where.source && variable.where.source->name == "--set") idle_settings_[name] = variable.where;
  }

  [[noreturn]] void refuse_unknown(const Value& use, const std::string& name) const {
    const bool computes = name.find_first_of(" +*/") != std::string::npos;
    throw InputError(use.where, fmt::format("there is no variable \"{}\"", name),
                     computes         ? "a variable stands alone, with no unit or arithmetic"
                     : names_.empty() ? fmt::format("add [variables], and under it {} = ...", name)
                                      : suggest(name, names_));
  }

  std::vector<std::string> names_;
  std::map<std::string, Value> values_;
  std::map<std::string, Location> idle_settings_;  // Variables that were set, and have not been used so far.
  std::set<std::string> own_names_;
  std::size_t count_ = 0;
};

}  // namespace

void set_variable(Document& document, const Entry& variable, const std::string& owner) {
  const auto known = std::ranges::find(document.top.entries, variable.key, &Entry::key);
  if (known != document.top.entries.end()) {
    *known = variable;
    return;
  }
  const std::string name = name_of_variable(variable);
  const std::vector<std::string> names = names_in(document.top);
  throw InputError(variable.where, fmt::format("{} has no variable \"{}\"", owner, name),
                   names.empty() ? "give it a [variables] table with a default for that" : suggest(name, names));
}

void substitute_variables(Document& document) {
  Substitution substitution(document);
  each_table(document, [&](Table& table) {
    for (Entry& entry : table.entries) substitution.apply(entry);
  });
  substitution.refuse_idle_settings();
}

}  // namespace esker
