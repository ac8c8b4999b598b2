// The samples of a cube sphere, as windows of one plane. Its six faces lie far apart in a row there, and each has
// samples on all four edges. A window that runs past a face's edge goes on over the next face, unfolded.
#pragma once

#include <vector>

#include "core/cube_sphere.h"

namespace esker::hydrology {

// A sample of a lattice, or a step between two.
struct Site {
  Index column = 0;
  Index row = 0;

  friend bool operator==(Site, Site) = default;
  friend Site operator+(Site a, Site b) { return {a.column + b.column, a.row + b.row}; }
  friend Site operator-(Site a, Site b) { return {a.column - b.column, a.row - b.row}; }
};

// Quarter turns about (0, 0), then a shift.
struct Motion {
  Site east{1, 0};  // What a step east becomes.
  Site shift;

  bool turns() const { return east.column != 1; }
  Site turned(Site step) const {
    return {step.column * east.column - step.row * east.row, step.column * east.row + step.row * east.column};
  }
  Site operator()(Site site) const { return turned(site) + shift; }
  Window operator()(const Window& window) const;
  Motion inverse() const;
};

// Part of a window, and what takes it to where its samples are kept.
struct Sheet {
  Window part;
  Motion home;
};

struct Cube {
  Index side = 0;  // Cells along a face. It is even.

  Window face(int number) const { return {4 * side * number, 0, side + 1, side + 1}; }
  // The face that a column is on, or has run past. It may be up to `side` past.
  int face_at(Index column) const { return int((column + 3 * side / 2) / (4 * side)); }

  // A sample on an edge is kept by the first face that has it. Three faces meet at a corner, which leaves a quarter of
  // the plane over: it continues the face beside it to the east or west, so one face shows twice there.
  Motion way_home(Site site) const;
  std::vector<Sheet> sheets(const Window& window) const;
  // The site itself or, if its sample shows twice, the other site of the same face's plane that shows it.
  Site original(Site site) const;
  // Cells from the nearest corner along the farther axis, which is the same from every face.
  Index from_corner(Site site) const;

  // From a fractional column and row, and back.
  Vec3 direction_at(Vec2 place) const;
  Vec2 place_of(const cube_sphere::Point& point) const {
    return {double(face(point.face).column) + point.at.x * double(side), point.at.y * double(side)};
  }
};

}  // namespace esker::hydrology
