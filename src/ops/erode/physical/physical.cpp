#include "ops/erode/physical/physical.h"

#include "core/maths.h"
#include "core/scratch.h"
#include "engine/drawn_water.h"
#include "engine/reader.h"
#include "ops/climate/climate.h"
#include "ops/erode/physical/levels.h"
#include "ops/erode/physical/scale.h"
#include "ops/water/drawn/held.h"

namespace esker::erosion {

using namespace physical;

namespace {

// A void counts as 0.
float kept_at(const Country& country, ConstView keep, Index c, Index r) {
  return keep.data != nullptr ? country.kept_share(keep(c, r)) : 0;
}

}  // namespace

Physical::Physical(const Setting& setting, const Keys& keys) {
  constexpr double kUsualTalus = 55;  // Degrees. The slope law keeps nearly all ground well under it.
  Country country{.input = setting.surface_beneath(),
                  .hardness = setting.field("hardness"),
                  .rain = setting.field("rain"),
                  .keep = setting.field("keep"),
                  .mask = setting.mask(),
                  .sea = setting.sea_level && !setting.in_field ? float(*setting.sea_level) : kDry,
                  .strength = keys.strength,
                  .sediment = keys.sediment,
                  .talus = float(maths::tan_degrees(keys.talus.value_or(kUsualTalus)))};
  if (!country.rain && (setting.planet || setting.table("climate") != nullptr)) {
    country.climate = {ops::climate::rainfall_of(setting), ops::climate::temperature_of(setting)};
  }
  country.holds_water = setting.air;
  country.slumps = keys.talus.has_value();
  country.extends = country.keep && extends_survey(setting) && !setting.endless && !setting.in_field;
  const std::optional<DrawnBeneath> water = DrawnBeneath::of(setting);
  if (water) country.trunks = water->floor;
  fit_scale(setting, keys.valleys, country);
  if (water) country.pinned = drawn::held_ground(*water, country.wavelength / 4, 0.3 * country.hollow_relief() + 1);
  if (country.surveyed && !keys.talus) country.talus = 100;  // A model's cliffs stay.
  if (keys.strength == 0 || (!setting.endless && !setting.planet && !(country.relief > 1e-6F))) return;
  const Hash key = mix(setting.key(), country.mask ? country.mask->key() : 0,
                       country.climate ? mix(country.climate->rainfall.key(), country.climate->temperature.key()) : 0);
  if (country.extends) {
    country.draft = std::make_shared<const Levels>(country, mix_text(key, "draft"), setting.bakes());
    fit_to_survey(setting, country);
  }
  levels_ = std::make_shared<const Levels>(std::move(country), key, setting.bakes());
}

Reach Physical::reach(bool has_edges) { return Reach::tiled(Levels::kBytesAColumn, has_edges); }

std::shared_ptr<const Drainage> Physical::drainage() const { return levels_; }

bool Physical::shows_on(const Grid& grid) const {
  const std::optional<int> level = levels_ ? levels_->level_for(grid) : std::nullopt;
  return level && (*level > 0 || !levels_->country().surveyed);
}

void Physical::eroded(const Block& block, ConstView keep, View out) const {
  levels_->resample(&Patch::height, block.grid, out, ReaderScope::nested());
  const float sea = levels_->country().sea;
  const auto slack = float(block.grid.ground_spacing() / 100);
  for (Index r = 0; r < out.height(); ++r) {
    for (Index c = 0; c < out.width(); ++c) {
      const float given = block.input(c, r);
      float& z = out(c, r);
      // Off the shore, the sea's floor is the input in full detail.
      const float offshore = ramp((sea - greater(z, given)) / (slack + std::abs(z - given)), 0.5F, 4);
      const bool alike = given <= sea && std::abs(z - given) < slack;
      const float kept = alike ? 1 : greater(kept_at(levels_->country(), keep, c, r), offshore);
      z = kept < 1 ? mixed(z, given, kept) : given;
    }
  }
}

// Valley floors lie on the valley's sides carried on down, and buried hollows on the input.
void Physical::sediment(const Block& block, ConstView ground) const {
  constexpr float kBuriedSlope = 0.12F;
  constexpr float kDeepest = 60;  // Metres, which it nears.
  levels_->resample(&Patch::floor, block.grid, block.out, ReaderScope::nested());
  block.generate([&](Index c, Index r) {
    const float depth = kBuriedSlope * positive(block.out(c, r));
    if (depth == 0 || ground(c, r) == block.input(c, r)) return 0.0F;
    return depth * kDeepest / (depth + kDeepest) + lesser(positive(ground(c, r) - block.input(c, r)), depth);
  });
}

void Physical::apply(const Block& block, ConstView keep) const {
  if (!shows_on(block.grid)) return block.output == 0 ? copy(block.input, block.out) : fill(block.out, 0);
  if (block.output == 0) return eroded(block, keep, block.out);
  const Scratch scratch(block.out.window);
  const View ground = scratch.view();
  eroded(block, keep, ground);
  if (block.output == 1) return sediment(block, ground);
  block.generate([&](Index c, Index r) { return positive(block.input(c, r) - ground(c, r)); });
}

// An estimate: finer levels add relief in proportion to the slope at which hillsides rest, until creep stops them.
void Physical::error_bound(const Block& block, ConstView keep) const {
  const ConstView beneath = block.fields.back();
  if (!levels_) return copy(beneath, block.out);
  const Country& country = levels_->country();
  const std::optional<int> level = levels_->level_for(block.grid);
  if (!level) return block.generate([&](Index c, Index r) { return beneath(c, r) + 0.4F * country.relief; });
  const auto cell = greater(float(block.grid.ground_spacing()), country.lattice.cell(*level));
  const bool shows_all = *level == country.lattice.finest && cell <= 1.001F * country.lattice.cell(*level);
  const Scratch heights(block.out.window);
  const Scratch ceilings(block.out.window);
  levels_->resample(&Patch::steepness, block.grid, block.out, ReaderScope::nested());
  levels_->resample(&Patch::height, block.grid, heights.view(), ReaderScope::nested());
  levels_->resample(&Patch::ceiling, block.grid, ceilings.view(), ReaderScope::nested());
  const float growth = shows_all ? 0 : mixed(0.34F, 1.5F, maths::square(ramp(rough_log2(cell), 1, 7)));
  block.generate([&](Index c, Index r) {
    const float slope = resting_slope(greater(block.out(c, r), kLeastSteepness), 0.1e-6F * cell * cell);
    const float room = summit_easing((ceilings.view()(c, r) - heights.view()(c, r)) / country.summit_softness());
    return growth * cell * slope * room + beneath(c, r) * (cell > 30 ? 1 : kept_at(country, keep, c, r));
  });
}

}  // namespace esker::erosion
