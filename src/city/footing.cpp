#include "city/footing.h"

#include <unordered_map>

#include "city/chart.h"
#include "core/parallel.h"

namespace esker::city {
namespace {

constexpr double kSpacing = 5;  // Metres between the samples under a building.
constexpr double kStorey = 3;
constexpr double kMostSteps = 128;  // Across a building: a larger one gets a coarser lattice.
constexpr Index kMostSamples = 1 << 18;

int level_with(const Tiling& tiling, double spacing) {
  int level = 0;
  while (level < tiling.finest_level() && tiling.spacing(level) > spacing) ++level;
  return level;
}

// Visits points at most `step` apart, along the rings and across the inside.
void scan(const Polygon& rings, std::span<const Vec2> corners, double step, auto visit) {
  const auto walk = [&](Vec2 from, Vec2 to, Index first) {
    const double steps = std::ceil(length(to - from) / step);
    for (Index i = first; i < Index(steps); ++i) visit(from + (to - from) * (double(i) / steps));
  };
  rings.for_each_edge([&](std::uint32_t from, std::uint32_t to) { walk(corners[from], corners[to], 0); });
  const Extent extent = extent_of(corners);
  const double rows = std::ceil(extent.size.y / step);
  std::vector<double> crossings;
  for (Index row = 1; row < Index(rows); ++row) {
    const double y = extent.origin.y + extent.size.y * double(row) / rows;
    crossings.clear();
    rings.for_each_edge([&](std::uint32_t from, std::uint32_t to) {
      const Vec2 a = corners[from];
      const Vec2 b = corners[to];
      if ((a.y < y) != (b.y < y)) crossings.push_back(a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y));
    });
    std::ranges::sort(crossings);
    for (std::size_t i = 1; i < crossings.size(); i += 2) walk({crossings[i - 1], y}, {crossings[i], y}, 1);
  }
}

// Heights count from `datum`.
Footing footing_on(const Underfoot& found, double datum, const Building& building) {
  const double roof = std::max(datum + building.height, found.sure.high + std::min(building.height, kStorey));
  const double underside = datum + building.min_height;
  const bool raised = building.min_height > 0 && underside > found.sure.low;
  return {{raised ? underside : found.sure.low - kFootDepth, roof}, found.sure.low, raised};
}

// The parts of a building share their lowest ground, so that on a slope one still rests on another.
std::vector<Footing> footings_on(std::span<const Underfoot> grounds, std::span<const Building> buildings) {
  std::unordered_map<Hash, double> lowest;
  for (std::size_t i = 0; i < buildings.size(); ++i) {
    if (buildings[i].whole == 0) continue;
    double& datum = lowest.try_emplace(buildings[i].whole, grounds[i].lowest).first->second;
    datum = std::min(datum, grounds[i].lowest);
  }
  std::vector<Footing> footings(buildings.size());
  for (std::size_t i = 0; i < buildings.size(); ++i) {
    const Building& building = buildings[i];
    footings[i] = footing_on(grounds[i], building.whole == 0 ? grounds[i].lowest : lowest[building.whole], building);
  }
  return footings;
}

}  // namespace

GroundPatch::GroundPatch(const TileMaker& maker, const Extent& ground, double spacing, const Progress& progress)
    : maker_(maker), progress_(progress), step_(spacing) {
  const int level = level_with(maker.tiling(), spacing);
  grid_ = maker.tiling().grid(level);
  finest_ = level == maker.tiling().finest_level();
  const auto cell_at = [&](Vec2 place) {
    return Window{Index(std::floor(grid_.column_at(place.x))), Index(std::floor(grid_.row_at(place.y))), 2, 2};
  };
  const Window window = enclosing(cell_at(ground.origin), cell_at(ground.origin + ground.size));
  if (double(window.width) * double(window.height) <= kMostSamples) samples_ = read(window);
}

// A triangle leaves a creased surface by up to half of the second difference, as in a tile's error.
GroundPatch::Samples GroundPatch::read(const Window& window) const {
  const Surface surface = maker_.terrain().heights();
  Samples samples{surface.read(grid_, window.grown({1, 1}), progress_),
                  finest_ ? Raster(window) : surface.error_bound().read(grid_, window, progress_)};
  const auto filler = float(maker_.terrain().world().sea_level.value_or(0));
  for (float& height : samples.heights.samples()) height = std::isnan(height) ? filler : height;
  // The finest triangles are the truth, so only a crease between two steps can be missed.
  const auto share = float(finest_ ? std::min(1.0, step_ / grid_.ground_spacing()) : 0.5);
  const ConstView heights = samples.heights.view().crop(window);
  for (Index r = 0; r < window.height; ++r) {
    for (Index c = 0; c < window.width; ++c) {
      const auto bend = [&](Index east, Index south) {
        return std::abs((heights(c - east, r - south) - heights(c, r)) +
                        (heights(c + east, r + south) - heights(c, r)));
      };
      samples.bounds(c, r) =
          std::max(0.0F, samples.bounds(c, r)) + share * std::max({bend(1, 0), bend(0, 1), bend(1, 1)});
    }
  }
  return samples;
}

