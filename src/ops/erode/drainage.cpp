#include "ops/erode/drainage.h"

#include <numbers>

namespace esker::erosion {
namespace {

// Uniform in [0, 1).
inline float chance(std::uint32_t cell, std::uint32_t key) {
  return float(std::int32_t(shuffled(cell, key) >> 8)) * 0x1p-24F;
}

void follow_slope(Directions& drainage, const Plane& heights, const Routing& routing) {
  const std::uint32_t key = routing.key + routing.draw * 0x632BE5ABU;
  heights.shape().each_around([z = heights.data(), receiver = drainage.receiver.data(), other = drainage.other.data(),
                               share = drainage.other_share.data(), distance = drainage.distance.data(), key,
                               spread = routing.dither ? 1.0F : 0.0F](Index i, Around at) {
    // Each facet lies between a straight step and a diagonal one. Its slope is kept squared.
    float best = 0;
    float best_along = 1;
    float best_across = 0;
    Cell straight = 0;
    Cell diagonal = 0;
    const auto try_side = [&](Cell step, Cell one_way, Cell other_way) {
      const float along = z[i] - z[i + step];
      const float one = z[i] - z[i + step + one_way];
      const float another = z[i] - z[i + step + other_way];
      const float corner = greater(one, another);
      const float across = positive(corner - along);
      const bool past_corner = across > along;
      const float slope = pick(past_corner, positive(corner) * corner / 2, along * along + across * across);
      const bool better = slope > best;
      best = greater(slope, best);
      best_along = pick(better, pick(past_corner, 1.0F, along), best_along);
      best_across = pick(better, pick(past_corner, 1.0F, across), best_across);
      straight = pick(better, step, straight);
      diagonal = pick(better, step + pick(one > another, one_way, other_way), diagonal);
    };
    try_side(at.west, at.north, at.south);
    try_side(at.east, at.south, at.north);
    try_side(at.north, at.east, at.west);
    try_side(at.south, at.west, at.east);

    const float tangent = best_across / best_along;
    // A receiver with no share may lie uphill, so it is dropped.
    const Cell near = pick(tangent < 1, straight, diagonal);
    const Cell far = pick(tangent > 0, diagonal, straight);
    const bool to_far = 0.5F + spread * (chance(std::uint32_t(i), key) - 0.5F) < tangent;
    receiver[i] = Cell(i) + pick(to_far, far, near);
    other[i] = Cell(i) + pick(to_far, near, far);
    share[i] = pick(to_far, 1 - tangent, tangent);
    distance[i] = std::sqrt(1 + tangent * tangent);
  });
}

void wander(Directions& drainage, const Plane& heights, const Routing& routing) {
  heights.shape().each_around([z = heights.data(), receiver = drainage.receiver.data(), other = drainage.other.data(),
                               share = drainage.other_share.data(), distance = drainage.distance.data(),
                               key = routing.key, most_lost = routing.wander](Index i, Around at) {
    float best = 0;
    float best_run = 1;
    Cell way = 0;
    const auto offer = [&](std::uint32_t k, Cell step) {
      const float run = k < 4 ? 1 : std::numbers::sqrt2_v<float>;
      const float slope = (z[i] - z[i + step]) * (1 - most_lost * chance(8 * std::uint32_t(i) + k, key)) / run;
      best_run = pick(slope > best, run, best_run);
      way = pick(slope > best, step, way);
      best = greater(slope, best);
    };
    offer(0, at.west);
    offer(1, at.east);
    offer(2, at.north);
    offer(3, at.south);
    offer(4, at.north + at.west);
    offer(5, at.north + at.east);
    offer(6, at.south + at.west);
    offer(7, at.south + at.east);
    receiver[i] = other[i] = Cell(i) + way;
    share[i] = 0;
    distance[i] = best_run;
  });
}

}  // namespace

void Directions::find(const Plane& heights, const Outlets& outlets, const Routing& routing) {
  (routing.wander > 0 ? wander : follow_slope)(*this, heights, routing);
  heights.shape().each_cell([outlet = outlets.data(), first = receiver.data(), second = other.data()](Index i) {
    first[i] = pick(outlet[i] != 0, Cell(i), first[i]);
    second[i] = pick(outlet[i] != 0, Cell(i), second[i]);
  });
}

void Drainage::route(const Plane& heights, const Outlets& outlets, const Plane& rain, const Routing& routing) {
  find(heights, outlets, routing);
  if (rain.empty()) {
    area.shape().each_cell([water = area.data()](Index i) { water[i] = 1; });
  } else {
    area.shape().each_cell([water = area.data(), fallen = rain.data()](Index i) { water[i] = fallen[i]; });
  }
  order.sort(receiver.data(), other.data(),
             [water = area.data(), next = receiver.data()](Cell i) { water[next[i]] += water[i]; });
}

}  // namespace esker::erosion
