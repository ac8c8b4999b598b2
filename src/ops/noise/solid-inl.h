// One octave of each basis in three dimensions.
#if defined(ESKER_NOISE_SOLID_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ESKER_NOISE_SOLID_INL
#undef ESKER_NOISE_SOLID_INL
#else
#define ESKER_NOISE_SOLID_INL
#endif

#include "ops/noise/lattice-inl.h"

HWY_BEFORE_NAMESPACE();
namespace esker::noise::HWY_NAMESPACE {

// These bring the bases to the standard deviation that they have on the plane.
inline constexpr float kSolidPerlinScale = 1.5F;
inline constexpr float kSolidSimplexScale = 80;

// A vector of points: the cell of each, modulo 2^32, and its place from that cell's centre.
template <class D>
struct Site {
  using Tag = hn::Rebind<std::uint32_t, D>;
  hn::Vec<Tag> cell[3];
  hn::Vec<D> from_centre[3];
};

// The three axes' keys are each well mixed, so that one multiplication can finish a lattice point's hash.
template <class W>
HWY_INLINE void keys_along(int axis, W cell, std::uint32_t seed, int first, int count, W* keys) {
  constexpr std::uint32_t kSteps[] = {0x9E3779B1, 0x85EBCA77, 0xC2B2AE3D};
  const hn::DFromV<W> d;
  const W here = cell * hn::Set(d, kSteps[axis]);
  for (int i = 0; i < count; ++i) {
    const W key = here + hn::Set(d, seed + std::uint32_t(first + i) * kSteps[axis]);
    keys[i] = hn::Xor(key, hn::ShiftRight<15>(key)) * hn::Set(d, 0x846CA68BU + 2 * axis);
    keys[i] = hn::Xor(keys[i], hn::ShiftRight<16>(keys[i]));
  }
}

template <class W>
HWY_INLINE W hash(W x_key, W y_key, W z_key) {
  return hn::Xor(hn::Xor(x_key, y_key), z_key) * hn::Set(hn::DFromV<W>(), 0x2C1B3C6DU);
}

// One part of a vector that is uniform in a cube, in the units of number_from.
template <int Part, class D, class W>
HWY_INLINE hn::Vec<D> part_of(D d, W hashed) {
  if constexpr (Part > 0) hashed = hn::ShiftLeft<9 * Part>(hashed);
  const auto bits = hn::BitCast(hn::Rebind<std::int32_t, D>(), hashed);
  if constexpr (sizeof(hn::TFromD<D>) == sizeof(double)) {
    return hn::PromoteTo(d, bits);
  } else {
    return hn::ConvertTo(d, bits);
  }
}

template <class W, class V>
HWY_INLINE V ramp(W hashed, V x, V y, V z) {
  const hn::DFromV<V> d;
  return part_of<0>(d, hashed) * x + part_of<1>(d, hashed) * y + part_of<2>(d, hashed) * z;
}

// Perlin (2002). His easing curve is expanded about the cell's centre, where it loses no bits to cancellation.
template <class D>
HWY_INLINE hn::Vec<D> perlin(const Site<D>& site, std::uint32_t seed) {
  using V = hn::Vec<D>;
  const auto number = [](float value) HWY_ATTR { return hn::Set(D(), hn::TFromD<D>(value)); };
  hn::Vec<typename Site<D>::Tag> keys[3][2];
  V from[3][2];
  V eased[3];
#pragma GCC unroll 3
  for (int axis = 0; axis < 3; ++axis) {
    keys_along(axis, site.cell[axis], seed, 0, 2, keys[axis]);
    const V s = site.from_centre[axis];
    from[axis][0] = s + number(0.5F);
    from[axis][1] = s - number(0.5F);
    eased[axis] = number(0.5F) + s * (number(1.875F) + s * s * (s * s * number(6) - number(5)));
  }
  V edges[4];
#pragma GCC unroll 4
  for (int i = 0; i < 4; ++i) {
    const int x = i / 2;
    const int y = i % 2;
    const V low = ramp(hash(keys[0][x], keys[1][y], keys[2][0]), from[0][x], from[1][y], from[2][0]);
    const V high = ramp(hash(keys[0][x], keys[1][y], keys[2][1]), from[0][x], from[1][y], from[2][1]);
    edges[i] = low + (high - low) * eased[2];
  }
  const V low = edges[0] + (edges[1] - edges[0]) * eased[1];
  const V high = edges[2] + (edges[3] - edges[2]) * eased[1];
  return (low + (high - low) * eased[0]) * number(kSolidPerlinScale * kHashUnit);
}

// Perlin's simplex noise (2001), for a site on the skewed lattice. The corners of its tetrahedron are reached by a
// step along each axis in turn, starting with the one that the site is furthest along.
HWY_INLINE Floats simplex(const Site<FloatTag>& site, std::uint32_t seed) {
  const auto& [x, y, z] = site.from_centre;
  const auto x_over_y = x >= y;
  const auto y_over_z = y >= z;
  const auto x_over_z = x >= z;
  const hn::Mask<FloatTag> stepped[2][3] = {
      {hn::And(x_over_y, x_over_z), hn::AndNot(x_over_y, y_over_z), hn::Not(hn::Or(x_over_z, y_over_z))},
      {hn::Or(x_over_y, x_over_z), hn::Or(hn::Not(x_over_y), y_over_z), hn::Not(hn::And(x_over_z, y_over_z))}};
  const Floats unskew = (x + y + z) * all(1.0F / 6) - all(0.25F);
  Words keys[3][2];
  for (int axis = 0; axis < 3; ++axis) keys_along(axis, site.cell[axis], seed, 0, 2, keys[axis]);

  Floats total = all(0.0F);
#pragma GCC unroll 4
  for (int steps = 0; steps < 4; ++steps) {
    Words key[3];
    Floats from[3];
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; ++axis) {
      from[axis] = site.from_centre[axis] - unskew + all(float(steps) / 6 - float(steps == 3));
      key[axis] = keys[axis][steps / 3];
      if (steps == 0 || steps == 3) continue;
      const auto taken = stepped[steps - 1][axis];
      from[axis] = from[axis] - hn::IfThenElseZero(taken, all(1.0F));
      key[axis] = hn::IfThenElse(hn::RebindMask(WordTag(), taken), keys[axis][1], keys[axis][0]);
    }
    const Floats falloff = hn::Max(all(0.5F) - from[0] * from[0] - from[1] * from[1] - from[2] * from[2], all(0.0F));
    const Floats squared = falloff * falloff;
    total = total + squared * squared * ramp(hash(key[0], key[1], key[2]), from[0], from[1], from[2]);
  }
  return total * all(kSolidSimplexScale * kHashUnit);
}

