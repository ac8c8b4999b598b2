#include "formats/gdal/outline.h"

#include <array>
#include <map>
#include <span>

namespace esker::gdal {
namespace {

using State = FootprintFeature::State;
using Geos = GEOSContextHandle_t;

struct Destroy {
  Geos geos;
  void operator()(GEOSGeometry* geometry) const { GEOSGeom_destroy_r(geos, geometry); }
};
using Geometry = std::unique_ptr<GEOSGeometry, Destroy>;

// Twice the area, positive if counter-clockwise.
double turn(Vec2 a, Vec2 b, Vec2 c) { return cross(b - a, c - a); }

double turn(const Ring& ring) {
  double sum = 0;
  for (std::size_t i = 2; i < ring.size(); ++i) sum += turn(ring[0], ring[i - 1], ring[i]);
  return sum;
}

void for_each_corner(auto& parts, auto visit) {
  for (auto& part : parts) {
    for (auto& ring : part) std::ranges::for_each(ring, visit);
  }
}

// Leaves each ring open, with no corner twice running, and drops those that are no ring. True if there was a fault.
bool tidy(std::vector<Part>& parts) {
  bool faulty = false;
  for (Part& part : parts) {
    for (Ring& ring : part) {
      const std::size_t given = ring.size();
      ring.erase(std::unique(ring.begin(), ring.end()), ring.end());
      const bool closed = ring.size() > 1 && ring.front() == ring.back();
      if (closed) ring.pop_back();
      faulty |= !closed || ring.size() + 1 != given || ring.size() < 3;
    }
    if (!part.empty() && part.front().size() < 3) part.clear();
    std::erase_if(part, [](const Ring& ring) { return ring.size() < 3; });
  }
  std::erase_if(parts, [](const Part& part) { return part.empty(); });
  return faulty;
}

// Brings every longitude to the same turn of the planet as the first. True if the date line parted them.
bool unwrap(std::vector<Part>& parts) {
  const double given = parts[0][0][0].x;
  const double first = std::remainder(given, 360);
  bool parted = false;
  for_each_corner(parts, [&](Vec2& corner) {
    parted |= std::abs(corner.x - given) > 180;
    corner.x -= 360 * std::round((corner.x - first) / 360);
  });
  return parted;
}

// It turns the same way at every corner, and goes round once.
bool is_convex(const Ring& ring) {
  const std::size_t count = ring.size();
  const double sense = turn(ring[0], ring[1], ring[2]) > 0 ? 1 : -1;
  const auto rises = [](Vec2 from, Vec2 to) { return std::pair(from.y, from.x) < std::pair(to.y, to.x); };
  int reversals = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const Vec2 a = ring[i];
    const Vec2 b = ring[(i + 1) % count];
    const Vec2 c = ring[(i + 2) % count];
    if (turn(a, b, c) * sense <= 0) return false;
    reversals += int(rises(a, b) != rises(b, c));
  }
  return reversals == 2;
}

// Repair takes time and memory for each crossing, and a scribble has millions.
bool is_scribble(const std::vector<Part>& parts) {
  std::vector<std::pair<Vec2, Vec2>> edges;
  for (const Part& part : parts) {
    for (const Ring& ring : part) {
      for (std::size_t i = 0; i < ring.size(); ++i) edges.emplace_back(ring[i], ring[(i + 1) % ring.size()]);
    }
  }
  Index crossings = 0;
  for (std::size_t i = 0; i < edges.size() && crossings <= kMostFootprintCrossings; ++i) {
    const auto [a, b] = edges[i];
    for (const auto& [c, d] : std::span(edges).first(i)) {
      crossings += Index(turn(a, b, c) * turn(a, b, d) < 0 && turn(c, d, a) * turn(c, d, b) < 0);
    }
  }
  return crossings > kMostFootprintCrossings;
}

Geometry to_geos(Geos geos, const Part& part) {
  std::vector<GEOSGeometry*> rings;
  for (const Ring& ring : part) {
    GEOSCoordSequence* corners = GEOSCoordSeq_create_r(geos, unsigned(ring.size() + 1), 2);
    for (unsigned i = 0; i <= ring.size(); ++i) {
      GEOSCoordSeq_setXY_r(geos, corners, i, ring[i % ring.size()].x, ring[i % ring.size()].y);
    }
    rings.push_back(GEOSGeom_createLinearRing_r(geos, corners));
  }
  return {GEOSGeom_createPolygon_r(geos, rings[0], rings.data() + 1, unsigned(rings.size() - 1)), {geos}};
}

Geometry to_geos(Geos geos, const std::vector<Part>& parts) {
  std::vector<GEOSGeometry*> polygons;
  polygons.reserve(parts.size());
  for (const Part& part : parts) polygons.push_back(to_geos(geos, part).release());
  return {GEOSGeom_createCollection_r(geos, GEOS_MULTIPOLYGON, polygons.data(), unsigned(polygons.size())), {geos}};
}

Ring ring_of(Geos geos, const GEOSGeometry* closed) {
  const GEOSCoordSequence* corners = GEOSGeom_getCoordSeq_r(geos, closed);
  Ring ring(std::size_t(std::max(GEOSGeomGetNumPoints_r(geos, closed) - 1, 0)));
  for (unsigned i = 0; i < ring.size(); ++i) GEOSCoordSeq_getXY_r(geos, corners, i, &ring[i].x, &ring[i].y);
  return ring;
}

// The polygons of a result; none if GEOS failed.
std::vector<Part> parts_of(Geos geos, const Geometry& geometry) {
  std::vector<Part> parts;
  for (int i = 0; geometry && i < GEOSGetNumGeometries_r(geos, geometry.get()); ++i) {
    const GEOSGeometry* polygon = GEOSGetGeometryN_r(geos, geometry.get(), i);
    if (GEOSGeomTypeId_r(geos, polygon) != GEOS_POLYGON || GEOSisEmpty_r(geos, polygon) != 0) continue;
    Part& part = parts.emplace_back(1, ring_of(geos, GEOSGetExteriorRing_r(geos, polygon)));
    for (int hole = 0; hole < GEOSGetNumInteriorRings_r(geos, polygon); ++hole) {
      part.push_back(ring_of(geos, GEOSGetInteriorRingN_r(geos, polygon, hole)));
    }
  }
  return parts;
}

bool is_valid(Geos geos, const auto& shape) { return GEOSisValid_r(geos, to_geos(geos, shape).get()) == 1; }

// What any outer ring goes round is inside, unless one of its own holes goes round it too.
std::vector<Part> made_valid(Geos geos, const std::vector<Part>& parts) {
  GEOSMakeValidParams* method = GEOSMakeValidParams_create_r(geos);
  GEOSMakeValidParams_setMethod_r(geos, method, GEOS_MAKE_VALID_STRUCTURE);
  GEOSMakeValidParams_setKeepCollapsed_r(geos, method, 0);
  const Geometry valid(GEOSMakeValidWithParams_r(geos, to_geos(geos, parts).get(), method), {geos});
  GEOSMakeValidParams_destroy_r(geos, method);
  return parts_of(geos, valid);
}

void add_rings(Part part, Polygon& polygon) {
  for (Ring& ring : part) {
    if ((turn(ring) > 0) != (&ring == part.data())) std::reverse(ring.begin() + 1, ring.end());
    polygon.corners.insert(polygon.corners.end(), ring.begin(), ring.end());
    polygon.ring_ends.push_back(std::uint32_t(polygon.corners.size()));
  }
}

// Turned by quarters, and magnified, since GEOS takes corners within 0.0001 to line up. Both steps are exact.
Vec2 posed(Vec2 corner, int turns) {
  for (int i = 0; i < turns; ++i) corner = {-corner.y, corner.x};
  return corner * 0x1p40;
}

// Covers `part`, whose corners are the last of `polygon` from `first` on. False if GEOS fails, or gives triangles
// that do not add up.
bool add_triangles(Geos geos, Part part, int turns, std::size_t first, Polygon& polygon) {
  double area = 0;
  for (Ring& ring : part) {
    for (Vec2& corner : ring) corner = posed(corner, turns);
    area += std::abs(turn(ring)) * (&ring == part.data() ? 1 : -1);
  }
  std::map<std::pair<double, double>, std::uint32_t> numbers;
  for (std::size_t i = first; i < polygon.corners.size(); ++i) {
    const Vec2 corner = posed(polygon.corners[i], turns);
    numbers.emplace(std::pair(corner.x, corner.y), std::uint32_t(i));
  }
  const Geometry triangles(GEOSConstrainedDelaunayTriangulation_r(geos, to_geos(geos, part).get()), {geos});
  std::vector<std::uint32_t> found;
  double covered = 0;
  for (Part& triangle : parts_of(geos, triangles)) {
    Ring& corners = triangle.front();
    if (turn(corners) < 0) std::ranges::reverse(corners);
    if (turn(corners) == 0) continue;
    covered += turn(corners);
    for (const Vec2 corner : corners) {
      const auto number = numbers.find({corner.x, corner.y});
      if (number == numbers.end()) return false;
      found.push_back(number->second);
    }
  }
  if (std::abs(covered - area) > 1e-9 * area) return false;
  polygon.triangles.insert(polygon.triangles.end(), found.begin(), found.end());
  return true;
}

// GEOS joins holes to the outer ring along x, and can go wrong where they line up.
std::optional<Polygon> triangulated(Geos geos, const std::vector<Part>& parts) {
  Polygon polygon;
  for (const Part& part : parts) {
    const std::size_t first = polygon.corners.size();
    add_rings(part, polygon);
    const auto covers = [&](int turns) { return add_triangles(geos, part, turns, first, polygon); };
    if (std::ranges::none_of(std::array{0, 1, 2, 3}, covers)) return std::nullopt;
  }
  return polygon;
}

Polygon fan_of(const Part& convex) {
  Polygon polygon;
  add_rings(convex, polygon);
  polygon.triangles.reserve(3 * (polygon.corners.size() - 2));
  for (std::uint32_t i = 2; i < polygon.corners.size(); ++i) {
    polygon.triangles.insert(polygon.triangles.end(), {0, i - 1, i});
  }
  return polygon;
}

// Parts rings that touch each other.
std::vector<Part> shrunk(Geos geos, const std::vector<Part>& parts, double by) {
  return parts_of(
      geos, {GEOSBufferWithStyle_r(geos, to_geos(geos, parts).get(), -by, 1, GEOSBUF_CAP_FLAT, GEOSBUF_JOIN_MITRE, 5),
             {geos}});
}

double area_of(const Polygon& polygon) {
  double sum = 0;
  polygon.for_each_edge([&](std::uint32_t from, std::uint32_t to) {
    sum += turn(polygon.corners[0], polygon.corners[from], polygon.corners[to]);
  });
  return sum / 2;
}

Vec2 size_of(const std::vector<Part>& parts) {
  Range x;
  Range y;
  for_each_corner(parts, [&](Vec2 corner) {
    x.include({corner.x, corner.x});
    y.include({corner.y, corner.y});
  });
  return {x.span(), y.span()};
}

}  // namespace

