#include "globe/tiling.h"

#include <bit>

#include "core/maths.h"

namespace esker::globe {

double Box::distance_to(Vec3 point) const {
  const auto beyond = [&](Vec3 axis, double reach) {
    return std::max(std::abs(dot(point - center, axis)) - reach, 0.0);
  };
  return length(Vec3{beyond(axes.east, half.x), beyond(axes.north, half.y), beyond(axes.up, half.z)});
}

Tiling::Tiling(const Grid& world, bool endless) : roots_(world), endless_(endless && !world.planet) {
  if (world.planet) {
    roots_ = Grid::of_planet(*world.planet, 2 * kCells + 1);
    return;
  }
  constexpr double kMostRoots = 32;  // Along a side.
  const auto samples = [&](double side) {
    return std::llround(std::min(side / world.extent.shorter_side(), kMostRoots)) * kCells + 1;
  };
  roots_.columns = samples(world.extent.size.x);
  roots_.rows = samples(world.extent.size.y);
  finest_ = 0;
  while (grid(finest_).columns < world.columns || grid(finest_).rows < world.rows) ++finest_;
  constexpr double kRootsAround = 8;
  if (endless_) horizon_ = kRootsAround * extent({}).shorter_side();
}

Tiling Tiling::to_horizon(const Grid& world) {
  constexpr double kLeastHorizon = 200e3;  // Metres: what a summit of 3,000 m commands on Earth.
  constexpr double kWindows = 4;           // So that a view of all the default window has land behind it.
  Vec2 cell = world.spacing();
  while (cell.x > 2 * cell.y) cell.x /= 2;
  while (cell.y > 2 * cell.x) cell.y /= 2;
  const double horizon = std::max(kLeastHorizon, kWindows * world.extent.longer_side());

  Tiling tiling(world, true);
  tiling.roots_ = {{world.extent.origin, cell * kCells}, kSide, kSide};
  Extent& root = tiling.roots_.extent;
  for (tiling.finest_ = 0; root.shorter_side() < horizon && tiling.finest_ < kFinestLevel; ++tiling.finest_) {
    root.size = root.size * 2;
  }
  tiling.horizon_ = std::min(horizon, root.shorter_side());
  tiling.level_horizon_ = true;
  return tiling;
}

std::vector<TileId> Tiling::roots_around(Vec2 ground) const {
  const int level = root_level();
  const Vec2 reach{horizon_, horizon_};
  const TileId first = endless_ ? tile_at(ground - reach, level) : TileId{level, 0, 0};
  const TileId last = endless_ ? tile_at(ground + reach, level) : TileId{level, across(level) - 1, up(level) - 1};
  const auto in_reach = [&](TileId id) { return box(id, {0, 0}).distance_to({ground.x, ground.y, 0}) <= horizon_; };
  std::vector<TileId> roots;
  for (TileId id = first; id.y <= last.y; ++id.y) {
    for (id.x = first.x; id.x <= last.x; ++id.x) {
      if (contains(id) && (!endless_ || in_reach(id))) roots.push_back(id);
    }
  }
  return roots;
}

double Tiling::range_from(double clearance) const {
  return level_horizon_ ? length(Vec2{horizon_, std::max(clearance, 0.0)}) : horizon_;
}

bool Tiling::contains(TileId id) const {
  if (id.level < 0 || id.level > finest_) return false;
  constexpr Index kFarthest = Index(1) << 44;  // Tiles: a vertex's index stays exact in a double.
  if (endless_) return id.x > -kFarthest && id.x < kFarthest && id.y > -kFarthest && id.y < kFarthest;
  return id.x >= 0 && id.x < across(id.level) && id.y >= 0 && id.y < up(id.level);
}

Index Tiling::span_of(int level, Index y) const {
  if (!planet() || level <= kZoneLevel || y < 0 || y >= up(level)) return 1;
  const auto from_pole = std::uint64_t(std::min(y, up(level) - 1 - y));
  return std::max<Index>(Index(1) << (level - kZoneLevel) >> std::bit_width(from_pole), 1);
}

TileId Tiling::merged(TileId id) const {
  const Index span = span_of(id.level, id.y);
  return {id.level, id.x & -span, id.y, span};
}

TileId Tiling::child(TileId id, int quarter) const {
  const TileId address{id.level + 1, 2 * id.x + quarter % 2 * id.span, 2 * id.y + quarter / 2};
  return id == merged(id) ? merged(address) : address;
}

std::optional<Index> Tiling::seam(TileId id) const {
  if (id != merged(id)) return {};
  if (span_of(id.level, id.y + 1) > id.span) return 0;
  if (span_of(id.level, id.y - 1) > id.span) return kCells;
  return {};
}

Grid Tiling::grid(int level) const {
  Grid grid = roots_;
  grid.columns = across(level) * kCells + 1;
  grid.rows = up(level) * kCells + 1;
  return grid;
}

Window Tiling::window(TileId id) const {
  return {id.x * kCells, (up(id.level) - 1 - id.y) * kCells, id.span * kCells + 1, kSide};
}

Lattice Tiling::lattice(TileId id) const {
  return {grid(id.level), {id.x / id.span * kCells, window(id).row, kSide, kSide}, id.span};
}

Lattice Tiling::coarse_lattice(TileId id) const {
  Grid coarse = grid(id.level);
  coarse.columns = coarse.columns / 2 + 1;
  coarse.rows = coarse.rows / 2 + 1;
  const Index stride = id.span > 1 ? parent(id).span : 1;
  const Window own = window(id);
  return {coarse, {own.column / 2 / stride, own.row / 2, own.width / 2 / stride + 1, kCells / 2 + 1}, stride};
}

Extent Tiling::extent(TileId id) const { return grid(id.level).extent_of(window(id)); }

TileId Tiling::tile_at(Vec2 ground, int level) const {
  const auto index = [](double offset, double size, Index tiles) {
    const double steps = std::floor(offset / size * double(tiles));
    return std::isnan(steps) ? 0 : Index(std::clamp(steps, -0x1p52, 0x1p52));
  };
  const Vec2 offset = ground - roots_.extent.origin;
  const Index x = index(offset.x, roots_.extent.size.x, across(level));
  const Index y = index(offset.y, roots_.extent.size.y, up(level));
  if (endless_) return {level, x, y};
  return {level, planet() ? floor_mod(x, across(level)) : std::clamp<Index>(x, 0, across(level) - 1),
          std::clamp<Index>(y, 0, up(level) - 1)};
}

Vec3 Tiling::position(Vec2 ground, double height) const {
  return planet() ? planet()->position({ground.x, ground.y, height}) : Vec3{ground.x, ground.y, height};
}

Compass Tiling::compass(Vec2 ground) const { return planet() ? compass_at(ground.x, ground.y) : Box().axes; }

// Along the axes at its middle, a patch between two meridians and two parallels reaches farthest at its middle, a
// corner, or the middle of a side.
Box Tiling::box(TileId id, Range heights) const {
  const Extent ground = extent(id);
  const Vec2 middle = ground.center();
  Box box{
      position(middle, heights.middle()), compass(middle), {ground.size.x / 2, ground.size.y / 2, heights.span() / 2}};
  if (!planet()) return box;

  const Vec2 side = maths::direction_degrees(ground.size.x / 2);
  const Vec2 up{box.axes.north.z, box.axes.up.z};  // In the middle meridian's plane, as `parallel` is.
  const Vec2 origin = planet()->parallel(middle.y, heights.middle());
  double east = 0;
  Range northward;
  Range upward;
  for (const double share : {0.0, 0.5, 1.0}) {
    for (const double height : {heights.low, heights.high}) {
      const Vec2 circle = planet()->parallel(ground.origin.y + share * ground.size.y, height);
      east = std::max(east, circle.x * side.y);
      for (const Vec2 point : {circle - origin, Vec2{circle.x * side.x, circle.y} - origin}) {
        northward.include({cross(up, point), cross(up, point)});
        upward.include({dot(up, point), dot(up, point)});
      }
    }
  }
  box.center = box.center + box.axes.north * northward.middle() + box.axes.up * upward.middle();
  box.half = {east, northward.span() / 2, upward.span() / 2};
  return box;
}

}  // namespace esker::globe
