// Cuts cliffs, platforms and stacks where the sea is open, and lays beaches where it is sheltered.
#include "core/maths.h"
#include "engine/op_type.h"
#include "hydrology/cells.h"
#include "ops/coast/mouths.h"
#include "ops/coast/shoreline.h"

namespace esker::ops {
namespace {

using namespace hydrology;
using shore::Profile;

struct Coast {
  double retreat = 200;
  double cliffs = 72;
  double beaches = 0.5;
  double stacks = 0.3;
  std::optional<double> level;

  static constexpr auto name = "coast";
  static constexpr auto summary = "Cuts cliffs, platforms and stacks on headlands, and lays beaches in bays";
  static constexpr Role role = Role::filter;
  static constexpr Worlds worlds = Worlds::both;
  static constexpr Hooks hooks{Hook::apply,       Hook::prepare,  Hook::reach,
                               Hook::error_bound, Hook::drainage, Hook::outputs};
  static constexpr std::array outputs{"beach", "sea_cliff", "platform"};

  static void describe(Parameters<Coast>& p) {
    p.length("retreat", &Coast::retreat,
             "How far waves have cut into an open coast; the farther, the higher its cliffs")
        .within(1, 5000);
    p.angle("cliffs", &Coast::cliffs, "The slope of a cliff's sheer part").within(30, 88);
    p.number("beaches", &Coast::beaches, "0 for none, 0.5 for sand in bays, and 1 for sand on all but headlands")
        .within(0, 1);
    p.number("stacks", &Coast::stacks, "How many towers of rock are left standing off the cliffs").within(0, 1);
    p.level("level", &Coast::level, "Of the water; by default sea_level, or without one 25% of the way up the land");
  }

  void prepare(const Setting& setting) {
    if (setting.planet) {
      const double radius = setting.planet->equatorial;
      if (!setting.given("retreat")) retreat = std::min(retreat, radius / 25);
      if (retreat > radius / 10) {
        setting.fail("retreat", "\"retreat\" is too far for this planet", "use a tenth of its radius or less");
      }
    }
    if (!level) level = setting.sea_level;
    if (!level) {
      setting.warn("coast has no sea to follow: give the world a sea_level, or the layer a level");
      level = setting.relief().low + setting.relief().span() / 4;
    }
    surf_ = std::make_shared<const shore::Surf>(
        setting, shore::Surf::Keys{*level, retreat, maths::tan_degrees(cliffs), beaches, stacks});
    const std::vector<Surface> study = shore::study(setting, *level, retreat);
    for (const Surface& surface : study) setting.read_also(surface);
    if (auto rivers = setting.drainage_if_any()) mouths_ = shore::shortened(std::move(rivers), setting, surf_, study);
  }

  // It needs no neighbours, but a point op gives no outputs.
  Reach reach(const Grid& /*grid*/) const { return Reach::local({}); }

  std::shared_ptr<const Drainage> drainage() const { return mouths_; }

  void apply(const Block& block) const {
    const std::vector<Profile> profiles = surf_->over(block);
    if (profiles.empty()) return block.output == 0 ? copy(block.input, block.out) : fill(block.out, 0);
    const auto sea = float(*level);
    const auto metre = float(surf_->keys().scale());
    block.generate([&](Index c, Index r) {
      const Profile& profile = profiles[r * block.width() + c];
      const float given = block.input(c, r);
      if (profile.hold <= 0 || std::isnan(given)) return block.output == 0 ? given : 0;
      const float before = given - sea;
      // Sand never makes land of the sea, so no river's mouth is stopped.
      const float sand = lesser(profile.sand, before > 0 ? HUGE_VALF : -0.2F * metre);
      const float after = lesser(greater(before, sand), profile.ceiling);
      if (block.output == 0) return given + profile.hold * (after - before);
      const float sandy =
          profile.beach * ramp(after - profile.sand, 1.2F * metre, 0.2F * metre) * ramp(after, -8 * metre, -4 * metre);
      if (block.output == 1) return profile.hold * sandy;
      const float bare = profile.hold * (1 - sandy) * ramp(before - after, 0, metre);
      const float wall = ramp(after, 2.5F * metre, 4 * metre);
      return bare * (block.output == 2 ? wall : 1 - wall);
    });
  }

  // An estimate: a cliff's foot may lie a cell or two from where this grid shows it.
  void error_bound(const Block& block) const {
    const ConstView beneath = block.fields.back();
    const auto cell = float(block.grid.ground_spacing());
    const auto sea = float(*level);
    const auto reach = float(retreat);
    if (cell > 0.2F * reach) {
      return block.generate([&](Index c, Index r) {
        const float off = std::abs(block.input(c, r) - sea) - beneath(c, r) - cell;
        return beneath(c, r) + lesser(2 * reach, 4 * cell) * ramp(off, 3 * reach, 2 * reach);
      });
    }
    const std::vector<Profile> profiles = surf_->over(block);
    if (profiles.empty()) return copy(beneath, block.out);
    const float step = 1.5F * float(surf_->keys().slope) * cell;
    block.generate([&](Index c, Index r) {
      const Profile& profile = profiles[r * block.width() + c];
      const float height = block.input(c, r) - sea + beneath(c, r);
      const float cut = lesser(positive(height - profile.ceiling + step), positive(height) + 0.02F * reach);
      return beneath(c, r) + (profile.hold > 0 ? lesser(cut, step) : 0);
    });
  }

 private:
  std::shared_ptr<const shore::Surf> surf_;
  std::shared_ptr<const Drainage> mouths_;
};

}  // namespace

OpType coast() { return op_type<Coast>(); }

}  // namespace esker::ops
