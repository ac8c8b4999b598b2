// Carves rivers into any block, as sharply as its grid allows.
#pragma once

#include "engine/op.h"
#include "hydrology/lake_map.h"
#include "hydrology/river.h"

namespace esker::ops {

class Beds {
 public:
  using LakeMap = hydrology::LakeMap;
  using River = hydrology::River;
  using RiverPoint = hydrology::RiverPoint;

  // The rivers were traced on `grid`. `sea` is its level, or minus infinity.
  Beds(const Grid& grid, float sea, LakeMap lakes, std::vector<River> rivers);

  const std::vector<River>& rivers() const { return rivers_; }
  std::size_t bytes() const;
  // Writes the ground; for output 1, the depth of water on it; for output 2, 1 where that is a lake or the sea.
  void carve(const Block& block) const;
  // For the hook of that name: a bed narrower than the grid can draw is shown too shallow.
  void error_bound(const Block& block) const;

 private:
  // A few segments of one river, with the box that holds their banks.
  struct Stretch {
    std::size_t river = 0;
    std::size_t first = 0;
    std::size_t last = 0;
    Range x;
    Range y;
  };
  struct Sample;
  struct Place;

  std::vector<Sample> samples_of(const Block& block) const;
  double bank_width(const RiverPoint& point) const;
  void cut(const Block& block, const RiverPoint& from, const RiverPoint& to, const Place& place,
           std::span<Sample> samples) const;

  Grid grid_;
  float sea_;
  LakeMap lakes_;
  std::vector<River> rivers_;
  std::vector<Stretch> stretches_;
};

}  // namespace esker::ops
