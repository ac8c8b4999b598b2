#include "hydrology/cube.h"

namespace esker::hydrology {

using cube_sphere::Axes;
using cube_sphere::kAxes;

namespace {

// From the middle of the site's face.
Site centred(const Cube& cube, Site site) {
  return site - Site{cube.face(cube.face_at(site.column)).column + cube.side / 2, cube.side / 2};
}

// Unfolds over an edge, if `place` is past one. `along` is the axis that it counts on.
void cross_edge(Index half, Index& place, Vec3& along, Vec3& out) {
  const double sign = place < 0 ? -1 : 1;
  const Vec3 next = along * sign;
  along = out * -sign;
  out = next;
  place -= Index(sign) * 2 * half;
}

}  // namespace

Window Motion::operator()(const Window& window) const {
  const Site a = (*this)(Site{window.column, window.row});
  const Site b = (*this)(Site{window.end_column() - 1, window.end_row() - 1});
  return enclosing({a.column, a.row, 1, 1}, {b.column, b.row, 1, 1});
}

Motion Motion::inverse() const {
  Motion back{{east.column, -east.row}};
  back.shift = Site() - back.turned(shift);
  return back;
}

Motion Cube::way_home(Site site) const {
  const Index half = side / 2;
  auto [x, y] = centred(*this, site);
  if (std::max(std::abs(x), std::abs(y)) < half) return {};
  Axes axes = kAxes[face_at(site.column)];
  if (std::abs(x) > half) cross_edge(half, x, axes.across, axes.out);
  if (std::abs(y) > half) cross_edge(half, y, axes.down, axes.out);
  const Vec3 point = axes.out * double(half) + axes.across * double(x) + axes.down * double(y);
  int owner = 0;
  while (dot(point, kAxes[owner].out) != double(half)) ++owner;
  const Axes& own = kAxes[owner];
  if (dot(own.out, axes.across) != 0) {
    cross_edge(half, x, axes.across, axes.out);
  } else if (dot(own.out, axes.down) != 0) {
    cross_edge(half, y, axes.down, axes.out);
  }
  Motion motion{{Index(dot(axes.across, own.across)), Index(dot(axes.across, own.down))}};
  const Site home{face(owner).column + half + Index(dot(point, own.across)), half + Index(dot(point, own.down))};
  motion.shift = home - motion.turned(site);
  return motion;
}

std::vector<Sheet> Cube::sheets(const Window& window) const {
  const Index west = face(face_at(window.column)).column;
  const std::array<Index, 6> cuts{-side, 0, 1, side, side + 1, 2 * side + 1};
  std::vector<Sheet> all;
  for (std::size_t r = 0; r + 1 < cuts.size(); ++r) {
    for (std::size_t c = 0; c + 1 < cuts.size(); ++c) {
      const Window part = overlap(window, {west + cuts[c], cuts[r], cuts[c + 1] - cuts[c], cuts[r + 1] - cuts[r]});
      if (!part.empty()) all.push_back({part, way_home({part.column, part.row})});
    }
  }
  return all;
}

Site Cube::original(Site site) const {
  const auto [x, y] = centred(*this, site);
  const Index past_side = std::abs(x) - side / 2;
  const Index past_top = std::abs(y) - side / 2;
  if (past_side < 0 || past_top <= 0) return site;
  // A quarter turn about the corner.
  const Site moved = past_side == 0 ? Site{past_top, 0} : Site{-past_top, past_side};
  return site + Site{(moved.column - past_side) * (x < 0 ? -1 : 1), (moved.row - past_top) * (y < 0 ? -1 : 1)};
}

Index Cube::from_corner(Site site) const {
  const auto [x, y] = centred(*this, site);
  return std::max(std::abs(std::abs(x) - side / 2), std::abs(std::abs(y) - side / 2));
}

Vec3 Cube::direction_at(Vec2 place) const {
  const Index west = face(face_at(Index(place.x))).column;
  const auto beside = [this](double own) { return own < 0 ? -1 : (own > double(side) ? side + 1 : 1); };
  const Site near{west + beside(place.x - double(west)), beside(place.y)};
  const Motion home = way_home(near);
  const Vec2 east{double(home.east.column), double(home.east.row)};
  const int number = face_at(home(near).column);
  const Site shift = home.shift - Site{face(number).column, 0};
  const Vec2 own = east * place.x + Vec2{-east.y, east.x} * place.y + Vec2{double(shift.column), double(shift.row)};
  return cube_sphere::direction_of({number, own * (1 / double(side))});
}

}  // namespace esker::hydrology
