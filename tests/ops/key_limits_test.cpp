// Every number of a recipe at and just past its limits: the heights are finite, or the error names the key.
#include <gtest/gtest.h>

#include <set>

#include "city/inventory.h"
#include "engine/bake_cache.h"
#include "engine/layer.h"
#include "formats/heightmap.h"
#include "ops/drawer.h"
#include "ops/planet_land.h"
#include "ops/registry.h"
#include "recipe/document.h"
#include "recipe/planet.h"
#include "recipe/tables.h"
#include "recipe/world.h"
#include "support/files.h"
#include "support/recipes.h"

namespace esker::test {
namespace TEST_FILE {

using namespace drawing;

// At their upper limits these take a second or more, however small the rest is.
const std::set<std::string> kSlow{"deposition.particles", "ocean.bake", "path.points", "city.radius"};

struct Trial {
  Value value;
  bool allowed = true;  // By the key's own limits.
  bool upper = false;
};

// The first or last number of `value`, and then all of them, at each limit; then past it, and not finite.
void add_extreme_numbers(const Parameter& key, const Value& value, std::vector<Trial>& trials) {
  const auto with = [&](double number, bool last) {
    Value changed = value;
    std::vector<double*> numbers;
    for_each_number(changed, [&](double& each) { numbers.push_back(&each); });
    *(last ? numbers.back() : numbers.front()) = number;
    return changed;
  };
  for (const bool upper : {false, true}) {
    const double limit = upper ? key.limits.high : key.limits.low;
    const double outward = upper ? HUGE_VAL : -HUGE_VAL;
    trials.push_back({with(limit, upper), true, upper});
    if (key.shape != Shape::single) {
      Value all = value;
      for_each_number(all, [&](double& each) { each = limit; });
      trials.push_back({all, true, upper});
    }
    const double past = key.type == Type::integer ? limit + (upper ? 1 : -1) : std::nextafter(limit, outward);
    for (const double number : {past, outward, std::nan("")}) trials.push_back({with(number, upper), false});
  }
}

std::vector<Trial> trials_of(const Parameter& key, Drawer& drawer) {
  std::vector<Trial> trials;
  if (is_numeric(key)) add_extreme_numbers(key, drawer.value(key), trials);
  const bool of_rows = key.shape == Shape::rows || key.shape == Shape::lines;
  if (key.shape != Shape::list && !of_rows) return trials;
  const auto [fewest, most] = key.count;
  for (const double count : {fewest - 1, fewest, most, most + 1}) {
    constexpr double kTooSlowToDraw = 30'000;  // cli/limits_test.cpp tries so many strokes.
    if (count < 0 || (key.name == "strokes" && count > kTooSlowToDraw)) continue;
    const Value items = of_rows ? drawer.rows(key, int(count)) : drawer.list(key, int(count));
    trials.push_back({items, count >= fewest && count <= most, count == most});
  }
  if (!of_rows) return trials;
  const auto [shortest, longest] = key.row_length;
  for (const double length : {shortest - 1, shortest, longest, longest + 1}) {
    Value rows = drawer.value(key);
    for (Value& row : std::get<Value::List>(rows.data)) {
      auto& items = std::get<Value::List>(row.data);
      items.resize(std::size_t(length), Value(items.back()));
    }
    trials.push_back({rows, length >= shortest && length <= longest});
  }
  return trials;
}

// One key a line, so that an error points at one key.
std::string lines_of(const Table& table) {
  std::string text;
  for (const Entry& entry : table.entries) text += entry.key + " = " + to_text(entry.value) + "\n";
  return text;
}

bool names(const InputError& error, const std::string& key) {
  if (error.where().source && line_at(error.where()).starts_with(key + " = ")) return true;
  const std::string words = " " + error.cause() + " " + error.hint().text + " ";
  const auto has = [&](const std::string& word) { return words.find(word) != std::string::npos; };
  return has('"' + key + '"') || (key.size() > 4 && (has(" " + key + " ") || has(" " + key + ",")));
}

void expect_finite(const std::string& text) {
  static const auto bakes = std::make_shared<BakeCache>(std::size_t(128) << 20);  // Many keys change no bake.
  const Terrain terrain(parse_recipe(text, "test.toml", {}), ops::registry(), {}, bakes);
  const Grid& grid = terrain.world().grid;
  const auto expect = [&](const Grid& on, const Window& window) {
    EXPECT_TRUE(all_finite(terrain.heights().read(on, window)));
  };
  if (grid.planet) {
    expect(Grid::of_planet(*grid.planet, 17), {0, 0, 17, 9});
    constexpr Index kFine = (Index(1) << 32) + 1;
    for (const Window window : {Window{0, 0, 9, 5}, {kFine / 2, kFine / 4, 9, 5}}) {
      expect(Grid::of_planet(*grid.planet, kFine), window);
    }
  } else {
    expect(grid, {0, 0, std::min<Index>(grid.columns, 17), std::min<Index>(grid.rows, 17)});
  }
  if (terrain.recipe().tables_of("city").empty()) return;
  for (const city::Building& building : city::take_inventory(terrain).buildings) {
    EXPECT_TRUE(std::isfinite(building.height));
    for (const Vec2 corner : building.footprint.corners) EXPECT_TRUE(std::isfinite(corner.x + corner.y));
  }
}

// `others` are keys whose defaults the tried one may rule out.
void expect_finite_or_named(const std::string& text, const std::string& key, bool allowed,
                            std::span<const Parameter> others = {}) {
  SCOPED_TRACE(text.substr(0, 600));
  try {
    expect_finite(text);
    EXPECT_TRUE(allowed) << key << " is taken past its limits";
  } catch (const InputError& error) {
    const auto named = [&](const Parameter& other) { return names(error, other.name); };
    EXPECT_TRUE(names(error, key) || std::ranges::any_of(others, named)) << key << ": " << error.what();
    EXPECT_TRUE(allowed || error.cause().starts_with('"' + key + "\" must be")) << error.what();
  }
}

// Flat worlds and planets, by their tables' names.
Table small_world(const std::string& kind) {
  if (kind == "planet") return {{{"radius", {}, {1e6}}}};
  return {{{"size", {}, {Value::List{{kSize.x}, {kSize.y}}}}, {"resolution", {}, {17.0}}}};
}

std::string hills_on(const std::string& kind, const Table& world) {
  return "[" + kind + "]\n" + lines_of(world) + R"([[field.patches]]
op = "noise"
type = "smooth"
amplitude = 3
base = -1
[[layer]]
op = "noise"
octaves = 4
)";
}

using OpOnWorld = std::pair<std::string, std::string>;

class EveryKey : public testing::TestWithParam<OpOnWorld> {
 protected:
  EveryKey() {
    Raster hills(41, 21);
    for (Index i = 0; i < hills.window().samples(); ++i) hills.samples()[i] = float(100 * unit(mix(1, i)));
    const Extent extent = covers_planet() ? Extent{{-180, -90}, {360, 180}} : Extent{{}, {8000, 4000}};
    const double spacing = extent.size.x / 40;
    const auto writer = create_heightmap(folder_ / "hills.r32", {41, 21, extent, {spacing, spacing}});
    writer->write(hills.view());
    writer->commit();
  }

