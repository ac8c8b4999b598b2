// Streets grow from one another (Parish & Müller 2001), so they are all connected: main streets first, and then lanes,
// from the centre outward. One that would run too near another is dropped, which spaces them evenly, as it does
// streamlines (Jobard & Lefer 1997).
#include "city/street_growth.h"

#include <queue>
#include <utility>

#include "city/street_tracer.h"
#include "core/maths.h"

namespace esker::city {
namespace {

using Kind = Intent::Kind;
using End = Stretch::End;

constexpr double kMainWidth = 7.5;  // Metres.
constexpr double kVillageMainWidth = 6;
constexpr double kLaneWidth = 5.5;
constexpr double kVillageLaneWidth = 4;

// A street that may start at a node.
struct Shoot {
  double turn = 0;  // The least goes first.
  std::size_t number = 0;
  std::size_t from = 0;
  Intent intent;
  int generation = 0;

  bool operator<(const Shoot& other) const { return std::tie(turn, number) > std::tie(other.turn, other.number); }
};

class Grower {
 public:
  Grower(const Town& town, const TownSurvey& survey)
      : town_(town),
        survey_(survey),
        graph_(town.radius),
        tracer_(town, survey, graph_),
        chance_(mix_text(town.seed, "streets")),
        urbanity_(urbanity_of(town)) {}

  std::vector<Street> run(const Progress& progress) {
    for (const Vec2 centre : centres()) {
      if (found_at(centre)) break;
    }
    while (!shoots_.empty()) {
      progress.check();
      const Shoot shoot = shoots_.top();
      shoots_.pop();
      if (const std::vector<std::size_t> nodes = grow(shoot); !nodes.empty()) keep(nodes, shoot);
    }
    std::vector<Street> streets;
    streets.reserve(traced_.size());
    for (const Traced& street : traced_) streets.push_back(drawn(street));
    return streets;
  }

 private:
  struct Traced {
    std::vector<std::size_t> nodes;
    bool main;
  };

  // The best few places to start from: near the town's own centre, and with much ground to build on round them.
  std::vector<Vec2> centres() const {
    constexpr Index kAcross = 20;
    constexpr std::size_t kTries = 8;
    const double look = std::min(town_.radius / 3, town_.block);
    std::vector<std::pair<double, Index>> ranked;
    const auto place = [&](Index i) {
      const Index row = i / (2 * kAcross + 1);
      return Vec2{double(i % (2 * kAcross + 1) - kAcross), double(row - kAcross)} * (town_.radius / kAcross);
    };
    for (Index i = 0; i < maths::square(2 * kAcross + 1); ++i) {
      if (length(place(i)) > 0.85 * town_.radius || !tracer_.is_firm(place(i), false)) continue;
      double cost = length(place(i)) / town_.radius;
      for (int k = 0; k < 16; ++k) {
        const Vec2 probe = place(i) + maths::direction(k / 16.0) * (k % 2 == 0 ? look : look / 2);
        cost += tracer_.is_firm(probe, false) ? 0 : 0.06;
      }
      ranked.emplace_back(cost, i);
    }
    std::ranges::sort(ranked);
    std::vector<Vec2> best(std::min(ranked.size(), kTries));
    for (std::size_t i = 0; i < best.size(); ++i) best[i] = place(ranked[i].second);
    return best;
  }

  // Lays the high street, both ways from `centre`. It follows the contour, unless the ground is flat.
  bool found_at(Vec2 centre) {
    const auto rise = [&](Vec2 step) { return survey_.height(centre + step) - survey_.height(centre - step); };
    const Vec2 slope = Vec2{rise({30, 0}), rise({0, 30})} * (1.0 / 60);
    const Vec2 along = length(slope) > 0.02 ? left_of(unit_of(slope)) : maths::direction(chance_.between(0, 1));
    graph_ = StreetGraph(town_.radius);
    Shoot shoot{.from = graph_.add({centre, survey_.height(centre), along, true}), .intent = main_street(along)};
    std::vector<std::size_t> nodes = grow(shoot);
    std::ranges::reverse(nodes);
    shoot.intent.heading = along * -1;
    const std::vector<std::size_t> rest = grow(shoot);
    nodes.insert(nodes.end(), rest.begin() + (nodes.empty() || rest.empty() ? 0 : 1), rest.end());
    if (nodes.empty()) return false;
    centre_ = centre;
    keep(nodes, shoot);
    const auto middle = std::ranges::find(nodes, shoot.from) - nodes.begin();
    for (const double side : {1, -1}) {  // The crossroads, which in a village is likely to be staggered.
      const double shift = chance_.happens(urbanity_) ? 0 : side * chance_.between(0.2, 0.7) * town_.block;
      const std::size_t from = nodes[std::clamp<Index>(middle + Index(shift / kStreetStep), 0, std::ssize(nodes) - 1)];
      const Vec2 skew = maths::direction_degrees(chance_.between(-25, 25) * (1 - urbanity_ / 2));
      plant({.turn = -1, .from = from, .intent = main_street(turned(left_of(along) * side, skew))});
    }
    return true;
  }

