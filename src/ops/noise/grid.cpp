// Fractals on a grid whose axes are the lattice's. A column's terms hold all the way down it, and its stretch for as
// long as it stays between two lattice rows, so most samples hash nothing: an octave of Perlin noise costs them three
// multiplications and four additions.
#include <algorithm>
#include <memory>
#include <new>

#include "core/dispatch.h"
#include "ops/noise/plan.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/noise/grid.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "ops/noise/perlin-inl.h"
#include "ops/noise/simplex-inl.h"
#include "ops/noise/sum-inl.h"

HWY_BEFORE_NAMESPACE();
namespace esker::noise::HWY_NAMESPACE {
namespace {

// A strip's stretches, for a dozen octaves of Perlin noise, fit the first-level cache.
constexpr Index kStripColumns = 128;
constexpr Index kStripVectors = kStripColumns / kLanes;
// Not a power of two, which would put every octave's rows in the same cache sets.
constexpr Index kBandRows = 272;
constexpr Index kRowsAhead = 2;
constexpr Index kFloatsALine = 16;  // Of the cache.

// A basis says what it keeps for a column, for a row, and for a stretch: a column between two lattice rows.
// Rows run south, so `cross` moves a column to a lattice row, and `enter` on to the next, giving the stretch between.
struct PerlinGrid {
  using Stretch = Segment;
  struct Column {
    Words west;  // The folded keys of the lattice columns on each side.
    Words east;
    ColumnWeights weights;
    Line latest;  // Set by `cross`.
  };
  static constexpr int kRowTerms = 3;
  static constexpr int kMostAbreast = 8;

  static HWY_INLINE Column column(const Keys<>& keys, Words key, Floats fraction, const Octave& octave) {
    return {folded(key), folded(keys.after(key)), column_weights(fraction, octave.factor), {fraction, fraction}};
  }
  static HWY_INLINE std::array<Floats, kRowTerms> row(Words /*cell*/, Floats fraction) {
    const RowWeights weights = row_weights(fraction);
    return {weights.fraction, weights.eased, weights.product};
  }
  static HWY_INLINE Line crossing_at(const Column& column, Words row) {
    return crossing(column.weights, corner_from(hash_folded(column.west, row)),
                    corner_from(hash_folded(column.east, row)));
  }
  static HWY_INLINE void cross(Column& column, Stretch& /*stretch*/, Words row, bool /*odd*/) {
    column.latest = crossing_at(column, row);
  }
  static HWY_INLINE void enter(Column& column, Stretch& stretch, Words row, bool /*odd*/, const Octave& octave) {
    const Line south = crossing_at(column, row);
    new (&stretch) auto(segment_between(south, column.latest, octave.lift));
    column.latest.value = south.value;
    column.latest.slope = south.slope;
  }
  static HWY_INLINE Floats value(const Stretch& stretch, const std::array<Floats, kRowTerms>& row,
                                 const Octave& /*octave*/) {
    return along(stretch, {row[0], row[1], row[2]});
  }
};

struct SimplexGrid {
  using Stretch = std::array<Ripples, 2>;  // By the lattice row's parity.
  using Column = std::array<Flanks, 2>;
  static constexpr int kRowTerms = 4;
  static constexpr int kMostAbreast = 4;

