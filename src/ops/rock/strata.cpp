// Layered rock: hard beds stand as cliffs, over the slopes and benches of soft ones (after Paris et al. 2020).
#include "core/maths.h"
#include "engine/node.h"
#include "ops/ground/bedding.h"
#include "ops/ground/grain.h"
#include "ops/rock/clearance.h"
#include "ops/rock/rows.h"
#include "ops/rock/steepness.h"
#include "ops/rock/stepped_rivers.h"

namespace esker::ops {
namespace {

using namespace rocks;

// The height of the bed whose coordinate is 0.
struct Datum : PrivateOp<Datum> {
  static constexpr double kLimb = 200e3;  // Metres after which a dip turns back, or a wide world would lose precision.

  Vec2 middle;
  Vec2 downhill;
  double dip = 0;
  double base = 0;
  std::vector<std::pair<Grain, float>> folds;  // Each with its height.

  static constexpr auto name = "datum";
  static constexpr Role role = Role::generator;
  static constexpr Hooks hooks{Hook::apply};

  void apply(const Block& block) const {
    std::vector<double> across(block.width());
    for (Index c = 0; c < block.width(); ++c) across[c] = (block.x(c) - middle.x) * downhill.x / (2 * kLimb);
    for (Index r = 0; r < block.height(); ++r) {
      const double along = (block.y(r) - middle.y) * downhill.y / (2 * kLimb) + 0.25;
      for (Index c = 0; c < block.width(); ++c) {
        const double turns = std::abs(across[c] + along);
        block.out(c, r) = float(base + dip * kLimb * (2 * std::abs(turns - double(Index(turns)) - 0.5) - 0.5));
      }
    }
    for (const auto& [grain, height] : folds) {
      const Scratch noise = grain.over(block);
      compute(block.out, [out = block.out, noise = noise.view(), height = height](Index c, Index r) {
        return out(c, r) + height * noise(c, r);
      });
    }
  }
};

struct Strata {
  double thickness = 60;
  double dip = 2;
  std::optional<double> direction;
  double folds = 40;
  double wavelength = 3000;
  std::optional<double> cap;
  float strength = 1;

  static constexpr auto name = "strata";
  static constexpr auto summary = "Lays hard and soft beds of rock, which stand as cliffs, slopes and benches";
  static constexpr Role role = Role::filter;
  static constexpr Worlds worlds = Worlds::both;
  static constexpr Hooks hooks{Hook::apply,    Hook::prepare, Hook::reach,  Hook::error_bound,
                               Hook::drainage, Hook::bedding, Hook::outputs};
  static constexpr std::array outputs{"hardness", "bed"};

  static void describe(Parameters<Strata>& p) {
    p.length("thickness", &Strata::thickness,
             "Of a soft bed with its hard cap, on average; thinner beds lie within them")
        .within(0.5, 2000);
    p.angle("dip", &Strata::dip, "How steeply the beds are tilted").within(0, 70);
    p.angle("direction", &Strata::direction,
            "The bearing toward which they dip; by default it comes from the seed. Not on a planet or a wrapped world")
        .within(-360, 360);
    p.length("folds", &Strata::folds, "Height of their folds, from trough to crest").within(0, 10000);
    p.length("wavelength", &Strata::wavelength, "Width of those folds").within(10, 1e6);
    p.level("cap", &Strata::cap,
            "The height of one cap's cliff, before the dip and the folds; by default the sea's level, or 0");
    p.number("strength", &Strata::strength, "How fully the ground is stepped; at 0 the layer only gives its fields")
        .within(0, 1);
  }

  void prepare(const Setting& setting) {
    const bool has_own = std::ranges::any_of(std::array{"thickness", "dip", "direction", "folds", "wavelength", "cap"},
                                             [&](const char* key) { return setting.given(key); });
    if (const auto beneath = has_own ? std::nullopt : setting.output_beneath("hardness")) {
      bedding_ = beneath->node()->bedding;
    }
    if (!bedding_) bedding_ = own_bedding(setting);
    const auto rivers = drainage_ = setting.drainage_if_any();
    // Water that is drawn already, or that a mask would step only in part, must stay where it is.
    steps_all_ = bedding_->level() &&
                 !(rivers && (setting.given("mask") || setting.given("opacity") || setting.output_beneath("water")));
    if (steps_all_ && rivers) drainage_ = std::make_shared<const SteppedRivers>(rivers, bedding_, strength);
    const double widest = bedding_->orders()[0].thickness;
    for (const Beds& beds : bedding_->orders()) {
      const std::string order = std::to_string(orders_.size());
      orders_.push_back({{setting, "edges" + order, {2.2 * beds.thickness, 9, 0.6}},
                         {setting, "outcrops" + order, {9 * beds.thickness, 3}}});
    }
    setting.read_also(bedding_->datum());
    setting.read_also(
        Part(setting, Ruggedness{.step = std::max(widest / 4, 4.0)}, setting.surface_beneath()).surface());
    sea_ = float(setting.sea_level.value_or(hydrology::kDry));
    fade_ = float((steps_all_ ? 0.25 : 1) * widest);
    setting.read_also(
        Part(setting, Clearance{.drainage = rivers, .farthest = fade_, .least_area = 0.2F, .of_floor = 0.7F}, {})
            .surface());
    setting.read_also(Part(setting, Coarse{.step = std::max(widest / 2, 4.0)}, setting.surface_beneath()).surface());
  }

