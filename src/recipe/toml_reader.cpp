#include "recipe/toml_reader.h"

#include <fmt/format.h>
#include <toml++/toml.h>

#include "recipe/slips.h"
#include "recipe/tables.h"
#include "recipe/variables.h"

namespace esker {
namespace {

constexpr int kMostKeyParts = 64;

// In [100,5, 200], whole numbers are parted now by a bare comma and now by one with a space. That is valid TOML, but
// the bare ones are likely to be decimal commas.
bool has_decimal_comma(const toml::array& array) {
  if (!array.is_homogeneous(toml::node_type::integer)) return false;
  bool bare = false;
  bool spaced = false;
  bool after_bare = false;
  for (std::size_t i = 1; i < array.size(); ++i) {
    const toml::source_position end = array[i - 1].source().end;
    const toml::source_position next = array[i].source().begin;
    const bool is_bare = next.line == end.line && next.column == end.column + 1;
    if (is_bare && (after_bare || array[i].as_integer()->get() < 0)) return false;
    bare |= after_bare = is_bare;
    spaced |= next.line == end.line && !is_bare;
  }
  return bare && spaced;
}

struct Reader {
  std::shared_ptr<const SourceText> source;
  std::optional<Location> fixed;

  Location locate(const toml::source_region& region) const {
    const auto [line, column] = region.begin;
    const int length = region.end.line == line ? int(region.end.column) - int(column) : 1;
    return fixed.value_or(Location{source, int(line), int(column), std::max(length, 1)});
  }

  Value value(const toml::node& node, std::string_view key) const {
    const Location where = locate(node.source());
    if (const auto* flag = node.as_boolean()) return {flag->get(), where};
    if (const auto* whole = node.as_integer()) return {double(whole->get()), where};
    if (const auto* number = node.as_floating_point()) return {number->get(), where};
    if (const auto* text = node.as_string()) return {text->get(), where};
    const auto* array = node.as_array();
    if (array == nullptr) {
      throw InputError(where, fmt::format("\"{}\" cannot be a {}", key, node.is_table() ? "table" : "date or time"),
                       "give a number, text in quotes, true, false or a list");
    }
    if (has_decimal_comma(*array)) {
      throw InputError(where, "this list seems to have a decimal comma",
                       "write decimals with a point, or put a space after every comma");
    }
    Value::List items;
    items.reserve(array->size());
    for (const toml::node& item : *array) items.push_back(value(item, key));
    return {std::move(items), where};
  }

  Entry entry(const toml::key& key, const toml::node& node) const {
    return {std::string(key.str()), locate(key.source()), value(node, key.str())};
  }

  Table table(const toml::node& node, std::string_view name) const {
    Table result{.where = locate(node.source())};
    if (!node.is_table()) {
      throw InputError(result.where, fmt::format("\"{}\" must be one table", name), fmt::format("write [{}]", name));
    }
    for (const auto& [key, item] : *node.as_table()) {
      if (key == "variables" && item.is_table()) {
        add_variables(item, result);
      } else {
        result.entries.push_back(entry(key, item));
      }
    }
    std::ranges::stable_sort(result.entries, {}, [](const Entry& each) { return each.where.line; });
    return result;
  }

  void add_variables(const toml::node& node, Table& owner) const {
    for (Entry& variable : table(node, "variables").entries) {
      variable.key.insert(0, kVariables);
      owner.entries.push_back(std::move(variable));
    }
  }

  std::vector<Table> tables(const toml::node& node, const std::string& name) const {
    if (!node.is_array_of_tables()) {
      throw InputError(locate(node.source()), fmt::format("\"{}\" must be a list of tables", name),
                       fmt::format("head each with [[{}]], in double brackets", name));
    }
    std::vector<Table> result;
    for (const toml::node& item : *node.as_array()) result.push_back(table(item, name));
    return result;
  }