State Outliner::outline(std::vector<Part> parts, Polygon& result) const {
  const Vec2 limit = planet_ ? Vec2{360, 90} : Vec2{1e10, 1e10};
  bool placed = true;
  for_each_corner(parts,
                  [&](Vec2 corner) { placed &= std::abs(corner.x) <= limit.x && std::abs(corner.y) <= limit.y; });
  if (!placed) return State::unusable;
  bool repaired = tidy(parts);
  if (parts.empty()) return State::unusable;

  Vec2 metres{1, 1};  // In a unit of x, and of y.
  const bool parted = planet_ && unwrap(parts);
  if (parted) tidy(parts);  // 180 and -180 are one corner now.
  if (parts.empty()) return State::unusable;
  const Vec2 size = size_of(parts);
  if (planet_) {
    if (size.x >= 180) return State::unusable;  // It goes round a pole.
    metres = Vec2{planet_->parallel(parts[0][0][0].y).x / planet_->equatorial, 1} * planet_->metres_a_degree();
  }
  if (std::max(size.x * metres.x, size.y * metres.y) > kWidestFootprint) return State::unusable;

  Geos geos = geos_.get();
  std::optional<Polygon> polygon;
  if (parts.size() == 1 && parts[0].size() == 1 && is_convex(parts[0][0])) {
    polygon = fan_of(parts[0]);
  } else {
    if (!is_valid(geos, parts)) {
      if (is_scribble(parts)) return State::unusable;
      // Halves that meet at the date line are as RFC 7946 asks.
      repaired |= !parted || !std::ranges::all_of(parts, [&](const Part& part) { return is_valid(geos, part); });
      parts = made_valid(geos, parts);
    }
    polygon = triangulated(geos, parts);
  }
  if (!polygon) {
    constexpr double kGap = 1e-4;  // Metres.
    polygon = triangulated(geos, shrunk(geos, parts, kGap / metres.y));
    repaired = true;
  }
  if (!polygon || area_of(*polygon) * metres.x * metres.y < kLeastFootprint) return State::unusable;
  result = *std::move(polygon);
  return repaired ? State::repaired : State::sound;
}

}  // namespace esker::gdal