  Intent main_street(Vec2 heading, Kind kind = Kind::radial, double blocks_apart = 0.6) const {
    return {kind, heading, 2.2 * town_.radius, blocks_apart * town_.block, maths::lerp(0.075, 0.018, urbanity_)};
  }

  Intent lane(Vec2 heading, double blocks_apart) {
    const double blocks = maths::lerp(chance_.between(0.9, 2.6), chance_.between(4, 9), urbanity_);
    return {Kind::lane, heading, blocks * town_.block, std::max(blocks_apart * town_.block, 3 * kStreetStep),
            maths::lerp(0.11, 0.008, std::sqrt(urbanity_))};
  }

  void plant(Shoot shoot) {
    shoot.number = ++planted_;
    shoots_.push(shoot);
  }

  // Whether a stretch ever gets far enough from all other streets to have lots of its own.
  bool opens_land(const Stretch& stretch) const {
    const double room = std::max(maths::lerp(0.24, 0.3, urbanity_) * town_.block, 1.5 * kStreetStep);
    return std::ranges::any_of(stretch.nodes, [&](const StreetGraph::Node& own) {
      bool clear = true;
      graph_.around(own.at, std::min(room, town_.radius / 4),
                    [&](std::size_t, const StreetGraph::Node&, Vec2) { clear = false; });
      return clear;
    });
  }

  // Cuts back a stretch that meets nothing, and says whether what is left is worth having.
  bool keeps_dead_end(Stretch& stretch, const Intent& intent) {
    std::vector<StreetGraph::Node>& nodes = stretch.nodes;
    const std::size_t spare = stretch.end == End::crowded ? 4 : stretch.end == End::obstacle ? 2 : 0;
    nodes.resize(nodes.size() - std::min(nodes.size(), spare));
    for (std::size_t back = 1; back <= std::min<std::size_t>(nodes.size(), 3); ++back) {
      if (!nodes[nodes.size() - back].on_bridge) continue;  // It would lead nowhere.
      nodes.resize(nodes.size() - back);
      back = 0;
    }
    const double shortest = stretch.end == End::crowded ? (intent.main() ? 1.5 : 0.9) : 0.5;
    return double(nodes.size()) * kStreetStep >= shortest * std::min(town_.block, town_.radius / 2) && !nodes.empty();
  }

  // Evens out the steps that steering leaves.
  static void fair(Vec2 start, std::vector<StreetGraph::Node>& nodes) {
    for (int pass = 0; pass < 2; ++pass) {
      Vec2 before = start;
      for (std::size_t i = 0; i + 1 < nodes.size(); ++i) {
        before = std::exchange(nodes[i].at, (before + nodes[i + 1].at) * 0.25 + nodes[i].at * 0.5);
      }
    }
  }

  // The street's nodes, or none if it fails.
  std::vector<std::size_t> grow(const Shoot& shoot) {
    if (graph_[shoot.from].on_bridge || graph_[shoot.from].links.size() > 3) return {};
    if (!graph_.has_room(shoot.from, std::max(0.3 * town_.block, 2.5 * kStreetStep), town_.grade)) return {};
    std::vector<std::size_t> nodes{shoot.from};
    for (Intent intent = shoot.intent; intent.longest > 0;) {
      const std::optional<Vec2> heading = tracer_.way_out(nodes.back(), intent.heading, chance_);
      if (!heading || (nodes.size() > 1 && dot(*heading, intent.heading) < 0.95)) break;
      intent.heading = *heading;
      Stretch stretch = tracer_.trace(nodes.back(), intent, chance_);
      const bool meets = stretch.end == End::junction;
      if ((!meets && !keeps_dead_end(stretch, intent)) || !opens_land(stretch)) break;
      fair(graph_[nodes.back()].at, stretch.nodes);
      const auto extend = [&](std::size_t next) {
        graph_.link(nodes.back(), next);
        nodes.push_back(next);
      };
      for (const StreetGraph::Node& node : stretch.nodes) extend(graph_.add(node));
      if (!meets) break;
      extend(stretch.junction);
      // It may go on across, but not to meet itself.
      if (graph_[stretch.junction].links.size() > 3 || std::ranges::count(nodes, stretch.junction) > 1) break;
      if (!intent.main() && !chance_.happens(0.35 + 0.5 * urbanity_)) break;
      intent.heading = unit_of(graph_[stretch.junction].at - graph_[nodes[nodes.size() - 2]].at);
      intent.longest -= double(stretch.nodes.size() + 1) * kStreetStep;
    }
    if (nodes.size() == 1) nodes.clear();
    return nodes;
  }