  // It needs no neighbours, but a point op gives no outputs.
  static Reach reach(const Grid& /*grid*/) { return Reach::local({}); }

  std::shared_ptr<const hydrology::Drainage> drainage() const { return drainage_; }
  std::shared_ptr<const Bedding> bedding() const { return bedding_; }

  void apply(const Block& block) const {
    const Scratch heights(block.out.window);
    const View z = block.output == 0 ? block.out : heights.view();
    copy(block.input, z);
    if (strength > 0) step(block, z);
    if (block.output == 0) return;
    fill(block.out, 0.5F);
    const std::array shares = block.output == 1 ? std::array{0.8F, 0.14F, 0.06F} : std::array{0.55F, 0.3F, 0.15F};
    for (std::size_t k = 0; k < orders_.size(); ++k) {
      const Beds& beds = bedding_->orders()[k];
      compute(block.out, [out = block.out, z, datum = block.fields[0], share = shares[k],
                          column = (block.output == 1 ? beds.hardness : beds.shade).blurred(blur_on(block.grid))](
                             Index c, Index r) { return out(c, r) + share * (column(z(c, r) - datum(c, r)) - 0.5F); });
    }
  }

  // A finer grid shows thinner beds and sharper cliffs, and detail beneath moves those cliffs.
  void error_bound(const Block& block) const {
    float hidden = 0;
    float most = 0;
    for (const Beds& beds : bedding_->orders()) {
      const float all = beds.shift.loss(HUGE_VAL);
      const auto moved = float(kCliffGain * kRagged * std::min(beds.thickness, 2 * block.grid.ground_spacing()));
      hidden += lesser(beds.shift.loss(blur_on(block.grid)) + moved, all);
      most += all;
    }
    const auto cell = float(block.grid.ground_spacing());
    block.generate([&, beneath = block.fields.back()](Index c, Index r) {
      const float slope = block.fields[1](c, r) + 2 * beneath(c, r) / cell;
      return beneath(c, r) +
             strength * (steps_all_ ? 1 : ramp(slope, 0, full_slope())) * lesser(hidden + 2 * beneath(c, r), most);
    });
  }

 private:
  static constexpr double kRagged = 0.13;  // Thicknesses by which a cliff wanders up and down its slope.
  static constexpr double kCliffGain = 3;

  struct Order {
    Grain edges;
    Grain outcrops;  // Where its beds show.
  };

  std::shared_ptr<const Bedding> own_bedding(const Setting& setting) const {
    constexpr double kUsualGradient = 0.8;  // Of noise one high and one wide.
    Datum datum{.middle = setting.extent.center(), .dip = maths::tan_degrees(dip)};
    const double gradient = datum.dip;
    if (direction && dip == 0)
      setting.fail("direction", "beds with no dip have no direction", "remove it, or give a dip");
    if (setting.endless) datum.middle = {};
    if (setting.wrap || setting.planet) {
      if (direction) {
        setting.fail("direction", "beds cannot dip one way all round a planet or a wrapped world", "remove it");
      }
      const double width =
          std::min(40e3, setting.planet ? setting.planet->equatorial : setting.extent.shorter_side() / 2);
      datum.folds.emplace_back(Grain(setting, "dip", {width}), gradient * width / kUsualGradient);
      datum.dip = 0;
    }
    const Vec2 bearing = maths::direction_degrees(direction.value_or(360 * unit(setting.seed)));
    datum.downhill = {bearing.y, bearing.x};
    datum.folds.emplace_back(Grain(setting, "folds", {wavelength / 2, 2, 0.2}), 0.7 * folds);
    std::vector<Beds> orders;
    for (const double share : {1.0, 0.23, 0.05})
      orders.emplace_back(mix_number(setting.seed, share), share * thickness);
    // By default, level beds meet the sea in a cliff, and leave the shore where it is.
    const double base = datum.base = cap.value_or(setting.sea_level.value_or(0)) - orders[0].shift.zero();
    return std::make_shared<const Bedding>(std::move(orders), Part(setting, std::move(datum), {}).surface(),
                                           gradient + folds / wavelength, base);
  }

