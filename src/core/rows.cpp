#include "core/rows.h"

#include <array>

#include "core/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/rows.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "core/scratch.h"

HWY_BEFORE_NAMESPACE();
namespace esker::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Sums `Vectors` vectors side by side, so that one's additions hide the latency of another's.
template <int Vectors, class D>
HWY_INLINE Index sum_from(D d, Index i, std::span<const float* const> rows, std::span<const float> weights, float total,
                          float* out, Index count) {
  const auto lanes = Index(hn::Lanes(d));
  for (; i + Vectors * lanes <= count; i += Vectors * lanes) {
    hn::Vec<D> first[Vectors];
    hn::Vec<D> sum[Vectors];
    for (int v = 0; v < Vectors; ++v) {
      first[v] = hn::LoadU(d, rows[0] + i + v * lanes);
      sum[v] = hn::Zero(d);
    }
    for (std::size_t k = 1; k < rows.size(); ++k) {
      const auto weight = hn::Set(d, weights[k]);
      for (int v = 0; v < Vectors; ++v) sum[v] = sum[v] + weight * (hn::LoadU(d, rows[k] + i + v * lanes) - first[v]);
    }
    for (int v = 0; v < Vectors; ++v) hn::StoreU(first[v] * hn::Set(d, total) + sum[v], d, out + i + v * lanes);
  }
  return i;
}

void weighted_sum_kernel(std::span<const float* const> rows, std::span<const float> weights, float total, float* out,
                         Index count) {
  const hn::ScalableTag<float> d;
  Index done = sum_from<4>(d, 0, rows, weights, total, out, count);
  done = sum_from<1>(d, done, rows, weights, total, out, count);
  sum_from<1>(hn::CappedTag<float, 1>(), done, rows, weights, total, out, count);
}

// A run of whole groups of kMaxLanes, if it has no void: its sums are those of the loop that looks out for them.
template <class D, class V>
HWY_INLINE bool sum_without_voids(D d, const float* run, Index count, float pivot, float* sums, V& low, V& high) {
  constexpr auto kLanes = Index(hn::MaxLanes(D()));
  constexpr Index kVectors = kMaxLanes / kLanes;
  V sum[kVectors], least[kVectors], most[kVectors];
  for (Index v = 0; v < kVectors; ++v) {
    sum[v] = hn::Zero(d);
    least[v] = low;
    most[v] = high;
  }
  for (Index i = 0; i < count; i += kMaxLanes) {
    for (Index v = 0; v < kVectors; ++v) {
      const V value = hn::LoadU(d, run + i + v * kLanes);
      least[v] = hn::Min(least[v], value);
      most[v] = hn::Max(most[v], value);
      sum[v] = sum[v] + (value - hn::Set(d, pivot));
    }
  }
  for (const V& part : sum) {
    if (!hn::AllTrue(d, hn::Eq(part, part))) return false;
  }
  for (Index v = 0; v < kVectors; ++v) {
    low = hn::Min(low, least[v]);
    high = hn::Max(high, most[v]);
    hn::Store(sum[v], d, sums + v * kLanes);
  }
  return true;
}

// Every target keeps kMaxLanes running sums, so all add in one order. Sums are of differences from the row's first
// sample, and move to double every few vectors.
Statistics statistics_kernel(ConstView view) {
  constexpr Index kRun = 16 * kMaxLanes;
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  const hn::ScalableTag<float> d;
  const auto lanes = Index(hn::Lanes(d));
  auto low = hn::Set(d, kInfinity);
  auto high = hn::Set(d, -kInfinity);
  HWY_ALIGN std::array<float, kMaxLanes> spill{};
  std::array<float, kRun> padded{};
  Statistics result;
  for (Index r = 0; r < view.height(); ++r) {
    for (Index start = 0; start < view.width(); start += kRun) {
      const float* run = view.row(r) + start;
      const Index count = std::min(kRun, view.width() - start);
      if (count % kMaxLanes != 0) {
        std::fill_n(padded.begin() + count / kMaxLanes * kMaxLanes, kMaxLanes, kVoid);
        std::copy_n(run, count, padded.begin());
        run = padded.data();
      }
      const float pivot = std::isfinite(run[0]) ? run[0] : 0;
      const bool whole = count % kMaxLanes == 0 && sum_without_voids(d, run, count, pivot, spill.data(), low, high);
      Index valid_count = whole ? count : 0;
      for (Index lane = 0; !whole && lane < kMaxLanes; lane += lanes) {
        auto sum = hn::Zero(d);
        for (Index i = 0; i < count; i += kMaxLanes) {
          const auto value = hn::LoadU(d, run + i + lane);
          const auto valid = hn::Eq(value, value);
          low = hn::IfThenElse(value < low, value, low);
          high = hn::IfThenElse(value > high, value, high);
          sum = sum + hn::IfThenElseZero(valid, value - hn::Set(d, pivot));
          valid_count += Index(hn::CountTrue(d, valid));
        }
        hn::Store(sum, d, spill.data() + lane);
      }
      for (Index half = kMaxLanes / 2; half > 0; half /= 2) {
        for (Index i = 0; i < half; ++i) spill[i] += spill[i + half];
      }
      result.sum += double(spill[0]) + double(pivot) * double(valid_count);
      result.valid += valid_count;
    }
  }
  result.voids = view.window.samples() - result.valid;
  // Adding zero turns -0 into 0: which of the two is met first depends on the vector's width.
  result.range = {hn::GetLane(hn::MinOfLanes(d, low)) + 0.0, hn::GetLane(hn::MaxOfLanes(d, high)) + 0.0};
  return result;
}

}  // namespace esker::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace esker {

void weighted_sum(std::span<const float* const> rows, std::span<const float> weights, float total, float* out,
                  Index count) {
  ESKER_DISPATCH(weighted_sum_kernel)(rows, weights, total, out, count);
}

Statistics statistics_of(ConstView view) { return ESKER_DISPATCH(statistics_kernel)(view); }

}  // namespace esker
#endif
