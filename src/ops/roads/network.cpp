#include "ops/roads/network.h"

#include <queue>
#include <set>

namespace esker::roads {
namespace {

using shapes::Box;
using Queue =
    std::priority_queue<std::pair<double, std::size_t>, std::vector<std::pair<double, std::size_t>>, std::greater<>>;

constexpr Index kLanding = 2;  // Posts on each side of an overlap that share its heights, so that the curve is level.
constexpr Index kRun = 32;     // Posts that are tested against another road together.

Box box_of(std::span<const Vec3> places) {
  Box box = Box::empty();
  for (const Vec3 place : places) box = box.with(Box::at(place));
  return box;
}

std::span<const Vec3> run_at(const std::vector<Vec3>& posts, Index first) {
  return std::span(posts).subspan(first, std::min(kRun + 1, std::ssize(posts) - first));
}

}  // namespace

Network::Network(std::shared_ptr<const Roads> roads, std::optional<Vec2> period, const shapes::Datum& datum)
    : roads_(std::move(roads)), period_(period) {
  constexpr std::size_t kHorizon = 1024;  // About 60 crossings.
  constexpr double kFewestPitches = 8;
  constexpr double kMostPitches = 1 << 16;
  const bool many_in_a_layer = std::ranges::adjacent_find(roads_->layers) != roads_->layers.end();
  horizon_ = many_in_a_layer ? kHorizon : std::numeric_limits<std::size_t>::max();
  std::vector<Box> boxes;
  double narrowest = HUGE_VAL;
  for (const Road& road : roads_->each) {
    Line& line = lines_.emplace_back(Line{shapes::Spline(road.knots, road.closed, datum, road.half_width)});
    const double count = std::clamp(std::ceil(line.spline.length() / road.half_width), kFewestPitches, kMostPitches);
    line.pitch = line.spline.length() / count;
    for (Index i = 0; i <= Index(count); ++i) line.posts.push_back(line.spline.position_at(double(i) * line.pitch));
    line.verge = Envelope::verge(line.spline.line().points(), road.half_width,
                                 period ? std::max(period->x, period->y) : HUGE_VAL);
    line.narrowest_before = narrowest;
    narrowest = std::min(narrowest, road.half_width);
    boxes.push_back(line.spline.line().bounds().grown(road.half_width));
  }
  index_ = {boxes, period};
  for (std::size_t road = 0; road < lines_.size(); ++road) {
    const double range = roads_->each[road].half_width + (kLanding + 1) * lines_[road].pitch;
    for (const std::size_t other : around(road, range)) find_meetings(road, other);
    join(road);
  }
  for (std::size_t road = 0; road < lines_.size(); ++road) {
    const Road& own = roads_->each[road];
    for (const Road::Pin& pin : own.pins) nodes_[node_at(road, pin.station)].pin = pin.height;
    const std::map<double, std::size_t>& nodes = lines_[road].nodes;
    if (nodes.empty()) continue;
    for (auto from = nodes.begin(), to = std::next(from); to != nodes.end(); from = to++) {
      connect(from->second, to->second, own.grade * (to->first - from->first));
    }
    const double round = lines_[road].spline.length() - nodes.rbegin()->first + nodes.begin()->first;
    if (own.closed) connect(nodes.rbegin()->second, nodes.begin()->second, own.grade * std::max(round, 0.0));
  }
}

// Calls visit with each whole number of periods that brings `box` onto `bounds` when it is taken away.
void Network::each_shift(const Box& box, const Box& bounds, const std::function<void(Vec3)>& visit) const {
  if (!period_) {
    if (box.meets(bounds)) visit({});
    return;
  }
  const Vec3 least = box.low - bounds.high;
  const Vec3 most = box.high - bounds.low;
  for (auto j = Index(std::ceil(least.y / period_->y)); double(j) * period_->y <= most.y; ++j) {
    for (auto i = Index(std::ceil(least.x / period_->x)); double(i) * period_->x <= most.x; ++i) {
      visit({double(i) * period_->x, double(j) * period_->y});
    }
  }
}

std::vector<std::size_t> Network::around(std::size_t road, double distance) const {
  constexpr double kRounding = 1e-3;  // Metres.
  const Box box = box_of(lines_[road].posts).with(lines_[road].spline.line().bounds());
  return index_.near(box.grown(distance + kRounding));
}

bool Network::passes_near(std::size_t road, std::size_t other, double distance) const {
  const shapes::Polyline& centre = lines_[other].spline.line();
  distance += roads_->each[other].half_width;
  if (period_ && distance > std::min(period_->x, period_->y)) return true;
  bool near = false;
  for (Index first = 0; first < std::ssize(lines_[road].posts) && !near; first += kRun) {
    const Box box = box_of(run_at(lines_[road].posts, first)).grown(distance);
    each_shift(box, centre.bounds(), [&](Vec3 shift) {
      near |= !centre.near({box.low - shift, box.high - shift}).empty();
    });
  }
  return near;
}

void Network::find_meetings(std::size_t road, std::size_t other) {
  constexpr double kShallowest = 0.2;  // The sine of the angle under which two roads merge, and may climb together.
  constexpr double kTightestLoop = 4;  // Widths. Any nearer along itself, a road overlaps itself only by bending.
  if (other > road && may_lack(road, other)) return;
  Line& line = lines_[road];
  const shapes::Spline& spline = lines_[other].spline;
  const shapes::Polyline& centre = spline.line();
  const double overlap = std::max(roads_->each[road].half_width + roads_->each[other].half_width, line.pitch);
  const double range = overlap + kLanding * line.pitch;
  if (!period_ && !line.spline.line().bounds().grown(range).meets(centre.bounds())) return;

  std::vector<Meeting> found;
  const auto try_post = [&](Index post, Vec3 position, std::span<const Index> nearby) {
    const Index after = std::min(post + 1, std::ssize(line.posts) - 1);
    const Vec3 heading = line.posts[after] - line.posts[after - 1];
    const auto meet = [&](double strength, Index segment, double share) {
      const Vec3 along = centre.step(segment);
      const Vec3 foot = centre.points()[segment] + along * share;
      const double station = spline.station_abreast(foot, segment, share);
      double apart = std::abs(station - station_of(road, post));
      if (centre.closed()) apart = std::min(apart, spline.length() - apart);
      if (strength < 0 || (road == other && apart < kTightestLoop * overlap)) return;
      const bool crosses =
          std::abs(dot(spline.datum().left(foot, heading), along)) > kShallowest * length(heading) * length(along);
      found.push_back({post, other, station, foot, crosses, length(position - foot) < overlap});
    };
    if (spline.datum().planet()) return centre.pulls(position, nearby, {0, range}, meet);
    centre.pulls(position.ground(), nearby, {0, range}, meet);
  };
  for (Index first = 0; first < std::ssize(line.posts); first += kRun) {
    const std::span<const Vec3> run = run_at(line.posts, first);
    const Box box = box_of(run).grown(range);
    each_shift(box, centre.bounds(), [&](Vec3 shift) {
      const std::vector<Index> nearby = centre.near({box.low - shift, box.high - shift});
      for (Index k = 0; k < std::min(kRun, std::ssize(run)); ++k) try_post(first + k, run[k] - shift, nearby);
    });
  }

  std::set<Index> overlapping;
  for (const Meeting& meeting : found) {
    if (meeting.overlaps) overlapping.insert(meeting.post);
  }
  std::ranges::copy_if(found, std::back_inserter(line.meetings), [&](const Meeting& meeting) {
    const auto next = overlapping.lower_bound(meeting.post - kLanding);
    return next != overlapping.end() && *next <= meeting.post + kLanding;
  });
}

std::size_t Network::node_at(std::size_t road, double station) {
  const auto [entry, is_new] = lines_[road].nodes.emplace(station, nodes_.size());
  if (is_new) nodes_.push_back({road, station});
  return entry->second;
}

void Network::connect(std::size_t a, std::size_t b, double climb) {
  nodes_[a].edges.emplace_back(b, climb);
  nodes_[b].edges.emplace_back(a, climb);
}

// Ties each post that meets a road to that road's nearest post and, at a crossing, to its own neighbours.
void Network::join(std::size_t road) {
  std::map<Index, std::size_t> level;
  for (const Meeting& meeting : lines_[road].meetings) {
    const std::size_t own = node_at(road, station_of(road, meeting.post));
    const auto nearest = Index(std::round(meeting.other_station / lines_[meeting.other].pitch));
    connect(own, node_at(meeting.other, station_of(meeting.other, nearest)), 0);
    if (meeting.crosses) level[meeting.post] = own;
  }
  for (const auto& [post, node] : level) {
    if (const auto next = level.find(post + 1); next != level.end()) connect(node, next->second, 0);
  }
}

// Whether `road` must allow for a node of a later one, or it is its own.
bool Network::binds(std::size_t node, std::size_t road) const {
  const std::size_t owner = nodes_[node].road;
  return owner == road || (owner > road && !may_lack(road, owner));
}

// The nearest nodes first, by how much the roads to them can climb. In a tangle of junctions that is little, so the
// search goes on past its horizon.
Network::Vicinity Network::vicinity_of(std::size_t road) const {
  constexpr double kLeastClimb = 20;  // Metres.
  constexpr std::size_t kMostHorizons = 32;
  Vicinity vicinity;
  const auto add = [&](std::size_t id) {
    const bool is_new = vicinity.places.try_emplace(id, vicinity.nodes.size()).second;
    if (is_new) vicinity.nodes.push_back(id);
    return is_new;
  };
  const auto spread = [&](Queue& queue, std::size_t id, double distance) {
    for (const auto& [next, climb] : nodes_[id].edges) {
      if (binds(next, road) && !vicinity.places.contains(next)) queue.emplace(distance + climb, next);
    }
  };
  Queue queue;
  for (const auto& [station, id] : lines_[road].nodes) add(id);
  const std::size_t own = vicinity.nodes.size();
  for (std::size_t k = 0; k < own; ++k) spread(queue, vicinity.nodes[k], 0);
  while (!queue.empty()) {
    const auto [distance, id] = queue.top();
    if ((vicinity.nodes.size() - own) / (distance < kLeastClimb ? kMostHorizons : 1) >= horizon_) break;
    queue.pop();
    if (add(id)) spread(queue, id, distance);
  }
  const std::size_t open = vicinity.nodes.size();
  for (std::size_t k = own; k < open; ++k) {
    for (const auto& [next, climb] : nodes_[vicinity.nodes[k]].edges) {
      if (nodes_[next].road < road) add(next);
    }
  }
  for (const std::size_t id : vicinity.nodes) {
    vicinity.first_edges.push_back(vicinity.edges.size());
    for (const auto& [next, climb] : nodes_[id].edges) {
      const auto place = vicinity.places.find(next);
      if (place != vicinity.places.end() && place->second < open) vicinity.edges.emplace_back(place->second, climb);
    }
  }
  vicinity.first_edges.push_back(vicinity.edges.size());
  return vicinity;
}

// The pins, and the heights where later roads will meet an earlier one.
Network::Heights Network::settled_in(const Vicinity& vicinity, std::size_t road, const Gauge& gauge) const {
  Heights settled;
  std::map<std::pair<std::size_t, double>, std::size_t> laid;  // Along each road in turn, which is quickest to gauge.
  for (const std::size_t id : vicinity.nodes) {
    const Node& node = nodes_[id];
    if (node.road < road) {
      laid[{node.road, node.station}] = id;
    } else if (node.pin) {
      settled[id] = *node.pin;
    }
  }
  std::vector<Spot> spots;
  spots.reserve(laid.size());
  for (const auto& [where, id] : laid) {
    spots.push_back({where.first, where.second, lines_[where.first].spline.position_at(where.second)});
  }
  const std::vector<double> heights = gauge(spots);
  auto height = heights.begin();
  for (const auto& [where, id] : laid) {
    if (const double here = *height++; !std::isnan(here)) settled[id] = here;
  }
  return settled;
}

// At each place, the highest that can be reached from all of `heights`, once they are multiplied by `sign` (Dijkstra).
std::vector<double> Network::ceilings(const Vicinity& vicinity, const Heights& heights, double sign) {
  std::vector<double> lowest(vicinity.nodes.size(), HUGE_VAL);
  Queue queue;
  for (const auto& [id, height] : heights) {
    const std::size_t place = vicinity.places.at(id);
    queue.emplace(lowest[place] = sign * height, place);
  }
  while (!queue.empty()) {
    const auto [height, place] = queue.top();
    queue.pop();
    if (height > lowest[place]) continue;
    for (std::size_t k = vicinity.first_edges[place]; k < vicinity.first_edges[place + 1]; ++k) {
      const auto [next, climb] = vicinity.edges[k];
      if (height + climb < lowest[next]) queue.emplace(lowest[next] = height + climb, next);
    }
  }
  return lowest;
}

Network::Junctions Network::junctions_of(std::size_t road, const shapes::GradeLine& wanted,
                                         const std::function<double(double)>& floor, const Gauge& gauge) const {
  const Line& line = lines_[road];
  if (line.meetings.empty()) return {};
  const auto node_of = [&](const Meeting& meeting) { return line.nodes.at(station_of(road, meeting.post)); };
  Junctions junctions;
  std::vector<Spot> feet;
  for (const Meeting& meeting : line.meetings) {
    if (meeting.other < road) feet.push_back({meeting.other, meeting.other_station, meeting.foot});
  }
  const std::vector<double> heights = gauge(feet);
  const Vicinity vicinity = vicinity_of(road);
  Heights settled = settled_in(vicinity, road, gauge);
  Heights given;
  Heights targets;
  Heights floors;
  auto gauged = heights.begin();
  for (Meeting meeting : line.meetings) {
    const std::size_t id = node_of(meeting);
    if (meeting.other < road) {
      meeting.height = *gauged++;
      if (std::isnan(meeting.height)) continue;
      given[id] = settled[id] = meeting.height;
      junctions.laid.push_back(meeting);
    }
    targets[id] = wanted.at(station_of(road, meeting.post));
    floors[id] = floor(station_of(road, meeting.post));
  }
  if (targets.empty()) return {};

  // Midway between the highest and lowest that the targets allow makes the greatest departure from them least.
  const auto within_reach = [&](const Heights& from) {
    return [lows = ceilings(vicinity, from, -1), highs = ceilings(vicinity, from, 1)](std::size_t place) {
      return Range{-lows[place], highs[place]};
    };
  };
  const auto allowed = within_reach(settled);
  const auto reachable = within_reach(targets);
  const std::vector<double> depths = ceilings(vicinity, floors, -1);
  std::vector<Range> limits(line.posts.size());
  for (const Meeting& meeting : line.meetings) {
    const std::size_t id = node_of(meeting);
    if (!targets.contains(id)) continue;
    const std::size_t place = vicinity.places.at(id);
    const Range range = allowed(place);
    double height = range.empty()
                        ? range.middle()
                        : std::clamp(std::max(reachable(place).middle(), -depths[place]), range.low, range.high);
    if (const auto fixed = given.find(id); fixed != given.end()) height = fixed->second;
    limits[meeting.post] = {height, height};
  }
  junctions.corridor.emplace(limits, line.pitch, roads_->each[road].grade, roads_->each[road].closed);
  return junctions;
}

}  // namespace esker::roads
