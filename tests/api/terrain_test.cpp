#include <gmock/gmock.h>

#include <esker/esker.hpp>

namespace {

TEST(Library, ARecipeBuiltInCodeGivesItsHeights) {
  const esker::Terrain terrain(esker::Recipe().layer("constant", {{"height", "2 km"}}));
  EXPECT_THAT(terrain.read({0, 0, 3, 2}), testing::AllOf(testing::SizeIs(6), testing::Each(2000)));
}

}  // namespace
