#include "ops/shapes/trace.h"

namespace esker::shapes {
namespace {

class Tracer {
 public:
  Tracer(const Traceable& curve, const Datum& datum) : curve_(curve), datum_(datum) {}

  Vec3 vertex(double stop, double near_longitude) const {
    Vec2 place = datum_.place(curve_.point(stop));
    if (datum_.planet()) {
      place.x = std::abs(place.y) == 90 ? near_longitude : place.x - 360 * std::round((place.x - near_longitude) / 360);
    }
    return {place.x, place.y, curve_.height(stop)};
  }

  // `line` ends at `from`.
  void extend(std::vector<Vec3>& line, double from, double to, int halvings = 0) const {
    constexpr int kMostHalvings = 16;
    const Vec3 end = vertex(to, line.back().x);
    const double middle = (from + to) / 2;
    if (!datum_.planet() || halvings == kMostHalvings ||
        length(datum_.point((line.back() + end).ground() * 0.5) - datum_.on_surface(curve_.point(middle))) <=
            curve_.tolerance) {
      return line.push_back(end);
    }
    extend(line, from, middle, halvings + 1);
    extend(line, middle, to, halvings + 1);
  }

 private:
  const Traceable& curve_;
  const Datum& datum_;
};

// Twice the area, positive if it runs anticlockwise.
double signed_area(std::span<const Vec3> ring) {
  double sum = 0;
  for (std::size_t i = 1; i < ring.size(); ++i) {
    sum += cross((ring[i - 1] - ring[0]).ground(), (ring[i] - ring[0]).ground());
  }
  return sum;
}

}  // namespace

std::vector<Vec3> trace_line(const Traceable& curve, const Datum& datum, double longitude) {
  const Tracer tracer(curve, datum);
  std::vector<Vec3> line{tracer.vertex(curve.stops[0], longitude)};
  for (std::size_t i = 1; i < curve.stops.size(); ++i) tracer.extend(line, curve.stops[i - 1], curve.stops[i]);
  return line;
}

std::vector<std::vector<Vec3>> trace_polygon(const Traceable& curve, const Datum& datum, double longitude) {
  std::vector<Vec3> ring = trace_line(curve, datum, longitude);
  const Vec3 first = ring.front();
  const double last_longitude = ring.back().x;
  if (!datum.planet() || std::abs(last_longitude - first.x) < 1e-6) {
    ring.back() = first;
  } else if (std::abs(first.y) == 90) {
    ring.push_back(first);
  } else {
    const double pole = last_longitude > first.x ? 90 : -90;  // That to the left.
    ring.insert(ring.end(), {{last_longitude, pole, first.z}, {first.x, pole, first.z}, first});
  }
  if (!datum.planet() || signed_area(ring) >= 0) return {ring};
  const auto [west, east] = std::ranges::minmax(ring, {}, &Vec3::x);
  const auto corner = [&, middle = (west.x + east.x) / 2](double x, double y) { return Vec3{middle + x, y, first.z}; };
  return {{corner(-180, -90), corner(180, -90), corner(180, 90), corner(-180, 90), corner(-180, -90)}, ring};
}

}  // namespace esker::shapes
