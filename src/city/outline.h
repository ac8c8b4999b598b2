// Convex pieces of a town's plan, and the straight cuts that make them.
#pragma once

#include <vector>

#include "core/geometry.h"

namespace esker::city {

struct Corner {
  Vec2 at;
  double street = 0;  // Half the width of the street along the edge that starts here.
};

// Convex and counter-clockwise, or empty.
using Outline = std::vector<Corner>;

inline Vec2 left_of(Vec2 direction) { return {-direction.y, direction.x}; }

// A unit vector turned by the angle of another.
inline Vec2 turned(Vec2 direction, Vec2 by) { return direction * by.x + left_of(direction) * by.y; }

inline Vec2 edge_of(const Outline& outline, std::size_t i) {
  return outline[(i + 1) % outline.size()].at - outline[i].at;
}

inline Vec2 heading_of(const Outline& outline, std::size_t i) {
  const Vec2 edge = edge_of(outline, i);
  return edge * (1 / length(edge));
}

inline std::size_t longest_edge(const Outline& outline) {
  std::size_t longest = 0;
  for (std::size_t i = 1; i < outline.size(); ++i) {
    if (length(edge_of(outline, i)) > length(edge_of(outline, longest))) longest = i;
  }
  return longest;
}

inline Range span_along(const Outline& outline, Vec2 direction) {
  Range span;
  for (const Corner& corner : outline) span.include({dot(corner.at, direction), dot(corner.at, direction)});
  return span;
}

// The mean of its corners.
inline Vec2 middle_of(const Outline& outline) {
  Vec2 sum;
  for (const Corner& corner : outline) sum = sum + corner.at;
  return sum * (1 / double(outline.size()));
}

inline double area_of(const Outline& outline) {
  double twice = 0;
  for (std::size_t i = 1; i < outline.size(); ++i) twice += cross(outline[i].at - outline[0].at, edge_of(outline, i));
  return twice / 2;
}

// Whether a point is inside, and at least `margin` from each edge.
inline bool holds(const Outline& outline, Vec2 point, double margin = 0) {
  for (std::size_t i = 0; i < outline.size(); ++i) {
    const Vec2 edge = edge_of(outline, i);
    if (cross(edge, point - outline[i].at) < margin * length(edge)) return false;
  }
  return !outline.empty();
}

// The part where dot(point, direction) is at least `from`, with no edge under a millimetre (Sutherland & Hodgman 1974).
inline Outline beyond(const Outline& outline, Vec2 direction, double from, double street = 0) {
  constexpr double kShortest = 1e-3;
  Outline part;
  part.reserve(outline.size() + 1);
  const auto add = [&](Corner corner) {
    if (!part.empty() && length(corner.at - part.back().at) < kShortest) part.pop_back();
    part.push_back(corner);
  };
  for (std::size_t i = 0; i < outline.size(); ++i) {
    const double here = dot(outline[i].at, direction) - from;
    const double next = dot(outline[(i + 1) % outline.size()].at, direction) - from;
    if (here >= 0) add(outline[i]);
    if ((here >= 0) != (next >= 0)) {
      add({outline[i].at + edge_of(outline, i) * (here / (here - next)), here >= 0 ? street : outline[i].street});
    }
  }
  if (part.size() > 1 && length(part.back().at - part[0].at) < kShortest) part.pop_back();
  if (part.size() < 3) part.clear();
  return part;
}

// The part where it is at most `to`.
inline Outline short_of(const Outline& outline, Vec2 direction, double to, double street = 0) {
  return beyond(outline, direction * -1, -to, street);
}

}  // namespace esker::city
