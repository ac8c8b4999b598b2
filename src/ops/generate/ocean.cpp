// Wind waves summed by Fourier transform (Tessendorf 2001), from a measured spectrum, so heights are true metres.
#include <fmt/format.h>

#include <array>
#include <atomic>

#include "core/fft.h"
#include "core/maths.h"
#include "core/parallel.h"
#include "engine/op_type.h"

namespace esker::ops {
namespace {

using Wave = std::complex<float>;

constexpr double kGravity = 9.81;
constexpr double kTurn = 2 * maths::kPi;
// A level of the bake holds waves of up to that many cycles along the patch's longer side, a power of two.
constexpr Index kSamplesAWave = 4;

// JONSWAP (Hasselmann et al. 1973), limited by depth as in the TMA spectrum (Bouws et al. 1985).
class Spectrum {
 public:
  // The waves of one length, in all directions.
  struct Band {
    double frequency = 0;  // Radians a second.
    double density = 0;    // Variance of height, for each unit of wave number.
  };

  Spectrum(double wind, double fetch, std::optional<double> depth) : depth_(depth) {
    constexpr double kFullyDeveloped = 2e4;
    const double reach = std::min(kGravity * fetch / maths::square(wind), kFullyDeveloped);
    alpha_ = 0.076 * maths::pow(reach, -0.22);
    peak_ = 7 * maths::kPi * kGravity / wind * maths::pow(reach, -0.33);
  }

  // Eckart's approximation, which is exact in deep water.
  double peak_wavelength() const {
    const double deep = maths::square(peak_) / kGravity;
    return kTurn / deep * std::sqrt(shoaling(deep));
  }

  Band band(double number) const {
    const double shoal = shoaling(number);
    const double frequency = std::sqrt(kGravity * number * shoal);
    const double ratio = frequency / peak_;
    if (ratio < 0.4) return {frequency, 0};  // Under 1e-18 of the peak.
    const double nearness = std::min(maths::square((ratio - 1) / (ratio < 1 ? 0.07 : 0.09)) / 2, 50.0);
    const double shape = maths::pow(3.3, maths::exp(-nearness)) * maths::exp(-1.25 / maths::square(ratio * ratio));
    // Kitaigorodskii's factor times the group speed is tanh^2(k d) omega / 2 k, which leaves this of g^2 / omega^5.
    return {frequency, alpha_ * shape / (2 * number * number * number)};
  }

  // The share of a band in each radian, at `angle` from the wind (Donelan, Hamilton & Hui 1985).
  double spreading(double frequency, double angle) const {
    const double ratio = frequency / peak_;
    double beta = 1.24;
    if (ratio > 0.56 && ratio < 1.6) {
      beta = ratio < 0.95 ? 2.61 * maths::pow(ratio, 1.3) : 2.28 * maths::pow(ratio, -1.3);
    }
    return beta / 2 * (1 - maths::square(maths::tanh(beta * angle))) / maths::tanh(beta * maths::kPi);
  }

 private:
  double shoaling(double number) const { return depth_ ? maths::tanh(number * *depth_) : 1; }

  std::optional<double> depth_;
  double alpha_ = 0;
  double peak_ = 0;  // Radians a second.
};

// The rectangle that repeats.
struct Patch {
  Vec2 size;

  double side() const { return std::max(size.x, size.y); }
  Index most_across(Index level) const { return Index(double(level) * (size.x / side())); }
  Index most_down(Index level) const { return Index(double(level) * (size.y / side())); }
  // Radians a metre.
  double highest_number(Index level) const { return kTurn * double(level) / side(); }
  Vec2 wave_vector(Index across, Index down) const {
    return {kTurn * double(across) / size.x, -kTurn * double(down) / size.y};
  }
  Grid grid(Index level) const {
    const auto along = [](Index waves) { return kSamplesAWave * Index(std::bit_ceil(std::uint64_t(waves))) + 1; };
    return {{{}, size}, along(most_across(level)), along(most_down(level)), true};
  }
};

struct Ocean {
  double wind = 20;
  double direction = 20;
  double fetch = 300e3;
  std::optional<double> depth;
  double time = 0;
  std::optional<double> loop;
  double choppiness = 1;
  std::optional<double> patch;
  int bake_side = 2049;

  static constexpr auto name = "ocean";
  static constexpr auto summary = "Wind waves at their true heights, with fields for displacement, normals and foam";
  static constexpr Role role = Role::generator;
  static constexpr Worlds worlds = Worlds::flat;
  static constexpr Hooks hooks{Hook::bake, Hook::prepare, Hook::reach, Hook::bounds, Hook::outputs};
  static constexpr std::array outputs{"displacement_x", "displacement_y", "normal_x", "normal_y", "normal_z", "foam"};

