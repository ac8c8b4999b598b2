#include "ops/filter/smoothing.h"

#include <numeric>

#include "core/maths.h"
#include "core/rows.h"
#include "core/scratch.h"

namespace esker::ops {
namespace {

Weights normalised(Weights weights) {
  const double total = 2 * std::accumulate(weights.begin(), weights.end(), 0.0) - weights[0];
  for (double& weight : weights) weight /= total;
  return weights;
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

}  // namespace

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

void smooth(ConstView in, const Weights& along_row, const Weights& along_column, View out) {
  const Index margin = std::ssize(along_row) - 1;
  Pass down(along_column, in.stride);
  Pass across(along_row, 1);
  const Scratch scratch({0, 0, out.width() + 2 * margin, 1});
  const View line = scratch.view();
  for (Index r = 0; r < out.height(); ++r) {
    down.run(in.row(r) - margin, line.data, line.width());
    across.run(line.data + margin, out.row(r), out.width());
  }
}

Grid coarsened(const Grid& grid, double step) {
  if (step <= std::min(grid.spacing().x, grid.spacing().y)) return grid;
  const Grid coarse = Grid::with_spacing(grid.extent, {step, step});
  return {grid.extent, std::min(coarse.columns, grid.columns), std::min(coarse.rows, grid.rows), grid.wrap};
}

}  // namespace esker::ops
