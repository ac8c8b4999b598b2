// Straight segments end to end, and a distance from them that has no creases.
#pragma once

#include "core/maths.h"
#include "ops/shapes/patch.h"

namespace esker::shapes {

// The plain distance to a line has a crease wherever two parts of it are equally near. So instead each local minimum
// of the distance along the line adds a pull, and each local maximum takes one away. The two kinds appear in pairs
// that cancel, so the sum is smooth; and where only one part is in range, it gives back the plain distance.
struct Pull {
  static constexpr double kNearest = 1e-6;  // The share of the range at which it stops growing.

  double start;  // Metres. Here and nearer, the pull is all but infinite.
  double end;    // From here on there is none.

  double at(double distance) const {
    const double t = std::max((distance - start) / (end - start), kNearest);
    return t < 1 ? maths::square((1 - t) / t) : 0;
  }
  double distance(double sum) const { return start + (end - start) / (1 + std::sqrt(std::max(sum, 0.0))); }

  // Pulls work in straight distances, and this takes them along the ground.
  static Pull between(double start, double end, const Datum& datum) { return {datum.chord(start), datum.chord(end)}; }
};

class Polyline {
 public:
  Polyline() = default;
  // At least two points, none the same as the one before. If `closed`, the last stands for the first.
  Polyline(std::vector<Vec3> points, bool closed);

  const std::vector<Vec3>& points() const { return points_; }
  Index segments() const { return std::ssize(points_) - 1; }
  bool closed() const { return closed_; }
  const Box& bounds() const { return boxes_[1]; }
  template <class Point = Vec3>
  Point point(Index i) const {
    return as<Point>(points_[i]);
  }
  template <class Point = Vec3>
  Point step(Index segment) const {
    return point<Point>(segment + 1) - point<Point>(segment);
  }

  // The segments whose boxes meet `box`, in order.
  std::vector<Index> near(const Box& box) const;
  // The segments that may pull on some position in `box` from within `range`, in order.
  std::vector<Index> pulling(const Box& box, double range) const;

  // Calls add(strength, segment, share of the way along it) for each pull that `nearby` segments have on a position.
  template <class Point>
  void pulls(Point position, std::span<const Index> nearby, const Pull& pull, auto add) const {
    const auto pull_from = [&](Point offset, double sign, Index segment, double share) {
      if (const double strength = pull.at(length(offset)); strength > 0) add(sign * strength, segment, share);
    };
    for (const Index i : nearby) {
      const Point along = step<Point>(i);
      const Point offset = position - point<Point>(i);
      const Point beyond = position - point<Point>(i + 1);
      const double ahead = dot(offset, along);
      const bool nearing_start = (i == 0 && !closed_) || dot(offset, step<Point>(i > 0 ? i - 1 : segments() - 1)) >= 0;
      if (nearing_start == (ahead <= 0)) pull_from(offset, nearing_start ? 1 : -1, i, 0);
      if (dot(beyond, along) >= 0) {
        if (i + 1 == segments() && !closed_) pull_from(beyond, 1, i, 1);
      } else if (ahead > 0) {
        const double share = ahead / dot(along, along);
        pull_from(offset - along * share, 1, i, share);
      }
    }
  }

 private:
  void collect(std::size_t node, const Box& box, std::vector<Index>& found) const;

  std::vector<Vec3> points_;
  bool closed_ = false;
  std::vector<Box> boxes_;  // A binary tree: node n holds 2n and 2n + 1, and the second half are the segments.
};

// The segments that may pull on each sample of a patch from within `range`.
class Nearby {
 public:
  Nearby(const Polyline& line, const Box& patch, double range);

  // In order. They last until the next call.
  std::span<const Index> at(auto position) { return apart_ ? search(in_space(position)) : shared_; }

 private:
  const std::vector<Index>& search(Vec3 position);

  const Polyline& line_;
  double range_;
  std::vector<Index> shared_;
  std::vector<Index> own_;
  bool apart_;  // The patch is so coarse that each sample is better off with a search of its own.
};

}  // namespace esker::shapes