  static HWY_INLINE Column column(const Keys<>& keys, Words key, Floats fraction, const Octave& /*octave*/) {
    return {even_flanks(keys, key, fraction), odd_flanks(keys, key, fraction)};
  }
  static HWY_INLINE void cross(const Column& column, Stretch& stretch, Words row, bool odd) {
    new (&stretch[odd]) auto(ripples_from(column[odd], row));
  }
  static HWY_INLINE void enter(const Column& column, Stretch& stretch, Words row, bool odd, const Octave& /*octave*/) {
    cross(column, stretch, row, odd);
  }
  static HWY_INLINE Floats value(const Stretch& stretch, const std::array<Floats, kRowTerms>& row,
                                 const Octave& octave) {
    return simplex_from(stretch[0].at(row[0], row[1]), stretch[1].at(row[2], row[3]), octave);
  }
  static HWY_INLINE std::array<Floats, kRowTerms> row(Words cell, Floats fraction) {
    const auto south_is_odd = hn::RebindMask(FloatTag(), hn::TestBit(cell, all(1U)));
    const Floats from_even = hn::IfThenElse(south_is_odd, fraction - all(1.0F), fraction);
    const Floats from_odd = hn::IfThenElse(south_is_odd, fraction, fraction - all(1.0F));
    return {from_even, from_even * from_even, from_odd, from_odd * from_odd};
  }
};

template <class Shape>
class Strips {
 public:
  void fill(const Plan& plan, const Grid& grid, View out) {
    const Window& window = out.window;
    for (Index row = window.row; row < window.end_row(); row += kBandRows) {
      const Window band{window.column, row, window.width, std::min(kBandRows, window.end_row() - row)};
      prepare_rows(plan, grid, band);
      for (Index column = band.column; column < band.end_column(); column += kStripColumns) {
        const Window strip{column, row, std::min(kStripColumns, band.end_column() - column), band.height};
        const Index vectors = whole_vectors(strip.width) / kLanes;
        prepare_columns(plan, grid, column, vectors);
        run_for<SumStrip>(plan.pattern.type, this, plan, out.crop(strip), vectors);
      }
    }
  }

 private:
  template <Type Kind>
  struct SumStrip {
    static void run(Strips* strips, const Plan& plan, const View& strip, Index vectors) {
      // As many sums as the registers hold.
      constexpr int kAbreast = kWeighted<Kind> && kLanes < 16 ? 4 : Shape::kMostAbreast;
      for (Index r = 0; r < strip.height(); ++r) {
        for (std::uint32_t octaves = strips->entering_[r]; octaves != 0; octaves &= octaves - 1) {
          strips->enter_cell(plan, std::countr_zero(octaves), r, vectors);
        }
        // Rows lie too far apart for the CPU to see the next coming.
        const float* later = strip.row(std::min(r + kRowsAhead, strip.height() - 1));
        for (Index c = 0; c < strip.width(); c += kFloatsALine) __builtin_prefetch(later + c);
        const Index done = strips->sum_row<Kind, kAbreast>(plan, r, 0, vectors, strip.row(r));
        strips->sum_row<Kind, 1>(plan, r, done, vectors, strip.row(r));
      }
    }
  };

  void prepare_rows(const Plan& plan, const Grid& grid, const Window& band) {
    const Index count = whole_vectors(band.height);
    alignas(64) double y[kBandRows];
    for (Index r = 0; r < count; ++r) y[r] = grid.y(band.row + r);
    std::fill_n(entering_, count, 0);
    for (int k = 0; k < plan.count; ++k) {
      Places<kBandRows>& places = rows_[k].places;
      places.locate(plan.octaves[k].lattice.y, y, count);
      for (Index r = 0; r < count; r += kLanes) {
        const auto terms = Shape::row(load(places.cell + r), load(places.fraction + r));
        for (int t = 0; t < Shape::kRowTerms; ++t) store(terms[t], rows_[k].terms[t] + r);
      }
      entering_[0] |= 1U << k;
      for (Index r = 1; r < count; ++r) entering_[r] |= std::uint32_t(places.cell[r] != places.cell[r - 1]) << k;
    }
  }

  void prepare_columns(const Plan& plan, const Grid& grid, Index first, Index vectors) {
    alignas(64) double x[kStripColumns];
    for (Index c = 0; c < vectors * kLanes; ++c) x[c] = grid.x(first + c);
    Places<kStripColumns> places;
    for (int k = 0; k < plan.count; ++k) {
      const Octave& octave = plan.octaves[k];
      const auto keys = Keys<>::columns(octave.lattice);
      places.locate(octave.lattice.x, x, vectors * kLanes);
      for (Index v = 0; v < vectors; ++v) {
        columns_[k][v] =
            Shape::column(keys, keys.of(load(places.cell + v * kLanes)), load(places.fraction + v * kLanes), octave);
      }
    }
  }

