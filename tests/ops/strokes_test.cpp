#include <fmt/format.h>
#include <gmock/gmock.h>

#include <numeric>

#include "ops/bounded.h"
#include "support/recipes.h"

namespace esker::test {
namespace TEST_FILE {

using testing::HasSubstr;

const std::string kWorld = "world = {size = 1024, resolution = 257}\n";
const std::string kHills = "[[layer]]\nop = 'noise'\nwavelength = 200\namplitude = 60\n";

std::string strokes(const std::string& rows, const std::string& tool = "raise", const std::string& stack = "layer") {
  return fmt::format("[[{}]]\nop = 'strokes'\ntool = '{}'\nstrokes = [{}]\n", stack, tool, rows);
}

double brush(double distance, double radius) {
  return distance < radius ? std::pow(1 - distance * distance / (radius * radius), 2) : 0;
}

double distance_to(const std::vector<Vec2>& line, Vec2 point) {
  double nearest = length(point - line[0]);
  for (std::size_t i = 1; i < line.size(); ++i) {
    const Vec2 run = line[i] - line[i - 1];
    const double share = std::clamp(dot(point - line[i - 1], run) / dot(run, run), 0.0, 1.0);
    nearest = std::min(nearest, length(point - line[i - 1] - run * share));
  }
  return nearest;
}

// For kWorld, whose cells are 4 m.
double worst_against(const Raster& z, const std::function<double(Vec2)>& expected) {
  double worst = 0;
  for (Index r = 0; r < z.height(); ++r) {
    for (Index c = 0; c < z.width(); ++c) {
      worst = std::max(worst, std::abs(z(c, r) - expected({4.0 * double(c), 1024 - 4.0 * double(r)})));
    }
  }
  return worst;
}

TEST(Strokes, OneThatCrossesItselfDoesNotPileUpAndTwoAdd) {
  const std::vector<Vec2> loop{{100, 100}, {300, 310}, {500, 500}, {700, 690}, {900, 900},
                               {900, 500}, {900, 100}, {500, 500}, {100, 900}};
  std::string row = "[90, 15";
  for (const Vec2 point : loop) row += fmt::format(", {}, {}", point.x, point.y);
  const Raster z = build(kWorld + strokes(row + "], [200, -4, 480, 520]"));
  EXPECT_LT(worst_against(z,
                          [&](Vec2 at) {
                            return 15 * brush(distance_to(loop, at), 90) - 4 * brush(length(at - Vec2{480, 520}), 200);
                          }),
            1e-5);
}

TEST(Strokes, PaintMovesAFieldTowardOneOrZeroInOrder) {
  const std::string recipe =
      kWorld + kHills + "[[field.wood]]\nop = 'constant'\nheight = 0.25\n" +
      strokes("[300, 0.8, 400, 500], [200, -1, 600, 500], [90, 0.5, 560, 500]", "paint", "field.wood");
  EXPECT_LT(worst_against(build_field(recipe, "wood"),
                          [](Vec2 at) {
                            double value = 0.25;
                            value += (1 - value) * 0.8 * brush(length(at - Vec2{400, 500}), 300);
                            value -= value * brush(length(at - Vec2{600, 500}), 200);
                            return value + (1 - value) * 0.5 * brush(length(at - Vec2{560, 500}), 90);
                          }),
            1e-6);
}

TEST(Strokes, SmoothMovesTheGroundTowardABlurThatFollowsEachRadius) {
  const Raster ground = build(kWorld + kHills);
  const Raster wide = build(kWorld + kHills + "[[layer]]\nop = 'blur'\nradius = 64");
  const Raster narrow = build(kWorld + kHills + "[[layer]]\nop = 'blur'\nradius = 16");
  const Raster z = build(kWorld + kHills + strokes("[200, 1, 300, 300], [60, 0.5, 400, 380]", "smooth"));
  EXPECT_GT(largest_difference(z.view(), ground.view()), 2);
  EXPECT_LT(worst_against(z,
                          [&](Vec2 at) {
                            const auto c = Index(at.x / 4);
                            const auto r = Index((1024 - at.y) / 4);
                            double value = ground(c, r);
                            value += (wide(c, r) - value) * brush(length(at - Vec2{300, 300}), 200);
                            return value + (narrow(c, r) - value) * 0.5 * brush(length(at - Vec2{400, 380}), 60);
                          }),
            1e-4);
}

TEST(Strokes, GroundOutsideKeepsItsBitsAndTheNameIsWhereTheyLie) {
  const Raster ground = build(kWorld + kHills);
  for (const char* tool : {"raise", "smooth", "paint"}) {
    const std::string recipe = kWorld + kHills + strokes("[100, 1, 200, 200, 700, 300]", tool) + "name = 'here'";
    const Raster z = build(recipe);
    const Raster mask = build_field(recipe, "here");
    EXPECT_LT(worst_against(mask, [](Vec2 at) { return brush(distance_to({{200, 200}, {700, 300}}, at), 100); }), 1e-6);
    Index changed = 0;
    for (std::size_t i = 0; i < z.samples().size(); ++i) {
      changed += mask.samples()[i] == 0 && z.samples()[i] != ground.samples()[i] ? 1 : 0;
    }
    EXPECT_EQ(changed, 0) << tool;
    EXPECT_TRUE(same_bits(build(kWorld + kHills + strokes("", tool)).view(), ground.view())) << tool;
  }
}

TEST(Strokes, ManyGiveTheSameBitsInAnyWindowOnAnyWorld) {
  for (const std::string world :
       {"world = {size = 1024, resolution = 129, wrap = true}",
        "world = {size = 1024, resolution = 129, endless = true}", "planet = {radius = 1000}"}) {
    const Vec2 span = world.starts_with("planet") ? Vec2{340, 80} : Vec2{1100, 1100};
    std::string rows;
    for (int i = 0; i < 40; ++i) {
      const Vec2 at{span.x * unit(mix(1, i)), span.y * unit(mix(2, i))};
      rows += fmt::format("[{}, {}, {}, {}, {}, {}],", 3 + i * 2, unit(mix(3, i)), at.x, at.y, at.x + 19, at.y - 7);
    }
    for (const char* tool : {"raise", "smooth", "paint"}) {
      const Terrain terrain = load(world + "\n" + kHills + "octaves = 2\n" + strokes(rows, tool));
      const Grid& own = terrain.world().grid;
      const Grid grid = own.planet ? Grid::of_planet(*own.planet, 257) : own;
      const Raster map = terrain.heights().read(grid, grid.whole());
      for (int i = 0; i < 12; ++i) {
        const Window part{i * 9, (i * 37) % 100, 1 + i, 13 - i};
        EXPECT_TRUE(same_bits(terrain.heights().read(grid, part).view(), map.view().crop(part))) << world << tool << i;
      }
    }
  }
}

TEST(Strokes, OneCrossesAWrappedWorldsEdgeAndMeetsItselfEvenly) {
  const Raster z =
      build("world = {size = 1024, resolution = 257, wrap = true}\n" + strokes("[80, 10, 3000, 1000, 4500, 1000]"));
  EXPECT_LT(worst_against(z, [](Vec2 at) { return 10 * brush(std::min(std::abs(at.y - 1000), at.y + 24), 80); }), 1e-5);
}

TEST(Strokes, OnAPlanetOneFollowsAGreatCircleOverThePole) {
  const Terrain terrain = load("planet = {radius = 1e6}\n" + strokes("[200000, 100, 0, 60, 180, 60]"));
  const Grid grid = Grid::of_planet(*terrain.world().grid.planet, 361);
  const Raster z = terrain.heights().read(grid, grid.whole());
  for (const Index row : {0, 3, 8, 11, 20}) {  // Down the meridian of 90 E, which leaves it at right angles.
    EXPECT_NEAR(z(270, row), 100 * brush(1e6 * double(row) * std::numbers::pi / 180, 2e5), 0.2) << row;
  }
  EXPECT_NEAR(z(180, 25), 100, 0.1);
  EXPECT_NEAR(z(0, 25), 100, 0.1);
}

TEST(Strokes, OneFinerThanTheGridKeepsItsVolume) {
  const Raster z = build(kWorld + strokes("[1, 10, 200, 210, 800, 660]"));
  const double volume = 16 * std::accumulate(z.samples().begin(), z.samples().end(), 0.0);
  EXPECT_NEAR(volume, 10 * (750 * 16.0 / 15 + std::numbers::pi / 3), 0.01 * volume);
}

TEST(Strokes, TheErrorBoundHoldsForFineStrokesAloneAndOnBroadOnes) {
  for (const std::string& layers :
       {strokes("[6, 30, 400, 410, 600, 650]"), strokes("[300, 2, 300, 500], [6, 30, 500, 500, 510, 530]"),
        kHills + strokes("[200, 1, 500, 500]", "smooth")}) {
    expect_error_bound_holds(load(kWorld + layers), {32, 64, 256}, {500, 500});
  }
}

TEST(Strokes, AFaultPointsAtItsRow) {
  const auto fault = [](const std::string& row, const char* tool = "raise", const std::string& world = kWorld) {
    return error_of(world + strokes("\n[9, 1, 5, 5],\n" + row + ",\n", tool));
  };
  for (const std::string& error :
       {fault("[9, 1, 5, 5, 6]"), fault("[9, 1, 5]"), fault("[0, 1, 5, 5]"), fault("[9, 1, 5, true]"), fault("7"),
        fault("[9, 2, 5, 5]", "paint"), fault("[9, -1, 5, 5]", "smooth"), fault("[9, 1, 5, 95]", "raise", "[planet]\n"),
        fault("[9, 1, 0, 0, 180, 0]", "raise", "[planet]\n")}) {
    EXPECT_THAT(error, HasSubstr(":7:"));
    EXPECT_THAT(error, HasSubstr("\"strokes\""));
  }
  std::string rows;
  for (int i = 0; i < 32'770; ++i) rows += "\n[9,1,5,5],";
  EXPECT_THAT(error_of(kWorld + strokes(rows)), HasSubstr(":32774:"));
}

}  // namespace TEST_FILE
}  // namespace esker::test
