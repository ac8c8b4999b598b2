#include "ops/erode/physical/valley_floors.h"

#include "core/maths.h"
#include "ops/erode/physical/segments.h"

namespace esker::erosion::physical {
namespace {

constexpr float kNone = 1e30F;
constexpr float kSmallestChannel = 0.05F;  // Square kilometres.

// A cell, as the river that has most hold on it would have it.
struct Claim {
  Cell cell = 0;
  float inside = -kNone;  // Cells inside the floor that is laid on this level.
  float hold = 0;
  float surface = 0;
  float height = 0;
  float lowest = kDry;
  float entry = kNone;  // The lowest water that comes into the cell, and that leaves it.
  float exit = kNone;
};

// Few cells have one.
class Claims {
 public:
  explicit Claims(Cell cells) : places_(cells, -1) { claims_.reserve(cells / 4); }

  Claim& operator[](Cell i) {
    if (places_[i] < 0) {
      places_[i] = Cell(claims_.size());
      claims_.push_back({i});
    }
    return claims_[places_[i]];
  }
  const std::vector<Claim>& all() const { return claims_; }

 private:
  Cells<Cell> places_;
  std::vector<Claim> claims_;
};

void claim_cells(const Segment& segment, float cell, const Plane& rugged, Patch& patch, Claims& claims) {
  constexpr float kWidestFloor = 2.5F;  // Cells. Coarser levels have laid the rest.
  const StreamNode& from = segment.from;
  const StreamNode& to = segment.to;
  const Cell here = patch.cell_of(from);
  const float half = river_width(from.size()) / 2;
  // On smooth ground a bed is level across the cells that are pinned, or they would show as beads.
  const float smooth = ramp(rugged[here], 0.7F, 0.3F);
  const auto fall = float(from.uncut() - to.uncut());
  const float length = norm(in_cells(to.column - from.column), in_cells(to.row - from.row));
  // A rill on a smooth slope drains without help, and is left to creep.
  if (smooth > 0.5F && from.area < kSmallestChannel) return;
  const float bed = mixed(0.3F, 0.75F, smooth);
  const float room = between(from.floor / cell, smooth * bed, kWidestFloor);
  // A floor tilts toward its river as steeply as it does down the valley.
  const float tilt = lesser(fall / (length + 0.01F) + lesser(0.002F * cell, 0.2F * from.bank), 0.25F * cell);
  const float bank_run = greater(1.7F * cell, 2 * from.bank);  // A sharper bank would be jagged on later levels.
  const float guard = rugged[here] > 0.45F ? tilt : 0;         // On a smooth hillside it would build levees.
  const float reach = greater(room + smooth, 1.5F);
  each_near(patch.window, segment, room + smooth < 0.9F ? 1 : 2, [&](Cell i, float along, float distance) {
    patch.floor[i] = greater(patch.floor[i], from.floor - distance * cell);
    patch.channel[i] = greater(patch.channel[i], half - distance * cell);
    if (distance > reach) return;
    Claim& claim = claims[i];
    if (room - distance <= claim.inside) return;
    claim.inside = room - distance;
    claim.hold = ramp(distance, kWidestFloor, 1.3F) * between((claim.inside + smooth) / (smooth + 1e-3F), 0, 1);
    claim.surface = float(from.uncut()) - along * fall;
    claim.lowest = claim.surface + guard * distance - 4 * smooth * (tilt + from.bank) * positive(distance - 0.8F);
    const float beyond = positive(distance - bed);
    const float bank = maths::smoothstep(((beyond + 0.3F) * cell - half) / bank_run) *
                       mixed(from.bank, to.floor > 0 ? to.bank : from.bank, along);
    claim.height = claim.surface + tilt * beyond + bank;
  });
  const Cell next = patch.cell_of(to);
  if (next == here) return;
  const auto crossing = float((from.uncut() + to.uncut()) / 2);
  claims[here].exit = lesser(claims[here].exit, crossing);
  if (next >= 0) claims[next].entry = lesser(claims[next].entry, crossing);
}

}  // namespace

void widen_floor(const Segment& segment, float cell, Patch& patch) {
  const float half = river_width(segment.from.size()) / 2;
  each_near(patch.window, segment, 2, [&](Cell i, float /*along*/, float distance) {
    patch.floor[i] = greater(patch.floor[i], segment.from.floor - distance * cell);
    patch.channel[i] = greater(patch.channel[i], half - distance * cell);
  });
}

void lay_rivers(float cell, float sea, const Plane& rugged, Patch& patch, Bounds& bounds) {
  constexpr float kLakeSlack = 0.01F;  // Metres.
  Claims claims(patch.shape().cells());
  for (const Segment& segment : patch.segments) claim_cells(segment, cell, rugged, patch, claims);
  for (const Claim& claim : claims.all()) {
    const Cell i = claim.cell;
    float& height = patch.height[i];
    const bool on_line = claim.exit < kNone || claim.entry < kNone;
    const float still = patch.still.empty() ? sea : patch.still[i];
    if (height <= still && !(on_line && claim.surface > still + kLakeSlack)) continue;
    if (claim.exit < kNone) {
      const float above_exit = claim.exit + greater(std::abs(claim.exit), 1e-3F) * 0x1p-23F;
      height = lesser(greater(claim.height, above_exit), claim.entry);
    } else if (on_line) {
      height = lesser(height, claim.entry);
    } else if (patch.channel[i] < 3 * cell) {
      height = mixed(height, claim.height, claim.hold);
    }
    if (on_line) bounds.pinned[i] = 1;
    bounds.lowest[i] = greater(bounds.lowest[i], claim.lowest);
  }
}

}  // namespace esker::erosion::physical
