// Fractal noise in three dimensions: at scattered points, and on a planet's grid. There, most octaves have cells of
// many samples, so they are found at knots some samples apart and interpolated. The knots are fixed to the planet, with
// a row on each pole and a column on the date line, so no window can tell where it lies among them.
#include <algorithm>
#include <memory>

#include "core/dispatch.h"
#include "core/maths.h"
#include "ops/noise/plan.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/noise/solid.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "ops/noise/solid-inl.h"
#include "ops/noise/sum-inl.h"

HWY_BEFORE_NAMESPACE();
namespace esker::noise::HWY_NAMESPACE {
namespace {

using Doubles = hn::Vec<DoubleTag>;

constexpr Index kBatch = 272;  // A block of 256 and a halo.

struct Batch {
  alignas(64) double along[3][kBatch];
  Index count;      // Fills whole vectors.
  double farthest;  // From zero, along any axis. Known once the batch has entered the noise.
};

HWY_INLINE Doubles exactly(double value) { return hn::Set(DoubleTag(), value); }

std::array<Axis, 3> axes_of(const Lattice& lattice) { return {lattice.x, lattice.y, lattice.z}; }

// The batch of a simplex pattern is already skewed, so only the lattice's shift is left to be.
std::array<Axis, 3> skewed(std::array<Axis, 3> axes) {
  const double skew = (axes[0].shift + axes[1].shift + axes[2].shift) / 3;
  for (Axis& axis : axes) axis = {axis.frequency * kSimplicesACell, (axis.shift + skew) * kSimplicesACell};
  return axes;
}

template <Basis Shape, Cells Kind = Cells::nearest>
HWY_NOINLINE void evaluate(const Pattern& pattern, const Lattice& lattice, const Batch& batch,
                           float* HWY_RESTRICT out) {
  const Index count = batch.count;
  Stations<float, kBatch> stations[3];
  const std::array<Axis, 3> axes = Shape == Basis::simplex ? skewed(axes_of(lattice)) : axes_of(lattice);
  for (int a = 0; a < 3; ++a) {
    const bool near = batch.farthest * axes[a].frequency < kNearCells;
    const auto locator = near ? &locate<Shape, false, kBatch> : &locate<Shape, true, kBatch>;
    locator(a, axes[a], lattice.seed, batch.along[a], count, stations[a]);
  }
  if constexpr (Shape == Basis::perlin) {
    perlin(stations, count, out);
  } else if constexpr (Shape == Basis::simplex) {
    simplex(stations, count, out);
  } else {
    for (Index i = 0; i < count; i += kLanes) store(cellular<Kind>(stations, i, pattern), out + i);
  }
}

auto evaluator(const Pattern& pattern) {
  if (pattern.basis == Basis::perlin) return &evaluate<Basis::perlin>;
  if (pattern.basis == Basis::simplex) return &evaluate<Basis::simplex>;
  if (pattern.cells == Cells::nearest) return &evaluate<Basis::cellular, Cells::nearest>;
  if (pattern.cells == Cells::edge) return &evaluate<Basis::cellular, Cells::edge>;
  return &evaluate<Basis::cellular, Cells::flat>;
}

// All in double: a float's rounding, times a continent's wavelength, would scatter the finest octaves.
HWY_NOINLINE void displace(const Displacement& displacement, Batch& batch) {
  const DoubleTag d;
  const Lattice* lattices[] = {&displacement.x, &displacement.y, &displacement.z};
  const Batch unmoved = batch;
  Stations<double, kBatch> stations[3];
#pragma GCC unroll 1
  for (int a = 0; a < 3; ++a) {
    const std::array<Axis, 3> axes = axes_of(*lattices[a]);
    for (int b = 0; b < 3; ++b) locate(b, axes[b], lattices[a]->seed, unmoved.along[b], unmoved.count, stations[b]);
    alignas(64) double shares[kBatch];
    perlin(stations, unmoved.count, shares);
    for (Index i = 0; i < unmoved.count; i += kDoubleLanes) {
      const Doubles move = hn::Load(d, shares + i) * exactly(displacement.metres.x);
      hn::Store(hn::Load(d, batch.along[a] + i) + move, d, batch.along[a] + i);
    }
  }
}

// Outside the template below, where g++ 16 crashes on it.
Frame frame_of(const Pattern& pattern) { return pattern.frame.value_or(Frame{}); }

// Fills a batch with `count` points in the lattices' metres. fetch(i, x, y, z) gives a vector of planet-fixed ones.
HWY_INLINE void enter_noise(const Pattern& pattern, Index count, Batch& batch, auto fetch) {
  const DoubleTag d;
  const Frame frame = frame_of(pattern);
  batch.count = count;
  for (Index i = 0; i < count; i += kDoubleLanes) {
    Doubles x;
    Doubles y;
    Doubles z;
    fetch(i, x, y, z);
    for (int a = 0; a < 3; ++a) {
      hn::Store(x * exactly(frame[a].x) + y * exactly(frame[a].y) + z * exactly(frame[a].z), d, batch.along[a] + i);
    }
  }
  if (pattern.displacement) displace(*pattern.displacement, batch);
  const bool skews = pattern.basis == Basis::simplex;  // Once for all octaves, as their cells are cubes.
  Doubles farthest = exactly(0);
  for (Index i = 0; i < count; i += kDoubleLanes) {
    Doubles along[3];
    for (int a = 0; a < 3; ++a) along[a] = hn::Load(d, batch.along[a] + i);
    if (skews) {
      const Doubles skew = (along[0] + along[1] + along[2]) * exactly(1.0 / 3);
      for (int a = 0; a < 3; ++a) {
        along[a] = along[a] + skew;
        hn::Store(along[a], d, batch.along[a] + i);
      }
    }
    farthest = hn::Max(farthest, hn::Max(hn::Max(hn::Abs(along[0]), hn::Abs(along[1])), hn::Abs(along[2])));
  }
  batch.farthest = hn::GetLane(hn::MaxOfLanes(d, farthest));
}

// The points fill whole vectors.
HWY_NOINLINE void enter_noise(const Pattern& pattern, std::span<const Vec3> points, Batch& batch) {
  static_assert(sizeof(Vec3) == 3 * sizeof(double));
  enter_noise(pattern, std::ssize(points), batch, [&](Index i, Doubles& x, Doubles& y, Doubles& z) HWY_ATTR {
    hn::LoadInterleaved3(DoubleTag(), &points[i].x, x, y, z);
  });
}

// Longitudes, as unit vectors.
struct Meridians {
  alignas(64) double x[kBatch];
  alignas(64) double y[kBatch];
  Index count;  // Fills whole vectors.

