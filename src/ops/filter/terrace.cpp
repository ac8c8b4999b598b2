// Cuts slopes into benches, as in layered rock.
#include "core/maths.h"
#include "engine/op_type.h"

namespace esker::ops {
namespace {

struct Terrace {
  std::optional<double> step;
  double flatness = 0.4;

  static constexpr auto name = "terrace";
  static constexpr auto summary = "Cuts slopes into level benches with steep risers between";
  static constexpr Role role = Role::filter;
  static constexpr Worlds worlds = Worlds::both;
  static constexpr Hooks hooks{Hook::apply, Hook::prepare};

  static void describe(Parameters<Terrace>& p) {
    p.rise("step", &Terrace::step, "Benches lie at whole multiples of this height; by default 10% of the relief")
        .at_least(kLeastStep);
    p.number("flatness", &Terrace::flatness, "Share of each step that is level; 1 makes sheer cliffs").within(0, 1);
  }

  void prepare(const Setting& setting) { step_ = step ? *step : std::max(setting.relief().span() / 10, kLeastStep); }

  void apply(const Block& block) const {
    block.transform([step = step_, riser = 1 - flatness](float height) {
      const double steps = height / step;
      const double bench = std::floor(steps);
      const double past_middle = steps - bench - 0.5;
      const double climbed = riser > 0 ? maths::smoothstep(0.5 + past_middle / riser) : double(past_middle >= 0);
      return (bench + climbed) * step;
    });
  }

 private:
  static constexpr double kLeastStep = 1e-6;  // Metres.

  double step_ = 1;
};

}  // namespace

OpType terrace() { return op_type<Terrace>(); }

}  // namespace esker::ops
