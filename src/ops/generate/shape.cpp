// One height within an outline. The outline is the layer's footprint, so the blend does the feathering.
#include "core/metric.h"
#include "engine/op_type.h"
#include "ops/shapes/outlines.h"
#include "ops/shapes/ramp.h"

namespace esker::ops {
namespace {

using shapes::Outline;
using shapes::Outlines;

constexpr double kShare = 0.8;  // Of the world's shorter side or a planet's radius, that a shape with no size spans.

// The height that, through the greatest of the covers, gives the highest of the hills less the deepest of the hollows.
double height_among(std::span<const Outlines::Cover> covers, std::span<const float> heights) {
  const double most = std::ranges::max(covers, {}, &Outlines::Cover::share).share;
  Range range{0, 0};
  for (const auto& [region, share] : covers) {
    const double height = heights[region] * (share / most);
    range.include({height, height});
  }
  return range.low + range.high;
}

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
    describe_polygons(p, "A polygon's corners, or the two places where a gradient is 0 and full", 2,
                      {"polygon", "gradient"});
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
    return outlines(setting);
  }

  void prepare(const Setting& setting) {
    const auto add = [&](std::optional<double> given, double width) {
      heights_.push_back(float(given ? *given : setting.in_field ? 1 : shapes::modest(width / 7, setting)));
    };
    if (type == Type::gradient) return add(height, gradient_length(setting));
    shapes::warn_if_outside(setting, outlines_.emplace(outlines(setting)).bounds(), "a shape");
    for (const Outlines::Region& region : outlines_->regions()) add(region.height, region.outline->width());
    one_height_ = std::ranges::count(heights_, heights_[0]) == std::ssize(heights_);
  }

  void apply(const Block& block) const {
    if (one_height_) return fill(block.out, heights_[0]);
    outlines_->paint(block, [&](std::span<const Outlines::Cover> covers) { return height_among(covers, heights_); });
  }

  Features features(const FeatureRequest& /*request*/) const {
    return outlines_ ? outlines_->features(heights_) : Features{FeatureKind::polygons, {"feather"}};
  }

 private:
  Outlines outlines(const Setting& setting) const {
    return {type, *this, height, Outline::Fade::inward, kShare, setting};
  }

  // Of a gradient: 0 or 1.
  Vec2 end(std::size_t which) const { return {points[0][which][0], points[0][which][1]}; }

  double gradient_length(const Setting& setting) const {
    const shapes::Datum datum(setting.planet);
    return datum.arc(length(datum.point(end(1)) - datum.point(end(0))));
  }

  Footprint gradient(const Setting& setting) const {
    if (setting.wrap) setting.fail("type", "a gradient cannot wrap", "use a rectangle, or turn world.wrap off");
    const Vec2 run = end(1) - end(0);
    if (points.size() != 1 || points[0].size() != 2 || dot(run, run) == 0 ||
        (setting.planet && gradient_length(setting) <= shapes::kSamePlace)) {
      setting.fail("points", "a gradient needs two different points", "give where it is 0, then where it is full");
    }
    if (setting.planet) return gradient_on_planet();
    return [from = end(0), run](const Block& block) {
      block.generate([&](Index c, Index r) {
        return std::clamp(dot(Vec2{block.x(c), block.y(r)} - from, run) / dot(run, run), 0.0, 1.0);
      });
    };
  }

  // It goes by the angle from the great circle that lies midway between the points, as latitude does from the equator.
  Footprint gradient_on_planet() const {
    const Vec3 from = compass_at(end(0).x, end(0).y).up;
    const Vec3 to = compass_at(end(1).x, end(1).y).up;
    const auto angle = [middle = (from + to) * 0.5, axis = normalized(to - from)](Vec3 up) {
      return maths::atan2(dot(up - middle, axis), length(cross(up, axis)));
    };
    return [angle, full = angle(to)](const Block& block) {
      const Metric metric = block.metric();
      block.generate([&](Index c, Index r) { return std::clamp(0.5 + angle(metric.up(c, r)) / (2 * full), 0.0, 1.0); });
    };
  }

  std::optional<Outlines> outlines_;  // None for a gradient.
  std::vector<float> heights_;        // Of each region.
  bool one_height_ = true;
};

}  // namespace

OpType shape() {
  OpType type = op_type<Shape>();
  type.mix_file = shapes::mix_drawing_file;
  return type;
}

}  // namespace esker::ops