  // Calls visit(node, heading) about every `blocks` along a street, to its very end.
  void each_along(const std::vector<std::size_t>& nodes, double blocks, auto visit) {
    const auto gap = [&] {
      return std::max<Index>(std::llround(blocks * town_.block * chance_.between(0.85, 1.15) / kStreetStep), 2);
    };
    const Index last = std::ssize(nodes) - 1;
    for (Index i = gap(); i <= last; i += gap()) {
      if (last - i < 4 && graph_[nodes[last]].links.size() == 1) i = last;
      visit(nodes[i], unit_of(graph_[nodes[std::min(i + 1, last)]].at - graph_[nodes[i - 1]].at));
    }
  }

  void keep(const std::vector<std::size_t>& nodes, const Shoot& parent) {
    traced_.push_back({nodes, parent.intent.main()});
    const int generation = parent.generation + 1;
    const auto blocks_out = [&](std::size_t node) { return length(graph_[node].at - centre_) / town_.block; };
    // Turns are in blocks from the centre, and each rank waits for all of the one before.
    constexpr double kRank = 1e4;
    const auto sprout = [&](int rank, std::size_t from, const Intent& intent) {
      plant({kRank * rank + blocks_out(from) + 1.5 * generation, 0, from, intent, intent.main() ? 0 : generation});
    };

    if (parent.intent.kind == Kind::radial && parent.turn <= 0) {  // Forks, where the ways out of town part.
      each_along(nodes, 1.6, [&](std::size_t from, Vec2 along) {
        const double out = blocks_out(from);
        if (out < 1 || out > 3.5 || !chance_.happens(0.25 + 0.25 * urbanity_)) return;
        const Vec2 outward = along * (dot(along, graph_[from].at - centre_) < 0 ? -1 : 1);
        const double degrees = chance_.between(38, 52);
        sprout(0, from,
               main_street(turned(outward, maths::direction_degrees(chance_.happens(0.5) ? degrees : -degrees))));
      });
    }
    if (parent.intent.main() && urbanity_ > 0.2) {
      each_along(nodes, 4.3, [&](std::size_t from, Vec2 along) {
        if (blocks_out(from) < 2.5 || remoteness_of(town_, graph_[from].at) > 0.85) return;
        const Kind kind = parent.intent.kind == Kind::radial ? Kind::ring : Kind::radial;
        for (const double side : {1, -1}) sprout(1, from, main_street(left_of(along) * side, kind, 2.6));
      });
    }

    // Blocks are oblong, so one generation of lanes is closer than the next. A second sowing fills what gaps are left.
    const double blocks = maths::lerp(0.85, generation % 2 == 1 ? 0.85 : 1.3, urbanity_);
    const double likelihood = maths::lerp(generation == 1   ? 0.6
                                          : generation == 2 ? 0.4
                                                            : 0.15,
                                          1.0, std::sqrt(urbanity_));
    each_along(nodes, blocks, [&](std::size_t from, Vec2 along) {
      for (const double side : {1, -1}) {
        const Vec2 skew = maths::direction_degrees(chance_.between(-20, 20) * (1 - urbanity_));
        if (chance_.happens(likelihood))
          sprout(2, from, lane(turned(left_of(along) * side, skew), maths::lerp(0.54, 0.62, urbanity_)));
      }
    });
    each_along(nodes, 0.3, [&](std::size_t from, Vec2 along) {
      for (const double side : {1, -1}) {
        if (chance_.happens(std::max(urbanity_, 0.08)))
          sprout(3, from, lane(left_of(along) * side, maths::lerp(0.62, 0.8, urbanity_)));
      }
    });
  }

  // Its junctions, and enough of its other nodes to keep its shape.
  Street drawn(const Traced& street) const {
    const double width = street.main ? maths::lerp(kVillageMainWidth, kMainWidth, urbanity_)
                                     : maths::lerp(kVillageLaneWidth, kLaneWidth, urbanity_);
    Street result{{graph_[street.nodes[0]].at}, std::round(2 * width) / 2};
    const auto is_fixed = [&](std::size_t i) {
      return i + 1 >= street.nodes.size() || graph_[street.nodes[i]].links.size() > 2;
    };
    for (std::size_t i = 1, last = 0; i < street.nodes.size(); ++i) {
      if (!is_fixed(i) && (i - last < 2 || is_fixed(i + 1))) continue;
      result.knots.push_back(graph_[street.nodes[last = i]].at);
    }
    return result;
  }

  const Town& town_;
  const TownSurvey& survey_;
  StreetGraph graph_;
  StreetTracer tracer_;
  Chance chance_;
  double urbanity_;
  Vec2 centre_;
  std::priority_queue<Shoot> shoots_;
  std::size_t planted_ = 0;
  std::vector<Traced> traced_;
};

}  // namespace

std::vector<Street> grow_streets(const Town& town, const TownSurvey& survey, const Progress& progress) {
  return Grower(town, survey).run(progress);
}

}  // namespace esker::city
