// Fourier synthesis (Voss 1985): waves of random phase, whose amplitudes fall as a power of their frequency.
#include <fmt/format.h>

#include <numeric>

#include "core/fft.h"
#include "core/maths.h"
#include "core/parallel.h"
#include "core/rows.h"
#include "engine/op_type.h"

namespace esker::ops {
namespace {

// Frequencies are in cycles along the world's longer side. A level of the bake is named by the highest that it holds,
// a power of two, and has this many samples to that wave: with fewer, interpolation leaves a grid in the shading.
constexpr Index kSamplesAWave = 4;
constexpr Index kHighestLevel = 1 << 15;
constexpr double kRounding = 1e-9;

Grid grid_of_level(const Extent& world, Index level) {
  const auto along = [&](double side) {
    const auto waves = std::uint64_t(double(level) * (side / world.longer_side()));
    return kSamplesAWave * Index(std::bit_ceil(waves)) + 1;
  };
  return {world, along(world.size.x), along(world.size.y), true};
}

// The first level that holds `frequency`, or `last`.
Index level_for(double frequency, Index last) {
  Index level = 1;
  while (level < last && double(level) < frequency * (1 - kRounding)) level *= 2;
  return level;
}

// Which waves there are, and how large beside each other.
struct Spectrum {
  Extent world;
  Range band;
  double falloff = 0;
  Index last_level = 1;  // The finest that the bake has room for.
  Hash seed = 0;

  Vec2 fundamentals() const { return {world.longer_side() / world.size.x, world.longer_side() / world.size.y}; }
  Index most_across(Index level) const { return Index(double(level) / fundamentals().x); }
  Index most_down(Index level) const { return Index(double(level) / fundamentals().y); }

  double amplitude(Index across, Index down, Index level) const {
    if (across == 0 && down <= 0) return 0;  // These repeat the waves with `down` above zero.
    const double frequency = length(Vec2{double(across) * fundamentals().x, double(down) * fundamentals().y});
    if (frequency > double(level) || frequency < band.low * (1 - kRounding) ||
        frequency > band.high * (1 + kRounding)) {
      return 0;
    }
    // Cut off sharply, the finest waves would show as ripples on a map that is finer than the bake.
    const double fade = maths::smoothstep(2 - 2 * frequency / double(last_level));
    return fade * maths::pow(frequency / std::max(band.low, 1.0), -falloff);
  }

  double power(Index level) const {
    std::vector<double> columns(most_across(level) + 1);
    parallel_for(std::ssize(columns), [&](Index across) {
      double sum = 0;
      for (Index down = 0; down <= most_down(level); ++down) {
        sum += (across > 0 && down > 0 ? 2 : 1) * maths::square(amplitude(across, down, level));
      }
      columns[across] = sum;
    });
    return std::accumulate(columns.begin(), columns.end(), 0.0);
  }

  Raster land(Index level, double scale, double mean) const {
    return sum_of_waves(grid_of_level(world, level), most_across(level), most_down(level),
                        [&](Index across, Index down) {
                          if (across == 0 && down == 0) return std::complex(float(mean), 0.0F);
                          const double size = scale * amplitude(across, down, level);
                          const Vec2 wave = size == 0 ? Vec2{} : maths::direction(unit(mix(seed, across, down))) * size;
                          return std::complex(float(wave.x), float(wave.y));
                        });
  }
};

struct Spectral {
  double amplitude = 800;
  std::optional<double> wavelength;
  double falloff = 2.2;
  double octaves = 16;
  int bake_side = 4097;

  static constexpr auto name = "spectral";
  static constexpr auto summary = "Rolling land that tiles, summed from waves of every direction";
  static constexpr Role role = Role::generator;
  static constexpr Worlds worlds = Worlds::flat;
  static constexpr Hooks hooks{Hook::bake, Hook::prepare, Hook::reach};

  static void describe(Parameters<Spectral>& p) {
    p.rise("amplitude", &Spectral::amplitude, "Height from trough to peak").at_least(0);
    p.length("wavelength", &Spectral::wavelength, "The longest wave; by default half the world's longer side")
        .at_least(1e-3);
    p.number("falloff", &Spectral::falloff, "Amplitudes fall as frequency to this power; higher is smoother")
        .within(0, 8);
    p.number("octaves", &Spectral::octaves, "How many times the wavelength halves, as far as the bake has room")
        .within(1, 32);
    p.integer("bake", &Spectral::bake_side,
              "Samples a side of the finest grid, rounded up to 2^n + 1; an oblong world gets as many in all")
        .within(65, 8193);
  }

  void prepare(const Setting& setting) {
    const Spectrum& spectrum = spectrum_.emplace(spectrum_in(setting.extent, setting.seed));
    check_band(spectrum, setting);

    // Trough and peak are found on one small level, and widened for the power of the waves that it leaves out.
    const Index finest = finest_level(spectrum);
    const Index probe = level_for(std::max(64.0, 4 * spectrum.band.low), finest);
    const Range heights = statistics_of(spectrum.land(probe, 1, 0).view()).range;
    scale_ = amplitude / heights.span() * std::sqrt(spectrum.power(probe) / spectrum.power(finest));
    mean_ = -heights.middle() * scale_;
  }

  Reach reach(const Grid& grid) const {
    const Spectrum spectrum = spectrum_.value_or(spectrum_in(grid.extent, 0));
    const double nyquist = spectrum.world.longer_side() / (2 * std::min(grid.spacing().x, grid.spacing().y));
    return Reach::whole(grid_of_level(spectrum.world, level_for(nyquist, finest_level(spectrum))));
  }

  std::vector<Raster> bake(const Baking& baking) const {
    const Index level = (std::max(baking.grid.columns, baking.grid.rows) - 1) / kSamplesAWave;
    std::vector<Raster> rasters;
    rasters.push_back(spectrum_->land(level, scale_, mean_));
    return rasters;
  }

 private:
  static Index finest_level(const Spectrum& spectrum) { return level_for(spectrum.band.high, spectrum.last_level); }

  Spectrum spectrum_in(const Extent& world, Hash seed) const {
    const double base = wavelength ? world.longer_side() / *wavelength : 2;
    const auto budget = Index(maths::square(std::bit_ceil(std::uint64_t(bake_side - 1))));
    Index last = kHighestLevel;
    while (grid_of_level(world, last).written().samples() > budget) last /= 2;
    return {world, {base, base * maths::pow(2, octaves)}, falloff, last, seed};
  }

  static void check_band(const Spectrum& spectrum, const Setting& setting) {
    const double side = spectrum.world.longer_side();
    if (spectrum.band.high * (1 + kRounding) < 1) {
      setting.fail("wavelength", "with this wavelength, even the last octave's waves are longer than the world",
                   fmt::format("use {:g} m or less, or more octaves", side));
    }
    if (const double most = double(spectrum.last_level) / 2; spectrum.band.low > most * (1 + kRounding)) {
      setting.fail(
          "wavelength", "this wavelength is too short for a bake of the whole world",
          fmt::format("use {:g} m or more, a larger bake, or op = \"noise\"", std::ceil(side / most * 1e3) / 1e3));
    }
  }

  std::optional<Spectrum> spectrum_;
  double scale_ = 0;  // Metres to a unit of the spectrum.
  double mean_ = 0;
};

}  // namespace

OpType spectral() { return op_type<Spectral>(); }

}  // namespace esker::ops
