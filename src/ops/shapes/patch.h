// Small parts of a block, each of which deals only with the geometry near it.
#pragma once

#include <array>

#include "engine/op.h"
#include "ops/shapes/datum.h"

namespace esker::shapes {

struct Box {
  Vec3 low;
  Vec3 high;

  static Box around(Vec2 centre, Vec2 half) { return {in_space(centre - half), in_space(centre + half)}; }
  static Box at(Vec3 point) { return {point, point}; }
  static Box empty() { return {{HUGE_VAL, HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}}; }
  Vec3 size() const { return high - low; }
  Vec3 centre() const { return (low + high) * 0.5; }
  Box grown(double margin) const { return {low - Vec3{margin, margin, margin}, high + Vec3{margin, margin, margin}}; }
  Box with(const Box& other) const {
    return {{std::min(low.x, other.low.x), std::min(low.y, other.low.y), std::min(low.z, other.low.z)},
            {std::max(high.x, other.high.x), std::max(high.y, other.high.y), std::max(high.z, other.high.z)}};
  }
  bool meets(const Box& other) const {
    return low.x <= other.high.x && other.low.x <= high.x && low.y <= other.high.y && other.low.y <= high.y &&
           low.z <= other.high.z && other.low.z <= high.z;
  }
  // The corner that lies farthest in a direction.
  Vec3 corner(Vec3 way) const {
    return {way.x > 0 ? high.x : low.x, way.y > 0 ? high.y : low.y, way.z > 0 ? high.z : low.z};
  }
};

// Holds all the ground in a box of a shape's own coordinates, which on a planet are those of its tangent plane.
Box in_world(const Box& own, const std::optional<TangentPlane>& plane);

// Samples that no seam of a wrapped world divides.
struct Patch {
  static constexpr Index kSide = 32;
  template <class Item>
  using Array = std::array<Item, kSide * kSide>;

  View out;
  // On a flat world.
  std::array<double, kSide> x{};
  std::array<double, kSide> y{};
  // On a planet, in their place: each column's direction from the axis, and each row's Ellipsoid::parallel.
  std::span<const Vec2> meridians;
  std::span<const Vec2> parallels;

  bool on_planet() const { return !parallels.empty(); }
  Box box() const;

  // Calls visit(i, sample), where i is the sample's place in an Array.
  void each_sample(auto visit) const {
    for (Index r = 0; r < out.height(); ++r) {
      for (Index c = 0; c < out.width(); ++c) visit(r * kSide + c, out(c, r));
    }
  }
  // Calls visit(i, position, sample). The position is a Vec2 on a flat world, and a Vec3 on a planet.
  void each(auto visit) const {
    const auto with = [&](auto position) {
      for (Index r = 0; r < out.height(); ++r) {
        for (Index c = 0; c < out.width(); ++c) visit(r * kSide + c, position(c, r), out(c, r));
      }
    };
    if (!on_planet()) return with([&](Index c, Index r) { return Vec2{x[c], y[r]}; });
    with([&](Index c, Index r) {
      return Vec3{meridians[c].x * parallels[r].x, meridians[c].y * parallels[r].x, parallels[r].y};
    });
  }
};

using PatchVisitor = std::function<void(const Patch&)>;

// Sets the block to zero, then visits its patches.
void for_each_patch(const Block& block, const PatchVisitor& visit);

// Where a shape appears: once, or once in every period of a wrapped world.
class Copies {
 public:
  Copies() = default;
  // Fails at `key` if the shape would lap a wrapped world too often.
  Copies(const Setting& setting, const Box& bounds, std::string_view key);

  bool many() const { return period_.has_value(); }
  // Visits the patch as each copy whose `bounds` meet it sees it, in an order that no patch changes.
  void each(const Patch& patch, const Box& bounds, const PatchVisitor& visit) const;

 private:
  std::optional<Vec2> period_;
};

// What default sizes are shares of, in metres: the world's shorter side, or a planet's radius.
double scale_of(const Setting& setting);
// A default height. On a planet it is kept to half of what `noise` spans.
double modest(double height, const Setting& setting);

// Places are easily given from the world's corner, where an imported file has put its origin far away.
void warn_if_outside(const Setting& setting, const Box& bounds, std::string_view what);

// Fails at "points" unless a planet has a short way from each place to the next, and those are not too long together.
void check_legs(std::span<const Vec2> places, const Setting& setting);

}  // namespace esker::shapes
