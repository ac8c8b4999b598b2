// Sides are cut where they meet others, the pieces that have the union on one side only are kept, and those are
// chained into rings. Probes beside each piece decide, so sides that are shared but for rounding need no exact test.
#include "ops/shapes/union.h"

#include <map>
#include <numeric>

#include "ops/shapes/polyline.h"

namespace esker::shapes {
namespace {

using Ring = std::vector<Vec2>;

constexpr double kProbe = 0.002;        // Metres. A narrower gap is closed: files round to a millimetre.
constexpr double kJoint = 10 * kProbe;  // The farthest that a piece may start from the end of the one before.

class DisjointSets {
 public:
  explicit DisjointSets(std::size_t count) : parents_(count) { std::iota(parents_.begin(), parents_.end(), 0); }

  // The least of its set.
  std::size_t find(std::size_t item) {
    while (parents_[item] != item) item = parents_[item] = parents_[parents_[item]];
    return item;
  }
  void join(std::size_t a, std::size_t b) {
    const std::size_t first = find(a);
    const std::size_t second = find(b);
    parents_[std::max(first, second)] = std::min(first, second);
  }
  std::map<std::size_t, std::vector<std::size_t>> sets() {
    std::map<std::size_t, std::vector<std::size_t>> all;
    for (std::size_t item = 0; item < parents_.size(); ++item) all[find(item)].push_back(item);
    return all;
  }

 private:
  std::vector<std::size_t> parents_;
};

// Where sides are straight, in metres: the world itself, or a planet's gnomonic projection.
class Chart {
 public:
  Chart(const Datum& datum, Vec3 middle) : datum_(datum) {
    if (!datum.planet()) return;
    const Vec2 place = Datum(Ellipsoid{}).place(middle);
    compass_ = compass_at(place.x, place.y);
  }

  // None if it is too far round the planet.
  std::optional<Vec2> local(Vec2 place) const {
    constexpr double kLeastCosine = 0.1;
    if (!datum_.planet()) return place;
    const Vec3 way = normalized(datum_.point(place));
    if (dot(way, compass_.up) < kLeastCosine) return {};
    return Vec2{dot(way, compass_.east), dot(way, compass_.north)} * (datum_.radius() / dot(way, compass_.up));
  }
  Vec2 place(Vec2 local) const {
    if (!datum_.planet()) return local;
    return datum_.place(compass_.up * datum_.radius() + compass_.east * local.x + compass_.north * local.y);
  }

 private:
  Datum datum_;
  Compass compass_;
};

// Part of a side, with its polygon on its left.
struct Piece {
  Vec2 from;
  Vec2 to;
  std::size_t polygon = 0;
  std::vector<std::size_t> on_left;  // The other polygons there.
  std::vector<std::size_t> on_right;
};

// The rings of several polygons, laid over one another.
class Overlay {
 public:
  Overlay(std::vector<Polyline> rings, std::vector<std::size_t> owners)
      : rings_(std::move(rings)), owners_(std::move(owners)) {
    std::vector<Box> boxes(rings_.size());
    std::ranges::transform(rings_, boxes.begin(), &Polyline::bounds);
    index_ = {boxes, {}};
  }

  std::vector<Piece> pieces(const Progress& progress) const {
    std::vector<Piece> all;
    for (std::size_t ring = 0; ring < rings_.size(); ++ring) {
      progress.check();
      for (Index side = 0; side < rings_[ring].segments(); ++side) {
        const Ring stops = stops_along(ring, side);
        for (std::size_t k = 1; k < stops.size(); ++k) add_piece(stops[k - 1], stops[k], owners_[ring], all);
      }
    }
    return all;
  }

