#include "engine/sampler.h"

#include <fmt/format.h>

#include "core/parallel.h"
#include "engine/parameters.h"
#include "engine/reader.h"

namespace esker {
namespace {

constexpr Index kRim = 3;              // A block's samples along a side, less its cells.
constexpr Index kSmallBlockSide = 32;  // Samples.
constexpr Index kBudget = Index(32) << 20;
constexpr double kFarthestIndex = 0x1p40;

// A layer that looks far costs as much for a small block as for a large one.
Index block_side_for(const Plan& plan, const Grid& grid) {
  constexpr Index kUsualSide = 256;
  const Index side = plan.block_side(grid.whole());
  return side <= kUsualSide ? kSmallBlockSide : std::min<Index>(side / 2, 512);
}

std::pair<Index, double> split(double place, double slack) {
  const double whole = std::floor(place);
  const double share = place - whole;
  if (1 - share <= slack) return {Index(whole) + 1, 0};
  return {Index(whole), share <= slack ? 0 : share};
}

}  // namespace

Spot Spot::at(Vec2 place, double slack) {
  const auto [column, east] = split(place.x, slack);
  const auto [row, south] = split(place.y, slack);
  const bool diagonal = east > 0 && south > 0 && std::abs(east - south) <= slack;
  return {column, row, east, diagonal ? east : south};
}

Facet Spot::facet() const {
  if (east > south) return {{{column, row, 1 - east}, {column + 1, row + 1, south}, {column + 1, row, east - south}}};
  return {{{column, row, 1 - south}, {column, row + 1, south - east}, {column + 1, row + 1, east}}};
}

double blend(ConstView samples, const Facet& facet) {
  double sum = -0.0;  // Adding to this keeps a zero's sign.
  for (const auto& [column, row, weight] : facet) {
    if (weight > 0) sum += weight * sample_at(samples, column, row);
  }
  return sum;
}

Sampler::Sampler(Surface surface, const Grid& grid, const Progress& progress)
    : surface_(std::move(surface)),
      grid_(grid),
      plan_(*surface_.node(), grid, progress),
      block_cells_(block_side_for(plan_, grid) - kRim),
      shards_(kBudget / (block_window(0, 0).samples() * sizeof(float) * kWays)) {}

double Sampler::slack(Vec2 point) const {
  const auto& [origin, size] = grid_.extent;
  const Vec2 spacing = grid_.spacing();
  return 0x1p-50 * std::max((std::abs(point.x) + std::abs(origin.x) + size.x) / spacing.x,
                            (std::abs(point.y) + std::abs(origin.y) + size.y) / spacing.y);
}

std::optional<Spot> Sampler::find(Vec2 point) const {
  const Vec2 place{grid_.column_at(point.x), grid_.row_at(point.y)};
  if (!(std::abs(place.x) < kFarthestIndex && std::abs(place.y) < kFarthestIndex)) return {};
  if (std::max(std::abs(point.x), std::abs(point.y)) > kFarthest) return {};
  Spot spot = Spot::at(place, slack(point));
  const auto within = [](Index first, double share, Index count) { return first >= 0 && first + (share > 0) < count; };
  if ((bounded() || grid_.planet) && !within(spot.row, spot.south, grid_.rows)) return {};
  if (bounded() && !within(spot.column, spot.east, grid_.columns)) return {};
  if (grid_.planet && !within(spot.column, spot.east, grid_.columns)) {
    spot.column = floor_mod(spot.column, grid_.columns - 1);
  }
  return spot;
}

Spot Sampler::locate(Vec2 point, std::optional<Index> number) const {
  if (const std::optional<Spot> spot = find(point)) return *spot;
  const std::string name = number ? fmt::format("point {}, ({}, {}),", *number, point.x, point.y)
                                  : fmt::format("the point ({}, {})", point.x, point.y);
  if (!std::isfinite(point.x) || !std::isfinite(point.y)) throw InputError(name + " is not finite");
  if (grid_.planet && std::abs(point.y) > 90) {
    throw InputError(name + " is past a pole", "give the longitude, then a latitude from -90 to 90");
  }
  if (!bounded()) throw InputError(fmt::format("{} is too far: the limits are {:g} m and 2^40 cells", name, kFarthest));
  const auto& [origin, size] = grid_.extent;
  const Blame& blame = *surface_.node()->bounded;
  throw InputError(blame.where,
                   fmt::format("{} is outside the world, and {} is made for the world only", name, blame.label),
                   fmt::format("keep x from {} to {} and y from {} to {}, or enlarge the world", origin.x,
                               origin.x + size.x, origin.y, origin.y + size.y));
}

Window Sampler::block_window(Index column, Index row) const {
  return {column - floor_mod(column, block_cells_) - 1, row - floor_mod(row, block_cells_) - 1, block_cells_ + kRim,
          block_cells_ + kRim};
}

Sampler::Shard& Sampler::shard_for(const Window& window) const {
  return shards_[mix(Hash(0), window.column, window.row) % shards_.size()];
}

Raster Sampler::read(const Window& window, const Progress& progress) const {
  progress.check();
  const ReaderScope scope(progress);
  Raster samples(window);
  plan_.run(samples.view());
  return samples;
}

Sampler::BlockPointer Sampler::kept_block(Index column, Index row) const {
  const Window window = block_window(column, row);
  return shard_for(window).blocks.find({window.column, window.row});
}

Sampler::BlockPointer Sampler::block(Index column, Index row, const Progress& progress) const {
  const Window window = block_window(column, row);
  const auto make = [&] {
    Block made{read(window, progress)};
    for (const float sample : made.samples.samples()) {
      if (!std::isnan(sample)) made.range.include({sample, sample});
    }
    return made;
  };
  return shard_for(window).blocks.get({window.column, window.row}, make, progress);
}

void Sampler::visit(Index count, const std::function<Vec2(Index)>& point,
                    const std::function<void(Index, const Spot&, ConstView)>& use, const Progress& progress) const {
  std::vector<std::array<Index, 3>> order(count);  // A block's row and column, and a point in it.
  for (Index i = 0; i < count; ++i) {
    const Spot spot = locate(point(i), i);
    order[i] = {floor_div(spot.row, block_cells_), floor_div(spot.column, block_cells_), i};
  }
  std::sort(order.begin(), order.end());
  const auto starts_group = [&](Index i) {
    return i == 0 || i == count || order[i][0] != order[i - 1][0] || order[i][1] != order[i - 1][1];
  };

  // A few points, as a vehicle's wheels are, will be back. Among many, a lone one is not worth its block.
  constexpr Index kFew = 256;
  constexpr Index kWorthABlock = 4;
  const bool frugal = count > kFew && block_cells_ + kRim == kSmallBlockSide;
  const auto visit_group = [&](Index first, Index end) {
    const Index row = order[first][0] * block_cells_;
    const Index column = order[first][1] * block_cells_;
    const BlockPointer whole =
        frugal && end - first < kWorthABlock ? kept_block(column, row) : block(column, row, progress);
    for (Index k = first; k < end; ++k) {
      const Index i = order[k][2];
      const Spot spot = locate(point(i), i);
      const Raster own = whole ? Raster() : read({spot.column - 1, spot.row - 1, 1 + kRim, 1 + kRim}, progress);
      use(i, spot, (whole ? whole->samples : own).view());
    }
  };

  // A task takes the groups that start in its share of the points.
  constexpr Index kShare = 64;
  const Index tasks = ceil_div(count, kShare);
  std::atomic<Index> done = 0;
  parallel_for(tasks, [&](Index task) {
    for (Index first = task * kShare; first < std::min(count, (task + 1) * kShare); ++first) {
      if (!starts_group(first)) continue;
      Index end = first + 1;
      while (!starts_group(end)) ++end;
      visit_group(first, end);
    }
    if (const Index now = ++done; now % kShare == 0 || now == tasks) {
      progress.report("sampling", double(now) / double(tasks));
    }
  });
}

}  // namespace esker
