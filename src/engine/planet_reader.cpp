#include "engine/planet_reader.h"

#include "core/interpolant.h"
#include "core/maths.h"
#include "core/scratch.h"
#include "engine/reader.h"
#include "engine/surface.h"

namespace esker {
namespace {

constexpr Index kSide = 32;                            // Samples along a patch.
constexpr Index kCells = kSide - Interpolant::kApron;  // Those of its cells in which it can interpolate.

struct SharedCache {
  std::shared_ptr<PatchCache> cache;
  static std::size_t bytes() { return 0; }  // It has a budget of its own.
};

}  // namespace

std::shared_ptr<PatchCache> patch_cache_of(BakeCache& bakes) {
  constexpr std::size_t kBudget = std::size_t(128) << 20;  // Bytes.
  const PatchCache::Cost cost = [](const Raster& patch) { return patch.samples().size_bytes(); };
  return bakes.share(0, [&] { return SharedCache{std::make_shared<PatchCache>(kBudget, cost)}; })->cache;
}

PatchCache::Pointer Patches::get(Hash key, const std::function<Raster()>& make) {
  constexpr std::size_t kMostRecent = 1024;
  if (const auto found = recent_.find(key); found != recent_.end()) return found->second;
  if (recent_.size() == kMostRecent) recent_.clear();
  const Progress progress = ReaderScope::nested();
  progress.check();
  return recent_[key] = cache_->get(key, make, progress);
}

Grid planet_lattice(const Ellipsoid& figure, double degrees) {
  constexpr double kFewestRows = 8;
  return Grid::of_planet(figure, 2 * Index(std::clamp(std::round(180 / degrees), kFewestRows, 0x1p50)) + 1);
}

PlanetReader::PlanetReader(const Node& node, const Grid& lattice, PatchCache& cache)
    : node_(&node), lattice_(lattice), key_(mix_grid(node.key, lattice)), patches_(cache) {}

float PlanetReader::at(Vec2 place) {
  const Spot spot = find(place);
  return Interpolant(spot.share)(spot.corner, kSide);
}

float PlanetReader::limited_at(Vec2 place) {
  const auto [corner, share] = find(place);
  const auto [low, high] = std::minmax({corner[0], corner[1], corner[kSide], corner[kSide + 1]});
  return std::min(std::max(Interpolant(share)(corner, kSide), low), high);
}

float PlanetReader::nearest_at(Vec2 place) {
  const auto [corner, share] = find(place);
  return corner[(share.y < 0.5 ? 0 : kSide) + (share.x < 0.5 ? 0 : 1)];
}

float PlanetReader::largest_at(Vec2 place) {
  const float* corner = find(place).corner;
  return std::max({corner[0], corner[1], corner[kSide], corner[kSide + 1]});
}

PlanetReader::Spot PlanetReader::find(Vec2 place) {
  const double row = std::max(lattice_.row_at(place.y), 0.0);
  if (const Index band = Index(row) / kCells; band != band_) {
    band_ = band;
    stride_ = stride_of(band);
    part_ = -1;
  }
  const double column = std::max(lattice_.column_at(place.x), 0.0) / double(stride_);
  if (const Index part = Index(column) / kCells; part != part_) {
    patch_ = patches_.get(mix(key_, band_, part), [&] { return read(band_, part); });
    part_ = part;
  }
  const Index c = Index(column) - part_ * kCells + Interpolant::kBefore;
  const Index r = Index(row) - band_ * kCells + Interpolant::kBefore;
  return {&patch_->view()(c, r), {column - double(Index(column)), row - double(Index(row))}};
}

// Columns from one that is read to the next.
Index PlanetReader::stride_of(Index band) const {
  constexpr double kWidestCell = 0.75;  // As a share of its height.
  const Index first = band * kCells - Interpolant::kBefore;
  const Index nearest_equator = std::clamp(lattice_.rows / 2, first, first + kSide - 1);
  const double shrink = maths::direction_degrees(lattice_.y(nearest_equator)).x;
  Index stride = 1;
  while (2 * double(stride) * shrink <= kWidestCell) stride *= 2;
  return stride;
}

Raster PlanetReader::read(Index band, Index part) {
  if (!plan_) plan_.emplace(*node_, lattice_, ReaderScope::nested());
  const Index first = (part * kCells - Interpolant::kBefore) * stride_;
  const Index rows = std::min(kCells, lattice_.rows - band * kCells) + Interpolant::kApron;
  // Kernels make whole vectors, so a lone column costs as much as kMaxLanes of them.
  const Index together = stride_ <= kMaxLanes ? kSide : 1;
  Raster patch(kSide, rows);
  for (Index start = 0; start < kSide; start += together) {
    const Scratch made(
        {first + start * stride_, band * kCells - Interpolant::kBefore, (together - 1) * stride_ + 1, rows});
    plan_->run(made.view());
    for (Index r = 0; r < rows; ++r) {
      for (Index c = 0; c < together; ++c) patch(start + c, r) = made.view()(c * stride_, r);
    }
  }
  return patch;
}

PlanetInput::PlanetInput(const Setting& setting) {
  if (!setting.planet) return;
  const Surface input = setting.surface_beneath();
  heights_ = input.node();
  error_bound_ = input.error_bound().node();
  cache_ = patch_cache_of(*setting.bakes());
}

PlanetReader PlanetInput::heights(const Grid& grid) const {
  return {*heights_, planet_lattice(*grid.planet, grid.coarsest_spacing()), *cache_};
}

PlanetReader PlanetInput::error_bound(const Grid& grid) const {
  return {*error_bound_, planet_lattice(*grid.planet, grid.coarsest_spacing()), *cache_};
}

}  // namespace esker
