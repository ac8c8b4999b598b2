// The direction at right angles to the ground.
#include "core/normal.h"
#include "engine/op_type.h"
#include "ops/derive/gradient.h"

namespace esker::ops {
namespace {

struct Normal {
  enum class Axis { x, y, z };

  Axis axis = Axis::z;

  static constexpr auto name = "normal";
  static constexpr auto summary = "One part of the ground's unit normal: by default 1 where level and 0 on a cliff";
  static constexpr Role role = Role::measure;
  static constexpr Worlds worlds = Worlds::both;
  static constexpr Hooks hooks{Hook::apply, Hook::prepare, Hook::reach};

  static void describe(Parameters<Normal>& p) {
    p.choice("axis", &Normal::axis, {"x", "y", "z"}, "East or north, from -1 to 1, or up, from 0 to 1");
  }

  void prepare(const Setting& setting) { input_ = PlanetInput(setting); }

  static Reach reach(const Grid&) { return Reach::local({1, 1}); }

  void apply(const Block& block) const {
    const auto part = std::size_t(axis);
    const ConstView in = block.input;
    Gradients gradients(block, input_);
    for (Index r = 0; r < block.height(); ++r) {
      float* out = block.out.row(r);
      const auto falls = gradients.near_pole(r);
      for (Index c = 0; c < std::ssize(falls); ++c) {
        const auto& [way, steepness] = falls[c];
        out[c] = float(std::array{way.x, way.y, 1.0}[part] / std::sqrt(1 + steepness * steepness));
      }
      if (!falls.empty()) continue;
      const Vec2 cell = gradients.cell(r);
      for (Index c = 0; c < block.width(); ++c) out[c] = unit_normal(in, c, r, cell)[part];
    }
  }

 private:
  PlanetInput input_;
};

}  // namespace

OpType normal() { return op_type<Normal>(); }

}  // namespace esker::ops