  void set(Index wanted, auto longitude) {
    count = whole_vectors(wanted);
    for (Index c = 0; c < count; ++c) {
      const Vec2 direction = maths::direction_degrees(longitude(c));
      x[c] = direction.x;
      y[c] = direction.y;
    }
  }

  HWY_NOINLINE void cross(Vec2 parallel, const Pattern& pattern, Batch& batch) const {
    enter_noise(pattern, count, batch, [&](Index i, Doubles& at_x, Doubles& at_y, Doubles& at_z) HWY_ATTR {
      at_x = hn::Load(DoubleTag(), x + i) * exactly(parallel.x);
      at_y = hn::Load(DoubleTag(), y + i) * exactly(parallel.x);
      at_z = exactly(parallel.y);
    });
  }
};

// Lagrange's cubic through four knots, `t` of the way from the second to the third. Exact where all four are equal.
struct Cubic {
  Floats weights[3];

  HWY_INLINE explicit Cubic(Floats t) {
    const Floats one = all(1.0F);
    const Floats two = all(2.0F);
    weights[0] = t * (t - one) * (t - two) * all(-1.0F / 6);
    weights[1] = (t + one) * t * (t - two) * all(-0.5F);
    weights[2] = (t + one) * t * (t - one) * all(1.0F / 6);
  }
  HWY_INLINE Floats through(Floats a, Floats b, Floats c, Floats d) const {
    return b + ((a - b) * weights[0] + (c - b) * weights[1] + (d - b) * weights[2]);
  }
};

// A strip of rows, for a window so narrow that vectors run down its columns. Such windows come many to a strip.
struct Parallels {
  static constexpr Index kMostRows = 256;

