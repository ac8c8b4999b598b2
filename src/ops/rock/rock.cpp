// The ground from close by: jointed rock where it is too steep for soil, scree beneath that, gullies, boulders, and the
// soil's own shapes. Where each lies is decided on a coarse grid, and each sample is then drawn by itself.
#include "core/maths.h"
#include "engine/drawn_water.h"
#include "engine/node.h"
#include "ops/ground/bedding.h"
#include "ops/planes/eased.h"
#include "ops/rock/boulders.h"
#include "ops/rock/clearance.h"
#include "ops/rock/crags.h"
#include "ops/rock/gullies.h"
#include "ops/rock/noise_part.h"
#include "ops/rock/rows.h"
#include "ops/rock/scree.h"
#include "ops/rock/soil.h"
#include "ops/rock/steepness.h"

namespace esker::ops {
namespace {

using namespace rocks;

struct Rock {
  double talus = 40;
  float strength = 1;
  float scree = 1;
  float boulders = 1;
  float mounds = 1;
  float gullies = 1;

  static constexpr auto name = "rock";
  static constexpr auto summary =
      "Adds outcrops, scree, gullies, boulders and the soil's mounds, for ground that is seen from close by";
  static constexpr Role role = Role::filter;
  static constexpr Worlds worlds = Worlds::both;
  static constexpr Hooks hooks{Hook::apply,       Hook::prepare,  Hook::reach,
                               Hook::error_bound, Hook::drainage, Hook::outputs};
  static constexpr std::array outputs{"rock", "scree", "soil"};

  static void describe(Parameters<Rock>& p) {
    p.angle("talus", &Rock::talus, "The steepest slope that holds soil; rock shows sooner on spurs and in patches")
        .within(1, 85);
    p.number("strength", &Rock::strength, "How far crags and blocks stand out").within(0, 2);
    p.number("scree", &Rock::scree, "How much fallen rock lies beneath them").within(0, 3);
    p.number("boulders", &Rock::boulders, "How many boulders there are").within(0, 4);
    p.number("mounds", &Rock::mounds, "How uneven the soil is").within(0, 4);
    p.number("gullies", &Rock::gullies, "How deeply ravines and rills cut the hillsides").within(0, 2);
  }

  void prepare(const Setting& setting) {
    const Surface ground = setting.surface_beneath();
    drainage_ = setting.drainage_if_any();
    crags_.joints = Joints(setting);
    for (const float size : {48.0F, 18.5F}) crags_.orders.push_back({size, 0.125F * strength * size});
    for (const float size : {6.8F, 2.5F, 0.9F, 0.35F}) blocks_.push_back({size, 0.105F * strength * size});
    boulders_ = Boulders(setting);
    soil_ = Soil(setting);
    moods_ = Grain(setting, "moods", {260, 4, 0.65});
    gullied_ = Grain(setting, "gullied", {1200, 3, 0.6});
    grit_ = Grain(setting, "grit", {10, 5.5, 0.64});
    faces_ = Grain(setting, "faces", {24, 7, 0.56});
    edges_ = Grain(setting, "edges", {28, 5, 0.7});

    const Surface slope = Part(setting, Steepness{.step = kLayoutStep, .of_convexity = 0.5F}, ground).surface();
    std::vector<Surface> hardness;
    if (const auto field = setting.output_beneath("hardness")) {
      const std::shared_ptr<const Bedding>& beds = field->node()->bedding;
      hardness.push_back(Part(setting, Caps{.bedding = beds}, ground, {beds->datum()}).surface());
    }
    const Exposure exposure{.talus = float(maths::tan_degrees(talus)), .patches = {setting, "patches", {900, 5, 0.65}}};
    const Surface bare = Part(setting, exposure, slope, hardness).surface();
    const Surface craggy = Part(setting, crags_, ground, {bare}).surface();
    const Surface shed = Part(setting, Shedding{.chutes = {setting, "chutes", {45, 2}}}, bare).surface();
    const Surface depth = Part(setting, Scree{.deepest = kPile * scree}, craggy, {shed}).surface();
    const Surface coarse = Part(setting, Coarse{.step = kLayoutStep}, craggy).surface();
    for (const Surface& part : {slope, bare, depth, coarse, soil_.facing(setting)}) setting.read_also(part);
    const Surface rounded = Part(setting, Coarse{.step = 2 * kLayoutStep}, ground).surface();
    const Ravines ravines{{{4.5, 66, 440, 24 * gullies}, mix_text(setting.seed, "ravines")}};
    const Rills rills{{{1.6, 17, 58, 2.6F * gullies}, mix_text(setting.seed, "rills")}};
    const Surface ravine_depth =
        Part(setting, ravines, rounded, {surface_of(setting, "ravines' turns", {setting, "turns", {50, 2, 0.8}})})
            .surface();
    setting.read_also(ravine_depth);
    setting.read_also(Part(setting, rills,
                           Part(setting, Gullied{.step = ravines.sizes.step}, rounded, {ravine_depth}).surface(),
                           {surface_of(setting, "rills' turns", {setting, "turns", {12, 1}})})
                          .surface());
    setting.read_also(
        Part(setting, Clearance{.drainage = drainage_, .farthest = kClear, .least_area = 0.15F}, {}).surface());
    std::vector<Surface> covers;
    for (const char* field : {"ice", "beach", "sand", "snow"}) {
      if (const auto cover = setting.output_beneath(field)) covers.push_back(*cover);
    }
    setting.read_also(Part(setting, Uncovered{.any = !covers.empty()}, ground, covers).surface());
    sea_ = setting.in_field ? hydrology::kDry : float(setting.sea_level.value_or(hydrology::kDry));
    const bool knows_all_water = drainage_ && !DrawnBeneath::of(setting);
    if (const auto water = knows_all_water ? std::nullopt : setting.output_beneath("water")) setting.read_also(*water);
  }

