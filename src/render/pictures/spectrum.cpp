#include "render/pictures/spectrum.h"

#include <bit>

#include "core/fft.h"
#include "core/maths.h"

namespace esker {
namespace {

constexpr Index kMostSamples = 512;  // A side.
constexpr int kBandsAnOctave = 3;

// Removes the mean and applies a Hann window, scaled to keep the variance. Without it, the jump from one edge to the
// other would swamp the fine detail.
void taper(Raster& land) {
  const Index side = land.width();
  std::vector<double> hann(side);
  for (Index i = 0; i < side; ++i) hann[i] = (1 - maths::direction((double(i) + 0.5) / double(side)).x) / 2;
  const auto each = [&](auto visit) {
    for (Index r = 0; r < side; ++r) {
      for (Index c = 0; c < side; ++c) visit(land(c, r), hann[c] * hann[r]);
    }
  };
  double sum = 0;
  double weights = 0;
  double squares = 0;
  each([&](float height, double weight) {
    sum += weight * height;
    weights += weight;
    squares += weight * weight;
  });
  each([&](float& height, double weight) { height = float((height - sum / weights) * weight / std::sqrt(squares)); });
}

}  // namespace

std::vector<SpectrumBand> power_spectrum(const Surface& surface, const Grid& world, const Window& window,
                                         const Progress& progress) {
  const Extent shown = world.extent_of(window);
  const double step = std::max(world.coarsest_spacing(), shown.shorter_side() / kMostSamples);
  const Grid grid = Grid::with_spacing(world.extent, {step, step}, world.wrap);
  const auto side = Index(shown.shorter_side() / step);
  if (side < 8) return {};
  Raster land = surface.read(grid,
                             {std::llround(grid.column_at(shown.center().x)) - side / 2,
                              std::llround(grid.row_at(shown.center().y)) - side / 2, side, side},
                             progress);
  const Statistics heights = statistics_of(land.view());
  if (heights.voids > 0 || heights.range.span() == 0) return {};
  taper(land);

  // The samples stand in for wave amplitudes, so their sum is their Fourier transform: one part at a time.
  const auto cells = Index(2 * std::bit_ceil(std::uint64_t(side)));
  const auto transform = [&](std::complex<float> turn) {
    return sum_of_waves({{}, cells + 1, cells + 1}, side - 1, side - 1,
                        [&](Index c, Index r) { return r < 0 ? 0.0F : turn * land(c, r); });
  };
  const Raster real = transform({1, 0});
  const Raster imaginary = transform({0, -1});

  struct Band {
    double log_frequency = 0;
    double density = 0;
    double count = 0;
  };
  const Vec2 spacing = grid.spacing();
  const double lowest = 1.5 / (double(side) * step);  // Longer waves are blurred by the window.
  const double highest = 0.5 / step;
  std::vector<Band> bands(std::size_t(kBandsAnOctave * std::log2(highest / lowest)) + 1);
  for (Index r = 0; r < cells; ++r) {
    for (Index c = 0; c < cells / 2; ++c) {
      const double frequency =
          length(Vec2{double(c) / spacing.x, double(std::min(r, cells - r)) / spacing.y}) / double(cells);
      if (frequency < lowest || frequency >= highest) continue;
      Band& band = bands[std::size_t(kBandsAnOctave * std::log2(frequency / lowest))];
      band.log_frequency += std::log(frequency);
      band.density +=
          (maths::square<double>(real(c, r)) + maths::square<double>(imaginary(c, r))) * spacing.x * spacing.y;
      ++band.count;
    }
  }
  std::vector<SpectrumBand> spectrum;
  for (const Band& band : bands) {
    if (band.density > 0) spectrum.push_back({std::exp(-band.log_frequency / band.count), band.density / band.count});
  }
  return spectrum;
}

}  // namespace esker
