#include "ops/shapes/polygon.h"

#include <array>
#include <numbers>
#include <queue>

#include "ops/shapes/drawing.h"

namespace esker::shapes {
namespace {

using Rings = std::vector<Polyline>;

Box bounds_of(const Rings& rings) {
  Box box = Box::empty();
  for (const Polyline& ring : rings) box = box.with(ring.bounds());
  return box;
}

// From the nearest side; negative outside.
double depth_at(const Rings& rings, Vec2 place) {
  double nearest = std::numeric_limits<double>::infinity();  // Squared.
  bool inside = false;
  for (const Polyline& polygon : rings) {
    for (Index i = 0; i < polygon.segments(); ++i) {
      const Vec2 step = polygon.step<Vec2>(i);
      const Vec2 offset = place - polygon.point<Vec2>(i);
      const Vec2 away = offset - step * std::clamp(dot(offset, step) / dot(step, step), 0.0, 1.0);
      nearest = std::min(nearest, dot(away, away));
      const bool abreast = (polygon.point<Vec2>(i).y > place.y) != (polygon.point<Vec2>(i + 1).y > place.y);
      if (abreast && cross(step, offset) * step.y > 0) inside = !inside;
    }
  }
  return inside ? std::sqrt(nearest) : -std::sqrt(nearest);
}

// The square that could hold the deepest place is quartered again and again (Garcia-Castellanos & Lombardo 2007;
// Agafonkin 2016).
double depth_by_quartering(const Rings& polygon) {
  constexpr int kQuarterings = 500;
  std::priority_queue<std::array<double, 4>> squares;  // The most that each could hold, its centre, and half its side.
  double deepest = 0;
  const auto probe = [&](Vec2 centre, double half) {
    const double depth = depth_at(polygon, centre);
    deepest = std::max(deepest, depth);
    squares.push({depth + half * std::numbers::sqrt2, centre.x, centre.y, half});
  };
  const Box box = bounds_of(polygon);
  probe(box.centre().ground(), std::max(box.size().x, box.size().y) / 2);
  for (int i = 0; i < kQuarterings && squares.top()[0] > deepest * (1 + 1e-4); ++i) {
    const auto [most, x, y, half] = squares.top();
    squares.pop();
    for (const Vec2 way : {Vec2{-1, -1}, {1, -1}, {-1, 1}, {1, 1}}) probe(Vec2{x, y} + way * (half / 2), half / 2);
  }
  return deepest;
}

// With about kMostPoints sides in all, if they have more. The smallest rings are left out.
Rings thinned(const Rings& rings) {
  Index sides = 0;
  for (const Polyline& ring : rings) sides += ring.segments();
  if (sides <= kMostPoints) return rings;
  const Index stride = 1 + sides / kMostPoints;
  const auto span_of = [](const Polyline& ring) { return length(ring.bounds().size()); };
  const double widest = span_of(*std::ranges::max_element(rings, {}, span_of));
  Rings thin;
  for (const Polyline& ring : rings) {
    if (ring.segments() < 3 * stride && span_of(ring) < widest / 16) continue;
    const Index step = std::clamp<Index>(ring.segments() / 16, 1, stride);
    std::vector<Vec3> points{ring.point(0)};
    for (Index i = step; i < ring.segments() + step; i += step) {
      const Vec3 point = ring.point(std::min(i, ring.segments()));
      if (length(point - points.back()) > 0) points.push_back(point);
    }
    if (points.size() > 3) thin.emplace_back(std::move(points), true);
  }
  return thin.empty() ? rings : thin;
}

// The radius of the largest circle inside, or a little less. Quartering is slow to find the inside of a thin polygon,
// so circles are also grown from its sides and corners.
double depth_of(const Rings& all) {
  constexpr Index kMostSides = 256;
  const Rings rings = thinned(all);
  const Polyline& polygon = rings[0];
  double deepest = depth_by_quartering(rings);
  const auto grow = [&](Vec2 from, Vec2 way) {
    const double least = std::max(1e-4 * deepest, 1e-9 * length(polygon.bounds().size()));
    double step = least;
    while (step >= least) {
      const double depth = depth_at(rings, from + way * (deepest + step));
      const bool fits = depth > deepest + 0.99 * step;
      if (fits) deepest = depth;
      step *= fits ? 2 : 0.5;
    }
  };
  const auto across = [](Vec2 along) { return Vec2{-along.y, along.x} * (1 / length(along)); };
  const Index sides = polygon.segments();
  for (Index i = 0; i < sides; i += 1 + sides / kMostSides) {
    const Vec2 normal = across(polygon.step<Vec2>(i));
    const Vec2 bisector = normal + across(polygon.step<Vec2>((i + 1) % sides));
    for (const double side : {-1, 1}) {
      grow(polygon.point<Vec2>(i) + polygon.step<Vec2>(i) * 0.5, normal * side);
      if (length(bisector) > 0) grow(polygon.point<Vec2>(i + 1), bisector * (side / length(bisector)));
    }
  }
  return deepest;
}

// The middle of a hemisphere that holds all the points, if one does. It is the way to the nearest point of their
// convex hull, which Gilbert's (1966) algorithm approaches.
std::optional<Vec3> middle_of_hemisphere(std::vector<Vec3> points) {
  constexpr int kSteps = 2000;
  constexpr double kLeastCosine = 1e-3;
  Vec3 nearest;
  for (Vec3& point : points) {
    point = normalized(point);
    nearest = nearest + point * (1 / double(points.size()));
  }
  for (int step = 0;; ++step) {
    const Vec3 worst = std::ranges::min(points, {}, [&](Vec3 point) { return dot(point, nearest); });
    const bool holds_all = dot(worst, nearest) > kLeastCosine * length(nearest);
    if (step == kSteps || (holds_all && dot(worst, nearest) > 0.9 * dot(nearest, nearest))) {
      return holds_all ? std::optional(normalized(nearest)) : std::nullopt;
    }
    const Vec3 way = worst - nearest;
    nearest = nearest + way * std::clamp(-dot(nearest, way) / dot(way, way), 0.0, 1.0);
  }
}

// With points along each great circle, so that no segment is longer than `longest`.
std::vector<Vec3> subdivided(std::span<const Vec3> corners, const Datum& datum, double longest) {
  std::vector<Vec3> points{corners[0]};
  for (std::size_t i = 1; i < corners.size(); ++i) {
    const GreatArc side(corners[i - 1], corners[i]);
    const double count = std::ceil(side.angle * datum.radius() / longest);
    for (Index k = 1; k < Index(count); ++k) {
      points.push_back(datum.on_surface(side.at({side.angle * double(k) / count, 0})));
    }
    points.push_back(corners[i]);
  }
  return points;
}

// None on the far side of the planet.
std::optional<Vec2> gnomonic(const TangentPlane& plane, Vec3 point) {
  const auto& [east, north, up] = plane.compass();
  if (!(dot(point, up) > 0)) return {};
  return Vec2{dot(point, east), dot(point, north)} * (1 / dot(point, up));
}

// Where a polygon's sides cross one row. A place is inside if an odd number pass to the east of it.
class Crossings {
 public:
  // For places in `box`.
  Crossings(const Rings& rings, const Box& box) {
    for (const Polyline& ring : rings) {
      if (!ring.bounds().grown(kSamePlace).meets(box)) continue;
      for (const Index i : ring.near({{-HUGE_VAL, box.low.y}, {HUGE_VAL, box.high.y}})) {
        abreast_.emplace_back(ring.point<Vec2>(i), ring.point<Vec2>(i + 1));
      }
    }
  }

