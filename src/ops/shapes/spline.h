// A smooth curve through points, measured along its length.
#pragma once

#include "ops/shapes/polyline.h"

namespace esker::shapes {

// Cubic pieces that pass each knot midway between its two chords, at a speed of one chord a piece. A Catmull-Rom
// spline slows down at a sharp turn, which pinches a hairpin to less than the width of its road.
class Spline {
 public:
  // `knots` are as a Polyline's points.
  Spline(const std::vector<Vec2>& knots, bool closed);

  const Polyline& line() const { return line_; }
  double length() const { return joints_.back().station; }
  // A station is metres along the curve.
  double station_of(std::size_t knot) const { return knot_stations_[knot]; }
  Vec2 position_at(double station) const;
  // The station that is abreast of `position`, given the nearest place on one of the line's segments.
  double station_abreast(Vec2 position, Index segment, double share) const;

 private:
  struct Joint {
    double station = 0;
    Vec2 tangent;
    double curvature = 0;  // Per metre, positive to the left.
  };

  void measure_joints();

  Polyline line_;
  std::vector<Joint> joints_;
  std::vector<double> knot_stations_;
};

}  // namespace esker::shapes
