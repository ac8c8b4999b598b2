#include <cmath>

#include "fixtures.h"

namespace {

using namespace fixtures;
using esker::Recipe;
using esker::Terrain;
using testing::AllOf;
using testing::HasSubstr;

std::string fault_of(const Recipe& recipe) {
  return refusal([&] { Terrain(recipe).grid(); });
}

TEST(ApiRecipe, CodeAndTextGiveTheSameBits) {
  const Recipe code = Recipe()
                          .set("seed", 3)
                          .set("world.size", "4 km")
                          .set("world.resolution", 129)
                          .layer("noise", {{"amplitude", 600}})
                          .layer("erode", {{"bake", 129}})
                          .layer("blur", {{"radius", 60}, {"mask", "steep"}})
                          .add("field.steep", {{"op", "slope"}, {"between", {10, 90}}, {"feather", 5}});
  EXPECT_TRUE(whole(Terrain(code)) == whole(Terrain(Recipe::parse(kEroded))));
}

TEST(ApiRecipe, AFaultInCodeNamesItsLayerAndKey) {
  EXPECT_THAT(fault_of(Recipe().layer("constant").layer("noise", {{"octave", 6}})),
              AllOf(HasSubstr("layer 2 (noise)"), HasSubstr("octave = 6"), HasSubstr("did you mean \"octaves\"")));
  EXPECT_THAT(fault_of(Recipe().layer("noise").add("field.f", {{"op", "blur"}, {"radius", "wide"}})),
              AllOf(HasSubstr("layer 1 (blur) of field \"f\""), HasSubstr("radius = \"wide\"")));
  EXPECT_THAT(fault_of(Recipe().layer("noise").set("layer.1.octaves", -1)), HasSubstr("layer.1.octaves = -1"));
  EXPECT_THAT(fault_of(Recipe()), HasSubstr("no layer"));
}

TEST(ApiRecipe, ARefusedChangeLeavesItAsItWas) {
  Recipe recipe = Recipe().layer("noise");
  const std::string before = recipe.toml();
  EXPECT_THAT(refusal([&] { recipe.add("layers", {}); }), HasSubstr("did you mean \"layer\""));
  EXPECT_THAT(refusal([&] { recipe.add("field.f", {{"op", "noise"}, {"op", "blur"}}); }), HasSubstr("twice"));
  EXPECT_THAT(refusal([&] { recipe.set("layer.2.octaves", 3); }), HasSubstr("no layer \"2\""));
  EXPECT_THAT(refusal([&] { recipe.set("a.b.c.d.e", 1); }), HasSubstr("names no key"));
  EXPECT_EQ(recipe.toml(), before);
}

TEST(ApiRecipe, ACopyAndATerrainDoNotFollowLaterChanges) {
  Recipe recipe = Recipe().layer("constant", {{"height", 1}});
  const Recipe copy = recipe;
  const Terrain terrain(recipe);
  recipe.set("layer.1.height", 2);
  EXPECT_EQ(Terrain(copy).read({0, 0, 1, 1})[0], 1);
  EXPECT_EQ(terrain.with_resolution(9).read({0, 0, 1, 1})[0], 1);
  EXPECT_EQ(Terrain(recipe).read({0, 0, 1, 1})[0], 2);
}

TEST(ApiRecipe, APlanetCanBeBuiltInCode) {
  const Terrain code(Recipe().set("planet.radius", "3390 km").layer("noise"));
  const Terrain text(Recipe::parse("planet.radius = 3390e3\nlayer = [{op = 'noise'}]"));
  EXPECT_TRUE(code.grid().planet);
  EXPECT_EQ(code.read({5, 5, 9, 9}), text.read({5, 5, 9, 9}));
  EXPECT_THAT(refusal([] { Recipe().set("world.size", 9).set("planet.radius", "earth"); }), HasSubstr("no [planet]"));
}

TEST(ApiRecipe, ASettingDisplacesTheRecipesKeysButNotAnotherSetting) {
  Recipe recipe = Recipe::parse("world = {size = 64, resolution = 9}").layer("noise");
  EXPECT_EQ(Terrain(recipe.set("world.spacing", 2)).grid().columns, 33);
  recipe.set("world.resolution", 17);
  EXPECT_THAT(refusal([&] { Terrain(recipe).grid(); }), testing::AllOf(HasSubstr("spacing"), HasSubstr("resolution")));
}

TEST(ApiRecipe, PathsAndViewsAreTextAndOtherPointersAreNotValues) {
  static_assert(!std::is_constructible_v<esker::Value, const char8_t*>);
  EXPECT_EQ(Recipe().layer("import", {{"path", fs::path("a.tif")}, {"name", std::string_view("dem")}}).toml(),
            Recipe().layer("import", {{"path", "a.tif"}, {"name", "dem"}}).toml());
}

TEST(ApiRecipe, AnyTextSurvivesSettingAndToml) {
  for (const std::string name :
       {"true", "[a, b]", "a\"b'c\\d", " a=b ", "line\nbreak\t\x01\x7f", "høj 山 🏔", "#"}) {
    const Recipe recipe = Recipe().layer("shape").set("layer.1.name", name).add("field.f " + name, {{"op", "noise"}});
    for (const Recipe& each : {recipe, Recipe::parse(recipe.toml())}) {
      EXPECT_THAT(Terrain(each).fields(), testing::IsSupersetOf({name, "f " + name}));
    }
  }
  EXPECT_THAT(refusal([] { Recipe().layer("noise", {{"name", "h\xf8j"}}).toml(); }), HasSubstr("UTF-8"));
}

TEST(ApiRecipe, AClimateIsAddedOnceAndThenSet) {
  Recipe recipe;
  recipe.layer("noise").add("climate", {{"latitude", 60}}).set("climate.wind", 90);
  EXPECT_THAT(recipe.toml(), HasSubstr("[climate]\nlatitude = 60\nwind = 90\n"));
  EXPECT_THAT(refusal([&] { recipe.add("climate", {}); }), HasSubstr("only one [climate]"));
}

TEST(ApiRecipe, TomlKeepsEveryBitOfANumberAndTheOrderOfTables) {
  const std::string text = R"(seed = 9007199254740991

[[layer]]
op = "constant"
height = -0.0
opacity = 0.30000000000000004

[[field.z]]
op = "constant"
height = 1e-07

[[field.a]]
op = "noise"
)";
  EXPECT_EQ(Recipe::parse(text).toml(), text);
}

