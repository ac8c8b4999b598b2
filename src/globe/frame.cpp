#include "globe/frame.h"

namespace esker::globe {
namespace {

Tiling tiling_of(const Ellipsoid& figure) { return Tiling(Grid::of_planet(figure, 3)); }

}  // namespace

Frame::Frame(const Ellipsoid& figure, TileId cell) : figure_(figure), cell_(cell) {
  const Vec2 middle = tiling_of(figure).extent(cell).center();
  origin_ = figure.position({middle.x, middle.y});
  axes_ = compass_at(middle.x, middle.y);
}

Frame Frame::at(const Ellipsoid& figure, const Place& place) {
  return {figure, tiling_of(figure).tile_at({place.longitude, place.latitude}, kFrameLevel)};
}

TileId Frame::zone() const {
  const int depth = cell_.level - kZoneLevel;
  return {kZoneLevel, cell_.x >> depth, cell_.y >> depth};
}

Float3 Frame::local(Vec3 position) const {
  const Vec3 offset = position - origin_;
  return narrowed({dot(offset, axes_.east), dot(offset, axes_.north), dot(offset, axes_.up)});
}

Vec3 Frame::position(Float3 local) const {
  return origin_ + (axes_.east * local.x + axes_.north * local.y + axes_.up * local.z);
}

}  // namespace esker::globe
