// How far the detail that a grid leaves out can move its heights. Showing one more octave changes the sum by a swing
// whose mean is zero. The bound is all the swings at their greatest, or six standard deviations of their sum if less.
#include <algorithm>
#include <bit>

#include "core/maths.h"
#include "core/scratch.h"
#include "ops/noise/fractal.h"

namespace esker::noise {
namespace {

constexpr double kDeviations = 6;
// A cubic between knots h cells apart misses an octave by less than this times h cubed.
constexpr double kCubicError = 5;

// Weights from 1 down to 2^-24, four to a halving, which a float's leading bits number.
constexpr std::uint32_t kLevels = 97;
constexpr int kBitsWithinLevel = 21;
constexpr auto kBitsOfOne = std::bit_cast<std::uint32_t>(1.0F);
constexpr float kLeastWeight = 0x1p-24F;
float weight_of(std::uint32_t level) { return std::bit_cast<float>(kBitsOfOne - (level << kBitsWithinLevel)); }
std::uint32_t level_above(float weight) {
  return (kBitsOfOne - std::bit_cast<std::uint32_t>(weight)) >> kBitsWithinLevel;
}

// The most weight that octave k can pass on, if its basis is within `bound` of `noise`.
struct Ceiling {
  Type type;
  float offset;
  float gain;
  float amplitude;
  bool first;

  Ceiling(const Pattern& pattern, std::span<const double> amplitudes, int k)
      : type(pattern.type),
        offset(pattern.offset),
        gain(pattern.gain),
        amplitude(float(amplitudes[k])),
        first(k == 0) {}

