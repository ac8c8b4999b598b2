#include "ops/ground/sites.h"

#include "core/maths.h"

namespace esker::ops {
namespace {

// Three shares of a cell, from one hash.
Vec3 jitter_of(Hash id) {
  constexpr Hash kMask = (1 << 21) - 1;
  return Vec3{double(id & kMask), double(id >> 21 & kMask), double(id >> 42 & kMask)} * 0x1p-21;
}

Index cell_at(double place, double cell) { return Index(std::floor(place / cell)); }

}  // namespace

std::pair<Index, Index> Sites::Vicinity::run(const std::vector<double>& places, double middle, double radius) {
  const auto count = double(places.size());
  if (places.size() < 2) return {0, places.size()};
  // They are evenly spaced, but for rounding.
  const double per_metre = (count - 1) / (places.back() - places.front());
  const auto index = [&](double place, double slack) {
    return Index(std::clamp((place - places.front()) * per_metre + slack, 0.0, count));
  };
  return {index(middle - radius, 0.9), index(middle + radius, 1.1)};
}

Compass Sites::Vicinity::compass_of(Vec3 position) const {
  const Vec3 up = normalized({position.x, position.y, position.z * squashing_});
  const Vec3 east = up.x == 0 && up.y == 0 ? Vec3{0, 1, 0} : normalized({-up.y, up.x, 0});
  return {east, cross(up, east), up};
}

Sites::Sites(const Setting& setting, double apart, Hash seed)
    : seed_(seed), cell_{apart, apart}, figure_(setting.planet.value_or(Ellipsoid())) {
  if (!setting.wrap) return;
  const auto count = [&](double side) { return std::max<Index>(std::llround(side / apart), 1); };
  const Vec2 size = setting.extent.size;
  period_ = {count(size.x), count(size.y)};
  cell_ = {size.x / double(period_.columns), size.y / double(period_.rows)};
  origin_ = setting.extent.origin;
}

void Sites::on_plane(const Grid& grid, const Window& window, const Window& part, double reach, Vicinity& near) const {
  for (Index c = part.column; c < part.end_column(); ++c) near.eastings_.push_back(grid.x(window.column + c));
  for (Index r = part.row; r < part.end_row(); ++r) near.southings_.push_back(-grid.y(window.row + r));
  const Vec2 low = Vec2{near.eastings_.front() - reach, -near.southings_.back() - reach} - origin_;
  const Vec2 high = Vec2{near.eastings_.back() + reach, -near.southings_.front() + reach} - origin_;
  const auto home = [](Index cell, Index period) { return period > 0 ? floor_mod(cell, period) : cell; };
  for (Index y = cell_at(low.y, cell_.y), north = cell_at(high.y, cell_.y); y <= north; ++y) {
    const Hash row = mix(seed_, home(y, period_.rows));
    for (Index x = cell_at(low.x, cell_.x), east = cell_at(high.x, cell_.x); x <= east; ++x) {
      const Hash id = mix(row, home(x, period_.columns));
      const Vec3 share = jitter_of(id);
      near.sites_.push_back(
          {id, {origin_.x + (double(x) + share.x) * cell_.x, origin_.y + (double(y) + share.y) * cell_.y, 0}});
    }
  }
}

void Sites::on_planet(const Metric& metric, const Window& part, double reach, Vicinity& near) const {
  std::array<Range, 3> box;
  near.positions_.resize(part.samples());
  for (Index r = 0; r < part.height; ++r) {
    for (Index c = 0; c < part.width; ++c) {
      const Vec3 at = near.positions_[r * part.width + c] = metric.position(part.column + c, part.row + r);
      box[0].include({at.x, at.x});
      box[1].include({at.y, at.y});
      box[2].include({at.z, at.z});
    }
  }
  near.middle_ = {box[0].middle(), box[1].middle(), box[2].middle()};
  near.spread_ = 0.501 * length(Vec3{box[0].span(), box[1].span(), box[2].span()}) + 1e-6;
  near.squashing_ = maths::square(figure_.equatorial / figure_.polar);
  const double cell = cell_.x;
  // Where the ground lies on the line from the centre through a point, as a multiple of that point.
  const auto to_ground = [&](Vec3 at) {
    return figure_.equatorial / std::sqrt(at.x * at.x + at.y * at.y + at.z * at.z * near.squashing_);
  };
  const auto height_of = [&](Vec3 at) { return std::abs(1 - to_ground(at)) * length(at); };
  const auto first = [&](int axis) { return cell_at(box[axis].low - reach - 0.51 * cell, cell); };
  const auto last = [&](int axis) { return cell_at(box[axis].high + reach + 0.51 * cell, cell); };
  // Most cubes are too far from the ground or from the part to be worth a hash. One's corners are 0.87 from its middle.
  const double slack = (0.5 + 0.87) * cell;
  const double stretched = slack * std::max(near.squashing_, 1 / near.squashing_);
  const Range shell{maths::square(std::max(figure_.equatorial - stretched, 0.0)),
                    maths::square(figure_.equatorial + stretched)};
  const auto worth_hashing = [&, farthest = maths::square(reach + near.spread_ + slack)](Vec3 middle) {
    const double squared = middle.x * middle.x + middle.y * middle.y + middle.z * middle.z * near.squashing_;
    const Vec3 way = middle - near.middle_;
    return squared >= shell.low && squared <= shell.high && dot(way, way) <= farthest;
  };
  for (Index z = first(2), top = last(2); z <= top; ++z) {
    for (Index y = first(1), back = last(1); y <= back; ++y) {
      const Hash row = mix(seed_, z, y);
      for (Index x = first(0), end = last(0); x <= end; ++x) {
        if (!worth_hashing(Vec3{double(x) + 0.5, double(y) + 0.5, double(z) + 0.5} * cell)) continue;
        const Hash id = mix(row, x);
        const Vec3 at = (Vec3{double(x), double(y), double(z)} + jitter_of(id)) * cell;
        if (!(height_of(at) < cell / 2)) continue;
        const Vec3 position = at * to_ground(at);
        if (length(position - near.middle_) <= reach + near.spread_) near.sites_.push_back({id, position});
      }
    }
  }
}

void Sites::each_vicinity(const Grid& grid, const Window& window, double reach,
                          const std::function<void(const Vicinity&)>& visit) const {
  // A planet's part is searched sample by sample, so it is about as wide as a site reaches.
  const auto side = Index(std::clamp(2 * reach / grid.ground_spacing(), 8.0, 64.0));
  // On a wrapped plane, a part ends where positions start again.
  const auto extent = [&](Index first, Index left, Index samples) {
    if (grid.planet) return std::min(left, side);
    return grid.wrap ? std::min(left, samples - 1 - floor_mod(first, samples - 1)) : left;
  };
  const std::optional<Metric> metric = grid.planet ? std::optional(Metric(grid, window)) : std::nullopt;
  Vicinity near;
  for (Window part; part.row < window.height; part.row += part.height) {
    part.height = extent(window.row + part.row - 1, window.height - part.row, grid.rows);
    for (part.column = 0; part.column < window.width; part.column += part.width) {
      part.width = extent(window.column + part.column, window.width - part.column, grid.columns);
      near.part_ = part;
      near.sites_.clear();
      near.eastings_.clear();
      near.southings_.clear();
      near.positions_.clear();
      metric ? on_planet(*metric, part, reach, near) : on_plane(grid, window, part, reach, near);
      visit(near);
    }
  }
}

}  // namespace esker::ops
