#include "recipe/world.h"

#include <fmt/format.h>

#include "engine/arguments.h"
#include "recipe/world_keys.h"

namespace esker {
namespace {

constexpr double kFinestSpacing = 1e-6;  // Metres.

Grid grid_of(const Extent& extent, Resolution resolution, bool wrap) {
  return resolution.rows == 0 ? Grid::with_resolution(extent, resolution.columns, wrap)
                              : Grid{extent, resolution.columns, resolution.rows, wrap};
}

WorldPlacement placement_of(const Table& table, const WorldKeys& keys, const std::optional<Georeference>& native) {
  if (place_on_map != nullptr) return place_on_map(table, keys, native);
  if (keys.center || !keys.crs.empty()) {
    const char* key = keys.center ? "center" : "crs";
    throw InputError(table.place_of(key), fmt::format("esker::core has no map projections, which \"{}\" needs", key),
                     "link esker::esker, or place the world with \"origin\"");
  }
  return {extent_of(table, keys, native), "", native};
}

// By default it is twice as wide and as high as the survey. Unless it is given an origin, its edges move to whole
// pairs of the survey's cells, so that the survey's samples are the world's.
WorldPlacement placement_round(const Table& table, const WorldKeys& keys, const std::optional<Georeference>& survey) {
  Table unplaced = table;
  std::erase_if(unplaced.entries, [](const Entry& entry) { return entry.key != "crs"; });
  WorldKeys own = keys;
  own.center.reset();
  WorldPlacement place = placement_of(unplaced, own, survey);
  const Grid file = place.native.value().grid;
  const Vec2 size = table.find("size") != nullptr ? keys.size : file.extent.size * 2;
  if (table.find("origin") != nullptr) return {{keys.origin, size}, place.crs, place.native};
  Vec2 middle = file.extent.center();
  if (keys.center) {
    if (place.crs.empty()) {
      throw InputError(table.place_of("center"),
                       "the imported file states no coordinate system, so \"center\" cannot be found in it",
                       "say which it is in with world.crs, or give world.origin");
    }
    own = keys;
    own.crs = place.crs;
    middle = placement_of(table, own, {}).extent.center();
  }
  const Vec2 pair = file.spacing() * 2;
  const auto in_pairs = [&](Vec2 lengths) {
    return Vec2{std::round(lengths.x / pair.x) * pair.x, std::round(lengths.y / pair.y) * pair.y};
  };
  const Vec2 sides = in_pairs({std::max(size.x, pair.x), std::max(size.y, pair.y)});
  place.extent = {file.extent.origin + in_pairs(middle - sides * 0.5 - file.extent.origin), sides};
  return place;
}

Grid recipe_grid(const Table& table, const WorldKeys& keys, const Extent& extent,
                 const std::optional<Georeference>& native) {
  const Entry* resolution = table.find("resolution");
  if (keys.spacing) return Grid::with_spacing(extent, *keys.spacing, keys.wrap);
  if (resolution == nullptr && native) {
    return native->placed ? Grid::with_spacing(extent, native->grid.spacing(), keys.wrap)
                          : Grid{extent, native->grid.columns, native->grid.rows, keys.wrap};
  }
  const bool both = resolution != nullptr && is_list(*resolution);
  return grid_of(extent, {Index(keys.resolution.x), both ? Index(keys.resolution.y) : 0}, keys.wrap);
}

void check_limits(const Grid& grid, const Location& where) {
  if (std::max(grid.columns, grid.rows) > kMostSamplesASide) {
    throw InputError(where,
                     fmt::format("the world would have {} x {} samples, and the limit is {} a side", grid.columns,
                                 grid.rows, kMostSamplesASide),
                     "use a larger spacing, a lower resolution or a smaller size");
  }
  // A position has 53 bits, and a thousand steps must fit between samples.
  const auto& [origin, size] = grid.extent;
  const double farthest = std::max(std::abs(origin.x) + size.x, std::abs(origin.y) + size.y);
  const double finest = std::max(farthest * 0x1p-42, kFinestSpacing);
  const double spacing = std::min(grid.spacing().x, grid.spacing().y);
  if (spacing < finest) {
    throw InputError(where,
                     fmt::format("samples would be {:.3g} m apart, and the limit {:.3g} m from the origin is {:.3g} m",
                                 spacing, farthest, finest),
                     "use a lower resolution, a larger size or a nearer origin");
  }
}

}  // namespace

void WorldKeys::describe(Parameters<WorldKeys>& p) {
  p.length("size", &WorldKeys::size, "From the first sample to the last, east and north").at_least(0.001);
  p.integer("resolution", &WorldKeys::resolution, "Samples along the longer side, or [columns, rows]")
      .within(2, double(kMostSamplesASide));
  p.length("spacing", &WorldKeys::spacing, "The most that samples may lie apart, instead of a resolution")
      .at_least(kFinestSpacing)
      .instead_of("resolution");
  p.place("origin", &WorldKeys::origin, "The south-west corner");
  p.angle("center", &WorldKeys::center,
          "[longitude, latitude] of the middle: a crop of the real world, or a piece of the [planet]")
      .within(-360, 360)
      .instead_of("origin");
  p.text("crs", &WorldKeys::crs,
         "A projection in metres, such as \"EPSG:32618\"; by default the first import's, or one that suits the place");
  p.length("sea_level", &WorldKeys::sea_level, "The height of the sea, if there is one").within(-kHighest, kHighest);
  p.boolean("wrap", &WorldKeys::wrap, "The map tiles, and files leave out its repeated edges");
  p.boolean("endless", &WorldKeys::endless, "The land has no edge; size and origin give only the default window");
}

Extent extent_of(const Table& table, const WorldKeys& keys, const std::optional<Georeference>& native) {
  Extent extent = native ? native->grid.extent : Extent{keys.origin, keys.size};
  if (table.find("origin") != nullptr) extent.origin = keys.origin;
  if (const Entry* size = table.find("size")) {
    // A picture has a shape but no size, so one number scales it.
    const bool scales = native && !native->placed && !is_list(*size);
    extent.size = scales ? extent.size * (keys.size.x / extent.longer_side()) : keys.size;
  }
  return extent;
}

const std::vector<Parameter>& world_parameters() {
  static const std::vector<Parameter> parameters = Parameters<WorldKeys>::table();
  return parameters;
}

void check_resolution(Resolution resolution, Index most) {
  for (const Index samples : {resolution.columns, resolution.rows == 0 ? resolution.columns : resolution.rows}) {
    if (samples < 2 || samples > most) {
      throw InputError(fmt::format("a resolution must be from 2 to {}, not {}", most, samples));
    }
  }
}

World settle_world(const Table& table, const std::optional<Georeference>& imported,
                   const std::optional<Resolution>& override, bool extends) {
  const auto keys = read_keys<WorldKeys>(table, "[world]", {.cell = std::nan("")});
  if (keys.endless && keys.wrap) {
    throw InputError(table.place_of("endless"), "a world cannot both wrap and be endless",
                     {"keep \"wrap\" for one map that repeats, or \"endless\" for land that never does", "endless"});
  }
  const auto [extent, crs, native] =
      extends ? placement_round(table, keys, imported) : placement_of(table, keys, imported);
  World world{recipe_grid(table, keys, extent, native), crs, keys.sea_level};
  check_limits(world.grid, table.place_of(keys.spacing ? "spacing" : "resolution"));
  world.cell = world.grid.coarsest_spacing();
  world.endless = keys.endless;
  world.resolution_stated = override || keys.spacing || table.find("resolution") != nullptr;
  if (native) {
    const Grid file = native->placed ? native->grid : Grid{world.grid.extent, native->grid.columns, native->grid.rows};
    world.imported_cell = file.coarsest_spacing();
    world.surveyed = native->placed && !extends;
  }
  if (override) {
    check_resolution(*override);
    world.grid = grid_of(world.grid.extent, *override, keys.wrap);
    check_limits(world.grid, {});
  }
  return world;
}

}  // namespace esker
