// From coordinates to lattice cells, and from cells to random vectors. Compiled once for each SIMD target.
#if defined(ESKER_NOISE_LATTICE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ESKER_NOISE_LATTICE_INL
#undef ESKER_NOISE_LATTICE_INL
#else
#define ESKER_NOISE_LATTICE_INL
#endif

#include <hwy/highway.h>

#include <bit>
#include <cmath>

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

HWY_INLINE Words choose(hn::Mask<FloatTag> mask, Words yes, Words no) {
  return hn::BitCast(WordTag(), hn::IfThenElse(mask, hn::BitCast(FloatTag(), yes), hn::BitCast(FloatTag(), no)));
}

inline Index whole_vectors(Index count) { return (count + kLanes - 1) / kLanes * kLanes; }

// Added to a whole number, this leaves it in the low bits of the sum. Unlike a conversion, it cannot overflow.
inline constexpr double kLowBits = 0x1.8p52;
inline std::uint32_t low_bits(double whole) { return std::uint32_t(std::bit_cast<std::uint64_t>(whole + kLowBits)); }

// Added to a position that is less than kNearCells from zero, this leaves its cell in the high word of the sum and its
// fraction in the low word. Positions are doubles because far from the origin a float has no bits for the fraction.
inline constexpr double kFixedPoint = 0x1.8p20;
inline constexpr double kNearCells = 0x1p18;
inline constexpr auto kFixedZero = std::uint32_t(std::bit_cast<std::uint64_t>(kFixedPoint) >> 32);  // Cell 0.

// The low and high 32 bits of a vector's worth of doubles, of which `part` gives those from each lane on.
struct Halves {
  Words low;
  Words high;
};
HWY_INLINE Halves halves_of(auto part) {
#if HWY_TARGET == HWY_SCALAR  // It has no vector of two words.
  const auto bits = std::bit_cast<std::uint64_t>(hn::GetLane(part(0)));
  return {all(std::uint32_t(bits)), all(std::uint32_t(bits >> 32))};
#else
  const Words first = hn::BitCast(WordTag(), part(0));
  const Words second = hn::BitCast(WordTag(), part(kDoubleLanes));
  return {hn::ConcatEven(WordTag(), second, first), hn::ConcatOdd(WordTag(), second, first)};
#endif
}

template <class W>
HWY_INLINE auto fraction_from(W low_word) {
  const hn::Rebind<float, hn::DFromV<W>> d;
  const hn::DFromV<W> words;
  const W one = hn::BitCast(words, hn::Set(d, 1.0F));
  return hn::BitCast(d, hn::Or(hn::ShiftRight<9>(low_word), one)) - hn::Set(d, 1.0F);
}

// An axis's shift, in whole cells and the rest.
struct Origin {
  double whole;
  double fixed;  // The rest, plus kFixedPoint.

  explicit Origin(const Axis& axis) : whole(std::floor(axis.shift)), fixed(axis.shift - whole + kFixedPoint) {}
};

// Where `Size` coordinates lie along one axis of a lattice.
template <Index Size>
struct Places {
  alignas(64) std::uint32_t cell[Size];  // Modulo 2^32.
  alignas(64) float fraction[Size];

  HWY_INLINE void locate(const Axis& axis, const double* metres, Index count) {
    const DoubleTag d;
    const hn::Rebind<std::uint32_t, DoubleTag> words;
    const auto low_word = [&](auto value) HWY_ATTR {
      return hn::TruncateTo(words, hn::BitCast(hn::RebindToUnsigned<DoubleTag>(), value));
    };
    const Origin origin(axis);
    const auto frequency = hn::Set(d, axis.frequency);
    const auto period = hn::Set(d, axis.period);
    const bool repeats = axis.period > 0;
    for (Index i = 0; i < count; i += kDoubleLanes) {
      const auto position = hn::Load(d, metres + i) * frequency;
      const auto nearest = hn::Floor(position + hn::Set(d, 0.5));
      const auto fixed = (position - nearest) + hn::Set(d, origin.fixed);
      auto whole = (hn::Floor(fixed) - hn::Set(d, kFixedPoint)) + nearest + hn::Set(d, origin.whole);
      if (repeats) whole = whole - period * hn::Floor(whole / period);
      hn::Store(fraction_from(low_word(fixed)), hn::Rebind<float, DoubleTag>(), fraction + i);
      hn::Store(low_word(whole + hn::Set(d, kLowBits)), words, cell + i);
    }
  }
};

// Names the lines of a lattice along one axis. A lattice point is hashed from the keys of its two lines.
template <bool MayRepeat = true>
class Keys {
 public:
  static Keys columns(const Lattice& lattice) { return {lattice.x, 0x9E3779B1, 0}; }
  static Keys rows(const Lattice& lattice) { return {lattice.y, 0x85EBCA77, lattice.seed}; }

  HWY_INLINE Words of(Words cell) const { return cell * all(step_) + all(first_); }
  HWY_INLINE Words after(Words key) const {
    const Words next = key + all(step_);
    return MayRepeat ? hn::IfThenElse(hn::Eq(next, all(end_)), all(first_), next) : next;
  }
  HWY_INLINE Words before(Words key) const {
    return (MayRepeat ? hn::IfThenElse(hn::Eq(key, all(first_)), all(end_), key) : key) - all(step_);
  }

 private:
  Keys(const Axis& axis, std::uint32_t step, std::uint32_t first)
      : step_(step), first_(first), end_(first + step * low_bits(axis.period)) {}

  std::uint32_t step_;
  std::uint32_t first_;
  std::uint32_t end_;  // Where the period ends; first_ if there is none.
};

// Folding commutes with Xor, so a line that serves several lattice points is folded once.
HWY_INLINE Words folded(Words key) { return hn::Xor(key, hn::ShiftRight<15>(key)); }
HWY_INLINE Words hash_folded(Words column, Words row) { return hn::Xor(column, row) * all(0x2C1B3C6DU); }
HWY_INLINE Words hash(Words both_keys) { return hash_folded(folded(both_keys), all(0U)); }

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
