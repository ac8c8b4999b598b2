// Lines and polygons from GeoJSON files.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include "ops/land.h"
#include "support/program.h"
#include "support/recipes.h"

namespace esker::test {
namespace TEST_FILE {

using testing::HasSubstr;

const std::string kWorld = "world = {size = 200, spacing = 1}\n";
const std::string kHills = kWorld + "[[layer]]\nop = 'noise'\nwavelength = 300\namplitude = 70\n";
const std::string kPath = "op = 'path'";
const std::string kShape = "op = 'shape'\ntype = 'polygon'";

std::string geometry(const std::string& type, const std::string& coordinates) {
  return fmt::format(R"({{"type": "{}", "coordinates": {}}})", type, coordinates);
}
std::string feature(const std::string& shape, const std::string& properties = "") {
  return fmt::format(R"({{"type": "Feature", "properties": {{{}}}, "geometry": {}}})", properties, shape);
}
std::string line(const std::string& coordinates, const std::string& properties = "") {
  return feature(geometry("LineString", coordinates), properties);
}
std::string collection(const std::vector<std::string>& features) {
  return fmt::format(R"({{"type": "FeatureCollection", "features": [{}]}})", fmt::join(features, ",\n"));
}

class GeoJsonLayer : public testing::Test {
 protected:
  std::string layer(const std::string& keys, const std::string& text) const {
    return fmt::format("[[layer]]\n{}\npath = '{}'\n", keys, folder_.write("a.geojson", text).string());
  }

