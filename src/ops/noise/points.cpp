// Fractal noise at scattered points, or on a grid in tiles: a batch at a time, octave by octave.
#include <algorithm>
#include <new>
#include <tuple>
#include <vector>

#include "core/dispatch.h"
#include "core/scratch.h"
#include "ops/noise/plan.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/noise/points.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "ops/noise/bases-inl.h"
#include "ops/noise/sum-inl.h"

HWY_BEFORE_NAMESPACE();
namespace esker::noise::HWY_NAMESPACE {
namespace {

constexpr Index kTileSide = kMaxLanes;
constexpr Index kBatch = kTileSide * kTileSide;

// A batch's positions along one axis.
struct Coordinates {
  alignas(64) double metres[kBatch];
  double least;
  double most;

  void measure(Index count) {
    const DoubleTag d;
    auto low = hn::Load(d, metres);
    auto high = low;
    for (Index i = 0; i < count; i += kLanes) {
      const auto first = hn::Load(d, metres + i);
      const auto second = hn::Load(d, metres + i + kLanes - kDoubleLanes);
      low = hn::Min(low, hn::Min(first, second));
      high = hn::Max(high, hn::Max(first, second));
    }
    least = hn::GetLane(hn::MinOfLanes(d, low));
    most = hn::GetLane(hn::MaxOfLanes(d, high));
  }
};

struct Batch {
  Coordinates x;
  Coordinates y;
  Index count;  // Fills whole vectors.

  void measure() {
    x.measure(count);
    y.measure(count);
  }
};

// Gives the bits of Places::locate sooner, on an axis with no period, for positions within kNearCells of the origin.
// It counts cells from the batch's least.
class NearAxis {
 public:
  NearAxis(const Axis& axis, const Coordinates& along) : frequency_(axis.frequency), metres_(along.metres) {
    const Origin origin(axis);
    const auto cell_of = [&](double metres) {
      return std::int32_t(std::uint32_t(std::bit_cast<std::uint64_t>(metres * frequency_ + origin.fixed) >> 32) -
                          kFixedZero);
    };
    const std::int32_t least = cell_of(along.least);
    fixed_ = origin.fixed - least;
    least_cell_ = low_bits(origin.whole) + std::uint32_t(least);
    span_ = std::uint32_t(cell_of(along.most) - least);
  }

  static bool serves(const Axis& axis, const Coordinates& along) {
    return axis.period == 0 && std::max(-along.least, along.most) * axis.frequency < kNearCells / 2 &&
           std::abs(axis.shift) < kLowBits / 8;
  }

  std::uint32_t least_cell() const { return least_cell_; }
  std::uint32_t span() const { return span_; }  // The greatest cell, less the least.

  // The cell is the high word less kFixedZero.
  HWY_INLINE Halves place(Index i) const {
    const DoubleTag d;
    return halves_of([&](Index lane) HWY_ATTR {
      return hn::Load(d, metres_ + i + lane) * hn::Set(d, frequency_) + hn::Set(d, fixed_);
    });
  }