void check_examples(const std::function<bool(const std::string& text)>& worth_sampling) {
  int sampled = 0;
  for (const auto& entry : fs::directory_iterator(source("examples"))) {
    if (entry.path().extension() != ".toml") continue;
    SCOPED_TRACE(entry.path());
    const Recipe recipe = Recipe::load(entry.path());
    const std::string text = recipe.toml();
    const Recipe again = Recipe::parse(text, source("examples"));
    EXPECT_EQ(again.toml(), text);
    if (!worth_sampling(text)) continue;
    EXPECT_TRUE(whole(Terrain(recipe).with_resolution(17)) == whole(Terrain(again).with_resolution(17)));
    ++sampled;
  }
  EXPECT_GT(sampled, 3);
}

TEST(ApiRecipe, EveryExampleKeepsItsTablesThroughTomlAndTheQuickOnesTheirBits) {
  check_examples([](const std::string& text) {
    const std::array slow{"erode", "region", "rivers", "thermal", "deposition", "ocean", "flow", "wetness", "water"};
    return std::ranges::none_of(slow, [&](const char* op) { return text.find(op) != std::string::npos; });
  });
}

TEST(ApiRecipe, DISABLED_EveryExampleKeepsItsBitsThroughToml) {
  check_examples([](const std::string&) { return true; });
}

