// From coordinates to lattice cells, and from cells to random vectors. Compiled once for each SIMD target.
#if defined(ESKER_NOISE_LATTICE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ESKER_NOISE_LATTICE_INL
#undef ESKER_NOISE_LATTICE_INL
#else
#define ESKER_NOISE_LATTICE_INL
#endif

#include <hwy/highway.h>

#include <bit>

#include "ops/noise/plan.h"

HWY_BEFORE_NAMESPACE();
namespace esker::noise::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::ScalableTag<float>;
using WordTag = hn::RebindToUnsigned<FloatTag>;
using DoubleTag = hn::ScalableTag<double>;
using Floats = hn::Vec<FloatTag>;
using Words = hn::Vec<WordTag>;

inline constexpr auto kLanes = Index(hn::MaxLanes(FloatTag()));
inline constexpr auto kDoubleLanes = Index(hn::MaxLanes(DoubleTag()));

HWY_INLINE Floats all(float value) { return hn::Set(FloatTag(), value); }
HWY_INLINE Words all(std::uint32_t value) { return hn::Set(WordTag(), value); }
HWY_INLINE Floats load(const float* from) { return hn::Load(FloatTag(), from); }
HWY_INLINE Words load(const std::uint32_t* from) { return hn::Load(WordTag(), from); }
HWY_INLINE void store(Floats value, float* to) { hn::Store(value, FloatTag(), to); }
HWY_INLINE void store(Words value, std::uint32_t* to) { hn::Store(value, WordTag(), to); }

inline Index whole_vectors(Index count) { return (count + kLanes - 1) / kLanes * kLanes; }

// Added to a whole number, this leaves it in the low bits of the sum. Unlike a conversion, it cannot overflow.
inline constexpr double kLowBits = 0x1.8p52;

// Where `Size` coordinates lie along one axis of a lattice.
template <Index Size>
struct Places {
  alignas(64) std::uint32_t cell[Size];  // Modulo 2^32.
  alignas(64) float fraction[Size];

  // In double, because far from the origin a float has no bits left for the fraction.
  HWY_INLINE void locate(const Axis& axis, const double* metres, Index count) {
    const DoubleTag d;
    const hn::Rebind<std::uint32_t, DoubleTag> words;
    const hn::Rebind<float, DoubleTag> floats;
    const auto frequency = hn::Set(d, axis.frequency);
    const auto shift = hn::Set(d, axis.shift);
    const auto period = hn::Set(d, axis.period);
    const bool repeats = axis.period > 0;
    for (Index i = 0; i < count; i += kDoubleLanes) {
      const auto position = hn::Load(d, metres + i) * frequency + shift;
      auto whole = hn::Floor(position);
      hn::Store(hn::DemoteTo(floats, position - whole), floats, fraction + i);
      if (repeats) whole = whole - period * hn::Floor(whole / period);
      const auto bits = hn::BitCast(hn::RebindToUnsigned<DoubleTag>(), whole + hn::Set(d, kLowBits));
      hn::Store(hn::TruncateTo(words, bits), words, cell + i);
    }
  }
};

// Names the lines of a lattice along one axis. A lattice point is hashed from the keys of its two lines.
class Keys {
 public:
  static Keys columns(const Lattice& lattice) { return {lattice.x, 0x9E3779B1, 0}; }
  static Keys rows(const Lattice& lattice) { return {lattice.y, 0x85EBCA77, lattice.seed}; }

  HWY_INLINE Words of(Words cell) const { return cell * all(step_) + all(first_); }
  HWY_INLINE Words after(Words key) const {
    const Words next = key + all(step_);
    return hn::IfThenElse(hn::Eq(next, all(end_)), all(first_), next);
  }
  HWY_INLINE Words before(Words key) const {
    return hn::IfThenElse(hn::Eq(key, all(first_)), all(end_), key) - all(step_);
  }

 private:
  Keys(const Axis& axis, std::uint32_t step, std::uint32_t first)
      : step_(step),
        first_(first),
        end_(first + step * std::uint32_t(std::bit_cast<std::uint64_t>(axis.period + kLowBits))) {}

  std::uint32_t step_;
  std::uint32_t first_;
  std::uint32_t end_;  // Where the period ends; first_ if there is none.
};

HWY_INLINE Words hash(Words column_key, Words row_key) {
  const Words both = hn::Xor(column_key, row_key);
  return hn::Xor(both, hn::ShiftRight<15>(both)) * all(0x2C1B3C6DU);
}

// A hash read as a number within plus or minus 1 / kHashUnit.
inline constexpr float kHashUnit = 0x1p-31F;
HWY_INLINE Floats number_from(Words hashed) {
  return hn::ConvertTo(FloatTag(), hn::BitCast(hn::RebindToSigned<FloatTag>(), hashed));
}

// Uniform in a square, in the units of number_from. Unlike a short table of directions, it lines nothing up.
struct RandomVector {
  Floats x;
  Floats y;
};
HWY_INLINE RandomVector vector_from(Words hashed) {
  return {number_from(hashed), number_from(hn::ShiftLeft<10>(hashed))};
}

}  // namespace esker::noise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
