// Wind-blown sand.
#include <fmt/format.h>

#include "engine/op_type.h"
#include "ops/cover/erg.h"
#include "ops/cover/surroundings.h"

namespace esker::ops {
namespace {

using namespace cover;

struct Dunes {
  DuneType type = DuneType::transverse;
  std::optional<double> spacing;
  std::optional<double> height;
  double cover = 0.7;
  std::string supply;
  std::optional<double> wind;

  static constexpr auto name = "dunes";
  static constexpr auto summary = "Lays sand dunes over gentle, dry ground, and banks sand against the rest";
  static constexpr Role role = Role::filter;
  static constexpr Worlds worlds = Worlds::both;
  static constexpr Hooks hooks{Hook::apply, Hook::prepare, Hook::reach, Hook::outputs, Hook::error_bound};
  static constexpr std::array outputs{"sand"};

  static void describe(Parameters<Dunes>& p) {
    p.choice("type", &Dunes::type, {"transverse", "barchan", "linear", "star"},
             "Ridges across the wind, lone crescents, ridges along it, or peaks with arms");
    p.length("spacing", &Dunes::spacing, "From one dune to the next; by default 400, 200, 500 or 1,000 m, by type")
        .within(1, 2e4);
    p.length("height", &Dunes::height,
             "Of a usual dune, up to a tenth of the spacing; by default a twentieth of it, or more for stars")
        .within(0.01, 2000);
    p.number("cover", &Dunes::cover, "How much sand there is: with less, bare ground opens between the dunes")
        .within(0, 1);
    p.field("supply", &Dunes::supply, "Multiplies cover: where it falls to 0, dunes break up and end");
    p.angle("wind", &Dunes::wind, kWindHelp).within(-360, 360);
  }

  void prepare(const Setting& setting) {
    // Wave packets are wider than dunes, and would lap a smaller world many times.
    const double room = setting.planet ? setting.planet->polar / 8 : setting.extent.shorter_side();
    const double most = setting.planet || setting.wrap ? room : HUGE_VAL;
    if (spacing > most) {
      setting.fail("spacing", fmt::format("dunes {:g} m apart are too large for this world", *spacing),
                   fmt::format("use {:.10g} m or less", most));
    }
    const double apart =
        spacing.value_or(std::min(std::array{400.0, 200.0, 500.0, 1000.0}.at(std::size_t(type)), most));
    if (height > apart / 10) {
      setting.warn(fmt::format("dunes {:g} m apart can stand only {:g} m high; raise \"spacing\" for taller ones",
                               apart, apart / 10));
    }
    const double usual = std::array{1.0, 1.2, 1.1, 1.95}.at(std::size_t(type)) * Erg::usual_height(apart);
    height_ = std::min(height.value_or(usual), apart / 10);
    radius_ = 0.35 * apart;
    wind_ = Wind(setting, wind);
    erg_ = Erg(setting, {type, apart, height_}, wind_);
    patches_ = Grain(setting, "patches", {.wavelength = 9 * apart, .octaves = 2});

    const Surface ground = setting.surface_beneath();
    inputs_.add(setting, mean_height(setting, ground, radius_));
    inputs_.add(setting, eastward_rise(setting, ground, radius_));
    inputs_.add(setting, northward_rise(setting, ground, radius_));
    inputs_.add(setting, mean_steepness(setting, ground, radius_));
    inputs_.add(setting, wet_share(setting, radius_, 1e-3));
    inputs_.add(setting, setting.mask());
  }

  // The engine takes `outputs` from a local op, and not from a point op.
  static Reach reach(const Grid& /*grid*/) { return Reach::local({}); }