  // It needs no neighbours, but a point op gives no outputs.
  static Reach reach(const Grid& /*grid*/) { return Reach::local({}); }

  std::shared_ptr<const hydrology::Drainage> drainage() const { return drainage_; }

  void apply(const Block& block) const {
    const Window& window = block.out.window;
    const Noises noises{moods_.over(block), faces_.over(block), edges_.over(block)};
    const Scratch clear = clearance(block);
    const Scratch rock = made(window, [bare = block.fields[kBare], open = block.fields[kOpen],
                                       edges = noises.edges.view()](Index c, Index r) {
      return between(open(c, r), 0, 1) * smooth_ramp(bare(c, r) * (1 + 0.55F * edges(c, r)), 0.1F, 0.9F);
    });
    const Scratch bedrock = jointed(block, noises, rock.view());
    const Scratch fallen = scree_over(block, noises, bedrock.view(), clear.view());
    if (block.output > 0) return write_share(block, rock.view(), fallen.view());

    const Scratch stones = boulders_on(block, noises.moods.view(), fallen.view());
    const Scratch cut = gullied(block, noises, clear.view());
    const Scratch grit = grit_on(block, noises, cut.view());
    const Scratch lumps(window);
    soil_.shape(block.grid,
                {block.input, block.fields[kSlope], noises.moods.view(), noises.faces.view(), block.fields[kFacing]},
                lumps.view());
    compute(block.out, [given = block.input, depth = block.fields[kDepth], z = bedrock.view(), fallen = fallen.view(),
                        lumps = lumps.view(), grit = grit.view(), cut = cut.view(), stones = stones.view(),
                        clear = clear.view(), uneven = mounds](Index c, Index r) {
      const float crags = (z(c, r) - given(c, r)) * smooth_ramp(clear(c, r), 0, kClear / 2);
      const float soil =
          uneven * lumps(c, r) * (1 - 0.6F * smooth_ramp(depth(c, r), -1, 1.5F)) * ramp(clear(c, r), -2, kClear / 2);
      return given(c, r) +
             (crags + fallen(c, r) - cut(c, r) + ramp(clear(c, r), 0, 2) * (soil + grit(c, r) + stones(c, r)));
    });
  }

