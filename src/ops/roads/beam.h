// Rations a best-first search, so that its work grows with the length of the way and not with the area round it. States
// are banded by the cost that they have left, and only so many of each band are tried. The rest are held back until the
// search is stuck, so none is lost.
#pragma once

#include <vector>

#include "core/geometry.h"

namespace esker::roads {

class Beam {
 public:
  // `whole` is the cost that is left at the start, and `stride` about the least of one step.
  Beam(double whole, double stride);

  // Keeps the state for later, if its band is full.
  bool holds_back(std::int32_t state, double left);
  // Of a state that is tried.
  void count(double left);
  bool holds_any() const { return held_ > 0; }
  // Makes room in the bands nearest the end, and gives back their states. The longer the search has been stuck, the
  // more bands that takes in.
  std::vector<std::int32_t> widen();

 private:
  struct Band {
    Index room = 0;
    Index tried = 0;
    std::vector<std::int32_t> held;
  };

  std::size_t band_of(double left);

  double width_;  // Of a band.
  Index room_;    // In each, at first.
  std::vector<Band> bands_;
  std::size_t held_ = 0;
  std::size_t front_ = SIZE_MAX;  // The lowest band that has been tried.
  std::size_t stuck_ = SIZE_MAX;  // What that was at the last widening.
  std::size_t span_ = 0;          // Bands that were widened then.
};

}  // namespace esker::roads
