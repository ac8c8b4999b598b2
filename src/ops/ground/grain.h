// Noise for an op's own use, on any world.
#pragma once

#include "core/scratch.h"
#include "engine/op.h"
#include "ops/noise/fractal.h"

namespace esker::ops {

// Perlin fBm whose first octave is about -1 to 1. Octaves that are too fine for a grid fade out.
class Grain {
 public:
  struct Sizes {
    double wavelength = 1;  // Metres.
    double octaves = 1;
    double persistence = 0.5;
  };

  Grain() = default;
  // Each `purpose` gives another noise.
  Grain(const Setting& setting, std::string_view purpose, const Sizes& sizes)
      : fractal_(noise::Settings{.wavelength = {sizes.wavelength, sizes.wavelength},
                                 .octaves = sizes.octaves,
                                 .persistence = sizes.persistence,
                                 .period = setting.wrap ? std::optional(setting.extent.size) : std::nullopt,
                                 .seed = mix_text(setting.seed, purpose),
                                 .solid = setting.planet.has_value()}) {}

  Scratch over(const Grid& grid, const Window& window) const {
    Scratch values(window);
    fractal_->fill(grid, values.view());
    return values;
  }
  Scratch over(const Block& block) const { return over(block.grid, block.out.window); }
  const noise::Fractal& fractal() const { return *fractal_; }

 private:
  std::optional<noise::Fractal> fractal_;
};

}  // namespace esker::ops
