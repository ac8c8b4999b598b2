#include "ops/erode/physical/outlets.h"

#include <queue>
#include <utility>

namespace esker::erosion::physical {
namespace {

// The cells that are joined to `start` without crossing a wall. Marks them as seen.
std::vector<Cell> region_from(const Basin& basin, Cell start, Outlets& seen) {
  std::vector<Cell> cells{start};
  seen[start] = 1;
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows.
  for (std::size_t k = 0; k < cells.size(); ++k) {
    basin.mesh.each_neighbour(cells[k], [&](Cell next) {
      if (seen[next] != 0 || basin.outside[next] != 0) return;
      seen[next] = 1;
      cells.push_back(next);
    });
  }
  return cells;
}

// Floods the lowest ground of a region, until the lake has `size` cells or reaches `rim`.
void add_terminal_lake(const Country& country, std::span<const Cell> region, double size, float rim,
                       const Plane& near_wall, Basin& basin) {
  using Visit = std::pair<float, Cell>;
  const auto rank = [&](Cell i) { return std::tuple(near_wall[i] > 0, basin.guide[i], i); };
  const Cell bottom = *std::ranges::min_element(region, {}, rank);
  std::priority_queue<Visit, std::vector<Visit>, std::greater<>> shore;
  shore.emplace(basin.guide[bottom], bottom);
  std::vector<Cell> lake;
  float level = basin.guide[bottom];
  while (!shore.empty() && (lake.empty() || (double(lake.size()) < size && level < rim))) {
    const Cell i = shore.top().second;
    shore.pop();
    if (std::exchange(basin.outlets[i], 1) != 0) continue;
    lake.push_back(i);
    level = greater(level, basin.guide[i]);
    basin.mesh.each_neighbour(i, [&](Cell next) {
      if (basin.outlets[next] == 0 && near_wall[next] == 0) shore.emplace(basin.guide[next], next);
    });
  }
  for (const Cell i : lake) {
    basin.still[i] = level;
    basin.guide[i] = lesser(basin.guide[i], level - 0.001F * country.relief);
  }
}

// A region with neither sea nor edge gets a lake.
void add_lakes_for_closed_regions(const Country& country, const Plane& near_wall, Basin& basin) {
  const double share = country.lattice.is_planet ? 0.001 : 0.012;  // Of the region.
  Outlets seen(basin.shape.cells(), 0);
  for (Cell start = 0; start < basin.shape.cells(); ++start) {
    if (seen[start] != 0 || basin.outside[start] != 0) continue;
    const std::vector<Cell> region = region_from(basin, start, seen);
    if (std::ranges::any_of(region, [&](Cell i) { return basin.outlets[i] != 0; })) continue;
    float rim = std::numeric_limits<float>::max();
    for (const Cell i : region) {
      if (near_wall[i] > 0 && !country.lattice.is_planet) rim = lesser(rim, basin.guide[i]);
    }
    add_terminal_lake(country, region, share * double(region.size()), rim, near_wall, basin);
  }
}

// A hollow that would lose far more to the air than its rivers bring never spills. Its lake is as large as balances
// what arrives, and salt. False if there is no such hollow.
bool add_salt_lakes(const Country& country, const Weather& weather, const Plane& near_wall, Basin& basin) {
  constexpr double kFewestCells = 3;
  constexpr double kArriving = 0.4;  // The rest of the inflow is lost from marshes and salt flats.
  const FullHollows full = full_hollows(country, basin, basin.guide);
  const FlowGraph graph = basin.mesh.solve([&](const auto& topology) { return watershed(topology, full.land, 0); });
  const Cells<float> passing = graph.gathered(per_cell(basin.shape, [&](Index i) { return weather.runoff[i]; }));
  std::vector<std::vector<Cell>> hollows(full.lakes.levels.size());
  for (Cell i = 0; i < basin.shape.cells(); ++i) {
    if (full.in_lake(i)) hollows[full.lakes.number[i]].push_back(i);
  }
  bool added = false;
  for (std::size_t number = 0; number < hollows.size(); ++number) {
    const std::vector<Cell>& cells = hollows[number];
    double inflow = 0;
    double loss = 0;
    for (const Cell i : cells) {
      inflow = std::max<double>(inflow, passing[i]);
      loss += weather.drying[i];
    }
    if (!(inflow < loss / 2) || std::ranges::any_of(cells, [&](Cell i) { return basin.is_kept(i); })) continue;
    const double size = std::max(double(cells.size()) * kArriving * inflow / loss, kFewestCells);
    add_terminal_lake(country, cells, size, full.lakes.levels[number], near_wall, basin);
    added = true;
  }
  return added;
}

}  // namespace

FullHollows full_hollows(const Country& country, const Basin& basin, const Plane& heights) {
  Outlets outlets(basin.shape.cells());
  std::ranges::copy(basin.outlets.values(), outlets.data());
  Flooded land(basin.walled(heights), std::move(outlets), {});
  // A lake is on average deeper than 1/2,000 of this. An elevation model has a false hollow above each gorge that is
  // too narrow for it, so there a lake must be deep, and the other hollows are breached.
  const bool is_planet = country.lattice.is_planet;
  land.relief = {
      0, country.relief * (country.surveyed || country.draft ? (is_planet ? 24.0 : 60.0) : (is_planet ? 6.0 : 2.0))};
  Lakes lakes = basin.mesh.solve([&](const auto& topology) {
    fill_hollows(topology, land.level, land.outlets, 0);
    return find_lakes(topology, land, 1, is_planet && !country.surveyed ? 4 : 12);
  });
  return {std::move(land), std::move(lakes)};
}

void find_outlets(const Country& country, const Weather& weather, Basin& basin) {
  constexpr int kRounds = 3;  // A large hollow holds smaller ones, which show once it has an outlet.
  const Shape shape = basin.shape;
  basin.outlets = Outlets(shape.cells());
  for (Cell i = 0; i < shape.cells(); ++i) basin.outlets[i] = basin.guide[i] <= country.sea ? 1 : basin.outside[i];
  country.lattice.mark_edge(0, basin.mesh.windows()[0], basin.outlets);
  const Plane near_wall = basin.mesh.blurred(per_cell(shape, [&](Index i) { return float(basin.outside[i]); }), 2);
  if (!country.lattice.has_edge()) add_lakes_for_closed_regions(country, near_wall, basin);
  for (int round = 0; round < kRounds && !weather.drying.empty() && !country.extends; ++round) {
    if (!add_salt_lakes(country, weather, near_wall, basin)) break;
  }
}

}  // namespace esker::erosion::physical