  // On a planet, an import is a map of all of it, unless it is a stamp.
  bool covers_planet() const { return kind_ == "planet" && type_.name == "import"; }

  std::string recipe(const Table& layer, const Table& world) const {
    return hills_on(kind_, world) + "[[layer]]\nop = '" + type_.name + "'\n" + lines_of(layer);
  }

  Table smallest() {
    Table layer = drawer_.plainest();
    for (const Parameter& key : type_.parameters) {
      if (key.name == "particles") drawer_.give(layer, key, {key.limits.low});
      if (key.name == "at" && type_.name == "region") drawer_.give(layer, key, {Value::List{{0.0}, {0.0}}});
    }
    return drawer_.completed(layer);
  }

  // The defaults, and each other choice and truth value.
  std::vector<Table> contexts() {
    std::vector<Table> all{smallest()};
    for (const Parameter& key : type_.parameters) {
      if (drawer_.describes_another_file(key)) continue;
      std::vector<Value> values;
      for (const std::string& choice : key.choices) values.push_back({choice});
      if (key.type == Type::boolean) values = {{false}, {true}};
      for (const Value& value : values) {
        if (to_text(value) == to_text(key.default_value)) continue;
        Table layer = smallest();
        drawer_.give(layer, key, value);
        if (to_text(value) == "\"gradient\"") {
          const Parameter& points = *std::ranges::find(type_.parameters, "points", &Parameter::name);
          drawer_.give(layer, points, drawer_.rows(points, 2));
        }
        all.push_back(drawer_.completed(layer));
      }
    }
    return all;
  }

