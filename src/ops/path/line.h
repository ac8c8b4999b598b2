// One line of a `path` layer as it is drawn: its curve, widths and pins. Nothing here depends on the ground.
#pragma once

#include "engine/road.h"
#include "ops/path/keys.h"
#include "ops/shapes/route.h"

namespace esker::paths {

class Line {
 public:
  // Fails at the key that gave the figure.
  Line(const shapes::Figure& figure, const PathKeys& keys, const Setting& setting);

  const std::string& name() const { return name_; }
  const shapes::Route& route() const { return route_; }
  // Holds its shoulders.
  shapes::Box bounds() const { return route_.spline.line().bounds().grown(route_.reach()); }
  // Whether any of a patch may lie within `range` metres of its centre.
  bool passes(const shapes::Patch& patch, double range) const;

  double grade() const { return grade_; }
  // Metres above the ground that it runs.
  double lift() const { return lift_; }
  // Whether its banks may run past its shoulders.
  bool widens() const { return widens_; }
  const std::vector<shapes::Pin>& pins() const { return pins_; }
  // For each pin, whether an even slope leads to it from the one before.
  const std::vector<bool>& ramps() const { return ramps_; }
  // The most metres by which a height that a file gives is beyond the grade, and so is no pin.
  double unmet() const { return unmet_; }

  Road road() const;
  // Its centre at those heights, with a vertex every `step` metres or less. Its values are its width and shoulder.
  Feature feature(const shapes::GradeLine& heights, double step) const;

 private:
  struct Knots {
    std::vector<Vec2> places;
    std::vector<std::size_t> of_point;  // A repeated point shares its knot.
  };

  static Knots knots_of(const shapes::Figure& figure, const Setting& setting);
  shapes::Route route_of(const shapes::Figure& figure, bool is_road, const Setting& setting) const;
  void pin(const shapes::Figure& figure, const Setting& setting);

  std::string name_;
  Knots knots_;
  shapes::Route route_;
  double grade_;
  double lift_;
  bool widens_;
  std::vector<shapes::Pin> pins_;
  std::vector<bool> ramps_;
  double unmet_ = 0;
};

}  // namespace esker::paths