// Worley (1996), with one point a cell. Distances stop at the least that a point beyond the 27 cells searched could
// have, so that missing one makes no cliff.
template <Cells Kind>
HWY_INLINE Floats cellular(const Site<FloatTag>& site, std::uint32_t seed, const Pattern& pattern) {
  Words keys[3][3];
  Floats to[3][3];
  Floats furthest = all(0.0F);
  for (int axis = 0; axis < 3; ++axis) {
    keys_along(axis, site.cell[axis], seed, -1, 3, keys[axis]);
    for (int i = 0; i < 3; ++i) to[axis][i] = all(float(i - 1)) - site.from_centre[axis];
    furthest = hn::Max(furthest, hn::Abs(site.from_centre[axis]));
  }
  const Floats jitter = all(pattern.jitter * 0.5F * kHashUnit);
  const Floats horizon = all(1.5F) - furthest;

  const FloatTag d;
  Floats first = Kind == Cells::flat ? all(4.0F) : horizon * horizon;
  Floats second = first;
  Words owner = all(0U);
#pragma GCC unroll 1
  for (int line = 0; line < 9; ++line) {
    for (int z = 0; z < 3; ++z) {
      const Words hashed = hash(keys[0][line / 3], keys[1][line % 3], keys[2][z]);
      const Floats dx = to[0][line / 3] + part_of<0>(d, hashed) * jitter;
      const Floats dy = to[1][line % 3] + part_of<1>(d, hashed) * jitter;
      const Floats dz = to[2][z] + part_of<2>(d, hashed) * jitter;
      const Floats squared = dx * dx + dy * dy + dz * dz;
      if constexpr (Kind == Cells::flat) {
        owner = hn::IfThenElse(hn::RebindMask(WordTag(), squared < first), hashed, owner);
      }
      if constexpr (Kind == Cells::edge) second = hn::Min(second, hn::Max(first, squared));
      first = hn::Min(first, squared);
    }
  }
  if constexpr (Kind == Cells::flat) return number_from(hash(owner, all(0U))) * all(kHashUnit);
  const Floats distance = Kind == Cells::edge ? hn::Sqrt(second) - hn::Sqrt(first) : hn::Sqrt(first);
  return distance / (all(pattern.curve.constant) + all(pattern.curve.slope) * distance) - all(1.0F);
}

}  // namespace esker::noise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
