#include "ops/water/channels.h"

#include "core/maths.h"
#include "engine/reader.h"
#include "hydrology/cells.h"
#include "hydrology/rough_maths.h"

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

// Where a window's samples lie on one level.
class Channels::Placement {
 public:
  Placement(const Grid& level, const Grid& grid, const Window& window)
      : metres{float(level.spacing().x), float(level.spacing().y)} {
    // Each period of a wrapped grid gets the same fractions, and so the same bits.
    const auto place = [&](double index, Index laps, Index period) {
      return Fixed(std::floor(index * kFixedCell + 0.5)) + (grid.wrap ? laps * period * kFixedCell : 0);
    };
    for (Index c = window.column; c < window.end_column(); ++c) {
      columns.push_back(place(level.column_at(grid.x(c)), floor_div(c, grid.columns - 1), level.columns - 1));
    }
    for (Index r = window.row; r < window.end_row(); ++r) {
      // A wrapped grid's first row has the position of its last.
      const Index laps = floor_div(r - 1, grid.rows - 1);
      rows.push_back(place(level.row_at(grid.y(r)), laps, level.rows - 1));
    }
  }

  // The level's samples about them.
  Window window() const {
    const Index west = columns.front() >> kFixedBits;
    const Index north = rows.front() >> kFixedBits;
    return {west, north, (columns.back() >> kFixedBits) - west + 2, (rows.back() >> kFixedBits) - north + 2};
  }

  struct {
    float east;
    float south;
  } metres;  // Across a cell.
  std::vector<Fixed> columns;
  std::vector<Fixed> rows;
};

float Channels::depth(float area) const { return sizes_.depth * rough_exp2(0.27F * rough_log2(area)); }

float Channels::area_within(float reach) const {
  float area = 0x1p30F;
  while (area > 0x1p-30F && radius(area) >= reach) area /= 4;
  return radius(area) < reach ? area : 0;
}

void Channels::draw(const Segment& segment, const Placement& place, float least_half, float most_radius,
                    std::span<Nearest> samples) const {
  const StreamNode& from = segment.from;
  const StreamNode& to = segment.to;
  const float narrowing = lesser(most_radius / radius(from.area), 1);
  const float reach = narrowing * radius(from.area) + least_half;
  const auto within = [reach](const std::vector<Fixed>& places, Fixed one, Fixed other, float metres) {
    const auto slack = Fixed(reach / metres * kFixedCell) + 1;
    return std::pair(std::ranges::lower_bound(places, std::min(one, other) - slack) - places.begin(),
                     std::ranges::upper_bound(places, std::max(one, other) + slack) - places.begin());
  };
  const auto [west, east] = within(place.columns, from.column, to.column, place.metres.east);
  const auto [north, south] = within(place.rows, from.row, to.row, place.metres.south);
  const float leg_x = in_cells(to.column - from.column) * place.metres.east;
  const float leg_y = in_cells(to.row - from.row) * place.metres.south;
  const float inverse = 1 / greater(leg_x * leg_x + leg_y * leg_y, 1e-20F);
  const float half = narrowing * half_width(from.area);
  const float banks = narrowing * bank_width(from.area);
  const float deepest = depth(from.area);
  const float from_half = half * width_factor(from.bends);
  const float to_half = half * width_factor(to.bends);
  for (Index r = north; r < south; ++r) {
    const float y = in_cells(place.rows[r] - from.row) * place.metres.south;
    for (Index c = west; c < east; ++c) {
      const float x = in_cells(place.columns[c] - from.column) * place.metres.east;
      const float along = between((x * leg_x + y * leg_y) * inverse, 0, 1);
      const float distance = std::sqrt(maths::square(x - along * leg_x) + maths::square(y - along * leg_y));
      const float here = maths::lerp(from_half, to_half, along);
      const float drawn = greater(here, least_half);
      const float inland = distance - drawn;
      const float outward = positive(inland) / banks;
      if (outward >= 1) continue;
      Nearest& nearest = samples[r * std::ssize(place.columns) + c];
      const float surface = greater(float(maths::lerp<double>(from.surface, to.surface, along)), sea_);
      // Both leave the ground alone by the far side of the bank, with no step.
      const float release = maths::square(outward * outward) / (1 - outward);
      const float across = maths::square(distance / drawn);
      const float profile = inland < 0 ? deepest * (across * across - 1) : kBankSlope * (inland + banks * release);
      const float bank = maths::lerp(from.bank, to.floor > 0 ? to.bank : from.bank, along);
      nearest.cut = lesser(nearest.cut, surface + profile);
      nearest.fill = greater(nearest.fill, surface + kBankShare * bank - (bank + 0.02F * banks) * release);
      // Of two that are drawn wider than they are, the larger wins where both have water.
      const bool both_wet = inland < 0 && nearest.inland < 0 && drawn == nearest.drawn && from.area != nearest.area;
      if (both_wet ? from.area < nearest.area : inland >= nearest.inland) continue;
      nearest = {inland, drawn, here, surface, from.area, nearest.fill, nearest.cut};
    }
  }
}

