// A file in degrees that covers a whole planet.
#pragma once

#include "engine/op.h"
#include "ops/heightmap/pyramid.h"

namespace esker::planet {

// How samples that span `extent`, in degrees, join up: round the planet, and then over either pole.
// Columns that only repeat the first ones are left out.
Pyramid::Shape shape_in_degrees(const Extent& extent, Index columns, Index rows);

// From 0 up to 360. Longitudes a whole turn apart give the same bits.
double degrees_east_of(double west, double longitude);

// Draws the ground near a pole to one height, which a row of samples round it need not agree on.
struct Pole {
  double latitude = 90;
  double reach = 1;  // Degrees.
  double height = 0;
  double spread = 0;  // The most that the nearest row differs from `height`.

  // From the row nearest to it, which is `half_rows` of `cell` degrees away.
  static Pole of(double latitude, std::span<const float> nearest, Index half_rows, double cell);

  bool reaches(double at_latitude) const { return std::abs(at_latitude - latitude) < reach * (1 - 1e-9); }
  // `open` is the file's own height there, and `open_at_pole` where that meridian would meet the pole.
  float close(double at_latitude, float open, float open_at_pole) const;
  // What closing adds to the detail that `spacing` degrees leave out.
  double error_bound(double at_latitude, double spacing) const;
};

class GlobalMap {
 public:
  // `shape` wraps, and has both poles.
  GlobalMap(const Extent& extent, const Pyramid::Shape& shape, const Pyramid::Source& source);

  void apply(const Block& block) const;
  void error_bound(const Block& block) const;

 private:
  struct Lines {
    std::vector<double> columns;
    std::vector<Index> laps;
    std::vector<double> rows;
    Vec2 spacing;
  };
  Lines lines_of(const Block& block) const;

  Vec2 north_west_;
  Vec2 cell_;
  Pyramid pyramid_;
  std::vector<Pole> poles_;
};

// Those that `shape` reaches. Its rows are `cell` degrees apart.
std::vector<Pole> poles_of(const Pyramid::Shape& shape, double cell, const Pyramid::Source& source);

}  // namespace esker::planet