  // Its rows fill whole vectors.
  void move_to(const Grid& to, Index first, Index rows, double spacing) {
    if (to == grid && first == row && rows == count && spacing == knot_spacing) return;
    grid = to;
    row = first;
    count = rows;
    knot_spacing = spacing;
    const Ellipsoid figure = grid.planet.value_or(Ellipsoid{});
    const double south = std::floor(grid.y(row + count - 1) / knot_spacing);
    for (Index r = 0; r < count; ++r) {
      const Vec2 circle = figure.parallel(grid.latitude(row + r));
      from_axis[r] = circle.x;
      z[r] = circle.y;
      const double place = grid.y(row + r) / knot_spacing;
      knot[r] = std::int32_t(std::floor(place) - south);
      fraction[r] = float(place - std::floor(place));
    }
    knots.resize(knot[0] + 4);
    for (Index i = 0; i < std::ssize(knots); ++i) {
      const double y = (south + double(i - 1)) * knot_spacing;
      knots[i] = figure.parallel(grid.mercator ? latitude_of_mercator(y) : y);
    }
  }

  HWY_NOINLINE void cross(Vec2 meridian, const Pattern& pattern, Batch& batch) const {
    enter_noise(pattern, count, batch, [&](Index i, Doubles& at_x, Doubles& at_y, Doubles& at_z) HWY_ATTR {
      at_x = exactly(meridian.x) * hn::Load(DoubleTag(), from_axis + i);
      at_y = exactly(meridian.y) * hn::Load(DoubleTag(), from_axis + i);
      at_z = hn::Load(DoubleTag(), z + i);
    });
  }

  alignas(64) double from_axis[kMostRows];
  alignas(64) double z[kMostRows];
  alignas(64) std::int32_t knot[kMostRows];  // The southernmost of each row's four.
  alignas(64) float fraction[kMostRows];
  std::vector<Vec2> knots;  // Their parallels, from the south.
  Grid grid;
  Index row = 0;
  Index count = 0;
  double knot_spacing = 0;
};

// The broad octaves of a strip of columns, on the four rows of knots about the current row of samples.
class KnotRows {
 public:
  void start(const Plan& plan, const Grid& grid, const Window& strip) {
    const double first = std::floor(grid.x(strip.column) / plan.knot_spacing);
    down_column_ = false;
    count_ = whole_vectors(strip.width);
    for (Index c = 0; c < count_; ++c) {
      const double place = grid.x(strip.column + c) / plan.knot_spacing;
      knot_[c] = std::int32_t(std::floor(place) - first);
      fraction_[c] = float(place - std::floor(place));
    }
    meridians_.set(knot_[count_ - 1] + 4, [&](Index i) { return (first + double(i - 1)) * plan.knot_spacing; });
    std::fill(std::begin(held_), std::end(held_), std::nan(""));
  }

  void move_to(const Plan& plan, const Grid& grid, double y) {
    const double place = y / plan.knot_spacing;
    north_ = float(place - std::floor(place));
    for (int i = 0; i < 4; ++i) {
      const double row = std::floor(place) + i - 1;
      slots_[i] = Index(row) & 3;
      if (held_[slots_[i]] != row) fill(plan, grid, row, slots_[i]);
    }
  }

  // In place of both of those: the same sums in the same order, for one column. Its four columns of knots are one
  // batch.
  void move_down(const Plan& plan, const Parallels& rows, double longitude) {
    down_column_ = true;
    count_ = rows.count;
    const double place = longitude / plan.knot_spacing;
    const Index height = std::ssize(rows.knots);
    std::array<Vec3, kBatch> points{};
    for (Index i = 0; i < 4; ++i) {
      const Vec2 around = maths::direction_degrees((std::floor(place) + double(i - 1)) * plan.knot_spacing);
      for (Index j = 0; j < height; ++j) {
        points[i * height + j] = {around.x * rows.knots[j].x, around.y * rows.knots[j].x, rows.knots[j].y};
      }
    }
    Batch batch;
    enter_noise(plan.pattern, std::span(points).first(whole_vectors(4 * height)), batch);
    find_knots(plan, batch, [&](const float* knots, int octave) HWY_ATTR {
      spread_down(knots, float(place - std::floor(place)), rows, values_[octave][0]);
    });
  }

  void interpolate(int octave, float* HWY_RESTRICT out) const {
    if (down_column_) {
      std::copy_n(values_[octave][0], count_, out);
      return;
    }
    const Cubic cubic(all(north_));
    const auto& rows = values_[octave];
    for (Index c = 0; c < count_; c += kLanes) {
      store(cubic.through(load(rows[slots_[0]] + c), load(rows[slots_[1]] + c), load(rows[slots_[2]] + c),
                          load(rows[slots_[3]] + c)),
            out + c);
    }
  }

