#include <gtest/gtest.h>

#include "render/pictures/map.h"
#include "render/pictures/map_sheet.h"
#include "render/pictures/perspective.h"
#include "support/recipes.h"

namespace esker {
namespace TEST_FILE {

bool is_blue(Rgb color) { return color.blue > color.green && color.green > color.red + 20; }

TEST(InlandWater, ARiverOneSampleWideIsUnbrokenAndALakeIsDarker) {
  const Raster heights(33, 33);
  Raster water(33, 33);
  for (Index i = 0; i < 33; ++i) water(i, i) = 0.5F;
  fill(water.view().crop({22, 2, 6, 6}), 40);
  Image image(32, 32);
  draw_relief(image, 0, 0, {heights.view(), heights.view(), {10, 10}, nullptr, water.view()},
              ColorScale::for_heights({0, 100}), 1);
  for (Index i = 0; i < 32; ++i) EXPECT_TRUE(is_blue(image(i, i))) << i;
  EXPECT_FALSE(is_blue(image(5, 8)));
  EXPECT_TRUE(is_blue(image(24, 4)));
  EXPECT_LT(image(24, 4).green, image(4, 4).green - 25);
}

TEST(InlandWater, ALakeLooksTheSameWhereItsBedIsUnderTheSea) {
  const auto color_of = [](float bed) {
    Raster heights(3, 3);
    Raster water(3, 3);
    fill(heights.view(), bed);
    fill(water.view(), 8);
    Image image(2, 2);
    draw_relief(image, 0, 0, {heights.view(), heights.view(), {10, 10}, nullptr, water.view()},
                ColorScale::for_heights({-100, 100}, 0), 1);
    return image(0, 0).green;
  };
  EXPECT_EQ(color_of(-3), color_of(3));
  EXPECT_NE(color_of(-8), color_of(3));
}

TEST(InlandWater, ShowsInBothViewsOnlyWhileALayerGivesIt) {
  for (const bool enabled : {false, true}) {
    const Terrain terrain = test::load(std::string(R"(world = {size = 8000, resolution = 65}
      material = [{name = "clay", color = "#c06020"}]
      layer = [{op = "noise", wavelength = 2000, amplitude = 300, octaves = 1},
               {op = "rivers", bake = 65, enabled = )") +
                                       (enabled ? "true}]" : "false}]"));
    const auto has_water = [](const Image& image) { return std::ranges::count_if(image.pixels, is_blue) > 200; };
    const Camera above{{4000, 4000}, 9000, {0, -90}};
    EXPECT_EQ(has_water(render_map(terrain, {.size = 64})), enabled);
    EXPECT_EQ(has_water(render_perspective(terrain, {.width = 64, .height = 64, .camera = above})), enabled);
  }
}

TEST(FieldScale, IsLogarithmicOnlyForSkewedValuesWithNoRangeAndNoneNegative) {
  Raster flow(100, 100);
  Raster even(100, 100);
  for (Index i = 0; i < 10000; ++i) {
    flow.samples()[i] = 1e4F / float(i + 1);
    even.samples()[i] = float(i);
  }
  const ColorScale scale = ColorScale::for_field(flow.view(), {});
  ASSERT_TRUE(scale.logarithmic());
  EXPECT_NEAR(scale.share_at(100), 0.5, 0.01);
  EXPECT_NEAR(scale.value_at(0.75), 1000, 20);
  EXPECT_EQ(to_srgb(scale(0)), to_srgb(scale(1)));
  EXPECT_FALSE(ColorScale::for_field(flow.view(), Range{0, 10}).logarithmic());
  EXPECT_FALSE(ColorScale::for_field(even.view(), {}).logarithmic());
  flow(3, 3) = -1;
  EXPECT_FALSE(ColorScale::for_field(flow.view(), {}).logarithmic());
}

}  // namespace TEST_FILE
}  // namespace esker
