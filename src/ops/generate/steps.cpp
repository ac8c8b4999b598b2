// Stairs: a flight or a pyramid, over the whole world or within a rectangle.
#include <fmt/format.h>

#include "engine/op_type.h"
#include "ops/shapes/edge.h"

namespace esker::ops {
namespace {

// Whole treads in a distance. A sample on a riser belongs to the further tread, whichever way its position rounds.
double treads_in(double distance, double run) { return std::floor(distance / run + 1e-6); }

// The rectangle that stairs fill, on a world that may wrap.
struct Plot {
  shapes::Rectangle frame;
  Vec2 period;  // Zero unless the world wraps.

  // From the centre of the nearest copy, along the rectangle's own axes.
  Vec2 local(Vec2 place) const {
    const auto nearest = [](double offset, double lap) {
      return lap > 0 ? offset - lap * std::round(offset / lap) : offset;
    };
    const Vec2 offset{nearest(place.x - frame.centre.x, period.x), nearest(place.y - frame.centre.y, period.y)};
    return {dot(frame.axis, offset), cross(frame.axis, offset)};
  }
};

struct Steps {
  std::optional<double> rise;
  std::optional<double> run;
  double direction = 0;
  std::optional<Vec2> at;
  std::optional<Vec2> size;
  double rotation = 0;
  std::optional<double> platform;

  static constexpr auto name = "steps";
  static constexpr auto summary = "Stairs, straight or as a pyramid or pit";
  static constexpr Role role = Role::generator;
  static constexpr Worlds worlds = Worlds::flat;
  static constexpr Hooks hooks{Hook::apply, Hook::prepare, Hook::footprint, Hook::error_bound};

  static void describe(Parameters<Steps>& p) {
    p.rise("rise", &Steps::rise, "Height of each step, negative to go down; by default a fifth of the run");
    p.length("run", &Steps::run,
             "Depth of each tread; by default 1/32 of the longer side of `size`, or else of the world")
        .at_least(1e-3);
    p.angle("direction", &Steps::direction,
            "Makes a flight that climbs this way, anticlockwise from east; with no `size`, from `at` or (0, 0)")
        .within(-360, 360);
    p.place("at", &Steps::at,
            "The centre, by default the world's; alone, it makes a pyramid as wide as the world's shorter side");
    p.length("size", &Steps::size,
             "The sides of the rectangle that a pyramid fills; with `direction`, a flight's length and width")
        .at_least(1e-3);
    p.angle("rotation", &Steps::rotation, "Turns the rectangle and its stairs anticlockwise").only_with("size");
    p.length("platform", &Steps::platform,
             "The width of a pyramid's level middle, by default two treads; or of a flight's landing, by default one")
        .only_with("size");
  }

  // A sample on the rectangle's edge counts as lying just north-east of it, so that stairs laid edge to edge leave
  // neither a slot nor a wall. On the world's far edges it counts as lying within the world.
  Footprint footprint(const Setting& setting) const {
    if (!size) return {};
    const bool has_edges = !setting.wrap && !setting.endless;
    const Vec2 last = has_edges ? setting.extent.origin + setting.extent.size : Vec2{HUGE_VAL, HUGE_VAL};
    return [plot = plot_of(setting), last](const Block& block) {
      const auto nudged = [](double place, double edge, double by) { return place + (place + by < edge ? by : -by); };
      block.generate([&](Index c, Index r) {
        const Vec2 own = plot.local({nudged(block.x(c), last.x, 2e-6), nudged(block.y(r), last.y, 1e-6)});
        return std::abs(own.x) < plot.frame.half.x && std::abs(own.y) < plot.frame.half.y ? 1 : 0;
      });
    };
  }

  void prepare(const Setting& setting) {
    flight_ = setting.given("direction") || (!at && !size);
    if (flight_ && !size && setting.wrap) {
      setting.fail("direction", "straight stairs cannot wrap unless they have a size",
                   "give `size`, use `at` for a pyramid, or set wrap = false in [world]");
    }
    run_ = run.value_or((size ? std::max(size->x, size->y) : setting.extent.longer_side()) / 32);
    rise_ = rise.value_or(run_ / 5);
    plot_ = plot_of(setting);
    if (!size) {
      risers_ = std::max(treads_in(setting.extent.shorter_side() / 2, run_), 1.0);
      const double half = risers_ * run_;
      if (!flight_)
        shapes::warn_if_outside(setting, shapes::Box::around(plot_.frame.centre, {half, half}), "a pyramid");
      return;
    }
    shapes::warn_if_outside(setting, plot_.frame.bounds(0), flight_ ? "a flight" : "a pyramid");
    const double room = flight_ ? size->x : std::min(size->x, size->y);
    if (platform && *platform > room) {
      setting.warn(fmt::format("a platform of {:g} m fills stairs of {:g} m, which leaves one step", *platform, room));
    }
    // The platform is exact, and what is left over from whole treads lies level at the foot.
    const double level = std::min(platform.value_or(flight_ ? run_ : 2 * run_), room);
    const double climb = flight_ ? room - level : (room - level) / 2;
    risers_ = treads_in(climb, run_) + 1;
    top_ = flight_ ? Vec2{room / 2 - level, 0} : plot_.frame.half - Vec2{climb, climb};
  }

  void apply(const Block& block) const {
    block.generate([&](Index c, Index r) { return rise_ * steps_up(along({block.x(c), block.y(r)})); });
  }

  // A riser is sheer at any spacing. A sample answers for those within half a cell's diagonal.
  void error_bound(const Block& block) const {
    const double near = length(block.grid.spacing()) / 2;
    block.generate([&](Index c, Index r) {
      const double middle = along({block.x(c), block.y(r)});
      if (size) return std::abs(rise_ * (steps_up(middle - near) - steps_up(middle + near)));
      return treads_in(middle - near, run_) == treads_in(middle + near, run_) ? 0 : std::abs(rise_);
    });
  }

 private:
  Plot plot_of(const Setting& setting) const {
    return {{at.value_or(size ? setting.extent.center() : Vec2{}), size.value_or(Vec2{}) * 0.5,
             maths::direction_degrees(direction + rotation)},
            setting.wrap ? setting.extent.size : Vec2{}};
  }

  // Metres up a flight, or down a pyramid, from the platform's edge.
  double along(Vec2 place) const {
    const Vec2 own = plot_.local(place);
    return flight_ ? own.x - top_.x : std::max(std::abs(own.x) - top_.x, std::abs(own.y) - top_.y);
  }

  double steps_up(double distance) const {
    const double treads = treads_in(distance, run_);
    if (!size) return flight_ ? treads : std::max(risers_ - treads, 0.0);
    return std::clamp(flight_ ? risers_ + treads : risers_ - 1 - treads, 0.0, risers_);
  }

  bool flight_ = true;
  double rise_ = 0;
  double run_ = 1;
  double risers_ = 1;
  Plot plot_;
  Vec2 top_;  // The platform's corner, in the plot's own coordinates.
};

}  // namespace

OpType steps() { return op_type<Steps>(); }

}  // namespace esker::ops
