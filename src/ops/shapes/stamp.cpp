#include "ops/shapes/stamp.h"

#include "core/resample.h"
#include "core/scratch.h"

namespace esker::shapes {
namespace {

constexpr Index kTaps = 2 * kKernelRadius;

// The samples along one axis that make the value at a fractional index.
struct Taps {
  Index first;
  std::array<double, kTaps> weights{};

  explicit Taps(double index) : first(first_for(index)) {
    for (Index k = 0; k < kTaps; ++k) weights[k] = interpolation_kernel(double(first + k) - index);
  }
  static Index first_for(double index) { return Index(std::floor(index)) - kKernelRadius + 1; }
};

// `at` is a fractional column and row.
double interpolate(ConstView samples, Vec2 at) {
  const Taps across(at.x);
  const Taps down(at.y);
  const ConstView part = samples.crop({across.first, down.first, kTaps, kTaps});
  double sum = 0;
  for (Index r = 0; r < kTaps; ++r) {
    double row = 0;
    for (Index c = 0; c < kTaps; ++c) row += across.weights[c] * part(c, r);
    sum += down.weights[r] * row;
  }
  return sum;
}

// The fractional column and row of a position, no more than a cell outside the grid.
Vec2 index_in(const Grid& grid, Vec2 position) {
  return {std::clamp(grid.column_at(position.x), -1.0, double(grid.columns)),
          std::clamp(grid.row_at(position.y), -1.0, double(grid.rows))};
}

}  // namespace

Stamp::Stamp(const Rectangle& frame, double feather, Index columns, Index rows, const Setting& setting)
    : frame_(frame),
      feather_{.inward = feather},
      source_{{frame.half * -1, frame.half * 2}, columns, rows},
      copies_(setting, frame.bounds(0), "size") {}

void Stamp::cover(const Block& block) const {
  const auto cover_at = frame_.cover(feather_, block.grid);
  for_each_patch(block, [&](const Patch& patch) {
    copies_.each(patch, frame_.bounds(fringe(block.grid)), [&](const Patch& seen) {
      seen.each([&](Index, Vec2 position, float& out) { out = std::max(out, float(cover_at(position))); });
    });
  });
}

// The source is first averaged along its own axes down to the block's spacing, so a patch holds few samples of it.
void Stamp::apply(const Source& source, const Block& block) const {
  const double spacing = block.grid.coarsest_spacing();
  Grid reduced = Grid::with_spacing(source_.extent, {spacing, spacing});
  reduced.columns = std::min(reduced.columns, source_.columns);
  reduced.rows = std::min(reduced.rows, source_.rows);
  const auto cover_at = frame_.cover(feather_, block.grid);

  for_each_patch(block, [&](const Patch& patch) {
    Patch::Array<double> sums{};
    Patch::Array<double> weights{};  // Copies that overlap on a wrapped world are averaged.
    copies_.each(patch, frame_.bounds(fringe(block.grid)), [&](const Patch& seen) {
      Window needed;
      seen.each([&](Index, Vec2 position, float&) {
        if (cover_at(position) <= 0) return;
        const Vec2 at = index_in(reduced, frame_.local(position));
        needed = enclosing(needed, {Taps::first_for(at.x), Taps::first_for(at.y), kTaps, kTaps});
      });
      if (needed.empty()) return;
      const Scratch samples(needed);
      Resampler{source_, reduced, Edges::continued}.apply(source, samples.view());
      seen.each([&](Index i, Vec2 position, float& out) {
        const double weight = cover_at(position);
        if (weight <= 0) return;
        sums[i] += weight * interpolate(samples.view(), index_in(reduced, frame_.local(position)));
        weights[i] += weight;
        out = float(sums[i] / weights[i]);
      });
    });
  });
}

}  // namespace esker::shapes
