#include "ops/filter/kernel.h"

#include <numeric>

#include "core/resample.h"
#include "core/rows.h"
#include "core/scratch.h"

namespace esker::ops {
namespace {

using Line = std::vector<double>;

constexpr double kNegligible = 1e-9;  // As a share of the weights' size.

double sum_of(const Line& line) { return std::accumulate(line.begin(), line.end(), 0.0); }
double size_of(const Line& line) {
  return std::accumulate(line.begin(), line.end(), 0.0, [](double sum, double each) { return sum + std::abs(each); });
}
Line divided(Line line, double divisor) {
  for (double& weight : line) weight /= divisor;
  return line;
}

// What to multiply `row` by to get each of `rows`; empty if they are not all multiples of it.
Line multiples_of(const Line& row, const std::vector<Line>& rows) {
  const auto pivot = std::ranges::max_element(row, {}, [](double weight) { return std::abs(weight); }) - row.begin();
  Line column;
  for (const Line& each : rows) {
    const double factor = column.emplace_back(each[pivot] / row[pivot]);
    for (std::size_t c = 0; c < row.size(); ++c) {
      if (std::abs(each[c] - factor * row[c]) > kNegligible * std::abs(row[pivot])) return {};
    }
  }
  return column;
}

// Samples to a weight. A spacing that differs from the cell only by rounding is the same.
double samples_in(double cell, double spacing) {
  const double ratio = cell / spacing;
  return std::abs(ratio - 1) < 1e-6 ? 1 : ratio;
}

Index reach_of(Index count, double width) {
  const Index side = count / 2;
  return width == 1 ? side : Index(std::ceil((double(side) + 0.5) * width)) + kKernelRadius;
}

// A sample's share in the running sum of all samples up to `edge` samples past it, interpolated between their cells.
double share_before(double edge) {
  if (edge >= kKernelRadius) return 1;
  double share = 0;
  for (Index k = 0; k < 2 * kKernelRadius; ++k) share += interpolation_kernel(edge - 0.5 - double(k));
  return share;
}

// A sample's share in a weight whose centre is `offset` samples away and whose cell is `width` samples wide. A wide
// cell takes the mean of the ground that it covers. A narrow one takes the ground at its centre, since a sample is
// already such a mean. Unlike plain overlaps, both keep the kernel's moments, so its shift and gain hold on any grid.
double share_in_cell(double offset, double width) {
  if (width <= 1) return interpolation_kernel(offset);
  if (std::abs(offset) >= width / 2 + kKernelRadius) return 0;
  return (share_before(offset + width / 2) - share_before(offset - width / 2)) / width;
}

// One line of weights laid on samples that lie `stride` apart in memory.
class Taps {
 public:
  Taps(const Line& line, double width, Index stride) : weights_{0} {
    const Index count = std::ssize(line);
    const Index centre = count / 2;
    const Index reach = reach_of(count, width);
    for (Index k = -reach; k <= reach; ++k) {
      double weight = 0;
      for (Index i = 0; i < count; ++i) {
        if (line[i] != 0) weight += line[i] * share_in_cell(double(i - centre) * width - double(k), width);
      }
      if (weight == 0) continue;
      offsets_.push_back(-k * stride);
      weights_.push_back(float(weight));
    }
    rows_.resize(weights_.size());
  }

  // out = total * base + the weighted sum of (in - base).
  void run(const float* in, const float* base, float total, float* out, Index count) {
    rows_[0] = base;
    std::ranges::transform(offsets_, rows_.begin() + 1, [in](Index offset) { return in + offset; });
    weighted_sum(rows_, weights_, total, out, count);
  }

 private:
  std::vector<Index> offsets_;
  std::vector<float> weights_;
  std::vector<const float*> rows_;
};

}  // namespace

Kernel::Kernel(std::vector<Line> rows, double cell)
    : cell_(cell), columns_(std::ssize(rows[0])), rows_(std::ssize(rows)) {
  double sum = 0;
  double size = 0;
  for (const Line& row : rows) {
    sum += sum_of(row);
    size += size_of(row);
  }
  total_ = std::abs(sum) > kNegligible * size ? 1 : 0;
  for (Line& row : rows) row = divided(row, total_ == 0 ? 1 : sum);

  const Line& heaviest = *std::ranges::max_element(rows, {}, size_of);
  if (const Line column = multiples_of(heaviest, rows); !column.empty()) {
    const bool cancels = std::abs(sum_of(column)) <= kNegligible * size_of(column);
    const double scale = cancels ? 1 : sum_of(column);
    terms_.push_back({divided(column, scale), divided(heaviest, 1 / scale), cancels ? 0.0F : 1.0F});
    return;
  }
  for (Index r = 0; r < rows_; ++r) terms_.emplace_back(Term{Line(rows_), rows[r]}).column[r] = 1;
}

Halo Kernel::halo(Vec2 spacing) const {
  return {reach_of(columns_, samples_in(cell_, spacing.x)), reach_of(rows_, samples_in(cell_, spacing.y))};
}

// Every term is summed as differences from the ground at the centre, so level ground stays exactly level.
void Kernel::apply(ConstView in, Vec2 spacing, View out) const {
  const Index margin = halo(spacing).columns;
  const Scratch scratch({0, 0, out.width() + 2 * margin, 2});
  float* const line = scratch.view().row(0) + margin;
  float* const part = scratch.view().row(1);
  const std::vector<float> zeros(out.width());
  for (Index r = 0; r < out.height(); ++r) {
    std::transform(in.row(r), in.row(r) + out.width(), out.row(r), [this](float height) { return total_ * height; });
  }
  for (const Term& term : terms_) {
    Taps down(term.column, samples_in(cell_, spacing.y), in.stride);
    Taps across(term.row, samples_in(cell_, spacing.x), 1);
    for (Index r = 0; r < out.height(); ++r) {
      down.run(in.row(r) - margin, in.row(r) - margin, term.column_total, line - margin, out.width() + 2 * margin);
      across.run(line, term.column_total == 0 ? zeros.data() : in.row(r), 0, part, out.width());
      std::transform(part, part + out.width(), out.row(r), out.row(r), std::plus());
    }
  }
}

}  // namespace esker::ops
