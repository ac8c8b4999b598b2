// Waves cut back what stands out into the sea, and leave a platform under the cliff. What they take comes to rest in
// the bays. Lengths and heights here are metres divided by Keys::scale.
#include "ops/coast/surf.h"

#include "core/maths.h"
#include "hydrology/cells.h"
#include "ops/coast/shoreline.h"

namespace esker::ops::shore {
namespace {

using namespace hydrology;
using maths::lerp;
using maths::smoothstep;
using maths::square;

constexpr float kLargestStack = 34;  // Its radius.
constexpr float kNoStack = -1e4F;

// The study's fields and the noises, at one sample.
struct Place {
  float inland, strand, exposure, gullies, boldness;
  float rock, crags, joints, ledges, stack;
};

// A face climbs in uneven steps, by the beds of its rock.
float bedded(float height, const Place& at) {
  const auto wave = [](float turns) { return smoothstep(std::abs(2 * (turns - std::floor(turns)) - 1)) - 0.5F; };
  const float bed = height + 14 * at.rock + 5 * at.crags;
  return height + ramp(height, 0, 8) * (2.6F * wave(bed / 13) + 4.2F * wave(bed / 31));
}

// Sheer from its foot. Higher up it has weathered back, sooner in soft rock, and is gullied.
float cliff(const Place& at, float inland, float slope) {
  const float sheer = lerp(16.0F, 72.0F, smoothstep(0.42F + 1.1F * at.rock)) * (1 + 0.6F * at.crags);
  const float upper = lesser(slope, lerp(0.72F, 1.1F, smoothstep(0.45F + 1.1F * at.rock)));
  const float past = positive(inland - sheer / slope);
  const float ribs = (at.gullies - 0.3F) * 130 * past / (past + 85);
  const float height = bedded(slope * (inland - past), at) + upper * past + ribs;
  const float outcrop = smoothstep(2 * at.joints + at.rock + 2.5F * at.gullies - 0.5F);
  return height + at.ledges * ramp(height, 0, 12) * lerp(5.0F, 0.2F + 3 * outcrop, ramp(past, 0, 6));
}

// Awash, broken into ledges along the joints, and dipping seaward.
float platform(const Place& at, float inland) {
  const float ledges = 1.3F * at.ledges + 2.5F * at.crags + 5 * std::abs(at.joints) - 1.6F;
  const float stepped = std::floor(ledges) + smoothstep((ledges - std::floor(ledges)) * 3);
  return 0.7F + 0.02F * inland + 0.55F * stepped - 1.6F * ramp(std::abs(at.joints), 0.05F, 0);
}

// From the water's edge: a face, a berm, and a backshore. Under water it is concave.
float beach(float ashore, const Place& at) {
  if (ashore < 0) return 0.05F * ashore / (1 - ashore / 400);
  const float berm = 1.3F * smoothstep((ashore - 14 - 2 * at.ledges) / 9);
  const float dunes = smoothstep((ashore - 42) / 25) * positive(1 + 3.5F * at.joints + 2.2F * at.ledges);
  return 1.5F * ashore / std::sqrt(square(ashore) + square(30.0F)) + berm + dunes;
}

Profile profile_at(const Place& at, const Surf::Keys& keys) {
  const auto retreat = float(keys.retreat / keys.scale());
  const auto range = float(kFarthestInland) * retreat;
  Profile profile{.hold = smoothstep((at.exposure - 0.05F) / 0.15F) *
                          smoothstep((0.97F * range - std::abs(at.inland)) / (0.25F * range))};
  if (profile.hold <= 0) return profile;
  const float cove = (at.strand - at.inland) / (2.3F * retreat);
  // Sand slides off a shore that plunges, as a fjord's does.
  const float shelter = lerp(0.15F, 0.7F, float(keys.beaches)) - at.exposure + cove - 0.1F * at.rock -
                        0.5F * ramp(at.boldness, 0.025F, 0.06F);
  const float sandy = smoothstep(0.5F + shelter / 0.09F) * ramp(float(keys.beaches), 0, 0.1F);

  const float worn = retreat * lerp(0.1F, 1.15F, ramp(at.exposure, 0.22F, 0.6F)) * (1 - 0.55F * at.rock);
  const float hard = smoothstep(0.6F + at.rock);
  const float geo = 45 * hard * square(ramp(std::abs(at.joints), 0.13F, 0));
  const float ragged = lerp(40.0F, 105.0F, hard) * (0.5F + retreat / 300) * at.crags - geo + 2.5F * at.ledges;
  const float ashore = at.strand - 0.25F * retreat * ramp(at.exposure, 0.1F, 0.45F);
  const float backshore = ashore - lerp(14.0F, 75.0F, smoothstep(shelter / 0.22F - at.rock));
  const float behind = lerp(lerp(at.strand, at.inland, 0.6F) - worn, backshore, sandy);
  // Only what the waves reach is ragged.
  const float inland =
      behind + ragged * lerp(1.0F, 0.3F, sandy) * lerp(1.0F, 0.12F, smoothstep(behind / (60 + 80 * hard)));

  const float sand = beach(ashore - 90 * (1 - sandy) + 5 * at.crags, at);
  const float foot = lerp(platform(at, lesser(inland, 0)), greater(sand, -1.5F + 0.02F * lesser(inland, 0)), sandy);
  const float slope = lerp(float(keys.slope), lesser(float(keys.slope), 0.9F), sandy);
  // Fallen rock lies against the foot here and there.
  const float apron = 26 * positive(0.25F - at.gullies - 0.5F * at.rock);
  const float fallen = 0.6F * positive(apron + inland + 1.5F * at.ledges * ramp(apron, 0, 3));
  const float wall = greater(inland > 0 ? cliff(at, inland, slope) : 0, fallen);
  const float stack =
      at.stack + 5 * at.ledges + 14 * at.crags - 2 * kLargestStack * sandy - 8 * positive(-inland / retreat - 0.3F);
  const float tower = bedded(positive(stack) * 1.6F * float(keys.slope), at);
  const float laid = sand - 40 * square(square(1 - sandy));
  profile.ceiling = greater(foot + greater(wall, tower), laid);
  profile.streams = wall + lesser(foot, 0);
  profile.sand = laid - square(positive(inland)) / 300 - square(positive(-ashore - 120)) / 900;
  profile.beach = sandy;
  return profile;
}

}  // namespace

Surf::Surf(const Setting& setting, const Keys& keys) : keys_(keys) {
  const double scale = keys.scale();
  rock_ = {setting, "rock", {4 * keys.retreat + 200 * scale, 2}};
  crags_ = {setting, "crags", {0.6 * keys.retreat + 100 * scale, 5, 0.5}};
  joints_ = {setting, "joints", {210 * scale, 4, 0.35}};
  ledges_ = {setting, "ledges", {19 * scale, 4, 0.48}};
  stacks_ = {setting, 70 * scale, mix_text(setting.seed, "stacks")};
}

Scratch Surf::stacks(const Block& block) const {
  const double scale = keys_.scale();
  const double reach = (kLargestStack + 30) * scale;
  Scratch inside(block.out.window);
  const View out = inside.view();
  fill(out, kNoStack);
  if (block.grid.ground_spacing() > kLargestStack * scale) return inside;
  stacks_.each_vicinity(block.grid, out.window, reach, [&](const Sites::Vicinity& near) {
    for (const Sites::Site& site : near.sites()) {
      if (unit(mix(site.id, 1)) >= keys_.stacks) continue;
      const double size = unit(mix(site.id, 2));
      const double radius = kLargestStack * (0.1 + 0.9 * size * size * size);
      const Vec2 strike = maths::direction(unit(mix(site.id, 3)));
      near.each_sample(site, reach, [&](Index c, Index r, Vec2 offset) {
        const double along = std::abs(dot(offset, strike)) / scale;
        const double across = 1.6 * std::abs(cross(offset, strike)) / scale;
        out(c, r) = greater(out(c, r), float(radius - std::max({along, across, 0.75 * (along + across)})));
      });
    }
  });
  return inside;
}

std::vector<Profile> Surf::over(const Block& block) const {
  const double cell = block.grid.ground_spacing() / keys_.retreat;
  const auto shown = float(smoothstep((kCoarsestShown - cell) / (0.6 * kCoarsestShown)));
  const std::span<const ConstView> study = block.fields;
  const auto range = float(0.97 * kFarthestInland * keys_.retreat);
  bool near = false;
  for (Index r = 0; r < block.height() && !near; ++r) {
    for (Index c = 0; c < block.width(); ++c) near = near || std::abs(study[0](c, r)) < 1.001F * range;
  }
  if (shown <= 0 || !near) return {};

  const auto scale = float(keys_.scale());
  const std::array noises{rock_.over(block), crags_.over(block), joints_.over(block), ledges_.over(block),
                          stacks(block)};
  std::vector<Profile> profiles(block.out.window.samples());
  for (Index r = 0; r < block.height(); ++r) {
    for (Index c = 0; c < block.width(); ++c) {
      const auto noise = [&](int k) { return noises[k].view()(c, r); };
      const Profile own = profile_at({study[0](c, r) / scale, study[1](c, r) / scale, study[2](c, r), study[3](c, r),
                                      study[4](c, r), noise(0), noise(1), noise(2), noise(3), noise(4)},
                                     keys_);
      profiles[r * block.width() + c] = {own.hold * shown, own.ceiling * scale, own.streams * scale, own.sand * scale,
                                         own.beach};
    }
  }
  return profiles;
}

}  // namespace esker::ops::shore