 private:
  double frequency_;
  double fixed_;
  const double* metres_;
  std::uint32_t least_cell_;
  std::uint32_t span_;
};

// When a batch lies in no more cells than a vector has lanes, each cell is hashed once, in a lane of its own.
HWY_INLINE bool perlin_from_table(const Octave& octave, const NearAxis across, const NearAxis up, Index count,
                                  float* HWY_RESTRICT out) {
  const int column_bits = std::bit_width(across.span());
  if ((Index(up.span()) + 1) << column_bits > kLanes) return false;
  const float factor = octave.factor;
  const float lift = octave.lift;
  const bool one_cell = across.span() == 0 && up.span() == 0;
  const Words lane = one_cell ? all(0U) : hn::Iota(WordTag(), 0);
  const Spot cells{all(across.least_cell()) + hn::And(lane, all((1U << column_bits) - 1)),
                   all(up.least_cell()) + hn::ShiftRightSame(lane, column_bits), all(0.0F), all(0.0F)};
  const Perlin::Corners table =
      Perlin::corners(Perlin::find(Keys<false>::columns(octave.lattice), Keys<false>::rows(octave.lattice), cells, {}));
  ColumnWeights columns[kBatch / kLanes];
  RowWeights rows[kBatch / kLanes];
  Words places[kBatch / kLanes];
  const auto blend_all = [&](auto place_of, auto corners_at) HWY_ATTR {
    Floats fractions[kBatch / kLanes][2];
    const Index vectors = count / kLanes;
    for (Index v = 0; v < vectors; ++v) {
      const Halves x = across.place(v * kLanes);
      const Halves y = up.place(v * kLanes);
      fractions[v][0] = fraction_from(x.low);
      fractions[v][1] = fraction_from(y.low);
      places[v] = place_of(x.high, y.high);
    }
    for (Index v = 0; v < vectors; ++v) {
      new (columns + v) auto(column_weights(fractions[v][0], factor));
      new (rows + v) auto(row_weights(fractions[v][1]));
    }
    for (Index v = 0; v < vectors; ++v)
      store(Perlin::blend(corners_at(places[v]), columns[v], rows[v], lift), out + v * kLanes);
  };
  if (one_cell) {
    blend_all([](Words, Words) HWY_ATTR { return all(0U); }, [&](Words) HWY_ATTR { return table; });
    return true;
  }
  const Words shift = all(std::uint32_t(column_bits));
  const auto place_of = [&](Words column, Words row)
                            HWY_ATTR { return hn::And(column + (row << shift), all(std::uint32_t(kLanes - 1))); };
  blend_all(place_of, [&](Words place) HWY_ATTR {
    const auto lanes = hn::IndicesFromVec(FloatTag(), place);
    const auto pick = [&](const Corner& from) HWY_ATTR {
      return Corner{{hn::TableLookupLanes(from.gradient.x, lanes), hn::TableLookupLanes(from.gradient.y, lanes)},
                    hn::TableLookupLanes(from.twist, lanes)};
    };
    return Perlin::Corners{pick(table[0]), pick(table[1]), pick(table[2]), pick(table[3])};
  });
  return true;
}

// Stages are built in place because g++ would copy them in pieces, at twice the cost.
template <class Shape>
HWY_NOINLINE void evaluate(const Pattern& pattern, const Octave& octave, const Batch& batch, float* HWY_RESTRICT out) {
  const Index count = batch.count;
  const Lattice& lattice = octave.lattice;
  const auto in_own_cells = [&](auto columns, auto rows, auto spot_at) HWY_ATTR {
    typename Shape::Found found[kBatch / kLanes];
    for (Index i = 0, v = 0; i < count; i += kLanes, ++v) {
      new (found + v) auto(Shape::find(columns, rows, spot_at(i), pattern));
    }
    for (Index v = 0; v < count / kLanes; ++v) store(Shape::value(found[v], pattern, octave), out + v * kLanes);
  };
  if (!NearAxis::serves(lattice.x, batch.x) || !NearAxis::serves(lattice.y, batch.y)) {
    Places<kBatch> x;
    Places<kBatch> y;
    x.locate(lattice.x, batch.x.metres, count);
    y.locate(lattice.y, batch.y.metres, count);
    return in_own_cells(Keys<>::columns(lattice), Keys<>::rows(lattice), [&](Index i) HWY_ATTR {
      return Spot{load(x.cell + i), load(y.cell + i), load(x.fraction + i), load(y.fraction + i)};
    });
  }
  const NearAxis across(lattice.x, batch.x);
  const NearAxis up(lattice.y, batch.y);
  if (std::is_same_v<Shape, Perlin> && perlin_from_table(octave, across, up, count, out)) return;
  in_own_cells(Keys<false>::columns(lattice), Keys<false>::rows(lattice), [&](Index i) HWY_ATTR {
    const Halves x = across.place(i);
    const Halves y = up.place(i);
    return Spot{x.high + all(across.least_cell() - kFixedZero), y.high + all(up.least_cell() - kFixedZero),
                fraction_from(x.low), fraction_from(y.low)};
  });
}

auto evaluator(const Pattern& pattern) {
  if (pattern.basis == Basis::perlin) return &evaluate<Perlin>;
  if (pattern.basis == Basis::simplex) return &evaluate<Simplex>;
  if (pattern.cells == Cells::nearest) return &evaluate<Cellular<Cells::nearest>>;
  if (pattern.cells == Cells::edge) return &evaluate<Cellular<Cells::edge>>;
  return &evaluate<Cellular<Cells::flat>>;
}

void rotate(Vec2 x_axis, Batch& batch) {
  const DoubleTag d;
  const auto cosine = hn::Set(d, x_axis.x);
  const auto sine = hn::Set(d, x_axis.y);
  for (Index i = 0; i < batch.count; i += kDoubleLanes) {
    const auto x = hn::Load(d, batch.x.metres + i);
    const auto y = hn::Load(d, batch.y.metres + i);
    hn::Store(x * cosine + y * sine, d, batch.x.metres + i);
    hn::Store(y * cosine - x * sine, d, batch.y.metres + i);
  }
}

void move(double* coordinates, const float* shares, double metres, Index count) {
  const DoubleTag d;
  for (Index i = 0; i < count; i += kDoubleLanes) {
    const auto share = hn::PromoteTo(d, hn::LoadU(hn::Rebind<float, DoubleTag>(), shares + i));
    hn::Store(hn::Load(d, coordinates + i) + share * hn::Set(d, metres), d, coordinates + i);
  }
}

void displace(const Pattern& pattern, const Displacement& displacement, Batch& batch) {
  alignas(64) float x[kBatch];
  alignas(64) float y[kBatch];
  evaluate<Perlin>(pattern, {displacement.x}, batch, x);
  evaluate<Perlin>(pattern, {displacement.y}, batch, y);
  move(batch.x.metres, x, displacement.metres.x, batch.count);
  move(batch.y.metres, y, displacement.metres.y, batch.count);
  batch.measure();
}

template <Type Kind>
struct SumBatch {
  static void run(const Plan& plan, const Batch& batch, float* HWY_RESTRICT out) {
    const Index vectors = batch.count / kLanes;
    const auto evaluate_basis = evaluator(plan.pattern);
    Sum sums[kBatch / kLanes];
    for (Index v = 0; v < vectors; ++v) sums[v] = empty_sum();
    for (const Octave& octave : std::span(plan.octaves).first(plan.count)) {
      evaluate_basis(plan.pattern, octave, batch, out);
      if (octave.fading) {
        for (Index v = 0; v < vectors; ++v) add_filler<Kind>(sums[v], octave.filler);
      }
      for (Index v = 0; v < vectors; ++v) add_scaled<Kind>(sums[v], load(out + v * kLanes), octave);
    }
    for (Index v = 0; v < vectors; ++v) store(height_of<Kind>(sums[v], plan), out + v * kLanes);
  }
};

// One plain octave of Perlin noise.
Scratch shares_on_grid(const Lattice& lattice, const Grid& grid, const Window& window) {
  Scratch shares(window);
  sum_on_grid({.octaves = {Octave{lattice}}, .count = 1}, grid, shares.view());
  return shares;
}

// A window's samples, rotated as `rotate` would, in parts that depend on the column or the row alone.
class TurnedGrid {
 public:
  TurnedGrid(const Grid& grid, const Window& window, Vec2 x_axis) {
    for (Index c = 0; c < whole_vectors(window.width); ++c) {
      x_cosine_.push_back(grid.x(window.column + c) * x_axis.x);
      x_sine_.push_back(grid.x(window.column + c) * x_axis.y);
    }
    for (Index r = 0; r < window.height; ++r) by_row_.push_back(x_axis * grid.y(window.row + r));
  }

