#include "ops/shapes/stamp.h"

#include <utility>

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
      copies_(setting, frame.bounds(0), "size") {
  if (setting.planet) plane_.emplace(*setting.planet, std::exchange(frame_.centre, {}));
}

void Stamp::cover(const Block& block) const {
  const auto cover_at = frame_.cover(feather_, block.grid);
  for_each_patch(block, [&](const Patch& patch) {
    copies_.each(patch, reach(block.grid), [&](const Patch& seen) {
      seen.each(
          [&](Index, auto position, float& out) { out = std::max(out, float(cover_at(local_in(plane_, position)))); });
    });
  });
}

void Stamp::each_covered(const Block& block, const std::function<void(Vec2, float&)>& visit) const {
  const auto cover_at = frame_.cover(feather_, block.grid);
  for_each_patch(block, [&](const Patch& patch) {
    copies_.each(patch, reach(block.grid), [&](const Patch& seen) {
      seen.each([&](Index, auto sample, float& out) {
        if (const Vec2 position = local_in(plane_, sample); cover_at(position) > 0) visit(frame_.local(position), out);
      });
    });
  });
}

// The source is first averaged along its own axes down to the block's spacing, so a patch holds few samples of it.
void Stamp::apply(const Source& source, const Block& block) const {
  const double spacing = block.grid.ground_spacing();
  Grid reduced = Grid::with_spacing(source_.extent, {spacing, spacing});
  reduced.columns = std::min(reduced.columns, source_.columns);
  reduced.rows = std::min(reduced.rows, source_.rows);
  const auto cover_at = frame_.cover(feather_, block.grid);

  for_each_patch(block, [&](const Patch& patch) {
    std::vector<double> sums;
    std::vector<double> weights;  // Copies that overlap on a wrapped world are averaged.
    copies_.each(patch, reach(block.grid), [&](const Patch& seen) {
      Window needed;
      Patch::Array<Vec2> positions;
      seen.each([&](Index i, auto sample, float&) {
        const Vec2 position = positions[i] = local_in(plane_, sample);
        if (cover_at(position) <= 0) return;
        const Vec2 at = index_in(reduced, frame_.local(position));
        needed = enclosing(needed, {Taps::first_for(at.x), Taps::first_for(at.y), kTaps, kTaps});
      });
      if (needed.empty()) return;
      sums.resize(positions.size());
      weights.resize(positions.size());
      const Scratch samples(needed);
      Resampler{source_, reduced, Edges::continued}.apply(source, samples.view());
      seen.each_sample([&](Index i, float& out) {
        const Vec2 position = positions[i];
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