  // An estimate, from the sizes that the grid is too coarse for.
  void error_bound(const Block& block) const {
    const auto cell = float(block.grid.ground_spacing());
    const float blocks = Joints::hidden(block.grid, crags_.orders) + Joints::hidden(block.grid, blocks_) +
                         strength * lesser(0.4F * cell, 3);
    const float piles = kPile * scree * ramp(cell, 1, 16);
    const float loose = lesser(boulders, 1) * Boulders::hidden(block.grid) + mounds * lesser(0.3F * cell, 1);
    block.generate([&, beneath = block.fields.back()](Index c, Index r) {
      const float steep = ramp(block.fields[kSlope](c, r) + beneath(c, r) / cell, 0.15F, 0.6F);
      const float rocky = cell > kLayoutStep ? steep : ramp(block.fields[kBare](c, r), 0, 0.4F);
      const float soil =
          mounds * Soil::hidden(block.grid, cell > 2 * kLayoutStep ? steep : block.fields[kFacing](c, r));
      return beneath(c, r) + loose + soil + rocky * blocks + steep * piles +
             gullies * lesser(0.6F * cell, 20) * lesser(4 * block.fields[kSlope](c, r) + steep, 1);
    });
  }

 private:
  enum Field : std::uint8_t { kSlope, kBare, kDepth, kCoarse, kFacing, kRavines, kRills, kClearance, kOpen, kWater };
  static constexpr float kClear = 24;  // Metres from a river within which the layer fades out.
  static constexpr float kPile = 8;    // Metres.

  struct Noises {
    Scratch moods;  // Where the ground is rough, and where it is quiet.
    Scratch faces;
    Scratch edges;
  };

  // Ground that is covered counts as near a river, and is left alone too.
  static Scratch clearance(const Block& block) {
    Scratch clear =
        made(block.out.window, [metres = block.fields[kClearance], open = block.fields[kOpen]](Index c, Index r) {
          return lesser(positive(metres(c, r)), kClear * ramp(open(c, r), 0.05F, 0.95F));
        });
    if (block.fields.size() > kWater) {
      compute(clear.view(), [own = clear.view(), water = block.fields[kWater]](Index c, Index r) {
        return water(c, r) > 0 ? 0 : own(c, r);
      });
    }
    return clear;
  }

  // The crags, with their smaller blocks and rough faces.
  Scratch jointed(const Block& block, const Noises& noises, ConstView rock) const {
    const Scratch share = made(rock.window, [rock, moods = noises.moods.view()](Index c, Index r) {
      return rock(c, r) * between(1 + moods(c, r), 0.4F, 1.5F);
    });
    Scratch heights = made(
        rock.window, [z = block.input, faces = noises.faces.view(), share = share.view(), relief = 1.6F * strength](
                         Index c, Index r) { return z(c, r) + relief * share(c, r) * faces(c, r); });
    if (highest(share.view()) == 0 && highest(block.fields[kBare]) <= Crags::kLeastBare) return heights;
    const Joints::Places places = crags_.joints.places(block.grid, block.input);
    crags_.carve(block.grid, places, block.fields[kBare], heights.view());
    crags_.joints.carve(block.grid, blocks_, places, share.view(), heights.view());
    return heights;
  }

  // Metres. Its surface is the coarse one, so it buries what is finer. Its edge is feathered, and a river carries its
  // toe away.
  static Scratch scree_over(const Block& block, const Noises& noises, ConstView bedrock, ConstView clear) {
    return made(bedrock.window, [depth = block.fields[kDepth], coarse = block.fields[kCoarse], bedrock, clear,
                                 edges = noises.edges.view(), faces = noises.faces.view()](Index c, Index r) {
      const float over = coarse(c, r) + depth(c, r) + 0.08F * edges(c, r) + 0.3F * faces(c, r) - bedrock(c, r);
      const float pile = eased(over, 0.7F);
      const float by_river = lesser(pile, clear(c, r) * (0.1F + 0.012F * clear(c, r)));
      return ramp(depth(c, r), -1.8F, 0) * maths::lerp(by_river, pile, smooth_ramp(clear(c, r), kClear / 2, kClear));
    });
  }

