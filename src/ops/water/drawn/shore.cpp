#include "ops/water/drawn/shore.h"

#include "core/maths.h"

namespace esker::drawn {
namespace {

double length_of(const Ring& ring) {
  double sum = 0;
  for (std::size_t i = 0; i < ring.size(); ++i) sum += length(ring[(i + 1) % ring.size()] - ring[i]);
  return sum;
}

double squared_gap(Vec2 point, Vec2 from, Vec2 to) {
  const Vec2 gap = point - from - (to - from) * share_along(point, from, to);
  return dot(gap, gap);
}

}  // namespace

Ring resampled(const Ring& ring, std::size_t count) {
  const double step = length_of(ring) / double(count);
  Ring even;
  double start = 0;
  for (std::size_t i = 0; i < ring.size(); ++i) {
    const Vec2 leg = ring[(i + 1) % ring.size()] - ring[i];
    while (even.size() < count && double(even.size()) * step < start + length(leg)) {
      even.push_back(ring[i] + unit_of(leg) * (double(even.size()) * step - start));
    }
    start += length(leg);
  }
  return even.empty() ? ring : even;
}

Vec2 outward(const Ring& ring, std::size_t i) {
  return left_of(unit_of(ring[(i + ring.size() - 1) % ring.size()] - ring[(i + 1) % ring.size()]));
}

Shore::Shore(std::vector<Ring> rings) : rings_(std::move(rings)) {
  double area = 0;
  double around = 0;
  for (const Ring& ring : rings_) {
    around += length_of(ring);
    for (std::size_t i = 0; i < ring.size(); ++i) {
      area += cross(ring[i] - ring[0], ring[(i + 1) % ring.size()] - ring[0]) / 2;
      bounds_ = bounds_.with(box_about(ring[i], 0));
    }
  }
  girth_ = around > 0 ? std::max(2 * area / around, 0.0) : 0;
}

// One gentle warp of the plane moves all the points, so no two parts of the shore cross.
Shore Shore::roughened(Hash seed) const {
  constexpr int kWaves = 26;
  constexpr double kPointsAGirth = 80;
  std::vector<Ring> rough;
  rough.reserve(rings_.size());
  for (const Ring& ring : rings_) {
    const double count = std::clamp(kPointsAGirth * length_of(ring) / girth_, 24.0, 2048.0);
    Ring& own = rough.emplace_back(smoothed(resampled(ring, std::size_t(count)), count > 100 ? 50 : 1, true));
    double wavelength = 3 * girth_;
    for (int wave = 0; wave < kWaves; ++wave) {
      const Vec2 way = maths::direction(unit(mix(seed, wave, 0)));
      for (Vec2& point : own) {
        const double turns = dot(point - rings_[0][0], way) / wavelength + unit(mix(seed, wave, 1));
        point = point + left_of(way) * ((0.018 + 0.001 * wave) * wavelength * maths::direction(turns).y);
      }
      wavelength *= 0.85;
    }
  }
  return Shore(std::move(rough));
}

double Shore::inland(Vec2 point) const {
  double distance = 0;
  inland({.count = 1, .at = {point}, .box = box_about(point, 0)}, {&distance, 1});
  return distance;
}

void Shore::inland(const Spots& spots, std::span<double> distances) const {
  const auto each_side = [&](auto visit) {
    for (const Ring& ring : rings_) {
      for (std::size_t i = 0, before = ring.size() - 1; i < ring.size(); before = i++) visit(ring[before], ring[i]);
    }
  };
  const Vec2 middle = spots.box.centre().ground();
  double nearest = HUGE_VAL;
  each_side([&](Vec2 from, Vec2 to) { nearest = std::min(nearest, squared_gap(middle, from, to)); });
  const double farthest = maths::square(1.001 * (std::sqrt(nearest) + length(spots.box.size())));
  std::array<bool, Spots::kSide * Spots::kSide> wet{};
  std::fill_n(distances.begin(), spots.count, HUGE_VAL);
  each_side([&](Vec2 from, Vec2 to) {
    if (squared_gap(middle, from, to) <= farthest) {
      for (std::size_t k = 0; k < spots.count; ++k) {
        distances[k] = std::min(distances[k], squared_gap(spots.at[k], from, to));
      }
    }
    if (std::max(from.y, to.y) < spots.box.low.y || std::min(from.y, to.y) > spots.box.high.y) return;
    for (std::size_t k = 0; k < spots.count; ++k) {
      const Vec2 at = spots.at[k];
      if ((from.y > at.y) != (to.y > at.y) && (cross(to - from, at - from) > 0) == (to.y > from.y)) wet[k] = !wet[k];
    }
  });
  for (std::size_t k = 0; k < spots.count; ++k) distances[k] = (wet[k] ? -1 : 1) * std::sqrt(distances[k]);
}

}  // namespace esker::drawn
