#include "targets/consumers/weights.h"

#include "core/parallel.h"
#include "targets/journal.h"

namespace esker {

Weights read_weights(std::span<const Material> materials, const Grid& grid, const Window& window,
                     const Progress& progress) {
  const Index count = std::ssize(materials);
  Weights weights{window, count, std::vector<std::uint8_t>(window.samples() * count)};
  // From the top down. What is rounded is the share left uncovered, and weights are its differences, so they sum to
  // full, and a material with no cover gets none.
  Raster uncovered(window, kFullWeight);
  const auto rounded = [](float share) { return int(share + 0.5F); };  // NOLINT(bugprone-incorrect-roundings)
  for (Index m = count - 1; m >= 0; --m) {
    const Raster covers = m == 0 ? Raster(window, 1) : materials[m].cover.read(grid, window, progress);
    parallel_for(window.height, [&](Index r) {
      for (Index c = 0; c < window.width; ++c) {
        const float cover = covers(c, r) > 0 ? std::min(covers(c, r), 1.0F) : 0;  // A void covers nothing.
        const float before = uncovered(c, r);
        uncovered(c, r) = before * (1 - cover);
        weights.bytes[(r * window.width + c) * count + m] = std::uint8_t(rounded(before) - rounded(uncovered(c, r)));
      }
    });
  }
  return weights;
}

Hash weights_key(std::span<const Material> materials, const Grid& grid, const Window& window) {
  Hash key = 0;
  for (const Material& material : materials) key = mix(key, material.cover.key());
  return samples_key(key, grid, window);
}

std::vector<Window> bands_of(const Window& window) {
  constexpr Index kMostSamples = Index(1) << 21;
  const Index rows =
      ceil_div(window.height, std::clamp<Index>(ceil_div(window.samples(), kMostSamples), 1, window.height));
  std::vector<Window> bands;
  for (Index top = 0; top < window.height; top += rows) {
    bands.push_back(overlap(window, {window.column, window.row + top, window.width, rows}));
  }
  return bands;
}

}  // namespace esker
