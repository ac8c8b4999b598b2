#include "recipe/world.h"

#include <fmt/format.h>

#include "engine/arguments.h"
#include "ops/import/chart.h"

namespace esker {
namespace {

constexpr double kFinestSpacing = 1e-6;  // Metres.

struct WorldKeys {
  Vec2 size{8000, 8000};
  Vec2 resolution{1025, 1025};
  std::optional<Vec2> spacing;
  Vec2 origin;
  std::optional<Vec2> center;
  std::string crs;
  std::optional<double> sea_level;
  bool wrap = false;

  static void describe(Parameters<WorldKeys>& p) {
    p.length("size", &WorldKeys::size, "From the first sample to the last, east and north").at_least(0.001);
    p.integer("resolution", &WorldKeys::resolution, "Samples along the longer side, or [columns, rows]")
        .within(2, double(kMostSamplesASide));
    p.length("spacing", &WorldKeys::spacing, "The most that samples may lie apart, instead of a resolution")
        .at_least(kFinestSpacing)
        .instead_of("resolution");
    p.place("origin", &WorldKeys::origin, "The south-west corner");
    p.angle("center", &WorldKeys::center, "[longitude, latitude] of the middle: a crop of the real world")
        .within(-360, 360)
        .instead_of("origin");
    p.text(
        "crs", &WorldKeys::crs,
        "A projection in metres, such as \"EPSG:32618\"; by default the first import's, or one that suits the place");
    p.length("sea_level", &WorldKeys::sea_level, "The height of the sea, if there is one").within(-kHighest, kHighest);
    p.boolean("wrap", &WorldKeys::wrap, "The map tiles, and files leave out its repeated edges");
  }
};

bool is_list(const Entry& entry) { return entry.value.as<Value::List>() != nullptr; }

Grid grid_of(const Extent& extent, Resolution resolution, bool wrap) {
  return resolution.rows == 0 ? Grid::with_resolution(extent, resolution.columns, wrap)
                              : Grid{extent, resolution.columns, resolution.rows, wrap};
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

std::string stated_crs(const WorldKeys& keys) {
  const CoordinateSystem system = coordinate_system(keys.crs);
  if (!system.in_metres) {
    throw InputError(fmt::format("{} is not a projection in metres", crs_name(system.wkt)),
                     "name one that is, or leave \"crs\" out to have one chosen");
  }
  return system.wkt;
}

void check_center(const Table& table, Vec2 center, const std::optional<ops::ChartedGrid>& file) {
  const std::string order = "write center = [longitude, latitude]";
  if (!is_list(*table.find("center"))) throw InputError("\"center\" needs two numbers", order);
  const bool is_place = std::abs(center.y) <= 90;
  if (is_place && (!file || file->holds(center))) return;
  const std::string cause = is_place ? fmt::format("[{}, {}] lies outside the imported file", center.x, center.y)
                                     : fmt::format("{} is not a latitude", center.y);
  if (std::abs(center.x) <= 90 && (!file || file->holds({center.y, center.x}))) {
    throw InputError(cause + ": longitude and latitude seem to be swapped",
                     fmt::format("write center = [{}, {}]", center.y, center.x));
  }
  if (!file) throw InputError(cause, order);
  Range longitudes;
  Range latitudes;
  for (const Vec2 point : file->outline()) {
    longitudes.include({point.x, point.x});
    latitudes.include({point.y, point.y});
  }
  throw InputError(fmt::format("{}, which spans longitudes {:.7g} to {:.7g} and latitudes {:.7g} to {:.7g}", cause,
                               longitudes.low, longitudes.high, latitudes.low, latitudes.high),
                   order + ", with west and south negative");
}

// Where the world lies, and the first import's grid as it would be there.
struct Placement {
  Extent extent;
  std::string crs;
  std::optional<Georeference> native;
};

// A web map's projection is for showing, so a crop leaves it even near the equator, where it is nearly true.
bool suits_crop(const ops::Chart& chart, Vec2 center, Vec2 size) {
  if (chart.in_degrees() || is_web_mercator(chart.crs())) return false;
  return !ops::distortion_of(chart.crs(), {chart.from_degrees(center) - size * 0.5, size}).stretched;
}

Placement around_center(const Table& table, const WorldKeys& keys, Vec2 center, Placement place) {
  std::optional<Georeference>& native = place.native;
  std::optional<ops::ChartedGrid> file;
  if (native && native->placed) {
    if (native->crs.empty() && place.crs.empty()) {
      throw InputError("the imported file states no coordinate system, so \"center\" cannot be found in it",
                       "say which it is in with world.crs, or crop it with world.origin");
    }
    file = {native->grid, ops::Chart(native->crs.empty() ? place.crs : native->crs)};
  }
  check_center(table, center, file);
  const Vec2 size = native && !native->placed ? extent_of(table, keys, native).size : keys.size;
  if (place.crs.empty() && file && suits_crop(file->chart, center, size)) place.crs = native->crs;
  if (place.crs.empty())
    place.crs = (file ? file->chart : ops::Chart("EPSG:4326")).suitable_crs(center, length(size) / 2);
  const ops::Chart world(place.crs);
  const Vec2 middle = world.from_degrees(center);
  if (!std::isfinite(middle.x + middle.y)) {
    throw InputError(fmt::format("{} does not reach [{}, {}]", crs_name(place.crs), center.x, center.y),
                     "choose another \"crs\", or leave it out");
  }
  // Whole centimetres are the same whatever the last bits of PROJ's answer.
  place.extent = {Vec2{std::round(middle.x * 100) / 100, std::round(middle.y * 100) / 100} - size * 0.5, size};
  if (file && !same_crs(file->chart.crs(), place.crs)) {
    const double cell = file->cell_in(world, middle);
    native->grid = {{{}, {cell, cell}}};
  }
  return place;
}

// The world of a file in a projection that is stretched there; none if it is not. An `origin` within the file's own
// coordinates crops it in those, with `size`.
std::optional<Placement> unstretched(const Table& table, const WorldKeys& keys, Georeference native) {
  const Extent crop = ops::common_ground(extent_of(table, keys, native), native.grid.extent);
  const bool crops_file = table.find("origin") != nullptr && crop.shorter_side() > 0;
  if (!ops::distortion_of(native.crs, crop.shorter_side() > 0 ? crop : native.grid.extent).stretched) return {};
  const ops::ChartedGrid file{crops_file ? Grid::with_spacing(crop, native.grid.spacing()) : native.grid,
                              ops::Chart(native.crs)};
  const std::string crs = file.chart.suitable_crs(file.middle(), file.reach());
  native.grid = file.grid_within(ops::Chart(crs));
  return Placement{crops_file ? native.grid.extent : extent_of(table, keys, native), crs, native};
}

Placement placement_of(const Table& table, const WorldKeys& keys, std::optional<Georeference> native) {
  const char* key = "crs";
  try {
    std::string crs = keys.crs.empty() ? "" : stated_crs(keys);
    if (keys.center) {
      key = "center";
      return around_center(table, keys, *keys.center, {{}, crs, native});
    }
    if (native && native->placed && !native->grid.planet && crs.empty()) {
      if (std::optional<Placement> place = unstretched(table, keys, *native)) return *std::move(place);
    }
    if (native && (native->grid.planet || (!crs.empty() && !native->crs.empty() && !same_crs(crs, native->crs)))) {
      const ops::ChartedGrid file{native->grid, ops::Chart(native->crs)};
      if (crs.empty()) crs = file.chart.suitable_crs(file.middle(), file.reach());
      native->grid = file.grid_within(ops::Chart(crs));
    }
    return {extent_of(table, keys, native), crs.empty() && native ? native->crs : crs, native};
  } catch (const InputError& error) {
    throw InputError(table.place_of(key), error.cause(), error.hint());
  }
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
                   const std::optional<Resolution>& override) {
  const auto keys = read_keys<WorldKeys>(table, "[world]", {.cell = std::nan("")});
  const auto [extent, crs, native] = placement_of(table, keys, imported);
  World world{recipe_grid(table, keys, extent, native), crs, keys.sea_level};
  check_limits(world.grid, table.place_of(keys.spacing ? "spacing" : "resolution"));
  world.cell = world.grid.coarsest_spacing();
  world.resolution_stated = override || keys.spacing || table.find("resolution") != nullptr;
  if (native) {
    const Grid file = native->placed ? native->grid : Grid{world.grid.extent, native->grid.columns, native->grid.rows};
    world.imported_cell = file.coarsest_spacing();
  }
  if (override) {
    check_resolution(*override);
    world.grid = grid_of(world.grid.extent, *override, keys.wrap);
    check_limits(world.grid, {});
  }
  return world;
}

}  // namespace esker
