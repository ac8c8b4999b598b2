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

// From 0 to `top`.
HWY_INLINE Floats ease(Floats t, float top = 1) {
  return t * t * t * (t * (t * all(6 * top) - all(15 * top)) + all(10 * top));
}

// What a lattice point holds, in the units of number_from.
struct Corner {
  RandomVector gradient;
  Floats twist;
};
HWY_INLINE Corner corner_from(Words hashed) {
  return {vector_from(hashed), number_from(hn::ShiftLeft<20>(hashed)) * all(kTwist)};
}

// All that depends on x within the cell: the weights of the gradients' two parts, on each side.
struct ColumnWeights {
  Floats west_x;
  Floats east_x;
  Floats west_y;
  Floats east_y;
};
// The noise comes out times `factor`.
HWY_INLINE ColumnWeights column_weights(Floats fraction, float factor) {
  const float scale = factor * (kPerlinScale * kHashUnit);
  const Floats east = ease(fraction, scale);
  const Floats west = all(scale) - east;
  return {west * fraction, east * (fraction - all(1.0F)), west, east};
}

// A straight line in y, counted in cells.
struct Line {
  Floats value;
  Floats slope;
};

// The noise and its slope where a column crosses a lattice row.
HWY_INLINE Line crossing(const ColumnWeights& column, const Corner& west, const Corner& east) {
  const Floats twist = west.twist * column.west_x + east.twist * column.east_x;
  return {west.gradient.x * column.west_x + east.gradient.x * column.east_x,
          west.gradient.y * column.west_y + east.gradient.y * column.east_y + twist};
}

// A column from one lattice row to the next: the southern row's line, and what turns it into the northern row's.
struct Segment {
  Line south;
  Line change;
};
HWY_INLINE Segment segment_between(const Line& south, const Line& north, float lift) {
  return {{south.value + all(lift), south.slope}, {north.value - north.slope - south.value, north.slope - south.slope}};
}

// All that depends on y within the cell.
struct RowWeights {
  Floats fraction;
  Floats eased;
  Floats product;
};
HWY_INLINE RowWeights row_weights(Floats fraction) {
  const Floats eased = ease(fraction);
  return {fraction, eased, fraction * eased};
}

// Horner's form has as many operations, but more of them wait on each other.
HWY_INLINE Floats along(const Segment& segment, const RowWeights& row) {
  return (segment.south.value + segment.south.slope * row.fraction) +
         (segment.change.value * row.eased + segment.change.slope * row.product);
}

}  // namespace esker::noise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
