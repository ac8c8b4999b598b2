#include "ops/derive/gradient.h"

namespace esker::ops {
namespace {

// The fall for each metre along `way`, by the central difference over `metres` each side of `up`.
double fall_along(PlanetReader& ground, Vec3 up, Vec3 way, double metres, double radius) {
  const Vec3 aside = way * (metres / radius);
  return (double(ground.at(degrees_of(up - aside))) - ground.at(degrees_of(up + aside))) / (2 * metres);
}

}  // namespace

Gradients::Gradients(const Block& block, const PlanetInput& input, double crowding)
    : block_(block), metric_(block.metric()) {
  constexpr double kWidestCap = 1.0 / 64;
  const Grid& grid = block.grid;
  if (!grid.planet) return;
  cap_ = std::min(kWidestCap, crowding / (grid.spacing().x * grid.planet->metres_a_degree()));
  ground_.emplace(input.heights(grid));
}

Vec2 Gradients::cell(Index r) const {
  const Vec2 metres = metric_.cell(r);
  return {metres.x, metric_.past_pole(r) ? -metres.y : metres.y};
}

std::span<const Gradients::Fall> Gradients::near_pole(Index r) {
  if (!ground_) return {};
  const double from_pole = metric_.compass(0, r).north.z;  // The cosine of the latitude.
  if (from_pole >= cap_) return {};
  falls_.resize(block_.width());
  if (from_pole == 0) {
    fall_at_pole(r, *ground_);
    return falls_;
  }
  const Vec2 metres = cell(r);
  const double radius = radii_of_curvature(*block_.grid.planet, metric_.up(0, r).z).x;
  const double own_share = maths::smoothstep(2 * from_pole / cap_ - 1);
  for (Index c = 0; c < block_.width(); ++c) {
    const Compass compass = metric_.compass(c, r);
    Vec2 way = downhill(block_.input, c, r, metres);
    way.x = maths::lerp(fall_along(*ground_, compass.up, compass.east, block_.grid.ground_spacing(), radius), way.x,
                        own_share);
    falls_[c] = {way, length(way)};
  }
  return falls_;
}

// One fall, as each meridian's compass sees it.
void Gradients::fall_at_pole(Index r, PlanetReader& ground) {
  const Vec3 up = metric_.up(0, r);
  const double radius = radii_of_curvature(*block_.grid.planet, 1).x;
  const double metres = block_.grid.ground_spacing();
  const Vec3 fall{fall_along(ground, up, {1, 0, 0}, metres, radius), fall_along(ground, up, {0, 1, 0}, metres, radius)};
  for (Index c = 0; c < block_.width(); ++c) {
    const Compass compass = metric_.compass(c, r);
    falls_[c] = {{dot(fall, compass.east), dot(fall, compass.north)}, length(fall)};
  }
}

}  // namespace esker::ops
