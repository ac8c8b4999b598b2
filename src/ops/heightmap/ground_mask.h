// Which samples of a file are its ground, held as runs along each row, so that memory follows the outline's length.
#pragma once

#include <functional>

#include "core/heightmap.h"

namespace esker::ops {

// Places are fractional columns and rows.
class GroundMask {
 public:
  // The samples for which `read` gives over a half. It is asked for bands of whole rows.
  GroundMask(Index columns, Index rows, const std::function<void(View)>& read);

  // All but its collar: the voids that are joined to its edge.
  GroundMask with_holes_filled() const;

  // Writes 1 or 0, in any window.
  void read(View out) const;
  // Whether the samples on all sides of a place are ground.
  bool holds(Vec2 place) const;
  // To the nearest ground, or else `most`. It is in the unit of `cell`, the distance between samples.
  double distance(Vec2 place, Vec2 cell, double most) const;

 private:
  struct Run {
    Index first = 0;
    Index last = 0;
  };
  using Row = std::vector<Run>;

  // The first that ends at or after `column`.
  static Row::const_iterator run_from(const Row& row, double column);
  Row gaps_in(const Row& row) const;

  Index columns_;
  std::vector<Row> rows_;
};

}  // namespace esker::ops
