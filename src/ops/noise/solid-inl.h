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

// Where `Count` points lie along one axis of a lattice. An octave is found in short loops over these: in one long loop,
// the processor would run out of registers, and wait on each vector's chain of results.
template <class Real, Index Count>
struct Stations {
  alignas(64) std::uint32_t key[Count];          // Of the lattice plane at the low side of the cell.
  alignas(64) std::uint32_t to_next[Count];      // Its exclusive or with the next plane's, folded.
  alignas(64) std::uint32_t to_previous[Count];  // For the cellular basis.
  alignas(64) Real from_centre[Count];           // Of the cell.
};

// A lattice point is hashed from the exclusive or of its three planes' keys, folded and then multiplied. Folding
// distributes over that sum, so a cell's corners share it.
HWY_INLINE Words solid_folded(Words key) { return hn::Xor(key, hn::ShiftRight<16>(key)); }

template <class W>
HWY_INLINE W finished(W folded_keys) {
  return folded_keys * hn::Set(hn::DFromV<W>(), 0x2C1B3C6DU);
}

// Perlin's easing curve, expanded about the cell's centre, where it loses no bits to cancellation.
template <class V>
HWY_INLINE V ease_about_centre(V s) {
  const auto number = [](float value) HWY_ATTR { return hn::Set(hn::DFromV<V>(), hn::TFromV<V>(value)); };
  return number(0.5F) + s * (number(1.875F) + s * s * (s * s * number(6) - number(5)));
}

// Names the planes of a lattice along one axis.
class Planes {
 public:
  // Cells are counted from `first`, modulo 2^32.
  Planes(int axis, std::uint32_t seed, std::uint32_t first)
      : step_(kSteps[axis]), start_(seed + first * step_), mixer_(0x846CA68BU + 2 * axis) {}

  // Turns the cells, which wait in `stations.key`, into keys.
  template <Basis Shape, class Real, Index Count>
  HWY_INLINE void name(Index count, Stations<Real, Count>& stations) const {
    for (Index i = 0; i < count; i += kLanes) {
      const Words here = load(stations.key + i) * all(step_);
      const auto key = [&](int plane) HWY_ATTR {
        const Words plain = here + all(start_ + std::uint32_t(plane) * step_);
        return hn::Xor(plain, hn::ShiftRight<15>(plain)) * all(mixer_);
      };
      const Words own = key(0);
      store(own, stations.key + i);
      store(solid_folded(hn::Xor(own, key(1))), stations.to_next + i);
      if constexpr (Shape == Basis::cellular) store(solid_folded(hn::Xor(own, key(-1))), stations.to_previous + i);
    }
  }

 private:
  static constexpr std::uint32_t kSteps[] = {0x9E3779B1, 0x85EBCA77, 0xC2B2AE3D};

  std::uint32_t step_;
  std::uint32_t start_;
  std::uint32_t mixer_;
};