TEST(ApiRecipe, PathsDoNotFollowTheWorkingFolder) {
  const fs::path home = fs::current_path();
  fs::current_path(source("examples"));
  const std::vector<Recipe> recipes{Recipe::load("data/coarse.png"),
                                    Recipe().layer("import", {{"path", "data/coarse.png"}}),
                                    Recipe::parse("layer = [{op = 'import', path = 'coarse.png'}]", "data")};
  fs::current_path(home);
  for (const Recipe& recipe : recipes) {
    EXPECT_TRUE(whole(Terrain(recipe)) == whole(Terrain(Recipe::load(source("examples/data/coarse.png")))));
  }
}

TEST(ApiRecipe, AThousandLayersAddUp) {
  Recipe recipe;
  for (int i = 0; i < 1000; ++i) recipe.layer("constant", {{"height", 2}, {"blend", "add"}});
  EXPECT_EQ(Terrain(recipe).read({0, 0, 1, 1})[0], 2000);
}

TEST(ApiArray, AsTheFirstLayerItSetsTheGridAndIsCopied) {
  std::vector<float> samples{1, 2, 3, NAN, 5, 6};
  const std::string given = bytes_of(samples);
  const Recipe recipe = Recipe().array(samples, 3, 2, {{"voids", "keep"}});
  samples.assign(6, 0);
  const Terrain terrain(recipe);
  EXPECT_EQ(terrain.grid().size.x, 2);
  EXPECT_EQ(whole(terrain), given);
  EXPECT_THAT(refusal([&] { recipe.toml(); }), HasSubstr("array"));
}

TEST(ApiArray, ItIsAnImportOfAFileWithNoSize) {
  const Folder folder;
  const std::vector<float> samples = Terrain(Recipe().layer("noise")).with_resolution(33).read({0, 0, 33, 33});
  const std::string path = folder.write("bare.r32", bytes_of(samples));
  const auto finished = [](Recipe recipe) {
    return whole(Terrain(recipe.set("world.size", 900).set("world.resolution", 50).layer("thermal")));
  };
  EXPECT_TRUE(finished(Recipe().array(samples, 33, 33, {{"units", "ft"}})) ==
              finished(Recipe().layer("import", {{"path", path}, {"units", "ft"}})));
}

TEST(ApiArray, TwoOfOneShapeStayApartAndOneMayBeAField) {
  const std::vector<float> ground{8, 8, 8, 8};
  const std::vector<float> mask{0, 1, 0.5, 0};
  const Terrain terrain(Recipe()
                            .array(ground, 2, 2)
                            .array(mask, 2, 2, {}, "field.m")
                            .layer("constant", {{"height", 4}, {"blend", "add"}, {"mask", "m"}}));
  EXPECT_THAT(terrain.read({0, 0, 2, 2}), testing::ElementsAre(8, 12, 10, 8));
  EXPECT_EQ(terrain.read_field("m", {0, 0, 2, 2}), mask);
}

TEST(ApiArray, ABadOneIsRefused) {
  const std::vector<float> samples{1, 2, INFINITY, 4};
  EXPECT_THAT(refusal([&] { Recipe().array(samples, 2, 2); }), HasSubstr("infinite at column 0, row 1"));
  EXPECT_THAT(refusal([&] { Recipe().array(samples, 2, 3); }), HasSubstr("has 4 samples"));
  EXPECT_THAT(refusal([&] { Recipe().array(samples, -2, -2); }), HasSubstr("a side"));
  EXPECT_THAT(refusal([&] { Recipe().array(samples, 4, (1LL << 62) + 1); }), HasSubstr("a side"));
  EXPECT_THAT(refusal([&] { Recipe().array(samples, 2, 2, {{"path", "a"}}); }), HasSubstr("path"));
  EXPECT_THAT(refusal([&] { Recipe().array(samples, 2, 2, {}, "city"); }), HasSubstr("field.NAME"));
}

}  // namespace
