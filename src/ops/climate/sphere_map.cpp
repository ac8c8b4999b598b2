#include "ops/climate/sphere_map.h"

#include <array>

#include "core/maths.h"

namespace esker::ops::climate {
namespace {

// Columns a degree of arc; finite at a pole.
double stretch_of(Index row) { return 1 / std::max(parallel_of(row), 1e-4); }

// 1 up to 70 degrees, and 0 at a pole.
double clear_of_poles(Index row) { return std::min(3 * parallel_of(row), 1.0); }

// y[i] = keep * y[i - 1] + (1 - keep) * x[i] round a ring. A first lap finds what the ring hands on to its own start.
void trail_ring(float* ring, Index count, double keep, bool backward) {
  const auto at = [=](Index i) -> float& { return ring[backward ? count - 1 - i : i]; };
  double carried = 0;
  double left = 1;
  for (Index i = 0; i < count; ++i) {
    carried = keep * carried + (1 - keep) * at(i);
    left *= keep;
  }
  carried /= 1 - left;
  for (Index i = 0; i < count; ++i) {
    carried = keep * carried + (1 - keep) * at(i);
    at(i) = carried > -1e-20 && carried < 1e-20 ? 0 : float(carried);  // Subnormal numbers are slow.
  }
}

// Two passes each way, each of variance keep / (1 - keep)^2.
void blur_ring(float* ring, Index count, double deviation) {
  const double variance = deviation * deviation / 4;
  const double keep = 1 - (std::sqrt(1 + 4 * variance) - 1) / (2 * variance);
  for (int pass = 0; pass < 4; ++pass) trail_ring(ring, count, keep, pass % 2 == 1);
}

}  // namespace

double parallel_of(Index row) {
  static const auto lengths = [] {
    std::array<double, kMapRows> all{};
    for (Index r = 0; r < kMapRows; ++r) all[r] = std::abs(maths::direction_degrees(latitude_of(r)).x);
    return all;
  }();
  return lengths[row];
}

SphereMap trailed(SphereMap map, double length) {
  for (Index row = 0; row < kMapRows; ++row) {
    const double columns = std::abs(length) * stretch_of(row);
    trail_ring(&map[row * kMapColumns], kMapColumns, columns / (1 + columns), length < 0);
  }
  return map;
}

SphereMap blurred_zonally(SphereMap map, double deviation) {
  for (Index row = 0; row < kMapRows; ++row) {
    blur_ring(&map[row * kMapColumns], kMapColumns, deviation * stretch_of(row));
  }
  return map;
}

// Opposite meridians make one ring.
SphereMap blurred(SphereMap map, double deviation) {
  constexpr Index kRing = 2 * (kMapRows - 1);
  std::array<float, kRing> ring{};
  for (Index column = 0; column < kMapColumns / 2; ++column) {
    for (Index i = 0; i < kRing; ++i) ring[i] = map[cell_at(column, i)];
    blur_ring(ring.data(), kRing, deviation);
    for (Index i = 0; i < kRing; ++i) map[cell_at(column, i)] = ring[i];
    for (const Index pole : {Index(0), kMapRows - 1}) map[cell_at(column + kMapColumns / 2, pole)] = ring[pole];
  }
  return blurred_zonally(std::move(map), deviation);
}

Vectors gradient_of(const SphereMap& map) {
  Vectors gradient{SphereMap(kMapCells), SphereMap(kMapCells)};
  for (Index row = 1; row < kMapRows - 1; ++row) {
    const auto down = float(clear_of_poles(row) / 2);
    const auto across = float(down * stretch_of(row));
    for (Index column = 0; column < kMapColumns; ++column) {
      const Index i = row * kMapColumns + column;
      gradient.east[i] = across * (map[cell_at(column + 1, row)] - map[cell_at(column - 1, row)]);
      gradient.north[i] = down * (map[i - kMapColumns] - map[i + kMapColumns]);
    }
  }
  return gradient;
}

double mean_of(const SphereMap& map) {
  double sum = 0;
  double area = 0;
  for (Index row = 0; row < kMapRows; ++row) {
    double along = 0;
    for (Index column = 0; column < kMapColumns; ++column) along += map[row * kMapColumns + column];
    sum += parallel_of(row) * along;
    area += parallel_of(row) * kMapColumns;
  }
  return sum / area;
}

Advection::Advection(const Vectors& step) : departures_(kMapCells) {
  for (Index row = 0; row < kMapRows; ++row) {
    const double slowed = clear_of_poles(row);
    const double stretch = slowed * stretch_of(row);
    for (Index column = 0; column < kMapColumns; ++column) {
      const Index i = row * kMapColumns + column;
      const double x = -stretch * step.east[i];
      const double y = std::clamp(double(row) + slowed * step.north[i], 0.0, double(kMapRows - 1));
      const auto west = Index(std::floor(x));
      const Index north = std::min(Index(y), kMapRows - 2);
      departures_[i] = {std::int32_t(cell_at(column + west, north)), std::int32_t(cell_at(column + west + 1, north)),
                        float(x - double(west)), float(y - double(north))};
    }
  }
}

SphereMap Advection::operator()(const SphereMap& map) const {
  return map_of([&](Index i, Index /*row*/) {
    const auto [west, east, across, down] = departures_[i];
    return maths::lerp(maths::lerp(map[west], map[east], across),
                       maths::lerp(map[west + kMapColumns], map[east + kMapColumns], across), down);
  });
}

SphereMap stirred(const SphereMap& map) {
  SphereMap result(kMapCells);
  std::array<float, 3 * kMapColumns> laps{};
  for (Index row = 0; row < kMapRows; ++row) {
    const double reach = std::min(2 * stretch_of(row), kMapColumns / 4.0);
    const auto whole = Index(reach);
    const auto beyond = float(reach - double(whole));
    float* middle = &laps[kMapColumns];
    std::copy_n(&map[row * kMapColumns], kMapColumns, middle);
    for (const Index offset : {-2, -1, 1, 2}) {
      const Index start = cell_at(0, row + offset);
      const Index turned = start % kMapColumns;  // Half a turn, past a pole.
      for (Index c = 0; c < kMapColumns - turned; ++c) middle[c] += map[start + c];
      for (Index c = kMapColumns - turned; c < kMapColumns; ++c) middle[c] += map[start + c - kMapColumns];
    }
    std::copy_n(middle, kMapColumns, middle - kMapColumns);
    std::copy_n(middle, kMapColumns, middle + kMapColumns);
    for (Index c = 0; c < kMapColumns; ++c) {
      const float sides =
          maths::lerp(middle[c - whole] + middle[c + whole], middle[c - whole - 1] + middle[c + whole + 1], beyond);
      result[row * kMapColumns + c] = (middle[c] + sides / 2) / 10;
    }
  }
  return result;
}

}  // namespace esker::ops::climate
