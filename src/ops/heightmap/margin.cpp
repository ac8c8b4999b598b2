#include "ops/heightmap/margin.h"

#include <array>
#include <mutex>

#include "core/maths.h"
#include "core/resample.h"
#include "engine/extended_survey.h"
#include "ops/heightmap/ground_mask.h"
#include "ops/heightmap/repairs.h"

namespace esker::ops {
namespace {

class LazyMask {
 public:
  explicit LazyMask(std::function<GroundMask()> make) : make_(std::move(make)) {}

  const GroundMask& get() const {
    const std::scoped_lock lock(mutex_);
    if (!mask_) mask_ = make_();
    return *mask_;
  }

 private:
  std::function<GroundMask()> make_;
  mutable std::mutex mutex_;
  mutable std::optional<GroundMask> mask_;
};

class MaskReader final : public HeightmapReader {
 public:
  MaskReader(HeightmapInfo info, std::function<GroundMask()> make) : info_(std::move(info)), mask_(std::move(make)) {}

  const HeightmapInfo& info() const override { return info_; }
  void read(View out) const override { mask_.get().read(out); }

 private:
  HeightmapInfo info_;
  LazyMask mask_;
};

Grid grid_of(const HeightmapInfo& info) { return {info.extent.value_or(Extent{}), info.columns, info.rows}; }

// A projected file's grid reaches past its edges.
GroundMask mask_of(const Laid& ground) {
  const Grid grid = grid_of(ground.heights->info());
  return {grid.columns, grid.rows, [&](View band) {
            ground.heights->read(band);
            if (!ground.cover) return;
            Raster covered(band.window);
            ground.cover(grid, covered.view());
            for (Index r = 0; r < band.height(); ++r) {
              for (Index c = 0; c < band.width(); ++c) band(c, r) *= covered(c, r);
            }
          }};
}

}  // namespace

std::shared_ptr<const HeightmapReader> ground_of(const Source& source, std::shared_ptr<const HeightmapReader> repaired,
                                                 std::optional<double> sea) {
  return std::make_shared<MaskReader>(
      source.unfilled->info(), [file = source.unfilled, repaired = std::move(repaired), sea] {
        const auto is_ground = [&](View band) {
          file->read(band);
          Raster filled;
          for (Index r = 0; r < band.height(); ++r) {
            for (Index c = 0; c < band.width(); ++c) {
              const bool valid = std::isfinite(band(c, r));
              if (!valid && sea && filled.samples().empty()) {
                filled = Raster(band.window);
                repaired->read(filled.view());
              }
              band(c, r) = valid || (sea && filled(c, r) < *sea) ? 1 : 0;
            }
          }
        };
        return GroundMask(file->info().columns, file->info().rows, is_ground).with_holes_filled();
      });
}

// The file's ground, among voids that reach as far as the feather.
class Margin::Grown final : public HeightmapReader {
 public:
  Grown(const Laid& file, const Laid& ground, double feather)
      : file_(file.heights), own_(grid_of(file_->info())), mask_([ground] { return mask_of(ground); }) {
    const Vec2 cell = own_.spacing();
    const auto cells = [&](double side) { return Index(std::ceil(feather / side)) + 2 * kKernelRadius; };
    added_ = {cells(cell.x), cells(cell.y)};
    const Vec2 added{double(added_[0]) * cell.x, double(added_[1]) * cell.y};
    info_ = {own_.columns + 2 * added_[0], own_.rows + 2 * added_[1],
             Extent{own_.extent.origin - added, own_.extent.size + added * 2}, file_->info().crs};
  }

  const HeightmapInfo& info() const override { return info_; }
  const Grid& own() const { return own_; }
  const GroundMask& mask() const { return mask_.get(); }

  void read(View out) const override {
    out.window.column -= added_[0];
    out.window.row -= added_[1];
    Raster ground(out.window);
    mask().read(ground.view());
    const Window part = overlap(out.window, own_.whole());
    if (!part.empty()) file_->read(out.crop(part));
    for (Index r = 0; r < out.height(); ++r) {
      for (Index c = 0; c < out.width(); ++c) {
        if (ground(c, r) == 0) out(c, r) = kVoid;
      }
    }
  }

 private:
  std::shared_ptr<const HeightmapReader> file_;
  Grid own_;
  LazyMask mask_;
  std::array<Index, 2> added_{};  // Columns and rows, on each side.
  HeightmapInfo info_;
};

Margin::Margin(const Laid& file, const Laid& ground, double feather, const std::string& name)
    : grown_(std::make_shared<const Grown>(file, ground, feather)),
      heights_(with_voids_filled(grown_, name)),
      feather_(feather) {}

// Distances are exact at knots on a fixed lattice, and interpolated between them.
void Margin::cover(const Block& block) const {
  constexpr double kKnots = 32;  // Across the feather. The first step is all at full strength.
  const GroundMask& mask = grown_->mask();
  const Grid& own = grown_->own();
  const Vec2 cell = own.spacing();
  const double step = feather_ / kKnots;
  const Vec2 last{double(own.columns - 1), double(own.rows - 1)};
  struct Square {
    Vec2 knot{HUGE_VAL, HUGE_VAL};
    std::array<double, 4> distances{};
  };
  std::vector<Square> squares(block.width());  // The last that each column was in.
  block.generate([&](Index c, Index r) -> double {
    const Vec2 place{own.column_at(block.x(c)), own.row_at(block.y(r))};
    if (mask.holds(place)) return 1;
    const double beyond =
        std::max(std::max(-place.x, place.x - last.x) * cell.x, std::max(-place.y, place.y - last.y) * cell.y);
    if (beyond >= feather_ || step < 1e-9) return 0;
    const Vec2 steps{place.x * cell.x / step, place.y * cell.y / step};
    const Vec2 knot{std::floor(steps.x), std::floor(steps.y)};
    Square& square = squares[c];
    if (square.knot != knot && c > 0 && squares[c - 1].knot == knot) square = squares[c - 1];
    for (std::size_t k = 0; k < 4 && square.knot != knot; ++k) {
      const Vec2 corner = (knot + Vec2{k % 2 == 0 ? 0.0 : 1.0, k < 2 ? 0.0 : 1.0}) * step;
      square.distances[k] = mask.distance({corner.x / cell.x, corner.y / cell.y}, cell, feather_ + 2 * step);
    }
    square.knot = knot;
    const auto along = [&](std::size_t k) {
      return square.distances[k] + (square.distances[k + 1] - square.distances[k]) * (steps.x - knot.x);
    };
    const double distance = along(0) + (along(2) - along(0)) * (steps.y - knot.y);
    return std::min<double>(maths::smoothstep((feather_ - distance) / (feather_ - step)), kBesideSurvey);
  });
}

}  // namespace esker::ops
