// How much of each material shows, as engines store it.
#pragma once

#include "engine/terrain.h"

namespace esker {

inline constexpr int kFullWeight = 255;

// A byte for each material at each sample. They sum to kFullWeight, and each is within 1 of its exact value: the
// material's cover, times what every later one leaves uncovered.
struct Weights {
  Window window;
  Index materials = 0;
  std::vector<std::uint8_t> bytes;

  // Columns and rows count from the window's corner.
  std::span<const std::uint8_t> at(Index column, Index row) const {
    return std::span(bytes).subspan((row * window.width + column) * materials, materials);
  }
};

Weights read_weights(std::span<const Material> materials, const Grid& grid, const Window& window,
                     const Progress& progress = {});

// A hash of all that those weights depend on.
Hash weights_key(std::span<const Material> materials, const Grid& grid, const Window& window);

// `window` in bands of whole rows, north first, each small enough to hold.
std::vector<Window> bands_of(const Window& window);

}  // namespace esker
