// Simplex noise on the triangles of Gustavson & McEwan (2022), which can tile: a square lattice with its odd rows moved
// half a cell east. A point feels the two vertices that flank it on the lattice row to its south, and the two to its
// north; one of the four is always out of reach. As with Perlin's, a grid shares these stages among its samples.
#if defined(ESKER_NOISE_SIMPLEX_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ESKER_NOISE_SIMPLEX_INL
#undef ESKER_NOISE_SIMPLEX_INL
#else
#define ESKER_NOISE_SIMPLEX_INL
#endif

#include "ops/noise/lattice-inl.h"

HWY_BEFORE_NAMESPACE();
namespace esker::noise::HWY_NAMESPACE {

inline constexpr float kSimplexScale = 9.3F;
inline constexpr float kSimplexReach = 0.8F;  // Squared: the distance from a vertex to the nearest far side.

// The vertices on each side of a column, on rows of one parity.
struct Flanks {
  Words west;  // Folded keys.
  Words east;
  Floats x;  // From the western one.
};

template <class K>
HWY_INLINE Flanks even_flanks(const K& columns, Words key, Floats fraction) {
  return {folded(key), folded(columns.after(key)), fraction};
}

template <class K>
HWY_INLINE Flanks odd_flanks(const K& columns, Words key, Floats fraction) {
  const auto in_west = fraction < all(0.5F);
  return even_flanks(columns, choose(in_west, columns.before(key), key),
                     fraction + hn::IfThenElse(in_west, all(0.5F), all(-0.5F)));
}

// All of a vertex's effect that does not depend on y.
struct Ripple {
  Floats reach;  // Squared, along the column.
  Floats value;
  Floats slope;

  HWY_INLINE Floats at(Floats y, Floats y_squared) const {
    const Floats falloff = hn::Max(reach - y_squared, all(0.0F));
    const Floats squared = falloff * falloff;
    return squared * squared * (value + slope * y);
  }
};

// Those of one lattice row.
struct Ripples {
  Ripple west;
  Ripple east;

  HWY_INLINE Floats at(Floats y, Floats y_squared) const { return west.at(y, y_squared) + east.at(y, y_squared); }
};

HWY_INLINE Ripples ripples_from(const Flanks& flanks, Words folded_row) {
  const auto ripple = [&](Words column, Floats x) HWY_ATTR {
    const RandomVector gradient = vector_from(hash_folded(column, folded_row));
    return Ripple{all(kSimplexReach) - x * x, gradient.x * x, gradient.y};
  };
  return {ripple(flanks.west, flanks.x), ripple(flanks.east, flanks.x - all(1.0F))};
}

// The two rows may come in either order.
HWY_INLINE Floats simplex_from(Floats one_row, Floats other_row, const Octave& octave) {
  return (one_row + other_row) * all(octave.factor * (kSimplexScale * kHashUnit)) + all(octave.lift);
}

}  // namespace esker::noise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