  void pass(const float* noise, float bound, std::span<float> weights) const {
    const auto scale_by = [&](float most, auto factor) {
#pragma omp simd
      for (std::size_t i = 0; i < weights.size(); ++i) {
        weights[i] = std::min(std::max(weights[i] * factor(noise[i]), kLeastWeight), most);
      }
    };
    const float o = offset + bound;
    if (type == Type::hetero) {
      scale_by(1e15F, [o, kept = first ? 0.0F : 1.0F, a = amplitude](float n) { return kept + a * (n + o); });
    } else if (type == Type::hybrid) {
      scale_by(1, [o, g = gain](float n) { return g * (n + o); });
    } else if (type == Type::ridged) {
      scale_by(1, [bound, crest = offset, g = gain](float n) {
        const float from_crease = std::abs(n);
        return g * maths::square(std::max(crest - std::max(from_crease - bound, 0.0F), from_crease + bound - crest));
      });
    }
  }
};

}  // namespace

const Detail& Fractal::detail() const {
  std::call_once(detail_->measured, [&] { detail_->detail = measure_detail(pattern_, amplitudes_, tails_); });
  return detail_->detail;
}

// For the octaves from `first` on, which `weight` reaches.
double Fractal::error_bound_beyond(const Plan& faded, int first, float weight) const {
  const auto middle = float(detail().basis.low + detail().basis.high) / 2;
  double most = 0;
  double variance = 0;
  for (int k = first; k < std::ssize(amplitudes_); ++k) {
    const double hidden = k < faded.count ? 1 - faded.octaves[k].amplitude / amplitudes_[k] : 1;
    const Swing& swing = detail().swings[k];
    const double reach = is_gated(pattern_.type) ? 1 : weight;
    most += hidden * std::min(swing.whole.most * reach, swing.per_weight.most * weight);
    variance += maths::square(hidden * std::min(swing.whole.deviation * reach, swing.per_weight.deviation * weight));
    Ceiling(pattern_, amplitudes_, k).pass(&middle, float(detail().basis.span()) / 2, {&weight, 1});
  }
  return std::min(most, kDeviations * std::sqrt(variance)) * scale_;
}

// How much the basis can change from a sample to the ground round it.
double Fractal::change_a_sample(const Lattice& lattice, Vec2 spacing) const {
  double steepest = kSteepest;
  if (pattern_.basis == Basis::simplex) steepest = 1.5 * kSteepest;
  if (pattern_.basis == Basis::cellular) {
    if (pattern_.cells == Cells::flat) return detail().basis.span();
    // The curve is steepest at one end or the other.
    const auto [constant, slope] = pattern_.curve;
    const double highest = maths::square(1 - slope * (detail().basis.high + 1));
    steepest = (pattern_.cells == Cells::edge ? 2 : 1) * std::max(1.0, highest) / constant;
  }
  return std::min(steepest * crowding() * cells_a_sample(lattice, spacing), detail().basis.span());
}

// The most that knots cost an octave of amplitude 1, on this grid and on finer ones.
double Fractal::knot_error(const Plan& faded, const Grid& grid, int k) const {
  if (!grid.planet || pattern_.basis == Basis::cellular) return 0;
  const double metres = faded.knot_spacing * grid.planet->metres_a_degree() * crowding();
  const double step = std::min(cells_a_sample(lattices_[k], {metres, metres}), 1 / kKnotsACell);
  const double turn = std::min(faded.knot_spacing / 90, 1 / kKnotsACell);  // The parallels curve too.
  return kCubicError * step * std::max(step * step, turn * turn * turn);
}

void Fractal::error_bound(const Grid& grid, View out) const {
  const Plan faded = plan_for(grid);
  const Vec2 spacing = grid.planet ? Vec2{grid.ground_spacing(), grid.ground_spacing()} : grid.spacing();
  int whole = 0;
  while (whole < faded.count && faded.octaves[whole].amplitude == float(amplitudes_[whole])) ++whole;
  const bool exact = whole == std::ssize(amplitudes_) && knot_error(faded, grid, 0) == 0;
  const double rounding = exact ? 0 : 0x1p-22 * (2 * scale_ + std::abs(bias_));
  const auto slip = [&](int k) { return knot_error(faded, grid, k) * detail().swings[k].steepest * scale_; };
  const auto set_all = [](View view, double value) {
    for (Index r = 0; r < view.height(); ++r) std::fill_n(view.row(r), view.width(), float(value));
  };

  if (exact || !(is_gated(pattern_.type) || pattern_.type == Type::hetero)) {
    double bound = rounding + error_bound_beyond(faded, whole, 1);
    for (int k = 0; k < whole; ++k) bound += slip(k);
    set_all(out, bound);
    return;
  }

  // The octaves that are shown whole tell how much weight can reach the others.
  const Scratch weights(out.window);
  const Scratch values(out.window);
  set_all(weights.view(), 1);
  set_all(out, rounding);
  Plan single{.pattern = pattern_, .count = 1, .knot_spacing = faded.knot_spacing};
  single.pattern.type = Type::fbm;
  for (int k = 0; k < whole; ++k) {
    single.octaves[0].lattice = lattices_[k];
    single.broad = k < faded.broad ? 1 : 0;
    fill(single, grid, values.view());
    const Ceiling ceiling(pattern_, amplitudes_, k);
    const auto bound = float(change_a_sample(lattices_[k], spacing));
    const auto slipped = float(slip(k));
    for (Index r = 0; r < out.height(); ++r) {
      const std::span row(weights.view().row(r), out.width());
      float* bounds = out.row(r);
#pragma omp simd
      for (std::size_t c = 0; c < row.size(); ++c) bounds[c] += slipped * row[c];
      ceiling.pass(values.view().row(r), bound, row);
    }
  }

  std::array<float, kLevels> levels{};  // Each is found when it is first needed: a small window needs few.
  levels.fill(-1);
  const auto level = [&](std::uint32_t i) {
    if (levels[i] < 0) levels[i] = float(error_bound_beyond(faded, whole, weight_of(i)));
    return levels[i];
  };
  for (Index r = 0; r < out.height(); ++r) {
    for (Index c = 0; c < out.width(); ++c) {
      const float weight = weights.view()(c, r);
      out.row(r)[c] += pattern_.type == Type::hetero ? level(0) * weight : level(level_above(weight));
    }
  }
}

}  // namespace esker::noise