  // How far the bed coordinate moves between samples on a steep slope.
  double blur_on(const Grid& grid) const { return steep() * grid.ground_spacing(); }
  float steep() const { return 0.8F + 2 * float(bedding_->dip()); }
  // Gentler ground is stepped less, or tilted beds would dam it.
  float full_slope() const { return lesser(0.14F + 2 * float(bedding_->dip()), 0.5F); }

  // Each order of beds steps what the one before has left. Noise moves the ground up and down before it is stepped,
  // which frays a cliff but keeps its bed at one height.
  void step(const Block& block, View z) const {
    const Window& window = block.out.window;
    const double blur = blur_on(block.grid);
    const ConstView datum = block.fields[0];
    const Scratch slopes(window);  // As each order leaves them.
    const View slope = slopes.view();
    copy(block.fields[1], slope);
    const Scratch crispness =
        made(window, [slope, tilt = float(bedding_->dip()), per_limit = 1 / steep()](Index c, Index r) {
          return ramp((slope(c, r) + tilt) * per_limit, 0.7F, 0.12F);
        });
    const auto offset = [&](Index c, Index r, float most) {
      const float metres = block.fields[3](c, r) - z(c, r);
      return std::isnan(metres) ? 0 : between(metres, -most, most);
    };
    for (std::size_t k = 0; k < orders_.size() && bedding_->orders()[k].thickness >= blur; ++k) {
      const Beds& beds = bedding_->orders()[k];
      const Scratch edges = orders_[k].edges.over(block);
      const Scratch outcrops = orders_[k].outcrops.over(block);
      const Scratch away = made(window, [clear = block.fields[2], reach = lesser(float(beds.thickness), fade_)](
                                            Index c, Index r) { return smooth_ramp(clear(c, r), 0, reach); });
      const Scratch share = made(
          window, [slope, away = away.view(), outcrops = outcrops.view(), least = k == 0 && steps_all_ ? 1.0F : 0.0F,
                   full = full_slope() + (k == 0 ? 0 : 0.35F), buried = k == 0 ? -0.5F : -0.15F](Index c, Index r) {
            return greater(away(c, r) * ramp(slope(c, r), 0.2F * full, full) * ramp(outcrops(c, r) - buried, 0, 0.6F),
                           least);
          });
      // In places a cliff has worn back to a slope, though not by the sea.
      const Scratch wear = made(window, [away = away.view(), outcrops = outcrops.view(), edges = edges.view(), z,
                                         sea = sea_, per_bed = float(2 / beds.thickness)](Index c, Index r) {
        return away(c, r) * ramp(outcrops(c, r) + 0.5F * edges(c, r), -0.1F, -0.6F) *
               lesser(std::abs(z(c, r) - sea) * per_bed, 1);
      });
      const Scratch fray = made(
          window, [slope, away = away.view(), edges = edges.view(), ragged = float(kRagged * beds.thickness)](
                      Index c, Index r) { return away(c, r) * ragged * edges(c, r) * lesser(3 * slope(c, r), 1); });
      const auto most = float(0.3 * beds.thickness);
      const BedColumn::Reader cliff = beds.cliff.blurred(blur + 0.25 * beds.thickness);
      const BedColumn::Reader gain = beds.gain.blurred(blur + 0.08 * beds.thickness);
      const BedColumn::Reader sharp = beds.shift.blurred(blur / 5);
      const BedColumn::Reader soft = beds.shift.blurred(blur);
      const BedColumn::Reader worn = beds.shift.blurred(blur + 0.3 * beds.thickness);
      for (Index r = 0; r < window.height; ++r) {
        for (Index c = 0; c < window.width; ++c) {
          if (share.view()(c, r) == 0) continue;
          const float level = z(c, r) - datum(c, r);
          const float by_cliff = cliff(level);
          const float aside = fray.view()(c, r) * (0.05F + 0.95F * by_cliff);
          // A great cliff follows the broad ground, or each narrow crest that reached its cap would stand as a wall.
          const float broad = k == 0 ? by_cliff * away.view()(c, r) * offset(c, r, most) : 0;
          const BedColumn::Spot bed = sharp.find(level + aside + broad);
          const float crisp = maths::lerp(soft(bed), sharp(bed), crispness.view()(c, r));
          z(c, r) += strength * share.view()(c, r) * (aside + maths::lerp(crisp, worn(bed), wear.view()(c, r)));
          slope(c, r) *= 1 + strength * share.view()(c, r) * lesser(gain(bed), 1);
        }
      }
    }
  }

  std::shared_ptr<const Bedding> bedding_;
  std::shared_ptr<const hydrology::Drainage> drainage_;
  bool steps_all_ = false;  // Level beds step gentle ground too, and rivers with it.
  float sea_ = 0;
  float fade_ = 1;  // Metres from a river within which beds fade out.
  std::vector<Order> orders_;
};

}  // namespace

OpType strata() { return op_type<Strata>(); }

}  // namespace esker::ops