 private:
  void fill(const Plan& plan, const Grid& grid, double row, Index slot) {
    held_[slot] = row;
    const double y = row * plan.knot_spacing;
    Batch batch;
    meridians_.cross(grid.planet.value_or(Ellipsoid{}).parallel(grid.mercator ? latitude_of_mercator(y) : y),
                     plan.pattern, batch);
    find_knots(plan, batch, [&](const float* knots, int octave) HWY_ATTR { spread(knots, values_[octave][slot]); });
  }

  // Calls take(knots, octave). A plain sum is interpolated whole, as octave 0.
  static HWY_INLINE void find_knots(const Plan& plan, const Batch& batch, auto take) {
    alignas(64) float knots[kBatch] = {};
    alignas(64) float total[kBatch] = {};
    const bool plain = is_plain_sum(plan.pattern.type);
    for (int k = plan.broad - 1; k >= 0; --k) {  // Faintest first, which rounds least.
      evaluator(plan.pattern)(plan.pattern, plan.octaves[k].lattice, batch, knots);
      if (!plain) take(knots, k);
      for (Index i = 0; plain && i < batch.count; i += kLanes) {
        store(load(total + i) + load(knots + i) * all(plan.octaves[k].amplitude), total + i);
      }
    }
    if (plain) take(total, 0);
  }

  // Knots are further apart than samples, so one vector of them serves a vector of columns.
  void spread(const float* knots, float* HWY_RESTRICT out) const {
    const FloatTag d;
    const hn::RebindToSigned<FloatTag> integers;
    for (Index c = 0; c < count_; c += kLanes) {
      const auto lanes = hn::IndicesFromVec(d, hn::Load(integers, knot_ + c) - hn::Set(integers, knot_[c]));
      Floats near[4];
      for (int i = 0; i < 4; ++i) near[i] = hn::TableLookupLanes(hn::LoadU(d, knots + knot_[c] + i), lanes);
      store(Cubic(load(fraction_ + c)).through(near[0], near[1], near[2], near[3]), out + c);
    }
  }

  static void spread_down(const float* knots, float east, const Parallels& rows, float* HWY_RESTRICT out) {
    const FloatTag d;
    const hn::RebindToSigned<FloatTag> integers;
    const Index height = std::ssize(rows.knots);
    const Cubic across(all(east));
    alignas(64) float line[kBatch / 4 + 2 * kLanes] = {};
    for (Index j = 0; j < height; j += kLanes) {
      Floats near[4];
      for (int i = 0; i < 4; ++i) near[i] = hn::LoadU(d, knots + i * height + j);
      store(across.through(near[0], near[1], near[2], near[3]), line + j);
    }
    for (Index r = 0; r < rows.count; r += kLanes) {
      const std::int32_t south = rows.knot[r + kLanes - 1];
      const auto lanes = hn::IndicesFromVec(d, hn::Load(integers, rows.knot + r) - hn::Set(integers, south));
      Floats near[4];
      for (int i = 0; i < 4; ++i) near[i] = hn::TableLookupLanes(hn::LoadU(d, line + south + i), lanes);
      store(Cubic(load(rows.fraction + r)).through(near[0], near[1], near[2], near[3]), out + r);
    }
  }

