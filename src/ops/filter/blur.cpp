// Smooths the land with a separable filter.
#include <fmt/core.h>

#include <numeric>

#include "core/maths.h"
#include "core/rows.h"
#include "core/scratch.h"
#include "engine/op_type.h"

namespace esker::ops {
namespace {

// One side of a symmetric filter, from its centre outwards. Each has exactly the variance of the continuous shape,
// however few samples that spans, so heights change smoothly with the radius all the way down to none.
using Weights = std::vector<double>;

constexpr double kGaussianCutoff = 4;  // Standard deviations.

Weights normalised(Weights weights) {
  const double total = 2 * std::accumulate(weights.begin(), weights.end(), 0.0) - weights[0];
  for (double& weight : weights) weight /= total;
  return weights;
}

Weights gaussian_weights(double sigma) {
  const auto bell = [](double deviations) { return maths::exp(-deviations * deviations / 2); };
  const double rim = bell(kGaussianCutoff);
  Weights sampled{1 - rim};
  for (Index k = 1; double(k) < kGaussianCutoff * sigma; ++k) sampled.push_back(bell(double(k) / sigma) - rim);
  sampled = normalised(sampled);

  // Sampling and the cutoff both lose variance, which a pass of three taps puts back.
  double side = sigma * sigma / 2;
  for (Index k = 1; k < std::ssize(sampled); ++k) side -= double(k * k) * sampled[k];
  const auto at = [&](Index k) { return std::abs(k) < std::ssize(sampled) ? sampled[std::abs(k)] : 0; };
  Weights weights;
  for (Index k = 0; k <= std::ssize(sampled); ++k) {
    weights.push_back((1 - 2 * side) * at(k) + side * (at(k - 1) + at(k + 1)));
  }
  return weights;
}

// The extended box (Gwosdek et al. 2011): equal weights, and a lighter one at each end.
Weights box_weights(double half_width) {
  const double variance = half_width * half_width / 3;
  const double full = std::floor(std::sqrt(half_width * half_width + 0.25) - 0.5);
  Weights weights(std::size_t(full) + 1, 1.0);
  weights.push_back((full + 0.5) * (variance - full * (full + 1) / 3) / (maths::square(full + 1) - variance));
  return normalised(weights);
}

// Filters along one axis, whose samples lie `stride` apart in memory.
class Pass {
 public:
  Pass(const Weights& weights, Index stride) : offsets_{0}, weights_{float(weights[0])} {
    for (Index k = std::ssize(weights) - 1; k > 0; --k) {
      offsets_.insert(offsets_.end(), {-k * stride, k * stride});
      weights_.insert(weights_.end(), 2, float(weights[k]));
    }
    taps_.resize(offsets_.size());
  }

  void run(const float* in, float* out, Index count) {
    std::ranges::transform(offsets_, taps_.begin(), [in](Index offset) { return in + offset; });
    weighted_sum(taps_, weights_, 1, out, count);
  }

 private:
  std::vector<Index> offsets_;
  std::vector<float> weights_;
  std::vector<const float*> taps_;
};

struct Blur {
  enum class Type { gaussian, box };

  double radius = 30;
  Type type = Type::gaussian;

  static constexpr auto name = "blur";
  static constexpr auto summary = "Smooths away small features";
  static constexpr Role role = Role::filter;

  static void describe(Parameters<Blur>& p) {
    p.length("radius", &Blur::radius, "The Gaussian's standard deviation, or half the box's width");
    p.choice("type", &Blur::type, {"gaussian", "box"}, "Weigh near ground more, or a whole square alike");
  }

  void prepare(const Setting& setting) const {
    if (const double most = widest_radius(setting.extent); radius > most) {
      setting.fail("radius", fmt::format("a radius of {:g} m is too wide for this world", radius),
                   fmt::format("use {:g} m or less", most));
    }
  }

  Reach reach(const Grid& grid) const {
    constexpr double kLongestHalo = 24;  // Samples. A filter that would be longer runs on a coarser grid.
    const double step = (type == Type::gaussian ? kGaussianCutoff : 1) * radius / kLongestHalo;
    if (step > std::min(grid.spacing().x, grid.spacing().y)) {
      Grid coarse = Grid::with_spacing(grid.extent, {step, step}, grid.wrap);
      coarse.columns = std::min(coarse.columns, grid.columns);
      coarse.rows = std::min(coarse.rows, grid.rows);
      if (coarse != grid) return Reach::local_on(coarse);
    }
    return Reach::local({std::ssize(weights(grid.spacing().x)) - 1, std::ssize(weights(grid.spacing().y)) - 1});
  }

  void apply(const Block& block) const {
    const Weights along_row = weights(block.grid.spacing().x);
    const Index margin = std::ssize(along_row) - 1;
    Pass down(weights(block.grid.spacing().y), block.input.stride);
    Pass across(along_row, 1);
    const Scratch scratch({0, 0, block.width() + 2 * margin, 1});
    const View line = scratch.view();
    for (Index r = 0; r < block.height(); ++r) {
      down.run(block.input.row(r) - margin, line.data, line.width());
      across.run(line.data + margin, block.out.row(r), block.width());
    }
  }

 private:
  // No grid is coarser than one cell to a side of the world, so past that size the cost grows with the radius.
  static double widest_radius(const Extent& world) {
    return std::min(8 * world.longer_side(), 256 * world.shorter_side());
  }

  Weights weights(double spacing) const {
    if (radius == 0) return {1};
    return type == Type::gaussian ? gaussian_weights(radius / spacing) : box_weights(radius / spacing);
  }
};

}  // namespace

OpType blur() { return op_type<Blur>(); }

}  // namespace esker::ops
