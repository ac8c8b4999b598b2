#include "city/parts.h"

#include <algorithm>
#include <optional>

#include "city/chart.h"

namespace esker::city {
namespace {

// Calls visit(a, b, c, area) for each triangle.
void for_each_triangle(const Polygon& polygon, auto visit) {
  for (std::size_t i = 0; i < polygon.triangles.size(); i += 3) {
    const auto corner = [&](std::size_t k) { return polygon.corners[polygon.triangles[i + k]]; };
    visit(corner(0), corner(1), corner(2), cross(corner(1) - corner(0), corner(2) - corner(0)) / 2);
  }
}

double area_of(const Polygon& polygon) {
  double sum = 0;
  for_each_triangle(polygon, [&](Vec2 /*a*/, Vec2 /*b*/, Vec2 /*c*/, double area) { sum += area; });
  return sum;
}

bool holds(const Polygon& polygon, Vec2 point) {
  bool inside = false;
  polygon.for_each_edge([&](std::uint32_t from, std::uint32_t to) {
    const Vec2 a = polygon.corners[from] - point;
    const Vec2 b = polygon.corners[to] - point;
    if ((a.y < 0) != (b.y < 0) && (cross(a, b) > 0) == (a.y < 0)) inside = !inside;
  });
  return inside;
}

// Judged at the centroids of each triangle's four quarters, so that a shared wall decides nothing.
double area_within(const Polygon& part, Vec2 shift, const Polygon& outline) {
  double sum = 0;
  for_each_triangle(part, [&](Vec2 a, Vec2 b, Vec2 c, double area) {
    const Vec2 centroid = (a + b + c) * (1 / 3.0);
    for (const Vec2 toward : {a, b, c, centroid}) {
      if (holds(outline, (centroid + toward) * 0.5 + shift)) sum += area / 4;
    }
  });
  return sum;
}

struct Part {
  std::size_t building = 0;
  Vec2 middle;
  double area = 0;
  std::optional<std::pair<double, std::size_t>> outline;  // Its area and number, as is `largest`.
  std::pair<double, std::size_t> largest;
};

}  // namespace

std::vector<std::size_t> wholes_of(std::span<const Building> buildings, std::span<const std::size_t> parts,
                                   bool on_planet) {
  constexpr double kMost = 0.55;  // Of a part's area.
  std::vector<bool> is_part(buildings.size());
  std::vector<Part> by_east;
  for (const std::size_t i : parts) {
    const double area = area_of(buildings[i].footprint);
    by_east.push_back({i, extent_of(buildings[i].footprint.corners).center(), area, {}, {area, i}});
    is_part[i] = true;
  }
  const auto east = [](const Part& part) { return part.middle.x; };
  std::ranges::sort(by_east, {}, east);

  // Longitudes run on past the date line, so a part may be a turn away from its outline.
  const std::vector<double> shifts = on_planet ? std::vector<double>{0, -360, 360} : std::vector<double>{0};
  for (std::size_t i = 0; i < buildings.size(); ++i) {
    const Polygon& outline = buildings[i].footprint;
    const auto [origin, size] = extent_of(outline.corners);
    const std::pair candidate(area_of(outline), i);
    for (const double shift : shifts) {
      for (auto part = std::ranges::lower_bound(by_east, origin.x - shift, {}, east);
           part != by_east.end() && part->middle.x + shift <= origin.x + size.x; ++part) {
        if (part->middle.y < origin.y || part->middle.y > origin.y + size.y) continue;
        const bool better = is_part[i] ? candidate > part->largest : !part->outline || candidate < part->outline;
        if (!better || candidate.first < kMost * part->area) continue;
        if (area_within(buildings[part->building].footprint, {shift, 0}, outline) < kMost * part->area) continue;
        if (is_part[i]) {
          part->largest = candidate;
        } else {
          part->outline = candidate;
        }
      }
    }
  }

  // Largest first, so that a part finds the whole of the one that it stands on.
  std::ranges::sort(by_east, std::greater(), [](const Part& part) { return std::pair(part.area, part.building); });
  std::vector<std::size_t> whole_of(buildings.size());
  for (const Part& part : by_east) {
    whole_of[part.building] = part.building;
    whole_of[part.building] = part.outline ? part.outline->second : whole_of[part.largest.second];
  }
  std::vector<std::size_t> wholes(parts.size());
  std::ranges::transform(parts, wholes.begin(), [&](std::size_t i) { return whole_of[i]; });
  return wholes;
}

}  // namespace esker::city
