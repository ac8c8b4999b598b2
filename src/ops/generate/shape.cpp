// One height within an outline. The outline is the layer's footprint, so the blend does the feathering.
#include "core/metric.h"
#include "engine/op_type.h"
#include "ops/shapes/outline.h"
#include "ops/shapes/ramp.h"

namespace esker::ops {
namespace {

using shapes::Outline;

constexpr double kShare = 0.8;  // Of the world's shorter side or a planet's radius, that a shape with no size spans.

struct Shape : shapes::OutlineKeys {
  Type type = Type::circle;
  std::optional<double> height;
  shapes::Ramp ramp = shapes::Ramp::smooth;

  static constexpr auto name = "shape";
  static constexpr auto summary = "A hill, island or mask with a simple outline";
  static constexpr Role role = Role::generator;
  static constexpr Worlds worlds = Worlds::both;
  static constexpr Hooks hooks{Hook::apply, Hook::prepare, Hook::footprint, Hook::features};

  static void describe(Parameters<Shape>& p) {
    p.choice("type", &Shape::type, {"circle", "rectangle", "polygon", "gradient"}, "The outline, or an even ramp");
    describe_placing(p, "The circle's radius; by default 0.4 of the world's shorter side, or of a planet's radius",
                     "The rectangle's sides; by default 0.8 of the world's shorter side, or of a planet's radius");
    p.place("points", &Shape::points, "A polygon's corners, or the two places where a gradient is 0 and full")
        .items(2, shapes::kMostPoints)
        .only_with("type", {"polygon", "gradient"})
        .required();
    p.rise("height", &Shape::height,
           "Height at full strength; by default 1 in a field, and otherwise a seventh of its width, up to 1/1000 of a "
           "planet's radius");
    p.length("feather", &Shape::feather,
             "How far inside the outline it reaches full strength; by default at the middle")
        .only_with("type", {"circle", "rectangle", "polygon"});
    p.choice("ramp", &Shape::ramp, {"smooth", "straight", "wedge"},
             "How the feather rises: eased; at one slope from every side; or at one slope from the west side alone")
        .only_with("type", {"circle", "rectangle"});
  }

  Footprint footprint(const Setting& setting) const {
    if (type == Type::gradient) return gradient(setting);
    if (ramp != shapes::Ramp::smooth) return shapes::straight_ramp(ramp, type, *this, kShare, setting);
    return outline(setting);
  }

  void prepare(const Setting& setting) {
    if (type != Type::gradient)
      shapes::warn_if_outside(setting, outline_.emplace(outline(setting)).bounds(), "a shape");
    height_ = float(height ? *height : setting.in_field ? 1 : shapes::modest(width(setting) / 7, setting));
  }

  void apply(const Block& block) const { fill(block.out, height_); }

  Features features(const FeatureRequest& /*request*/) const {
    return outline_ ? outline_->features(height_) : Features{FeatureKind::polygons, {"feather"}};
  }

 private:
  Outline outline(const Setting& setting) const { return {type, *this, Outline::Fade::inward, kShare, setting}; }

  double width(const Setting& setting) const {
    if (outline_) return outline_->width();
    const shapes::Datum datum(setting.planet);
    return datum.arc(length(datum.point(points[1]) - datum.point(points[0])));
  }

  Footprint gradient(const Setting& setting) const {
    if (setting.wrap) setting.fail("type", "a gradient cannot wrap", "use a rectangle, or turn world.wrap off");
    const Vec2 run = points[1] - points[0];
    if (points.size() != 2 || dot(run, run) == 0 || (setting.planet && width(setting) <= shapes::kSamePlace)) {
      setting.fail("points", "a gradient needs two different points", "give where it is 0, then where it is full");
    }
    if (setting.planet) return gradient_on_planet();
    return [from = points[0], run](const Block& block) {
      block.generate([&](Index c, Index r) {
        return std::clamp(dot(Vec2{block.x(c), block.y(r)} - from, run) / dot(run, run), 0.0, 1.0);
      });
    };
  }

  // It goes by the angle from the great circle that lies midway between the points, as latitude does from the equator.
  Footprint gradient_on_planet() const {
    const Vec3 from = compass_at(points[0].x, points[0].y).up;
    const Vec3 to = compass_at(points[1].x, points[1].y).up;
    const auto angle = [middle = (from + to) * 0.5, axis = normalized(to - from)](Vec3 up) {
      return maths::atan2(dot(up - middle, axis), length(cross(up, axis)));
    };
    return [angle, full = angle(to)](const Block& block) {
      const Metric metric = block.metric();
      block.generate([&](Index c, Index r) { return std::clamp(0.5 + angle(metric.up(c, r)) / (2 * full), 0.0, 1.0); });
    };
  }

  std::optional<Outline> outline_;  // None for a gradient.
  float height_ = 1;
};

}  // namespace

OpType shape() { return op_type<Shape>(); }

}  // namespace esker::ops
