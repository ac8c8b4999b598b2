#include "ops/heightmap/scattered.h"

#include <array>

#include "core/resample.h"

namespace esker::planet {
namespace {

// Sets each result to value(place, the samples of needs(place)). Places that lie far apart are read apart.
void gather(std::span<const Vec2> places, std::span<float> results, const Reader& read, const auto& needs,
            const auto& value) {
  if (places.empty()) return;
  Window all;
  for (const Vec2 place : places) all = enclosing(all, needs(place));
  if (places.size() > 1 && double(all.width) * double(all.height) > 16 * double(places.size()) + 0x1p14) {
    const std::size_t half = places.size() / 2;
    gather(places.first(half), results.first(half), read, needs, value);
    gather(places.subspan(half), results.subspan(half), read, needs, value);
    return;
  }
  const Raster samples = read(all);
  for (std::size_t i = 0; i < places.size(); ++i) results[i] = value(places[i], samples.view().crop(needs(places[i])));
}

}  // namespace

std::vector<float> interpolate_at(std::span<const Vec2> places, const Reader& read) {
  constexpr Index kTaps = 2 * kKernelRadius;
  const auto needs = [](Vec2 place) {
    return Window{Index(std::floor(place.x)) - kKernelRadius + 1, Index(std::floor(place.y)) - kKernelRadius + 1, kTaps,
                  kTaps};
  };
  std::vector<float> results(places.size());
  gather(places, results, read, needs, [](Vec2 place, ConstView near) {
    std::array<double, kTaps> across{};
    for (Index c = 0; c < kTaps; ++c) across[c] = interpolation_kernel(double(near.window.column + c) - place.x);
    double sum = 0;
    for (Index r = 0; r < kTaps; ++r) {
      double row = 0;
      for (Index c = 0; c < kTaps; ++c) row += across[c] * near(c, r);
      sum += interpolation_kernel(double(near.window.row + r) - place.y) * row;
    }
    return float(sum);
  });
  return results;
}

std::vector<float> largest_near(std::span<const Vec2> places, Vec2 reach, const Reader& read) {
  const auto needs = [reach](Vec2 place) {
    const auto nearest = [](double index) { return Index(std::floor(index + 0.5)); };
    const Index column = nearest(place.x - reach.x);
    const Index row = nearest(place.y - reach.y);
    return Window{column, row, nearest(place.x + reach.x) - column + 1, nearest(place.y + reach.y) - row + 1};
  };
  std::vector<float> results(places.size());
  gather(places, results, read, needs, [](Vec2, ConstView near) {
    float largest = 0;
    for (Index r = 0; r < near.height(); ++r) {
      for (Index c = 0; c < near.width(); ++c) largest = std::max(largest, near(c, r));
    }
    return largest;
  });
  return results;
}

}  // namespace esker::planet
