// What must hold for every op on a planet.
#include <gtest/gtest.h>

#include <map>

#include "core/maths.h"
#include "core/parallel.h"
#include "core/simd.h"
#include "ops/planet_land.h"
#include "ops/registry.h"
#include "support/recipes.h"

namespace esker::test {
namespace TEST_FILE {

using Type = Parameter::Type;
using Shape = Parameter::Shape;

constexpr Ellipsoid kSphere{1e6, 1e6};

std::string on_planet(const std::string& op, const std::string& keys) {
  return R"(planet = {radius = 1e6}
field.patches = [{op = "noise", type = "smooth", amplitude = 3, base = -1}]
[[layer]]
op = "noise"
octaves = 4
amplitude = 3e4
[[layer]]
op = ")" +
         op + "\"\n" + keys;
}

// Longitudes and latitudes, of which a place takes the first: over the date line, and round each pole.
constexpr std::array<std::array<Vec2, 3>, 3> kSites{{{{{179, 29}, {-165, 38}, {-170, 20}}},
                                                     {{{20, 88}, {150, 80}, {-100, 83}}},
                                                     {{{-180, -89}, {-50, -80}, {70, -84}}}}};

std::string place_for(const Parameter& parameter, std::size_t site, bool two_points) {
  Value::List points;
  for (const Vec2 point : kSites[site]) points.push_back({Value::List{{point.x}, {point.y}}});
  if (two_points) points.pop_back();
  return to_text(parameter.shape == Shape::rows || parameter.shape == Shape::lines ? Value{points} : points[0]);
}

// A value of the parameter's shape, from `low` to `high`.
std::string value_for(const Parameter& parameter, double low, double high) {
  if (parameter.type == Type::field) return "'patches'";
  if (parameter.shape == Shape::single) return to_text({low});
  const Value ends{Value::List{{std::min(low, high)}, {std::max(low, high)}}};
  if (parameter.shape != Shape::rows) return to_text(ends);
  return to_text(
      {Value::List{{Value::List{{std::min(low, high)}, {0.0}}}, {Value::List{{std::max(low, high)}, {9.0}}}}});
}

bool all_finite(const Raster& heights) {
  const Statistics statistics = statistics_of(heights.view());
  return statistics.voids == 0 && std::isfinite(statistics.range.span());
}

class EveryPlanetOp : public testing::TestWithParam<std::string> {
 protected:
  void TearDown() override { cap_simd(""); }

  // With the keys that `given` needs, those that the op then requires, and any place that it takes.
  std::string recipe(const Parameter* given = nullptr, const std::string& value = "", std::size_t site = 0) const {
    std::map<std::string, std::string> keys;
    if (given != nullptr) keys[given->name] = value;
    for (const auto& [key, choices] : given != nullptr ? given->conditions : decltype(given->conditions){}) {
      keys[key] = choices.empty() ? value_for(parameter_named(key), 10, 40) : to_text({choices.back()});
    }
    for (const Parameter& other : type_.parameters) {
      const auto holds = [&](const Parameter::Condition& condition) {
        const bool is_given = keys.contains(condition.key);
        const std::string chosen =
            is_given ? keys[condition.key] : to_text(parameter_named(condition.key).default_value);
        return condition.choices.empty() ? is_given
                                         : std::ranges::any_of(condition.choices, [&](const std::string& choice) {
                                             return to_text({choice}) == chosen;
                                           });
      };
      if (keys.contains(other.name) || !std::ranges::all_of(other.conditions, holds)) continue;
      if (other.type == Type::place) {
        keys[other.name] = place_for(other, site, value == to_text({std::string("gradient")}));
      } else if (other.is_required) {
        keys[other.name] = value_for(other, 10, 40);
      } else if (other.name == "bake") {
        keys[other.name] = "65";
      } else if (other.name == "talus") {
        keys[other.name] = "1";  // Or nothing would slump.
      }
    }
    std::string lines;
    for (const auto& [key, text] : keys) lines.append(key).append(" = ").append(text).append("\n");
    return on_planet(type_.name, lines);
  }

  const Parameter& parameter_named(const std::string& name) const {
    return *std::ranges::find(type_.parameters, name, &Parameter::name);
  }

  // The defaults, each other choice, each plain number that is 0 by default, a reach of 60 km, and a place at each
  // pole.
  std::vector<std::string> recipes() const {
    std::vector<std::string> all{recipe()};
    if (std::ranges::count(type_.parameters, Type::place, &Parameter::type) > 0) {
      all.insert(all.end(), {recipe(nullptr, "", 1), recipe(nullptr, "", 2)});
    }
    for (const Parameter& parameter : type_.parameters) {
      for (const std::string& choice : parameter.choices) {
        if (to_text({choice}) != to_text(parameter.default_value)) all.push_back(recipe(&parameter, to_text({choice})));
      }
      if (parameter.type == Type::number && to_text(parameter.default_value) == to_text({0.0})) {
        all.push_back(recipe(&parameter, "0.3"));
      }
      if (parameter.name == "radius" || parameter.name == "distance" || parameter.name == "width") {
        if (parameter.type == Type::length) all.push_back(recipe(&parameter, "6e4"));
      }
    }
    return all;
  }

