#include "ops/erode/gullies.h"

#include "core/maths.h"
#include "core/scratch.h"
#include "ops/erode/multigrid.h"
#include "ops/planes/hardness.h"

namespace esker::erosion {
namespace {

using maths::square;

constexpr int kWettingSteps = 4;
constexpr int kCarvingSteps = 11;
constexpr int kRestoringBlurs = 5;
// Setting out looks 7 samples; water looks 1 a step, and 1 more for its shares; carving looks 2 a step.
static_assert(7 + (kWettingSteps + 1) + 2 * kCarvingSteps + kRestoringBlurs <= kGullyHalo);

// The drop over one cell along the way down, which is small on the floor of a channel. It must look along the
// diagonals too, or a diagonal channel reads as a row of pits and is carved into stitches.
inline float descent(const float* z, Index i, Around at) {
  const auto along = [&](Cell one_way, Cell other_way) {
    return square(positive(z[i] - lesser(z[i + one_way], z[i + other_way])));
  };
  return std::sqrt((along(at.west, at.east) + along(at.north, at.south)) / 2 +
                   (along(at.north + at.west, at.south + at.east) + along(at.north + at.east, at.south + at.west)) / 4);
}

// Heights are in cells here, so a drop is a slope.
struct Hillsides {
  Plane heights;
  Plane dry_slope;  // Where no water gathers.
  Plane strength;
};

Hillsides set_out(const Landscape& landscape, int level, const Window& window, const Plane& parent,
                  const Plane& hardness) {
  // Carving draws a channel to the nearest row or column, so a warp of under half a cell would leave it straight.
  // The first doublings of a survey have the widest cells, and must move it least.
  const float warp = (level < 3 ? 0.8F : 1.6F) * lesser(landscape.strength, 1);  // Cells, as are the next two.
  const double warp_wavelength = level < 3 ? 8 : 13;
  constexpr double kGrain = 3.7;
  constexpr float kBumpHeight = 0.4F;  // Rises across one cell.
  constexpr float kDrySteepening = 1.25F;
  constexpr float kContrast = 0.2F;
  constexpr float kNoGullySlope = 0.14F;
  constexpr float kFullGullySlope = 0.45F;
  constexpr float kNoWarpSlope = 0.08F;
  constexpr float kFullWarpSlope = 0.25F;
  constexpr float kChannelShare = 0.6F;
  const Shape shape = parent.shape().doubled();
  Plane east = landscape.noise(level, window, warp_wavelength, Purpose::warp_east, level);
  Plane south = landscape.noise(level, window, warp_wavelength, Purpose::warp_south, level);
  const Plane bumps = landscape.noise(level, window, kGrain, Purpose::bumps, level);
  const Plane rock = landscape.noise(level, window, kGrain, Purpose::rock, level);
  const Plane own = doubled(
      per_neighbourhood(parent.shape(), [z = parent.data()](Index i, Around at) { return descent(z, i, at) / 2; }));
  const Plane nearby = blurred(own, 3);

  Hillsides sides{.dry_slope = Plane(shape), .strength = Plane(shape)};
  const Plane softness = hardness.empty() ? Plane(shape, 0.5F) : doubled(hardness);
  shape.each_cell([e = east.data(), s = south.data(), nearby = nearby.data(), strength = sides.strength.data(),
                   hard = softness.data(), vigour = landscape.strength, warp](Index i) {
    strength[i] = ramp(nearby[i], kNoGullySlope, kFullGullySlope) * vigour / hardness_factor(hard[i]);
    const float cells = warp * ramp(nearby[i], kNoWarpSlope, kFullWarpSlope);  // Rivers and plains stay where they are.
    e[i] = between(e[i], -1, 1) * cells;
    s[i] = between(s[i], -1, 1) * cells;
  });
  if (landscape.has_sea) {
    const Plane above_sea = doubled(parent);
    shape.each_cell(
        [e = east.data(), s = south.data(), strength = sides.strength.data(), z = above_sea.data()](Index i) {
          const float dry = ramp(z[i], 1, 4);
          e[i] *= dry;
          s[i] *= dry;
          strength[i] *= dry;
        });
  }
  sides.heights = displaced(parent, east, south);
  shape.each_cell([z = sides.heights.data(), dry = sides.dry_slope.data(), strength = sides.strength.data(),
                   own = own.data(), nearby = nearby.data(), bump = bumps.data(), rock = rock.data()](Index i) {
    const float hillside = ramp(own[i], kChannelShare * nearby[i], nearby[i] + 1e-6F);  // 0 in channels.
    z[i] += kBumpHeight * own[i] * hillside * lesser(strength[i], 1.5F) * bump[i];
    dry[i] = kDrySteepening * (1 + kContrast * rock[i]) * (own[i] + hillside * positive(nearby[i] - own[i]));
  });
  return sides;
}

// The fourth power of a drop, and next to nothing for a rise. Integers order positive floats, and clamp faster.
inline float weight_of(float drop) {
  const std::int32_t held = std::min(std::max(std::bit_cast<std::int32_t>(drop), std::bit_cast<std::int32_t>(1e-7F)),
                                     std::bit_cast<std::int32_t>(1e5F));
  return square(square(std::bit_cast<float>(held)));
}

// Moves water one cell downhill, shared among lower neighbours by weight. It takes rows from north to south.
class Runoff {
 public:
  explicit Runoff(Index width) : rows_({0, 0, width, kRows}) { fill(rows_.view(), 0); }