  alignas(64) float values_[kMaxOctaves][4][kBatch];
  alignas(64) std::int32_t knot_[kBatch];  // The first of each column's four.
  alignas(64) float fraction_[kBatch];
  Meridians meridians_;
  Index count_;
  double held_[4];  // The row of knots in each slot.
  Index slots_[4];  // From the south.
  float north_;
  bool down_column_;  // Then the first slot of each octave holds a column's values.
};

// Without `knots`, every octave is found at every point. Writes whole vectors.
template <Type Kind>
struct SumSolid {
  static void run(const Plan& plan, const Batch& batch, const KnotRows* knots, float* out) {
    const Index vectors = batch.count / kLanes;
    const int broad = knots != nullptr ? plan.broad : 0;
    const auto evaluate_basis = evaluator(plan.pattern);
    alignas(64) float values[kBatch];
    Sum sums[kBatch / kLanes];
    for (Index v = 0; v < vectors; ++v) sums[v] = empty_sum();
    for (int k = Kind == Type::fbm ? broad : 0; k < plan.count; ++k) {
      const Octave octave = plan.octaves[k];
      if (k < broad) {
        knots->interpolate(k, values);
      } else {
        evaluate_basis(plan.pattern, octave.lattice, batch, values);
      }
      for (Index v = 0; octave.fading && v < vectors; ++v) add_filler<Kind>(sums[v], octave.filler);
      for (Index v = 0; v < vectors; ++v)
        add_scaled<Kind>(sums[v], load(values + v * kLanes) * all(octave.factor) + all(octave.lift), octave);
    }
    if (Kind == Type::fbm && broad > 0) {
      knots->interpolate(0, values);
      for (Index v = 0; v < vectors; ++v) sums[v].total = sums[v].total + load(values + v * kLanes);
    }
    for (Index v = 0; v < vectors; ++v) hn::StoreU(height_of<Kind>(sums[v], plan), FloatTag(), out + v * kLanes);
  }
};

void sum_down_columns(const Plan& plan, const Grid& grid, KnotRows* knots, View out) {
  thread_local const auto workspace = std::make_unique<Parallels>();
  Parallels& rows = *workspace;
  Batch batch;
  alignas(64) float heights[kBatch];
  for (Index top = 0; top < out.height(); top += Parallels::kMostRows) {
    const Index height = std::min(Parallels::kMostRows, out.height() - top);
    rows.move_to(grid, out.window.row + top, whole_vectors(height), plan.knot_spacing);
    batch.count = rows.count;
    for (Index c = 0; c < out.width(); ++c) {
      const double longitude = grid.x(out.window.column + c);
      if (knots != nullptr) knots->move_down(plan, rows, longitude);
      if (plan.broad < plan.count) rows.cross(maths::direction_degrees(longitude), plan.pattern, batch);
      run_for<SumSolid>(plan.pattern.type, plan, batch, knots, &heights[0]);
      for (Index r = 0; r < height; ++r) out(c, top + r) = heights[r];
    }
  }
}

}  // namespace

void space_kernel(const Plan& plan, std::span<const Vec3> points, std::span<float> out) {
  Batch batch;
  const Index whole = std::ssize(out) / kLanes * kLanes;
  for (Index start = 0; start < whole; start += kBatch) {
    enter_noise(plan.pattern, points.subspan(start, std::min(kBatch, whole - start)), batch);
    run_for<SumSolid>(plan.pattern.type, plan, batch, nullptr, &out[start]);
  }
  const Index left = std::ssize(out) - whole;
  if (left == 0) return;
  std::array<Vec3, kLanes> last{};
  std::array<float, kLanes> heights{};
  std::copy_n(&points[whole], left, last.begin());
  enter_noise(plan.pattern, last, batch);
  run_for<SumSolid>(plan.pattern.type, plan, batch, nullptr, heights.data());
  std::copy_n(heights.begin(), left, &out[whole]);
}

void planet_kernel(const Plan& plan, const Grid& grid, View out) {
  thread_local const auto workspace = std::make_unique_for_overwrite<KnotRows>();
  KnotRows* knots = plan.broad > 0 ? workspace.get() : nullptr;
  if (2 * out.width() < kLanes && out.height() > kLanes) return sum_down_columns(plan, grid, knots, out);
  const Ellipsoid figure = grid.planet.value_or(Ellipsoid{});
  const Window& window = out.window;
  Meridians meridians;
  Batch batch;
  for (Index column = window.column; column < window.end_column(); column += kBatch) {
    const Window strip{column, window.row, std::min(kBatch, window.end_column() - column), window.height};
    meridians.set(strip.width, [&](Index c) { return grid.x(column + c); });
    batch.count = meridians.count;
    if (knots != nullptr) knots->start(plan, grid, strip);
    for (Index r = 0; r < strip.height; ++r) {
      if (knots != nullptr) knots->move_to(plan, grid, grid.y(strip.row + r));
      if (plan.broad < plan.count) meridians.cross(figure.parallel(grid.latitude(strip.row + r)), plan.pattern, batch);
      run_for<SumSolid>(plan.pattern.type, plan, batch, knots, out.crop(strip).row(r));
    }
  }
}

}  // namespace esker::noise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace esker::noise {

void sum_in_space(const Plan& plan, std::span<const Vec3> points, std::span<float> out) {
  ESKER_DISPATCH(space_kernel)(plan, points, out);
}

void sum_on_planet(const Plan& plan, const Grid& grid, View out) { ESKER_DISPATCH(planet_kernel)(plan, grid, out); }

}  // namespace esker::noise
#endif
