#include "ops/glacier/carving.h"

#include "core/interpolant.h"

namespace esker::ops::glacial {
namespace {

using maths::lerp;
using maths::smoothstep;
using maths::square;

constexpr Index kTileSide = 192;

// The lesser of two, with its crease rounded over this difference.
float soft_min(float a, float b, float softness) {
  return lesser(a, b) - square(positive(softness - std::abs(a - b))) / (4 * softness);
}

// A spot that some shape reaches.
struct Reached {
  std::size_t spot = 0;
  const Tile* tile = nullptr;
  Site site;
  Vec2 within;  // Its cell.
  Point at;
  Trough trough;
};

struct Roughness {
  float knobs = 0;
  float joints = 0;
  float ribs = 0;
  float patches = 0;
  float size = 1;
};

class Sculptor {
 public:
  Sculptor(const Reached& point, const Roughness& noise, float ground)
      : point_(point),
        tile_(*point.tile),
        noise_(noise),
        terms_(tile_.terms_at(point.site, point.within)),
        ground_(ground),
        aside_(between(terms_[kAside], 0, 1)) {}

  Change change() const {
    Change change;
    float z = trough(change);
    float till = 0;
    const auto lakes = std::ssize(tile_.forms.bowls);
    const auto moraines = lakes + std::ssize(tile_.forms.lakes);
    float clear = 1;  // Of lakes.
    for (const std::int32_t shape : tile_.near(point_.site.column, point_.site.row)) {
      if (shape >= moraines) {
        till = greater(till, moraine(tile_.forms.moraines[shape - moraines]));
      } else if (shape >= lakes) {
        z = basin(tile_.forms.lakes[shape - lakes], z, clear, change);
      }
    }
    const float share = ramp(terms_[kShare], 0.02F, 0.98F);
    change.rock = share * (z - ground_);
    change.moraine = share * till * clear;
    if (share < 1) change.lake = kDry;
    if (tile_.ice.samples().empty()) return change;
    const float held = smoothstep((read(tile_.ice) + 35) / 35);
    if (held > 0) change.ice = share * held * positive(read(tile_.ice_top) - z - till * clear);
    return change;
  }

 private:
  float read(const Raster& raster) const {
    const Window& window = raster.window();
    return Interpolant(point_.within)(&raster.view()(point_.site.column - window.column, point_.site.row - window.row),
                                      window.width);
  }

  // Floors are scoured into knobs, and walls are ribbed. Both keep a trace of the old gullies, where streams still run.
  float trough(Change& change) const {
    const Trough& trough = point_.trough;
    const float wall = smoothstep((trough.slope - 0.3F) / 0.6F);
    const float detail = ground_ - terms_[kSmooth];
    const float ravine = 0.45F * (1 - aside_) * smoothstep((trough.slope - 0.1F) / 0.4F);
    const float gullies = (lerp(0.25F, 0.55F, wall) + ravine) * noise_.size * detail;
    const float patchy = noise_.size * lerp(0.3F, 1.35F, smoothstep(0.5F + 1.6F * noise_.patches));
    // Plucking leaves low cliffs, and joints are quarried into clefts.
    const auto plucked = [&](float at) { return smoothstep((noise_.knobs + 0.4F * noise_.joints - at) / 0.07F); };
    const float steps =
        9 * (plucked(-0.22F) + plucked(0.08F) + plucked(0.36F) - 1.2F) * ramp(noise_.ribs + noise_.joints, -0.2F, 0.3F);
    const float clefts = lesser(std::sqrt(square(noise_.joints) + 0.001F), 0.4F) - 0.1F;
    const float knobs =
        lerp(0.15F, 1.0F, aside_) * patchy * (70 * (noise_.knobs + 0.1F) + 50 * clefts + trough.knobs * steps);
    const float swells =
        (70 * noise_.patches + 60 * (1 - trough.knobs) * std::abs(noise_.joints)) * smoothstep(trough.slope / 0.8F);
    // Couloirs and buttresses high on a wall; lower down, only a few ravines.
    const float crag = trough.knobs * smoothstep((trough.slope - 0.55F) / 0.5F);
    const float groove = std::abs(noise_.ribs);
    const float ribs =
        square(dot(trough.outward, trough.outward)) * patchy *
        (70 * crag * (groove - 0.25F) - 9 * wall * square(ramp(groove, 0.14F, 0)) * ramp(noise_.patches, 0.1F, -0.2F));
    const float fans = 40 * lesser(trough.slope, 0.6F) * positive(0.5F + 2 * noise_.patches + noise_.joints);
    const float sediment = trough.floor + fans + 0.04F * detail + 2 * aside_ * noise_.knobs;
    const float bed = -soft_min(-(trough.height + gullies + trough.knobs * knobs + swells + ribs), -sediment, 4);
    // Over the walls, till and scree fill the old gullies.
    const float fill = 0.8F * aside_ * lesser(positive(bed - ground_), positive(-detail));
    const float cover = ramp(terms_[kCover], 0.1F, 1);
    change.slope = (trough.slope + 0.3F) * ramp(bed - ground_, 40, 0) + 0.4F * cover;
    return soft_min(ground_ + cover * (fill + 0.45F * aside_ * patchy * (70 * noise_.knobs + 50 * clefts + steps)), bed,
                    lerp(50.0F, 8.0F, smoothstep((trough.knobs - 0.35F) / 0.5F)) * lerp(0.1F, 1.0F, wall));
  }

