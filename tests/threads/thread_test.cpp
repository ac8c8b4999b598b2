#include <gtest/gtest.h>

#include <esker/esker.hpp>
#include <latch>
#include <thread>

namespace {

using Numbers = std::vector<double>;
using esker::Progress;

struct Land {
  Land(const esker::Recipe& recipe, int threads)
      : terrain(esker::Terrain(recipe, {threads}).with_resolution(129)), selector(terrain) {}

  esker::Terrain terrain;
  esker::TileSelector selector;
};

esker::Recipe eroded() {
  return esker::Recipe::parse(R"(world = {size = 2000}
      layer = [{op = "noise", wavelength = 900, amplitude = 300}, {op = "erode", bake = 65}])");
}

esker::Recipe imported() {
  std::vector<float> samples(40 * 40);
  for (std::size_t i = 0; i < samples.size(); ++i) samples[i] = float(i * i % 97);
  return esker::Recipe::parse("world = {size = 2000}").array(samples, 40, 40);
}

esker::Recipe planet() {
  return esker::Recipe::parse(R"(planet = {radius = 1000}
      layer = [{op = "noise", wavelength = 900, amplitude = 30, octaves = 3}])");
}

constexpr int kKinds = 12;

Numbers ask(const Land& land, int kind, const Progress& progress) {
  const esker::Terrain& terrain = land.terrain;
  const auto numbers = [](const auto& values) { return Numbers(values.begin(), values.end()); };
  const auto of_mesh = [](const esker::Mesh& mesh) {
    return Numbers{double(mesh.triangles.size()), mesh.positions.back()[2], mesh.normals[7][0]};
  };
  std::vector<esker::Point> points(300);
  for (std::size_t i = 0; i < points.size(); ++i) {
    points[i] = terrain.grid().position(std::int64_t(i * 37 % 128), std::int64_t(i * i % 64));
    points[i].x += 0.01;
  }
  std::vector<float> values(points.size());
  std::vector<esker::Vector> normals(points.size());
  switch (kind) {
    case 0: return numbers(terrain.read(terrain.grid().whole(), progress));
    case 1: return numbers(terrain.read_field("slope", terrain.grid().whole(), progress));
    case 2: return {terrain.height(points[5]), terrain.normal(points[9]).x};
    case 3: terrain.heights(points, values, progress); return numbers(values);
    case 4: terrain.field_at("slope", points, values, progress); return numbers(values);
    case 5: terrain.normals(points, normals, progress); return {normals[3].x, normals.back().y};
    case 6: return {terrain.cast({1500, 1400, 900}, {-1.4, -1.3, -1.1}, 1e4, progress).value().distance};
    case 7: return of_mesh(terrain.mesh({3, 3, 40, 40}, terrain.grid().planet ? std::nullopt : std::optional(2.0)));
    case 8: return numbers(terrain.with_resolution(65).read({0, 0, 30, 30}, progress));
    case 9: return {double(std::hash<std::string>()(terrain.info({}, progress).text))};
    case 10: {
      const std::vector<std::byte> png = terrain.picture({{"size", 128}}, progress);
      return numbers(std::string_view(reinterpret_cast<const char*>(png.data()), png.size()));
    }
    default: {
      const esker::Camera camera{{900, 900, 2500}, {-0.1, -0.1, -1}, {0, 1, 0}, 10, 64, 64};
      return of_mesh(land.selector.mesh(land.selector.select(camera, 0.2, progress).at(0), progress));
    }
  }
}

// Every thread asks everything of both terrains, each in its own order, from before anything is baked.
void expect_the_same_when_shared(const esker::Recipe& first, const esker::Recipe& second, int threads) {
  constexpr int kCallers = 6;
  // Tiles of eroded land wait for its finest bake, which is slow, so only the second terrain is asked for them.
  const auto land_of = [](int call) { return call / 2 == kKinds - 1 ? 1 : call % 2; };
  const std::array<Land, 2> alone{Land(first, 1), Land(second, 1)};
  std::vector<Numbers> expected(2 * kKinds);
  for (int i = 0; i < 2 * kKinds; ++i) expected[i] = ask(alone[land_of(i)], i / 2, {});

  const std::array<Land, 2> shared{Land(first, threads), Land(second, threads)};
  std::latch baking(1);
  std::vector<std::jthread> callers;
  for (int caller = 0; caller < kCallers; ++caller) {
    callers.emplace_back([&, caller] {
      int reports = 0;  // Unguarded, since one call's reports never overlap.
      const Progress progress{.on_report = [&](std::string_view, double) { ++reports; }};
      baking.wait();
      for (int step = 0; step < 2 * kKinds; ++step) {
        const int i = (step + caller * 7) % (2 * kKinds);
        EXPECT_EQ(ask(shared[land_of(i)], i / 2, progress), expected[i]) << "call " << i;
      }
    });
  }
  // This one starts the bake, lets the others at it, and gives up.
  std::atomic<bool> cancel = false;
  const auto give_up = [&](std::string_view, double) {
    if (cancel.exchange(true)) return;
    baking.count_down();
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  };
  EXPECT_THROW(ask(shared[0], 3, {.on_report = give_up, .cancel = &cancel}), esker::Cancelled);
}

TEST(SharedTerrains, AgreeOnTheCallersThreadsAlone) { expect_the_same_when_shared(eroded(), planet(), 1); }
TEST(SharedTerrains, AgreeOnTheCommonPool) { expect_the_same_when_shared(eroded(), imported(), 0); }
TEST(SharedTerrains, AgreeWithFourThreadsACall) { expect_the_same_when_shared(eroded(), planet(), 4); }

}  // namespace
