#include "ops/erode/drainage.h"

#include <array>
#include <numbers>

namespace esker::erosion {
namespace {

// Uniform in [0, 1). 32 bits wide, unlike core/hash.h, to fit SIMD lanes.
inline float chance(std::uint32_t cell, std::uint32_t key) {
  std::uint32_t h = cell * 0x9E3779B1U + key;
  h = (h ^ h >> 16) * 0x7FEB352DU;
  h = (h ^ h >> 15) * 0x846CA68BU;
  return float(std::int32_t(h >> 8)) * 0x1p-24F;
}

void follow_slope(Drainage& drainage, const Plane& heights, const Routing& routing) {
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

void wander(Drainage& drainage, const Plane& heights, const Routing& routing) {
  const Shape shape = heights.shape();
  shape.each_row([&](Cell y) {
    for (Cell x = 0, i = y * shape.width; x < shape.width; ++x, ++i) {
      const auto [west, east, north, south] = shape.around(x, y);
      const std::array steps{west, east, north, south, north + west, north + east, south + west, south + east};
      float best = 0;
      drainage.receiver[i] = i;
      drainage.distance[i] = 1;
      for (Cell k = 0; k < 8; ++k) {
        const float run = k < 4 ? 1 : std::numbers::sqrt2_v<float>;
        const float luck = 1 - routing.wander * chance(std::uint32_t(8 * i + k), routing.key);
        const float slope = (heights[i] - heights[i + steps[k]]) * luck / run;
        if (slope <= best) continue;
        best = slope;
        drainage.receiver[i] = i + steps[k];
        drainage.distance[i] = run;
      }
      drainage.other[i] = drainage.receiver[i];
      drainage.other_share[i] = 0;
    }
  });
}

}  // namespace

void Drainage::route(const Plane& heights, const Outlets& outlets, const Plane& rain, const Routing& routing) {
  (routing.wander > 0 ? wander : follow_slope)(*this, heights, routing);
  area.shape().each_cell([out = area.data(), waiting = waiting_.data(), outlet = outlets.data(),
                          first = receiver.data(), second = other.data()](Index i) {
    first[i] = pick(outlet[i] != 0, Cell(i), first[i]);
    second[i] = pick(outlet[i] != 0, Cell(i), second[i]);
    out[i] = 1;
    waiting[i] = 1;
  });
  if (!rain.empty()) std::ranges::copy(rain.values(), area.data());
  accumulate();
}

// Kahn's topological sort. Each cell also waits for a scan to reach it, a few rows at a time, which keeps the work in
// cache; and cells join the queue with no branch to mispredict.
void Drainage::accumulate() {
  const Cell cells = area.shape().cells();
  const Cell* const first = receiver.data();
  const Cell* const second = other.data();
  std::uint8_t* const waiting = waiting_.data();
  Cell* const queue = order.data();
  float* const water = area.data();
  for (Cell i = 0; i < cells; ++i) {
    if (first[i] == i) continue;
    ++waiting[first[i]];
    ++waiting[second[i]];
  }
  Cell head = 0;
  Cell tail = 0;
  const auto release = [&](Cell i) {
    queue[tail] = i;
    tail += --waiting[i] == 0 ? 1 : 0;
  };
  const Cell strip = 8 * area.shape().width;
  for (Cell start = 0; start < cells; start += strip) {
    for (Cell i = start; i < std::min(start + strip, cells); ++i) release(i);
    for (; head < tail; ++head) {
      const Cell i = queue[head];
      const Cell next = first[i];
      if (next == i) continue;
      water[next] += water[i];
      release(next);
      release(second[i]);
    }
  }
}

}  // namespace esker::erosion
