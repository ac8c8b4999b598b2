#include "globe/lattice.h"

#include "core/parallel.h"
#include "core/scratch.h"
#include "engine/plan.h"
#include "engine/reader.h"

namespace esker::globe {

Raster Lattice::read(const Surface& surface, const Progress& progress) const {
  constexpr Index kWidestRead = 4;  // Past this stride, single columns cost less than the samples between them.
  constexpr Index kColumnsATask = 16;
  if (stride == 1) return surface.read(grid, window, progress);
  Raster samples(window);
  if (stride > kWidestRead) {
    const Plan plan(*surface.node(), grid, progress);
    parallel_for(ceil_div(window.width, kColumnsATask), [&](Index task) {
      progress.check();
      const ReaderScope scope(progress);
      for (Index column = task * kColumnsATask; column < std::min((task + 1) * kColumnsATask, window.width); ++column) {
        const Scratch line({(window.column + column) * stride, window.row, 1, window.height});
        plan.run(line.view());
        for (Index row = 0; row < window.height; ++row) samples(column, row) = line.view()(0, row);
      }
    });
    return samples;
  }
  const auto thin = [&](ConstView band) {
    for (Index row = 0; row < band.height(); ++row) {
      float* kept = &samples(0, band.window.row - window.row + row);
      for (Index column = 0; column < window.width; ++column) kept[column] = band(column * stride, row);
    }
  };
  surface.stream(grid, {window.column * stride, window.row, (window.width - 1) * stride + 1, window.height}, thin,
                 progress);
  return samples;
}

}  // namespace esker::globe