// The folded keys of the lowest corners of a vector of cells.
template <class Real, Index Count>
HWY_INLINE Words lowest_corner(const Stations<Real, Count>* axes, Index i) {
  const auto key = [&](int axis) HWY_ATTR { return load(axes[axis].key + i); };
  return solid_folded(hn::Xor(hn::Xor(key(0), key(1)), key(2)));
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

// Places points along one axis in double, because on a planet a float has no bits left for the place within a cell.
// Points that are `Far` have their whole cells taken off first. That is exact, so near ones get the same bits either
// way.
template <Basis Shape, bool Far, Index Count>
HWY_NOINLINE void locate(int which, const Axis axis, std::uint32_t seed, const double* metres, Index count,
                         Stations<float, Count>& stations) {
  const DoubleTag d;
  const double shift = std::floor(axis.shift);
  const Planes planes(which, seed, low_bits(shift) - kFixedZero);
  const auto fixed = hn::Set(d, axis.shift - shift + kFixedPoint);
  for (Index i = 0; i < count; i += kLanes) {
    const auto cells = [&](Index lane) HWY_ATTR { return hn::Load(d, metres + i + lane) * hn::Set(d, axis.frequency); };
    const auto whole = [&](Index lane) HWY_ATTR { return hn::Trunc(cells(lane)); };
    Halves place =
        halves_of([&](Index lane) HWY_ATTR { return (Far ? cells(lane) - whole(lane) : cells(lane)) + fixed; });
    if constexpr (Far) {
      place.high = place.high + halves_of([&](Index lane) HWY_ATTR { return whole(lane) + hn::Set(d, kLowBits); }).low;
    }
    store(place.high, stations.key + i);
    store(number_from(hn::Xor(place.low, all(1U << 31))) * all(0x1p-32F), stations.from_centre + i);
  }
  planes.name<Shape>(count, stations);
}

// For Perlin noise that is in double throughout.
template <Index Count>
HWY_INLINE void locate(int which, const Axis axis, std::uint32_t seed, const double* metres, Index count,
                       Stations<double, Count>& stations) {
  const DoubleTag d;
  const hn::Rebind<std::uint32_t, DoubleTag> words;
  for (Index i = 0; i < count; i += kDoubleLanes) {
    const auto cells = hn::Load(d, metres + i) * hn::Set(d, axis.frequency) + hn::Set(d, axis.shift);
    const auto whole = hn::Floor(cells);
    const auto bits = hn::BitCast(hn::RebindToUnsigned<DoubleTag>(), whole + hn::Set(d, kLowBits));
    hn::Store(hn::TruncateTo(words, bits), words, stations.key + i);
    hn::Store(cells - whole - hn::Set(d, 0.5), d, stations.from_centre + i);
  }
  Planes(which, seed, 0).name<Basis::perlin>(count, stations);
}

// Perlin (2002).
template <class Real, Index Count>
HWY_INLINE void perlin(const Stations<Real, Count>* axes, Index count, Real* HWY_RESTRICT out) {
  const hn::ScalableTag<Real> d;
  const hn::Rebind<std::uint32_t, decltype(d)> words;
  using V = hn::Vec<decltype(d)>;
  constexpr auto kStep = Index(hn::MaxLanes(d));
  const auto eased = [&](int axis, Index i)
                         HWY_ATTR { return ease_about_centre(hn::Load(d, axes[axis].from_centre + i)); };
  const auto blend = [](V low, V high, V share) HWY_ATTR { return low + (high - low) * share; };
  alignas(64) std::uint32_t lowest[Count];
  for (Index i = 0; i < count; i += kLanes) store(lowest_corner(axes, i), lowest + i);

  alignas(64) Real edges[4][Count];  // Those along z.
  for (Index i = 0; i < count; i += kStep) {
    V from[3][2];
    hn::Vec<decltype(words)> to_next[3];
#pragma GCC unroll 3
    for (int a = 0; a < 3; ++a) {
      from[a][0] = hn::Load(d, axes[a].from_centre + i) + hn::Set(d, Real(0.5));
      from[a][1] = hn::Load(d, axes[a].from_centre + i) - hn::Set(d, Real(0.5));
      to_next[a] = hn::Load(words, axes[a].to_next + i);
    }
    const auto first = hn::Load(words, lowest + i);
    const V up = eased(2, i);
#pragma GCC unroll 4
    for (int edge = 0; edge < 4; ++edge) {
      const int x = edge / 2;
      const int y = edge % 2;
      auto key = x == 0 ? first : hn::Xor(first, to_next[0]);
      if (y == 1) key = hn::Xor(key, to_next[1]);
      const V low = ramp(finished(key), from[0][x], from[1][y], from[2][0]);
      const V high = ramp(finished(hn::Xor(key, to_next[2])), from[0][x], from[1][y], from[2][1]);
      hn::Store(blend(low, high, up), d, edges[edge] + i);
    }
  }

  for (Index i = 0; i < count; i += kStep) {
    const V across = eased(1, i);
    const V low = blend(hn::Load(d, edges[0] + i), hn::Load(d, edges[1] + i), across);
    const V high = blend(hn::Load(d, edges[2] + i), hn::Load(d, edges[3] + i), across);
    hn::Store(blend(low, high, eased(0, i)) * hn::Set(d, Real(kSolidPerlinScale * kHashUnit)), d, out + i);
  }
}

// Perlin's simplex noise (2001), for a site on the skewed lattice. The corners of its tetrahedron are reached by a
// step along each axis in turn, starting with the one that the site is furthest along.
template <Index Count>
HWY_INLINE void simplex(const Stations<float, Count>* axes, Index count, float* HWY_RESTRICT out) {
  const auto corner = [](Words key, auto from) HWY_ATTR {
    const Floats x = from(0);
    const Floats y = from(1);
    const Floats z = from(2);
    const Floats falloff = hn::Max((all(0.5F) - x * x) - (y * y + z * z), all(0.0F));
    const Floats squared = falloff * falloff;
    return squared * squared * ramp(finished(key), x, y, z);
  };
  alignas(64) std::uint32_t lowest[Count];
  alignas(64) float from_lowest[3][Count];
  for (Index i = 0; i < count; i += kLanes) {
    store(lowest_corner(axes, i), lowest + i);
    const auto place = [&](int a) HWY_ATTR { return load(axes[a].from_centre + i); };
    const Floats unskew = (place(0) + place(1) + place(2)) * all(1.0F / 6) - all(0.25F);
    for (int a = 0; a < 3; ++a) store(place(a) - unskew, from_lowest[a] + i);
  }

  for (Index i = 0; i < count; i += kLanes) {
    const Floats near[] = {load(from_lowest[0] + i), load(from_lowest[1] + i), load(from_lowest[2] + i)};
    const Words to_next[] = {load(axes[0].to_next + i), load(axes[1].to_next + i), load(axes[2].to_next + i)};
    const auto x_over_y = near[0] >= near[1];
    const auto y_over_z = near[1] >= near[2];
    const auto x_over_z = near[0] >= near[2];
    // The axis that is stepped along first, and the one that is last.
    const hn::Mask<FloatTag> first[] = {hn::And(x_over_y, x_over_z), hn::AndNot(x_over_y, y_over_z),
                                        hn::Not(hn::Or(x_over_z, y_over_z))};
    const hn::Mask<FloatTag> last[] = {hn::Not(hn::Or(x_over_y, x_over_z)), hn::AndNot(y_over_z, x_over_y),
                                       hn::And(x_over_z, y_over_z)};
    const auto step = [&](Words key, const auto* along) HWY_ATTR {
      const Words y_or_z = hn::IfThenElse(hn::RebindMask(WordTag(), along[1]), to_next[1], to_next[2]);
      return hn::Xor(key, hn::IfThenElse(hn::RebindMask(WordTag(), along[0]), to_next[0], y_or_z));
    };
    const Words low = load(lowest + i);
    const Words high = hn::Xor(hn::Xor(low, to_next[0]), hn::Xor(to_next[1], to_next[2]));
    const Floats ends = corner(low, [&](int a) HWY_ATTR { return near[a]; }) +
                        corner(high, [&](int a) HWY_ATTR { return near[a] - all(0.5F); });
    const Floats second = corner(step(low, first), [&](int a) HWY_ATTR {
      return near[a] + hn::IfThenElse(first[a], all(-5.0F / 6), all(1.0F / 6));
    });
    const Floats third = corner(step(high, last), [&](int a) HWY_ATTR {
      return near[a] + hn::IfThenElse(last[a], all(1.0F / 3), all(-2.0F / 3));
    });
    store((ends + second + third) * all(kSolidSimplexScale * kHashUnit), out + i);
  }
}

// Worley (1996), with one point a cell. Distances stop at the least that a point beyond the 27 cells searched could
// have, so that missing one makes no cliff.
template <Cells Kind, Index Count>
HWY_INLINE Floats cellular(const Stations<float, Count>* axes, Index i, const Pattern& pattern) {
  Words keys[3][3];
  Floats to[3][3];
  Floats furthest = all(0.0F);
  for (int axis = 0; axis < 3; ++axis) {
    keys[axis][1] = solid_folded(load(axes[axis].key + i));
    keys[axis][0] = hn::Xor(keys[axis][1], load(axes[axis].to_previous + i));
    keys[axis][2] = hn::Xor(keys[axis][1], load(axes[axis].to_next + i));
    const Floats place = load(axes[axis].from_centre + i);
    for (int side = 0; side < 3; ++side) to[axis][side] = all(float(side - 1)) - place;
    furthest = hn::Max(furthest, hn::Abs(place));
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
      const Words hashed = finished(hn::Xor(hn::Xor(keys[0][line / 3], keys[1][line % 3]), keys[2][z]));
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
  if constexpr (Kind == Cells::flat) return number_from(hash(owner)) * all(kHashUnit);
  const Floats distance = Kind == Cells::edge ? hn::Sqrt(second) - hn::Sqrt(first) : hn::Sqrt(first);
  return distance / (all(pattern.curve.constant) + all(pattern.curve.slope) * distance) - all(1.0F);
}

}  // namespace esker::noise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
