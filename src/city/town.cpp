#include "city/town.h"

#include <fmt/format.h>

#include <utility>

#include "city/frontages.h"
#include "city/lots.h"
#include "city/site.h"
#include "core/parallel.h"

namespace esker::city {
namespace {

// The commonest cause, and its hint.
std::string why_empty(const Town& town, const Refusals& refusals) {
  const Index most = std::max({refusals.outside, refusals.wet, refusals.steep});
  if (most == 0 && town.paved) {
    return fmt::format(
        "it has no street with room for a house; move `at` to dry ground of under {} degrees, or raise `steepest` or "
        "`radius`",
        town.steepest);
  }
  if (most == 0) return "no lot fits within its radius; raise `radius` or lower `block`";
  if (most == refusals.steep) {
    return fmt::format("the ground is steeper than {} degrees; raise `steepest`, or move `at` to gentler ground",
                       town.steepest);
  }
  if (most == refusals.wet) return "the ground is under water; move `at` to dry land";
  return "there is no ground there; move `at` into the world";
}

}  // namespace

std::vector<Building> generate_town(const Town& town, const Terrain& terrain, const Progress& progress) {
  const Site site(town, terrain, progress);
  const Streets streets(town);
  const std::vector<District> districts = town.paved ? std::vector<District>() : streets.districts();
  std::vector<std::vector<Building>> built =
      town.paved ? build_along_roads(town, terrain, progress) : std::vector<std::vector<Building>>(districts.size());
  std::vector<Refusals> refused(built.size());
  std::atomic<Index> done = 0;
  parallel_for(std::ssize(built), [&](Index i) {
    if (!town.paved) built[i] = build_district(town, streets, districts[i]);
    refused[i] = site.settle(built[i]);
    built[i].shrink_to_fit();
    progress.report("laying out a town", double(++done) / double(built.size()));
  });

  std::size_t count = 0;
  Refusals refusals;
  for (std::size_t i = 0; i < built.size(); ++i) {
    count += built[i].size();
    refusals.outside += refused[i].outside;
    refusals.wet += refused[i].wet;
    refusals.steep += refused[i].steep;
  }
  if (count == 0 && progress.on_warning) {
    progress.on_warning(
        fmt::format("the town at [{}, {}] has no buildings: {}", town.at.x, town.at.y, why_empty(town, refusals)));
  }
  constexpr double kSparse = 200;  // Times the square of the radius in kilometres: a tenth of a usual village.
  if (town.paved && count > 0 && double(count) < kSparse * town.radius * town.radius / 1e6 && progress.on_warning) {
    progress.on_warning(
        fmt::format("the town at [{}, {}] has room for only {} of its buildings; move `at` to dry ground of under {} "
                    "degrees, or raise `steepest`",
                    town.at.x, town.at.y, count, town.steepest));
  }
  std::vector<Building> buildings;
  buildings.reserve(count);
  for (std::vector<Building>& district : built) {
    for (Building& building : std::exchange(district, {})) {
      building.id = std::to_string(buildings.size() + 1);
      buildings.push_back(std::move(building));
    }
  }
  return buildings;
}

}  // namespace esker::city
