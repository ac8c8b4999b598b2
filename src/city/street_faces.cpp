// The faces of a planar graph, found by always turning left.
#include "city/street_faces.h"

#include <map>

#include "city/buckets.h"
#include "core/maths.h"

namespace esker::city {
namespace {

constexpr double kPiece = 8;  // Metres. No segment is longer.
constexpr double kOvershoot =
    2;  // Metres by which a segment is taken to run on, so that a road that ends on another meets it.
constexpr double kOnePlace = 5;  // Metres within which meetings are one junction.

std::vector<Vec3> in_pieces(const std::vector<Vec3>& points) {
  std::vector<Vec3> pieces{points.front()};
  for (const Vec3 to : points) {
    const Vec3 from = pieces.back();
    const double run = length((to - from).ground());
    const Index count = run < 0.01 ? 0 : Index(run / kPiece) + 1;
    for (Index i = 1; i <= count; ++i) pieces.push_back(from + (to - from) * (double(i) / double(count)));
  }
  return pieces;
}

class Arrangement {
 public:
  Arrangement(std::span<const Way> ways, double radius) : junction_buckets_(radius), stops_(ways.size()) {
    for (const Way& way : ways) ways_.push_back({in_pieces(way.points), way.half_width});
    find_junctions(radius);
    for (std::size_t way = 0; way < ways_.size(); ++way) cut(way);
  }

  std::vector<Face> faces() const {
    // Round each junction, anticlockwise.
    std::vector<std::vector<std::pair<double, std::size_t>>> leaving(junctions_.size());
    for (std::size_t i = 0; i < sides_.size(); ++i) {
      const std::vector<Vec2>& points = sides_[i].points;
      const auto clear = std::find_if(points.begin(), points.end() - 1,
                                      [&](Vec2 point) { return length(point - points[0]) > kOnePlace; });
      const Vec2 way = *clear - points[0];
      leaving[starts_[i]].emplace_back(maths::atan2(way.y, way.x), i);
    }
    std::vector<std::size_t> next(sides_.size());
    for (auto& round : leaving) {
      std::ranges::sort(round);
      for (std::size_t k = 0; k < round.size(); ++k) next[round[(k + 1) % round.size()].second ^ 1] = round[k].second;
    }
    std::vector<Face> all;
    std::vector<bool> taken(sides_.size());
    for (std::size_t first = 0; first < sides_.size(); ++first) {
      if (!taken[first]) all.emplace_back();
      for (std::size_t i = first; !taken[i]; i = next[i]) {
        taken[i] = true;
        all.back().push_back(sides_[i]);
      }
    }
    return all;
  }

 private:
  std::size_t junction_at(Vec2 place) {
    std::size_t found = junctions_.size();
    junction_buckets_.around(place, kOnePlace, [&](std::size_t i) {
      if (length(junctions_[i] - place) < kOnePlace) found = std::min(found, i);
    });
    if (found < junctions_.size()) return found;
    junction_buckets_.add(found, place);
    junctions_.push_back(place);
    return found;
  }

  void find_junctions(double radius) {
    Buckets buckets(radius);
    std::vector<std::pair<std::size_t, std::size_t>> segments;  // A way, and the first of two of its points.
    for (std::size_t way = 0; way < ways_.size(); ++way) {
      const std::vector<Vec3>& points = ways_[way].points;
      for (std::size_t i = 0; i + 1 < points.size(); ++i) {
        buckets.around(points[i].ground(), 2 * (kPiece + kOvershoot), [&](std::size_t k) {
          const auto [other, j] = segments[k];
          if (other != way || j + 6 < i) meet(way, i, other, j);
        });
        buckets.add(segments.size(), points[i].ground());
        segments.emplace_back(way, i);
      }
    }
    for (std::size_t way = 0; way < ways_.size(); ++way) {
      const std::vector<Vec3>& points = ways_[way].points;
      stops_[way].emplace(0, junction_at(points.front().ground()));
      stops_[way].emplace(double(points.size() - 1), junction_at(points.back().ground()));
    }
  }

  void meet(std::size_t way, std::size_t i, std::size_t other, std::size_t j) {
    const Vec2 a = ways_[way].points[i].ground();
    const Vec2 b = ways_[other].points[j].ground();
    const Vec2 u = ways_[way].points[i + 1].ground() - a;
    const Vec2 v = ways_[other].points[j + 1].ground() - b;
    if (std::abs(cross(u, v)) < 0.1 * length(u) * length(v)) return;
    const double s = cross(b - a, v) / cross(u, v);
    const double t = cross(b - a, u) / cross(u, v);
    const auto holds = [](double share, Vec2 run) { return (std::abs(share - 0.5) - 0.5) * length(run) < kOvershoot; };
    if (!holds(s, u) || !holds(t, v)) return;
    const std::size_t junction = junction_at(a + u * s);
    stops_[way].emplace(double(i) + std::clamp(s, 0.0, 1.0), junction);
    stops_[other].emplace(double(j) + std::clamp(t, 0.0, 1.0), junction);
  }

  // Adds the two sides of each stretch between junctions, one after the other.
  void cut(std::size_t way) {
    const std::vector<Vec3>& points = ways_[way].points;
    for (auto from = stops_[way].begin(), to = std::next(from); to != stops_[way].end(); from = to++) {
      Side side{{junctions_[from->second]}, ways_[way].half_width};
      const Vec2 end = junctions_[to->second];
      for (auto i = std::size_t(from->first); i <= std::size_t(std::ceil(to->first)); ++i) {
        side.heights.include({points[i].z, points[i].z});
        const Vec2 point = points[i].ground();
        const bool between = double(i) > from->first && double(i) < to->first;
        if (between && std::min(length(point - side.points[0]), length(point - end)) > kOnePlace)
          side.points.push_back(point);
      }
      if (from->second == to->second && side.points.size() < 3) continue;
      side.points.push_back(end);
      sides_.push_back(side);
      std::ranges::reverse(side.points);
      sides_.push_back(std::move(side));
      starts_.insert(starts_.end(), {from->second, to->second});
    }
  }

  std::vector<Way> ways_;
  std::vector<Vec2> junctions_;
  Buckets junction_buckets_;
  std::vector<std::map<double, std::size_t>> stops_;  // Of each way: its junctions, by their place among its points.
  std::vector<Side> sides_;
  std::vector<std::size_t> starts_;  // The junction of each.
};

}  // namespace

std::vector<Face> faces_of(std::span<const Way> ways, double radius) { return Arrangement(ways, radius).faces(); }

}  // namespace esker::city
