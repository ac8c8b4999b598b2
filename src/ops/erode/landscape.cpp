#include "ops/erode/landscape.h"

#include "core/scratch.h"
#include "ops/noise/fractal.h"

namespace esker::erosion {

Plane Landscape::noise(int level, const Window& window, double wavelength_in_cells, Purpose purpose,
                       int variant) const {
  const Grid on = grid(level);
  noise::Settings settings{.type = noise::Type::smooth,
                           .wavelength = on.spacing() * wavelength_in_cells,
                           .antialias = false,
                           .seed = mix(seed, int(purpose), variant)};
  if (on.wrap) {
    settings.period = on.extent.size;
  } else {
    settings.rotation = 12 + 66 * unit(settings.seed);  // Off the grid's axes.
  }
  const noise::Fractal fractal(settings);

  constexpr Index kRows = 64;
  Plane plane({Cell(window.width), Cell(window.height), on.wrap && window == on.written()});
  const View out{plane.data(), window.width, window};
  parallel_for(ceil_div(window.height, kRows), [&](Index part) {
    const Scratch strip(overlap(window, {window.column, window.row + part * kRows, window.width, kRows}));
    fractal.fill(on, strip.view());
    copy(strip.view(), out.crop(strip.view().window));
  });
  return plane;
}

}  // namespace esker::erosion
