#include <nlohmann/json.hpp>

#include "formats/maps.h"

namespace esker::test {
namespace {

using testing::HasSubstr;

class Gis : public testing::Test {
 protected:
  // Makes b.tif from a 3 x 2 grid with one void.
  std::filesystem::path translated(const std::string& options) {
    folder_.write(
        "a.asc",
        "ncols 3\nnrows 2\nxllcorner 400000\nyllcorner 3700000\ncellsize 30\nnodata_value -9\n1 2 3\n4 -9 6\n");
    run("gdal_translate " + options + " a.asc b.tif");
    return folder_ / "b.tif";
  }
  std::string run(const std::string& command) {
    const Finished finished = shell(folder_, command);
    EXPECT_EQ(finished.status, 0) << finished.err;
    return finished.out;
  }

  TempFolder folder_;
};

TEST_F(Gis, GdalPlacesACopyOnItsOriginal) {
  const auto original = translated("-a_srs EPSG:32611");
  const HeightmapInfo info = open_heightmap(original)->info();
  const Extent extent{{400015, 3700015}, {60, 30}};
  EXPECT_EQ(info.extent, extent);
  save(folder_ / "c.tif", load(original), {3, 2, extent, {30, 30}, info.crs});
  EXPECT_THAT(folder_.names(), testing::ElementsAre("a.asc", "b.tif", "c.tif"));
  auto before = nlohmann::json::parse(run("gdalinfo -json b.tif"));
  auto after = nlohmann::json::parse(run("gdalinfo -json c.tif"));
  EXPECT_EQ(after["geoTransform"], before["geoTransform"]);
  EXPECT_EQ(after["coordinateSystem"], before["coordinateSystem"]);
  EXPECT_EQ(after["bands"][0]["noDataValue"], "NaN");
  EXPECT_EQ(after["bands"][0]["block"][0], 256);
  EXPECT_EQ(after["metadata"]["IMAGE_STRUCTURE"]["COMPRESSION"], "DEFLATE");
  EXPECT_EQ(run("gdallocationinfo -valonly -geoloc c.tif 400075 3700015"), "6\n");
}

TEST_F(Gis, FeetBecomeMetres) {
  const auto path = translated("-a_srs EPSG:2229+6360");
  constexpr double kSurveyFoot = 1200.0 / 3937;
  const HeightmapInfo info = open_heightmap(path)->info();
  const Extent extent = info.extent.value_or(Extent{});
  EXPECT_NEAR(extent.size.x, 60 * kSurveyFoot, 1e-9);
  EXPECT_NEAR(load(path)(2, 1), 6 * kSurveyFoot, 1e-6);
  save(folder_ / "c.tif", load(path), {3, 2, extent, Vec2{30, 30} * kSurveyFoot, info.crs});
  const auto longitude = [&](const std::string& name) {
    return std::stod(run("echo 0 0 | gdaltransform -t_srs EPSG:4269 " + name));
  };
  EXPECT_NEAR(longitude("c.tif"), longitude("b.tif"), 1e-8);
}

TEST_F(Gis, HeightsThatMayBeFeetAreRefused) {
  EXPECT_THAT(refusal_to_open(translated("-a_srs EPSG:2229")), HasSubstr("state no unit"));
}

TEST_F(Gis, ARotatedGridIsRefused) {
  folder_.write("b.tfw", "30\n5\n5\n-30\n0\n0\n");
  EXPECT_THAT(refusal_to_open(translated("-co PROFILE=BASELINE --config GDAL_PAM_ENABLED NO")), HasSubstr("rotated"));
}

TEST_F(Gis, OnlyPlainFilesAreOpened) {
  const auto path = translated("");
  run("gdal_translate -of VRT b.tif v.tif");
  EXPECT_THAT(refusal_to_open(folder_ / "v.tif"), HasSubstr("no heightmap format"));
  EXPECT_THAT(refusal_to_open("/vsisubfile/0," + path.string()), HasSubstr("only plain files"));
  EXPECT_THAT(refusal_to_open("GTIFF_DIR:1:" + path.string()), HasSubstr("No such file"));
}

TEST_F(Gis, ACorruptTileIsAnErrorThatGdalDoesNotPrint) {
  save(folder_ / "a.tif", rough_slope(300, 300));
  folder_.write("a.tif", bytes_of(folder_ / "a.tif").replace(5000, 100, 100, 'x'));
  testing::internal::CaptureStderr();
  const std::string refusal = refusal_of([&] { load(folder_ / "a.tif"); });
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
  EXPECT_THAT(refusal, HasSubstr("a.tif: it is cut off or corrupt"));
}

TEST_F(Gis, AnAsciiGridThatLacksManyRowsIsRefused) {
  const auto path = folder_.write("a.asc", "ncols 2\nnrows 200\nxllcorner 0\nyllcorner 0\ncellsize 1\n1 2\n3 4\n");
  EXPECT_THAT(refusal_to_open(path), HasSubstr("cut off"));
}

TEST(RealFiles, ReadAsOtherDecodersReadThem) {
  const auto list = real_data("formats/expected.json");
  if (!std::filesystem::exists(list)) GTEST_SKIP() << "no " << list;
  const auto files = nlohmann::json::parse(bytes_of(list));
  for (const auto& [name, expected] : files.items()) {
    // EXR is not read, the Leveller file is in feet with no height unit, and the list has a palette's indices.
    if (name.starts_with("exr/") || name.starts_with("leveller/") || name == "png/basn3p08.png") continue;
    SCOPED_TRACE(name);
    const Raster map = load(real_data("formats/" + name));
    ASSERT_EQ(map.window(), (Window{0, 0, expected["width"], expected["height"]}));
    const Statistics found = statistics_of(map.view());
    EXPECT_EQ(found.voids, expected["nodata_count"].get<Index>());
    const Index east = map.width() - 1;
    const Index south = map.height() - 1;
    const std::map<std::string, double> figures = {
        {"min", found.range.low}, {"max", found.range.high},
        {"mean", found.mean()},   {"nw", map(0, 0)},
        {"ne", map(east, 0)},     {"sw", map(0, south)},
        {"se", map(east, south)}, {"centre", map(map.width() / 2, map.height() / 2)}};
    for (const auto& [key, figure] : figures) {
      const double wanted = expected[key].is_null() ? kVoid : expected[key].get<double>();
      EXPECT_THAT(figure, testing::NanSensitiveDoubleNear(wanted, 1e-5 * std::max(1.0, std::abs(wanted)))) << key;
    }
    const bool degrees = !expected["cell_size"].is_null() && expected["cell_size"]["unit"] == "degree";
    EXPECT_EQ(open_heightmap(real_data("formats/" + name))->info().in_degrees, degrees);
  }
}

}  // namespace
}  // namespace esker::test
