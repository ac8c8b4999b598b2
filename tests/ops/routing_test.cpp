// Roads that find their way, and engineered roads' banks, pads, bridges and culverts.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <queue>

#include "engine/bake_cache.h"
#include "engine/deferred.h"
#include "ops/formula.h"
#include "ops/land.h"
#include "support/shared_bakes.h"
#include "targets/scenery.h"

namespace esker::test {
namespace TEST_FILE {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;
using Line = std::vector<Vec3>;

const std::string kRivers = "[[layer]]\nop = 'rivers'\nbake = 129\nthreshold = 0.003\nwidth = 120\n";

std::string world(int side, double spacing = 2, const std::string& keys = "") {
  return fmt::format("world = {{size = {}, spacing = {}{}}}\n[[layer]]\nop = 'constant'\n", side, spacing, keys);
}
std::string drawn(const std::string& points, const std::string& keys = "", const std::string& name = "road") {
  return fmt::format("[[layer]]\nop = 'path'\nname = '{}'\npoints = {}\n{}\n", name, points, keys);
}
std::string routed(const std::string& points, const std::string& keys = "") {
  return drawn(points, "route = true\n" + keys);
}
std::string pad(Vec2 at, const std::string& keys = "") {
  return fmt::format("[[layer]]\nop = 'flatten'\nname = 'pad'\nat = [{}, {}]\nradius = 25\n{}\n", at.x, at.y, keys);
}

Raster whole(const Terrain& terrain, const Surface& surface) {
  return surface.read(terrain.world().grid, terrain.world().grid.whole());
}
Line line_of(const Terrain& terrain, const std::string& name = "road") {
  return terrain.features(name, Extent{{-1e6, -1e6}, {2e6, 2e6}})->items.at(0).parts.at(0);
}
std::vector<Line> marks(const Terrain& terrain, const std::string& kind) {
  const auto all = terrain.features("road", {});
  const auto place = std::size_t(std::ranges::find(all->properties, kind) - all->properties.begin());
  std::vector<Line> lines;
  for (const Feature& item : all->items) {
    if (item.values.at(place) == 1) lines.push_back(item.parts[0]);
  }
  return lines;
}
double run(Vec3 a, Vec3 b) { return length((a - b).ground()); }

double length_of(const Line& line) {
  double sum = 0;
  for (std::size_t i = 1; i < line.size(); ++i) sum += run(line[i], line[i - 1]);
  return sum;
}

// Its points, every `step` metres.
Line paced(const Line& line, double step) {
  Line points;
  double station = 0;
  for (std::size_t i = 1; i < line.size(); ++i) {
    const double metres = run(line[i], line[i - 1]);
    while (step * double(points.size()) < station + metres) {
      points.push_back(line[i - 1] + (line[i] - line[i - 1]) * ((step * double(points.size()) - station) / metres));
    }
    station += metres;
  }
  return points;
}

double steepest(const Line& line) {
  double most = 0;
  for (std::size_t i = 1; i < line.size(); ++i) {
    most = std::max(most, std::abs(line[i].z - line[i - 1].z) / run(line[i], line[i - 1]));
  }
  return most;
}

// Of the circles through points that are `step` metres apart.
double least_radius(const Line& line, double step = 3) {
  const Line p = paced(line, step);
  double least = HUGE_VAL;
  for (std::size_t i = 2; i < p.size(); ++i) {
    const double area = std::abs(cross((p[i] - p[i - 1]).ground(), (p[i] - p[i - 2]).ground()));
    least = std::min(least, run(p[i], p[i - 1]) * run(p[i - 1], p[i - 2]) * run(p[i], p[i - 2]) / (2 * area));
  }
  return least;
}

// The line, at a raster's heights.
Line draped(Line line, const Raster& land, const Grid& grid) {
  for (Vec3& point : line) {
    const double x = grid.column_at(point.x) - double(land.window().column);
    const double y = grid.row_at(point.y) - double(land.window().row);
    const auto along = [&](Index r) {
      return std::lerp<double>(land(Index(x), r), land(Index(x) + 1, r), x - std::floor(x));
    };
    point.z = std::lerp(along(Index(y)), along(Index(y) + 1), y - std::floor(y));
  }
  return line;
}

// The level that water would rise to, by a priority flood from the edges. It passes freely along each of `pipes`,
// between the lowest ground near its two ends.
Raster flooded(const Raster& land, const Grid& grid, const std::vector<Line>& pipes = {}) {
  const Index width = land.width();
  const auto mouth = [&](Vec3 end, double metres) {
    const auto reach = Index(std::ceil(metres / grid.spacing().x));
    const Window near =
        overlap(Window{std::lround(grid.column_at(end.x)), std::lround(grid.row_at(end.y)), 1, 1}.grown({reach, reach}),
                land.window());
    Index lowest = -1;
    for (Index i = 0; i < near.samples(); ++i) {
      const Index k =
          (near.row - land.window().row + i / near.width) * width + near.column - land.window().column + i % near.width;
      if (lowest < 0 || land.samples()[k] < land.samples()[lowest]) lowest = k;
    }
    return lowest;
  };
  std::multimap<Index, Index> inlets;  // By outlet.
  for (const Line& pipe : pipes) inlets.emplace(mouth(pipe.back(), 2), mouth(pipe.front(), 4));
  Raster level(land.window(), HUGE_VALF);
  std::priority_queue<std::pair<float, Index>, std::vector<std::pair<float, Index>>, std::greater<>> open;
  const auto reach = [&](Index i, float from) {
    if (level.samples()[i] == HUGE_VALF) open.emplace(level.samples()[i] = std::max(from, land.samples()[i]), i);
  };
  for (Index i = 0; i < land.window().samples(); ++i) {
    if (i % width == 0 || i % width == width - 1 || i < width || i / width == land.height() - 1) reach(i, -HUGE_VALF);
  }
  while (!open.empty()) {
    const auto [height, i] = open.top();
    open.pop();
    for (Index r = std::max<Index>(i / width - 1, 0); r < std::min(i / width + 2, land.height()); ++r) {
      for (Index c = std::max<Index>(i % width - 1, 0); c < std::min(i % width + 2, width); ++c) {
        reach(r * width + c, height);
      }
    }
    for (auto [pipe, end] = inlets.equal_range(i); pipe != end; ++pipe) reach(pipe->second, height);
  }
  return level;
}

// The deepest water that stands on `land` above where it stood without the road.
double deepest_pond(const Raster& land, const Raster& level, const Raster& level_before) {
  float most = 0;
  for (std::size_t i = 0; i < land.samples().size(); ++i) {
    most = std::max(most, level.samples()[i] - std::max(land.samples()[i], level_before.samples()[i]));
  }
  return most;
}

double hills(double x, double y) { return 22 * std::sin(x / 60 + 1) + 18 * std::cos(y / 50) + x / 9; }
// It drains south, along x = 200.
double valley(double x, double y) { return 0.15 * std::hypot(x - 200, 10) + 0.03 * y; }

TEST(Routing, OnLevelGroundARoadIsStraight) {
  const Line line = line_of(load(world(1000) + routed("[[100, 200], [900, 800]]")));
  EXPECT_NEAR(length_of(line), 1000, 0.01);
  EXPECT_EQ(line.front().ground(), (Vec2{100, 200}));
  EXPECT_LT(length(line.back().ground() - Vec2{900, 800}), 1e-9);
}

// To rise by 160 m at 0.1 takes 1,600 m.
TEST(Routing, APlaneIsClimbedInSwitchbacksOfTheLengthThatTheGradeNeeds) {
  const Terrain terrain =
      load_with_formula([](double, double y) { return 0.4 * y; }, world(600) + routed("[[300, 100], [300, 500]]"));
  const Line line = line_of(terrain);
  EXPECT_NEAR(line.front().z, 40, 0.01);
  EXPECT_NEAR(line.back().z, 200, 0.01);
  EXPECT_GT(length_of(line), 1600);
  EXPECT_LT(length_of(line), 1600 * 1.25);
  EXPECT_LT(steepest(line), 0.1001);
  EXPECT_GT(least_radius(line), 16);
  EXPECT_LT(least_radius(line), 24);

  // No bank between two legs is steeper than asked, and none is deeper than the limit.
  const Raster land = whole(terrain, terrain.heights());
  EXPECT_LT(steepest(draped(paced(line, 4), land, terrain.world().grid)), 0.102);
  double slope = 0;
  double depth = 0;
  for (Index r = 1; r + 1 < land.height(); ++r) {
    for (Index c = 1; c + 1 < land.width(); ++c) {
      slope = std::max<double>(slope, std::hypot(land(c + 1, r) - land(c - 1, r), land(c, r + 1) - land(c, r - 1)) / 4);
      depth = std::max(depth, std::abs(land(c, r) - 0.4 * terrain.world().grid.y(r)));
    }
  }
  EXPECT_NEAR(slope, std::tan(37 * std::numbers::pi / 180), 0.04);
  EXPECT_LT(depth, 13);
}

TEST(Routing, ItKeepsItsKeysAndPassesItsWaypointsAndPins) {
  const Terrain terrain =
      load_with_formula(hills, world(600) + routed("[[50, 60], [320, 400, 30], [550, 100]]",
                                                   "grade = 0.07\nradius = 25\nearthwork = 10\nwidth = 4"));
  const Line line = line_of(terrain);
  EXPECT_LT(steepest(line), 0.07001);
  EXPECT_GT(least_radius(line), 25);
  for (const Vec3 point : line) ASSERT_LT(std::abs(point.z - hills(point.x, point.y)), 10.2);
  const Vec3 nearest = std::ranges::min(paced(line, 0.25), {}, [](Vec3 point) { return run(point, {320, 400, 0}); });
  EXPECT_LT(run(nearest, {320, 400, 0}), 25.0 / 4);
  EXPECT_NEAR(nearest.z, 30, 0.3);
}

TEST(Routing, ARoadMeetsPadsAtTheirHeightsInEitherOrder) {
  const std::string pads = pad({500, 420}) + "[[layer]]\nop = 'flatten'\nat = [300, 250]\nradius = 30\nheight = 32\n";
  const std::string points = "[[100, 80], [300, 250], [500, 420]]";
  for (const std::string& road : {routed(points), drawn(points, "bank = 35\ngrade = 0.25")}) {
    const Raster bare = build_with_formula(hills, world(600) + pads);
    const Raster land = build_with_formula(hills, world(600) + pads + road);
    EXPECT_TRUE(same_bits(build_with_formula(hills, world(600) + road + pads).view(), land.view()));
    EXPECT_GT(largest_difference(land.view(), bare.view()), 1);
    const auto on_pads = [&](double c, double r, double z) {
      const bool on = length(Vec2{c, r} * 2 - Vec2{500, 420}) < 24 || length(Vec2{c, r} * 2 - Vec2{300, 250}) < 29;
      return on ? std::abs(z - height_at(bare, Index(c), Index(r))) : 0;
    };
    EXPECT_LT(largest(land, on_pads), 0.02) << road;
  }
}

TEST(Routing, ARoadCrossesAndJoinsOthersAtTheirHeights) {
  const std::string others =
      drawn("[[20, 300], [580, 300]]", "", "across") + drawn("[[20, 520], [580, 520]]", "", "end");
  const std::string road = routed("[[200, 60], [380, 520]]");
  for (const std::string& roads : {others + road, road + others}) {
    const Terrain terrain = load_with_formula([](double x, double y) { return hills(x, y) / 2; }, world(600) + roads);
    const Raster land = whole(terrain, terrain.heights());
    for (const char* name : {"road", "across", "end"}) {
      const Line line = paced(line_of(terrain, name), 4);
      const Line laid = draped(line, land, terrain.world().grid);
      EXPECT_LT(steepest(laid), 0.105) << name;
      for (std::size_t i = 0; i < line.size(); ++i) ASSERT_NEAR(laid[i].z, line[i].z, 0.2) << name << i;
    }
  }
}

TEST(Routing, BanksLieAtTheirAngleUntilTheyMeetTheGround) {
  for (const double degrees : {20, 37, 60}) {
    for (const double height : {-9, 9}) {
      const Raster land =
          build_with_formula([](double, double) { return 0; },
                             world(128, 1) + drawn(fmt::format("[[-50, 64, {0}], [180, 64, {0}]]", height),
                                                   fmt::format("bank = {}", degrees)));
      const auto error = [&](double, double y, double z) {
        const double fall = std::max(std::abs(y - 64) - 4, 0.0) * std::tan(degrees * std::numbers::pi / 180);
        return std::abs(z - std::copysign(std::max(9 - fall, 0.0), height));
      };
      EXPECT_LT(largest(land, error), 0.01) << degrees << " " << height;
    }
  }
}

TEST(Routing, AnEmbankmentAcrossADryValleyHasOneCulvertAndDamsNothing) {
  const std::string road = drawn("[[40, 200], [360, 200]]", "bank = 34\ngrade = 0.05");
  const Terrain terrain = load_with_formula(valley, world(400) + road);
  const std::vector<Line> culverts = marks(terrain, "culvert");
  ASSERT_EQ(culverts.size(), 1);
  EXPECT_TRUE(marks(terrain, "bridge").empty());
  for (const Vec3 end : culverts[0]) {
    EXPECT_NEAR(end.x, 200, 4);
    EXPECT_NEAR(end.z, valley(end.x, end.y), 0.7);
  }
  EXPECT_GT(culverts[0].front().y, 204);
  EXPECT_LT(culverts[0].back().y, 196);

  const Grid& grid = terrain.world().grid;
  const Raster land = whole(terrain, terrain.heights());
  const Raster bare = build_with_formula(valley, world(400));
  EXPECT_GT(deepest_pond(land, flooded(land, grid), bare), 5);
  EXPECT_LT(deepest_pond(land, flooded(land, grid, culverts), bare), 0.05);

  // The engine's own water runs as it did, whatever is laid after the road.
  const std::string later = "[[layer]]\nop = 'constant'\nopacity = 0.01\n";
  for (const std::string op : {"water", "flow"}) {
    const std::string field = fmt::format("[[field.wet]]\nop = '{}'\nbake = 101\n", op);
    const auto wet = [&](const std::string& layers) {
      const Terrain made = load_with_formula(valley, world(400) + layers + field);
      return whole(made, made.field("wet"));
    };
    EXPECT_TRUE(same_bits(wet(road).view(), wet("").view())) << op;
    EXPECT_LT(largest_difference(wet(road + later).view(), wet(later).view()), 2e-3) << op;
  }
}

// Its pond would reach 250 m upstream before it was 0.25 m deep.
TEST(Routing, AChannelThatBarelyFallsHasItsCulvert) {
  const auto channel = [](double x, double y) { return std::min(0.2 * std::abs(x - 200), 3.0) + 0.001 * y; };
  const Terrain terrain = load_with_formula(channel, world(400) + drawn("[[140, 200, 3], [260, 200, 3]]", "bank = 34"));
  const std::vector<Line> culverts = marks(terrain, "culvert");
  ASSERT_EQ(culverts.size(), 1);
  for (const Vec3 end : culverts[0]) EXPECT_NEAR(end.x, 200, 2);
  EXPECT_GT(culverts[0].front().y, 204);
  EXPECT_LT(culverts[0].back().y, 196);
}

TEST(Routing, ARiverIsBridgedOnceAndSquarelyInEitherOrder) {
  const std::string road = routed("[[150, 40], [260, 240]]");
  const Terrain bare = load_with_formula(valley, world(400) + kRivers);
  const Terrain terrain = load_with_formula(valley, world(400) + road + kRivers);
  EXPECT_EQ(line_of(load_with_formula(valley, world(400) + kRivers + road)), line_of(terrain));
  const std::vector<Line> bridges = marks(terrain, "bridge");
  ASSERT_EQ(bridges.size(), 1);
  const Vec2 span = (bridges[0].back() - bridges[0].front()).ground();
  EXPECT_GT(std::abs(span.x), std::abs(span.y));
  EXPECT_LT((bridges[0].front().x - 200) * (bridges[0].back().x - 200), 0);
  const Raster water = whole(terrain, terrain.field("water"));
  const Raster before = whole(bare, bare.field("water"));
  EXPECT_EQ(
      largest(water, [&](double c, double r, double z) { return height_at(before, Index(c), Index(r)) > 0 ? 0 : z; }),
      0);
  EXPECT_TRUE(terrain.features("lakes", {})->items.empty());

  // An engine gets one road, and not its marks as well.
  const Grid& grid = terrain.world().grid;
  const Scenery scenery = scenery_of(terrain, grid, grid.whole(), {});
  ASSERT_EQ(scenery.roads.size(), 1);
  EXPECT_NEAR(length_of(scenery.roads[0].points), length_of(line_of(terrain)), 0.5);
}

TEST(Routing, ItGoesRoundAWideBayAndBridgesANarrowSound) {
  const auto bay = [](double x, double y) { return std::min(3.0, 0.05 * (std::hypot(x - 500, y - 500) - 200)); };
  const std::string recipe = world(1000, 4, ", sea_level = 0") + routed("[[200, 500], [800, 500]]");
  for (const Vec3 point : line_of(load_with_formula(bay, recipe))) ASSERT_GT(bay(point.x, point.y), -0.3);

  const Terrain terrain =
      load_with_formula([](double x, double) { return std::min(3.0, 0.2 * (std::abs(x - 500) - 30)); }, recipe);
  const std::vector<Line> bridges = marks(terrain, "bridge");
  ASSERT_EQ(bridges.size(), 1);
  EXPECT_NEAR(length_of(bridges[0]), 60 + 8, 5);
  for (const Vec3 point : bridges[0]) EXPECT_GT(point.z, 0.99);
}

std::string error_with(const Formula& ground, const std::string& toml) {
  try {
    load_with_formula(ground, toml);
  } catch (const InputError& error) {
    return error.what();
  }
  return "";
}

TEST(Routing, NoPossibleRouteIsAnErrorThatNamesTheLeg) {
  const std::string road = routed("[[60, 60], [100, 300], [400, 400]]");
  const auto names_leg = AllOf(StartsWith("test.toml:7:10: error: no route from point 2 to point 3"));
  const auto mesa = [](double x, double y) { return std::hypot(x - 400, y - 400) < 60 ? 80 : 0; };
  EXPECT_THAT(error_with(mesa, world(600) + road), AllOf(names_leg, HasSubstr(R"(raise "grade" or "earthwork")")));
  const auto island = [](double x, double y) { return std::abs(std::hypot(x - 400, y - 400) - 130) < 70 ? -40 : 2; };
  EXPECT_THAT(error_with(island, world(600, 2, ", sea_level = 0") + road), AllOf(names_leg, HasSubstr("water")));
  EXPECT_THAT(error_with(mesa, world(600) + routed("[[60, 60], [100, 300], [400, 400]]", "grade = 0")), names_leg);
  EXPECT_THAT(error_with(mesa, world(600) + routed("[[[60, 60], [100, 300]], [[100, 300], [400, 400]]]")),
              HasSubstr("line 2: no route from point 1 to point 2"));
  EXPECT_THAT(error_with(mesa, world(600) + routed("[[60, 60], [100, 300]]", "radius = 3")),
              AllOf(StartsWith("test.toml:9:10"), HasSubstr("at least the width")));
}

// A cliff parts two plains, each with more to try than the limit.
TEST(Routing, TheSearchGivesUpAtItsLimitOfSteps) {
  const auto cliff = [](double x, double) { return x > 800 ? 80 : 0; };
  EXPECT_THAT(error_with(cliff, world(1600, 4) + routed("[[500, 800], [1100, 800]]")),
              AllOf(HasSubstr("no route from point 1 to point 2"), HasSubstr("limit of 300000 steps from each end")));
}

// The slot is too narrow for the search's survey to show its depth, and lies across the straight way.
TEST(Routing, ItSearchesAgainWhereACloserSurveyShowsTooDeepAFill) {
  const auto slot = [](double x, double y) { return std::abs(x - 203.5) < 2.6 && std::abs(y - 200) < 12 ? -30 : 0; };
  const Line line = line_of(load_with_formula(slot, world(400, 1) + routed("[[50, 200], [350, 200]]")));
  for (const Vec3 point : paced(line, 0.5)) ASSERT_LT(std::abs(point.z - slot(point.x, point.y)), 13);
}

const std::string kHills =
    "world = {size = 800, resolution = 101}\n[[layer]]\nop = 'noise'\nwavelength = 600\namplitude = 90\n";
const std::string kRoad = routed("[[100, 100], [700, 650]]");

TEST(Routing, OnlyLaterLayersMayUseItAsAField) {
  const std::string bumps = "[[layer]]\nop = 'noise'\nwavelength = 30\namplitude = 1\nmask = '!road'\n";
  EXPECT_THAT(error_of(kHills + bumps + kRoad),
              AllOf(StartsWith("test.toml:10:"), HasSubstr("finds its place on the layers before it")));
  EXPECT_THAT(error_of(kHills + "[[field.a]]\nop = 'path'\nroute = true\npoints = [[0, 0], [99, 99]]"),
              HasSubstr("make it a [[layer]]"));
  // In the second, the road waits for the pad, and so is laid after the layer that it masks.
  for (const std::string& after : {bumps, bumps + pad({700, 650})}) {
    const Terrain terrain = load(kHills + kRoad + after, {.resolution = Resolution{401}});
    const Grid& grid = terrain.world().grid;
    const Line line = paced(line_of(terrain), 4);
    for (const Vec3 point : draped(line, whole(terrain, terrain.field("road")), grid)) ASSERT_GT(point.z, 0.99);
    EXPECT_LT(steepest(draped(line, whole(terrain, terrain.heights()), grid)), 0.104);
  }
}

TEST(Routing, DraftsEditsAndResolutionsShareOneSearch) {
  const auto bakes = std::make_shared<BakeCache>();
  std::atomic<int> searches = 0;
  const Progress counting{
      .on_report = [&](std::string_view stage, double share) { searches += int(stage == "routing" && share == 1); }};
  const auto plan = [&](Recipe recipe) {
    Line line = line_of(Terrain(std::move(recipe), ops::registry(), counting, bakes));
    for (Vec3& point : line) point.z = 0;
    return line;
  };
  const std::string toml = kHills + "[[layer]]\nop = 'rivers'\nbake = 129\nlakes = 'drain'\n" + kRoad;
  Recipe draft = parse_recipe(toml, "test.toml", {});
  defer_terrain(draft, "a dry run", ops::registry(), counting, bakes);
  EXPECT_EQ(searches, 0);
  draft.world.draft_samples = 33;
  const Line line = plan(draft);
  EXPECT_EQ(plan(parse_recipe("\n" + toml + "[[layer]]\nop = 'noise'\nmask = '!road'", "test.toml", {})), line);
  EXPECT_EQ(plan(parse_recipe(toml, "test.toml", {}, {.resolution = Resolution{33}})), line);
  EXPECT_EQ(searches, 1);
}

TEST(Routing, ItWorksOnEveryKindOfWorld) {
  const std::string noise = "[[layer]]\nop = 'noise'\nwavelength = 1000\namplitude = 200\n";
  for (const std::string kind : {"wrap", "endless"}) {
    const Line line = line_of(
        load(fmt::format("world = {{size = 1000, {} = true}}\n", kind) + noise + routed("[[700, 600], [1500, 1300]]")));
    EXPECT_LT(run(line.back(), {1500, 1300, 0}), 1e-6) << kind;
    EXPECT_GT(least_radius(line), 16) << kind;
  }
  // Across the date line, where a degree is 111.3 km north and 111.4 / 2 km east.
  Line line = line_of(load("[planet]\n" + noise + routed("[[179.99, 60], [-179.99, 60.005]]")));
  EXPECT_NEAR(line.back().x, 180.01, 1e-9);
  for (Vec3& point : line) point = {point.x * 55.8e3, point.y * 111.4e3, point.z};
  EXPECT_LT(length_of(line), 3000);
  EXPECT_LT(steepest(line), 0.1005);
  EXPECT_GT(least_radius(line), 16);
}

// From the lowest place in the middle of eroded mountains to a pad on the nearest that is well over 450 m higher.
// A seed whose mountains are too low for that does not count.
void climb_mountains(int seed, int count) {
  for (; count > 0; ++seed) {
    SCOPED_TRACE(seed);
    const SharedBakes bakes;
    const std::string land = fmt::format(
        "seed = {}\nworld = {{size = 6000, spacing = 3}}\n[[layer]]\nop = 'noise'\nwavelength = 5000\n"
        "amplitude = 1500\n[[layer]]\nop = 'erode'\n",
        seed);
    const Terrain mountains = bakes.load(land);
    const Grid& grid = mountains.world().grid;
    const Grid coarse{grid.extent, 513, 513};
    const Raster map = mountains.heights().read(coarse, {32, 32, 449, 449});
    const auto place = [&](Index i) { return coarse.position(32 + i % 449, 32 + i / 449); };
    const Index low = std::ranges::min_element(map.samples()) - map.samples().begin();
    Vec2 top{HUGE_VAL, HUGE_VAL};
    for (Index i = 0; i < map.window().samples(); ++i) {
      const bool high = map.samples()[i] - map.samples()[low] > 480;
      if (high && length(place(i) - place(low)) < length(top - place(low))) top = place(i);
    }
    if (top.x == HUGE_VAL) continue;
    --count;
    const std::string points = fmt::format("[[{}, {}], [{}, {}]]", place(low).x, place(low).y, top.x, top.y);
    const Terrain bare = bakes.load(land + pad(top));
    std::optional<Terrain> found;
    EXPECT_NO_THROW(found = bakes.load(land + routed(points) + pad(top)));
    if (!found) continue;
    const Terrain& terrain = *found;

    const Line line = line_of(terrain);
    Window window;
    for (const Vec3 point : line) {
      window =
          enclosing(window, Window{Index(grid.column_at(point.x)), Index(grid.row_at(point.y)), 1, 1}.grown({50, 50}));
    }
    const Raster before = bare.heights().read(grid, window);
    const Raster after = terrain.heights().read(grid, window);
    Range change;
    for (Index i = 0; i < window.samples(); ++i) {
      change.include({after.samples()[i] - before.samples()[i], after.samples()[i] - before.samples()[i]});
    }
    const std::vector<Line> culverts = marks(terrain, "culvert");
    const double pond = deepest_pond(after, flooded(after, grid, culverts), flooded(before, grid));
    const double on_raster = steepest(draped(paced(line, 6), after, grid));
    const double step = line.back().z - bare.features("pad", {})->items[0].parts[0][0].z;
    fmt::print(
        "seed {}: {:.0f} m up in {:.0f} m, grade {:.4f} ({:.4f} on the raster), radius {:.1f}, cut {:.1f}, "
        "fill {:.1f}, {} culverts, pond {:.2f}, step {:.3f}\n",
        seed, line.back().z - line.front().z, length_of(line), steepest(line), on_raster, least_radius(line),
        -change.low, change.high, culverts.size(), pond, step);
    EXPECT_GT(line.back().z - line.front().z, 450);
    EXPECT_NEAR(step, 0, 0.01);
    EXPECT_LT(steepest(line), 0.1001);
    EXPECT_LT(on_raster, 0.105);
    EXPECT_GT(least_radius(line), 16);
    EXPECT_LT(std::max(-change.low, change.high), 15);
    EXPECT_LT(pond, 1);
  }
}

TEST(Routing, DISABLED_OnTwentySeedsARoadClimbs450MetresToAPadAndDamsNothing) { climb_mountains(301, 20); }

}  // namespace TEST_FILE
}  // namespace esker::test
