#include "ops/erode/physical/first_level.h"

#include "ops/erode/physical/outlets.h"
#include "ops/erode/physical/regional.h"
#include "ops/erode/physical/seam.h"
#include "ops/erode/physical/segments.h"
#include "ops/erode/physical/streams.h"
#include "ops/erode/physical/uplands.h"
#include "ops/erode/physical/valley_floors.h"

namespace esker::erosion::physical {
namespace {

// Sediment buries a hollow only so deep. The rest of it stays open, for a lake.
void reopen_hollows(const Country& country, const Basin& basin, Plane& heights) {
  const float buried = (0.05F + 0.08F * country.sediment) * country.hollow_relief();
  Plane brim = basin.walled(basin.guide);
  basin.mesh.solve([&](const auto& topology) { fill_hollows(topology, brim, basin.outlets, 0); });
  const Plane fill = basin.mesh.blurred(per_cell(
      basin.shape, [&](Index i) { return basin.outlets[i] != 0 ? 0 : lesser(heights[i], brim[i]) - basin.guide[i]; }));
  const Plane grain = basin.mesh.grain(Purpose::grain, 2);  // For bays and headlands.
  for (Cell i = 0; i < basin.shape.cells(); ++i) {
    if (basin.is_fixed(i)) continue;
    const float dug = heights[i] - 1.5F * positive(fill[i] * (1 + 0.16F * grain[i]) - buried);
    heights[i] = greater(dug, lesser(heights[i], basin.guide[i]));
  }
}

// Turns the large hollows into lakes, and drains the others. Gives each cell's receiver.
Cells<Cell> settle_water(const Country& country, const Basin& basin, Patch& patch) {
  FullHollows full = full_hollows(country, basin, patch.height);
  Flooded& land = full.land;
  // A global model shows its true lakes as level ground, and misses most gorges.
  const bool has_lakes = !(country.surveyed && country.lattice.is_planet) && (!country.extends || country.draft);
  Outlets in_lake(basin.shape.cells());
  for (Cell i = 0; i < basin.shape.cells(); ++i) {
    in_lake[i] = has_lakes && full.in_lake(i) ? 1 : 0;
    if (in_lake[i] != 0) patch.still[i] = land.level[i];
    if (in_lake[i] == 0 && country.surveyed) land.level[i] = land.ground[i];
  }
  return basin.mesh.solve([&](const auto& topology) {
    if (country.surveyed) breach(topology, land.level, land.outlets, 0);
    for (Cell i = 0; i < basin.shape.cells(); ++i) {
      if (basin.guide[i] <= basin.still[i]) {
        patch.height[i] = basin.guide[i];
      } else if (basin.outside[i] == 0 && in_lake[i] == 0) {
        patch.height[i] = greater(land.level[i], above(basin.still[i]));
      }
    }
    return std::move(watershed(topology, land, 0).receiver);
  });
}

// Rivers keep their heights for ever, so on kept ground they must start as low as its own.
void sink_kept_ground(const Country& country, Basin& basin, const Progress& progress) {
  const Plane& kept = basin.conditions.kept;
  if (kept.empty() || country.surveyed || country.draft || !(range_of(kept).high > 0)) return;
  const Plane lowest =
      basin.mesh.collect([&](const Window& window) { return country.valley_floors(window, progress); });
  for (Cell i = 0; i < basin.shape.cells(); ++i) {
    if (basin.guide[i] <= country.sea) continue;
    basin.guide[i] = mixed(basin.guide[i], greater(lowest[i], above(country.sea)), kept[i]);
  }
}

// A global model's plains are often level steps with straight edges, which its rivers would follow.
void roughen_plains(const Country& country, Basin& basin) {
  const float size = 0.0016F * country.relief;
  const Plane soft = basin.mesh.blurred(basin.guide, 6);
  const Plane grain = basin.mesh.grain(Purpose::bumps, 2);
  for (Cell i = 0; i < basin.shape.cells(); ++i) {
    float& z = basin.guide[i];
    const float room = lesser(size, 0.2F * positive(z - country.sea));
    if (!basin.is_kept(i)) z += between(soft[i] - z, -2 * room, 2 * room) + 0.5F * room * between(grain[i], -3, 3);
  }
}

// `whole` holds the mesh's planes. A piece of a river that has crossed an edge belongs on the other side.
FirstLevel parted(const Lattice& lattice, const Mesh& mesh, const Patch& whole, std::span<const Segment> rivers) {
  constexpr Halo kReach{3, 3};
  const float cell = lattice.cell(0);
  Patch lines{enclosing(mesh.windows().front(), mesh.windows().back()).grown({2, 2})};
  for (const Segment& segment : rivers) add_in_pieces(segment, cell, lines);
  for (Segment& segment : lines.segments) segment = moved(segment, lattice.way_home(0, segment.from.site()));
  FirstLevel level;
  for (const Window& window : mesh.windows()) {
    Patch& patch = level.patches.emplace_back(Patch{window});
    for (const auto plane : Patch::kPlanes) patch.*plane = mesh.part_of(whole.*plane, window);
    const Window wide = window.grown(kReach);
    for (const Sheet& sheet : lattice.is_planet ? lattice.cube_at(0)->sheets(wide) : std::vector<Sheet>{{wide}}) {
      const Window home = sheet.home(sheet.part);
      for (const Segment& segment : lines.segments) {
        if (!starts_in(segment, home)) continue;
        widen_floor(moved(segment, sheet.home.inverse()), cell, patch);
        if (home == sheet.part) patch.segments.push_back(segment);
      }
    }
  }
  return level;
}

}  // namespace

std::size_t FirstLevel::bytes() const {
  std::size_t bytes = 0;
  for (const Patch& patch : patches) bytes += patch.bytes();
  return bytes;
}

FirstLevel first_level(const Country& country, const Window& window, const Outlets& outside, const Progress& progress) {
  const float cell = country.lattice.cell(0);
  const Mesh mesh(country.lattice, window);
  const Shape shape = mesh.shape();
  const auto copy_of = [&](const Plane& plane) {
    return per_cell(shape, [z = plane.data()](Index i) { return z[i]; });
  };
  Weather weather = country.weather(mesh, progress);
  Basin basin{mesh,
              shape,
              country.conditions(mesh, weather.runoff, progress),
              mesh.collect([&](const Window& part) { return country.guide(0, part, progress); }),
              Plane(shape, country.sea),
              Outlets(shape.cells())};
  for (Cell i = 0; i < shape.cells(); ++i)
    basin.outside[i] = outside.empty() ? std::uint8_t(mesh.is_wall(i)) : outside[i];
  Patch patch{.window = {0, 0, shape.width, shape.height},
              .rock = country.draft ? drafted(country, basin, &Patch::rock, progress) : broad_rock(country, basin),
              .floor = Plane(shape, -3 * cell),
              .channel = Plane(shape, -3 * cell),
              .guide = copy_of(basin.guide)};
  sink_kept_ground(country, basin, progress);
  if (country.surveyed && country.lattice.is_planet) roughen_plains(country, basin);
  find_outlets(country, weather, basin);
  Valleys valleys = country.draft      ? join_valleys(country, basin, progress)
                    : country.surveyed ? survey_valleys(country, basin)
                                       : cut_valleys(country, basin, progress);
  if (!country.surveyed && !country.extends) reopen_hollows(country, basin, valleys.height);
  patch.height = std::move(valleys.height);
  patch.steepness = std::move(valleys.steepness);
  patch.ceiling = std::move(valleys.ceiling);
  patch.still = copy_of(basin.still);
  patch.runoff = country.rain ? copy_of(basin.conditions.rain) : std::move(weather.runoff);
  const Cells<Cell> receiver = settle_water(country, basin, patch);
  const std::vector<Cell> springs = country.draft ? valley_exits(basin, patch.height, receiver) : std::vector<Cell>();
  return parted(country.lattice, mesh, patch,
                first_rivers(country, mesh, patch, receiver, country.hillsides(patch, basin.conditions), springs));
}

}  // namespace esker::erosion::physical
