// One octave of each basis, at scattered points.
#if defined(ESKER_NOISE_BASES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ESKER_NOISE_BASES_INL
#undef ESKER_NOISE_BASES_INL
#else
#define ESKER_NOISE_BASES_INL
#endif

#include "ops/noise/perlin-inl.h"

HWY_BEFORE_NAMESPACE();
namespace esker::noise::HWY_NAMESPACE {

// A vector of points, each in its cell.
struct Spot {
  Words column;
  Words row;
  Floats x;
  Floats y;
};

HWY_INLINE Floats perlin(const Keys& columns, const Keys& rows, const Spot& spot) {
  const ColumnTerms terms = column_terms(columns, spot.column, spot.x);
  const Words south = rows.of(spot.row);
  return along(segment_between(crossing(terms, south), crossing(terms, rows.after(south))), spot.y, ease(spot.y));
}

inline constexpr float kSimplexScale = 9.3F;

HWY_INLINE Floats simplex_corner(Words hashed, Floats x, Floats y) {
  const RandomVector gradient = vector_from(hashed);
  const Floats falloff = hn::Max(all(0.8F) - x * x - y * y, all(0.0F));
  const Floats squared = falloff * falloff;
  return squared * squared * (gradient.x * x + gradient.y * y);
}

HWY_INLINE Words choose(hn::Mask<FloatTag> mask, Words yes, Words no) {
  return hn::IfThenElse(hn::RebindMask(WordTag(), mask), yes, no);
}

// The triangles of Gustavson & McEwan (2022), which can tile: a square lattice with its odd rows moved half a cell
// east. A cell holds one whole triangle and two halves, and all three meet at the middle of its odd side.
HWY_INLINE Floats simplex(const Keys& columns, const Keys& rows, const Spot& spot) {
  const auto south_is_odd = hn::RebindMask(FloatTag(), hn::TestBit(spot.row, all(1U)));
  const Words south = rows.of(spot.row);
  const Words north = rows.after(south);
  const Words even = choose(south_is_odd, north, south);
  const Words odd = choose(south_is_odd, south, north);
  const Floats from_north = spot.y - all(1.0F);
  const Floats from_even = hn::IfThenElse(south_is_odd, from_north, spot.y);
  const Floats from_odd = hn::IfThenElse(south_is_odd, spot.y, from_north);

  const Floats from_middle = spot.x - all(0.5F);
  const Floats half_width = hn::Abs(from_odd) * all(0.5F);
  const auto in_west = from_middle < hn::Neg(half_width);
  const auto in_east = from_middle > half_width;
  const Words here = columns.of(spot.column);
  const Words next = columns.after(here);

  const Floats apex = simplex_corner(hash(here, odd), from_middle, from_odd);
  const Floats second = simplex_corner(hash(choose(in_west, columns.before(here), next), choose(in_west, odd, even)),
                                       spot.x + hn::IfThenElse(in_west, all(0.5F), all(-1.0F)),
                                       hn::IfThenElse(in_west, from_odd, from_even));
  const Floats third =
      simplex_corner(hash(choose(in_east, next, here), choose(in_east, odd, even)),
                     spot.x - hn::IfThenElseZero(in_east, all(1.5F)), hn::IfThenElse(in_east, from_odd, from_even));
  return (apex + second + third) * all(kSimplexScale * kHashUnit);
}

// Worley (1996), with one point a cell. Distances stop at the least that a point beyond the nine cells searched could
// have, so that missing one makes no cliff.
template <Cells Kind>
HWY_INLINE Floats cellular(const Keys& columns, const Keys& rows, const Spot& spot, const Pattern& pattern) {
  const Words column = columns.of(spot.column);
  const Words row = rows.of(spot.row);
  const Words column_keys[] = {columns.before(column), column, columns.after(column)};
  const Words row_keys[] = {rows.before(row), row, rows.after(row)};
  const Floats x = all(0.5F) - spot.x;
  const Floats y = all(0.5F) - spot.y;
  const Floats to_column[] = {x - all(1.0F), x, x + all(1.0F)};
  const Floats to_row[] = {y - all(1.0F), y, y + all(1.0F)};
  const Floats jitter = all(pattern.jitter * 0.5F * kHashUnit);
  const Floats horizon = all(1.5F) - hn::Max(hn::Abs(x), hn::Abs(y));

  Floats first = Kind == Cells::flat ? all(4.0F) : horizon * horizon;
  Floats second = first;
  Words owner = all(0U);
#pragma GCC unroll 9
  for (int i = 0; i < 9; ++i) {
    const Words hashed = hash(column_keys[i % 3], row_keys[i / 3]);
    const RandomVector stray = vector_from(hashed);
    const Floats dx = to_column[i % 3] + stray.x * jitter;
    const Floats dy = to_row[i / 3] + stray.y * jitter;
    const Floats squared = dx * dx + dy * dy;
    if constexpr (Kind == Cells::flat) owner = choose(squared < first, hashed, owner);
    if constexpr (Kind == Cells::edge) second = hn::Min(second, hn::Max(first, squared));
    first = hn::Min(first, squared);
  }
  if constexpr (Kind == Cells::flat) return number_from(hash(owner, all(0U))) * all(kHashUnit);
  const Floats distance = Kind == Cells::edge ? hn::Sqrt(second) - hn::Sqrt(first) : hn::Sqrt(first);
  return distance / (all(pattern.curve.constant) + all(pattern.curve.slope) * distance) - all(1.0F);
}

}  // namespace esker::noise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
