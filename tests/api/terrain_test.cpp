#include <cfenv>
#include <cmath>
#include <future>
#include <set>
#include <thread>

#include "fixtures.h"

namespace {

using namespace fixtures;
using esker::Recipe;
using esker::Terrain;
using testing::HasSubstr;

constexpr auto kLargest = std::numeric_limits<std::int64_t>::max();

Recipe noise() { return Recipe().layer("noise"); }
Recipe planet() { return noise().set("planet.radius", "earth"); }

// Counts the reports of any stage but plain sampling.
esker::Progress counting_bakes(int& reports) {
  return {.on_report = [&reports](std::string_view stage, double) { reports += stage == "sampling" ? 0 : 1; }};
}

TEST(ApiTerrain, ChunksAreTheMapAndWriteNothingElse) {
  const Terrain terrain(Recipe::parse(kEroded));
  const std::vector<float> map = terrain.read(terrain.grid().whole());
  for (const std::int64_t side : {1, 16, 33, 64, 65}) {
    std::vector<float> buffer(side * side + 40, -1);
    std::vector<float> expected = buffer;
    terrain.read({64, 7, side, side}, std::span(buffer).subspan(1));
    for (std::int64_t i = 0; i < side * side; ++i) expected[1 + i] = map[(7 + i / side) * 129 + 64 + i % side];
    EXPECT_TRUE(buffer == expected) << side;
  }
}

TEST(ApiTerrain, AnotherResolutionIsRefusedOnceAnImportHasChanged) {
  const Folder folder;
  Terrain(noise()).write(folder / "a.r32", {{"resolution", 33}});
  const Terrain terrain(Recipe::load(folder.write("a.toml", "[[layer]]\nop = 'import'\npath = 'a.r32'")));
  const std::string before = whole(terrain);
  folder.write("a.toml", "# The recipe itself is held in memory.");
  EXPECT_EQ(whole(terrain.with_resolution(33)), before);

  Terrain(noise()).write(folder / "a.r32", {{"resolution", 65}});
  EXPECT_EQ(whole(terrain), before);
  EXPECT_THAT(refusal([&] { terrain.with_resolution(33); }), HasSubstr("a.r32 has changed"));
  EXPECT_THAT(refusal([&] { terrain.info({{"resolution", 33}}); }), HasSubstr("a.r32 has changed"));
}

TEST(ApiTerrain, AnImportedFolderChangesWithItsHeightmapsAlone) {
  const Folder folder;
  Terrain(noise()).write(folder / "a.r32", {{"resolution", 33}});
  const Terrain terrain(Recipe::load(folder.write("a.toml", "[[layer]]\nop = 'import'\npath = '.'")));
  folder.write("a.toml", "");
  folder.write("notes.txt", "");
  EXPECT_EQ(whole(terrain.with_resolution(33)), whole(terrain));
  Terrain(noise()).write(folder / "b.r32", {{"resolution", 33}});
  EXPECT_THAT(refusal([&] { terrain.with_resolution(33); }), HasSubstr("b.r32 has changed"));
}

TEST(ApiTerrain, ChunksStreamedPastTheBakeAreTheMap) {
  const Terrain terrain = Terrain(Recipe::parse(kEroded)).with_resolution(321);
  const std::vector<float> map = terrain.read(terrain.grid().whole());
  for (const std::int64_t row : {0, 192, 230, 256}) {
    for (std::int64_t column = 0; column <= 256; column += 64) {
      std::vector<float> expected(65 * 65);
      for (std::int64_t i = 0; i < 65 * 65; ++i) expected[i] = map[(row + i / 65) * 321 + column + i % 65];
      EXPECT_TRUE(terrain.read({column, row, 65, 65}) == expected) << column << ", " << row;
    }
  }
}

TEST(ApiTerrain, BadWindowsAreRefused) {
  const Terrain flat(noise());
  const auto fault = [](const Terrain& terrain, esker::Window window) {
    return refusal([&] { terrain.read(window); });
  };
  EXPECT_THAT(fault(flat, {0, 0, 0, 5}), HasSubstr("a side"));
  EXPECT_THAT(fault(flat, {0, 0, -3, -3}), HasSubstr("a side"));
  EXPECT_THAT(fault(flat, {0, 0, kLargest, kLargest}), HasSubstr("a side"));
  EXPECT_THAT(fault(flat, {0, 0, 1 << 20, 1 << 20}), HasSubstr("in parts"));
  EXPECT_THAT(fault(flat, {kLargest, 0, 2, 2}), HasSubstr("must start within"));
  EXPECT_THAT(fault(flat, {0, -kLargest - 1, 2, 2}), HasSubstr("must start within"));
  EXPECT_THAT(fault(flat, {1LL << 39, 0, 2, 2}), HasSubstr("from the origin"));
  EXPECT_THAT(fault(Terrain(planet()), {0, -1, 2, 2}), HasSubstr("pole"));
  EXPECT_THAT(fault(Terrain(planet()), {0, 1024, 2, 2}), HasSubstr("pole"));
  EXPECT_THAT(fault(Terrain(Recipe::parse(kEroded)), {-1, 0, 2, 2}), HasSubstr("leaves the world"));
  EXPECT_TRUE(std::isfinite(flat.read({-1'000'000'000, 1'000'000'000, 2, 2})[3]));
}

TEST(ApiTerrain, AShortBufferIsRefusedUntouched) {
  const Terrain terrain(noise());
  std::vector<float> buffer(8, 7);
  EXPECT_THAT(refusal([&] { terrain.read({0, 0, 3, 3}, buffer); }), HasSubstr("holds 8"));
  EXPECT_THAT(refusal([&] { terrain.read_field("slope", {0, 0, 3, 3}, buffer); }), HasSubstr("holds 8"));
  EXPECT_THAT(buffer, testing::Each(7));
}

TEST(ApiTerrain, BadOptionsAreRefused) {
  const Terrain terrain(noise());
  for (const int threads : {-1, 1025}) {
    EXPECT_THAT(refusal([&] { Terrain(noise(), {threads}).grid(); }), HasSubstr("threads"));
  }
  for (const double metres : {0.0, -1.0, 1e-300, double(NAN), double(INFINITY)}) {
    EXPECT_THAT(refusal([&] { terrain.with_spacing(metres); }), HasSubstr("spacing"));
  }
  for (const std::int64_t samples : {std::int64_t(0), std::int64_t(1), kLargest}) {
    EXPECT_THAT(refusal([&] { terrain.with_resolution(samples); }), HasSubstr("resolution"));
    EXPECT_THAT(refusal([&] { terrain.with_resolution(9, samples); }), HasSubstr("resolution"));
  }
}

TEST(ApiTerrain, MovingLeavesTheSourceGood) {
  std::vector<Recipe> recipes{noise()};
  std::vector<Terrain> terrains{Terrain(recipes[0])};
  const std::vector<Recipe> new_recipes(std::move_iterator(recipes.begin()), std::move_iterator(recipes.end()));
  const std::vector<Terrain> new_terrains(std::move_iterator(terrains.begin()), std::move_iterator(terrains.end()));
  EXPECT_EQ(recipes[0].toml(), new_recipes[0].toml());
  EXPECT_EQ(terrains[0].read({0, 0, 2, 2}), new_terrains[0].read({0, 0, 2, 2}));
}

TEST(ApiTerrain, ItListsItsOwnFieldsFirstAndKnowsThemAll) {
  const Terrain terrain(Recipe::parse(kEroded).set("layer.1.name", "base").layer("shape", {{"name", "hill"}}));
  const std::vector<std::string> names = terrain.fields();
  EXPECT_EQ(names[0], "steep");
  EXPECT_THAT(names, testing::IsSupersetOf({"hill", "slope"}));
  EXPECT_THAT(names, testing::Not(testing::Contains("base")));
  for (const std::string& name : names) {
    // The name is checked before the buffer, and the buffer before any bake.
    EXPECT_THAT(refusal([&] { terrain.read_field(name, {0, 0, 2, 2}, std::span<float>()); }), HasSubstr("holds 0"));
  }
  EXPECT_THAT(refusal([&] { terrain.read_field("slop", {0, 0, 2, 2}); }), HasSubstr("did you mean \"slope\""));
}

TEST(ApiTerrain, AnotherResolutionIsTheCommandLinesAndSharesBakes) {
  const Folder folder;
  const fs::path path = folder.write("a.toml", kEroded);
  const Terrain terrain(Recipe::load(path));
  int reports = 0;
  terrain.read({0, 0, 2, 2}, counting_bakes(reports));
  EXPECT_GT(std::exchange(reports, 0), 0);
  terrain.with_resolution(129).read({0, 0, 2, 2}, counting_bakes(reports));
  EXPECT_EQ(reports, 0);
  EXPECT_TRUE(whole(terrain.with_resolution(100)) == built(path, "--resolution 100"));
  EXPECT_TRUE(whole(terrain.with_resolution(40, 70)) == built(path, "--resolution 40x70"));
  EXPECT_TRUE(whole(terrain.with_spacing(41)) == built(path, "--resolution 99"));
}

TEST(ApiTerrain, SoIsAPlanets) {
  const Folder folder;
  const fs::path path = folder.write("a.toml", planet().toml());
  EXPECT_TRUE(whole(Terrain(planet()).with_resolution(65)) == built(path, "--resolution 65"));
  // The equator is 40,075 km long.
  EXPECT_TRUE(whole(Terrain(planet()).with_spacing(1e6)) == built(path, "--resolution 42x22"));
}

TEST(ApiTerrain, TheCallersRoundingChangesNothingAndIsKept) {
  const std::string expected = whole(Terrain(noise().set("world.resolution", 50)));
  std::fesetround(FE_UPWARD);
  const std::string rounded_up = whole(Terrain(noise().set("world.resolution", 50)));
  EXPECT_EQ(std::fegetround(), FE_UPWARD);
  std::fesetround(FE_TONEAREST);
  EXPECT_TRUE(rounded_up == expected);
}

TEST(ApiProgress, ReportsComeOneAtATimeFromNoMoreThreadsThanAllowed) {
  for (const int threads : {1, 3}) {
    std::set<std::thread::id> seen;
    std::atomic<int> within = 0;
    double most = 0;
    const auto report = [&](std::string_view, double share) {
      EXPECT_EQ(++within, 1);
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
      seen.insert(std::this_thread::get_id());
      most = std::max(most, share);
      --within;
    };
    Terrain(noise(), {threads}).read({0, 0, 1025, 1025}, {report});
    EXPECT_LE(std::ssize(seen), threads);
    EXPECT_EQ(most, 1);
  }
}

TEST(ApiProgress, WarningsReachTheCaller) {
  std::string warnings;
  Terrain(Recipe().layer("shape", {{"at", {"900 km", 0}}}), {},
          {.on_warning = [&](std::string_view warning) { warnings += warning; }})
      .grid();
  EXPECT_THAT(warnings, HasSubstr("outside"));
}

TEST(ApiProgress, WhatACallbackThrowsReachesTheCallerAndTheTerrainStaysGood) {
  const Terrain terrain(Recipe::parse(kEroded));
  int calls = 0;
  const auto report = [&](std::string_view, double) {
    if (++calls >= 3) throw std::system_error(EIO, std::generic_category());
  };
  EXPECT_THROW(terrain.read({0, 0, 129, 129}, {report}), std::system_error);
  EXPECT_EQ(calls, 3);
  EXPECT_TRUE(whole(terrain) == whole(Terrain(Recipe::parse(kEroded))));
}

TEST(ApiProgress, CancellingABakeOrAWaitForItSparesOtherThreads) {
  const Terrain terrain(Recipe::parse(kEroded));
  std::atomic<bool> stop_baking = false;
  std::future<std::string> patient;
  const auto midway = [&](std::string_view stage, double) {
    if (stage == "sampling" || stop_baking) return;
    patient = std::async(std::launch::async, [&] { return whole(terrain); });
    std::atomic<bool> stop_waiting = false;
    auto hasty = std::async(std::launch::async, [&] { terrain.read({0, 0, 2, 2}, {.cancel = &stop_waiting}); });
    EXPECT_EQ(hasty.wait_for(std::chrono::milliseconds(30)), std::future_status::timeout);
    stop_waiting = true;
    EXPECT_THROW(hasty.get(), esker::Cancelled);
    stop_baking = true;
  };
  EXPECT_THROW(terrain.read({0, 0, 2, 2}, {.on_report = midway, .cancel = &stop_baking}), esker::Cancelled);
  EXPECT_TRUE(patient.get() == whole(Terrain(Recipe::parse(kEroded))));
}

// A pool's threads stay once started, so they can be counted afterwards.
int threads_started_with(int threads) {
  const auto count = [] { return int(std::distance(fs::directory_iterator("/proc/self/task"), {})); };
  const Folder folder;
  const int before = count();
  const Terrain terrain = Terrain(Recipe::parse(kEroded), {threads}).with_resolution(400);
  terrain.read_field("steep", terrain.grid().whole());
  terrain.mesh({0, 0, 300, 300}, 1);
  terrain.picture({{"size", 100}});
  for (const char* name : {"a.tif", "a.png", "a.exr"}) terrain.write(folder / name);
  whole(Terrain(Recipe::load(folder / "a.tif"), {threads}));
  return count() - before;
}

TEST(ApiThreadsDeathTest, WithOneThreadNoneIsStarted) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");  // A new process, which no other test has run in.
  EXPECT_EXIT(std::_Exit(threads_started_with(1)), testing::ExitedWithCode(0), "");
  EXPECT_EXIT(std::_Exit(threads_started_with(2) > 0), testing::ExitedWithCode(1), "");
}

}  // namespace
