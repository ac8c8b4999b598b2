// Moves samples from one grid to another.
#pragma once

#include <functional>

#include "core/grid.h"
#include "core/raster.h"

namespace esker {

// What lies past the edges of a source.
enum class Edges {
  open,       // More samples.
  continued,  // The source turned about its edge, which keeps both height and slope.
  periodic,   // The source again.
};

// The weight of a sample `distance` cells away, zero from kKernelRadius on. The curve passes through the samples, and
// has continuous slope and curvature, so enlarged ground shows neither terraces nor creases.
inline constexpr Index kKernelRadius = 3;
double interpolation_kernel(double distance);

// Enlarges by interpolating, and reduces by averaging. Where positions and spacing agree, samples pass unchanged.
// If `to` wraps, so does the result.
struct Resampler {
  Grid from;
  Grid to;
  Edges edges = Edges::open;

  // The samples of `from` that make `window` of `to`.
  Window source_window(const Window& window) const;

  // `source` gives views of parts of source_window(out.window); each need last only until the next call.
  void apply(const std::function<ConstView(const Window&)>& source, View out) const;
  void apply(ConstView source, View out) const {
    apply([&](const Window& part) { return source.crop(part); }, out);
  }
};

}  // namespace esker
