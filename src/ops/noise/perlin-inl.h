// Perlin's gradient noise (2002), in stages that a grid can share among its samples. Points use the same stages.
#if defined(ESKER_NOISE_PERLIN_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ESKER_NOISE_PERLIN_INL
#undef ESKER_NOISE_PERLIN_INL
#else
#define ESKER_NOISE_PERLIN_INL
#endif

#include "ops/noise/lattice-inl.h"

HWY_BEFORE_NAMESPACE();
namespace esker::noise::HWY_NAMESPACE {

// Brings the extremes of a few thousand cells to about 1.
inline constexpr float kPerlinScale = 1.36F;
// Gradients alone put more of the slope along the axes than the diagonals, and shaded relief shows it as a weave.
// So each lattice point also has a random twist, a term in x y, and this much of it evens the directions out.
inline constexpr float kTwist = 1.5F;

HWY_INLINE Floats ease(Floats t) { return t * t * t * (t * (t * all(6.0F) - all(15.0F)) + all(10.0F)); }

// All that depends on x alone: the lattice columns on each side, and the weights of their gradients' two parts.
struct ColumnTerms {
  Words west;
  Words east;
  Floats west_x;
  Floats east_x;
  Floats west_y;
  Floats east_y;
};
HWY_INLINE ColumnTerms column_terms(const Keys& keys, Words cell, Floats fraction) {
  const Floats scale = all(kPerlinScale * kHashUnit);
  const Floats east = ease(fraction) * scale;
  const Floats west = scale - east;
  const Words key = keys.of(cell);
  return {key, keys.after(key), west * fraction, east * (fraction - all(1.0F)), west, east};
}

// A straight line in y, counted in cells.
struct Line {
  Floats value;
  Floats slope;
};

// The noise and its slope where a column crosses a lattice row.
HWY_INLINE Line crossing(const ColumnTerms& column, Words row_key) {
  const Words west_hash = hash(column.west, row_key);
  const Words east_hash = hash(column.east, row_key);
  const RandomVector west = vector_from(west_hash);
  const RandomVector east = vector_from(east_hash);
  const Floats twist = number_from(hn::ShiftLeft<20>(west_hash)) * column.west_x +
                       number_from(hn::ShiftLeft<20>(east_hash)) * column.east_x;
  return {west.x * column.west_x + east.x * column.east_x,
          west.y * column.west_y + east.y * column.east_y + twist * all(kTwist)};
}

// A column from one lattice row to the next: the southern row's line, and what turns it into the northern row's.
struct Segment {
  Line south;
  Line change;
};
HWY_INLINE Segment segment_between(const Line& south, const Line& north) {
  return {south, {north.value - north.slope - south.value, north.slope - south.slope}};
}

HWY_INLINE Floats along(const Segment& segment, Floats fraction, Floats eased) {
  return (segment.south.value + segment.south.slope * fraction) +
         (segment.change.value + segment.change.slope * fraction) * eased;
}

}  // namespace esker::noise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
