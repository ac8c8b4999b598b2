// A map of the sphere onto the six faces of a cube, for lattices that have no pole.
//
// It is the conformal map (Rančić, Purser & Mesinger 1996), but within 35° of a corner, where that one would shrink
// without limit, it is stretched outward. So it has no kink at an edge, a square cell is never over 1.36 times as
// long as it is wide, and its sides are within 25% of the mean.
#pragma once

#include <array>

#include "core/space.h"

namespace esker::cube_sphere {

inline constexpr int kFaces = 6;

// Unit vectors along the planet's axes.
struct Axes {
  Vec3 out;
  Vec3 across;  // The way that columns count,
  Vec3 down;    // and rows.
};

// Four round the equator from longitude 0 eastward, then north and south.
inline constexpr std::array<Axes, kFaces> kAxes{{{{1, 0, 0}, {0, 1, 0}, {0, 0, -1}},
                                                 {{0, 1, 0}, {-1, 0, 0}, {0, 0, -1}},
                                                 {{-1, 0, 0}, {0, -1, 0}, {0, 0, -1}},
                                                 {{0, -1, 0}, {1, 0, 0}, {0, 0, -1}},
                                                 {{0, 0, 1}, {0, 1, 0}, {1, 0, 0}},
                                                 {{0, 0, -1}, {0, 1, 0}, {-1, 0, 0}}}};

// The side of a square that is as large as a face, on a sphere of radius 1.
inline constexpr double kSide = 1.4472025091165353;

struct Point {
  int face = 0;
  Vec2 at;  // Across and down the face, each from 0 to 1.
};

int face_of(Vec3 direction);
// `direction` has length 1.
Point point_of(Vec3 direction);
// It iterates, and takes about 15 times as long.
Vec3 direction_of(const Point& point);

}  // namespace esker::cube_sphere