  void try_own_keys(bool slow) {
    std::set<std::string> tried;
    for (const Table& context : contexts()) {
      EXPECT_NO_THROW(expect_finite(recipe(context, small_world(kind_)))) << lines_of(context);
      for (const Parameter& key : type_.parameters) {
        const auto* unmet = unmet_condition(key, context, type_.parameters);
        if (unmet != nullptr && !unmet->choices.empty()) continue;  // Another context makes that choice.
        // The quick run spares some of the pairs of a key and a choice.
        const bool spared = !tried.insert(key.name).second && (key.conditions.empty() || kind_ == "planet");
        for (const Trial& trial : trials_of(key, drawer_)) {
          const bool large = kSlow.contains(type_.name + "." + key.name) || (key.name == "bake" && kind_ == "planet");
          if (slow != (spared || (trial.upper && large))) continue;
          Table layer = context;
          drawer_.give(layer, key, trial.value);
          Table world = small_world(kind_);
          // A bake counts samples along the longer side, so a strip has few.
          if (key.name == "bake" && kind_ != "planet") world.set({"size", {}, {Value::List{{kSize.x}, {8.0}}}});
          expect_finite_or_named(recipe(drawer_.completed(layer), world), key.name, trial.allowed);
        }
      }
    }
    for (const Parameter& key : type_.parameters) EXPECT_TRUE(!is_numeric(key) || tried.contains(key.name)) << key.name;
  }

