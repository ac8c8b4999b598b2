// A planet's continents, ranges and ocean floor. The large shapes are a map that is made once; noise carries them on
// down, as rugged as the map says.
#include "core/maths.h"
#include "core/scratch.h"
#include "engine/lazy.h"
#include "engine/op_type.h"
#include "engine/planet_bake.h"
#include "ops/noise/fractal.h"
#include "ops/plates/crust.h"
#include "ops/plates/tectonics.h"

namespace esker::ops {
namespace {

struct Plates {
  int count = 22;
  double land = 0.3;
  double mountains = 1;
  std::string sketch;

  static constexpr auto name = "plates";
  static constexpr auto summary = "Continents, ranges, trenches and ridges, from plates that meet and part";
  static constexpr Role role = Role::generator;
  static constexpr Worlds worlds = Worlds::planets;
  static constexpr Hooks hooks{Hook::apply, Hook::prepare, Hook::ready, Hook::error_bound};

  static void describe(Parameters<Plates>& p) {
    p.integer("count", &Plates::count, "How many plates there are; more give smaller continents and more ranges")
        .within(4, 80);
    p.number("land", &Plates::land,
             "The share of the planet that lies above the sea; with a sketch, by default its own")
        .within(0, 1);
    p.number("mountains", &Plates::mountains, "The height of the ranges, as a multiple of Earth's").within(0, 3);
    p.field("sketch", &Plates::sketch, "Over 0.5 where the continents should lie");
  }

  void prepare(const Setting& setting) {
    // A smaller planet keeps Earth's heights, until its slopes would be this many times Earth's.
    constexpr double kMostSteepening = 10;
    const double size = setting.planet->equatorial / (1000 * tectonics::kRadius);
    scale_ = float(std::min(kMostSteepening * size, 1.0));
    sea_ = float(setting.in_field ? 0 : setting.sea_level.value_or(0));
    const bool has_share = sketch.empty() || setting.given("land");
    const tectonics::CrustKeys keys{
        setting.seed,   count, has_share ? std::optional(land) : std::nullopt, mountains, setting.field("sketch"),
        *setting.planet};
    const Hash key = mix(mix_number(mix_number(keys.seed, keys.land.value_or(-1)), mountains), count,
                         keys.sketch ? keys.sketch->key() : 0);
    crust_ = {key, setting, [keys](const Progress& progress) { return make_crust(keys, progress); }};
    detail_.emplace(noise::Settings{.type = noise::Type::ridged,
                                    .wavelength = Vec2{42000, 42000} * size,
                                    .octaves = 16,
                                    .persistence = 0.55,
                                    .offset = 0.9,
                                    .gain = 2,
                                    .heights = Range{-0.5, 0.5},
                                    .seed = mix_text(setting.seed, "detail"),
                                    .solid = true});
    folds_.emplace(noise::Settings{.wavelength = {85, 330},
                                   .octaves = 3.6,
                                   .persistence = 0.62,
                                   .heights = Range{-1, 1},
                                   .seed = mix_text(setting.seed, "folds")});
  }

  void ready(const Grid& /*grid*/, const Progress& progress) const { crust_.get(progress); }

  void apply(const Block& block) const {
    const Scratch rugged(block.out.window);
    const Scratch detail(block.out.window);
    const MapReader maps(crust_->height, block.grid, block.out.window);
    maps.interpolate(crust_->height, block.out);
    maps.interpolate(crust_->rugged, rugged.view());
    detail_->fill(block.grid, detail.view());
    add_folds(block, maps, detail.view());
    block.generate([&](Index c, Index r) {
      return sea_ + scale_ * (block.out(c, r) + rugged.view()(c, r) * detail.view()(c, r));
    });
  }

  void error_bound(const Block& block) const {
    const Scratch rugged(block.out.window);
    const Scratch spread(block.out.window);
    const double cells = block.grid.coarsest_spacing() / 360 * double(crust_->height.width() - 1);
    std::size_t level = 0;
    while (level + 1 < crust_->spreads.size() && double(2 << level) < cells) ++level;
    largest_in_map(crust_->rugged, block.grid, rugged.view());
    largest_in_map(crust_->spreads[level], block.grid, spread.view());
    detail_->error_bound(block.grid, block.out);
    // What a cell hides of a smooth shape falls with the square of its size.
    const auto hidden = float(0.5 * std::min(cells * cells / 4, 1.0));
    const Scratch folded(block.out.window);
    largest_in_map(crust_->folded, block.grid, folded.view());
    const auto unfolded = float(std::min(kilometres_apart(block.grid) / 14, 0.8));
    block.generate([&](Index c, Index r) {
      return scale_ *
             (rugged.view()(c, r) * (block.out(c, r) + unfolded * folded.view()(c, r)) + hidden * spread.view()(c, r));
    });
  }

 private:
  // On Earth.
  static double kilometres_apart(const Grid& grid) {
    return grid.coarsest_spacing() * maths::kPi / 180 * tectonics::kRadius;
  }

  // Parts the detail into long ranges with sharp fronts, and level basins between them.
  void add_folds(const Block& block, const MapReader& maps, View detail) const {
    const std::array planes{Scratch(block.out.window), Scratch(block.out.window), Scratch(block.out.window)};
    const auto [folded, across, along] = std::array{planes[0].view(), planes[1].view(), planes[2].view()};
    maps.interpolate(crust_->folded, folded);
    constexpr float kLeast = 0.02F;  // Interpolation rings.
    if (!(statistics_of(folded).range.high > kLeast)) return;
    maps.interpolate(crust_->across, across);
    maps.interpolate(crust_->along, along);
    std::vector<double> x(block.width());
    std::vector<double> y(block.width());
    std::vector<float> waves(block.width());
    for (Index r = 0; r < block.height(); ++r) {
      for (Index c = 0; c < block.width(); ++c) {
        x[c] = across(c, r) + 14 * detail(c, r);
        y[c] = along(c, r);
      }
      folds_->sample(x, y, Vec2{1, 1} * kilometres_apart(block.grid), waves);
      for (Index c = 0; c < block.width(); ++c) {
        if (!(folded(c, r) > kLeast)) continue;
        const float raised = maths::smoothstep(0.5F + 3 * waves[c]);
        const float shaped = raised * (0.5F + 0.8F * waves[c] + 0.85F * detail(c, r)) + 0.07F * detail(c, r) - 0.28F;
        detail(c, r) = maths::lerp(detail(c, r), shaped, std::min(folded(c, r), 1.0F) - kLeast);
      }
    }
  }

  Lazy<tectonics::Crust> crust_;
  std::optional<noise::Fractal> folds_;  // In Strike's kilometres.
  std::optional<noise::Fractal> detail_;
  float scale_ = 1;
  float sea_ = 0;
};

}  // namespace

OpType plates() { return op_type<Plates>(); }

}  // namespace esker::ops
