// Towns with paved streets, checked from their features and heights alone.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <numeric>

#include "city/inventory.h"
#include "core/color.h"
#include "engine/road.h"
#include "engine/sampler.h"
#include "engine/scatters.h"
#include "support/recipes.h"

namespace esker::city {
namespace TEST_FILE {

using test::load;
using testing::HasSubstr;

// A hillside of about 11 degrees, which is too steep to go straight up, with the sea at its foot.
const std::string kHillside = R"(world = {size = 1200, resolution = 601, sea_level = 0}
[[layer]]
op = "shape"
type = "gradient"
points = [[0, 0], [0, 1200]]
height = 230
[[layer]]
op = "noise"
wavelength = 500
amplitude = 20
base = -80
octaves = 2
)";
const std::string kPlain = "world = {size = 1600, resolution = 401}\n[[layer]]\nop = 'constant'\nheight = 5\n";

std::string town(const std::string& keys) { return "[[city]]\nname = 'ham'\nstreets = true\n" + keys + "\n"; }
const std::string kVillage = town("at = [600, 560]\nradius = 380\ngrade = 0.12\nsteepest = 20");

double distance_to(Vec2 point, Vec2 from, Vec2 to) {
  const Vec2 way = to - from;
  return length(point - from - way * std::clamp(dot(point - from, way) / dot(way, way), 0.0, 1.0));
}

double distance_to(Vec2 point, const Feature& line) {
  const std::vector<Vec3>& points = line.parts[0];
  double nearest = HUGE_VAL;
  for (std::size_t i = 1; i < points.size(); ++i) {
    nearest = std::min(nearest, distance_to(point, points[i - 1].ground(), points[i].ground()));
  }
  return nearest;
}

// Every `step` metres, or a little less.
std::vector<Vec2> along(const Feature& line, double step) {
  const std::vector<Vec3>& points = line.parts[0];
  std::vector<Vec2> places{points[0].ground()};
  for (std::size_t i = 1; i < points.size(); ++i) {
    const Vec2 from = points[i - 1].ground();
    const Vec2 way = points[i].ground() - from;
    const int count = int(std::ceil(length(way) / step));
    for (int k = 1; k <= count; ++k) places.push_back(from + way * (double(k) / count));
  }
  return places;
}

double sample(const Raster& raster, const Grid& grid, Vec2 place) {
  return blend(raster.view(), Spot::at({grid.column_at(place.x), grid.row_at(place.y)}, 0).facet());
}

// The groups of lines that are joined by an end of one lying on another.
Index count_networks(const std::vector<Feature>& lines) {
  std::vector<std::size_t> group(lines.size());
  std::iota(group.begin(), group.end(), 0);
  for (std::size_t a = 0; a < lines.size(); ++a) {
    for (std::size_t b = 0; b < lines.size(); ++b) {
      const std::vector<Vec3>& own = lines[a].parts[0];
      if (group[a] == group[b]) continue;
      if (distance_to(own.front().ground(), lines[b]) > 0.5 && distance_to(own.back().ground(), lines[b]) > 0.5)
        continue;
      std::ranges::replace(group, std::size_t(group[a]), std::size_t(group[b]));
    }
  }
  std::ranges::sort(group);
  return std::unique(group.begin(), group.end()) - group.begin();
}

TEST(Streets, OnAHillsideTheyAreJoinedDryAndWithinTheirGradeWithLittleEarthwork) {
  const Terrain terrain = load(kHillside + kVillage);
  const Grid& grid = terrain.world().grid;
  const Raster z = terrain.heights().read(grid, grid.whole());
  const Raster wild = test::build(kHillside);
  const auto streets = terrain.features("ham", {});
  double metres = 0;
  double steepest = 0;
  double deepest = 0;
  Range ground;
  for (const Feature& street : streets->items) {
    const std::vector<Vec2> places = along(street, 2);
    for (std::size_t i = 0; i < places.size(); ++i) {
      const double before = sample(wild, grid, places[i]);
      ground.include({before, before});
      deepest = std::max(deepest, std::abs(sample(z, grid, places[i]) - before));
      if (i > 0) metres += length(places[i] - places[i - 1]);
      if (i < 5) continue;
      const double rise = sample(z, grid, places[i]) - sample(z, grid, places[i - 5]);
      steepest = std::max(steepest, std::abs(rise) / length(places[i] - places[i - 5]));
    }
  }
  EXPECT_GT(metres, 2000);
  EXPECT_GT(ground.span(), 50) << "it does not climb";
  EXPECT_GT(ground.low, 0.5);
  EXPECT_LT(steepest, 0.12 + 0.015);  // A street is two or three of these samples wide.
  EXPECT_LT(deepest, 5);
  EXPECT_EQ(count_networks(streets->items), 1);
}

TEST(Streets, BuildingsStandBesideThemAndOnNoRoadNorEachOther) {
  const std::string road = "[[layer]]\nname = 'old'\nop = 'path'\npoints = [[100, 300], [1500, 1100]]\n";
  const Terrain terrain = load(kPlain + road + town("at = [800, 800]\nradius = 560"));
  std::vector<Feature> roads = terrain.features("ham", {})->items;
  EXPECT_EQ(count_networks(roads), 1);
  roads.push_back(terrain.features("old", {})->items.at(0));
  const std::vector<Building> buildings = take_inventory(terrain).buildings;
  ASSERT_GT(buildings.size(), 300U);

  // What covers each square of 0.5 m.
  constexpr Index kSide = 3200;
  std::vector<std::uint16_t> owner(kSide * kSide);
  Index shared = 0;
  for (std::size_t b = 0; b < buildings.size(); ++b) {
    const Polygon& plan = buildings[b].footprint;
    for (std::size_t t = 0; t < plan.triangles.size(); t += 3) {
      const Vec2 p = plan.corners[plan.triangles[t]] * 2;
      const Vec2 q = plan.corners[plan.triangles[t + 1]] * 2;
      const Vec2 r = plan.corners[plan.triangles[t + 2]] * 2;
      const auto [west, east] = std::minmax({Index(p.x), Index(q.x), Index(r.x)});
      const auto [south, north] = std::minmax({Index(p.y), Index(q.y), Index(r.y)});
      for (Index y = south; y <= north; ++y) {
        for (Index x = west; x <= east; ++x) {
          const Vec2 at{double(x), double(y)};
          if (cross(q - p, at - p) <= 0 || cross(r - q, at - q) <= 0 || cross(p - r, at - r) <= 0) continue;
          shared += std::exchange(owner[y * kSide + x], std::uint16_t(b + 1)) != 0 ? 1 : 0;
        }
      }
    }
  }
  EXPECT_EQ(shared, 0);
  Index paved_over = 0;
  for (const Feature& line : roads) {
    const std::vector<Vec2> places = along(line, 1);
    for (std::size_t i = 1; i < places.size(); ++i) {
      const Vec2 way = places[i] - places[i - 1];
      for (const double side : {-0.5, 0.0, 0.5}) {
        const Vec2 at = (places[i] + Vec2{-way.y, way.x} * (side * line.values[0] / length(way))) * 2;
        paved_over += owner[Index(at.y) * kSide + Index(at.x)] != 0 ? 1 : 0;
      }
    }
  }
  EXPECT_EQ(paved_over, 0);
  for (std::size_t b = 0; b < buildings.size(); b += 9) {
    const Vec2 corner = buildings[b].footprint.corners[0];
    EXPECT_TRUE(std::ranges::any_of(roads, [&](const Feature& line) { return distance_to(corner, line) < 70; })) << b;
  }
}

TEST(Streets, TheyArePavedAndAMaskAndNothingGrowsOnThem) {
  const std::string land =
      "world = {size = 400, resolution = 401}\n[[layer]]\nop = 'constant'\n"
      "[[material]]\nname = 'grass'\ncolor = '#00ff00'\nvariation = 0\n"
      "[[material]]\nname = 'paving'\ncolor = '#ff0000'\nvariation = 0\n"
      "[[scatter]]\nname = 'tree'\ndensity = 100\n";
  const Terrain terrain = load(land + town("at = [200, 200]\nradius = 150"));
  const Grid& grid = terrain.world().grid;
  const Raster color = terrain.color().read(grid, grid.whole());
  const Raster mask = terrain.field("ham").read(grid, grid.whole());
  const auto streets = terrain.features("ham", {});
  ASSERT_FALSE(streets->items.empty());
  const auto verge = [&](Vec2 place) {
    double nearest = HUGE_VAL;
    for (const Feature& line : streets->items)
      nearest = std::min(nearest, distance_to(place, line) - line.values[0] / 2);
    return nearest;
  };
  for (Index i = 0; i < grid.whole().samples(); i += 37) {
    const double outside = verge(grid.position(i % 401, i / 401));
    if (std::abs(outside) < 1) continue;
    ASSERT_EQ(color.samples()[i], packed(outside < 0 ? Rgb{255, 0, 0} : Rgb{0, 255, 0})) << outside;
    if (outside < 0 || outside > 19) {
      ASSERT_EQ(mask.samples()[i], outside < 0 ? 1 : 0) << outside;
    }
  }
  const auto trees = terrain.features("tree", {});
  EXPECT_GT(trees->items.size(), 500U);
  for (const Feature& tree : trees->items) ASSERT_GT(verge(tree.parts[0][0].ground()), 0);
}

TEST(Streets, ARoadFromOnePointEndsAtAStreetsEndAndAtItsHeight) {
  const Terrain terrain =
      load(kHillside + "[[layer]]\nname = 'way'\nop = 'path'\npoints = [30, 700]\nto = 'ham'\n" + kVillage);
  const Feature road = terrain.features("way", {})->items.at(0);
  const Vec3 end = road.parts[0].back();
  EXPECT_EQ(road.parts[0].front().ground(), (Vec2{30, 700}));
  EXPECT_LT(end.x, 400) << "it is not the near side of the town";
  const std::vector<Feature> streets = terrain.features("ham", {})->items;
  const auto meets = [&](const Feature& street) {
    return std::min(length(street.parts[0].front() - end), length(street.parts[0].back() - end)) < 0.05;
  };
  EXPECT_EQ(std::ranges::count_if(streets, meets), 1);
}

TEST(Streets, ThePlanIsTheSameAtAnyResolutionAndFollowsTheSeed) {
  const auto corners = [](const std::string& recipe, const Overrides& overrides) {
    std::vector<Vec2> all;
    for (const Building& building : take_inventory(load(recipe, overrides)).buildings)
      all.push_back(building.footprint.corners[0]);
    return all;
  };
  const std::string recipe = kHillside + town("at = [600, 560]\nradius = 150\nsteepest = 20");
  const std::vector<Vec2> usual = corners(recipe, {});
  EXPECT_GT(usual.size(), 10U);
  EXPECT_TRUE(usual == corners(recipe, {.resolution = Resolution{33}}));
  EXPECT_FALSE(usual == corners(recipe + "seed = 9", {}));
}

TEST(Streets, ATownClearsTheForestAlongItsStreetsAndNoFarther) {
  const std::string jungle = kPlain + "[climate]\nlatitude = 0\nrainfall = 3000\n";
  const Terrain settled = load(jungle + town("at = [800, 800]\nradius = 150"));
  const Raster wild = test::build_field(jungle, "cover.forest");
  const Grid& grid = settled.world().grid;
  const Raster forest = settled.field("cover.forest").read(grid, grid.whole());
  const auto streets = settled.features("ham", {});
  for (const Feature& street : streets->items) {
    const Index c = std::lround(grid.column_at(street.parts[0][0].x));
    const Index r = std::lround(grid.row_at(street.parts[0][0].y));
    ASSERT_GT(wild(c, r), 0.9);
    EXPECT_LT(forest(c, r), 0.01);
  }
  EXPECT_TRUE(test::same_bits(forest.view().crop({0, 0, 401, 120}), wild.view().crop({0, 0, 401, 120})));
  EXPECT_THAT(test::error_of(kPlain + "[[layer]]\nop = 'path'\npoints = [[0, 0], [99, 0]]\nwidths = [3]"),
              HasSubstr("no key \"widths\""));
}

TEST(Streets, OnAPlanetTheyCrossTheDateLine) {
  const Terrain terrain =
      load("[planet]\n[[layer]]\nop = 'constant'\nheight = 5\n" + town("at = [180, 60]\nradius = 200"));
  const auto streets = terrain.features("ham", {});
  ASSERT_GT(streets->items.size(), 1U);
  for (const Feature& street : streets->items) {
    for (const Vec3 point : street.parts[0]) {
      ASSERT_LT(std::hypot(std::remainder(point.x - 180, 360) * 55'800, (point.y - 60) * 111'400), 201);
    }
  }
  EXPECT_GT(take_inventory(terrain).buildings.size(), 30U);
}

TEST(Streets, ATownInTheSeaChangesNothingAndNoRoadCanLeadToIt) {
  const std::string drowned = town("at = [600, 100]\nradius = 100");
  const Overrides coarse{.resolution = Resolution{65}};
  EXPECT_TRUE(test::same_bits(test::build(kHillside + drowned, coarse).view(), test::build(kHillside, coarse).view()));
  const auto road = [](const char* to) {
    return fmt::format("[[layer]]\nop = 'path'\npoints = [30, 700]\nto = '{}'\n", to);
  };
  for (const std::string& rest :
       {road("ham") + drowned, road("hum") + drowned, road("ham") + "[[city]]\nname = 'ham'\nat = [9, 9]"}) {
    EXPECT_THAT(test::error_of(kHillside + rest, coarse),
                testing::AllOf(HasSubstr(":16:6:"), HasSubstr("streets = true")));
  }
}

}  // namespace TEST_FILE
}  // namespace esker::city
