// The lowest of the cones that stand on a line: min over the line of (height + slope * distance). It is nowhere
// steeper than `slope`.
#pragma once

#include "ops/shapes/patch.h"

namespace esker::roads {

class Envelope {
 public:
  // The heights at the two ends of a segment. One that starts at infinity is left out.
  struct Span {
    double from = HUGE_VAL;
    double to = HUGE_VAL;
  };
  // It starts as a ceiling: only cones under it are looked for, so one at minus infinity costs nothing.
  struct Lowest {
    double height = -HUGE_VAL;
    double distance = HUGE_VAL;  // To the place on the line that gives the height.

    bool found() const { return distance < HUGE_VAL; }
  };

  Envelope() = default;
  // One span for each segment between `points`. `period` is the longer side of a wrapped world, or else infinite.
  Envelope(std::vector<Vec3> points, std::vector<Span> spans, double slope, double period);
  // The distance from a strip along a line: negative on it.
  static Envelope verge(const std::vector<Vec3>& points, double half_width, double period);

  // False if it is nowhere under `ceiling` in the patch.
  bool dips_under(const shapes::Patch& patch, const shapes::Copies& copies, double ceiling) const;
  // Lowers each of a patch's samples, by its place in a Patch::Array, to the envelope.
  void lower(const shapes::Patch& patch, const shapes::Copies& copies, std::span<Lowest> samples) const;

 private:
  struct Branch {
    shapes::Box box = shapes::Box::empty();
    double height = HUGE_VAL;  // The least.
  };
  template <class Point>
  struct Search {
    Point position;
    Lowest lowest;
    std::size_t leaf = 0;  // That gives it; 0 if none.
  };

  template <class Point>
  double least(std::size_t node, Point low, Point high) const;
  bool reaches(std::size_t node, const shapes::Box& box, double ceiling) const;
  void each_copy(const shapes::Patch& patch, const shapes::Copies& copies, double ceiling,
                 const shapes::PatchVisitor& visit) const;
  template <class Point>
  void try_cone(std::size_t leaf, Search<Point>& search) const;
  template <class Point>
  void descend(std::size_t node, Search<Point>& search) const;

  std::vector<Vec3> points_;
  std::vector<Span> spans_;
  std::vector<Branch> tree_;  // Node n holds 2n and 2n + 1, and the second half are the segments.
  double slope_ = 1;
  double period_ = HUGE_VAL;
};

}  // namespace esker::roads
