// Where a stack's roads cross, join or cross themselves, and the heights at which they meet.
//
// Roads are laid one at a time. Let the distance between two places be the most that the roads between them can climb.
// If no two heights that are settled differ by more than that distance, the rest can always be filled in (McShane
// 1934). So each road keeps its junctions within reach of each other and of every pin, by way of the roads to come.
// Where a layer lays many, each looks only so far along them, or the work would grow with the square of their number.
#pragma once

#include <map>
#include <unordered_map>

#include "engine/road.h"
#include "ops/roads/envelope.h"
#include "ops/shapes/box_index.h"
#include "ops/shapes/grade_line.h"
#include "ops/shapes/spline.h"

namespace esker::roads {

class Network {
 public:
  // A post of one road that lies on another, or on another stretch of itself.
  struct Meeting {
    Index post = 0;
    std::size_t other = 0;
    double other_station = 0;
    Vec3 foot;              // The nearest place on the other's centre line.
    bool crosses = false;   // At an angle, so that both must be level.
    bool overlaps = false;  // If not, the post is on the landing that leads to those that do.
    double height = 0;      // Of the other, once it is laid.
  };
  struct Junctions {
    std::optional<shapes::Corridor> corridor;  // None if the road meets nothing.
    std::vector<Meeting> laid;                 // Those with earlier roads.
  };
  // A place on the centre line of a road that is laid.
  struct Spot {
    std::size_t road = 0;
    double station = 0;
    Vec3 place;
  };
  // The road's height at each; NaN where it is absent.
  using Gauge = std::function<std::vector<double>(std::span<const Spot>)>;

  // `period` is the size of a wrapped world.
  Network(std::shared_ptr<const Roads> roads, std::optional<Vec2> period, const shapes::Datum& datum);

  // `wanted` is the road's line if it were alone, and `floor` the least that it should be at each station.
  Junctions junctions_of(std::size_t road, const shapes::GradeLine& wanted, const std::function<double(double)>& floor,
                         const Gauge& gauge) const;

  const shapes::Spline& spline_of(std::size_t road) const { return lines_[road].spline; }
  const std::vector<Meeting>& meetings_of(std::size_t road) const { return lines_[road].meetings; }

  double station_of(std::size_t road, Index post) const { return double(post) * lines_[road].pitch; }
  // The distance from a road's level part: negative on it.
  const Envelope& verge_of(std::size_t road) const { return lines_[road].verge; }
  // Whether some of one road's centre line may be within `distance` of the other's level part.
  bool passes_near(std::size_t road, std::size_t other, double distance) const;
  // In order, the roads of which that may be so, and a few more.
  std::vector<std::size_t> around(std::size_t road, double distance) const;
  // Whether a mask may take `other` away where it leaves `road`.
  bool may_lack(std::size_t road, std::size_t other) const {
    return roads_->each[other].masked && roads_->layers[other] != roads_->layers[road];
  }
  // The least half width of the earlier roads; infinite if there are none.
  double narrowest_before(std::size_t road) const { return lines_[road].narrowest_before; }

 private:
  struct Line {
    shapes::Spline spline;
    double pitch = 0;  // Metres between posts.
    std::vector<Vec3> posts;
    Envelope verge;
    std::vector<Meeting> meetings;
    std::map<double, std::size_t> nodes;  // By station.
    double narrowest_before = HUGE_VAL;
  };
  struct Node {
    std::size_t road = 0;
    double station = 0;
    std::optional<double> pin;
    std::vector<std::pair<std::size_t, double>> edges;  // To a node, with the most metres of climb.
  };
  // The part of the network that one road allows for: its own nodes, those of later roads that can be reached without
  // using an earlier one, and the nodes where those meet earlier roads.
  struct Vicinity {
    std::unordered_map<std::size_t, std::size_t> places;  // By node: its place in the rest.
    std::vector<std::size_t> nodes;
    std::vector<std::size_t> first_edges;               // Of each, and then the end.
    std::vector<std::pair<std::size_t, double>> edges;  // To a place that is of no earlier road.
  };
  using Heights = std::map<std::size_t, double>;  // By node.

  void each_shift(const shapes::Box& box, const shapes::Box& bounds, const std::function<void(Vec3)>& visit) const;
  void find_meetings(std::size_t road, std::size_t other);
  std::size_t node_at(std::size_t road, double station);
  void connect(std::size_t a, std::size_t b, double climb);
  bool binds(std::size_t node, std::size_t road) const;
  void join(std::size_t road);
  Vicinity vicinity_of(std::size_t road) const;
  Heights settled_in(const Vicinity& vicinity, std::size_t road, const Gauge& gauge) const;
  static std::vector<double> ceilings(const Vicinity& vicinity, const Heights& heights, double sign);

  std::shared_ptr<const Roads> roads_;
  std::optional<Vec2> period_;
  std::vector<Line> lines_;
  std::vector<Node> nodes_;
  shapes::BoxIndex index_;  // Of their level parts.
  std::size_t horizon_;     // The most nodes of later roads in a Vicinity.
};

}  // namespace esker::roads