  bool inside(Vec2 place) {
    if (place.y != y_) find(place.y);
    return (xs_.end() - std::ranges::upper_bound(xs_, place.x)) % 2 == 1;
  }

 private:
  void find(double y) {
    y_ = y;
    xs_.clear();
    for (const auto& [from, to] : abreast_) {
      if ((from.y > y) != (to.y > y)) xs_.push_back(maths::lerp(from.x, to.x, (y - from.y) / (to.y - from.y)));
    }
    std::ranges::sort(xs_);
  }

  std::vector<std::pair<Vec2, Vec2>> abreast_;
  double y_ = HUGE_VAL;
  std::vector<double> xs_;
};

// It ends where it began.
std::vector<Vec3> ring_through(std::vector<Vec2> corners, const Setting& setting) {
  const Datum datum(setting.planet);
  corners.push_back(corners.front());
  const auto same = [&](Vec2 a, Vec2 b) {
    return setting.planet ? length(datum.point(a) - datum.point(b)) <= kSamePlace : a == b;
  };
  corners.erase(std::unique(corners.begin(), corners.end(), same), corners.end());
  if (corners.size() < 4) setting.fail("points", "a polygon needs at least 3 different points", "add some");
  corners.back() = corners.front();
  check_legs(corners, setting);
  std::vector<Vec3> points(corners.size());
  std::ranges::transform(corners, points.begin(), [&](Vec2 corner) { return datum.point(corner); });
  return points;
}

}  // namespace

Polygon::Polygon(const std::vector<std::vector<Vec2>>& rings, std::optional<double> feather, const Setting& setting)
    : datum_(setting.planet) {
  std::vector<std::vector<Vec3>> corners(rings.size());
  std::ranges::transform(rings, corners.begin(), [&](const auto& ring) { return ring_through(ring, setting); });
  if (!setting.planet) {
    for (std::vector<Vec3>& points : corners) straight_.emplace_back(std::move(points), true);
    borders_ = straight_;
    bounds_ = bounds_of(borders_);
    depth_ = depth_of(borders_);
    return;
  }

  std::vector<Vec3> all;
  for (const std::vector<Vec3>& points : corners) all.insert(all.end(), points.begin(), points.end());
  const std::optional<Vec3> middle = middle_of_hemisphere(std::move(all));
  if (!middle) setting.fail("points", "a polygon must fit in a hemisphere", "split it among several layers");
  plane_.emplace(*setting.planet, Datum(Ellipsoid{}).place(*middle));
  const auto projected = [](std::vector<Vec3> ring, auto project) {
    for (Vec3& point : ring) point = in_space(project(point));
    return Polyline(std::move(ring), true);
  };
  for (const std::vector<Vec3>& points : corners) {
    straight_.push_back(projected(points, [&](Vec3 point) { return *gnomonic(*plane_, point); }));
    unrolled_.push_back(
        projected(subdivided(points, datum_, datum_.radius() / 16), [&](Vec3 point) { return plane_->local(point); }));
  }
  bounds_ = bounds_of(unrolled_);
  depth_ = depth_of(unrolled_);
  for (const std::vector<Vec3>& points : corners) {
    borders_.emplace_back(subdivided(points, datum_, datum_.longest_segment(feather.value_or(depth_) / 10)), true);
  }
}

Polygon Polygon::unrolled() const {
  if (!plane_) return *this;
  Polygon flat;
  flat.borders_ = flat.straight_ = unrolled_;
  flat.bounds_ = bounds_;
  flat.depth_ = depth_;
  return flat;
}

bool Polygon::anticlockwise(std::size_t ring) const {
  const Polyline& sides = straight_[ring];
  double area = 0;
  for (Index i = 0; i < sides.segments(); ++i) {
    area += cross(sides.point<Vec2>(i) - sides.point<Vec2>(0), sides.step<Vec2>(i));
  }
  return area >= 0;
}

void Polygon::cover(const Patch& patch, const Feather& feather, const Grid& grid) const {
  const Edge edge(-feather.inward, feather.outward, grid);
  const Pull within = Pull::between(0, -edge.start(), datum_);
  const Pull without = Pull::between(0, edge.end(), datum_);
  const Box box = patch.box();
  const double range = std::max(within.end, without.end) + fringe(grid);
  std::vector<std::pair<const Polyline*, Nearby>> borders;
  for (const Polyline& border : borders_) {
    if (border.bounds().meets(box.grown(range))) borders.emplace_back(&border, Nearby(border, box, range));
  }

  std::vector<std::optional<Vec2>> projected(plane_ ? Patch::kSide * Patch::kSide : 0);
  Box straight = plane_ ? Box::empty() : box;
  if (plane_) {
    patch.each([&](Index i, auto position, float&) {
      projected[i] = gnomonic(*plane_, in_space(position));
      if (projected[i]) straight = straight.with(Box::at(in_space(*projected[i])));
    });
  }
  Crossings crossings(straight_, straight);

  patch.each([&](Index i, auto position, float& out) {
    bool inside = false;
    if constexpr (std::is_same_v<decltype(position), Vec2>) {
      inside = crossings.inside(position);
    } else {
      inside = projected[i] && crossings.inside(*projected[i]);
    }
    const Pull& pull = inside ? within : without;
    double sum = 0;
    if (pull.end > 0) {
      for (auto& [border, nearby] : borders) {
        border->pulls(position, nearby.at(position), pull, [&](double more, Index, double) { sum += more; });
      }
    }
    const double value =
        sum > 0 ? edge.at(datum_.arc(inside ? -pull.distance(sum) : pull.distance(sum))) : double(inside);
    out = std::max(out, float(value));
  });
}

}  // namespace esker::shapes