  std::vector<FieldRecipe> fields(const toml::node& node) const {
    if (!node.is_table()) throw InputError(locate(node.source()), "a field needs a name", "write [[field.NAME]]");
    std::vector<FieldRecipe> result;
    for (const auto& [key, stack] : *node.as_table()) {
      const std::string name(key.str());
      result.push_back({name, locate(key.source()), tables(stack, "field." + name)});
    }
    return result;
  }
};

// The last character of the string or comment that opens at `start`, or of its line if it is left open.
std::size_t end_of_passage(std::string_view text, std::size_t start) {
  const char mark = text[start];
  if (mark == '#') return std::min(text.find('\n', start), text.size()) - 1;
  const std::string triple(3, mark);
  const bool multiline = text.substr(start, 3) == triple;
  for (std::size_t i = start + (multiline ? 3 : 1); i < text.size(); ++i) {
    if (mark == '"' && text[i] == '\\') {
      ++i;
    } else if (multiline) {
      // Quotes of its own may stand just before the closing three.
      if (text.substr(i, 3) == triple) return std::min(text.find_first_not_of(mark, i), text.size()) - 1;
    } else if (text[i] == mark || text[i] == '\n') {
      return text[i] == mark ? i : i - 1;
    }
  }
  return text.size() - 1;
}

// toml++ recurses once for each part of a dotted key, and has no limit of its own. Finds the line of a key with too
// many.
std::optional<int> line_of_endless_key(std::string_view text) {
  int parts = 1;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '"' || c == '\'' || c == '#') i = end_of_passage(text, i);
    if (c == '\n' || c == ',' || c == '=') parts = 1;
    if (c == '.' && ++parts > kMostKeyParts) return 1 + int(std::ranges::count(text.substr(0, i), '\n'));
  }
  return {};
}

// [[region]] is short for a layer of that op.
void as_region(Table& layer) {
  if (const Entry* op = layer.find("op")) throw InputError(op->where, "a [[region]] takes no op", "remove this line");
  layer.set({"op", layer.where, {std::string("region"), layer.where}});
}

}  // namespace

void refuse_later_version(const Value& version) {
  const auto* number = version.as<double>();
  if (number == nullptr || !(*number > kRecipeVersion)) return;
  throw InputError(version.where,
                   fmt::format("this recipe is version {}, and this esker reads version {}", *number, kRecipeVersion),
                   "install a later esker");
}

void check_recipe_size(const std::string& name, std::size_t bytes) {
  constexpr std::size_t kLargest = std::size_t(4) << 20;  // A byte may take a hundred once it is parsed.
  if (bytes <= kLargest) return;
  throw InputError(fmt::format("{} has {} bytes, and the limit for a recipe is {}", name, bytes, kLargest),
                   "build a part of it to a file, and import that");
}

Document read_toml(const std::shared_ptr<const SourceText>& source) {
  check_recipe_size(source->name, source->text.size());
  // Columns do not count a byte-order mark, so the line that an error quotes must not hold one.
  if (constexpr std::string_view kMark = "\uFEFF";
      source->text.starts_with(kMark) && !source->text.starts_with("\uFEFF\uFEFF")) {
    return read_toml(std::make_shared<const SourceText>(SourceText{source->name, source->text.substr(kMark.size())}));
  }
  const Reader reader{source};
  if (const auto line = line_of_endless_key(source->text)) {
    throw InputError(
        fmt::format("line {} of {} has a key of more than {} dotted parts", *line, source->name, kMostKeyParts));
  }
  toml::table root;
  try {
    root = toml::parse(source->text);
  } catch (const toml::parse_error& error) {
    refuse_slip(reader.locate(error.source()), error.description());
  }
  if (const toml::node* version = root.get("version")) refuse_later_version(reader.value(*version, "version"));
  Document document{.top = {.where = {source}}, .world = {.where = {source}}};
  for (const auto& [key, node] : root) {
    if (key == "world") {
      document.world = reader.table(node, "world");
    } else if (key == "planet") {
      document.planet = reader.table(node, "planet");
    } else if (key == "layer" || key == "region") {
      for (Table& layer : reader.tables(node, std::string(key.str()))) {
        if (key == "region") as_region(layer);
        document.layers.push_back(std::move(layer));
      }
    } else if (key == "variables") {
      reader.add_variables(node, document.top);
    } else if (key == "field") {
      document.fields = reader.fields(node);
    } else if (const TableType* type = find_table_type(key.str(), reader.locate(key.source()))) {
      document.tables[type->name] =
          type->repeats ? reader.tables(node, type->name) : std::vector{reader.table(node, type->name)};
    } else if (node.is_table() || node.is_array_of_tables()) {
      std::vector<std::string> names{"world", "planet", "layer", "region", "field", "variables"};
      for (const TableType& known : table_types()) names.push_back(known.name);
      throw InputError(reader.locate(key.source()), fmt::format("a recipe has no table \"{}\"", key.str()),
                       suggest(key.str(), names));
    } else {
      document.top.entries.push_back(reader.entry(key, node));
    }
  }
  std::ranges::stable_sort(document.layers, {}, [](const Table& layer) { return layer.where.line; });
  return document;
}

std::optional<Value> read_toml_value(const std::string& text, const Location& where) {
  if (line_of_endless_key(text)) return {};
  try {
    const toml::table root = toml::parse("value = " + text);
    if (root.size() != 1) return {};
    return Reader{.fixed = where}.value(*root.get("value"), text);
  } catch (const toml::parse_error&) {
    return {};
  }
}

}  // namespace esker
