#include "globe/city/town.h"

#include "core/parallel.h"
#include "globe/city/site.h"

namespace esker::globe {

std::vector<Building> generate_town(const Town& town, const Terrain& terrain, const Progress& progress) {
  constexpr Index kLots = 20;  // Along a district.
  const Site site(town, terrain, progress);
  const double lot = town.block / 4;
  const auto half = Index(std::ceil(town.radius / lot / kLots));
  std::vector<std::vector<Building>> districts(4 * half * half);
  parallel_for(std::ssize(districts), [&](Index d) {
    for (Index i = 0; i < kLots * kLots; ++i) {
      const Index x = (d % (2 * half) - half) * kLots + i % kLots;
      const Index y = (d / (2 * half) - half) * kLots + i / kLots;
      const auto start = [&](Index n) { return (double(n) - 0.15 * double(floor_mod(n, 4))) * lot; };
      const Vec2 at{start(x), start(y)};
      const double inward = 1 - (length(at) + lot) / town.radius;
      if (inward < 0) continue;
      const double side = 0.7 * lot;
      districts[d].push_back(
          {.footprint = {{at, at + Vec2{side, 0}, at + Vec2{side, side}, at + Vec2{0, side}}, {4}, {0, 1, 2, 0, 2, 3}},
           .height = 5 + town.tallest * inward * inward * unit(mix(town.seed, x, y))});
    }
    site.settle(districts[d]);
  });
  std::vector<Building> buildings;
  for (std::vector<Building>& district : districts) {
    for (Building& building : district) {
      building.id = std::to_string(buildings.size() + 1);
      buildings.push_back(std::move(building));
    }
  }
  return buildings;
}

}  // namespace esker::globe
