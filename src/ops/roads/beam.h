// Rations a best-first search, so that its work grows with the length of the way and not with the area round it. States
// are banded by the cost that they have left, and only so many of each band are tried. The rest are held back until the
// search is stuck, so none is lost. The bands nearest the end are then rationed by place instead: a band's cheapest
// states all lie in the dead end, and would take any room that it was given.
#pragma once

#include <unordered_map>
#include <vector>

#include "core/geometry.h"

namespace esker::roads {

class Beam {
 public:
  // `whole` is the cost that is left at the start, and `stride` about the least of one step.
  Beam(double whole, double stride);

  // Keeps the state for later, if there is no room for it. States of about one place and heading share a `plot`.
  bool holds_back(std::int32_t state, double left, std::uint64_t plot);
  // Of a state that is tried.
  void count(double left, std::uint64_t plot);
  bool holds_any() const { return held_ > 0; }
  // Makes room in the bands nearest the end, and gives back their states. The longer the search has been stuck, the
  // more bands that takes in.
  std::vector<std::int32_t> widen();

 private:
  struct Band {
    Index room = 0;
    Index tried = 0;
    Index plot_room = 0;  // In each plot, once it is full.
    std::vector<std::int32_t> held;
  };

  std::size_t band_of(double left);

  double width_;  // Of a band.
  std::vector<Band> bands_;
  std::unordered_map<std::uint64_t, Index> plots_;  // How many of each one's states have been tried.
  std::size_t held_ = 0;
  std::size_t front_;             // The lowest band that has been tried.
  std::size_t stuck_ = SIZE_MAX;  // What that was at the last widening.
  std::size_t span_ = 0;          // Bands that were widened then.
};

}  // namespace esker::roads