  TempFolder folder_;
};

TEST_F(GeoJsonLayer, LinesOfEveryKindOfGeometryAreAsIfTyped) {
  const std::string mixed =
      fmt::format(R"({{"type": "GeometryCollection", "geometries": [{}, {}]}})", geometry("Point", "[1, 2]"),
                  geometry("LineString", "[[10, 100, 0], [190, 120, 0]]"));
  const std::string file =
      collection({feature(geometry("MultiLineString", "[[[9, 9], [190, 190]], [[9, 190], [190, 9]]]")), feature("null"),
                  line("[[5, 5], [5, 5]]"), feature(mixed)});
  const std::string typed =
      "[[layer]]\nop = 'path'\npoints = [[[9, 9], [190, 190]], [[9, 190], [190, 9]], [[10, 100], [190, 120]]]";
  EXPECT_TRUE(same_bits(build(kHills + layer(kPath, file)).view(), build(kHills + typed).view()));
}

TEST_F(GeoJsonLayer, PropertiesStandInForKeysThatTheLayerLacks) {
  const std::string file = collection({line("[[50, 0], [50, 200]]", R"("width": "20", "height": 30)"),
                                       line("[[150, 0], [150, 200]]", R"("width": "narrow", "height": 12.5)")});
  const std::string ridge = kPath + "\nprofile = 'ridge'\nshoulder = 20";
  const Raster own = build(kWorld + layer(ridge, file));
  EXPECT_NEAR(height_at(own, 60, 100), 30, 1e-3);
  EXPECT_NEAR(height_at(own, 160, 100), 12.5 / 2, 1e-3);
  EXPECT_NEAR(height_at(build(kWorld + layer(ridge + "\nheight = 4\nwidth = 0", file)), 60, 100), 2, 1e-3);
}

TEST_F(GeoJsonLayer, HeightsArePinsAsFarAsTheGradeAllows) {
  const Raster land = build(kWorld + layer(kPath, line("[[0, 100, 2], [90, 100, 60], [200, 100, 2]]")));
  EXPECT_NEAR(height_at(land, 0, 100), 2, 0.01);
  EXPECT_NEAR(height_at(land, 90, 100), 0, 0.01);
  EXPECT_NEAR(height_at(land, 200, 100), 2, 0.01);
}

TEST_F(GeoJsonLayer, PolygonsHaveHolesAndTheirOwnHeights) {
  const std::string file = collection(
      {feature(geometry("Polygon",
                        "[[[10,10],[110,10],[110,110],[10,110],[10,10]], [[40,40],[80,40],[80,80],[40,80],[40,40]]]"),
               R"("height": 3)"),
       feature(geometry("MultiPolygon", "[[[[100,100],[150,100],[150,150],[100,150],[100,100]]]]"), R"("height": 5)")});
  const std::string recipe = kWorld + layer(kShape + "\nfeather = 0", file);
  const Raster land = build(recipe);
  EXPECT_EQ(height_at(land, 60, 60), 0);
  EXPECT_EQ(height_at(land, 20, 60), 3);
  EXPECT_EQ(height_at(land, 105, 105), 5);
  const std::vector<Vec3> hole = load(recipe).features("shape", {})->items.at(0).parts.at(1);
  EXPECT_LT(cross((hole[1] - hole[0]).ground(), (hole[2] - hole[1]).ground()), 0);
}

TEST_F(GeoJsonLayer, ABuildingsHeightIsNotThatOfItsPad) {
  const auto pad = [&](const std::string& properties) {
    const std::string file = feature(geometry("Polygon", "[[[10,10],[90,10],[90,90],[10,10]]]"), properties);
    return height_at(build(kWorld + layer("op = 'flatten'\ntype = 'polygon'", file)), 70, 30);
  };
  EXPECT_EQ(pad(R"("height": 12)"), 12);
  EXPECT_EQ(pad(R"("height": 12, "building": "yes")"), 0);
}

TEST_F(GeoJsonLayer, DegreesAreProjectedIntoAPlacedWorldAndKeptOnAPlanet) {
  const std::string road = layer(kPath, line("[[8, 47], [8, 47.0005]]"));
  const Terrain flat = load("world = {size = 400, center = [8, 47]}\n" + road);
  const std::vector<Vec3> points = flat.features("path", {})->items.at(0).parts[0];
  EXPECT_LT(length(points[0].ground() - flat.world().grid.extent.center()), 0.01);
  EXPECT_NEAR(length(points.back() - points[0]), 55.59, 0.1);  // A degree of latitude there is 111,171 m.
  EXPECT_NEAR(load("[planet]\n" + road).features("path", {})->items.at(0).parts[0].back().y, 47.0005, 1e-8);
  EXPECT_THAT(error_of(kWorld + road), HasSubstr("set center = [8.0000, 47.000"));
}

TEST_F(GeoJsonLayer, EskersOwnFeaturesReadBack) {
  const std::vector<std::pair<std::string, std::string>> layers{
      {kPath, "width = 10\npoints = [[[10, 20], [90, 110], [190, 120]], [[20, 180], [170, 20]]]"},
      {"op = 'flatten'\ntype = 'polygon'",
       "feather = 9\npoints = [[[9, 9], [80, 20], [40, 90]], [[99, 99], [180, 120], [140, 190]]]"}};
  for (const auto& [keys, drawn] : layers) {
    const std::string typed = fmt::format("{}[[layer]]\nname = 'a'\n{}\n{}\n", kHills, keys, drawn);
    folder_.write("a.toml", typed);
    ASSERT_EQ(esker(folder_, "build a.toml --features a -o out.geojson").status, 0);
    const Raster again = build(kHills + layer(keys, bytes_of(folder_ / "out.geojson")));
    EXPECT_LT(largest_difference(again.view(), build(typed).view()), 0.3) << keys;
  }
}

TEST_F(GeoJsonLayer, TheMarksOfBridgesAndCulvertsAreNoRoads) {
  const std::string road = "[[10, 20], [190, 120]]";
  const std::string marked = collection(
      {line(road, R"("bridge": 0, "culvert": 0)"), line("[[100, 50], [90, 90]]", R"("bridge": 0, "culvert": 1)")});
  EXPECT_TRUE(same_bits(build(kHills + layer(kPath, marked)).view(),
                        build(kHills + "[[layer]]\nop = 'path'\npoints = " + road).view()));
}

TEST_F(GeoJsonLayer, AChangedFileChangesTheKey) {
  const auto key = [&](const char* points) { return load(kWorld + layer(kPath, line(points))).heights().key(); };
  const Hash before = key("[[0, 0], [9, 9]]");
  EXPECT_NE(key("[[0, 0], [90, 90]]"), before);
}

TEST_F(GeoJsonLayer, EachFaultIsNamed) {
  const std::string good = line("[[0, 0], [90, 90]]");
  const auto error = [&](const std::string& keys, const std::string& text) {
    return error_of(kWorld + layer(keys, text));
  };
  EXPECT_THAT(error(kShape, good), HasSubstr("a.geojson has no polygons, only 1 line"));
  EXPECT_THAT(error(kPath, collection({})), HasSubstr("a.geojson has no lines"));
  EXPECT_THAT(error(kPath, ""), HasSubstr("it is empty"));
  EXPECT_THAT(error(kPath, "x,y\n1,2\n"), HasSubstr("it is not GeoJSON"));
  EXPECT_THAT(error(kPath, collection({good, good}).substr(0, 200)), HasSubstr("cut off"));
  EXPECT_THAT(error(kPath, collection({good, line("[[0, 0], [9]]")})), HasSubstr("the geometry of feature 2"));
  EXPECT_THAT(
      error(kPath, collection({feature(geometry("MultiLineString", R"([[[0, 0], [9, 9]], [[1, 1], ["a", 2]]])"))})),
      HasSubstr("the geometry of feature 1"));
  EXPECT_THAT(error(kPath, line("[[0, 0], [90, 90]]", R"("width": -3)")), HasSubstr("the width of feature 1"));
  EXPECT_THAT(error(kPath, line("[[0, 0], [1e300, 90]]")), HasSubstr("has no place in this world"));
  EXPECT_THAT(error_of("[planet]\n" + layer(kPath, line("[[0, 0], [500000, 4000000]]"))),
              HasSubstr("[longitude, latitude]"));
}

}  // namespace TEST_FILE
}  // namespace esker::test
