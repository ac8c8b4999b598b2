#include "import/chart.h"

#include <fmt/format.h>

#include <array>

#include "core/error.h"
#include "core/maths.h"

namespace esker::ops {
namespace {

constexpr Index kPointsASide = 65;
constexpr double kEarthRadius = 6378137;

std::vector<Vec2> outline_of(const Extent& extent) {
  const Grid ring{extent, kPointsASide, kPointsASide};
  constexpr Index kLast = kPointsASide - 1;
  std::vector<Vec2> points(4 * kPointsASide);
  for (Index i = 0; i < kPointsASide; ++i) {
    points[i] = ring.position(i, kLast);
    points[kPointsASide + i] = ring.position(kLast, i);
    points[2 * kPointsASide + i] = ring.position(i, 0);
    points[3 * kPointsASide + i] = ring.position(0, i);
  }
  return points;
}

bool is_finite(Vec2 point) { return std::isfinite(point.x + point.y); }

bool within(const ChartedGrid& file, Vec2 index, double slack) {
  return (file.lap() || (index.x >= -slack && index.x <= double(file.grid.columns - 1) + slack)) && index.y >= -slack &&
         index.y <= double(file.grid.rows - 1) + slack;
}

bool covers(const ChartedGrid& file, const Chart& world, const Extent& extent) {
  std::vector<Vec2> points = outline_of(extent);
  world.to_degrees(points);
  file.indices_of(points);
  return extent.shorter_side() > 0 && std::ranges::all_of(points, [&](Vec2 at) { return within(file, at, 0.25); });
}

// Between the innermost points of each side, which is the largest rectangle if the file is nearly north up.
Extent between_sides(std::span<const Vec2> outline) {
  const auto side = [&](Index number) { return outline.subspan(number * kPointsASide, kPointsASide); };
  const Vec2 low{std::ranges::max(side(3), {}, &Vec2::x).x, std::ranges::max(side(0), {}, &Vec2::y).y};
  const Vec2 high{std::ranges::min(side(1), {}, &Vec2::x).x, std::ranges::min(side(2), {}, &Vec2::y).y};
  return {low, high - low};
}

Extent shrunk_to_fit(const ChartedGrid& file, const Chart& world, const Extent& bounds) {
  const Vec2 middle = world.from_degrees(file.middle());
  const auto scaled = [&](double share) { return Extent{middle - bounds.size * (share / 2), bounds.size * share}; };
  Range shares{0, 1};
  for (int step = 0; step < 16; ++step) {
    (covers(file, world, scaled(shares.middle())) ? shares.low : shares.high) = shares.middle();
  }
  return scaled(shares.low);
}

// Rounds down to two digits.
double rounded(double value) {
  double scale = 1;
  while (value * scale < 10) scale *= 10;
  double unit = 1;
  while (value / unit >= 100) unit *= 10;
  return std::floor(value * scale / unit * 1.002) * unit / scale;
}

InputError unshown(const Chart& world) {
  return InputError(fmt::format("the file cannot be shown in {}", crs_name(world.crs())),
                    "choose another world.crs, or leave it out");
}

}  // namespace

Chart::Chart(const std::string& crs)
    : system_(coordinate_system(crs)), projection_(open_projection(system_.wkt, true)) {}

void Chart::to_degrees(std::span<Vec2> points) const {
  if (projection_) projection_->to_degrees(points);
}

void Chart::from_degrees(std::span<Vec2> points) const {
  if (projection_) projection_->from_degrees(points);
}

Vec2 Chart::to_degrees(Vec2 point) const {
  to_degrees({&point, 1});
  return point;
}

Vec2 Chart::from_degrees(Vec2 point) const {
  from_degrees({&point, 1});
  return point;
}

double Chart::distance(Vec2 a, Vec2 b) const {
  const Vec2 from = maths::direction_degrees(a.y);
  const Vec2 to = maths::direction_degrees(b.y);
  const Vec2 turn = maths::direction_degrees(b.x - a.x);
  const double sine = length(Vec2{to.x * turn.y, from.x * to.y - from.y * to.x * turn.x});
  return system_.radius * maths::atan2(sine, from.y * to.y + from.x * to.x * turn.x);
}

bool Chart::on_earth() const { return std::abs(system_.radius / kEarthRadius - 1) < 0.005; }

Ellipsoid Chart::figure() const {
  return on_earth() ? Ellipsoid::wgs84() : Ellipsoid{system_.radius, system_.polar_radius};
}

// The semi-axes of Tissot's indicatrix: the singular values of the map from its own units to the ellipsoid.
Range Chart::scales(const Extent& extent) const {
  constexpr Index kProbes = 5;
  constexpr double kStep = 10;
  const Ellipsoid body = figure();
  Range found;
  for (Index i = 0; i < kProbes * kProbes; ++i) {
    const Vec2 at = Grid{extent, kProbes, kProbes}.position(i % kProbes, i / kProbes);
    const Vec2 inward{std::copysign(kStep, extent.center().x - at.x), std::copysign(kStep, extent.center().y - at.y)};
    std::array points{at, at + Vec2{inward.x, 0}, at + Vec2{0, inward.y}};
    to_degrees(points);
    if (!std::ranges::all_of(points, is_finite)) continue;
    const auto step_to = [&](Vec2 point) {
      return (body.position({point.x, point.y}) - body.position({points[0].x, points[0].y})) * (1 / kStep);
    };
    const Vec3 across = step_to(points[1]);
    const Vec3 up = step_to(points[2]);
    const double squares = dot(across, across) + dot(up, up);
    const double area = length(cross(across, up));
    const double sum = std::sqrt(squares + 2 * area);
    const double difference = std::sqrt(std::max(squares - 2 * area, 0.0));
    found.include({(sum - difference) / 2, (sum + difference) / 2});
  }
  return found;
}

std::string Chart::suitable_crs(Vec2 centre, double reach) const {
  constexpr double kWidestZone = 450e3;  // Metres from a zone's meridian. The scale is 0.2% out there.
  if (reach > kWidestReach * system_.radius / kEarthRadius) {
    throw InputError(fmt::format("the ground would reach {:.0f} km from its middle, which is too far for a flat world",
                                 reach / 1000),
                     "crop a place with world.center = [longitude, latitude] and a size, or put it on a [planet]");
  }
  centre.x -= 360 * std::floor((centre.x + 180) / 360);
  const int zone = std::min(int((centre.x + 180) / 6) + 1, 60);
  if (on_earth() && centre.y >= -80 && centre.y <= 84 &&
      distance(centre, {6.0 * zone - 183, centre.y}) + reach < kWidestZone) {
    return coordinate_system(fmt::format("EPSG:{}", (centre.y < 0 ? 32700 : 32600) + zone)).wkt;
  }
  return stereographic_crs(centre, on_earth() ? "EPSG:4326" : crs());
}

void ChartedGrid::indices_of(std::span<Vec2> points) const {
  chart.from_degrees(points);
  const double meridian = grid.extent.center().x;
  for (Vec2& point : points) {
    if (chart.in_degrees()) point.x -= 360 * std::round((point.x - meridian) / 360);
    point = {grid.column_at(point.x), grid.row_at(point.y)};
  }
}

bool ChartedGrid::holds(Vec2 degrees) const {
  indices_of({&degrees, 1});
  return within(*this, degrees, 0.5);
}

std::optional<Index> ChartedGrid::lap() const {
  const double cells = 360 / grid.spacing().x;
  if (!chart.in_degrees() || cells > double(grid.columns) + 0.01 || std::abs(cells - std::round(cells)) > 0.01)
    return {};
  return std::max<Index>(std::llround(cells), 1);
}

Vec2 ChartedGrid::middle() const {
  const double reached = grid.spacing().y * 0.51;
  const bool north = grid.y(0) + reached >= 90;
  const bool south = grid.extent.origin.y - reached <= -90;
  if (lap() && north != south) return {0, north ? 90.0 : -90.0};
  return chart.to_degrees(grid.extent.center());
}

std::vector<Vec2> ChartedGrid::outline() const {
  std::vector<Vec2> points = outline_of(grid.extent);
  chart.to_degrees(points);
  return points;
}

double ChartedGrid::reach() const {
  const Vec2 centre = middle();
  double farthest = 0;
  for (const Vec2 point : outline()) {
    if (!is_finite(point) || !is_finite(centre)) return std::numeric_limits<double>::infinity();
    farthest = std::max(farthest, chart.distance(centre, point));
  }
  return farthest;
}

// Columns in degrees crowd towards the poles, where they hold no more detail than rows do.
double ChartedGrid::cell_in(const Chart& world, Vec2 place) const {
  Vec2 own = chart.from_degrees(world.to_degrees(place));
  const Vec2 step = grid.spacing();
  if (chart.in_degrees()) own.y = std::clamp(own.y, -90.0, 90 - step.y);
  std::array points{own, own + Vec2{step.x, 0}, own + Vec2{0, step.y}};
  chart.to_degrees(points);
  world.from_degrees(points);
  const double across = length(points[1] - points[0]);
  const double up = length(points[2] - points[0]);
  if (!std::isfinite(across + up) || !(across + up > 0)) throw unshown(world);
  return rounded(std::max(std::min(across, up), std::max(across, up) / 2));
}

Grid ChartedGrid::grid_within(const Chart& world) const {
  const std::optional<Extent> bounds = bounds_in(world);
  if (!bounds) throw unshown(world);
  std::vector<Vec2> edge = outline();
  world.from_degrees(edge);
  Extent inner = between_sides(edge);
  const Extent shrunk = shrunk_to_fit(*this, world, *bounds);
  if (!covers(*this, world, inner) || inner.size.x * inner.size.y < shrunk.size.x * shrunk.size.y) inner = shrunk;
  const double cell = cell_in(world, inner.center());
  const Vec2 first{std::ceil(inner.origin.x / cell), std::ceil(inner.origin.y / cell)};
  const Vec2 far = inner.origin + inner.size;
  const Vec2 cells{std::max(std::floor(far.x / cell) - first.x, 1.0),
                   std::max(std::floor(far.y / cell) - first.y, 1.0)};
  return {{first * cell, cells * cell}, Index(cells.x) + 1, Index(cells.y) + 1};
}

std::optional<Extent> ChartedGrid::bounds_in(const Chart& world) const {
  if (reach() > 2 * kWidestReach) return {};
  std::vector<Vec2> edge = outline();
  world.from_degrees(edge);
  if (!std::ranges::all_of(edge, is_finite)) return {};
  const auto [west, east] = std::ranges::minmax(edge, {}, &Vec2::x);
  const auto [south, north] = std::ranges::minmax(edge, {}, &Vec2::y);
  return Extent{{west.x, south.y}, {east.x - west.x, north.y - south.y}};
}

Extent common_ground(const Extent& a, const Extent& b) {
  const Vec2 low{std::max(a.origin.x, b.origin.x), std::max(a.origin.y, b.origin.y)};
  const Vec2 high{std::min(a.origin.x + a.size.x, b.origin.x + b.size.x),
                  std::min(a.origin.y + a.size.y, b.origin.y + b.size.y)};
  return {low, high - low};
}

Distortion distortion_of(const std::string& crs, const Extent& extent) {
  constexpr double kAllowed = 0.01;
  if (crs.empty()) return {};
  std::optional<Chart> chart;
  try {
    chart.emplace(crs);
  } catch (const InputError&) {
    return {};  // Such as a building site's own grid.
  }
  if (chart->in_degrees()) return {};
  const Range scales = chart->scales(extent);
  if (scales.empty()) return {};
  // No flat map of wide ground is true. A stereographic one is out by tan^2 of half the angle from its middle, so a
  // file that is about as good stays as it is, up to a hemisphere.
  const double angle = maths::degrees(ChartedGrid{{extent}, *chart}.reach() / chart->figure().equatorial);
  const double allowed =
      angle < 90 ? std::max(kAllowed, 1.25 * maths::square(maths::tan_degrees(angle / 2))) : kAllowed;
  const bool stretched = 1 / scales.low - 1 > allowed || 1 - 1 / scales.high > allowed;
  return {stretched, stretched && scales.high > scales.low * (1 + allowed)};
}

}  // namespace esker::ops
