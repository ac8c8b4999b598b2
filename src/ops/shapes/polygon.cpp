#include "ops/shapes/polygon.h"

#include <array>
#include <numbers>
#include <queue>

namespace esker::shapes {
namespace {

// From the nearest side; negative outside.
double depth_at(const Polyline& polygon, Vec2 place) {
  double nearest = std::numeric_limits<double>::infinity();  // Squared.
  bool inside = false;
  for (Index i = 0; i < polygon.segments(); ++i) {
    const Vec2 step = polygon.step<Vec2>(i);
    const Vec2 offset = place - polygon.point<Vec2>(i);
    const Vec2 away = offset - step * std::clamp(dot(offset, step) / dot(step, step), 0.0, 1.0);
    nearest = std::min(nearest, dot(away, away));
    const bool abreast = (polygon.point<Vec2>(i).y > place.y) != (polygon.point<Vec2>(i + 1).y > place.y);
    if (abreast && cross(step, offset) * step.y > 0) inside = !inside;
  }
  return inside ? std::sqrt(nearest) : -std::sqrt(nearest);
}

// The square that could hold the deepest place is quartered again and again (Garcia-Castellanos & Lombardo 2007;
// Agafonkin 2016).
double depth_by_quartering(const Polyline& polygon) {
  constexpr int kQuarterings = 500;
  std::priority_queue<std::array<double, 4>> squares;  // The most that each could hold, its centre, and half its side.
  double deepest = 0;
  const auto probe = [&](Vec2 centre, double half) {
    const double depth = depth_at(polygon, centre);
    deepest = std::max(deepest, depth);
    squares.push({depth + half * std::numbers::sqrt2, centre.x, centre.y, half});
  };
  const Box& box = polygon.bounds();
  probe(box.centre().ground(), std::max(box.size().x, box.size().y) / 2);
  for (int i = 0; i < kQuarterings && squares.top()[0] > deepest * (1 + 1e-4); ++i) {
    const auto [most, x, y, half] = squares.top();
    squares.pop();
    for (const Vec2 way : {Vec2{-1, -1}, {1, -1}, {-1, 1}, {1, 1}}) probe(Vec2{x, y} + way * (half / 2), half / 2);
  }
  return deepest;
}

// The radius of the largest circle inside, or a little less. Quartering is slow to find the inside of a thin polygon,
// so circles are also grown from its sides and corners.
double depth_of(const Polyline& polygon) {
  constexpr Index kMostSides = 256;
  double deepest = depth_by_quartering(polygon);
  const auto grow = [&](Vec2 from, Vec2 way) {
    const double least = std::max(1e-4 * deepest, 1e-9 * length(polygon.bounds().size()));
    double step = least;
    while (step >= least) {
      const double depth = depth_at(polygon, from + way * (deepest + step));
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
  // For rows from `south` to `north`.
  Crossings(const Polyline& polygon, double south, double north)
      : polygon_(polygon), abreast_(polygon.near({{-HUGE_VAL, south}, {HUGE_VAL, north}})) {}

  bool inside(Vec2 place) {
    if (place.y != y_) find(place.y);
    return (xs_.end() - std::ranges::upper_bound(xs_, place.x)) % 2 == 1;
  }

 private:
  void find(double y) {
    y_ = y;
    xs_.clear();
    for (const Index i : abreast_) {
      const Vec3 from = polygon_.point(i);
      const Vec3 to = polygon_.point(i + 1);
      if ((from.y > y) != (to.y > y)) xs_.push_back(maths::lerp(from.x, to.x, (y - from.y) / (to.y - from.y)));
    }
    std::ranges::sort(xs_);
  }

  const Polyline& polygon_;
  std::vector<Index> abreast_;
  double y_ = HUGE_VAL;
  std::vector<double> xs_;
};

}  // namespace

Polygon::Polygon(std::vector<Vec2> corners, std::optional<double> feather, const Setting& setting)
    : datum_(setting.planet) {
  corners.push_back(corners.front());
  const auto same = [&](Vec2 a, Vec2 b) {
    return setting.planet ? length(datum_.point(a) - datum_.point(b)) <= kSamePlace : a == b;
  };
  corners.erase(std::unique(corners.begin(), corners.end(), same), corners.end());
  if (corners.size() < 4) setting.fail("points", "a polygon needs at least 3 different points", "add some");
  corners.back() = corners.front();
  check_legs(corners, setting);
  std::vector<Vec3> points(corners.size());
  std::ranges::transform(corners, points.begin(), [&](Vec2 corner) { return datum_.point(corner); });
  if (!setting.planet) {
    border_ = straight_ = {std::move(points), true};
    depth_ = depth_of(border_);
    return;
  }

  const std::optional<Vec3> middle = middle_of_hemisphere(points);
  if (!middle) setting.fail("points", "a polygon must fit in a hemisphere", "split it among several layers");
  plane_.emplace(*setting.planet, Datum(Ellipsoid{}).place(*middle));
  const auto projected = [](std::vector<Vec3> ring, auto project) {
    for (Vec3& point : ring) point = in_space(project(point));
    return Polyline(std::move(ring), true);
  };
  straight_ = projected(points, [&](Vec3 point) { return *gnomonic(*plane_, point); });
  unrolled_ =
      projected(subdivided(points, datum_, datum_.radius() / 16), [&](Vec3 point) { return plane_->local(point); });
  depth_ = depth_of(unrolled_);
  border_ = {subdivided(points, datum_, datum_.longest_segment(feather.value_or(depth_) / 10)), true};
}

Polygon Polygon::unrolled() const {
  if (!plane_) return *this;
  Polygon flat;
  flat.border_ = flat.straight_ = unrolled_;
  flat.depth_ = depth_;
  return flat;
}

bool Polygon::anticlockwise() const {
  double area = 0;
  for (Index i = 0; i < straight_.segments(); ++i) {
    area += cross(straight_.point<Vec2>(i) - straight_.point<Vec2>(0), straight_.step<Vec2>(i));
  }
  return area >= 0;
}

void Polygon::cover(const Patch& patch, const Feather& feather, const Grid& grid) const {
  const Edge edge(-feather.inward, feather.outward, grid);
  const Pull within = Pull::between(0, -edge.start(), datum_);
  const Pull without = Pull::between(0, edge.end(), datum_);
  const Box box = patch.box();
  Nearby nearby(border_, box, std::max(within.end, without.end) + fringe(grid));

  std::vector<std::optional<Vec2>> projected(plane_ ? Patch::kSide * Patch::kSide : 0);
  Range rows = plane_ ? Range{} : Range{box.low.y, box.high.y};
  if (plane_) {
    patch.each([&](Index i, auto position, float&) {
      projected[i] = gnomonic(*plane_, in_space(position));
      if (projected[i]) rows.include({projected[i]->y, projected[i]->y});
    });
  }
  Crossings crossings(straight_, rows.low, rows.high);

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
      border_.pulls(position, nearby.at(position), pull, [&](double more, Index, double) { sum += more; });
    }
    const double value =
        sum > 0 ? edge.at(datum_.arc(inside ? -pull.distance(sum) : pull.distance(sum))) : double(inside);
    out = std::max(out, float(value));
  });
}

}  // namespace esker::shapes
