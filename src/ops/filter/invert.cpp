// Turns peaks into pits.
#include "engine/op_type.h"

namespace esker::ops {
namespace {

struct Invert {
  std::optional<double> about;

  static constexpr auto name = "invert";
  static constexpr auto summary = "Mirrors heights, so that peaks become pits";
  static constexpr Role role = Role::filter;
  static constexpr Worlds worlds = Worlds::both;
  static constexpr Hooks hooks{Hook::apply, Hook::prepare};

  static void describe(Parameters<Invert>& p) {
    p.level("about", &Invert::about, "The height that stays put; by default the middle of the relief");
  }

  void prepare(const Setting& setting) { twice_about_ = float(2 * (about ? *about : setting.relief().middle())); }

  void apply(const Block& block) const {
    block.transform([sum = twice_about_](float height) { return sum - height; });
  }

 private:
  float twice_about_ = 0;
};

}  // namespace

OpType invert() { return op_type<Invert>(); }

}  // namespace esker::ops