  // Sends on the water of `count` cells of a row, and of one more at each end. That completes the row before, whose
  // new area goes to `done`; it is right from the third row on.
  void pass_on(const float* z, const float* area, Index stride, Index count, float* done) const {
    float* const rows = rows_.view().data + 1;
    const Index apart = rows_.view().stride;
    const auto row = [rows, apart](Row which, Index c) -> float& { return rows[which * apart + c]; };
    const auto send = [=](Index c) {
      const auto side = [=](Index step) { return weight_of(z[c] - z[c + step]); };
      const auto corner = [=](Index step) { return side(step) / 4; };  // A longer step, so a gentler slope.
      const float west = side(-1);
      const float east = side(1);
      const float north = side(-stride);
      const float south = side(stride);
      const float north_west = corner(-stride - 1);
      const float north_east = corner(-stride + 1);
      const float south_west = corner(stride - 1);
      const float south_east = corner(stride + 1);
      const float total = ((west + east) + (north + south)) + ((north_west + north_east) + (south_west + south_east));
      const float sent = area[c] / (1e-18F + total);
      row(kWest, c) = west * sent;
      row(kEast, c) = east * sent;
      row(kNorth, c) = north * sent;
      row(kSouth, c) = south * sent;
      row(kNorthWest, c) = north_west * sent;
      row(kNorthEast, c) = north_east * sent;
      row(kSouthWest, c) = south_west * sent;
      row(kSouthEast, c) = south_east * sent;
    };
#pragma omp simd
    for (Index c = -1; c < count + 1; ++c) send(c);
#pragma omp simd
    for (Index c = 0; c < count; ++c) {
      done[c] = row(kThisRow, c) + (row(kNorth, c) + (row(kNorthWest, c + 1) + row(kNorthEast, c - 1)));
      row(kThisRow, c) = row(kNextRow, c) + (row(kWest, c + 1) + row(kEast, c - 1));
      row(kNextRow, c) = 1 + (row(kSouth, c) + (row(kSouthWest, c + 1) + row(kSouthEast, c - 1)));
    }
  }

 private:
  // What a row sends each way, and what two rows have received so far.
  enum Row { kWest, kEast, kNorth, kSouth, kNorthWest, kNorthEast, kSouthWest, kSouthEast, kThisRow, kNextRow, kRows };

