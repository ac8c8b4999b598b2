// A cover of snow.
#include "core/metric.h"
#include "engine/op_type.h"
#include "ops/climate/climate.h"
#include "ops/climate/weather.h"
#include "ops/cover/avalanches.h"
#include "ops/cover/surroundings.h"
#include "ops/cover/wind.h"
#include "ops/ground/grain.h"

namespace esker::ops {
namespace {

using namespace cover;

struct Snow {
  std::optional<double> line;
  std::optional<double> feather;
  double depth = 2;
  double drift = 0.6;
  std::optional<double> wind;

  static constexpr auto name = "snow";
  static constexpr auto summary = "Lays snow above a line; it slides off steep ground, and drifts in the lee";
  static constexpr Role role = Role::filter;
  static constexpr Worlds worlds = Worlds::both;
  static constexpr Hooks hooks{Hook::apply, Hook::prepare, Hook::reach, Hook::outputs, Hook::error_bound};
  static constexpr std::array outputs{"snow"};

  static void describe(Parameters<Snow>& p) {
    p.level("line", &Snow::line,
            "The height at which level ground has none left; by default where a planet's or [climate]'s yearly mean "
            "is -2 °C, or else 50%");
    p.rise("feather", &Snow::feather,
           "It deepens over this much height, and lingers as far below in drifts; by default 15% of the relief, up to "
           "300 m")
        .at_least(kLeastFeather);
    p.length("depth", &Snow::depth, "On level ground well above the line").within(0.01, 50);
    p.number("drift", &Snow::drift, "How much the wind moves from crests and windward slopes to the lee").within(0, 1);
    p.angle("wind", &Snow::wind, kWindHelp).within(-360, 360);
  }

  void prepare(const Setting& setting) {
    const Table* climate = setting.table("climate");
    by_climate_ = !line && (setting.planet || climate != nullptr);
    if (!line && !by_climate_) line = setting.relief().middle();
    if (!feather) feather = by_climate_ ? 300 : std::clamp(0.15 * setting.relief().span(), kLeastFeather, 300.0);
    sine_ = maths::direction_degrees(read_climate(climate).latitude).y;
    wind_ = Wind(setting, wind);
    radius_ = 1 + 1.5 * depth;
    patches_ = Grain(setting, "patches", {.wavelength = 40 * radius_, .octaves = 6, .persistence = 0.6});

    const Surface ground = setting.surface_beneath();
    const Surface buried = mean_height(setting, ground, radius_);
    inputs_.add(setting, buried);
    inputs_.add(setting, mean_height(setting, buried, kWider * radius_));
    inputs_.add(setting, eastward_rise(setting, ground, radius_));
    inputs_.add(setting, northward_rise(setting, ground, radius_));
    inputs_.add(setting, avalanche_deposits(setting));
    inputs_.add(setting, wet_share(setting, radius_, 0.3));
    inputs_.add(setting, by_climate_ ? std::optional(climate::temperature_of(setting)) : std::nullopt);
    inputs_.add(setting, setting.mask());
  }

  // The engine takes `outputs` from a local op, and not from a point op.
  static Reach reach(const Grid& /*grid*/) { return Reach::local({}); }

  void apply(const Block& block) const {
    const Scratch patches = patches_.over(block);
    const Metric metric = block.metric();
    for (Index r = 0; r < block.height(); ++r) {
      const double sine = block.grid.planet ? metric.up(0, r).z : sine_;
      const Vec2 downwind = wind_.on_parallel(sine);
      for (Index c = 0; c < block.width(); ++c) {
        const double lying = depth_at(block, c, r, downwind, sine, patches.view()(c, r));
        block.out(c, r) =
            float(block.output == 0 ? block.input(c, r) + lying : lying * inputs_.at(block, kMask, c, r, 1));
      }
    }
  }

  // Slopes that a grid is too coarse for may shed or gather all that snow can.
  void error_bound(const Block& block) const {
    const double cell = block.grid.ground_spacing();
    const double own = kDeepest * depth * std::min(cell / (2 * radius_), 1.0);
    block.generate([&](Index c, Index r) {
      const double beneath = block.fields.back()(c, r);
      const bool too_low = above_line(block, c, r) + beneath + 2 * cell < -kLowest * *feather;
      return beneath + (too_low ? 0 : own);
    });
  }

 private:
  enum Input : std::size_t { kBuried, kSurroundings, kEastward, kNorthward, kDeposits, kWet, kTemperature, kMask };

  static constexpr double kLeastFeather = 0.01;
  static constexpr double kLineTemperature = -2;  // °C.
  static constexpr double kWider = 8;             // The radius that tells crests from hollows, in that of burial.
  static constexpr double kDeepest = 5;           // In multiples of `depth`.
  static constexpr double kLowest = 2;            // In feathers below the line.

  // Metres.
  double above_line(const Block& block, Index c, Index r) const {
    if (by_climate_) return (kLineTemperature - inputs_.at(block, kTemperature, c, r)) / climate::kLapseRate;
    return block.input(c, r) - *line;
  }

  // What falls, slides and drifts, less what melts; all in multiples of `depth` until the last step.
  double depth_at(const Block& block, Index c, Index r, Vec2 downwind, double sine, double patch) const {
    const double ground = block.input(c, r);
    const double cold = above_line(block, c, r) / *feather;
    if (std::isnan(ground) || cold <= -kLowest) return 0;
    const double buried = inputs_.at(block, kBuried, c, r, ground);
    const Vec2 rise{inputs_.at(block, kEastward, c, r), inputs_.at(block, kNorthward, c, r)};
    const double gradient = length(rise);
    const double held = snow_held(gradient);
    const Vec2 facing = rise * (-1 / std::sqrt(1 + gradient * gradient));

    // Shelter is -1 on a windward crest, and 1 in a hollow in the lee.
    const double hollow = (inputs_.at(block, kSurroundings, c, r, buried) - buried) / (kWider * radius_);
    const double shelter = climate::saturated(1.6 * dot(facing, downwind) + 7 * hollow + 0.3 * patch);
    const double slid = std::max(inputs_.at(block, kDeposits, c, r), 0.0);
    const double gathered = held * (std::max(1 + 1.2 * drift * shelter, 0.0) + slid);
    // Slopes that face the equator melt first.
    const double melted = std::max(1 - cold - 0.9 * sine * facing.y + 0.15 * patch, 0.0);
    const double even = depth * (gathered - melted - 0.3 * (1 - held));
    // Its surface follows the mean of the ground, so it fills hollows, and rocks stand through it.
    const double lying = even + (buried - ground) * ramp(even, -0.6 * depth, 0.2 * depth);
    if (lying <= 0) return 0;
    const double open = ramp(inputs_.at(block, kWet, c, r), 0.3, 0.02) * ramp(cold, -kLowest, 0.5 - kLowest);
    return open * smooth_min(lying, kDeepest * depth, depth);
  }

  bool by_climate_ = false;
  double sine_ = 0;    // Of a flat world's latitude.
  double radius_ = 1;  // Roughness smaller than this is buried.
  Wind wind_;
  Grain patches_;
  Inputs inputs_;
};

}  // namespace

OpType snow() { return op_type<Snow>(); }

}  // namespace esker::ops
