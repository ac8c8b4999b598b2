// What a level of physical erosion holds, over one window of it.
#pragma once

#include <array>

#include "hydrology/drainage.h"
#include "ops/erode/physical/lattice.h"

namespace esker::erosion::physical {

struct Patch {
  Window window;
  Plane height;
  Plane steepness;
  Plane rock;     // Octaves by which hillsides are longer than usual.
  Plane floor;    // Metres inside the edge of a valley floor; negative outside.
  Plane channel;  // The same for a river's water.
  Plane ceiling;  // Ridges flatten toward it, so they stand about as high as the input's summits.
  Plane guide;    // As much of the input as `height` has taken in. Empty on levels that take in no more.
  Plane still;    // A lake's level on its bed; elsewhere the sea's, or kDry. Empty if there is no lake.
  Plane runoff;   // See StreamNode. Empty if it is 1 everywhere.
  std::vector<Segment> segments;  // Those that start in the window.

  static constexpr std::array kPlanes{&Patch::height,  &Patch::steepness, &Patch::rock,  &Patch::floor, &Patch::channel,
                                      &Patch::ceiling, &Patch::guide,     &Patch::still, &Patch::runoff};

  Shape shape() const { return shape_of(window); }
  // The nearest, or -1 if that is outside.
  Cell cell_of(const StreamNode& node) const {
    const Index c = nearest_index(node.column) - window.column;
    const Index r = nearest_index(node.row) - window.row;
    return c >= 0 && r >= 0 && c < window.width && r < window.height ? Cell(r * window.width + c) : -1;
  }
  std::size_t bytes() const;
};

inline bool starts_in(const Segment& segment, const Window& window) {
  return window.contains({nearest_index(segment.from.column), nearest_index(segment.from.row), 1, 1});
}

// An order of nearby nodes, lowest first, that is the same however a window is turned.
inline auto rank_of(const StreamNode& node) {
  const Fixed east = node.column - nearest_index(node.column) * kFixedCell;
  const Fixed south = node.row - nearest_index(node.row) * kFixedCell;
  return std::tuple(node.surface, node.area, node.bends, east * east + south * south, node.floor, node.column,
                    node.row);
}

// `plane` covers `window`, which holds `part`. An empty plane stays so.
Plane cropped(const Plane& plane, const Window& window, const Window& part);
// `sea` is its level, or kDry.
Patch cropped(const Patch& patch, const Window& part, float sea);

using Tiles = TiledBake<Patch>::Tiles;

// One plane of a window, from the tiles that Lattice::pieces names. Past the domain, its edge carries on. A tile that
// lacks the plane gives `absent`.
void stitch(const Lattice& lattice, int level, const Tiles& tiles, Plane Patch::*plane, float absent, View out);
std::vector<Segment> stitch_segments(const Lattice& lattice, int level, const Tiles& tiles, const Window& window,
                                     float least_area = 0);
Patch stitch(const Lattice& lattice, int level, const Tiles& tiles, const Window& window, float sea);

inline View view_of(Plane& plane, const Window& window) { return {plane.data(), window.width, window}; }
inline ConstView view_of(const Plane& plane, const Window& window) { return {plane.data(), window.width, window}; }

}  // namespace esker::erosion::physical
