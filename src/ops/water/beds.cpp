#include "ops/water/beds.h"

#include "core/maths.h"

namespace esker::ops {
namespace {

constexpr double kBankSlope = 0.7;

// Half the width of the narrowest bed that a grid shows unbroken.
double least_half_width(const Grid& grid) { return 0.75 * grid.coarsest_spacing(); }

// The copies of `along`, one a period, that meet `window`. Without a period there is one.
std::pair<Index, Index> laps(Range along, Range window, double period) {
  if (period == 0) return {0, along.low <= window.high && window.low <= along.high ? 0 : -1};
  return {Index(std::ceil((window.low - along.high) / period)), Index(std::floor((window.high - along.low) / period))};
}

Range widened(Range range, double margin) { return {range.low - margin, range.high + margin}; }

}  // namespace

struct Beds::Sample {
  float ground = 0;   // With lakes' dams.
  float lowered = 0;  // The same, under every bank.
  float depth = 0;    // Of the deepest river here.
  LakeMap::Nearby lake;
  // Of the river that has most hold here:
  double across = 2;  // Half widths from its middle. It has no hold past 2.
  float top = 0;      // Of its water, or of its bank.
  float banked = 0;
  float shown = 0;  // Its true width as a share of the width drawn.
};

// A block as one copy of the rivers sees it.
struct Beds::Place {
  Grid grid;  // Does not wrap.
  Window window;
  std::vector<double> x;  // Of each column of the window.
};

Beds::Beds(const Grid& grid, float sea, LakeMap lakes, std::vector<River> rivers)
    : grid_(grid), sea_(sea), lakes_(std::move(lakes)), rivers_(std::move(rivers)) {
  constexpr std::size_t kSegments = 32;
  for (std::size_t river = 0; river < rivers_.size(); ++river) {
    const std::vector<RiverPoint>& points = rivers_[river].points;
    for (std::size_t first = 0; first + 1 < points.size(); first += kSegments) {
      Stretch stretch{river, first, std::min(first + kSegments, points.size() - 1)};
      for (std::size_t k = first; k <= stretch.last; ++k) {
        const double radius = points[k].width / 2 + bank_width(points[k]);
        stretch.x.include(widened({points[k].at.x, points[k].at.x}, radius));
        stretch.y.include(widened({points[k].at.y, points[k].at.y}, radius));
      }
      stretches_.push_back(stretch);
    }
  }
}

std::size_t Beds::bytes() const {
  std::size_t bytes = lakes_.bytes() + stretches_.size() * sizeof(Stretch);
  for (const River& river : rivers_) bytes += sizeof(River) + river.points.size() * sizeof(RiverPoint);
  return bytes;
}

double Beds::bank_width(const RiverPoint& point) const {
  const double cell = grid_.coarsest_spacing();
  return point.width + cell + std::min(3 * point.cut / kBankSlope, grid_.extent.longer_side() / 32);
}

void Beds::cut(const Block& block, const RiverPoint& from, const RiverPoint& to, const Place& place,
               std::span<Sample> samples) const {
  const double least = least_half_width(block.grid);
  const double from_bank = bank_width(from);
  const double to_bank = bank_width(to);
  const double radius = std::max({from.width / 2 + from_bank, to.width / 2 + to_bank, 2 * least});
  const auto& [grid, window, x] = place;
  const auto west = Index(std::ceil(grid.column_at(std::min(from.at.x, to.at.x) - radius)));
  const auto east = Index(std::floor(grid.column_at(std::max(from.at.x, to.at.x) + radius)));
  const auto north = Index(std::ceil(grid.row_at(std::max(from.at.y, to.at.y) + radius)));
  const auto south = Index(std::floor(grid.row_at(std::min(from.at.y, to.at.y) - radius)));
  const Window box = overlap(window, {west, north, east - west + 1, south - north + 1});
  if (box.empty()) return;
  const Vec2 leg = to.at - from.at;
  const Vec2 per_leg = leg * (1 / std::max(dot(leg, leg), 1e-30));

  for (Index r = box.row; r < box.end_row(); ++r) {
    const double y = grid.y(r);
    for (Index c = box.column; c < box.end_column(); ++c) {
      const Vec2 offset = Vec2{x[c - window.column], y} - from.at;
      const double t = std::clamp(dot(offset, per_leg), 0.0, 1.0);
      const Vec2 aside = offset - leg * t;
      if (dot(aside, aside) >= radius * radius) continue;
      const double distance = length(aside);
      const auto here = [&](float RiverPoint::*member) { return maths::lerp<double>(from.*member, to.*member, t); };
      Sample& sample = samples[(r - window.row) * window.width + c - window.column];
      const double half = here(&RiverPoint::width) / 2;
      const double surface = here(&RiverPoint::surface);
      const double inland = std::max(distance - half, 0.0);
      const double bank = surface + kBankSlope * inland;
      if (sample.ground > bank) {
        // The hold loosens all the way up, so that the walls of a gorge keep some of the ground's roughness.
        const double hold = maths::square(std::max(1 - inland / maths::lerp(from_bank, to_bank, t), 0.0));
        sample.lowered = std::min(sample.lowered, float(sample.ground - (sample.ground - bank) * hold));
      }
      const double drawn = std::max(half, least);
      if (distance >= 2 * drawn) continue;
      const double across = distance / drawn;
      sample.depth = std::max(sample.depth, float(here(&RiverPoint::depth) * (1 - across * across)));
      if (across >= sample.across) continue;
      sample.across = across;
      // Past the water's edge, the ground rises as the bed did, but no faster than a bank.
      const double rise = std::min(2 * here(&RiverPoint::depth), kBankSlope * drawn) * std::max(across - 1, 0.0);
      sample.top = float(surface + rise);
      sample.banked = float(here(&RiverPoint::banked));
      sample.shown = float(half / drawn);
    }
  }
}

std::vector<Beds::Sample> Beds::samples_of(const Block& block) const {
  const Window& window = block.out.window;
  std::vector<Sample> samples;
  samples.reserve(window.samples());
  std::vector<LakeMap::Span> columns;
  for (Index c = 0; c < window.width && !lakes_.empty(); ++c) columns.push_back(lakes_.span_of_x(block.x(c)));
  for (Index r = 0; r < window.height; ++r) {
    const LakeMap::Span row = lakes_.empty() ? LakeMap::Span() : lakes_.span_of_y(block.y(r));
    for (Index c = 0; c < window.width; ++c) {
      Sample& sample = samples.emplace_back();
      sample.ground = block.input(c, r);
      if (!lakes_.empty()) sample.lake = lakes_.near(columns[c], row);
      // Detail finer than the lakes' grid may breach a rim, so a dam stands where the share is a half.
      if (sample.lake.share > 0 && sample.ground < sample.lake.level) {
        const auto dam = float(maths::smoothstep(1 - std::abs(2 * sample.lake.share - 1)));
        sample.ground = maths::lerp(sample.ground, sample.lake.level, dam);
      }
      sample.lowered = sample.ground;
    }
  }

  // Copies of the rivers lie whole periods of samples apart, so that each gives the same bits.
  const Grid open{block.grid.extent, block.grid.columns, block.grid.rows};
  const Vec2 period = block.grid.wrap ? open.extent.size : Vec2{};
  const double margin = 3 * least_half_width(open);
  const Range x = widened({open.x(window.column), open.x(window.end_column() - 1)}, margin);
  const Range y = widened({open.y(window.end_row() - 1), open.y(window.row)}, margin);
  for (const Stretch& stretch : stretches_) {
    const auto [west, east] = laps(stretch.x, x, period.x);
    const auto [south, north] = laps(stretch.y, y, period.y);
    const std::vector<RiverPoint>& points = rivers_[stretch.river].points;
    for (Index up = south; up <= north; ++up) {
      for (Index along = west; along <= east; ++along) {
        Place place{open,
                    {window.column - along * (open.columns - 1), window.row + up * (open.rows - 1), window.width,
                     window.height}};
        for (Index c = 0; c < window.width; ++c) place.x.push_back(open.x(place.window.column + c));
        for (std::size_t k = stretch.first; k < stretch.last; ++k) cut(block, points[k], points[k + 1], place, samples);
      }
    }
  }
  return samples;
}

void Beds::error_bound(const Block& block) const {
  const std::vector<Sample> samples = samples_of(block);
  block.generate([&](Index c, Index r) {
    const Sample& sample = samples[r * block.width() + c];
    const float unshown = sample.across < 1 ? 1 - sample.shown : 0;
    return block.fields.back()(c, r) + unshown * (std::abs(sample.lowered - sample.top) + sample.depth);
  });
}

void Beds::carve(const Block& block) const {
  const std::vector<Sample> samples = samples_of(block);
  block.generate([&](Index c, Index r) {
    const Sample& sample = samples[r * block.width() + c];
    const float still = sample.lake.share > 0.5 ? std::max(sample.lake.level, sea_) : sea_;
    float ground = sample.lowered;
    float running = 0;
    if (sample.across < 2) {
      // The bed is set, not only cut, so that it runs downhill through detail that the tracing never saw.
      const float hold = sample.shown * float(maths::smoothstep(2 - sample.across));
      const float bed = sample.top - sample.depth;
      const float filled = ground < bed ? sample.banked : 1;
      ground = maths::lerp(ground, bed, hold * filled);
      running = sample.depth * sample.shown;
      if (sample.depth > 0 && ground < bed) running += (bed - ground) * hold * (1 - filled);
    }
    if (block.output == 0) return ground;
    if (std::isnan(ground)) return 0.0F;
    const bool drowned = sample.ground < still && ground < still;
    if (block.output == 2) return drowned ? 1.0F : 0.0F;
    return drowned ? still - ground : std::max(running, still - ground);
  });
}

}  // namespace esker::ops
