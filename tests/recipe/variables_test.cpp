#include <gmock/gmock.h>

#include "recipe/document.h"
#include "recipe/toml_writer.h"
#include "support/program.h"
#include "support/recipes.h"

namespace esker::test {
namespace TEST_FILE {

using testing::AllOf;
using testing::HasSubstr;

const std::string kHills = R"(seed = "$draw"
[variables]
draw = 4
side = "2 km"
relief = 300
detail = 3
kind = "ridged"
east = 700
[world]
size = "$side"
resolution = 17
[[layer]]
op = "noise"
type = "$kind"
amplitude = "$relief"
seed = "$detail"
[[layer]]
op = "shape"
at = ["$east", 900]
height = "$relief"
)";

std::string written_out(int relief) {
  const std::string metres = std::to_string(relief);
  return "seed = 4\nworld = {size = 2000, resolution = 17}\nlayer = [{op = 'noise', type = 'ridged', seed = 3, "
         "amplitude = " +
         metres + "}, {op = 'shape', at = [700, 900], height = " + metres + "}]";
}

TEST(Variables, GiveTheLandOfTheirValuesWrittenOut) {
  EXPECT_TRUE(same_bits(build(kHills).view(), build(written_out(300)).view()));
}

TEST(Variables, ASettingChangesEveryUse) {
  EXPECT_TRUE(same_bits(build(kHills, {{"variables.relief=0.5km"}}).view(), build(written_out(500)).view()));
}

TEST(Variables, SurviveBeingWrittenAndReadBack) {
  const std::string text = write_toml(read_toml(std::make_shared<const SourceText>(SourceText{"a.toml", kHills})));
  EXPECT_TRUE(same_bits(build(text, {{"variables.relief=500"}}).view(), build(written_out(500)).view()));
}

TEST(Variables, AFaultNamesItsPlaceAndARemedy) {
  EXPECT_THAT(error_of(kHills + "radius = '$releif'"),
              AllOf(HasSubstr(":21:10"), HasSubstr("no variable \"releif\""), HasSubstr("did you mean \"relief\"")));
  EXPECT_THAT(error_of(kHills + "radius = '$relief * 2'"), HasSubstr("no unit or arithmetic"));
  EXPECT_THAT(error_of(kHills + "radius = '$kind'"), HasSubstr(":7:8"));
  EXPECT_THAT(error_of("layer = [{op = 'noise', octaves = '$n'}]"), HasSubstr("add [variables]"));
  EXPECT_THAT(error_of(kHills, {{"variables.height=3"}}), HasSubstr("no variable \"height\""));
  EXPECT_THAT(error_of("variables.a = 1\nlayer = [{op = 'noise'}]", {{"variables.a=2"}}), HasSubstr("nothing uses"));
  EXPECT_THAT(error_of(kHills, {{"relief=3"}}), HasSubstr("write variables.relief"));
  EXPECT_THAT(error_of("variables = {a = 1, b = '$a'}\nlayer = [{op = 'noise'}]"),
              HasSubstr("cannot be another variable"));
  EXPECT_THAT(error_of(kHills + "[[layer]]\nop = 'import'\npath = '$kind'"),
              HasSubstr("\"path\" cannot be a variable"));
}

TEST(Variables, ANameThatStartsWithADollarIsStillAName) {
  const auto masked = [](const std::string& name) {
    return build("world.resolution = 9\nlayer = [{op = 'shape', name = '" + name + "'}, {op = 'noise', mask = '" +
                 name + "'}]");
  };
  EXPECT_TRUE(same_bits(masked("$hill").view(), masked("hill").view()));
}

TEST(Variables, VaryDrawsWholeNumbersOnlyWhereAKeyNeedsThem) {
  const TempFolder folder;
  folder.write("hills.toml", kHills);
  folder.write("a.toml", R"(variables = {n = 2, up = 10}
world = {size = 2000, resolution = 9}
layer = [{op = "recipe", path = "hills.toml", variables = {detail = "$n", relief = "$up"}}])");
  const Finished finished =
      esker(folder, "build a.toml --seeds 1-6 --vary variables.n=2..5 --vary variables.up=10..20 -o 'out/{seed}.r32'");
  ASSERT_EQ(finished.status, 0) << finished.err;
  EXPECT_THAT(bytes_of(folder / "out/manifest.csv"), testing::ContainsRegex(",[2-5],1[0-9]\\.[0-9]+"));
}

}  // namespace TEST_FILE
}  // namespace esker::test