  // `tile` counts from the window's corner, and is whole vectors wide.
  void place(const Window tile, Batch& batch) const {
    const DoubleTag d;
    batch.count = tile.samples();
    const double* cosines = &x_cosine_[tile.column];
    const double* sines = &x_sine_[tile.column];
    for (Index r = 0, i = 0; r < tile.height; ++r) {
      const Vec2 row = by_row_[tile.row + r];
      for (Index c = 0; c < tile.width; c += kDoubleLanes, i += kDoubleLanes) {
        hn::Store(hn::LoadU(d, cosines + c) + hn::Set(d, row.y), d, batch.x.metres + i);
        hn::Store(hn::Set(d, row.x) - hn::LoadU(d, sines + c), d, batch.y.metres + i);
      }
    }
    for (Coordinates* along : {&batch.x, &batch.y}) {  // Rounding keeps the order, so the extremes are at corners.
      const double* first = along->metres;
      const double* last = first + batch.count - tile.width;
      std::tie(along->least, along->most) =
          std::minmax({first[0], first[tile.width - 1], last[0], last[tile.width - 1]});
    }
  }

 private:
  std::vector<double> x_cosine_;
  std::vector<double> x_sine_;
  std::vector<Vec2> by_row_;  // y times the cosine and the sine.
};

}  // namespace

void points_kernel(const Plan& plan, std::span<const double> x, std::span<const double> y, std::span<float> out) {
  const Pattern& pattern = plan.pattern;
  Batch batch;
  alignas(64) float heights[kBatch];
  for (Index start = 0; start < std::ssize(out); start += kBatch) {
    const Index count = std::min(kBatch, std::ssize(out) - start);
    batch.count = whole_vectors(count);
    std::fill(std::copy_n(&x[start], count, batch.x.metres), batch.x.metres + batch.count, x[start]);
    std::fill(std::copy_n(&y[start], count, batch.y.metres), batch.y.metres + batch.count, y[start]);
    if (pattern.rotated()) rotate(pattern.x_axis, batch);
    batch.measure();
    if (pattern.displacement) displace(pattern, *pattern.displacement, batch);
    run_for<SumBatch>(pattern.type, plan, batch, std::data(heights));
    std::copy_n(heights, count, &out[start]);
  }
}

// A square batch is the likeliest to lie in few cells.
void tiles_kernel(const Plan& plan, const Grid& grid, View out) {
  const Pattern& pattern = plan.pattern;
  const TurnedGrid turned(grid, out.window, pattern.x_axis);
  const std::optional<Displacement> along_grid = pattern.rotated() ? std::nullopt : pattern.displacement;
  const Scratch east = along_grid ? shares_on_grid(along_grid->x, grid, out.window) : Scratch();
  const Scratch north = along_grid ? shares_on_grid(along_grid->y, grid, out.window) : Scratch();
  const Index columns = whole_vectors(out.width());
  Batch batch;
  alignas(64) float heights[kBatch];
  for (Index top = 0; top < out.height(); top += kTileSide) {
    const Index rows = std::min(kTileSide, out.height() - top);
    const Index widest = kTileSide / rows * kTileSide;
    for (Index left = 0; left < columns; left += widest) {
      const Index width = std::min(widest, columns - left);
      turned.place({left, top, width, rows}, batch);
      for (Index r = 0; r < rows; ++r) __builtin_prefetch(&out(left, top + r));
      if (along_grid) {
        for (Index r = 0; r < rows; ++r) {
          move(batch.x.metres + r * width, &east.view()(left, top + r), along_grid->metres.x, width);
          move(batch.y.metres + r * width, &north.view()(left, top + r), along_grid->metres.y, width);
        }
        batch.measure();
      } else if (pattern.displacement) {
        displace(pattern, *pattern.displacement, batch);
      }
      run_for<SumBatch>(pattern.type, plan, batch, std::data(heights));
      for (Index c = 0; c < width; c += kLanes) {
        for (Index r = 0; r < rows; ++r) hn::StoreU(load(heights + r * width + c), FloatTag(), &out(left + c, top + r));
      }
    }
  }
}

}  // namespace esker::noise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace esker::noise {

void sum_at_points(const Plan& plan, std::span<const double> x, std::span<const double> y, std::span<float> out) {
  ESKER_DISPATCH(points_kernel)(plan, x, y, out);
}

void sum_in_tiles(const Plan& plan, const Grid& grid, View out) { ESKER_DISPATCH(tiles_kernel)(plan, grid, out); }

}  // namespace esker::noise
#endif
