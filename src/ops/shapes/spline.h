// A smooth curve through points, measured along its length.
#pragma once

#include "ops/shapes/polyline.h"

namespace esker::shapes {

// Cubic pieces that pass each knot midway between its two chords, at a speed of one chord a piece. A Catmull-Rom
// spline slows down at a sharp turn, which pinches a hairpin to less than the width of its road.
class Spline {
 public:
  // `knots` are places, and otherwise as a Polyline's points. On a planet, its chords are great circles, and `detail`
  // is as for Datum::longest_segment.
  Spline(const std::vector<Vec2>& knots, bool closed, const Datum& datum = {}, double detail = 0);

  const Datum& datum() const { return datum_; }
  const Polyline& line() const { return line_; }
  double length() const { return joints_.back().station; }
  // A station is metres along the curve.
  double station_of(std::size_t knot) const { return knot_stations_[knot]; }
  double station_of_joint(Index joint) const { return joints_[joint].station; }
  Vec3 position_at(double station) const;
  // Stations that hold all of the curve that is in a box, in order.
  std::vector<Range> stretches_in(const Box& box) const;
  // The station that is abreast of `position`, given the nearest place on one of the line's segments.
  template <class Point>
  double station_abreast(Point position, Index segment, double share) const;

 private:
  struct Joint {
    double station = 0;
    Vec3 tangent;
    double curvature = 0;  // Per metre, positive to the left.
  };

  void measure_joints();

  Datum datum_;
  Polyline line_;
  std::vector<Joint> joints_;
  std::vector<double> knot_stations_;
};

}  // namespace esker::shapes