void GroundPatch::touch(Vec2 ground, Underfoot& found) const {
  const Vec2 at{grid_.column_at(ground.x), grid_.row_at(ground.y)};
  const Window cell{Index(std::floor(at.x)), Index(std::floor(at.y)), 2, 2};
  const double east = at.x - double(cell.column);
  const double south = at.y - double(cell.row);
  const auto measure = [&](const Samples& samples) {
    const ConstView heights = samples.heights.view().crop(cell);
    const ConstView bounds = samples.bounds.view().crop(cell);
    const double turn = east > south ? heights(1, 0) : heights(0, 1);
    const double height =
        heights(0, 0) + (turn - heights(0, 0)) * std::max(east, south) + (heights(1, 1) - turn) * std::min(east, south);
    const double bound = std::max({bounds(0, 0), bounds(1, 0), bounds(0, 1), bounds(1, 1)});
    found.sure.include({height - bound, height + bound});
    found.lowest = std::min(found.lowest, height);
  };
  if (samples_ && samples_->bounds.window().contains(cell)) {
    measure(*samples_);
  } else {
    measure(read(cell));
  }
}

Underfoot GroundPatch::under(const Polygon& footprint) const {
  constexpr double kStraightDegrees = 0.5;  // Of longitude. Over more, a straight edge is a curve on the lattice.
  const Tiling& tiling = maker_.tiling();
  const Extent ground = extent_of(footprint.corners);
  Underfoot found;
  std::vector<Vec2> corners = footprint.corners;
  if (tiling.planet() && ground.size.x > kStraightDegrees) {
    const Chart chart(tiling, ground.center());
    for (Vec2& corner : corners) corner = chart.point(corner);
    scan(footprint, corners, step_, [&](Vec2 point) { touch(chart.ground(point), found); });
  } else {
    const Vec2 scale = metres_across(tiling, {ground.origin, {1, 1}});
    for (Vec2& corner : corners) corner = {corner.x * scale.x, corner.y * scale.y};
    scan(footprint, corners, step_, [&](Vec2 point) { touch({point.x / scale.x, point.y / scale.y}, found); });
  }
  touch(footprint.corners[0], found);  // It may be all that there is.
  if (const std::optional<double> sea = maker_.terrain().world().sea_level) {
    found.lowest = std::max(found.lowest, *sea);
    found.sure.high = std::max(found.sure.high, *sea);
  }
  return found;
}

std::vector<Footing> stand(std::span<const Building> buildings, const TileMaker& maker, const Progress& progress) {
  // Buildings with one spacing share a patch if their middles share a square of 128 samples.
  struct Job {
    double spacing = kSpacing;
    Index row = 0;
    Index column = 0;
    std::size_t building = 0;

    bool shares_with(const Job& other) const {
      return spacing == other.spacing && row == other.row && column == other.column;
    }
  };
  const Tiling& tiling = maker.tiling();
  const double metres_a_unit = metres_across(tiling, {{}, {1, 1}}).y;
  std::vector<Job> jobs(buildings.size());
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    const Extent ground = extent_of(buildings[i].footprint.corners);
    const double size = length(metres_across(tiling, ground));
    double spacing = kSpacing;
    while (size > spacing * kMostSteps) spacing *= 2;
    const Vec2 square = ground.center() * (metres_a_unit / (spacing * kCells));
    jobs[i] = {spacing, Index(std::floor(square.y)), Index(std::floor(square.x)), i};
  }
  std::ranges::sort(jobs, {}, [](const Job& job) { return std::tie(job.spacing, job.row, job.column, job.building); });
  std::vector<std::span<const Job>> groups;
  for (auto first = jobs.begin(); first != jobs.end();) {
    const auto last = std::find_if(first, jobs.end(), [&](const Job& job) { return !job.shares_with(*first); });
    groups.emplace_back(first, last);
    first = last;
  }

  const Progress quiet{.cancel = progress.cancel, .on_warning = progress.on_warning};
  std::vector<Underfoot> grounds(buildings.size());
  std::atomic<std::size_t> done = 0;
  parallel_for(std::ssize(groups), [&](Index g) {
    std::vector<Vec2> corners;
    for (const Job& job : groups[g]) {
      const Extent ground = ground_between(tiling, buildings[job.building].footprint.corners);
      corners.insert(corners.end(), {ground.origin, ground.origin + ground.size});
    }
    const GroundPatch patch(maker, extent_of(corners), groups[g].front().spacing, quiet);
    for (const Job& job : groups[g]) grounds[job.building] = patch.under(buildings[job.building].footprint);
    progress.report("standing buildings", double(done += groups[g].size()) / double(jobs.size()));
  });
  return footings_on(grounds, buildings);
}

}  // namespace esker::city
