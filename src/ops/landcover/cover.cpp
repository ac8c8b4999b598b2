// What covers the ground: the masks of [cover]'s materials and scatters, and the variation of any material's colour.
#include "engine/blend.h"
#include "engine/op_type.h"
#include "ops/climate/model.h"
#include "ops/landcover/lie.h"
#include "ops/landcover/shares.h"
#include "ops/path/paving.h"
#include "ops/rock/noise_part.h"

namespace esker::ops {
namespace {

using landcover::Scene;
using landcover::Shares;
using landcover::Site;

// Site::summer, or its moisture.
struct Season : PrivateOp<Season> {
  std::shared_ptr<const climate::Model> model;

  static constexpr auto name = "season";
  static constexpr Role role = Role::measure;
  static constexpr Hooks hooks{Hook::apply, Hook::reach, Hook::ready, Hook::outputs};
  static constexpr std::array outputs{"moisture"};

  static Reach reach(const Grid& /*grid*/) { return Reach::local({}); }
  void ready(const Grid& /*grid*/, const Progress& progress) const { model->ready(progress); }

  void apply(const Block& block) const {
    model->apply(block, [&](const climate::Weather& weather, float z, Index, Index, float) {
      const float mean = model->temperature(weather, z);
      if (block.output == 0) return mean + weather.swing;
      return model->rainfall(weather, z) / (20 * std::max(mean, 0.0F) + 200);
    });
  }
};

// The greatest of its fields; 0 if there are none, and where they are void.
struct Greatest : PrivateOp<Greatest> {
  static constexpr auto name = "greatest";
  static constexpr Role role = Role::source;
  static constexpr Hooks hooks{Hook::apply};

  static void apply(const Block& block) {
    fill(block.out, 0);
    for (const ConstView& field : block.fields) {
      rocks::compute(block.out, [field, out = block.out](Index c, Index r) {
        return field(c, r) > out(c, r) ? field(c, r) : out(c, r);
      });
    }
  }
};

struct Cover {
  static constexpr auto name = "cover";
  static constexpr auto summary =
      "How much grows, from 0 on bare ground to 1 in forest, by its climate, slope, soil and wetness. Its other "
      "fields are named cover.forest and so on";
  static constexpr Role role = Role::measure;
  static constexpr Worlds worlds = Worlds::both;
  static constexpr Hooks hooks{Hook::apply, Hook::prepare, Hook::reach, Hook::bounds, Hook::outputs};
  static constexpr std::array outputs{"dry_grass", "grass",     "forest",  "sand",  "scree", "rock",     "snow",
                                      "boulder",   "broadleaf", "conifer", "shrub", "tone",  "lushness", "band"};
  // The result, and then each of those.
  static constexpr std::array kShares{&Shares::plants,  &Shares::dry_grass, &Shares::grass,   &Shares::forest,
                                      &Shares::sand,    &Shares::scree,     &Shares::rock,    &Shares::snow,
                                      &Shares::boulder, &Shares::broadleaf, &Shares::conifer, &Shares::shrub,
                                      &Shares::tone,    &Shares::lushness,  &Shares::band};
  static constexpr std::size_t kFirstVariation = 12;

  static void describe(Parameters<Cover>& /*none*/) {}

  void prepare(const Setting& setting) {
    constexpr double kValleyStep = 32;  // Metres.
    const Surface ground = setting.surface_beneath();
    const Part season(setting, Season{.model = std::make_shared<const climate::Model>(setting)}, ground);
    const auto noise = [&](const char* purpose, const Grain::Sizes& sizes) {
      return rocks::surface_of(setting, purpose, {setting, purpose, sizes});
    };
    const auto given = [&](std::initializer_list<const char*> names) {
      std::vector<Surface> fields;
      for (const char* field : names) {
        if (const auto found = setting.output_beneath(field)) fields.push_back(*found);
      }
      return Part(setting, Greatest(), {}, fields).surface();
    };
    Surface stands = noise("stands", {2300, 8, 0.7});
    if (setting.planet) {  // Seen from orbit, its provinces differ too.
      const Surface provinces = noise("provinces", {setting.planet->equatorial / 9, 8, 0.8});
      stands = Surface(blend_node(stands.node(), provinces.node(), Blend::add, {}, 0.6F));
    }
    // A part's key tells only its op and what it reads, so the coarse one reads the ground a second time.
    const Part damp(setting, landcover::Dampness{.step = kValleyStep}, ground, {ground});
    // In the order of Site.
    for (const Surface& part :
         {season.surface(0), season.surface(1),
          Part(setting, landcover::Incline{.input = PlanetInput(setting)}, ground).surface(), damp.surface(),
          Part(setting, landcover::Dampness(), ground).surface(), noise("patches", {1100, 7, 0.68}), stands,
          noise("mottle", {70, 10, 0.78}), given({"water"}), given({"sediment"}),
          given({"rock", "sea_cliff", "platform"}), given({"scree", "ejecta"}), given({"sand", "beach"}),
          given({"snow", "ice"}), given({"bed"}), paths::built_up(setting).value_or(given({}))}) {
      setting.read_also(part);
    }
    sea_ = float(setting.sea_level.value_or(-1e30));
    scene_ = {.cliff = setting.output_beneath("rock") ? 1.25F : 0.8F,
              .air = setting.air ? 1.0F : 0,
              .beds = setting.output_beneath("bed") ? 1.0F : 0};
  }

  // It needs no neighbours, but a point op gives no outputs.
  static Reach reach(const Grid& /*grid*/) { return Reach::local({}); }

  static std::optional<Range> bounds(std::size_t output) { return Range{output < kFirstVariation ? 0.0 : -1, 1}; }

  void apply(const Block& block) const { write_one_of(block, std::make_index_sequence<kShares.size()>()); }

 private:
  template <std::size_t... Outputs>
  void write_one_of(const Block& block, std::index_sequence<Outputs...> /*all*/) const {
    constexpr std::array kWriters{&Cover::write<kShares[Outputs]>...};
    (this->*kWriters.at(block.output))(block);
  }

  template <auto Share>
  void write(const Block& block) const {
    Scene scene = scene_;
    scene.blur = rocks::ramp(float(block.grid.ground_spacing()), 20, 500);
    std::array<ConstView, 16> in;
    std::ranges::copy(block.fields, in.begin());
    rocks::compute(block.out, [in, scene, z = block.input, sea = sea_](Index c, Index r) {
      const Site site{in[0](c, r),  in[1](c, r),  in[2](c, r),   in[3](c, r),  in[4](c, r), in[5](c, r),
                      in[6](c, r),  in[7](c, r),  z(c, r) - sea, in[8](c, r),  in[9](c, r), in[10](c, r),
                      in[11](c, r), in[12](c, r), in[13](c, r),  in[14](c, r), in[15](c, r)};
      return (Shares{site, scene}.*Share)() + 0 * z(c, r);  // A void stays one.
    });
  }

  float sea_ = 0;
  Scene scene_;
};

}  // namespace

OpType cover() { return op_type<Cover>(); }

}  // namespace esker::ops
