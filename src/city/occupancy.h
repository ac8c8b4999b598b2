// The ground that a town's roads and buildings have taken.
#pragma once

#include "city/buckets.h"
#include "city/building.h"
#include "city/outline.h"

namespace esker::city {

class Occupancy {
 public:
  explicit Occupancy(double radius) : buckets_(radius) {}

  void add_road(Vec2 from, Vec2 to, double half_width) {
    const Vec2 along = (to - from) * (half_width / length(to - from));
    const Vec2 aside = left_of(along);
    add({{{from - along - aside}, {to + along - aside}, {to + along + aside}, {from - along + aside}}, kRoad});
  }

  // Takes the ground under a footprint, if it is free. Buildings of one `row` may touch, and others keep apart.
  bool claim(const Polygon& footprint, Index row) {
    constexpr double kGap = 1;  // Metres.
    std::vector<Piece> pieces(footprint.triangles.size() / 3);
    bool free = true;
    for (std::size_t t = 0; t < pieces.size() && free; ++t) {
      const auto corner = [&](std::size_t i) { return Corner{footprint.corners[footprint.triangles[3 * t + i]]}; };
      const Piece& piece = pieces[t] = {{corner(0), corner(1), corner(2)}, row};
      buckets_.around(middle_of(piece.outline), reach_of(piece.outline) + kGap, [&](std::size_t i) {
        const Piece& other = pieces_[i];
        const double gap = other.row == row ? 0 : kGap;
        free = free && (parts(piece.outline, other.outline, gap) || parts(other.outline, piece.outline, gap));
      });
    }
    if (!free) return false;
    for (Piece& piece : pieces) add(std::move(piece));
    return true;
  }

 private:
  static constexpr Index kRoad = -1;

  struct Piece {
    Outline outline;
    Index row = 0;
  };

  static double reach_of(const Outline& outline) {
    const Vec2 middle = middle_of(outline);
    double reach = 0;
    for (const Corner& corner : outline) reach = std::max(reach, length(corner.at - middle));
    return reach;
  }

  // Whether all of `other` lies `gap` or more outside one edge: the separating axis test.
  static bool parts(const Outline& outline, const Outline& other, double gap) {
    for (std::size_t i = 0; i < outline.size(); ++i) {
      const Vec2 inward = left_of(heading_of(outline, i));
      if (span_along(other, inward).high + gap <= dot(outline[i].at, inward)) return true;
    }
    return false;
  }

  void add(Piece piece) {
    buckets_.add(pieces_.size(), middle_of(piece.outline), reach_of(piece.outline));
    pieces_.push_back(std::move(piece));
  }

  Buckets buckets_;
  std::vector<Piece> pieces_;
};

}  // namespace esker::city
