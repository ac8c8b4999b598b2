// Indexing a town against one with ten times the buildings, and the triangles that like views of each select.
#include <fmt/format.h>
#include <sys/resource.h>

#include <ctime>

#include "bench.h"
#include "city/chart.h"
#include "city/town.h"
#include "city/tree.h"
#include "core/maths.h"
#include "globe/tile.h"
#include "ops/registry.h"
#include "recipe/load.h"

namespace esker::bench {
namespace {

using namespace city;

constexpr Vec2 kCentre{31, 36};
constexpr std::array<double, 2> kRadii{5750, 18200};

// Once and on all threads, since the larger takes many seconds.
CityTree indexed(const Terrain& terrain, double radius, double& seconds) {
  Inventory inventory{generate_town({.at = kCentre, .radius = radius}, terrain)};
  const std::clock_t start = std::clock();
  CityTree tree(std::move(inventory), terrain);
  seconds = double(std::clock() - start) / CLOCKS_PER_SEC;
  return tree;
}

struct Street {
  Vec2 point;
  double heading = 0;
  double clear = 0;  // Metres to the first wall ahead.
};

// Of the views from 500 m out that face the centre, within 20 degrees, the one that is open farthest.
Street longest_street(const CityTree& town, const Chart& chart) {
  constexpr double kFarthest = 1500;
  std::vector<std::pair<Vec2, Vec2>> walls;
  for (const Building& building : town.inventory().buildings) {
    const std::vector<Vec2>& corners = building.footprint.corners;
    if (length(chart.point(corners[0])) > kFarthest) continue;
    building.footprint.for_each_edge([&](std::uint32_t from, std::uint32_t to) {
      walls.emplace_back(chart.point(corners[from]), chart.point(corners[to]));
    });
  }
  const auto toward = [](double heading) { return maths::direction_degrees(90 - heading); };
  Street best;
  for (int bearing = 0; bearing < 360; bearing += 2) {
    for (int turn = -20; turn <= 20; ++turn) {
      Street street{toward(bearing) * -500, double(bearing + turn), kFarthest};
      const Vec2 ahead = toward(street.heading);
      for (const auto& [from, to] : walls) {
        const Vec2 a = from - street.point;
        const Vec2 b = to - street.point;
        if ((cross(ahead, a) < 0) == (cross(ahead, b) < 0)) continue;
        const double distance = cross(a, b) / cross(ahead, b - a);
        if (distance > 0) street.clear = std::min(street.clear, distance);
      }
      if (street.clear > best.clear) best = street;
    }
  }
  return best;
}

double triangles_in(const CityTree& town, const Camera& camera, double tolerance) {
  Index triangles = 0;
  for (const CityNodeId id : town.select(camera, tolerance)) triangles += town.nodes()[id].triangles;
  return double(triangles);
}

}  // namespace

void city_topic() {
  const Terrain terrain(
      parse_recipe("planet = {}\nlayer = [{op = 'noise', wavelength = '20 km', amplitude = 150, octaves = 12}]",
                   "planet", "."),
      ops::registry());
  std::array<double, 2> seconds{};
  const std::array towns{indexed(terrain, kRadii[0], seconds[0]), indexed(terrain, kRadii[1], seconds[1])};
  const auto row = [&](std::string_view name, int decimals, auto measure) {
    const auto small = double(measure(0));
    const auto large = double(measure(1));
    fmt::print("{0:<36}{1:>12.{4}f}{2:>12.{4}f}{3:>8.2f}\n", name, small, large, large / small, decimals);
  };
  fmt::print("Invented towns on rolling ground\n\n{:>68}\n", "ratio");
  row("buildings", 0, [&](int i) { return towns[i].inventory().buildings.size(); });
  row("nodes", 0, [&](int i) { return towns[i].nodes().size(); });
  row("processor seconds to index", 2, [&](int i) { return seconds[i]; });
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  fmt::print("\nPeak memory of the process, with both towns: {} MB\n", usage.ru_maxrss / 1024);

  const TileMaker maker(terrain);
  const Chart chart(maker.tiling(), kCentre);
  const std::array streets{longest_street(towns[0], chart), longest_street(towns[1], chart)};
  fmt::print("\nTriangles at 1280 x 720, facing the centre along a street, from 500 m out\n\n");
  row("metres of open street ahead", 0, [&](int i) { return streets[i].clear; });
  for (const double up : {2, 2000}) {
    for (const double tolerance : {1, 2, 4, 8}) {
      row(fmt::format("{} m up, {} px", up, tolerance), 0, [&](int i) {
        const Vec2 place = chart.ground(streets[i].point);
        const double height = maker.ground_height(place) + up;
        return triangles_in(towns[i], Camera::over(maker.tiling(), place, height, streets[i].heading, up > 2 ? -40 : 0),
                            tolerance);
      });
    }
  }
}

}  // namespace esker::bench
