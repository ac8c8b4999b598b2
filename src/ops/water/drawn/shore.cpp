#include "ops/water/drawn/shore.h"

#include "core/maths.h"
#include "hydrology/cells.h"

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

double squared_gap(Vec2 point, const Box& box) {
  return maths::square(point.x - std::clamp(point.x, box.low.x, box.high.x)) +
         maths::square(point.y - std::clamp(point.y, box.low.y, box.high.y));
}

}  // namespace

Ring lobed(double radius, Hash seed) {
  constexpr int kPoints = 360;
  constexpr int kBays = 4;
  std::vector<double> radii(kPoints);
  double squares = 0;
  for (int i = 0; i < kPoints; ++i) {
    const double turn = double(i) / kPoints;
    double out = 0;
    for (int lobes = 2; lobes <= 6; ++lobes) {
      out += (0.75 + 0.5 * unit(mix(seed, lobes, 0))) / (lobes * lobes) *
             maths::direction(lobes * turn + unit(mix(seed, lobes, 1))).x;
    }
    // A drowned valley narrows to its head, and a spur ends in a blunter point.
    for (int bay = 0; bay < 2 * kBays; ++bay) {
      const double off = turn - (bay + 1.3 * unit(mix(seed, bay, 2))) / (2 * kBays);
      const double size = 0.25 + 0.75 * unit(mix(seed, bay, 3));
      const double within = std::max(1 - std::abs(off - std::round(off)) / (0.02 + 0.045 * size), 0.0);
      out += size * (bay % 2 == 0 ? 0.55 * within * within : -0.45 * maths::smoothstep(within));
    }
    radii[i] = 1 + 0.55 * maths::tanh(out / 0.5);
    squares += radii[i] * radii[i];
  }
  Ring ring(kPoints);
  const double scale = radius / std::sqrt(squares / kPoints);
  for (int i = 0; i < kPoints; ++i) ring[i] = maths::direction(double(i) / kPoints) * (radii[i] * scale);
  return ring;
}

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
  constexpr std::size_t kRun = 16;
  for (std::size_t r = 0; r < rings_.size(); ++r) {
    const Ring& ring = rings_[r];
    for (std::size_t first = 0; first < ring.size(); first += kRun) {
      Run& run = runs_.emplace_back(Run{r, first, std::min(first + kRun, ring.size()), Box::empty()});
      for (std::size_t i = first; i <= run.end; ++i) run.box = run.box.with(box_about(ring[i % ring.size()], 0));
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
    Ring& own = rough.emplace_back(smoothed(resampled(ring, std::size_t(count)), count > 100 ? 20 : 1, true));
    double wavelength = 3 * girth_;
    for (int wave = 0; wave < kWaves; ++wave) {
      const Vec2 way = maths::direction(unit(mix(seed, wave, 0)));
      for (Vec2& point : own) {
        const double turns = dot(point - rings_[0][0], way) / wavelength + unit(mix(seed, wave, 1));
        point = point + left_of(way) * ((0.018 + 0.0014 * wave) * wavelength * maths::direction(turns).y);
      }
      wavelength *= 0.85;
    }
  }
  return Shore(std::move(rough));
}

void Shore::each_side(const Run& run, auto visit) const {
  const Ring& ring = rings_[run.ring];
  for (std::size_t i = run.first; i < run.end; ++i) visit(ring[i], ring[i + 1 < ring.size() ? i + 1 : 0]);
}

double Shore::gap_to(Vec2 point, double reach) const {
  double least = reach * reach;
  for (const Run& run : runs_) {
    const Vec2 offset = rings_[run.ring][run.first] - point;
    least = std::min(least, dot(offset, offset));
  }
  for (const Run& run : runs_) {
    if (squared_gap(point, run.box) > least) continue;
    each_side(run, [&](Vec2 from, Vec2 to) { least = std::min(least, squared_gap(point, from, to)); });
  }
  return std::sqrt(least);
}

bool Shore::holds(Vec2 point) const {
  bool wet = false;
  for (const Run& run : runs_) {
    if (run.box.high.y < point.y || run.box.low.y > point.y) continue;
    each_side(run, [&](Vec2 from, Vec2 to) {
      wet ^= (from.y > point.y) != (to.y > point.y) && (cross(to - from, point - from) > 0) == (to.y > from.y);
    });
  }
  return wet;
}

double Shore::inland(Vec2 point, double reach) const {
  if (!bounds_.grown(reach).meets(box_about(point, 0))) return HUGE_VAL;
  if (holds(point)) return -gap_to(point, HUGE_VAL);
  const double gap = gap_to(point, 2 * reach);
  return gap > reach ? HUGE_VAL : gap;
}

void Shore::inland(const Spots& spots, double reach, std::span<double> distances) const {
  const Vec2 middle = spots.box.centre().ground();
  const double radius = 0.501 * length(spots.box.size());
  const double nearest = gap_to(middle, HUGE_VAL);
  const bool alike = nearest > radius;  // All are wet, or all are dry.
  const bool wet = holds(middle);
  std::fill_n(distances.begin(), spots.count, HUGE_VAL);
  if (!wet && nearest > 1.001 * reach + radius) return;
  const double farthest = maths::square(1.001 * (nearest + 2 * radius));
  const auto measure = [&](Vec2 from, Vec2 to) {
    if (squared_gap(middle, from, to) > farthest) return;
    const Vec2 leg = to - from;
    const double scale = 1 / std::max(dot(leg, leg), 1e-24);
#pragma omp simd
    for (std::size_t k = 0; k < spots.count; ++k) {
      const double east = spots.at[k].x - from.x;
      const double north = spots.at[k].y - from.y;
      const double ahead = (east * leg.x + north * leg.y) * scale;
      const double onto = ahead > 0 ? ahead : 0;
      const double share = onto < 1 ? onto : 1;
      const double own = maths::square(east - leg.x * share) + maths::square(north - leg.y * share);
      const double before = distances[k];
      distances[k] = own < before ? own : before;
    }
  };
  const auto measure_all = [&](hydrology::Cell) {
    for (const Run& run : runs_) {
      if (squared_gap(middle, run.box) <= farthest) each_side(run, measure);
    }
  };
  hydrology::run_rows_widest(measure_all, 0, 1);
  for (std::size_t k = 0; k < spots.count; ++k) {
    distances[k] = ((alike ? wet : holds(spots.at[k])) ? -1 : 1) * std::sqrt(distances[k]);
  }
}

}  // namespace esker::drawn