  // The shore follows the contour where it can. A lip of rock holds the water in wherever the ground would not.
  float basin(const Tongue& lake, float z, float& clear, Change& change) const {
    constexpr float kLip = 0.8F;
    const float outline = lake.offset(point_.at).outside;
    const float hold = smoothstep((kShoreReach - outline) / (0.5F * kShoreReach));
    if (hold <= 0) return z;
    const float outside = outline + between(70 * noise_.knobs + 40 * noise_.joints, -50, 50);
    const float scooped = z - lake.size * smoothstep((70 - outside) / (70 + 4 * lake.size));
    const float fall = outside < 0 ? -0.2F * outside : positive(outside - 20) * (0.12F + outside / 900);
    if (outside < 10) change.lake = lake.level;
    clear *= smoothstep(outside / 60);
    return lerp(z, greater(scooped, lake.level + kLip - fall * (1 + 0.8F * noise_.joints)), hold);
  }

  // Steeper on the side where the ice lay, and breached by the river.
  float moraine(const Tongue& ridge) const {
    const Tongue::Offset offset = ridge.offset(point_.at);
    const float across = offset.outside + 45 * noise_.knobs;
    const float height = ridge.size * smoothstep((1 - offset.along) / 0.7F) * (1 + 0.6F * noise_.joints);
    const float flank = std::sqrt(square(across * (across < 0 ? 0.42F : 0.3F)) + 2);
    const float rests = smoothstep((0.85F - point_.trough.slope) / 0.45F);
    return -soft_min(flank - height, 0, 4) * rests * smoothstep((aside_ - 0.15F) / 0.45F) *
           ramp(offset.outside, kShoreReach, 0.7F * kShoreReach) * ramp(height, 0, 4);
  }