 private:
  // The polygons that hold a place, in order.
  std::vector<std::size_t> holding(Vec2 place) const {
    std::vector<std::size_t> found;
    for (const std::size_t ring : index_.near(Box::at(in_space(place)))) {
      const Polyline& line = rings_[ring];
      for (const Index i : line.near({in_space(place), {HUGE_VAL, place.y}})) {
        const Vec2 from = line.point<Vec2>(i);
        const Vec2 step = line.step<Vec2>(i);
        if ((from.y > place.y) == (line.point(i + 1).y > place.y) || cross(step, place - from) * step.y <= 0) continue;
        if (!found.empty() && found.back() == owners_[ring]) {
          found.pop_back();
        } else {
          found.push_back(owners_[ring]);
        }
      }
    }
    return found;
  }

  // A side's ends, and the places between where another crosses it or has a corner on it.
  Ring stops_along(std::size_t ring, Index side) const {
    const Vec2 from = rings_[ring].point<Vec2>(side);
    const Vec2 to = rings_[ring].point<Vec2>(side + 1);
    const Vec2 along = to - from;
    const Box box = Box::at(in_space(from)).with(Box::at(in_space(to))).grown(2 * kProbe);
    std::vector<double> shares;
    for (const std::size_t other : index_.near(box)) {
      for (const Index i : rings_[other].near(box)) {
        const Vec2 a = rings_[other].point<Vec2>(i) - from;
        const Vec2 b = rings_[other].point<Vec2>(i + 1) - from;
        const double before = cross(along, a);
        const double after = cross(along, b);
        if (std::abs(before) <= 2 * kProbe * length(along)) shares.push_back(dot(a, along) / dot(along, along));
        if (before * after < 0)
          shares.push_back(dot(a + (b - a) * (before / (before - after)), along) / dot(along, along));
      }
    }
    std::ranges::sort(shares);
    Ring stops{from};
    for (const double share : shares) {
      const Vec2 stop = from + along * share;
      if (share > 0 && share < 1 && std::min(length(stop - stops.back()), length(to - stop)) > kProbe) {
        stops.push_back(stop);
      }
    }
    stops.push_back(to);
    return stops;
  }

  void add_piece(Vec2 from, Vec2 to, std::size_t polygon, std::vector<Piece>& all) const {
    const Vec2 middle = (from + to) * 0.5;
    const Vec2 aside = Vec2{from.y - to.y, to.x - from.x} * (kProbe / length(to - from));
    Piece piece{from, to, polygon, holding(middle + aside), holding(middle - aside)};
    const bool left = std::erase(piece.on_left, polygon) > 0;
    const bool right = std::erase(piece.on_right, polygon) > 0;
    if (left == right) return;
    if (right) {
      std::swap(piece.from, piece.to);
      std::swap(piece.on_left, piece.on_right);
    }
    all.push_back(std::move(piece));
  }

