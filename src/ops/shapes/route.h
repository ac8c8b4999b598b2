// The strip of ground that a path takes, and how heights along its centre spread across it.
#pragma once

#include "ops/shapes/edge.h"
#include "ops/shapes/grade_line.h"
#include "ops/shapes/spline.h"

namespace esker::shapes {

struct Route {
  Spline spline;
  double half_width;  // Of the level part.
  double shoulder;
  Copies copies;

  double reach() const { return half_width + shoulder; }
  // Writes 0 to 1.
  void operator()(const Block& block) const;
};

// The level part takes the height of the centre abreast of it. Carried on over the shoulders, that would wind into a
// step at the centre of each bend, so they take a mean of posts along the centre, weighted by nearness.
class Earthworks {
 public:
  Earthworks(Route route, GradeLine line) : route_(std::move(route)), line_(std::move(line)) {}

  const GradeLine& line() const { return line_; }
  // Writes the heights wherever the route covers the block.
  void apply(const Block& block) const;

 private:
  struct Post {
    Vec3 position;
    double height = 0;
  };

  std::vector<Post> posts_in(const Box& box, const Grid& grid) const;

  Route route_;
  GradeLine line_;
};

}  // namespace esker::shapes
