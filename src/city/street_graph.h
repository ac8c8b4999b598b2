// The streets of a town while they are grown: nodes a step apart, which meet only at shared nodes.
#pragma once

#include <utility>

#include "city/buckets.h"
#include "city/outline.h"

namespace esker::city {

inline Vec2 unit_of(Vec2 way) { return way * (1 / std::max(length(way), 1e-9)); }

class StreetGraph {
 public:
  struct Node {
    Vec2 at;
    double height = 0;  // That a street within the grade could have here.
    Vec2 heading;       // Of the street that made it.
    bool main = false;
    bool on_bridge = false;
    std::vector<std::size_t> links;
  };

  explicit StreetGraph(double radius) : buckets_(radius) {}

  const Node& operator[](std::size_t node) const { return nodes_[node]; }

  std::size_t add(Node node) {
    buckets_.add(nodes_.size(), node.at);
    nodes_.push_back(std::move(node));
    return nodes_.size() - 1;
  }
  void link(std::size_t a, std::size_t b) {
    nodes_[a].links.push_back(b);
    nodes_[b].links.push_back(a);
  }

  // Calls visit(index, node, its offset) for each node within `reach` metres.
  void around(Vec2 place, double reach, auto visit) const {
    buckets_.around(place, reach, [&](std::size_t i) {
      const Vec2 offset = nodes_[i].at - place;
      if (dot(offset, offset) < reach * reach) visit(i, nodes_[i], offset);
    });
  }

  // The cosine of the least angle between a direction and the streets that leave a node.
  double crowding(std::size_t node, Vec2 direction) const {
    double most = -1;
    for (const std::size_t next : nodes_[node].links) {
      most = std::max(most, dot(unit_of(nodes_[next].at - nodes_[node].at), direction));
    }
    return most;
  }

  // Whether a street can rise so far between two junctions that are `run` metres apart. Each is level.
  static bool can_climb(double rise, double run, double grade) {
    constexpr double kLevel = 24;    // Metres of street that the two take.
    constexpr double kLeeway = 0.7;  // Metres of height that their earthworks can find.
    return std::abs(rise) <= grade * std::max(run - kLevel, 0.0) + kLeeway;
  }

  // Whether a node is a junction or an end, or else could be one: `apart` metres from the next, and within its reach.
  bool has_room(std::size_t node, double apart, double grade) const {
    if (nodes_[node].links.size() != 2) return true;
    return std::ranges::all_of(nodes_[node].links, [&](std::size_t next) {
      double run = 0;
      for (std::size_t last = node;;) {
        const std::vector<std::size_t>& links = nodes_[next].links;
        run += length(nodes_[next].at - nodes_[last].at);
        if (links.size() == 1 || next == node) return true;
        if (links.size() > 2) return run >= apart && can_climb(nodes_[next].height - nodes_[node].height, run, grade);
        last = std::exchange(next, links[links[0] == last ? 1 : 0]);
      }
    });
  }

  // Whether a straight line to a node would cross any street on its way. No link is longer than `step`.
  bool blocks(Vec2 from, std::size_t to, double step) const {
    const Vec2 end = nodes_[to].at;
    const auto parts = [](Vec2 a, Vec2 b, Vec2 c, Vec2 d) { return cross(b - a, c - a) * cross(b - a, d - a) < 0; };
    bool crosses = false;
    around((from + end) * 0.5, length(end - from) / 2 + step, [&](std::size_t i, const Node& node, Vec2) {
      for (const std::size_t j : node.links) {
        const Vec2 other = nodes_[j].at;
        crosses |= i != to && j != to && parts(from, end, node.at, other) && parts(node.at, other, from, end);
      }
    });
    return crosses;
  }

 private:
  std::vector<Node> nodes_;
  Buckets buckets_;
};

}  // namespace esker::city
