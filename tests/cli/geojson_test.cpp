#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "support/program.h"

namespace esker::test {
namespace {

using testing::HasSubstr;

const std::string kHills = R"(world = {size = 8000, origin = [500000, 4000000], resolution = 65}
[[layer]]
op = "noise"
[[layer]]
op = "rivers"
bake = 65
width = 10
)";

TEST(GeoJson, HoldsTheLayersRiversDownstreamInTheWorldsCoordinates) {
  const TempFolder folder;
  folder.write("a.toml", kHills);
  const Finished run = esker(folder, "build a.toml -o a.geojson --json");
  ASSERT_EQ(run.status, 0) << run.err;
  const auto file = nlohmann::json::parse(bytes_of(folder / "a.geojson"));
  EXPECT_FALSE(file.contains("crs"));
  ASSERT_GT(file["features"].size(), 10);
  EXPECT_EQ(file["features"].size(), nlohmann::json::parse(run.out)["lines"]);
  for (const auto& line : file["features"]) {
    const auto& points = line["geometry"]["coordinates"];
    EXPECT_GE(points.front()[2], points.back()[2]);
    EXPECT_NEAR(points.front()[0].get<double>(), 504000, 4000);
    EXPECT_NEAR(points.front()[1].get<double>(), 4004000, 4000);
    EXPECT_NEAR(line["properties"]["width"].get<double>(), 10 * std::sqrt(line["properties"]["area"].get<double>()),
                1e-3);
  }
}

TEST(GeoJson, GdalReadsItsCoordinateSystemAndFields) {
  const TempFolder folder;
  if (shell(folder, "command -v ogrinfo && command -v gdal_translate").status != 0) GTEST_SKIP() << "needs gdal-bin";
  folder.write("a.toml", kHills);
  folder.write("b.toml", R"(layer = [{op = "import", path = "b.tif"}, {op = "rivers", bake = 65}])");
  const Finished run =
      shell(folder, kEsker + " build a.toml -o a.tif && gdal_translate -a_srs EPSG:32611 a.tif b.tif && " + kEsker +
                        " build b.toml -o b.geojson && ogrinfo -so -al b.geojson");
  for (const char* fact : {"3D Line String", "UTM zone 11N", "order: Integer", "width: Real", "area: Real"}) {
    EXPECT_THAT(run.out, HasSubstr(fact)) << run.err;
  }
}

TEST(GeoJson, RefusesOptionsThatAreForHeightmapsAndLeavesNoFile) {
  const TempFolder folder;
  folder.write("a.toml", kHills);
  for (const std::string option :
       {"--resolution 33", "--window 0,0,9,9", "--field flow", "--range 0,1", "--frames 2"}) {
    const Finished run = esker(folder, "build a.toml -o a.geojson " + option);
    EXPECT_EQ(run.status, 2);
    EXPECT_THAT(run.err, HasSubstr(option.substr(0, option.find(' ')) + " has no effect"));
  }
  EXPECT_EQ(esker(folder, "build a.toml -o a.geojson --set layer.2.width=0").status, 2);
  EXPECT_THAT(folder.names(), testing::Not(testing::Contains(HasSubstr("geojson"))));
}

}  // namespace
}  // namespace esker::test
