// Rivers as exact lines on a pyramid of grids, with the lakes that they feed. Level 0 is the coarsest, and each later
// one has cells half as large: its sample 2i is the sample i of the level before.
#pragma once

#include <optional>
#include <tuple>
#include <vector>

#include "core/grid.h"
#include "core/progress.h"
#include "core/raster.h"
#include "hydrology/cube.h"

namespace esker::hydrology {

// A column or row in fixed point, so that moving a line by whole cells rounds nothing.
using Fixed = std::int64_t;
inline constexpr int kFixedBits = 14;
inline constexpr Fixed kFixedCell = Fixed(1) << kFixedBits;

// A tie goes to the even one, which is the same one when a planet's face is turned.
inline Index nearest_index(Fixed place) {
  return (place + kFixedCell / 2 - 1 + (place >> kFixedBits & 1)) >> kFixedBits;
}
inline float in_cells(Fixed distance) { return float(distance) * (1.0F / kFixedCell); }

// A place on a river. Finer levels move it by under a cell in all, and turn its heading. Its height stays for
// ever, as does its area, unless it is a source.
struct StreamNode {
  Fixed column = 0;
  Fixed row = 0;
  double surface = 0;  // The water's height in metres, which falls downstream. A mouth's lies under its sea or lake.
  float area = 0;      // Square kilometres drained, which never fall downstream.
  float east = 0;      // The way that the water runs, as a unit vector.
  float south = 0;
  float floor = 0;   // Half the width of the valley floor, in metres.
  float bank = 0;    // How far that floor lies above the water.
  float bends = 0;   // Meanders from the mouth to here.
  float runoff = 1;  // What each square kilometre of `area` yields, as a multiple of the usual.
  // Metres by which it has cut into that floor, past `bank`. The trench is too sharp for the ground, which lacks it.
  float incision = 0;

  // Where the ground has the water. It too falls downstream.
  double uncut() const { return surface + incision; }
  Site site() const { return {nearest_index(column), nearest_index(row)}; }
  // What a river with as wide a bed drains under the usual rain. Floods keep a desert's beds open.
  float size() const { return area * std::max(runoff, 0.15F); }
  // Otherwise it is a dry wash.
  bool flows() const { return runoff >= 0.5F || area * runoff >= 0.25F; }
};

inline StreamNode moved(StreamNode node, const Motion& motion) {
  const Site place = motion.turned({node.column, node.row});
  node.column = place.column + motion.shift.column * kFixedCell;
  node.row = place.row + motion.shift.row * kFixedCell;
  if (!motion.turns()) return node;
  const auto cosine = float(motion.east.column);
  const auto sine = float(motion.east.row);
  std::tie(node.east, node.south) =
      std::pair(node.east * cosine - node.south * sine, node.east * sine + node.south * cosine);
  return node;
}

// Shorter than a cell along each axis. It has its own copy of both ends, so it can be refined alone. The next segment
// downstream starts where this one ends; at a mouth, none does.
struct Segment {
  StreamNode from;
  StreamNode to;
  float gain = 0;  // Square kilometres that join it on the way.
};

inline Segment moved(const Segment& segment, const Motion& motion) {
  return {moved(segment.from, motion), moved(segment.to, motion), segment.gain};
}

// Metres, for a river that drains this many square kilometres (after Leopold & Maddock 1953).
inline constexpr float kUsualWidth = 2.2F;
inline float river_width(float area) { return kUsualWidth * std::sqrt(area); }

// In place of a water level where there is no sea or lake.
inline constexpr float kDry = -1e30F;

// Safe from many threads. No result depends on what has been asked before.
class Drainage {
 public:
  virtual ~Drainage() = default;

  // Its level, or kDry.
  virtual float sea() const = 0;
  // Any window of it may be asked for. If the world wraps, so does this.
  virtual Grid grid(int level) const = 0;
  // On a planet, that grid is the plane of this cube's faces, and its metres are true within a quarter.
  virtual std::optional<Cube> cube(int level) const = 0;
  // The coarsest level that is about as fine as `grid`, or else the finest. None if an endless world's first level is
  // much finer than that: such a grid shows no erosion.
  virtual std::optional<int> level_for(const Grid& grid) const = 0;
  virtual Raster ground(int level, const Window& window, const Progress& progress) const = 0;
  // A lake's level on its bed; elsewhere the sea's, or kDry.
  virtual Raster still_water(int level, const Window& window, const Progress& progress) const = 0;
  // Those whose area or size is `least_area` or more, and whose upper end is nearest to a sample of `window`.
  virtual std::vector<Segment> segments(int level, const Window& window, float least_area,
                                        const Progress& progress) const = 0;
};

}  // namespace esker::hydrology