  void apply(const Block& block) const {
    const Window& whole = block.out.window;
    const Scratch patches = patches_.over(block);
    const Metric metric = block.metric();
    std::vector<Erg::Bed> beds;
    std::vector<Footing> footings;
    each_piece(whole, [&](const Window& piece) {
      const auto each_sample = [&](auto visit) {
        for (Index j = 0; j < piece.height; ++j) {
          const Index r = piece.row - whole.row + j;
          const Vec2 downwind = wind_.on_parallel(metric.up(0, r).z);
          for (Index i = 0; i < piece.width; ++i)
            visit(j * piece.width + i, piece.column - whole.column + i, r, downwind);
        }
      };
      beds.resize(piece.samples());
      footings.resize(piece.samples());
      each_sample([&](Index i, Index c, Index r, Vec2 downwind) {
        footings[i] = footing_at(block, c, r, downwind, patches.view()(c, r));
        beds[i] = footings[i].bed;
      });
      const bool any = std::ranges::any_of(beds, [](const Erg::Bed& bed) { return bed.vigour > 0; });
      const std::vector<double> dunes = any ? erg_.over(block.grid, piece, beds) : std::vector<double>(beds.size());
      each_sample([&](Index i, Index c, Index r, Vec2 /*downwind*/) {
        const double ground = block.input(c, r);
        const double top = footings[i].level + (beds[i].vigour > 0 ? dunes[i] : 0);
        const double depth = top > ground ? footings[i].kept * (top - ground) : 0;
        block.out(c, r) = float(block.output == 0 ? ground + depth : depth * inputs_.at(block, kMask, c, r, 1));
      });
    });
  }

  // A grid that is too coarse for the study of the ground may be wrong about where sand lies at all.
  void error_bound(const Block& block) const {
    const double cell = block.grid.ground_spacing();
    const double doubt = ramp(cell * kSamplesARadius / radius_, 0.9, 4);
    const double own = cover > 0 ? erg_.error_bound(cell) + doubt * height_ : 0;
    block.generate([&](Index c, Index r) {
      const double rugged = inputs_.at(block, kSteepness, c, r);
      const bool bare = doubt == 0 && (rugged > kBareRock || inputs_.at(block, kWet, c, r) > 2 * kShore);
      return block.fields.back()(c, r) + (bare ? 0 : own + doubt * radius_ * std::min(rugged, kBareRock));
    });
  }

 private:
  enum Input : std::size_t { kLevel, kEastward, kNorthward, kSteepness, kWet, kMask };

  static constexpr double kBareRock = 0.5;  // The mean gradient past which no sand lies.
  static constexpr double kShore = 0.12;    // The same for the share of the ground that is wet.

  struct Footing {
    Erg::Bed bed;
    double level = 0;  // The height that dunes stand on.
    double kept = 0;   // The share of the sand's depth that stays.
  };

  // Sand rests on the mean of the ground, which lies above the foot of any slope: that is its ramp. The level sinks
  // into rugged ground, so rock comes through it with a crisp edge.
  Footing footing_at(const Block& block, Index c, Index r, Vec2 downwind, double patch) const {
    const Vec2 rise{inputs_.at(block, kEastward, c, r), inputs_.at(block, kNorthward, c, r)};
    const double steepness = inputs_.at(block, kSteepness, c, r);
    const double rugged = steepness - 0.3 * dot(rise, downwind);  // It climbs slopes that face the wind.
    const double dry = ramp(inputs_.at(block, kWet, c, r), kShore, 0);
    const float supplied = block.fields[0].data != nullptr ? block.fields[0](c, r) : 1;
    const double usual = supplied > 0 ? std::min(cover * supplied, 1.0) : 0;
    const double plenty = std::clamp(usual + 2 * usual * (1 - usual) * patch, 0.0, 1.0);
    const double some = ramp(plenty, 0, 0.3);
    const double sunk = 3 * radius_ * maths::square(std::max(rugged - 0.1, 0.0));
    return {.bed = {rise, some * dry * ramp(rugged, 0.3, 0.06), plenty},
            .level = inputs_.at(block, kLevel, c, r, block.input(c, r)) + 0.06 * height_ * (plenty - 0.75) - sunk,
            .kept = some * ramp(dry, 0, 0.5) * ramp(steepness, kBareRock, 0.3)};
  }

  double height_ = 1;
  double radius_ = 1;  // Over which the ground is averaged.
  Wind wind_;
  Erg erg_;
  Grain patches_;
  Inputs inputs_{1};
};

}  // namespace

OpType dunes() { return op_type<Dunes>(); }

}  // namespace esker::ops