  const OpType& type_ = *std::ranges::find(ops::registry(), GetParam(), &OpType::name);
};

TEST_P(EveryPlanetOp, GivesTheSameBitsForAnyWindowThreadsAndTarget) {
  int turn = 0;
  std::size_t team = 0;
  for (const std::string& text : recipes()) {
    SCOPED_TRACE(text);
    const Surface heights = load(text).heights();
    cap_simd("");
    std::vector<std::pair<Grid, Raster>> readings;  // The last that was read comes first.
    for (const Index columns : {Index(300), (Index(1) << 24) + 1}) {
      const Grid grid = Grid::of_planet(kSphere, columns);
      const Window whole{columns - 280, columns > 300 ? grid.rows / 3 : -5, 300, 30};
      EXPECT_TRUE(all_finite(readings.emplace(readings.begin(), grid, heights.read(grid, whole))->second));
    }
    for (const std::string& target : available_simd()) {
      cap_simd(target);
      const auto draw = [&](Index count) { return Index(mix(0, ++turn) % Hash(count)); };
      with_threads(std::array{1, 2, 7}[team++ % 3], [&] {
        // What an op prepares must agree too; its defaults stand for the rest.
        const Surface again = text == recipe() ? load(text).heights() : heights;
        for (const auto& [grid, expected] : readings) {
          const Window whole = expected.window();
          for (const Index width : {Index(1), 2 + draw(16), 18 + draw(270)}) {
            const Window part{whole.column + draw(whole.width - width), whole.row + draw(15), width, 1 + draw(15)};
            EXPECT_TRUE(same_bits(again.read(grid, part).view(), expected.view().crop(part))) << target;
          }
        }
      });
    }
  }
}

// These are told by the compass, which at a pole is that of each column's own meridian.
bool is_a_direction(const std::string& recipe) {
  return recipe.find("\"aspect\"") != std::string::npos || recipe.find("axis = ") != std::string::npos;
}

TEST_P(EveryPlanetOp, AgreesAcrossTheDateLineAndAtEachPole) {
  for (const std::string& text : recipes()) {
    SCOPED_TRACE(text);
    const Surface heights = load(text).heights();
    for (const Index columns : {Index(65), Index(1000), (Index(1) << 32) + 1}) {
      const Grid grid = Grid::of_planet(kSphere, columns);
      const auto read = [&](const Window& window) { return heights.read(grid, window); };
      for (const Index row : {Index(0), grid.rows / 3, grid.rows - 20}) {
        EXPECT_TRUE(same_bits(read({0, row, 1, 20}).view(), read({columns - 1, row, 1, 20}).view())) << columns;
      }
      if (is_a_direction(text)) continue;
      for (const Index pole : {Index(0), grid.rows - 1}) {
        Range range = statistics_of(read({0, pole, 40, 1}).view()).range;
        range.include(statistics_of(read({columns / 3, pole, 40, 1}).view()).range);
        EXPECT_EQ(range.low, range.high) << columns;
      }
    }
  }
}

TEST_P(EveryPlanetOp, GivesTheSameFiniteBitsForAnyWindowAtEachPoleAndAFiniteErrorBound) {
  for (const std::string& text : recipes()) {
    SCOPED_TRACE(text);
    const Surface heights = load(text).heights();
    const Surface again = load(text).heights();
    for (const Index columns : {Index(300), (Index(1) << 18) + 1}) {
      const Grid grid = Grid::of_planet(kSphere, columns);
      for (const Index pole : {Index(0), grid.rows - 1}) {
        const Window whole{columns - 12, pole - 8, 24, 17};
        const Window part{columns - 3, pole - 2, 7, 6};
        const Raster expected = heights.read(grid, whole);
        EXPECT_TRUE(all_finite(expected));
        EXPECT_TRUE(same_bits(again.read(grid, part).view(), expected.view().crop(part))) << columns;
        EXPECT_TRUE(all_finite(heights.error_bound().read(grid, part)));
      }
    }
  }
}

// A map whose own edges lie elsewhere shows the date line as any other meridian, so a seam would be a step that has no
// like beside it.
TEST_P(EveryPlanetOp, StepsNoMoreAcrossTheDateLineThanBesideIt) {
  for (const std::string& text : recipes()) {
    SCOPED_TRACE(text);
    const Grid grid{{{172.1, -88}, {16, 176}}, 33, 89, false, kSphere};
    const Raster z = load(text).heights().read(grid, grid.whole());
    double across = 0;
    double beside = 0;
    for (Index c = 0; c + 1 < grid.columns; ++c) {
      double steps = 0;
      for (Index r = 0; r < grid.rows; ++r) steps += std::abs(z(c + 1, r) - z(c, r));
      double& largest = grid.x(c) < 180 && grid.x(c + 1) > 180 ? across : beside;
      largest = std::max(largest, steps);
    }
    EXPECT_LE(across, 1.5 * beside);
  }
}

std::vector<std::string> planet_ops_without_files() {
  std::vector<std::string> names;
  for (const OpType& type : ops::registry()) {
    const bool reads_file = std::ranges::count(type.parameters, Type::file, &Parameter::type) > 0;
    if (type.worlds != Worlds::flat && !reads_file && !erodes_a_planet(type)) names.push_back(type.name);
  }
  return names;
}

INSTANTIATE_TEST_SUITE_P(PlanetRegistry, EveryPlanetOp, testing::ValuesIn(planet_ops_without_files()),
                         [](const auto& op) { return op.param; });

TEST(PlanetOps, EveryOtherOpSaysThatItCannotAndPointsToRegions) {
  for (const OpType& type : ops::registry()) {
    if (type.worlds != Worlds::flat) continue;
    const std::string error = error_of(on_planet(type.name, ""));
    EXPECT_NE(error.find(type.name + " cannot run on a whole planet"), std::string::npos) << error;
    EXPECT_NE(error.find("[[region]]"), std::string::npos) << error;
  }
}

Raster read_planet(const std::string& layers, const Grid& grid) {
  return load("planet = {radius = 1e6}\nlayer = [" + layers + "]").heights().read(grid, grid.whole());
}

TEST(PlanetOps, LatitudeIsInDegreesOnBothProjectionsAndMasksABelt) {
  const Grid grid = Grid::of_planet(kSphere, 73);
  const Raster degrees = read_planet("{op = 'latitude'}", grid);
  const Raster belt = read_planet("{op = 'latitude', between = [62, 90], feather = 0}", grid);
  const Grid square{{{-180, -180}, {360, 360}}, 37, 37, false, kSphere, true};
  const Raster mercator = read_planet("{op = 'latitude'}", square);
  for (Index r = 0; r < grid.rows; ++r) {
    EXPECT_NEAR(degrees.view()(7, r), 90 - 5 * double(r), 1e-5);
    EXPECT_EQ(belt.view()(7, r), r <= 5 ? 1 : 0);
    EXPECT_NEAR(mercator.view()(7, r), maths::degrees(std::atan(std::sinh(maths::kPi * (1 - double(r) / 18)))), 1e-4);
  }
}

TEST(PlanetOps, GroundThatRisesEvenlyNorthwardHasOneSlopeOnBothProjections) {
  const double expected = maths::degrees(std::atan(1000 / kSphere.metres_a_degree()));
  for (const bool mercator : {false, true}) {
    const Grid grid{{{0, -80}, {10, 160}}, 11, 161, false, kSphere, mercator};
    const Raster slope =
        read_planet("{op = 'latitude'}, {op = 'remap', from = [-90, 90], to = [-9e4, 9e4]}, {op = 'slope'}", grid);
    for (Index r = 0; r < grid.rows; ++r) EXPECT_NEAR(slope.view()(5, r), expected, 2e-3);
  }
}

TEST(PlanetOps, SlopeMatchesRiseOverDistanceThroughSpace) {
  const std::string hills = "{op = 'noise', type = 'smooth', amplitude = 1e5}";
  const Grid grid{{{0, -80}, {1, 160}}, 5, 641, false, kSphere};
  const Raster heights = read_planet(hills, grid);
  const Raster slope = read_planet(hills + ", {op = 'slope'}", grid);
  const auto gradient = [&](Index r, Index east, Index south) {
    const Vec3 run = kSphere.position({grid.x(2 + east), grid.y(r + south)}) -
                     kSphere.position({grid.x(2 - east), grid.y(r - south)});
    return (heights.view()(2 + east, r + south) - heights.view()(2 - east, r - south)) / length(run);
  };
  for (Index r = 1; r + 1 < grid.rows; ++r) {
    EXPECT_NEAR(slope.view()(2, r), maths::degrees(std::atan(std::hypot(gradient(r, 1, 0), gradient(r, 0, 1)))), 0.02);
  }
}

TEST(PlanetOps, OneFaultRaisesACapByItsStepAndKeepsTheMeanLevel) {
  const Grid grid = Grid::of_planet(kSphere, 257);
  const Raster heights = read_planet("{op = 'faults', count = 1, first = 100, width = 0}", grid);
  EXPECT_NEAR(statistics_of(heights.view()).range.span(), 100, 1e-4);
  double total = 0;
  double area = 0;
  for (Index r = 0; r < grid.rows; ++r) {
    const double weight = maths::direction_degrees(grid.y(r)).x;
    for (Index c = 1; c < grid.columns; ++c) total += weight * heights.view()(c, r);
    area += weight * double(grid.columns - 1);
  }
  EXPECT_NEAR(total / area, 0, 0.5);
}

}  // namespace TEST_FILE
}  // namespace esker::test