std::vector<Channels::Nearest> Channels::rivers(const Grid& grid, const Window& window, float least_share) const {
  // A river is drawn from the finest level on which it reaches no farther than this many cells. Finer levels no longer
  // move one so wide.
  constexpr Index kReach = 10;
  std::vector<Nearest> samples(window.samples());
  const std::optional<int> finest = drainage_->level_for(grid);
  if (!finest) return samples;
  const auto least_half = float(0.75 * grid.coarsest_spacing());
  const float least_area = greater(sizes_.threshold, maths::square(2 * least_share * least_half / sizes_.width));
  const Progress progress = ReaderScope::nested();
  float least_radius = 0;
  for (int level = *finest; level >= 0; --level) {
    const Grid own = drainage_->grid(level);
    const auto cell = float(std::min(own.spacing().x, own.spacing().y));
    const Placement place(own, grid, window);
    const Index halo = kReach + 2 + Index(least_half / cell);
    for (const Segment& segment : drainage_->segments(level, place.window().grown({halo, halo}),
                                                      greater(least_area, area_within(least_radius)), progress)) {
      const float reach = radius(segment.from.area);
      if (reach > least_radius && (reach <= kReach * cell || level == 0)) {
        draw(segment, place, least_half, kReach * cell, samples);
      }
    }
    least_radius = kReach * cell;
  }
  return samples;
}

Raster Channels::still_water(const Grid& grid, const Window& window) const {
  Raster levels(window, sea_);
  const std::optional<int> level = drainage_->level_for(grid);
  if (!level) return levels;
  const Placement place(drainage_->grid(*level), grid, window);
  const Raster still = drainage_->still_water(*level, place.window(), ReaderScope::nested());
  for (Index r = 0; r < window.height; ++r) {
    const Index north = (place.rows[r] >> kFixedBits) - still.window().row;
    const Index south = north + (place.rows[r] % kFixedCell != 0 ? 1 : 0);
    for (Index c = 0; c < window.width; ++c) {
      const Index west = (place.columns[c] >> kFixedBits) - still.window().column;
      const Index east = west + (place.columns[c] % kFixedCell != 0 ? 1 : 0);
      levels(c, r) = std::max({sea_, still(west, north), still(east, north), still(west, south), still(east, south)});
    }
  }
  return levels;
}

void Channels::carve(const Block& block) const {
  // Metres by which the ground may have been raised, or lowered, before a river follows it.
  constexpr float kDeepestCut = 12;
  constexpr float kHighestFill = 4;
  const std::vector<Nearest> samples = rivers(block.grid, block.out.window, kLeastShown);
  const Raster stills = still_water(block.grid, block.out.window);
  const auto cell = float(block.grid.coarsest_spacing());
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
      if (river.inland < 0) running = positive(river.surface - river.cut) * shown;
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
    const float unshown = river.inland < 0 ? (1 - river.half / river.drawn) * 2 * depth(river.area) : 0;
    return block.fields.back()(c, r) + unshown;
  });
}

}  // namespace esker::ops
