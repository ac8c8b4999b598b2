// The ground from close by: jointed rock where it is too steep for soil, scree beneath that, boulders, and the soil's
// own shapes. Where each lies is decided on a coarse grid, and each sample is then drawn by itself.
#include "core/maths.h"
#include "ops/ground/clearance.h"
#include "ops/rock/boulders.h"
#include "ops/rock/crags.h"
#include "ops/rock/rows.h"
#include "ops/rock/scree.h"
#include "ops/rock/soil.h"
#include "ops/rock/steepness.h"

namespace esker::ops {
namespace {

using namespace rocks;

// The ground as scree sees it.
struct Coarse : PrivateOp<Coarse> {
  static constexpr auto name = "coarse";
  static constexpr Role role = Role::measure;
  static constexpr Hooks hooks{Hook::apply, Hook::reach};

  static Reach reach(const Grid& grid) {
    return Scree::shows_on(grid) ? reach_at_step(grid, kLayoutStep, {}) : Reach::point();
  }
  static void apply(const Block& block) { copy(block.input, block.out); }
};

struct Rock {
  double talus = 40;
  float strength = 1;
  float scree = 1;
  float boulders = 1;
  float mounds = 1;

  static constexpr auto name = "rock";
  static constexpr auto summary =
      "Adds outcrops, scree, boulders and the soil's mounds, for ground that is seen from close by";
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
  }

  void prepare(const Setting& setting) {
    const Surface ground = setting.surface_beneath();
    drainage_ = setting.drainage_if_any();
    joints_ = Joints(setting);
    for (const float size : {52.0F, 23.0F}) crags_.push_back({size, 0.11F * strength * size});
    for (const float size : {9.8F, 4.3F, 1.9F, 0.8F, 0.35F}) blocks_.push_back({size, 0.085F * strength * size});
    boulders_ = Boulders(setting);
    soil_ = Soil(setting);
    moods_ = Grain(setting, "moods", {260, 4, 0.65});
    faces_ = Grain(setting, "faces", {24, 7, 0.56});
    edges_ = Grain(setting, "edges", {28, 5, 0.7});

    const Surface slope = Part(setting, Steepness{.step = kLayoutStep, .of_convexity = 0.5F}, ground).surface();
    std::vector<Surface> hardness;
    if (const auto beds = setting.output_beneath("hardness")) hardness.push_back(*beds);
    const Exposure exposure{.talus = float(maths::tan_degrees(talus)), .patches = {setting, "patches", {900, 5, 0.65}}};
    const Surface bare = Part(setting, exposure, slope, hardness).surface();
    const Surface craggy = Part(setting, Crags{.joints = joints_, .orders = crags_}, ground, {bare}).surface();
    const Surface shed = Part(setting, Shedding{.chutes = {setting, "chutes", {45, 2}}}, bare).surface();
    const Surface depth = Part(setting, Scree{.deepest = kPile * scree}, craggy, {shed}).surface();
    const Surface coarse = Part(setting, Coarse(), craggy).surface();
    for (const Surface& part : {slope, bare, craggy, depth, coarse, soil_.facing(setting)}) setting.read_also(part);
    if (const auto water = drainage_ ? std::nullopt : setting.output_beneath("water")) setting.read_also(*water);
  }

  // It needs no neighbours, but a point op gives no outputs.
  static Reach reach(const Grid& /*grid*/) { return Reach::local({}); }

  std::shared_ptr<const hydrology::Drainage> drainage() const { return drainage_; }

  void apply(const Block& block) const {
    const Window& window = block.out.window;
    const Noises noises{moods_.over(block), faces_.over(block), edges_.over(block)};
    const Scratch clear = clearance(block);
    const Scratch rock = made(window, [bare = block.fields[kBare], edges = noises.edges.view()](Index c, Index r) {
      return smooth_ramp(bare(c, r) * (1 + 0.55F * edges(c, r)), 0.1F, 0.9F);
    });
    const Scratch bedrock = jointed(block, noises, rock.view());
    const Scratch fallen = scree_over(block, noises, bedrock.view(), clear.view());
    if (block.output > 0) return write_share(block, rock.view(), fallen.view());

    const Scratch stones = boulders_on(block, noises.moods.view(), fallen.view());
    const Scratch lumps(window);
    soil_.shape(block.grid, {block.fields[kSlope], noises.moods.view(), block.fields[kFacing]}, lumps.view());
    compute(block.out, [given = block.input, depth = block.fields[kDepth], z = bedrock.view(), fallen = fallen.view(),
                        lumps = lumps.view(), stones = stones.view(), clear = clear.view(),
                        uneven = mounds](Index c, Index r) {
      const float crags = (z(c, r) - given(c, r)) * smooth_ramp(clear(c, r), 0, kClear / 2);
      const float soil =
          uneven * lumps(c, r) * (1 - 0.6F * smooth_ramp(depth(c, r), -1, 1.5F)) * ramp(clear(c, r), -2, kClear / 2);
      return given(c, r) + (crags + fallen(c, r) + ramp(clear(c, r), 0, 2) * (soil + stones(c, r)));
    });
  }