  void enter_cell(const Plan& plan, int k, Index r, Index vectors) {
    const Octave& octave = plan.octaves[k];
    const auto keys = Keys<>::rows(octave.lattice);
    const std::uint32_t* cell = rows_[k].places.cell;
    const bool odd = cell[r] % 2 == 1;
    const Words row = keys.of(all(cell[r]));
    if (r == 0 || cell[r - 1] != cell[r] + 1) {
      const Words north = folded(keys.after(row));
      for (Index v = 0; v < vectors; ++v) Shape::cross(columns_[k][v], stretches_[k][v], north, !odd);
    }
    const Words south = folded(row);
    for (Index v = 0; v < vectors; ++v) Shape::enter(columns_[k][v], stretches_[k][v], south, odd, octave);
  }

  // Writes row `r` from vector `first` on, `Vectors` at a time, and returns the first that is left over.
  template <Type Kind, int Vectors>
  HWY_INLINE Index sum_row(const Plan& plan, Index r, Index first, Index vectors, float* HWY_RESTRICT out) const {
    for (; first + Vectors <= vectors; first += Vectors) {
      Sum sums[Vectors];
      for (int v = 0; v < Vectors; ++v) sums[v] = empty_sum();
      for (int k = 0; k < plan.count; ++k) {
        const Octave& octave = plan.octaves[k];
        if (octave.fading) {
          for (int v = 0; v < Vectors; ++v) add_filler<Kind>(sums[v], octave.filler);
        }
        std::array<Floats, Shape::kRowTerms> row;
        for (int t = 0; t < Shape::kRowTerms; ++t) row[t] = all(rows_[k].terms[t][r]);
        const auto* stretches = stretches_[k] + first;
#pragma GCC unroll 8
        for (int v = 0; v < Vectors; ++v) add_scaled<Kind>(sums[v], Shape::value(stretches[v], row, octave), octave);
      }
      if (!plan.filler.empty()) {
        for (int v = 0; v < Vectors; ++v) add_filler<Kind>(sums[v], plan.filler);
      }
      const Floats scale = all(plan.scale);
      const Floats bias = all(plan.bias);
#pragma GCC unroll 8
      for (int v = 0; v < Vectors; ++v) {
        hn::StoreU(sums[v].total * scale + bias, FloatTag(), out + (first + v) * kLanes);
      }
    }
    return first;
  }

  struct Rows {
    Places<kBandRows> places;
    alignas(64) float terms[Shape::kRowTerms][kBandRows];
  };

  // NOLINTBEGIN(readability-redundant-typename): clang 14 needs it.
  typename Shape::Stretch stretches_[kMaxOctaves][kStripVectors];
  typename Shape::Column columns_[kMaxOctaves][kStripVectors];
  // NOLINTEND(readability-redundant-typename)
  Rows rows_[kMaxOctaves];
  alignas(64) std::uint32_t entering_[kBandRows];  // A bit for each octave in which the row starts a new cell.
};

template <class Shape>
void fill_strips(const Plan& plan, const Grid& grid, View out) {
  thread_local const auto strips = std::make_unique_for_overwrite<Strips<Shape>>();
  strips->fill(plan, grid, out);
}

}  // namespace

void grid_kernel(const Plan& plan, const Grid& grid, View out) {
  if (plan.pattern.basis == Basis::simplex) return fill_strips<SimplexGrid>(plan, grid, out);
  fill_strips<PerlinGrid>(plan, grid, out);
}

}  // namespace esker::noise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace esker::noise {

void sum_on_grid(const Plan& plan, const Grid& grid, View out) { ESKER_DISPATCH(grid_kernel)(plan, grid, out); }

}  // namespace esker::noise
#endif
