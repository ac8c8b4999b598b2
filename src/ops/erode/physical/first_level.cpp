#include "ops/erode/physical/first_level.h"

#include <queue>
#include <utility>

#include "hydrology/flat_solvers.h"
#include "ops/erode/physical/regional.h"
#include "ops/erode/physical/segments.h"
#include "ops/erode/physical/streams.h"
#include "ops/erode/physical/uplands.h"
#include "ops/erode/physical/valley_floors.h"

namespace esker::erosion::physical {
namespace {

// The cells that are joined to `start` without crossing a wall. Marks them as seen.
std::vector<Cell> region_from(const Basin& basin, Cell start, Outlets& seen) {
  std::vector<Cell> cells{start};
  seen[start] = 1;
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows.
  for (std::size_t k = 0; k < cells.size(); ++k) {
    const Cell i = cells[k];
    basin.shape.around(i).each_neighbour([&](Cell step, double /*distance*/) {
      if (seen[i + step] != 0 || basin.outside[i + step] != 0) return;
      seen[i + step] = 1;
      cells.push_back(i + step);
    });
  }
  return cells;
}

// Floods the lowest ground of a region, until the lake is large enough to lose all that flows into it.
void add_terminal_lake(const Country& country, std::span<const Cell> region, const Plane& near_wall, Basin& basin) {
  constexpr double kShare = 0.012;  // Of the region.
  using Visit = std::pair<float, Cell>;
  const auto rank = [&](Cell i) { return std::tuple(near_wall[i] > 0, basin.guide[i], i); };
  const Cell bottom = *std::ranges::min_element(region, {}, rank);
  float rim = std::numeric_limits<float>::max();
  for (const Cell i : region) {
    if (near_wall[i] > 0) rim = lesser(rim, basin.guide[i]);
  }
  std::priority_queue<Visit, std::vector<Visit>, std::greater<>> shore;
  shore.emplace(basin.guide[bottom], bottom);
  std::vector<Cell> lake;
  float level = basin.guide[bottom];
  while (!shore.empty() && (lake.empty() || (double(lake.size()) < kShare * double(region.size()) && level < rim))) {
    const Cell i = shore.top().second;
    shore.pop();
    if (std::exchange(basin.outlets[i], 1) != 0) continue;
    lake.push_back(i);
    level = greater(level, basin.guide[i]);
    basin.shape.around(i).each_neighbour([&](Cell step, double /*distance*/) {
      if (basin.outlets[i + step] == 0 && near_wall[i + step] == 0) shore.emplace(basin.guide[i + step], i + step);
    });
  }
  for (const Cell i : lake) {
    basin.still[i] = level;
    basin.guide[i] = lesser(basin.guide[i], level - 0.001F * country.relief);
  }
}

// Water leaves by the sea or the edge. A region that has neither gets a lake.
void find_outlets(const Country& country, Basin& basin) {
  const Shape shape = basin.shape;
  basin.outlets = Outlets(shape.cells());
  for (Cell i = 0; i < shape.cells(); ++i) basin.outlets[i] = basin.guide[i] <= country.sea ? 1 : basin.outside[i];
  country.lattice.mark_edge(0, basin.window, basin.outlets);
  if (country.lattice.has_edge()) return;
  const Plane near_wall = blurred(per_cell(shape, [&](Index i) { return float(basin.outside[i]); }), 2);
  Outlets seen(shape.cells(), 0);
  for (Cell start = 0; start < shape.cells(); ++start) {
    if (seen[start] != 0 || basin.outside[start] != 0) continue;
    const std::vector<Cell> region = region_from(basin, start, seen);
    if (std::ranges::none_of(region, [&](Cell i) { return basin.outlets[i] != 0; })) {
      add_terminal_lake(country, region, near_wall, basin);
    }
  }
}

// Sediment buries a hollow only so deep. The rest of it stays open, for a lake.
void reopen_hollows(const Country& country, const Basin& basin, Plane& heights) {
  const float buried = (0.05F + 0.08F * country.sediment) * country.relief;
  Plane brim = basin.walled(basin.guide);
  fill_hollows(basin.shape, brim, basin.outlets, 0);
  const Plane fill = blurred(per_cell(
      basin.shape, [&](Index i) { return basin.outlets[i] != 0 ? 0 : lesser(heights[i], brim[i]) - basin.guide[i]; }));
  const Plane grain = country.lattice.grain(0, basin.window, Purpose::grain, 2);  // For bays and headlands.
  for (Cell i = 0; i < basin.shape.cells(); ++i) {
    if (basin.is_fixed(i)) continue;
    const float dug = heights[i] - 1.5F * positive(fill[i] * (1 + 0.16F * grain[i]) - buried);
    heights[i] = greater(dug, lesser(heights[i], basin.guide[i]));
  }
}

// Turns the large hollows into lakes, and drains the others. Gives each cell's receiver.
Cells<Cell> settle_water(const Country& country, const Basin& basin, Patch& patch) {
  const Shape shape = basin.shape;
  Outlets outlets(shape.cells());
  std::ranges::copy(basin.outlets.values(), outlets.data());
  Flooded land(basin.walled(patch.height), std::move(outlets), {});
  fill_hollows(shape, land.level, land.outlets, 0);
  // A lake is on average deeper than 1/2,000 of this. An elevation model has a false hollow above each gorge that is
  // too narrow for it, so there a lake must be deep, and the other hollows are breached.
  land.relief = {0, (country.surveyed ? 60 : 2) * country.relief};
  const Lakes lakes = find_lakes(shape, land, 1, 12);
  const auto in_lake = [&](Cell i) { return lakes.number[i] != Lakes::kNone && land.ground[i] < land.level[i]; };
  for (Cell i = 0; i < shape.cells(); ++i) {
    if (in_lake(i)) patch.still[i] = land.level[i];
    if (!in_lake(i) && country.surveyed) land.level[i] = land.ground[i];
  }
  if (country.surveyed) breach(shape, land.level, land.outlets, 0);
  for (Cell i = 0; i < shape.cells(); ++i) {
    if (basin.guide[i] <= basin.still[i]) {
      patch.height[i] = basin.guide[i];
    } else if (basin.outside[i] == 0 && !in_lake(i)) {
      patch.height[i] = greater(land.level[i], above(basin.still[i]));
    }
  }
  return watershed(shape, land, 0).receiver;
}

}  // namespace

Patch first_level(const Country& country, const Window& window, const Outlets& outside, const Progress& progress) {
  const Lattice& lattice = country.lattice;
  const float cell = lattice.cell(0);
  const Shape shape{Cell(window.width), Cell(window.height), lattice.first.wrap};
  Basin basin{window,
              shape,
              country.conditions(0, window, progress),
              Plane(shape, country.guide(0, window, progress)),
              Plane(shape, country.sea),
              Outlets(shape.cells(), 0)};
  std::ranges::copy(outside.values(), basin.outside.data());
  Patch patch{.window = window,
              .rock = broad_rock(country, basin),
              .floor = Plane(shape, -3 * cell),
              .channel = Plane(shape, -3 * cell),
              .guide = cropped(basin.guide, window, window)};
  if (const Plane& kept = basin.conditions.kept; !kept.empty() && !country.surveyed && range_of(kept).high > 0) {
    // Rivers keep their heights for ever, so on kept ground they must start as low as its own.
    const Plane lowest = country.valley_floors(window, progress);
    for (Cell i = 0; i < shape.cells(); ++i) {
      if (basin.guide[i] > country.sea)
        basin.guide[i] = mixed(basin.guide[i], greater(lowest[i], above(country.sea)), kept[i]);
    }
  }
  find_outlets(country, basin);
  Valleys valleys = country.surveyed ? survey_valleys(country, basin) : cut_valleys(country, basin, progress);
  if (!country.surveyed) reopen_hollows(country, basin, valleys.height);
  patch.height = std::move(valleys.height);
  patch.steepness = std::move(valleys.steepness);
  patch.ceiling = std::move(valleys.ceiling);
  patch.still = cropped(basin.still, window, window);
  const Cells<Cell> receiver = settle_water(country, basin, patch);

  // Pieces of a river that crosses a wrapped edge belong on the other side.
  Patch lines{window.grown({2, 2})};
  for (const Segment& segment :
       first_rivers(country, patch, shape, receiver, country.hillsides(patch, basin.conditions))) {
    add_in_pieces(segment, cell, lines);
  }
  patch.segments = std::move(lines.segments);
  for (Segment& segment : patch.segments) {
    if (!shape.wrap) break;
    segment = shifted(segment, {-floor_div(nearest_index(segment.from.column), window.width) * window.width,
                                -floor_div(nearest_index(segment.from.row), window.height) * window.height});
  }
  for (const Segment& segment : patch.segments) widen_floor(segment, cell, patch);
  return patch;
}

}  // namespace esker::erosion::physical