  // An estimate, from the sizes that the grid is too coarse for.
  void error_bound(const Block& block) const {
    const auto cell = float(block.grid.ground_spacing());
    const float blocks =
        Joints::hidden(block.grid, crags_) + Joints::hidden(block.grid, blocks_) + strength * lesser(0.4F * cell, 3);
    const float piles = kPile * scree * ramp(cell, 1, 16);
    const float loose = lesser(boulders, 1) * Boulders::hidden(block.grid);
    block.generate([&, beneath = block.fields.back()](Index c, Index r) {
      const float steep = ramp(block.fields[kSlope](c, r) + beneath(c, r) / cell, 0.15F, 0.6F);
      const float rocky = cell > kLayoutStep ? steep : ramp(block.fields[kBare](c, r), 0, 0.4F);
      const float soil =
          mounds * Soil::hidden(block.grid, cell > 2 * kLayoutStep ? steep : block.fields[kFacing](c, r));
      return beneath(c, r) + loose + soil + rocky * blocks + steep * piles;
    });
  }

 private:
  enum Field : std::uint8_t { kSlope, kBare, kCraggy, kDepth, kCoarse, kFacing, kWater };
  static constexpr float kClear = 24;  // Metres from a river within which the layer fades out.
  static constexpr float kPile = 8;    // Metres.

  struct Noises {
    Scratch moods;  // Where the ground is rough, and where it is quiet.
    Scratch faces;
    Scratch edges;
  };

  Scratch clearance(const Block& block) const {
    const Window& window = block.out.window;
    if (drainage_) return Clearance{.reach = kClear, .least_area = 0.15F}.over(*drainage_, block.grid, window);
    if (block.fields.size() == kWater) return made(window, [](Index /*c*/, Index /*r*/) { return kClear; });
    return made(window, [water = block.fields[kWater]](Index c, Index r) { return water(c, r) > 0 ? 0 : kClear; });
  }

  // The crags, with their smaller blocks and rough faces.
  Scratch jointed(const Block& block, const Noises& noises, ConstView rock) const {
    const Scratch share = made(rock.window, [rock, moods = noises.moods.view()](Index c, Index r) {
      return rock(c, r) * between(1 + moods(c, r), 0.4F, 1.5F);
    });
    Scratch heights = made(rock.window, [craggy = block.fields[kCraggy], faces = noises.faces.view(),
                                         share = share.view(), relief = 2.2F * strength](Index c, Index r) {
      return craggy(c, r) + relief * share(c, r) * faces(c, r);
    });
    joints_.carve(block.grid, blocks_, block.input, share.view(), heights.view());
    return heights;
  }

  // Metres. Its surface is the coarse one, so it buries what is finer. Its edge is feathered, and a river carries its
  // toe away.
  static Scratch scree_over(const Block& block, const Noises& noises, ConstView bedrock, ConstView clear) {
    return made(bedrock.window, [depth = block.fields[kDepth], coarse = block.fields[kCoarse], bedrock, clear,
                                 edges = noises.edges.view(), faces = noises.faces.view()](Index c, Index r) {
      constexpr float kFeather = 0.7F;
      const float over = coarse(c, r) + depth(c, r) + 0.08F * edges(c, r) + 0.3F * faces(c, r) - bedrock(c, r);
      const float feathered = over > kFeather ? over : maths::square(positive(over + kFeather)) * (0.25F / kFeather);
      const float by_river = lesser(feathered, clear(c, r) * (0.1F + 0.012F * clear(c, r)));
      return ramp(depth(c, r), -1.8F, 0) *
             maths::lerp(by_river, feathered, smooth_ramp(clear(c, r), kClear / 2, kClear));
    });
  }

  // They lie on scree, at the edges of outcrops, and in fields of their own. The largest roll to the scree's toe.
  Scratch boulders_on(const Block& block, ConstView moods, ConstView fallen) const {
    const Scratch plenty = made(moods.window, [fallen, moods, bare = block.fields[kBare], slope = block.fields[kSlope],
                                               many = boulders](Index c, Index r) {
      const float field = ramp(moods(c, r), 0.15F, 0.8F);
      return many * (0.25F * ramp(fallen(c, r), 0, 0.3F) * (0.3F + field) + 0.4F * bare(c, r) * (1 - bare(c, r)) +
                     0.2F * field * field * ramp(slope(c, r), 0.05F, 0.4F));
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
  Joints joints_;
  std::vector<Joints::Order> crags_;
  std::vector<Joints::Order> blocks_;
  Boulders boulders_;
  Soil soil_;
  Grain moods_;
  Grain faces_;
  Grain edges_;
};

}  // namespace

OpType rock() { return op_type<Rock>(); }

}  // namespace esker::ops
