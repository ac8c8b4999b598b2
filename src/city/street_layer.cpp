#include "city/street_layer.h"

#include <fmt/format.h>

#include "city/keys.h"
#include "city/street_growth.h"
#include "city/town_map.h"
#include "engine/buildings.h"
#include "engine/layer.h"
#include "ops/registry.h"

namespace esker::city {
namespace {

// No town within the limits has nearly so many.
constexpr int kMostKnots = 4096;
constexpr int kMostStreets = 50'000;

struct StreetsOp {
  Vec2 at;
  double radius = 0;
  double block = 0;
  double steepest = 0;
  double grade = 0;
  std::vector<std::int64_t> town_seed;  // Its two halves, since a number holds only 53 bits.
  // These are found by `site`.
  bool planned = false;
  std::vector<Rows> points;
  std::vector<double> widths;

  static constexpr auto name = "streets";
  static constexpr auto summary = "";
  static constexpr Role role = Role::source;
  static constexpr Worlds worlds = Worlds::both;
  static constexpr Hooks hooks{Hook::apply,    Hook::prepare, Hook::footprint, Hook::ready,
                               Hook::features, Hook::site,    Hook::road};

  static void describe(Parameters<StreetsOp>& p) {
    p.place("at", &StreetsOp::at, "");
    p.length("radius", &StreetsOp::radius, "");
    p.length("block", &StreetsOp::block, "");
    p.angle("steepest", &StreetsOp::steepest, "");
    p.number("grade", &StreetsOp::grade, "");
    p.integer("town_seed", &StreetsOp::town_seed, "").within(0, 0x1p32).items(2, 2);
    p.boolean("planned", &StreetsOp::planned, "");
    p.place("points", &StreetsOp::points, "").items(2, kMostKnots).lines(kMostStreets);
    p.length("widths", &StreetsOp::widths, "").items(1, kMostStreets);
  }

  bool seeks_site() const { return !planned; }

  Table site(const Setting& setting, Table keys) const {
    const Town town{.at = at,
                    .radius = radius,
                    .block = block,
                    .steepest = steepest,
                    .seed = Hash(town_seed.at(0)) << 32 | Hash(town_seed.at(1)),
                    .grade = grade};
    const TownMap map(at, setting.planet);
    std::vector<Rows> lines;
    std::vector<double> breadths;
    for (const Street& street : grow_streets(town, TownSurvey(town, setting), setting.progress())) {
      Rows& line = lines.emplace_back(street.knots.size());
      std::ranges::transform(street.knots, line.begin(), [&](Vec2 knot) {
        const Vec2 place = map.ground_at(knot);
        return std::vector{place.x, place.y};
      });
      breadths.push_back(street.width);
    }
    keys.set({"planned", {}, {true}});
    if (lines.empty()) return keys;
    keys.set({"points", {}, detail::Slot<std::vector<Rows>>::to(lines)});
    keys.set({"widths", {}, detail::Slot<std::vector<double>>::to(breadths)});
    return keys;
  }

  Footprint footprint(const Setting& setting) const {
    if (points.empty()) return [](const Block& part) { fill(part.out, 0); };
    return path()->footprint(setting);
  }
  void add_roads(const Setting& setting, std::vector<Road>& roads) const {
    if (!points.empty()) path()->add_roads(setting, roads);
  }
  void prepare(const Setting& setting) {
    if (points.empty()) return;
    roads_ = path();
    roads_->prepare(setting);
  }
  void ready(const Grid& grid, const Progress& progress) const {
    if (roads_) roads_->ready(grid, progress);
  }
  void apply(const Block& part) const { return roads_ ? roads_->apply(part) : fill(part.out, 0); }
  Features features(const FeatureRequest& request) const {
    return roads_ ? roads_->features(request) : Features{FeatureKind::lines, {"width", "shoulder"}};
  }

  // The engine calls these only of a layer that has added roads.
  bool regrades() const { return roads_->regrades(); }
  void regrade(const Block& part) const { roads_->regrade(part); }
  std::optional<double> road_height(std::size_t line, double station) const {
    return roads_->road_height(line, station);
  }
  CutAndFill cut_and_fill(const Grid& grid) const { return roads_->cut_and_fill(grid); }

 private:
  std::unique_ptr<AnyOp> path() const {
    const Table keys{{{"op", {}, {"path"}},
                      {"points", {}, detail::Slot<std::vector<Rows>>::to(points)},
                      {"widths", {}, detail::Slot<std::vector<double>>::to(widths)},
                      {"grade", {}, {grade}}}};
    const OpType& type = op_type_of(keys, ops::registry());
    std::unique_ptr<AnyOp> op = type.create();
    store_arguments(keys, type.parameters, op->members());
    return op;
  }

  std::unique_ptr<AnyOp> roads_;  // Null if the town has no room for a street.
};

Value halves_of(Hash seed) { return detail::Slot<Vec2>::to({double(seed >> 32), double(seed & 0xFFFF'FFFF)}); }

Table layer_of(const CityKeys& keys, const Town& town, const Table& city) {
  Table layer{.where = city.where};
  const auto give = [&](const char* key, const Value& value) {
    layer.set({key, city.place_of(key), {value.data, city.place_of(key)}});
  };
  give("op", {std::string(kStreetsOp)});
  if (city.find("name") != nullptr) give("name", {keys.name});
  give("enabled", {keys.enabled});
  give("at", detail::Slot<Vec2>::to(town.at));
  give("radius", {town.radius});
  give("block", {town.block});
  give("steepest", {town.steepest});
  give("grade", {town.grade});
  give("town_seed", halves_of(town.seed));
  return layer;
}

bool has_text(const Table& table, std::string_view key, const std::string& text) {
  const Entry* entry = table.find(key);
  return entry != nullptr && entry->value.as<std::string>() != nullptr && *entry->value.as<std::string>() == text;
}

}  // namespace

const OpType& streets_op() {
  static const OpType type = op_type<StreetsOp>();
  return type;
}

// Of towns that share a seed it is the first, which lies on the same ground but for the others' streets.
std::size_t street_layer_of(const Town& town, const Recipe& recipe) {
  const auto is_its = [&](const Table& layer) {
    const Entry* seed = layer.find("town_seed");
    return seed != nullptr && to_text(seed->value) == to_text(halves_of(town.seed));
  };
  return std::ranges::find_if(recipe.layers, is_its) - recipe.layers.begin();
}

void add_street_layers(Recipe& recipe) {
  const std::vector<CityKeys> cities = read_city_keys(recipe);
  for (std::size_t i = 0; i < cities.size(); ++i) {
    const CityKeys& keys = cities[i];
    const Table& city = recipe.tables_of("city")[i];
    const auto road =
        std::ranges::find_if(recipe.layers, [&](const Table& layer) { return has_text(layer, "to", keys.name); });
    if (road != recipe.layers.end() && !keys.streets) {
      throw InputError(road->place_of("to"), fmt::format("the city \"{}\" has no streets to lead to", keys.name),
                       keys.at ? "give it streets = true" : "name a town that has `at` and streets = true");
    }
    if (keys.streets) recipe.layers.insert(road, layer_of(keys, town_of(keys, i, recipe), city));
  }
}

}  // namespace esker::city
