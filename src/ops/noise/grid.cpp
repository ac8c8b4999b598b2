// Perlin fractals on a grid whose axes are the lattice's. A column's terms hold all the way down it, and its segment
// for as long as it stays between two lattice rows, so most samples hash nothing: an octave costs them three
// multiplications and three additions.
#include <algorithm>
#include <memory>

#include "ops/noise/plan.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/noise/grid.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "ops/noise/perlin-inl.h"
#include "ops/noise/sum-inl.h"

HWY_BEFORE_NAMESPACE();
namespace esker::noise::HWY_NAMESPACE {
namespace {

// A strip's segments, for a dozen octaves, fit the first-level cache.
constexpr Index kStripColumns = 128;
constexpr Index kStripVectors = kStripColumns / kLanes;
// Not a power of two, which would put every octave's rows in the same cache sets.
constexpr Index kBandRows = 272;

struct RowTerms {
  Places<kBandRows> places;
  alignas(64) float eased[kBandRows];
};

struct Workspace {
  Segment segments[kMaxOctaves][kStripVectors];
  ColumnTerms columns[kMaxOctaves][kStripVectors];
  RowTerms rows[kMaxOctaves];
  alignas(64) std::uint32_t entering[kBandRows];  // A bit for each octave in which the row starts a new cell.
};

void prepare_rows(const Plan& plan, const Grid& grid, const Window& band, Workspace& work) {
  const Index count = whole_vectors(band.height);
  alignas(64) double y[kBandRows];
  for (Index r = 0; r < count; ++r) y[r] = grid.y(band.row + r);
  std::fill_n(work.entering, count, 0);
  for (int k = 0; k < plan.count; ++k) {
    RowTerms& rows = work.rows[k];
    rows.places.locate(plan.octaves[k].lattice.y, y, count);
    for (Index r = 0; r < count; r += kLanes) store(ease(load(rows.places.fraction + r)), rows.eased + r);
    const std::uint32_t* cell = rows.places.cell;
    work.entering[0] |= 1U << k;
    for (Index r = 1; r < count; ++r) work.entering[r] |= std::uint32_t(cell[r] != cell[r - 1]) << k;
  }
}

void prepare_columns(const Plan& plan, const Grid& grid, Index first, Index vectors, Workspace& work) {
  alignas(64) double x[kStripColumns];
  for (Index c = 0; c < vectors * kLanes; ++c) x[c] = grid.x(first + c);
  Places<kStripColumns> places;
  for (int k = 0; k < plan.count; ++k) {
    const Lattice& lattice = plan.octaves[k].lattice;
    const Keys keys = Keys::columns(lattice);
    places.locate(lattice.x, x, vectors * kLanes);
    for (Index v = 0; v < vectors; ++v) {
      work.columns[k][v] = column_terms(keys, load(places.cell + v * kLanes), load(places.fraction + v * kLanes));
    }
  }
}

// Rows run south, so the cell just left usually has the new one's northern crossings.
void enter_cell(const Plan& plan, int k, Index r, Index vectors, Workspace& work) {
  const Keys keys = Keys::rows(plan.octaves[k].lattice);
  const std::uint32_t* cell = work.rows[k].places.cell;
  const ColumnTerms* columns = work.columns[k];
  Segment* segments = work.segments[k];
  const Words south = keys.of(all(cell[r]));
  if (r == 0 || cell[r - 1] != cell[r] + 1) {
    const Words north = keys.after(south);
    for (Index v = 0; v < vectors; ++v) segments[v].south = crossing(columns[v], north);
  }
  for (Index v = 0; v < vectors; ++v) segments[v] = segment_between(crossing(columns[v], south), segments[v].south);
}

template <Type Kind>
struct SumStrip {
  // As many sums as the registers hold.
  static constexpr int kAbreast = kWeighted<Kind> ? 4 : 8;

  // Writes row `r` from vector `first` on, `Vectors` at a time, and returns the first that is left over.
  template <int Vectors>
  static HWY_INLINE Index sum_row(const Plan& plan, const Workspace& work, Index r, Index first, Index vectors,
                                  float* HWY_RESTRICT out) {
    for (; first + Vectors <= vectors; first += Vectors) {
      Sum sums[Vectors];
      for (int v = 0; v < Vectors; ++v) sums[v] = empty_sum();
      for (int k = 0; k < plan.count; ++k) {
        const Octave& octave = plan.octaves[k];
        if (octave.fading) {
          for (int v = 0; v < Vectors; ++v) add_filler<Kind>(sums[v], octave.filler);
        }
        const Floats fraction = all(work.rows[k].places.fraction[r]);
        const Floats eased = all(work.rows[k].eased[r]);
        const Segment* segments = work.segments[k] + first;
#pragma GCC unroll 8
        for (int v = 0; v < Vectors; ++v) {
          add_octave<Kind>(sums[v], along(segments[v], fraction, eased), plan.pattern, octave);
        }
      }
#pragma GCC unroll 8
      for (int v = 0; v < Vectors; ++v) {
        hn::StoreU(height_of<Kind>(sums[v], plan), FloatTag(), out + (first + v) * kLanes);
      }
    }
    return first;
  }

  static void run(const Plan& plan, const View& strip, Index vectors, Workspace* work) {
    for (Index r = 0; r < strip.height(); ++r) {
      for (std::uint32_t octaves = work->entering[r]; octaves != 0; octaves &= octaves - 1) {
        enter_cell(plan, std::countr_zero(octaves), r, vectors, *work);
      }
      const Index done = sum_row<kAbreast>(plan, *work, r, 0, vectors, strip.row(r));
      sum_row<1>(plan, *work, r, done, vectors, strip.row(r));
    }
  }
};

}  // namespace

void grid_kernel(const Plan& plan, const Grid& grid, View out) {
  thread_local const auto work = std::make_unique_for_overwrite<Workspace>();
  const Window& window = out.window;
  for (Index row = window.row; row < window.end_row(); row += kBandRows) {
    const Window band{window.column, row, window.width, std::min(kBandRows, window.end_row() - row)};
    prepare_rows(plan, grid, band, *work);
    for (Index column = band.column; column < band.end_column(); column += kStripColumns) {
      const Window strip{column, row, std::min(kStripColumns, band.end_column() - column), band.height};
      const Index vectors = whole_vectors(strip.width) / kLanes;
      prepare_columns(plan, grid, column, vectors, *work);
      run_for<SumStrip>(plan.pattern.type, plan, out.crop(strip), vectors, work.get());
    }
  }
}

}  // namespace esker::noise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace esker::noise {

HWY_EXPORT(grid_kernel);

void sum_on_grid(const Plan& plan, const Grid& grid, View out) { HWY_DYNAMIC_DISPATCH(grid_kernel)(plan, grid, out); }

}  // namespace esker::noise
#endif
