// The true surface lies within half a step of each stored sample. So each place takes the widest blur that keeps within
// that bound all round it: a wide one on a gentle slope, and none at a peak or a cliff.
#include <array>

#include "ops/heightmap/repairs.h"
#include "ops/heightmap/tiles.h"

namespace esker::ops {
namespace {

constexpr Index kTileSide = 512;
constexpr std::size_t kCacheBytes = 64 << 20;
constexpr std::array<Index, 6> kRadii{1, 2, 4, 8, 16, 32};  // Of the boxes that make each blur.
constexpr std::array<std::size_t, 12> kIroning{3, 3, 2, 2, 2, 1, 1, 1, 0, 0, 0, 0};  // Indices of kRadii.
constexpr Index kHalo = [] {
  Index reach = 5 * kRadii.back();
  for (const std::size_t pass : kIroning) reach += kRadii[pass];
  return reach;
}();
// A blur is refused where, on average, it oversteps the bound by this share of a step.
constexpr float kMostOverstep = 0.012F;
constexpr float kMostFinestOverstep = 0.16F;
constexpr Index kFloorRadius = 80;
constexpr Index kFloorBlur = 16;

// Sums over a square, of as much of it as is there.
Raster box_sums(const Raster& in, Index radius) {
  const Index width = in.width();
  Raster out(in.window());
  std::vector<double> columns(width);
  std::vector<double> running(width + 1);
  for (Index r = -radius; r < in.height(); ++r) {
    if (r + radius < in.height()) {
      for (Index c = 0; c < width; ++c) columns[c] += in(c, r + radius);
    }
    if (r > radius) {
      for (Index c = 0; c < width; ++c) columns[c] -= in(c, r - radius - 1);
    }
    if (r < 0) continue;
    for (Index c = 0; c < width; ++c) running[c + 1] = running[c] + columns[c];
    for (Index c = 0; c < width; ++c) {
      out(c, r) = float(running[std::min(c + radius + 1, width)] - running[std::max<Index>(c - radius, 0)]);
    }
  }
  return out;
}

// Means over a square, of the samples at which `valid` is 1; 0 at the others.
class BoxMean {
 public:
  BoxMean(const Raster& valid, Index radius) : valid_(valid), radius_(radius), counts_(box_sums(valid, radius)) {}

  // `in` is 0 at voids.
  Raster operator()(const Raster& in) const {
    Raster out = box_sums(in, radius_);
    for (std::size_t i = 0; i < out.samples().size(); ++i) {
      out.samples()[i] *= valid_.samples()[i] / std::max(counts_.samples()[i], 1.0F);
    }
    return out;
  }

