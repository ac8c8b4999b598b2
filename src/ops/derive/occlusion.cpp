// How much of the sky the ground around hides.
#include "engine/op_type.h"
#include "ops/derive/between.h"
#include "ops/derive/stencil.h"

namespace esker::ops {
namespace {

constexpr Range kShares{0, 1};
constexpr int kDirections = 21;  // Odd, so that on a slope the errors of opposite sides cancel.
constexpr int kMostSteps = 16;

// Raises each tangent of one row to that of the ground `distance` away, `offset` samples east and south.
void raise_horizon(ConstView ground, Index r, Vec2 offset, double distance, std::span<float> tangents) {
  const Vec2 corner{std::floor(offset.x), std::floor(offset.y)};
  const auto [east, south] = offset - corner;
  const auto north_west = float((1 - east) * (1 - south) / distance);
  const auto north_east = float(east * (1 - south) / distance);
  const auto south_west = float((1 - east) * south / distance);
  const auto south_east = float(east * south / distance);
  const float* here = ground.row(r);
  const float* upper = ground.row(r + Index(corner.y)) + Index(corner.x);
  const float* lower = upper + ground.stride;
  for (std::size_t c = 0; c < tangents.size(); ++c) {
    const float tangent = (north_west * (upper[c] - here[c]) + north_east * (upper[c + 1] - here[c])) +
                          (south_west * (lower[c] - here[c]) + south_east * (lower[c + 1] - here[c]));
    tangents[c] = std::max(tangents[c], tangent);  // A void hides nothing.
  }
}

// One minus the sky-view factor (Zaksek et al. 2011): the mean sine of the horizon's height.
void measure(const Block& block, double radius) {
  const Vec2 spacing = block.grid.spacing();
  const int steps = int(std::clamp(std::round(radius / std::min(spacing.x, spacing.y)), 2.0, double(kMostSteps)));
  std::vector<float> tangents(block.width());
  block.transform([](float height) { return 0 * std::abs(height); });
  for (int turn = 0; turn < kDirections; ++turn) {
    const Vec2 way = maths::direction((turn + 0.5) / kDirections);
    for (Index r = 0; r < block.height(); ++r) {
      std::ranges::fill(tangents, 0);
      // Within one sample, interpolation favours the grid's axes.
      for (int step = 2; step <= steps; ++step) {
        const double distance = radius * step / steps;
        raise_horizon(block.input, r, Vec2{way.x / spacing.x, way.y / spacing.y} * distance, distance, tangents);
      }
      float* hidden = block.out.row(r);
      for (std::size_t c = 0; c < tangents.size(); ++c) {
        hidden[c] += tangents[c] / std::sqrt(1 + tangents[c] * tangents[c]) / kDirections;
      }
    }
  }
}

struct Occlusion : Between {
  std::optional<double> radius;

  static constexpr auto name = "occlusion";
  static constexpr auto summary =
      "The share of the sky that nearby ground hides, from 0 on peaks and plains; or a mask between two shares";
  static constexpr Role role = Role::measure;
  static constexpr Worlds worlds = Worlds::both;
  static constexpr Hooks hooks{Hook::apply, Hook::prepare, Hook::reach, Hook::bounds};

  static void describe(Parameters<Occlusion>& p) {
    p.length("radius", &Occlusion::radius,
             "How far to look for the horizon; by default 1/32 of the world, or on a planet 250 m")
        .at_least(1e-6);
    p.number("between", &Occlusion::between, kBetweenHelp).within(kShares.low, kShares.high);
    as_feather(p.number("feather", &Occlusion::feather,
                        "Width of the fade across each end; by default a quarter of the interval, up to 0.05")
                   .within(kShares.low, kShares.high));
  }

  void prepare(const Setting& setting) {
    on_planet_ = setting.planet.has_value();
    radius = radius_within(setting, radius, kDefaultShare);
    refuse_if_too_wide(setting, stencil(setting.extent).radius);
  }

  std::optional<Range> bounds(std::size_t output) const { return on_planet_ ? kShares : Between::bounds(output); }

  Reach reach(const Grid& grid) const { return stencil(grid.extent).reach(grid); }

  void apply(const Block& block) const {
    const Stencil around = stencil(block.grid.extent);
    around.apply(block, [&](const Block& coarse) { measure(coarse, around.radius); });
    block.generate([out = block.out](Index c, Index r) { return std::clamp(out(c, r), 0.0F, 1.0F); });
    to_mask(block.out, kShares, 0.05);
  }

 private:
  static constexpr double kDefaultShare = 1.0 / 32;

  Stencil stencil(const Extent& world) const {
    const double metres = radius_within(world, radius, kDefaultShare);
    return {metres / kMostSteps, metres};
  }

  bool on_planet_ = false;
};

}  // namespace

OpType occlusion() { return op_type<Occlusion>(); }

}  // namespace esker::ops