  // Metres. Gullies gather on some hillsides, have ragged shoulders, and are graded to the rivers and the sea.
  Scratch gullied(const Block& block, const Noises& noises, ConstView clear) const {
    const Scratch patches = gullied_.over(block);
    return made(clear.window, [ravines = block.fields[kRavines], rills = block.fields[kRills], patches = patches.view(),
                               clear, moods = noises.moods.view(), edges = noises.edges.view(), many = gullies,
                               slope = block.fields[kSlope], z = block.input, sea = sea_](Index c, Index r) {
      const float notch = positive(ravines(c, r) + 0.3F * many) * (0.1F + 1.05F * ramp(patches(c, r), -0.15F, 0.4F));
      // Creep has rounded the shoulders of some.
      const float ravine = notch * notch / (notch + between(1.5F - 4 * moods(c, r), 0.3F, 4));
      const float groove = positive(rills(c, r) + 0.3F * many);
      const float rill =
          groove * groove / (groove + 0.8F) * ramp(slope(c, r) + 0.08F * ravine + 0.4F * patches(c, r), 0.15F, 0.7F);
      // In a cliff they are couloirs between ribs, and cut back into it as far as they cut down elsewhere.
      const float sheer = ramp(slope(c, r), 0.75F, 2.2F);
      const float both = ravine * (1 + 1.6F * sheer) + rill * (1 + 5 * sheer);
      const float depth = lesser(both * (1 + 0.15F * edges(c, r)), 0.7F * positive(z(c, r) - sea));
      return maths::lerp(lesser(depth, 0.3F * clear(c, r)), depth, smooth_ramp(clear(c, r), kClear / 3, kClear));
    });
  }

  // Tussocks and stones, and small slips on a gully's sides.
  Scratch grit_on(const Block& block, const Noises& noises, ConstView cut) const {
    Scratch grit = grit_.over(block);
    compute(grit.view(), [own = grit.view(), cut, moods = noises.moods.view(), edges = noises.edges.view(),
                          slope = block.fields[kSlope], uneven = mounds](Index c, Index r) {
      const float rough = between(0.85F + 1.1F * moods(c, r) + 0.9F * edges(c, r), 0.25F, 2) *
                          (0.6F + 1.5F * lesser(slope(c, r), 0.6F));
      return 0.3F * uneven * own(c, r) * (rough + ramp(cut(c, r), 0.2F, 2.5F));
    });
    return grit;
  }

  // They lie on scree, at the edges of outcrops, and in fields of their own. The largest roll to the scree's toe.
  Scratch boulders_on(const Block& block, ConstView moods, ConstView fallen) const {
    const Scratch plenty = made(moods.window, [fallen, moods, bare = block.fields[kBare], slope = block.fields[kSlope],
                                               many = boulders](Index c, Index r) {
      const float field = ramp(moods(c, r), 0.15F, 0.8F);
      return many *
             (0.25F * ramp(fallen(c, r), 0, 0.3F) * (0.3F + field) + 0.4F * positive(bare(c, r) * (1 - bare(c, r))) +
              0.1F * field * field * ramp(slope(c, r), 0.05F, 0.4F));
    });
    const Scratch toe = made(moods.window, [depth = block.fields[kDepth], plenty = plenty.view(),
                                            slope = block.fields[kSlope], many = boulders](Index c, Index r) {
      return 0.15F * plenty(c, r) +
             0.7F * many * ramp(std::abs(depth(c, r) - 0.3F), 1.2F, 0.3F) * ramp(slope(c, r), 0.65F, 0.4F);
    });
    Scratch stones(moods.window);
    boulders_.lay(block.grid, plenty.view(), toe.view(), stones.view());
    return stones;
  }

  // The three add up to 1.
  static void write_share(const Block& block, ConstView rock, ConstView fallen) {
    block.generate([&](Index c, Index r) {
      const float loose = ramp(fallen(c, r), 0.1F, 0.6F);
      return block.output == 2 ? loose : (1 - loose) * (block.output == 1 ? rock(c, r) : 1 - rock(c, r));
    });
  }

  std::shared_ptr<const hydrology::Drainage> drainage_;
  float sea_ = 0;
  Crags crags_;
  std::vector<Joints::Order> blocks_;
  Boulders boulders_;
  Soil soil_;
  Grain moods_;
  Grain gullied_;
  Grain grit_;
  Grain faces_;
  Grain edges_;
};

}  // namespace

OpType rock() { return op_type<Rock>(); }

}  // namespace esker::ops
