// Fractal noise at scattered points: a batch at a time, octave by octave.
#include <algorithm>

#include "ops/noise/plan.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/noise/points.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "ops/noise/bases-inl.h"
#include "ops/noise/sum-inl.h"

HWY_BEFORE_NAMESPACE();
namespace esker::noise::HWY_NAMESPACE {
namespace {

constexpr Index kBatch = 256;

struct Batch {
  alignas(64) double x[kBatch];
  alignas(64) double y[kBatch];
  Index count;  // Fills whole vectors.
};

template <Basis Shape, Cells Kind = Cells::nearest>
HWY_NOINLINE void evaluate(const Pattern& pattern, const Lattice& lattice, const Batch& batch,
                           float* HWY_RESTRICT out) {
  const Index count = batch.count;
  Places<kBatch> x;
  Places<kBatch> y;
  x.locate(lattice.x, batch.x, count);
  y.locate(lattice.y, batch.y, count);
  const Keys columns = Keys::columns(lattice);
  const Keys rows = Keys::rows(lattice);
  for (Index i = 0; i < count; i += kLanes) {
    const Spot spot{load(x.cell + i), load(y.cell + i), load(x.fraction + i), load(y.fraction + i)};
    if constexpr (Shape == Basis::perlin) store(perlin(columns, rows, spot), out + i);
    if constexpr (Shape == Basis::simplex) store(simplex(columns, rows, spot), out + i);
    if constexpr (Shape == Basis::cellular) store(cellular<Kind>(columns, rows, spot, pattern), out + i);
  }
}

auto evaluator(const Pattern& pattern) {
  if (pattern.basis == Basis::perlin) return &evaluate<Basis::perlin>;
  if (pattern.basis == Basis::simplex) return &evaluate<Basis::simplex>;
  if (pattern.cells == Cells::nearest) return &evaluate<Basis::cellular, Cells::nearest>;
  if (pattern.cells == Cells::edge) return &evaluate<Basis::cellular, Cells::edge>;
  return &evaluate<Basis::cellular, Cells::flat>;
}

void rotate(Vec2 x_axis, Batch& batch) {
  const DoubleTag d;
  const auto cosine = hn::Set(d, x_axis.x);
  const auto sine = hn::Set(d, x_axis.y);
  for (Index i = 0; i < batch.count; i += kDoubleLanes) {
    const auto x = hn::Load(d, batch.x + i);
    const auto y = hn::Load(d, batch.y + i);
    hn::Store(x * cosine + y * sine, d, batch.x + i);
    hn::Store(y * cosine - x * sine, d, batch.y + i);
  }
}

void move(double* coordinates, const float* shares, double metres, Index count) {
  const DoubleTag d;
  for (Index i = 0; i < count; i += kDoubleLanes) {
    const auto share = hn::PromoteTo(d, hn::Load(hn::Rebind<float, DoubleTag>(), shares + i));
    hn::Store(hn::Load(d, coordinates + i) + share * hn::Set(d, metres), d, coordinates + i);
  }
}

void displace(const Pattern& pattern, const Displacement& displacement, Batch& batch) {
  alignas(64) float x[kBatch];
  alignas(64) float y[kBatch];
  evaluate<Basis::perlin>(pattern, displacement.x, batch, x);
  evaluate<Basis::perlin>(pattern, displacement.y, batch, y);
  move(batch.x, x, displacement.metres.x, batch.count);
  move(batch.y, y, displacement.metres.y, batch.count);
}

template <Type Kind>
struct SumBatch {
  static void run(const Plan& plan, const Batch& batch, std::span<float> out) {
    const Index count = batch.count;
    const auto evaluate_basis = evaluator(plan.pattern);
    alignas(64) float values[kBatch];
    Sum sums[kBatch / kLanes];
    for (Index v = 0; v < count / kLanes; ++v) sums[v] = empty_sum();
    for (const Octave& octave : std::span(plan.octaves).first(plan.count)) {
      evaluate_basis(plan.pattern, octave.lattice, batch, values);
      for (Index v = 0; v < count / kLanes; ++v) {
        if (octave.fading) add_filler<Kind>(sums[v], octave.filler);
        add_octave<Kind>(sums[v], load(values + v * kLanes), plan.pattern, octave);
      }
    }
    for (Index v = 0; v < count / kLanes; ++v) store(height_of<Kind>(sums[v], plan), values + v * kLanes);
    std::copy_n(values, out.size(), out.begin());
  }
};

}  // namespace

void points_kernel(const Plan& plan, std::span<const double> x, std::span<const double> y, std::span<float> out) {
  const Pattern& pattern = plan.pattern;
  Batch batch;
  for (Index start = 0; start < std::ssize(out); start += kBatch) {
    const Index count = std::min(kBatch, std::ssize(out) - start);
    batch.count = whole_vectors(count);
    std::fill(std::copy_n(&x[start], count, batch.x), batch.x + batch.count, 0.0);
    std::fill(std::copy_n(&y[start], count, batch.y), batch.y + batch.count, 0.0);
    if (pattern.rotated()) rotate(pattern.x_axis, batch);
    if (pattern.displacement) displace(pattern, *pattern.displacement, batch);
    run_for<SumBatch>(pattern.type, plan, batch, out.subspan(start, count));
  }
}

}  // namespace esker::noise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace esker::noise {

HWY_EXPORT(points_kernel);

void sum_at_points(const Plan& plan, std::span<const double> x, std::span<const double> y, std::span<float> out) {
  HWY_DYNAMIC_DISPATCH(points_kernel)(plan, x, y, out);
}

}  // namespace esker::noise
#endif