  std::vector<Polyline> rings_;
  std::vector<std::size_t> owners_;  // Rising.
  BoxIndex index_;
};

// Empty if they do not close.
std::vector<Ring> chained(std::span<const Piece* const> pieces) {
  using Cell = std::pair<Index, Index>;
  const auto cell_of = [](Vec2 at) { return Cell{Index(std::floor(at.x / kJoint)), Index(std::floor(at.y / kJoint))}; };
  std::multimap<Cell, const Piece*> unused;  // By their starts.
  for (const Piece* piece : pieces) unused.emplace(cell_of(piece->from), piece);
  std::vector<Ring> rings;
  while (!unused.empty()) {
    Ring ring;
    for (auto next = unused.begin(); next != unused.end();) {
      ring.push_back(next->second->from);
      const Vec2 end = next->second->to;
      unused.erase(next);
      next = unused.end();
      double gap = length(ring[0] - end);
      const auto [x, y] = cell_of(end);
      for (Index column = x - 1; column <= x + 1; ++column) {
        const auto last = unused.upper_bound({column, y + 1});
        for (auto other = unused.lower_bound({column, y - 1}); other != last; ++other) {
          if (length(other->second->from - end) >= gap) continue;
          gap = length(other->second->from - end);
          next = other;
        }
      }
      if (gap > kJoint) return {};
    }
    const auto is_far = [&](Vec2 corner) { return length(corner - ring[0]) > kJoint; };
    if (ring.size() >= 3 && std::ranges::any_of(ring, is_far)) rings.push_back(std::move(ring));
  }
  return rings;
}

// None if they do not fit on the chart.
std::optional<Overlay> overlay_of(std::span<const Figure> polygons, std::span<const std::size_t> group,
                                  const Chart& chart) {
  std::vector<Polyline> rings;
  std::vector<std::size_t> owners;
  for (std::size_t k = 0; k < group.size(); ++k) {
    const Figure& polygon = polygons[group[k]];
    for (std::size_t part = 0; part < polygon.parts.size(); ++part) {
      Ring corners = polygon.places(part);
      corners.push_back(corners[0]);
      std::vector<Vec3> points;
      for (const Vec2 corner : corners) {
        const std::optional<Vec2> local = chart.local(corner);
        if (!local) return {};
        if (points.empty() || *local != points.back().ground()) points.push_back(in_space(*local));
      }
      rings.emplace_back(std::move(points), true);
      owners.push_back(k);
    }
  }
  return Overlay(std::move(rings), std::move(owners));
}

// The unions of more than one polygon, among a group whose boxes meet.
std::vector<Union> unite_group(std::span<const Figure> polygons, std::span<const std::size_t> group, bool by_sides,
                               const Chart& chart, const Progress& progress) {
  const std::optional<Overlay> overlay = overlay_of(polygons, group, chart);
  if (!overlay) return {};
  const std::vector<Piece> pieces = overlay->pieces(progress);
  DisjointSets joined(group.size());
  for (const Piece& piece : pieces) {
    for (const std::size_t other : piece.on_left) joined.join(piece.polygon, other);
    if (!by_sides) continue;
    for (const std::size_t other : piece.on_right) joined.join(piece.polygon, other);
  }
  std::map<std::size_t, std::vector<const Piece*>> borders;
  for (const Piece& piece : pieces) {
    const std::size_t set = joined.find(piece.polygon);
    const bool within =
        std::ranges::any_of(piece.on_right, [&](std::size_t other) { return joined.find(other) == set; });
    const bool repeats = !piece.on_left.empty() && piece.on_left[0] < piece.polygon;
    if (!within && !repeats) borders[set].push_back(&piece);
  }
  std::vector<Union> unions;
  for (auto& [set, members] : joined.sets()) {
    std::vector<Ring> rings = members.size() > 1 ? chained(borders[set]) : std::vector<Ring>();
    if (rings.empty()) continue;
    for (std::size_t& member : members) member = group[member];
    for (Ring& ring : rings) std::ranges::transform(ring, ring.begin(), [&](Vec2 local) { return chart.place(local); });
    unions.push_back({std::move(members), std::move(rings)});
  }
  return unions;
}

}  // namespace

std::vector<Union> unite(std::span<const Figure> polygons, std::span<const Box> boxes, bool apart_without_height,
                         const Setting& setting) {
  const BoxIndex index(boxes, {});
  DisjointSets near(polygons.size());
  for (std::size_t i = 0; i < polygons.size(); ++i) {
    for (const std::size_t k : index.near(boxes[i].grown(kProbe))) {
      if (polygons[i].height == polygons[k].height && polygons[i].feather == polygons[k].feather) near.join(i, k);
    }
  }
  std::vector<Union> all;
  std::vector<bool> taken(polygons.size());
  for (const auto& [first, group] : near.sets()) {
    if (group.size() == 1) continue;
    Vec3 middle;
    for (const std::size_t i : group) middle = middle + boxes[i].centre();
    const bool by_sides = !apart_without_height || polygons[first].height;
    for (Union& found : unite_group(polygons, group, by_sides, {Datum(setting.planet), middle}, setting.progress())) {
      for (const std::size_t i : found.members) taken[i] = true;
      all.push_back(std::move(found));
    }
  }
  for (std::size_t i = 0; i < polygons.size(); ++i) {
    if (!taken[i]) all.push_back({{i}});
  }
  std::ranges::sort(all, {}, [](const Union& each) { return each.members[0]; });
  return all;
}

}  // namespace esker::shapes
