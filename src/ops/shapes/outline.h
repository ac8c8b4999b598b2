// Circles, rectangles and polygons, and the keys that describe them.
#pragma once

#include "ops/shapes/drawing.h"
#include "ops/shapes/polygon.h"

namespace esker::shapes {

struct OutlineKeys {
  enum class Type { circle, rectangle, polygon, gradient };

  std::optional<Vec2> at;
  std::optional<double> radius;
  std::optional<Vec2> size;
  double rotation = 0;
  std::vector<Rows> points;
  std::string path;
  std::optional<double> feather;

  // The keys that place a circle or a rectangle. The op declares `type` and `feather` in its own words.
  template <class Op>
  static void describe_placing(Parameters<Op>& p, const char* radius_help, const char* size_help) {
    p.place("at", &OutlineKeys::at, "The centre; by default the world's").only_with("type", {"circle", "rectangle"});
    p.length("radius", &OutlineKeys::radius, radius_help).only_with("type", {"circle"});
    p.length("size", &OutlineKeys::size, size_help).only_with("type", {"rectangle"});
    p.angle("rotation", &OutlineKeys::rotation, "Turns the rectangle anticlockwise").only_with("type", {"rectangle"});
  }

  // The keys that give polygons. The op says with which types it takes "points".
  template <class Op>
  static void describe_polygons(Parameters<Op>& p, const char* points_help, int fewest,
                                std::vector<std::string> types) {
    p.place("points", &OutlineKeys::points, points_help)
        .items(fewest, kMostPoints)
        .lines(kMostFigures)
        .only_with("type", std::move(types))
        .required();
    p.file("path", &OutlineKeys::path, "A GeoJSON file of polygons")
        .only_with("type", {"polygon"})
        .instead_of("points");
  }
};

class Outline {
 public:
  enum class Fade { inward, outward };

  // `type` is a circle or a rectangle. A shape given no size spans `share` of the world's scale_of.
  Outline(OutlineKeys::Type type, const OutlineKeys& keys, Fade fade, double share, const Setting& setting);
  // See Polygon.
  Outline(const std::vector<std::vector<Vec2>>& rings, std::optional<double> feather, Fade fade,
          const Setting& setting);

  // On a planet, the plane that its own coordinates are in.
  const std::optional<TangentPlane>& plane() const { return plane_; }
  // The same with no feather, and on a planet as a flat shape in that plane.
  Outline sharp_and_flat() const;
  // In its own coordinates, without the feather.
  Box bounds() const { return bounds(0); }
  Box feathered_bounds() const { return bounds(feather_.outward); }
  // Of the largest circle inside.
  double width() const { return 2 * depth_; }
  // Writes 0 to 1.
  void operator()(const Block& block) const;
  double feather() const { return feather_.inward + feather_.outward; }
  // The parts of its feature, at that height and without the feather.
  std::vector<std::vector<Vec3>> rings(double height) const;

 private:
  Box bounds(double margin) const;
  void cover(const Patch& patch, const Grid& grid) const;

  OutlineKeys::Type type_;
  Datum datum_;
  std::optional<TangentPlane> plane_;
  double longitude_ = 0;  // As the recipe gives it.
  Rectangle frame_;       // Also a circle's centre and radius.
  Polygon polygon_;
  double depth_ = 0;
  Feather feather_;
  Copies copies_;
};

}  // namespace esker::shapes