  Scratch rows_;
};

// One explicit step toward a slope that is gentler where more water runs, for `count` cells of a row. Pits silt up by
// creeping faster.
void carve(const Hillsides& sides, const Plane& heights, const Plane& areas, float talus, Index first, Index count,
           Plane& result) {
  constexpr float kRate = 0.25F;  // Both for each square root of the area in cells.
  constexpr float kFlattening = 0.12F;
  constexpr float kRegrowth = 0.3F;  // How fast ground that is too gentle rises, against how fast steep ground falls.
  constexpr float kCreep = 0.12F;    // Shares of a 3 x 3 blur.
  constexpr float kPitCreep = 0.42F;
  const auto carved = [z = heights.data(), area = areas.data(), dry = sides.dry_slope.data(),
                       strength = sides.strength.data(), width = heights.shape().width, talus](Index i) {
    const Around at{-1, 1, -width, width};
    const float power = std::sqrt(area[i]);
    const float rate = kRate * strength[i];
    const float slope = descent(z, i, at);
    const float excess = slope - lesser(greater(talus, dry[i] * 0.8F), dry[i] / (1 + kFlattening * (power - 1)));
    const float cut = excess * pick(excess > 0, power, kRegrowth) * rate / (1 + rate * power);
    return z[i] + pick(slope > 0, kCreep, kPitCreep) * (soft(z, i, at) - z[i]) - cut;
  };
  float* const out = result.data();
#pragma omp simd
  for (Index i = first; i < first + count; ++i) out[i] = carved(i);
}

// Right within `wanted`, a window of the plane. Each step covers only what later ones read.
Plane carved_heights(const Hillsides& sides, float talus, const Window& wanted) {
  const Shape shape = sides.heights.shape();
  const auto copied = [&] { return per_cell(shape, [z = sides.heights.data()](Index i) { return z[i]; }); };
  Plane heights = copied();
  Plane next = copied();
  Plane area(shape, 1);
  const Runoff runoff(shape.width);
  for (int step = -kWettingSteps; step < kCarvingSteps; ++step) {
    const Index margin = 2 * (kCarvingSteps - 1) - (step < 0 ? step : 2 * step);
    const Window part = wanted.grown({margin, margin});
    run_rows_widest(
        [&](Cell y) {
          const Index first = Index(y) * shape.width + part.column;
          const Index before = first - shape.width;
          runoff.pass_on(&heights[first], &area[first], shape.width, part.width, &area[before]);
          if (step >= 0 && y > part.row) carve(sides, heights, area, talus, before, part.width, next);
        },
        Cell(part.row - 1), Cell(part.end_row() + 1));
    if (step >= 0) std::swap(heights, next);
  }
  return heights;
}

// How far a smooth summit may stand above the samples of a patch, or with `sign` -1, a pit lie below them. It is 0
// unless the ground bends that way at every sample, as it does not behind a rim (Colella & Sekora 2008).
float dome(ConstView z, float sign) {
  float least = HUGE_VALF;
  for (Index r = 0; r < z.height(); ++r) {
    for (Index c = 0; c < z.width(); ++c) {
      const float across = sign * ((z(c, r) - z(c - 1, r)) + (z(c, r) - z(c + 1, r)));
      const float down = sign * ((z(c, r) - z(c, r - 1)) + (z(c, r) - z(c, r + 1)));
      least = lesser(least, positive(across) + positive(down));
    }
  }
  return least / 4;
}

// Holds each sample between the lowest and highest of the parent's that it is interpolated from. Cubics overshoot at a
// rim, and so does putting back what the gullies below it took.
void hold_within(ConstView parent, View out) {
  const auto taps = [](Index fine) { return std::pair{floor_div(fine - 2, 2), floor_div(fine + 3, 2)}; };
  const Index west = taps(out.window.column).first;
  const Index count = taps(out.window.end_column() - 1).second - west + 1;
  std::vector<float> lows(count);
  std::vector<float> highs(count);
  for (Index r = 0; r < out.height(); ++r) {
    const auto [north, south] = taps(out.window.row + r);
    const ConstView near = parent.crop({west, north, count, south - north + 1});
    for (Index c = 0; c < count; ++c) {
      const float middle = near(c, near.height() - 2);
      lows[c] = lesser(lesser(near(c, 0), near(c, 1)), lesser(middle, near(c, near.height() - 1)));
      highs[c] = greater(greater(near(c, 0), near(c, 1)), greater(middle, near(c, near.height() - 1)));
    }
    for (Index c = 0; c < out.width(); ++c) {
      const Index first = taps(out.window.column + c).first - west;
      const Index last = taps(out.window.column + c).second - west;
      const float low = lesser(lesser(lows[first], lows[first + 1]), lesser(lows[last - 1], lows[last]));
      const float high = greater(greater(highs[first], highs[first + 1]), greater(highs[last - 1], highs[last]));
      const ConstView patch = near.crop({west + first, north, last - first + 1, near.height()});
      if (out(c, r) > high) out(c, r) = lesser(out(c, r), high + dome(patch, 1));
      if (out(c, r) < low) out(c, r) = greater(out(c, r), low - dome(patch, -1));
    }
  }
}

}  // namespace

void carve_gullies(const Landscape& landscape, int level, const Block& block, ConstView hardness) {
  refuse_voids(block.input);
  const Window from = block.input.window;
  const Shape parent_shape{Cell(from.width), Cell(from.height)};
  const Shape shape = parent_shape.doubled();
  const Window window{2 * from.column, 2 * from.row, shape.width, shape.height};
  const auto metres = float(block.grid.coarsest_spacing());
  const auto base = float(landscape.base);
  Plane parent = plane_of(block.input, parent_shape);
  parent_shape.each_cell([z = parent.data(), base, metres](Index i) { z[i] = (z[i] - base) / metres; });
  const Hillsides sides =
      set_out(landscape, level, window, parent, hardness.data != nullptr ? plane_of(hardness, parent_shape) : Plane());

  const Window out{block.out.window.column - window.column, block.out.window.row - window.row, block.out.width(),
                   block.out.height()};
  const Plane heights = carved_heights(sides, float(landscape.talus), out.grown({kRestoringBlurs, kRestoringBlurs}));

  // The broad part of the loss is put back, so that the result agrees with its parent.
  const Plane loss = blurred(
      per_cell(shape, [before = sides.heights.data(), z = heights.data()](Index i) { return before[i] - z[i]; }),
      kRestoringBlurs);
  const Index corner = out.row * shape.width + out.column;
  block.generate([&](Index c, Index r) {
    const Index i = corner + r * shape.width + c;
    const float before = sides.heights[i];
    const float after = heights[i] + loss[i];
    // The sea bed is only enlarged, and no gully is cut below the shore.
    return base +
           metres * (landscape.has_sea ? before + ramp(before, 0, 1) * (greater(after, before / 2) - before) : after);
  });
  if (landscape.keeps_range) hold_within(block.input, block.out);
}

}  // namespace esker::erosion
