#include "formats/date_line.h"

#include <numeric>
#include <optional>
#include <utility>

namespace esker {
namespace {

// How many whole turns lie between the map and a longitude. The date line itself counts as a map's west edge.
double turns_to(double longitude) { return std::floor((longitude + 180) / 360); }

// Where an edge meets a meridian: the same point from either end.
Vec3 crossing(Vec3 a, Vec3 b, double longitude) {
  if (b.x < a.x) std::swap(a, b);
  if (a.x == longitude || b.x == longitude) return a.x == longitude ? a : b;
  const Vec3 at = a + (b - a) * ((longitude - a.x) / (b.x - a.x));
  return {longitude, at.y, at.z};
}

void move_back(Polyline& points, double turns) {
  for (Vec3& point : points) point.x -= 360 * turns;
}

bool encloses(const Polyline& ring, Vec3 point) {
  bool inside = false;
  for (std::size_t i = 1; i < ring.size(); ++i) {
    const Vec3 a = ring[i - 1];
    const Vec3 b = ring[i];
    if ((a.y > point.y) != (b.y > point.y) && point.x < a.x + (b.x - a.x) * (point.y - a.y) / (b.y - a.y))
      inside = !inside;
  }
  return inside;
}

// Joins stretches of outline that start and end on one meridian into rings. The polygon covers disjoint spans of the
// meridian, each between an end and a start, so the nth end from the south leads to the nth start.
std::vector<Rings> join_chains(const std::vector<Polyline>& chains) {
  std::vector<std::size_t> starts(chains.size());
  std::iota(starts.begin(), starts.end(), 0);
  std::vector<std::size_t> ends = starts;
  std::ranges::sort(starts, {}, [&](std::size_t i) { return std::pair(chains[i].front().y, i); });
  std::ranges::sort(ends, {}, [&](std::size_t i) { return std::pair(chains[i].back().y, i); });
  std::vector<std::size_t> next(chains.size());
  for (std::size_t i = 0; i < chains.size(); ++i) next[ends[i]] = starts[i];

  std::vector<Rings> polygons;
  std::vector<bool> used(chains.size());
  for (std::size_t first = 0; first < chains.size(); ++first) {
    Polyline ring;
    for (std::size_t i = first; !used[i]; i = next[i]) {
      used[i] = true;
      ring.insert(ring.end(), chains[i].begin(), chains[i].end());
    }
    if (ring.empty()) continue;
    if (ring.back() != ring.front()) ring.push_back(ring.front());
    polygons.push_back({std::move(ring)});
  }
  return polygons;
}

// The parts of a polygon that lie east of a meridian if `side` is 1, or west if it is -1 (Weiler & Atherton 1977).
std::vector<Rings> clip(const Rings& polygon, double longitude, double side) {
  const auto kept = [&](Vec3 point) { return (point.x - longitude) * side > 0; };
  if (std::ranges::none_of(polygon[0], kept)) return {};
  if (std::ranges::none_of(polygon[0], [&](Vec3 point) { return (point.x - longitude) * side < 0; })) return {polygon};
  std::vector<Polyline> chains;
  Rings holes;
  for (const Polyline& ring : polygon) {
    const std::size_t count = ring.size() - 1;
    const std::size_t outside = std::ranges::find_if_not(ring, kept) - ring.begin();
    if (outside == ring.size()) {
      holes.push_back(ring);
      continue;
    }
    for (std::size_t i = outside; i < outside + count; ++i) {
      const Vec3 from = ring[i % count];
      const Vec3 to = ring[(i + 1) % count];
      if (kept(to) && !kept(from)) chains.push_back({crossing(from, to, longitude)});
      if (kept(to) || kept(from)) chains.back().push_back(kept(to) ? to : crossing(from, to, longitude));
    }
  }
  std::vector<Rings> parts = join_chains(chains);
  for (Polyline& hole : holes) {
    const auto owner = std::ranges::find_if(parts, [&](const Rings& part) { return encloses(part[0], hole[0]); });
    if (owner != parts.end()) owner->push_back(std::move(hole));
  }
  return parts;
}

// A polygon that goes right round the planet has a seam on some meridian, where its pieces would share an edge, as
// those of a valid MultiPolygon may not. This repeats it until it spans the map with no seam. None for any other.
std::optional<Rings> unrolled(const Rings& polygon) {
  constexpr int kCopiesASide = 2;  // An outline may wind back across its seam.
  const Polyline& outer = polygon[0];
  const std::size_t count = outer.size();
  if (count < 5) return {};
  const auto at_pole = [](Vec3 point) { return std::abs(point.y) == 90; };
  const bool everywhere = std::ranges::all_of(outer, at_pole);
  const Vec3 from = outer[everywhere ? 0 : count - 2];
  const Vec3 to = outer[everywhere ? 1 : count - 3];
  if (!at_pole(from) || from.y != to.y || std::abs(std::abs(to.x - from.x) - 360) > 1e-6) return {};
  const double way = to.x < from.x ? -1 : 1;
  const double middle = turns_to((from.x + to.x) / 2);

  Rings repeated(1);
  for (int copy = -kCopiesASide; copy <= kCopiesASide; ++copy) {
    Rings moved = polygon;
    for (Polyline& ring : moved) move_back(ring, middle - way * copy);
    // The side that faces the pole, without the point where the next copy starts.
    repeated[0].insert(repeated[0].end(), moved[0].begin(), everywhere ? moved[0].begin() + 1 : moved[0].end() - 4);
    repeated.insert(repeated.end(), moved.begin() + 1, moved.end());
  }
  Polyline& ring = repeated[0];
  const double pole = everywhere ? -from.y : from.y;
  const Vec3 first = ring.front();
  const Vec3 last = ring.back();
  ring.insert(ring.end(), {{last.x, pole, last.z}, {first.x, pole, first.z}, first});
  return repeated;
}

// The part of a polygon that is `turns` whole turns east of the map, moved onto it.
void add_part(const Rings& polygon, double turns, std::vector<Rings>& pieces) {
  for (const Rings& part : clip(polygon, 360 * turns - 180, 1)) {
    for (Rings& piece : clip(part, 360 * turns + 180, -1)) {
      for (Polyline& ring : piece) move_back(ring, turns);
      pieces.push_back(std::move(piece));
    }
  }
}

}  // namespace

std::vector<Polyline> cut_line_at_date_line(const Polyline& line) {
  std::vector<Polyline> pieces;
  double turns = 0;  // Of the last piece.
  const auto add_edge = [&](Vec3 from, Vec3 to) {
    const double own = turns_to((from.x + to.x) / 2);
    const bool along_east_edge = from.x == to.x && from.x == 180 + 360 * turns;
    if (pieces.empty() || (own != turns && !along_east_edge)) {
      if (!along_east_edge) turns = own;
      pieces.push_back({from - Vec3{360 * turns}});
    }
    pieces.back().push_back(to - Vec3{360 * turns});
  };
  for (std::size_t i = 1; i < line.size(); ++i) {
    Vec3 from = line[i - 1];
    const Vec3 to = line[i];
    const double way = to.x < from.x ? -1 : 1;
    const auto meridian_ahead = [&] { return way * (360 * turns_to(way * from.x) + 180); };
    while ((to.x - meridian_ahead()) * way > 0) {
      const Vec3 at = crossing(from, to, meridian_ahead());
      add_edge(from, at);
      from = at;
    }
    add_edge(from, to);
  }
  return pieces;
}

std::vector<Rings> cut_polygon_at_date_line(const Rings& polygon) {
  std::vector<Rings> pieces;
  if (const std::optional<Rings> seamless = unrolled(polygon)) {
    add_part(*seamless, 0, pieces);
    return pieces;
  }
  const auto [west, east] = std::ranges::minmax(polygon[0], {}, &Vec3::x);
  for (auto turn = Index(turns_to(west.x)); turn <= Index(turns_to(east.x)); ++turn)
    add_part(polygon, double(turn), pieces);
  return pieces;
}

}  // namespace esker