  static std::optional<Range> bounds(std::size_t output) {
    return output == outputs.size() ? std::optional(Range{0, 1}) : std::nullopt;  // Foam.
  }

  static void describe(Parameters<Ocean>& p) {
    p.number("wind", &Ocean::wind, "Its speed 10 m above the water").within(0.5, 100).in_unit("m/s");
    p.angle("direction", &Ocean::direction, "Where the wind blows to, anticlockwise from east").within(-360, 360);
    p.length("fetch", &Ocean::fetch, "Open water upwind; more gives longer, higher waves until the sea is fully grown")
        .at_least(1);
    p.length("depth", &Ocean::depth, "Of the water, which slows and lowers long waves; by default it is deep")
        .within(0.01, 1e5);
    p.number("time", &Ocean::time, "The moment shown, in seconds").within(-1e9, 1e9).in_unit("s");
    p.number("loop", &Ocean::loop, "Rounds each wave's period so that the sea repeats after this long")
        .within(0.01, 1e6)
        .in_unit("s");
    p.number("choppiness", &Ocean::choppiness,
             "Scales the sideways displacement, and so the foam; the heights themselves are not displaced")
        .within(0, 4);
    p.length("patch", &Ocean::patch,
             "Side of the square that repeats; by default the world's, kept within 6 to 48 peak wavelengths")
        .within(0.01, 1e7);
    p.integer("bake", &Ocean::bake_side, "Samples a side of the patch's finest grid, rounded up to 2^n + 1")
        .within(65, 4097);
  }

  void prepare(const Setting& setting) {
    seed_ = setting.seed;
    const Patch& tile = patch_.emplace(patch_in(setting.extent, setting.wrap));
    const double peak = spectrum().peak_wavelength();
    if (std::min(tile.size.x, tile.size.y) < 2 * peak) {
      setting.warn(
          fmt::format("the ocean's patch is too small for its waves of {:.3g} m, so their heights are not "
                      "true; use a larger {}, or less wind or fetch",
                      peak, setting.wrap ? "world and patch" : "patch"));
    } else if (tile.side() / double(last_level()) > peak / 4) {
      setting.warn(
          fmt::format("the ocean's bake is too coarse for its waves of {:.3g} m, so they come out too low; "
                      "use a smaller patch or a larger bake",
                      peak));
    }
  }

  Reach reach(const Grid& grid) const {
    const Patch tile = patch_.value_or(patch_in(grid.extent, grid.wrap));
    const double nyquist = tile.side() / (2 * std::min(grid.spacing().x, grid.spacing().y));
    Index level = 1;
    while (level < last_level() && double(level) < nyquist * (1 - 1e-9)) level *= 2;
    return Reach::whole(tile.grid(level));
  }

  std::vector<Raster> bake(const Baking& baking) const {
    const Index level = (std::max(baking.grid.columns, baking.grid.rows) - 1) / kSamplesAWave;
    const Index most_across = patch_->most_across(level);
    const Index most_down = patch_->most_down(level);
    const Index column_length = 2 * most_down + 1;
    std::vector<Wave> waves((most_across + 1) * column_length);
    const Spectrum sea = spectrum();
    parallel_for(most_across + 1, [&](Index across) {
      baking.progress.check();
      for (Index down = across == 0 ? 1 : -most_down; down <= most_down; ++down) {
        waves[across * column_length + most_down + down] = wave(sea, across, down, level);
      }
    });

    // Each sum is of the waves times gain(wave vector), moved on a quarter turn if `turned`.
    struct Sum {
      bool turned;
      std::function<double(Vec2)> gain;
    };
    const std::array<Sum, 8> wanted{{
        {false, [](Vec2) { return 1; }},
        {true, [&](Vec2 k) { return choppiness * k.x / length(k); }},
        {true, [&](Vec2 k) { return choppiness * k.y / length(k); }},
        // The slopes of the heights, then those of the displacement.
        {true, [](Vec2 k) { return k.x; }},
        {true, [](Vec2 k) { return k.y; }},
        {false, [&](Vec2 k) { return -choppiness * k.x * k.x / length(k); }},
        {false, [&](Vec2 k) { return -choppiness * k.y * k.y / length(k); }},
        {false, [&](Vec2 k) { return -choppiness * k.x * k.y / length(k); }},
    }};
    std::vector<Raster> sums(wanted.size());
    std::atomic<int> begun = 0;
    parallel_for(std::ssize(wanted), [&](Index i) {  // Side by side, since clearing each one's memory takes one thread.
      baking.progress.report("summing waves", begun++ / double(wanted.size()));
      const Sum& sum = wanted[i];
      sums[i] = sum_of_waves(baking.grid, most_across, most_down, [&](Index across, Index down) {
        const Wave each = waves[across * column_length + most_down + down];
        if (each == Wave()) return each;
        return (sum.turned ? Wave(-each.imag(), each.real()) : each) *
               float(sum.gain(patch_->wave_vector(across, down)));
      });
    });
    slopes_to_normals_and_foam(std::span(sums).last<5>(), unseen_variance(sea, level));
    sums.pop_back();
    return sums;
  }

