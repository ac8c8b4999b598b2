// One octave of each basis, at scattered points.
#if defined(ESKER_NOISE_BASES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ESKER_NOISE_BASES_INL
#undef ESKER_NOISE_BASES_INL
#else
#define ESKER_NOISE_BASES_INL
#endif

#include <array>

#include "ops/noise/perlin-inl.h"
#include "ops/noise/simplex-inl.h"

HWY_BEFORE_NAMESPACE();
namespace esker::noise::HWY_NAMESPACE {

// A vector of points, each in its cell.
struct Spot {
  Words column;
  Words row;
  Floats x;
  Floats y;
};

// Each basis has two stages, `find` and `value`. Run as separate loops over a batch, each is short enough for the CPU
// to overlap several vectors. The value comes out times the octave's factor, plus its lift.
struct Perlin {
  using Corners = std::array<Corner, 4>;  // South-west, south-east, north-west, north-east.

  struct Found {
    Words hashes[4];
    Floats x;
    Floats y;
  };

  template <class K>
  static HWY_INLINE Found find(const K& columns, const K& rows, const Spot& spot, const Pattern& /*pattern*/) {
    const Words column = columns.of(spot.column);
    const Words row = rows.of(spot.row);
    const Words west = folded(column);
    const Words east = folded(columns.after(column));
    const Words south = folded(row);
    const Words north = folded(rows.after(row));
    return {{hash_folded(west, south), hash_folded(east, south), hash_folded(west, north), hash_folded(east, north)},
            spot.x,
            spot.y};
  }

  static HWY_INLINE Corners corners(const Found& found) {
    return {corner_from(found.hashes[0]), corner_from(found.hashes[1]), corner_from(found.hashes[2]),
            corner_from(found.hashes[3])};
  }
  static HWY_INLINE Floats blend(const Corners& at, const ColumnWeights& column, const RowWeights& row, float lift) {
    return along(segment_between(crossing(column, at[0], at[1]), crossing(column, at[2], at[3]), lift), row);
  }
  static HWY_INLINE Floats value(const Found& found, const Pattern& /*pattern*/, const Octave& octave) {
    return blend(corners(found), column_weights(found.x, octave.factor), row_weights(found.y), octave.lift);
  }
};

struct Simplex {
  struct Found {
    Ripples even;
    Ripples odd;
    Floats from_even;
    Floats from_odd;
  };

  template <class K>
  static HWY_INLINE Found find(const K& columns, const K& rows, const Spot& spot, const Pattern& /*pattern*/) {
    const auto south_is_odd = hn::RebindMask(FloatTag(), hn::TestBit(spot.row, all(1U)));
    const Words column = columns.of(spot.column);
    const Words south = rows.of(spot.row);
    const Words north = rows.after(south);
    const Floats from_north = spot.y - all(1.0F);
    return {ripples_from(even_flanks(columns, column, spot.x), folded(choose(south_is_odd, north, south))),
            ripples_from(odd_flanks(columns, column, spot.x), folded(choose(south_is_odd, south, north))),
            hn::IfThenElse(south_is_odd, from_north, spot.y), hn::IfThenElse(south_is_odd, spot.y, from_north)};
  }

  static HWY_INLINE Floats value(const Found& found, const Pattern& /*pattern*/, const Octave& octave) {
    return simplex_from(found.even.at(found.from_even, found.from_even * found.from_even),
                        found.odd.at(found.from_odd, found.from_odd * found.from_odd), octave);
  }
};

// Worley (1996), with one point a cell. Distances stop at the least that a point beyond the nine cells searched could
// have, so that missing one makes no cliff.
template <Cells Kind>
struct Cellular {
  struct Found {
    Floats first;  // The two least distances, squared.
    Floats second;
    Words owner;  // The nearest point's hash.
  };

  template <class K>
  static HWY_INLINE Found find(const K& columns, const K& rows, const Spot& spot, const Pattern& pattern) {
    const Words column = columns.of(spot.column);
    const Words row = rows.of(spot.row);
    const Words column_keys[] = {folded(columns.before(column)), folded(column), folded(columns.after(column))};
    const Words row_keys[] = {folded(rows.before(row)), folded(row), folded(rows.after(row))};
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
      const Words hashed = hash_folded(column_keys[i % 3], row_keys[i / 3]);
      const RandomVector stray = vector_from(hashed);
      const Floats dx = to_column[i % 3] + stray.x * jitter;
      const Floats dy = to_row[i / 3] + stray.y * jitter;
      const Floats squared = dx * dx + dy * dy;
      if constexpr (Kind == Cells::flat) owner = choose(squared < first, hashed, owner);
      if constexpr (Kind == Cells::edge) second = hn::Min(second, hn::Max(first, squared));
      first = hn::Min(first, squared);
    }
    return {first, second, owner};
  }

  static HWY_INLINE Floats value(const Found& found, const Pattern& pattern, const Octave& octave) {
    const auto scaled = [&](Floats basis) HWY_ATTR { return basis * all(octave.factor) + all(octave.lift); };
    if constexpr (Kind == Cells::flat) return scaled(number_from(hash(found.owner)) * all(kHashUnit));
    const Floats distance =
        Kind == Cells::edge ? hn::Sqrt(found.second) - hn::Sqrt(found.first) : hn::Sqrt(found.first);
    return scaled(distance / (all(pattern.curve.constant) + all(pattern.curve.slope) * distance) - all(1.0F));
  }
};

}  // namespace esker::noise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
