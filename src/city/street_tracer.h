// Carries one street forward, step by step, until it meets another or can go no farther.
#pragma once

#include "city/street_graph.h"
#include "city/streets.h"
#include "city/town_survey.h"

namespace esker::city {

inline constexpr double kStreetStep = 8;  // Metres.

// What a street is after. The ground may overrule it.
struct Intent {
  enum class Kind {
    radial,  // A main street that leads out of town.
    ring,    // A main street that goes round the centre.
    lane,
  };

  Kind kind = Kind::lane;
  Vec2 heading;
  double longest = 0;  // Metres.
  double apart = 0;    // The least metres from a street of its own rank, or a higher, that runs the same way.
  double winding = 0;  // The most that it turns of its own accord, in radians a step.

  bool main() const { return kind != Kind::lane; }
};

// From a node of the graph to the next that it meets, if it does. It holds neither.
struct Stretch {
  enum class End { junction, open, obstacle, crowded };

  std::vector<StreetGraph::Node> nodes;
  End end = End::open;
  std::size_t junction = 0;
};

class StreetTracer {
 public:
  StreetTracer(const Town& town, const TownSurvey& survey, const StreetGraph& graph);

  Stretch trace(std::size_t from, const Intent& intent, Chance& chance) const;

  // The heading nearest to `wanted` in which a street can leave a node, if there is one.
  std::optional<Vec2> way_out(std::size_t from, Vec2 wanted, Chance& chance) const;
  // Whether a street may pass. For a lane, that is where a house could stand.
  bool is_firm(Vec2 place, bool main) const;

 private:
  using Node = StreetGraph::Node;
  struct Neighbours {
    bool crowded = false;
    double nearest = HUGE_VAL;  // Metres.
    double turn = 0;            // Radians to the left that would square the street with them.
  };

  Neighbours neighbours_of(const Node& node, const Intent& intent) const;
  Vec2 wish(const Node& node, const Intent& intent, double turn) const;
  double cost_of(const Node& node, Vec2 heading, const Intent& intent, bool contours) const;
  Vec2 steer(const Node& node, Vec2 wished, const Intent& intent, bool contours) const;
  bool can_bridge(Vec2 from, Vec2 heading) const;
  std::optional<Node> step(const Node& node, Vec2 heading, double run, double grade) const;
  bool join(const Node& node, std::size_t from, Stretch& stretch) const;

  const Town& town_;
  const TownSurvey& survey_;
  const StreetGraph& graph_;
  double easy_grade_;  // What is planned for. The rest is spent on level junctions.
  double steepest_;    // Rise over run, of the ground under a lane.
};

}  // namespace esker::city
