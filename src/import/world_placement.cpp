#include "import/world_placement.h"

#include <fmt/format.h>

#include "import/chart.h"

namespace esker {
namespace {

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

// A web map's projection is for showing, so a crop leaves it even near the equator, where it is nearly true.
bool suits_crop(const ops::Chart& chart, Vec2 center, Vec2 size) {
  if (chart.in_degrees() || is_web_mercator(chart.crs())) return false;
  return !ops::distortion_of(chart.crs(), {chart.from_degrees(center) - size * 0.5, size}).stretched;
}

WorldPlacement around_center(const Table& table, const WorldKeys& keys, Vec2 center, WorldPlacement place) {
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
std::optional<WorldPlacement> unstretched(const Table& table, const WorldKeys& keys, Georeference native) {
  const Extent crop = ops::common_ground(extent_of(table, keys, native), native.grid.extent);
  const bool crops_file = table.find("origin") != nullptr && crop.shorter_side() > 0;
  if (!ops::distortion_of(native.crs, crop.shorter_side() > 0 ? crop : native.grid.extent).stretched) return {};
  const ops::ChartedGrid file{crops_file ? Grid::with_spacing(crop, native.grid.spacing()) : native.grid,
                              ops::Chart(native.crs)};
  const std::string crs = file.chart.suitable_crs(file.middle(), file.reach());
  native.grid = file.grid_within(ops::Chart(crs));
  return WorldPlacement{crops_file ? native.grid.extent : extent_of(table, keys, native), crs, native};
}

}  // namespace

WorldPlacement place_world(const Table& table, const WorldKeys& keys, std::optional<Georeference> native) {
  const char* key = "crs";
  try {
    std::string crs = keys.crs.empty() ? "" : stated_crs(keys);
    if (keys.center) {
      key = "center";
      return around_center(table, keys, *keys.center, {{}, crs, native});
    }
    if (native && native->placed && !native->grid.planet && crs.empty()) {
      if (std::optional<WorldPlacement> place = unstretched(table, keys, *native)) return *std::move(place);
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

}  // namespace esker