 private:
  Spectrum spectrum() const { return {wind, fetch, depth}; }
  Index last_level() const { return Index(std::bit_ceil(std::uint64_t(bake_side - 1))) / kSamplesAWave; }

  Patch patch_in(const Extent& world, bool wrap) const {
    const double peak = spectrum().peak_wavelength();
    const double side = patch.value_or(std::clamp(world.longer_side(), 6 * peak, 48 * peak));
    const auto snapped = [&](double whole) { return wrap ? whole / std::max(std::round(whole / side), 1.0) : side; };
    return {{snapped(world.size.x), snapped(world.size.y)}};
  }

  // Cut off sharply, the finest waves would show as ripples on a map that is finer than the bake.
  double fade(double number) const { return maths::smoothstep(2 - 2 * number / patch_->highest_number(last_level())); }

  // The cycles that a wave has gone through by `time`.
  double cycles(double frequency) const {
    if (!loop) return frequency / kTurn * time;
    const double laps = time / *loop;
    return std::max(std::round(frequency / kTurn * *loop), 1.0) * (laps - std::floor(laps));
  }

  // The two waves that run along this wave vector and against it. Only their phases are random, so every seed gives
  // the spectrum's own variance.
  Wave wave(const Spectrum& sea, Index across, Index down, Index level) const {
    const Vec2 k = patch_->wave_vector(across, down);
    const double number = length(k);
    if (number > patch_->highest_number(level)) return {};
    const auto [frequency, density] = sea.band(number);
    if (density == 0) return {};
    const Vec2 downwind = maths::direction_degrees(direction);
    const double angle = std::abs(maths::atan2(cross(downwind, k), dot(downwind, k)));
    const double variance = density / number * (kTurn / patch_->size.x) * (kTurn / patch_->size.y);
    const auto running = [&, frequency = frequency](int sense, double from_wind) {
      return maths::direction(unit(mix(seed_, sense * across, sense * down)) - sense * cycles(frequency)) *
             std::sqrt(2 * variance * sea.spreading(frequency, from_wind));
    };
    const Vec2 both = (running(1, angle) + running(-1, maths::kPi - angle)) * fade(number);
    return {float(both.x), float(both.y)};
  }

  // What the waves finer than this level would add to the variance of the Jacobian.
  double unseen_variance(const Spectrum& sea, Index level) const {
    double sum = 0;
    for (Index ring = level; ring < last_level(); ++ring) {
      const double number = patch_->highest_number(2 * ring + 1) / 2;
      sum += maths::square(choppiness * number * fade(number)) * sea.band(number).density;
    }
    return sum * patch_->highest_number(1);
  }

  // Works in place, so that a bake never holds more than one raster beyond those that it returns. Foam is a soft step
  // in the Jacobian. A coarse level widens the step by the waves that it lacks, and so has as much foam as a fine one.
  static void slopes_to_normals_and_foam(std::span<Raster, 5> rasters, double unseen) {
    constexpr double kBreaking = 0.8;     // The Jacobian at which foam is 0.5.
    constexpr double kSoftness = 0.04;    // The step's standard deviation.
    constexpr double kStepWidth = 4.472;  // A smoothstep's width, in standard deviations.
    constexpr double kFolded = 0.01;      // Where crests fold over, normals still point up.
    const double width = kStepWidth * std::sqrt(maths::square(kSoftness) + unseen);
    parallel_for(rasters[0].height(), [&](Index r) {
      for (Index c = 0; c < rasters[0].width(); ++c) {
        const Vec2 slope{rasters[0](c, r), rasters[1](c, r)};
        const Vec2 stretch{1.0 + rasters[2](c, r), 1.0 + rasters[3](c, r)};
        const double shear = rasters[4](c, r);
        const double jacobian = stretch.x * stretch.y - shear * shear;
        const Vec2 lean{shear * slope.y - stretch.y * slope.x, shear * slope.x - stretch.x * slope.y};
        const double up = std::max(jacobian, kFolded);
        const double scale = 1 / std::sqrt(dot(lean, lean) + up * up);
        rasters[0](c, r) = float(lean.x * scale);
        rasters[1](c, r) = float(lean.y * scale);
        rasters[2](c, r) = float(up * scale);
        rasters[3](c, r) = float(maths::smoothstep(0.5 + (kBreaking - jacobian) / width));
      }
    });
  }

  std::optional<Patch> patch_;
  Hash seed_ = 0;
};

}  // namespace

OpType ocean() { return op_type<Ocean>(); }

}  // namespace esker::ops