  const OpType& type_ = *std::ranges::find(ops::registry(), GetParam().first, &OpType::name);
  std::string kind_ = GetParam().second;
  TempFolder folder_;
  Drawer drawer_{type_, (folder_ / "hills.r32").string(), kind_ == "planet"};
};

TEST_P(EveryKey, OfTheOpGivesFiniteHeightsAtItsLimitsAndIsNamedPastThem) { try_own_keys(false); }

TEST_P(EveryKey, DISABLED_OfTheOpGivesFiniteHeightsAtSlowLimitsAndWithEveryChoice) { try_own_keys(true); }

TEST_P(EveryKey, OfAnyLayerGivesFiniteHeightsAtItsLimitsAndIsNamedPastThem) {
  for (const Parameter& key : layer_parameters()) {
    std::vector<Trial> trials = trials_of(key, drawer_);
    for (const std::string& choice : key.choices) trials.push_back({{choice}});
    for (const Trial& trial : trials) {
      Table layer = smallest();
      layer.set({key.name, {}, trial.value});
      expect_finite_or_named(recipe(layer, small_world(kind_)), key.name, trial.allowed);
    }
  }
}

TEST_P(EveryKey, OfTheWorldGivesFiniteHeightsAtItsLimitsAndIsNamedPastThem) {
  const OpType world_type{.name = kind_, .parameters = kind_ == "planet" ? planet_parameters() : world_parameters()};
  Drawer worlds(world_type, "");
  for (const Parameter& key : world_type.parameters) {
    for (const Trial& trial : trials_of(key, worlds)) {
      Table world = small_world(kind_);
      worlds.give(world, key, trial.value);
      expect_finite_or_named(recipe(smallest(), world), key.name, trial.allowed, type_.parameters);
    }
  }
}

std::vector<OpOnWorld> ops_on_worlds() {
  std::vector<OpOnWorld> all;
  for (const OpType& type : ops::registry()) {
    if (type.worlds != Worlds::planets) all.emplace_back(type.name, "world");
    if (type.worlds != Worlds::flat && !erodes_a_planet(type)) all.emplace_back(type.name, "planet");
  }
  return all;
}

INSTANTIATE_TEST_SUITE_P(Registry, EveryKey, testing::ValuesIn(ops_on_worlds()), [](const auto& each) {
  return each.param.first + (each.param.second == "planet" ? "_on_a_planet" : "");
});

TEST(EveryOtherKey, OfTheRecipeGivesFiniteHeightsAtItsLimitsAndIsNamedPastThem) {
  const OpType top{.name = "recipe", .parameters = top_parameters()};
  Drawer drawer(top, "");
  for (const Parameter& key : top.parameters) {
    for (const Trial& trial : trials_of(key, drawer)) {
      const std::string text = lines_of({{{key.name, {}, trial.value}}}) + hills_on("world", small_world("world"));
      if (key.name == "version" && *trial.value.as<double>() > key.limits.high) {
        EXPECT_NE(error_of(text).find("this recipe is version"), std::string::npos);
      } else {
        expect_finite_or_named(text, key.name, trial.allowed);
      }
    }
  }
}

void try_city_keys(bool slow) {
  const TempFolder folder;
  const auto file = folder.write("houses.geojson", R"({"type": "FeatureCollection", "features": [
    {"type": "Feature", "properties": {}, "geometry":
      {"type": "Polygon", "coordinates": [[[1, 1], [1.001, 1], [1, 1.001], [1, 1]]]}},
    {"type": "Feature", "properties": {"building:levels": 2}, "geometry":
      {"type": "Polygon", "coordinates": [[[2, 1], [2.001, 1], [2, 1.001], [2, 1]]]}}]})");
  const OpType type{.name = "city", .parameters = find_table_type("city", {})->parameters()};
  Drawer drawer(type, "");
  const Table read{{{"path", {}, {file.string()}}, {"crs", {}, {std::string("world")}}}};
  const Table town{{{"at", {}, {Value::List{{60.0}, {60.0}}}}, {"radius", {}, {200.0}}, {"block", {}, {125.0}}}};
  for (const std::string kind : {"world", "planet"}) {
    Table world = small_world(kind);
    if (kind == "world") world.set({"size", {}, {400.0}});
    const std::string land = "[" + kind + "]\n" + lines_of(world) + "[[layer]]\nop = 'constant'\n[[city]]\n";
    for (const Parameter& key : type.parameters) {
      for (const Trial& trial : trials_of(key, drawer)) {
        if (slow != (trial.upper && kSlow.contains("city." + key.name))) continue;
        Table city = unmet_condition(key, town, type.parameters) == nullptr ? town : read;
        city.set({key.name, {}, trial.value});
        if (key.name == "radius") city.set({"block", {}, {500.0}});
        expect_finite_or_named(land + lines_of(city), key.name, trial.allowed);
      }
    }
  }
}

TEST(EveryOtherKey, OfACityGivesFiniteBuildingsAtItsLimitsAndIsNamedPastThem) { try_city_keys(false); }

TEST(EveryOtherKey, DISABLED_OfACityGivesFiniteBuildingsAtSlowLimits) { try_city_keys(true); }

}  // namespace TEST_FILE
}  // namespace esker::test
