#include "ops/noise/calibration.h"

#include <algorithm>
#include <numeric>

#include "core/hash.h"
#include "core/maths.h"
#include "core/parallel.h"

namespace esker::noise {
namespace {

constexpr Index kProbesAtOnce = 4096;

// One hashed place in each of side x side equal parts of a rectangle. In three dimensions it lies at z = 0.
struct Probes {
  Extent area;
  Index side = 1;  // A power of two.

  Vec2 part() const { return area.size * (1 / double(side)); }
  Vec2 place(Index column, Index row) const {
    const Hash stray = scramble(Hash(row * side + column));
    return area.origin + Vec2{(double(column) + unit(stray)) * part().x, (double(row) + unit(stray << 32)) * part().y};
  }

  // Row by row.
  std::vector<float> heights(const Plan& plan) const {
    std::vector<float> result(side * side);
    const Index rows = std::min(side, kProbesAtOnce / side);
    parallel_for(side / rows, [&](Index part) {
      std::vector<double> x;
      std::vector<double> y;
      std::vector<Vec3> points;
      for (Index row = part * rows; row < (part + 1) * rows; ++row) {
        for (Index column = 0; column < side; ++column) {
          const Vec2 at = place(column, row);
          if (plan.pattern.frame) {
            points.push_back({at.x, at.y, 0});
          } else {
            x.push_back(at.x);
            y.push_back(at.y);
          }
        }
      }
      const std::span out = std::span(result).subspan(part * rows * side, rows * side);
      plan.pattern.frame ? sum_in_space(plan, points, out) : sum_at_points(plan, x, y, out);
    });
    return result;
  }
};

Plan one_octave_of(const Pattern& pattern) {
  Plan plan{.pattern = {Type::fbm, pattern.basis, pattern.cells, pattern.jitter, pattern.curve}, .count = 1};
  plan.pattern.frame = pattern.frame;
  return plan;
}

std::vector<float> probe_basis(const Pattern& pattern) {
  return Probes{{{0, 0}, {64, 64}}, 64}.heights(one_octave_of(pattern));
}

// Equally likely values of the basis, with a mean of zero.
std::vector<double> quantiles(const Pattern& pattern) {
  constexpr Index kCount = 64;
  std::vector<float> values = probe_basis(pattern);
  std::sort(values.begin(), values.end());
  const Index share = std::ssize(values) / kCount;
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / double(values.size());
  std::vector<double> result;
  for (auto from = values.begin(); from != values.end(); from += share) {
    result.push_back(std::accumulate(from, from + share, 0.0) / double(share) - mean);
  }
  return result;
}

// A function of the weight, sampled evenly from 0 to 1.
constexpr int kSteps = 16;
using WeightCurve = std::array<double, kSteps + 1>;

double value_at(const WeightCurve& curve, double weight) {
  const double place = std::clamp(weight, 0.0, 1.0) * kSteps;
  const int step = std::min(int(place), kSteps - 1);
  return maths::lerp(curve[step], curve[step + 1], place - step);
}

// The cubic through the origin and three points of the curve, by Newton's divided differences of curve(w) / w.
Tail cubic_through(const WeightCurve& curve) {
  constexpr std::array kAt{0.1875, 0.625, 1.0};
  const auto ratio = [&](int i) { return value_at(curve, kAt[i]) / kAt[i]; };
  const double first = (ratio(1) - ratio(0)) / (kAt[1] - kAt[0]);
  const double second = ((ratio(2) - ratio(1)) / (kAt[2] - kAt[1]) - first) / (kAt[2] - kAt[0]);
  return {0, ratio(0) - (first - second * kAt[1]) * kAt[0], first - second * (kAt[0] + kAt[1]), second};
}

// Hybrid and ridged. From the last octave back, with s the signal: T_k(w) = mean of a_k w s + T_k+1(clamp(g w s)).
void fill_gated_tails(const Pattern& pattern, std::span<const double> amplitudes, std::vector<Tail>& tails) {
  std::vector<double> signals = quantiles(pattern);
  for (double& n : signals) {
    n = pattern.type == Type::ridged ? maths::square(pattern.offset - std::abs(n)) : n + pattern.offset;
  }
  WeightCurve later{};
  for (Index k = std::ssize(amplitudes) - 1; k >= 0; --k) {
    WeightCurve curve{};
    for (int step = 1; step <= kSteps; ++step) {
      for (const double signal : signals) {
        const double weighted = signal * step / kSteps;
        curve[step] += amplitudes[k] * weighted + value_at(later, pattern.gain * weighted);
      }
      curve[step] /= double(signals.size());
    }
    tails[k] = cubic_through(curve);
    later = curve;
  }
}

double mean_of(const Tail& tail, double weight) {
  return tail[0] + weight * (tail[1] + weight * (tail[2] + weight * tail[3]));
}

// What octave k adds when its basis is n, and the weight that it passes on.
std::pair<double, double> octave_step(const Pattern& pattern, double amplitude, std::size_t k, double weight,
                                      double n) {
  if (is_plain_sum(pattern.type)) return {amplitude * n, 1};
  if (pattern.type == Type::turbulence) return {amplitude * std::abs(n), 1};
  const bool ridged = pattern.type == Type::ridged;
  const double signal = weight * (ridged ? maths::square(pattern.offset - std::abs(n)) : n + pattern.offset);
  if (is_gated(pattern.type)) return {amplitude * signal, std::clamp(pattern.gain * signal, 0.0, 1.0)};
  return {amplitude * signal, std::max((k == 0 ? 0 : weight) + amplitude * signal, 0.0)};
}

double root_mean_square(std::span<const double> values, auto of) {
  double total = 0;
  for (const double value : values) total += maths::square(of(value));
  return std::sqrt(total / double(values.size()));
}

}  // namespace

// Sparse probes miss the summits by a tenth of the span, so the ground round the best few is probed again.
Range extremes(const Plan& plan, Vec2 cell) {
  constexpr Index kCandidates = 8;
  const Probes wide{{{0, 0}, cell * 32}, 128};
  const std::vector<float> heights = wide.heights(plan);
  std::vector<Index> order(heights.size());
  Range found;
  for (const float sign : {1.0F, -1.0F}) {
    std::iota(order.begin(), order.end(), 0);
    std::partial_sort(order.begin(), order.begin() + kCandidates, order.end(), [&](Index a, Index b) {
      return heights[a] == heights[b] ? a < b : sign * heights[a] < sign * heights[b];
    });
    for (const Index i : std::span(order).first(kCandidates)) {
      const Probes close{{wide.place(i % wide.side, i / wide.side) - wide.part() * 0.5, wide.part()}, 16};
      for (const float height : close.heights(plan)) found.include({height, height});
    }
  }
  return found;
}

// With t the distance as a share of the greatest, the value is 2 t / (bend + (1 - bend) t) - 1.
CellCurve fit_cell_curve(Pattern pattern) {
  pattern.curve = {};
  std::vector<float> distances = probe_basis(pattern);
  for (float& distance : distances) distance += 1;
  const double greatest =
      std::max<double>(extremes(one_octave_of(pattern), {1, 1}).high + 1, std::ranges::max(distances));
  double bend = 1;
  for (int round = 0; round < 12; ++round) {
    double total = 0;
    for (const double distance : distances) total += distance / (bend * greatest + (1 - bend) * distance);
    const double mean = total / double(distances.size());
    bend *= mean / (1 - mean);
  }
  return {float(bend * greatest / 2), float((1 - bend) / 2)};
}

std::vector<Tail> mean_tails(const Pattern& pattern, std::span<const double> amplitudes) {
  std::vector<Tail> tails(amplitudes.size() + 1);
  const Index last = std::ssize(amplitudes) - 1;
  if (pattern.type == Type::turbulence) {
    const std::vector<double> values = quantiles(pattern);
    double mean = 0;
    for (const double n : values) mean += std::abs(n) / double(values.size());
    for (Index k = last; k >= 0; --k) tails[k][0] = tails[k + 1][0] + amplitudes[k] * mean;
  } else if (pattern.type == Type::hetero) {
    // On average an octave multiplies what is above zero by 1 + a o; the first starts it at o.
    for (Index k = last; k >= 0; --k) {
      const double lift = amplitudes[k] * pattern.offset;
      tails[k][1] = lift + (k == 0 ? lift : 1 + lift) * tails[k + 1][1];
    }
  } else if (pattern.type == Type::hybrid || pattern.type == Type::ridged) {
    fill_gated_tails(pattern, amplitudes, tails);
  }
  return tails;
}

Detail measure_detail(const Pattern& pattern, std::span<const double> amplitudes, std::span<const Tail> tails) {
  constexpr double kBeyondProbes = 1.4;  // A planet has far more cells than the probes see.
  constexpr int kParts = 16;
  const Range seen = extremes(one_octave_of(pattern), {1, 1});
  const double peak = kBeyondProbes * std::max(-seen.low, seen.high);
  Range basis{-peak, peak};
  if (pattern.basis == Basis::cellular) basis = {-1, pattern.cells == Cells::flat ? 1 : peak};
  const std::vector<double> likely = quantiles(pattern);
  // A lopsided swing passes its own deviation more often, so none counts as narrower for its size than the basis.
  const double narrowest = root_mean_square(likely, [](double n) { return n; }) / basis.high;
  std::vector<double> weights{1};
  if (is_gated(pattern.type)) weights = {1, 0.75, 0.5, 0.375, 0.25, 0.125, 0.0625, 0.001};

  std::vector<Swing> swings(amplitudes.size());
  for (std::size_t k = 0; k < swings.size(); ++k) {
    Swing& swing = swings[k];
    for (const double weight : weights) {
      const auto change = [&](double n) {
        const auto [added, passed] = octave_step(pattern, amplitudes[k], k, weight, n);
        return added + mean_of(tails[k + 1], passed) - mean_of(tails[k], weight);
      };
      double most = 0;
      for (const double end : {basis.low, basis.high}) {
        for (int i = 0; i < kParts; ++i) {
          const double near = change(end * i / kParts);
          const double far = change(end * (i + 1) / kParts);
          most = std::max({most, std::abs(near), std::abs(far)});
          swing.steepest = std::max(swing.steepest, std::abs((far - near) * kParts / end) / weight);
        }
      }
      const double deviation = std::max(root_mean_square(likely, change), most * narrowest);
      swing.whole = {std::max(swing.whole.most, most), std::max(swing.whole.deviation, deviation)};
      swing.per_weight = {std::max(swing.per_weight.most, most / weight),
                          std::max(swing.per_weight.deviation, deviation / weight)};
    }
  }
  return {basis, swings};
}

}  // namespace esker::noise
