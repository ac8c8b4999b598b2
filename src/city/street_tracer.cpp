#include "city/street_tracer.h"

#include "core/maths.h"

namespace esker::city {
namespace {

using Going = TownSurvey::Going;

constexpr double kStep = kStreetStep;
constexpr double kSharpest = 0.36;       // Radians a step, which is a radius of 22 m.
constexpr double kDeepest = 2.5;         // Metres of cut or fill.
constexpr double kSteepestPassed = 0.6;  // Rise over run of the ground that a main street crosses.
constexpr int kLongestBridge = 8;        // Steps, with its approaches.
constexpr std::size_t kLanding = 2;      // Steps for which a street runs straight from a junction.

// `radians` is small.
Vec2 veered(Vec2 heading, double radians) { return unit_of(heading + left_of(heading) * radians); }

// Its direction with four times the angle, so that the four arms of a cross agree.
Vec2 cross_of(Vec2 heading) {
  const Vec2 twice = turned(heading, heading);
  return turned(twice, twice);
}

}  // namespace

StreetTracer::StreetTracer(const Town& town, const TownSurvey& survey, const StreetGraph& graph)
    : town_(town),
      survey_(survey),
      graph_(graph),
      easy_grade_(0.72 * town.grade),
      steepest_(maths::tan_degrees(town.steepest)) {}

bool StreetTracer::is_firm(Vec2 place, bool main) const {
  return survey_.going(place) == Going::dry &&
         length(survey_.gradient(place)) <= (main ? std::max(steepest_, kSteepestPassed) : steepest_);
}

std::optional<Vec2> StreetTracer::way_out(std::size_t from, Vec2 wanted, Chance& chance) const {
  constexpr double kWidestCosine = 0.87;  // No fork is under 30 degrees.
  const Node& node = graph_[from];
  const double side = chance.happens(0.5) ? 1 : -1;
  for (int i = 0; i <= 12; ++i) {
    const int tens = (i + 1) / 2;
    const Vec2 heading = turned(wanted, maths::direction_degrees((i % 2 == 0 ? side : -side) * 9.6 * tens));
    const double rise = survey_.height(node.at + heading * (4 * kStep)) - node.height;
    if (graph_.crowding(from, heading) < kWidestCosine && std::abs(rise) < 4 * kStep * easy_grade_ + kDeepest / 2) {
      return heading;
    }
  }
  return {};
}

// On a hillside no street can leave another steeply, so a smaller angle counts as running the same way.
StreetTracer::Neighbours StreetTracer::neighbours_of(const Node& node, const Intent& intent) const {
  const double same_way = std::min(0.57, 0.62 * easy_grade_ / std::max(length(survey_.gradient(node.at)), 1e-3));
  Neighbours found;
  Vec2 grain;
  graph_.around(node.at, std::max(intent.apart, 2 * kStep), [&](std::size_t, const Node& other, Vec2 offset) {
    const double distance = length(offset);
    found.nearest = std::min(found.nearest, distance);
    grain = grain + cross_of(other.heading);
    const bool abreast = std::abs(dot(offset, node.heading)) < kStep && distance > kStep;
    const double apart = intent.main() && !other.main ? town_.block / 2 : intent.apart;
    found.crowded |= abreast && distance < apart && std::abs(cross(other.heading, node.heading)) < same_way;
  });
  found.turn = cross(cross_of(node.heading), unit_of(grain)) / 4;
  return found;
}

Vec2 StreetTracer::wish(const Node& node, const Intent& intent, double turn) const {
  const Vec2 outward = unit_of(node.at + intent.heading * town_.block);
  Vec2 goal = intent.heading;
  if (intent.kind == Intent::Kind::radial) goal = unit_of(goal + outward);
  if (intent.kind == Intent::Kind::ring) goal = left_of(outward) * (cross(outward, node.heading) < 0 ? -1 : 1);
  return veered(node.heading, turn + (intent.main() ? 0.05 : 0.03) * cross(node.heading, goal));
}

bool StreetTracer::can_bridge(Vec2 from, Vec2 heading) const {
  bool wet = false;
  for (int i = 1; i <= kLongestBridge; ++i) {
    const Vec2 place = from + heading * (kStep * i);
    const Going going = survey_.going(place);
    if (going == Going::barred || length(place) > town_.radius) return false;
    if (wet && going == Going::dry) return true;
    wet |= going == Going::wet;
  }
  return false;
}

double StreetTracer::cost_of(const Node& node, Vec2 heading, const Intent& intent, bool contours) const {
  constexpr double kSight = 2.5 * kStep;
  double cost = 0;
  bool bridges = false;
  for (int i = 1; i <= 5 && !bridges; ++i) {
    const Vec2 place = node.at + heading * (kStep * i);
    if (is_firm(place, intent.main())) continue;
    bridges = intent.main() && survey_.going(place) == Going::wet && can_bridge(place - heading * kStep, heading);
    if (!bridges) cost += 1.2 / (i * i);
  }
  const double rise = std::abs(survey_.height(node.at + heading * kSight) - node.height);
  const double strain = bridges || std::isnan(rise) ? 0 : rise / (kSight * std::max(easy_grade_, 1e-3));
  return cost + maths::square(std::max(strain - 1, 0.0)) + (contours ? 0.03 * strain * strain : 0);
}

Vec2 StreetTracer::steer(const Node& node, Vec2 wished, const Intent& intent, bool contours) const {
  constexpr int kTurns = 6;  // Each way.
  Vec2 best = wished;
  double least = cost_of(node, wished, intent, contours);
  for (int i = -kTurns; i <= kTurns && least > 0; ++i) {
    const Vec2 heading = veered(node.heading, kSharpest * i * std::abs(i) / (kTurns * kTurns));
    const double cost = cost_of(node, heading, intent, contours) + maths::square(cross(wished, heading));
    if (cost < least) std::tie(best, least) = std::pair(heading, cost);
  }
  return best;
}

std::optional<StreetGraph::Node> StreetTracer::step(const Node& node, Vec2 heading, double run, double grade) const {
  Node next{node.at + heading * run, node.height, heading, node.main};
  next.on_bridge =
      node.main && survey_.going(next.at) == Going::wet && (node.on_bridge || can_bridge(node.at, heading));
  if (next.on_bridge) return next;
  if (!is_firm(next.at, node.main)) return {};
  const double ground = survey_.height(next.at);
  next.height = std::clamp(ground, node.height - grade * run, node.height + grade * run);
  return std::abs(next.height - ground) <= kDeepest ? std::optional(next) : std::nullopt;
}

// Runs straight to a street that lies ahead, and to one of its junctions if it can.
bool StreetTracer::join(const Node& node, std::size_t from, Stretch& stretch) const {
  constexpr double kWidestCosine = 0.92;  // No streets meet at under 23 degrees.
  constexpr double kLeeway = 0.6;         // Metres of height that the earthworks at each end can find.
  std::vector<std::pair<double, std::size_t>> targets;
  graph_.around(node.at, 5 * kStep, [&](std::size_t i, const Node& other, Vec2 offset) {
    const double distance = length(offset);
    const double ahead = dot(offset, node.heading) / std::max(distance, 1e-9);
    if (i == from || other.on_bridge || other.links.size() > 3 || distance < kStep / 2 || ahead < 0.86) return;
    if (graph_.crowding(i, unit_of(offset) * -1) > kWidestCosine) return;
    if (std::abs(other.height - node.height) > town_.grade * std::max(distance - kStep, 0.0) + kLeeway) return;
    const double bonus = other.links.size() != 2 ? 3 * kStep : 0;
    // A street that is nearly out of sight may have a better place just beyond it.
    if (distance < 4 * kStep || bonus > 0 || length(survey_.gradient(node.at)) > easy_grade_) {
      targets.emplace_back(distance + 250 * (1 - ahead) - bonus, i);
    }
  });
  std::ranges::sort(targets);
  for (const auto& [score, target] : targets) {
    const Vec2 way = graph_[target].at - node.at;
    const double run = double(stretch.nodes.size()) * kStep + length(way);
    if (!StreetGraph::can_climb(graph_[target].height - graph_[from].height, run, town_.grade) ||
        !graph_.has_room(target, 2.5 * kStep, town_.grade) || graph_.blocks(node.at, target, 2 * kStep)) {
      continue;
    }
    const auto steps = Index(std::ceil(length(way) / kStep));
    std::vector<Node> between;
    for (Index i = 1; i < steps; ++i) {
      const double share = double(i) / double(steps);
      const Node next{node.at + way * share, maths::lerp(node.height, graph_[target].height, share), unit_of(way),
                      node.main};
      if (!is_firm(next.at, true) || std::abs(next.height - survey_.height(next.at)) > kDeepest) break;
      between.push_back(next);
    }
    if (std::ssize(between) + 1 < steps) continue;
    stretch.nodes.insert(stretch.nodes.end(), between.begin(), between.end());
    stretch.junction = target;
    return true;
  }
  return false;
}

Stretch StreetTracer::trace(std::size_t from, const Intent& intent, Chance& chance) const {
  using End = Stretch::End;
  Node node{graph_[from].at, graph_[from].height, intent.heading, intent.main()};
  // A street that sets out along a slope keeps to the contour. One that sets out across it climbs as it can.
  const Vec2 slope = survey_.gradient(node.at);
  const bool contours = intent.kind != Intent::Kind::radial && std::abs(dot(unit_of(slope), intent.heading)) < 0.3;
  Stretch stretch;
  const auto ended = [&](End end) {
    stretch.end = end;
    return std::move(stretch);
  };
  double winding = 0;
  double squaring = 0;
  for (std::size_t steps = 0; double(steps) * kStep < intent.longest; ++steps) {
    if (steps >= kLanding && !node.on_bridge && join(node, from, stretch)) return ended(End::junction);
    winding = 0.88 * winding + 0.4 * intent.winding * chance.between(-1, 1);
    const bool straight = steps < kLanding || node.on_bridge;
    const Vec2 heading =
        straight ? node.heading : steer(node, wish(node, intent, winding + squaring), intent, contours);
    const std::optional<Node> next = step(node, heading, kStep, steps == 0 ? easy_grade_ / 2 : easy_grade_);
    if (!next) return ended(End::obstacle);
    node = *next;
    if (length(node.at) > town_.radius - kStep) break;
    if (!intent.main() && remoteness_of(town_, node.at) > maths::lerp(0.8, 0.95, urbanity_of(town_))) break;
    const Neighbours neighbours = neighbours_of(node, intent);
    const auto is_close = [&](const Node& own) { return length(own.at - node.at) < 3 * kStep; };
    const bool loops = steps > 8 && std::any_of(stretch.nodes.begin(), stretch.nodes.end() - 8, is_close);
    if (loops || (neighbours.crowded && steps > kLanding) ||
        neighbours.nearest < kStep * std::min(0.4 * double(steps + 1), 1.2)) {
      return ended(End::crowded);
    }
    squaring = intent.main() ? 0 : 0.12 * urbanity_of(town_) * neighbours.turn;
    stretch.nodes.push_back(node);
  }
  return ended(End::open);
}

}  // namespace esker::city
