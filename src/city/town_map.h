// Between a town's plan, in metres east and north of its centre, and ground coordinates.
#pragma once

#include "core/grid.h"

namespace esker::city {

// A grid of the same world, with at most `spacing` metres between samples.
inline Grid lattice_of(const Grid& world, double spacing) {
  if (!world.planet) return Grid::with_spacing(world.extent, {spacing, spacing}, world.wrap);
  return Grid::of_planet(*world.planet, 2 * Index(std::ceil(180 * world.planet->metres_a_degree() / spacing)) + 1);
}

// On a planet the plan is a stereographic map, which keeps right angles and never laps itself, however small the globe.
class TownMap {
 public:
  TownMap(Vec2 at, const std::optional<Ellipsoid>& planet) : at_(at), planet_(planet) {
    if (!planet) return;
    center_ = planet->position({at.x, at.y});
    axes_ = compass_at(at.x, at.y);
  }

  Vec2 ground_at(Vec2 plan) const {
    if (!planet_) return at_ + plan;
    const double diameter = 2 * planet_->equatorial;
    const double drop = dot(plan, plan) / diameter;
    const Vec3 offset = axes_.east * plan.x + axes_.north * plan.y - axes_.up * drop;
    const Place place = planet_->place_of(center_ + offset * (1 / (1 + drop / diameter)));
    return {place.longitude, place.latitude};
  }

  Vec2 plan_at(Vec2 ground) const {
    if (!planet_) return ground - at_;
    const Vec3 offset = planet_->position({ground.x, ground.y}) - center_;
    const double scale = std::max(1 + dot(offset, axes_.up) / (2 * planet_->equatorial), 1e-9);
    return Vec2{dot(offset, axes_.east), dot(offset, axes_.north)} * (1 / scale);
  }

 private:
  Vec2 at_;
  std::optional<Ellipsoid> planet_;
  Vec3 center_;
  Compass axes_;
};

}  // namespace esker::city
