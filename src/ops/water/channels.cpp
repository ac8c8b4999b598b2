#include "ops/water/channels.h"

#include "core/maths.h"
#include "engine/reader.h"
#include "hydrology/cells.h"
#include "hydrology/rough_maths.h"
#include "ops/water/placement.h"

namespace esker::ops {

using namespace hydrology;

namespace {

constexpr float kBankSlope = 1;
constexpr float kBankShare = 0.12F;  // Of the floor's height. A higher bank would hold ponds behind it.
// A thinner river would cover a coarse map with water that is not there.
constexpr float kLeastShown = 1.0F / 40;

// Rivers widen in pools and narrow at riffles, twice a meander.
float width_factor(float bends) {
  const float turn = 1.9F * bends - std::floor(1.9F * bends);
  return 0.86F + 0.28F * maths::smoothstep(std::abs(2 * turn - 1));
}

}  // namespace

float Channels::depth(float size) const { return sizes_.depth * rough_exp2(0.27F * rough_log2(size)); }

float Channels::size_within(float reach) const {
  float size = 0x1p30F;
  while (size > 0x1p-30F && radius(size) >= reach) size /= 4;
  return radius(size) < reach ? size : 0;
}

void Channels::draw(const Segment& segment, const auto& place, float least_half, float most_radius,
                    std::span<Nearest> samples) const {
  const StreamNode& from = segment.from;
  const StreamNode& to = segment.to;
  const float size = from.size();
  const float narrowing = lesser(most_radius / radius(size), 1);
  const float leg_x = in_cells(to.column - from.column) * place.metres.east;
  const float leg_y = in_cells(to.row - from.row) * place.metres.south;
  const float inverse = 1 / greater(leg_x * leg_x + leg_y * leg_y, 1e-20F);
  const float half = narrowing * half_width(size);
  const float banks = narrowing * bank_width(size);
  const float deepest = depth(size);
  const float from_half = half * width_factor(from.bends);
  const float to_half = half * width_factor(to.bends);
  place.each_near(segment, narrowing * radius(size) + least_half, [&](Index sample, Fixed column, Fixed row) {
    const float x = in_cells(column - from.column) * place.metres.east;
    const float y = in_cells(row - from.row) * place.metres.south;
    const float along = between((x * leg_x + y * leg_y) * inverse, 0, 1);
    const float distance = std::sqrt(maths::square(x - along * leg_x) + maths::square(y - along * leg_y));
    const float here = maths::lerp(from_half, to_half, along);
    const float drawn = greater(here, least_half);
    const float inland = distance - drawn;
    const float outward = positive(inland) / banks;
    if (outward >= 1) return;
    Nearest& nearest = samples[sample];
    const float surface = greater(float(maths::lerp<double>(from.surface, to.surface, along)), sea_);
    // Both leave the ground alone by the far side of the bank, with no step.
    const float release = maths::square(outward * outward) / (1 - outward);
    const float across = maths::square(distance / drawn);
    const float profile = inland < 0 ? deepest * (across * across - 1) : kBankSlope * (inland + banks * release);
    const float bank = maths::lerp(from.bank, to.floor > 0 ? to.bank : from.bank, along);
    nearest.cut = lesser(nearest.cut, surface + profile);
    nearest.fill = greater(nearest.fill, surface + kBankShare * bank - (bank + 0.02F * banks) * release);
    // Of two that are drawn wider than they are, the larger wins where both have water. A wash yields to any water.
    const bool both_wet = inland < 0 && nearest.inland < 0;
    if (both_wet && from.flows() != nearest.flows) {
      if (nearest.flows) return;
    } else if (both_wet && drawn == nearest.drawn && size != nearest.size ? size < nearest.size
                                                                          : inland >= nearest.inland) {
      return;
    }
    nearest = {inland, drawn, here, surface, from.area, size, from.flows(), nearest.fill, nearest.cut};
  });
}

std::vector<Channels::Nearest> Channels::rivers(const Grid& grid, const Window& window, float least_share) const {
  // A river is drawn from the finest level on which it reaches no farther than this many cells. Finer levels no longer
  // move one so wide.
  constexpr Index kReach = 10;
  constexpr double kWidestOnAPlanet = 32;  // Cells of the first level, since a window may not run far past its face.
  std::vector<Nearest> samples(window.samples());
  const std::optional<int> finest = drainage_->level_for(grid);
  if (!finest) return samples;
  const double widest = grid.planet ? kWidestOnAPlanet * drainage_->grid(0).coarsest_spacing() : HUGE_VAL;
  const auto least_half = float(std::min(0.75 * grid.ground_spacing(), widest));
  const float least_size = maths::square(2 * least_share * least_half / sizes_.width);
  const Progress progress = ReaderScope::nested();
  float least_radius = 0;
  for (int level = *finest; level >= 0; --level) {
    const Grid own = drainage_->grid(level);
    const auto cell = float(std::min(own.spacing().x, own.spacing().y));
    const Index halo = kReach + 2 + Index(least_half / cell);
    const float least = std::max({sizes_.threshold, least_size, size_within(least_radius)});
    each_placement(*drainage_, level, grid, window, [&](const auto& place) {
      for (const Segment& segment : drainage_->segments(level, place.window().grown({halo, halo}), least, progress)) {
        if (segment.from.area < sizes_.threshold || segment.from.size() < least_size) continue;
        const float reach = radius(segment.from.size());
        if (reach > least_radius && (reach <= kReach * cell || level == 0)) {
          draw(segment, place, least_half, kReach * cell, samples);
        }
      }
    });
    least_radius = kReach * cell;
  }
  return samples;
}

Raster Channels::still_water(const Grid& grid, const Window& window) const {
  Raster levels(window, sea_);
  const std::optional<int> level = drainage_->level_for(grid);
  if (!level) return levels;
  each_placement(*drainage_, *level, grid, window, [&](const auto& place) {
    const Raster still = drainage_->still_water(*level, place.window(), ReaderScope::nested());
    place.each([&](Index sample, Fixed column, Fixed row) {
      const Index north = (row >> kFixedBits) - still.window().row;
      const Index south = north + (row % kFixedCell != 0 ? 1 : 0);
      const Index west = (column >> kFixedBits) - still.window().column;
      const Index east = west + (column % kFixedCell != 0 ? 1 : 0);
      levels.samples()[sample] =
          std::max({sea_, still(west, north), still(east, north), still(west, south), still(east, south)});
    });
  });
  return levels;
}

void Channels::carve(const Block& block) const {
  // Metres by which the ground may have been raised, or lowered, before a river follows it.
  constexpr float kDeepestCut = 12;
  constexpr float kHighestFill = 4;
  const std::vector<Nearest> samples = rivers(block.grid, block.out.window, kLeastShown);
  const Raster stills = still_water(block.grid, block.out.window);
  const auto cell = float(block.grid.ground_spacing());
  block.generate([&](Index c, Index r) {
    const Nearest& river = samples[r * block.width() + c];
    const float given = block.input(c, r);
    const float still = stills(c, r);
    float ground = given;
    float running = 0;
    if (river.area > 0) {
      const bool submerged = given <= still && river.surface <= still + 0.01F;
      const float above = given - river.surface;
      const float followed =
          submerged ? 0 : above - between(above, -kHighestFill - cell, kDeepestCut + cell + river.half);
      const float banked = submerged ? given : greater(given, river.fill + followed);
      const float shown = river.half / river.drawn;
      ground = maths::lerp(given, lesser(banked, river.cut + followed), shown);
      if (river.inland < 0 && river.flows) running = positive(river.surface - river.cut) * shown;
    }
    if (block.output == 0) return std::isnan(given) ? given : ground;
    if (std::isnan(given)) return 0.0F;
    const bool drowned = given < still && ground < still;
    if (block.output == 2) return drowned ? 1.0F : 0.0F;
    return drowned ? still - ground : greater(running, sea_ - ground);
  });
}

void Channels::error_bound(const Block& block) const {
  const std::vector<Nearest> samples = rivers(block.grid, block.out.window, 0);
  block.generate([&](Index c, Index r) {
    const Nearest& river = samples[r * block.width() + c];
    const float unshown = river.inland < 0 ? (1 - river.half / river.drawn) * 2 * depth(river.size) : 0;
    return block.fields.back()(c, r) + unshown;
  });
}

}  // namespace esker::ops