  const Reached& point_;
  const Tile& tile_;
  Roughness noise_;
  Terms terms_;
  float ground_;
  float aside_;
};

}  // namespace

const Tile& Carving::tile_of(int level, Site& site, Held& held, const Progress& progress) const {
  const Grid& first = region_.lattice.first;
  const Window period{0, 0, (first.columns - 1) << level, (first.rows - 1) << level};
  if (first.wrap) site = {floor_mod(site.column, period.width), floor_mod(site.row, period.height)};
  for (auto tile = held.rbegin(); tile != held.rend(); ++tile) {
    if (tile->first.contains({site.column, site.row, 1, 1})) return *tile->second;
  }
  Window cells{site.column - floor_mod(site.column, kTileSide), site.row - floor_mod(site.row, kTileSide), kTileSide,
               kTileSide};
  if (first.wrap) cells = overlap(cells, period);
  if (const std::optional<Cube> cube = region_.lattice.cube_at(level)) {
    cells = overlap(cells, cube->face(cube->face_at(site.column)).grown({1, 1}));
  }
  const auto make = [&] { return make_tile(region_, level, cells, progress); };
  return *held.emplace_back(cells, cache_->tile(mix(key_, level, cells.column, cells.row), make, progress)).second;
}

std::vector<Change> Carving::at(int shown, std::span<const Spot> spots, double spacing, Wanted wanted,
                                const Progress& progress) const {
  constexpr std::size_t kBatch = 2048;  // Their workings stay in the processor's cache.
  std::vector<Change> changes(spots.size());
  Held held;
  for (std::size_t first = 0; first < spots.size(); first += kBatch) {
    const std::size_t count = std::min(kBatch, spots.size() - first);
    carve(shown, spots.subspan(first, count), spacing, wanted, held, progress,
          std::span(changes).subspan(first, count));
  }
  return changes;
}

void Carving::carve(int shown, std::span<const Spot> spots, double spacing, Wanted wanted, Held& held,
                    const Progress& progress, std::span<Change> changes) const {
  const std::optional<int> level = region_.study_for(shown);
  if (!level) return;
  const int bits = kFixedBits + shown - *level;
  const double unit = 1 / double(Fixed(1) << bits);
  std::vector<Reached> reached;
  std::vector<Vec2> places;
  std::vector<Vec2> fall_lines;  // The same all the way up a wall.
  for (std::size_t i = 0; i < spots.size(); ++i) {
    Site site{spots[i].column >> bits, spots[i].row >> bits};
    const Vec2 within =
        Vec2{double(spots[i].column - (site.column << bits)), double(spots[i].row - (site.row << bits))} * unit;
    const Tile& tile = tile_of(*level, site, held, progress);
    if (tile.empty() || std::isnan(spots[i].ground)) continue;
    const std::span<const std::int32_t> shapes = tile.near(site.column, site.row);
    const auto is_wanted = [&](std::int32_t shape) { return wanted == Wanted::all || tile.is_lake(shape); };
    if (std::ranges::none_of(shapes, is_wanted)) continue;
    const Point at{float(double(site.column - tile.studied.column) + within.x) * tile.cell.x,
                   float(double(site.row - tile.studied.row) + within.y) * tile.cell.y};
    const Trough trough = tile.trough(shapes, at);
    reached.push_back({i, &tile, site, within, at, trough});
    const Vec2 place = Vec2{double(site.column), double(site.row)} + within;
    const Point foot = (trough.middle + trough.outward * 400 - at) * 0.8F;
    places.push_back(place);
    fall_lines.push_back(place + Vec2{foot.x / tile.cell.x, foot.y / tile.cell.y});
  }

  const std::vector<float> knobs = region_.noise(region_.knobs, *level, places, spacing);
  const std::vector<float> joints = region_.noise(region_.joints, *level, places, spacing);
  const double wander = 30 * region_.grain / region_.cell(*level).x;
  for (std::size_t k = 0; k < reached.size(); ++k) fall_lines[k] = fall_lines[k] + Vec2{knobs[k], joints[k]} * wander;
  const std::vector<float> ribs = region_.noise(region_.ribs, *level, fall_lines, spacing);
  const std::vector<float> patches = region_.noise(region_.patches, *level, places, spacing);
  const float scale = region_.scale;
  for (std::size_t k = 0; k < reached.size(); ++k) {
    const std::size_t i = reached[k].spot;
    const Change change =
        Sculptor(reached[k], {knobs[k], joints[k], ribs[k], patches[k], square(region_.grain)}, spots[i].ground / scale)
            .change();
    changes[i] = {change.rock * scale, change.moraine * scale, change.ice * scale,
                  change.lake == kDry ? kDry : change.lake * scale, change.slope};
  }
}

}  // namespace esker::ops::glacial