 private:
  const Raster& valid_;
  Index radius_;
  Raster counts_;
};

// The lowest within kFloorRadius, each way, by spans that triple.
Raster lowest_near(Raster in) {
  Raster out(in.window());
  for (Index reached = 0; reached < kFloorRadius; reached = 3 * reached + 1) {
    const Index jump = 2 * reached + 1;
    const Index span = std::min(jump, kFloorRadius - reached);
    for (Index r = 0; r < in.height(); ++r) {
      for (Index c = 0; c < in.width(); ++c) {
        out(c, r) =
            std::min({in(std::max<Index>(c - span, 0), r), in(c, r), in(std::min(c + span, in.width() - 1), r)});
      }
    }
    for (Index r = 0; r < in.height(); ++r) {
      const Index above = std::max<Index>(r - span, 0);
      const Index below = std::min(r + span, in.height() - 1);
      for (Index c = 0; c < in.width(); ++c) in(c, r) = std::min({out(c, above), out(c, r), out(c, below)});
    }
  }
  return in;
}

// Moves `shifts` by `share` of the way to `target`, or to the bound if that is nearer.
void approach(const Raster& target, const Raster& share, const Raster& codes, Raster& shifts) {
  for (std::size_t i = 0; i < codes.samples().size(); ++i) {
    float& shift = shifts.samples()[i];
    shift += share.samples()[i] * (std::clamp(target.samples()[i] - codes.samples()[i], -0.5F, 0.5F) - shift);
  }
}

// How far to move each sample, in steps. `codes` is 0 at voids.
Raster shifts_of(const Raster& codes, const Raster& valid) {
  const std::span<const float> stored = codes.samples();
  Raster shifts(codes.window());
  Raster work(codes.window());
  std::vector<BoxMean> means;
  std::vector<Raster> trusts;
  for (const Index radius : kRadii) {
    const BoxMean& mean = means.emplace_back(valid, radius);
    // Blurring what was lost and adding it back (Tukey's twicing) keeps curvature.
    Raster blurred = mean(mean(codes));
    const Raster again = mean(mean(blurred));
    for (std::size_t i = 0; i < stored.size(); ++i) blurred.samples()[i] += blurred.samples()[i] - again.samples()[i];
    for (std::size_t i = 0; i < stored.size(); ++i) {
      work.samples()[i] = std::max(std::abs(blurred.samples()[i] - stored[i]) - 0.5F, 0.0F);
    }
    const float most = radius == 1 ? kMostFinestOverstep : kMostOverstep;
    const Raster& finer = trusts.empty() ? valid : trusts.back();
    Raster trust = radius <= 2 ? mean(mean(work)) : mean(work);  // A narrow blur rings beside a cliff.
    for (std::size_t i = 0; i < stored.size(); ++i) {
      trust.samples()[i] = std::clamp(1 - trust.samples()[i] / most, 0.0F, finer.samples()[i]);
    }
    approach(blurred, trust, codes, shifts);
    trusts.push_back(std::move(trust));
  }
  // The bound leaves a ghost of each contour that a blur overstepped. Narrower blurs, bounded in turn, iron it out,
  // each only where one twice as wide was trusted.
  for (const std::size_t pass : kIroning) {
    for (std::size_t i = 0; i < stored.size(); ++i) work.samples()[i] = stored[i] + shifts.samples()[i];
    approach(means[pass](work), trusts[pass + 1], codes, shifts);
  }
  return shifts;
}

// Ground with nothing lower anywhere near is a sea or a lake, and stays level up to its shore.
void hold_floors(const Raster& codes, const Raster& valid, Raster& shifts) {
  Raster floors = codes;
  const std::size_t count = floors.samples().size();
  for (std::size_t i = 0; i < count; ++i) {
    if (valid.samples()[i] == 0) floors.samples()[i] = std::numeric_limits<float>::max();
  }
  floors = lowest_near(std::move(floors));
  for (std::size_t i = 0; i < count; ++i) floors.samples()[i] *= valid.samples()[i];
  floors = BoxMean(valid, kFloorBlur)(floors);
  for (std::size_t i = 0; i < count; ++i) {
    constexpr float kRounding = 1.0F / 64;
    shifts.samples()[i] *= std::clamp(2 * (codes.samples()[i] - floors.samples()[i] - kRounding), 0.0F, 1.0F);
  }
}

class StepSmoother final : public HeightmapReader {
 public:
  explicit StepSmoother(std::shared_ptr<const HeightmapReader> file)
      : file_(std::move(file)), info_(file_->info()), step_(std::abs(*info_.step)) {
    info_.step.reset();
  }

  const HeightmapInfo& info() const override { return info_; }

  void read(View out) const override {
    const auto make = [this](const Window& tile) { return smoothed(tile); };
    for_each_tile(whole(), kTileSide, out.window, [&](const Window& tile) { copy_tile(tiles_, tile, make, out); });
  }

 private:
  Window whole() const { return {0, 0, info_.columns, info_.rows}; }

  Raster smoothed(const Window& tile) const {
    Raster heights(overlap(tile.grown({kHalo, kHalo}), whole()));
    file_->read(heights.view());
    Raster codes(heights.window());  // Counted from the first valid sample, which keeps them small.
    Raster valid(heights.window());
    std::optional<double> first;
    for (std::size_t i = 0; i < heights.samples().size(); ++i) {
      const float height = heights.samples()[i];
      if (!std::isfinite(height)) continue;
      if (!first) first = height;
      codes.samples()[i] = float((height - *first) / step_);
      valid.samples()[i] = 1;
    }
    Raster shifts = shifts_of(codes, valid);
    hold_floors(codes, valid, shifts);
    for (std::size_t i = 0; i < heights.samples().size(); ++i) {
      float& height = heights.samples()[i];
      const auto moved = float(height + shifts.samples()[i] * step_);
      // Rounding must not carry it past the bound.
      height = std::abs(double(moved) - height) > step_ / 2 ? std::nextafter(moved, height) : moved;
    }
    Raster result(tile);
    copy(heights.view().crop(tile), result.view());
    return result;
  }

  std::shared_ptr<const HeightmapReader> file_;
  HeightmapInfo info_;
  double step_;
  mutable BakeCache tiles_{kCacheBytes};
};

}  // namespace

std::shared_ptr<HeightmapReader> with_steps_smoothed(std::shared_ptr<HeightmapReader> file) {
  if (file->info().step.value_or(0) == 0) return file;
  return std::make_shared<StepSmoother>(std::move(file));
}

}  // namespace esker::ops
