// Stretches and shifts heights.
#include "engine/op_type.h"

namespace esker::ops {
namespace {

struct Remap {
  std::optional<Range> from;
  Vec2 to{0, 1};  // Not a Range, so that it may fall.

  static constexpr auto name = "remap";
  static constexpr auto summary = "Stretches and shifts heights from one range to another";
  static constexpr Role role = Role::filter;
  static constexpr Worlds worlds = Worlds::both;
  static constexpr Hooks hooks{Hook::apply, Hook::prepare};

  static void describe(Parameters<Remap>& p) {
    p.level("from", &Remap::from, "Two heights; by default the lowest and highest ground");
    p.level("to", &Remap::to, "What those two become, in either order; heights outside them are stretched alike");
  }

  void prepare(const Setting& setting) {
    constexpr double kNarrowest = 1e-9;  // Metres.
    const Range source = from ? *from : setting.relief();
    if (from && from->empty()) {
      setting.fail("from", "the ends of \"from\" pass each other on this land",
                   "give both in metres, or both as percentages");
    }
    if (!(source.span() >= kNarrowest)) {
      setting.fail("from", from ? "the two ends of \"from\" are the same" : "the ground beneath is level",
                   "give \"from\" two different heights");
    }
    if (to.x == to.y) {
      setting.fail("to", "\"to\" is one height, which would level the land", "give two, such as [0, 500]");
    }
    low_ = source.low;
    gain_ = (to.y - to.x) / source.span();
  }

  void apply(const Block& block) const {
    block.transform([low = low_, gain = gain_, base = to.x](float height) { return base + (height - low) * gain; });
  }

 private:
  double low_ = 0;
  double gain_ = 1;
};

}  // namespace

OpType remap() { return op_type<Remap>(); }

}  // namespace esker::ops
