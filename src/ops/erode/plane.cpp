#include "ops/erode/plane.h"

#include <array>

#include "core/rows.h"

namespace esker::erosion {
namespace {

// Catmull-Rom weights.
std::array<float, 4> cubic(float t) {
  const float s = 1 - t;
  return {-0.5F * t * s * s, 1 + t * t * (1.5F * t - 2.5F), 1 + s * s * (1.5F * s - 2.5F), -0.5F * s * t * t};
}

Cell inside(Cell index, Cell count, bool wrap) {
  return wrap ? Cell(floor_mod(index, count)) : std::clamp(index, 0, count - 1);
}

Plane halved(const Plane& plane) {
  const Shape from = plane.shape();
  Plane result(from.halved());
  const Cell width = result.shape().width;
  result.shape().each_row([&](Cell y) {
    for (Cell x = 0; x < width; ++x) {
      result[y * width + x] = soft(plane.data(), 2 * (y * from.width + x), from.around(2 * x, 2 * y));
    }
  });
  return result;
}

}  // namespace

Plane plane_of(ConstView view, Shape shape) {
  Plane plane(shape);
  copy(view, {plane.data(), shape.width, {0, 0, shape.width, shape.height}});
  return plane;
}

Raster raster_of(const Plane& plane) {
  const auto [width, height, wrap] = plane.shape();
  Raster raster(width + (wrap ? 1 : 0), height + (wrap ? 1 : 0));
  for (Index r = 0; r < raster.height(); ++r) {
    std::copy_n(plane.data() + r % height * width, width, &raster(0, r));
    if (wrap) raster(width, r) = raster(0, r);
  }
  return raster;
}

Range range_of(const Plane& plane) {
  const Shape shape = plane.shape();
  return statistics_of({plane.data(), shape.width, {0, 0, shape.width, shape.height}}).range;
}

Plane blurred(const Plane& plane, int passes) {
  Plane once = per_neighbourhood(plane.shape(), [z = plane.data()](Index i, Around at) { return soft(z, i, at); });
  return passes > 1 ? blurred(once, passes - 1) : std::move(once);
}

Plane steepness_of(const Plane& plane) {
  return per_neighbourhood(plane.shape(), [z = plane.data()](Index i, Around at) {
    const float across = z[i + at.east] - z[i + at.west];
    const float down = z[i + at.south] - z[i + at.north];
    return std::sqrt(across * across + down * down) / 2;
  });
}

Plane doubled(const Plane& plane) {
  const Shape from = plane.shape();
  Plane result(from.doubled());
  result.shape().each_row([&](Cell y) {
    const float* upper = plane.data() + y / 2 * from.width;
    const float* lower = y % 2 == 0 ? upper : upper + from.around(0, y / 2).south;
    float* out = result.data() + y * result.shape().width;
    const Index last = from.width - 1;
#pragma omp simd
    for (Index x = 0; x < last; ++x) {
      out[2 * x] = (upper[x] + lower[x]) / 2;
      out[2 * x + 1] = ((upper[x] + lower[x]) + (upper[x + 1] + lower[x + 1])) / 4;
    }
    out[2 * last] = (upper[last] + lower[last]) / 2;
    if (from.wrap) out[2 * last + 1] = (out[2 * last] + out[0]) / 2;
  });
  return result;
}

Plane low_pass(const Plane& plane, int halvings) {
  if (halvings <= 0) return blurred(plane);
  return doubled(blurred(low_pass(halved(plane), halvings - 1)));
}

Plane displaced(const Plane& plane, const Plane& east, const Plane& south) {
  const auto [width, height, wrap] = plane.shape();
  Plane result(east.shape());
  const Cell shift = result.shape().width > width ? 1 : 0;
  const float scale = shift == 1 ? 0.5F : 1;
  // Whole cells are kept apart from the fraction, whose rounding then does not depend on where the plane starts.
  const auto split = [&](Cell index, float offset) {
    constexpr Cell kBias = 64;  // More than any offset, so that truncation rounds down.
    const float moved = (float(index & shift) + offset) * scale;
    const Cell whole = Cell(moved + kBias) - kBias;
    return std::pair((index >> shift) + whole - 1, cubic(moved - float(whole)));
  };
  result.shape().each_row([&, width = width, height = height, wrap = wrap](Cell y) {
    for (Cell x = 0, i = y * result.shape().width; x < result.shape().width; ++x, ++i) {
      const auto [left, across] = split(x, east[i]);
      const auto [top, down] = split(y, south[i]);
      std::array<float, 16> gathered;
      const float* patch = gathered.data();
      Index stride = 4;
      if (left >= 0 && top >= 0 && left + 3 < width && top + 3 < height) {
        patch = plane.data() + top * width + left;
        stride = width;
      } else {
        for (Cell k = 0; k < 16; ++k) {
          gathered[k] = plane[inside(top + k / 4, height, wrap) * width + inside(left + k % 4, width, wrap)];
        }
      }
      const float base = patch[stride + 1];  // Differences keep level ground exactly level.
      std::array<float, 4> column{};
      for (Index r = 0; r < 4; ++r) {
        for (Index c = 0; c < 4; ++c) column[c] += down[r] * (patch[r * stride + c] - base);
      }
      result[i] =
          base + ((across[0] * column[0] + across[2] * column[2]) + (across[1] * column[1] + across[3] * column[3]));
    }
  });
  return result;
}

}  // namespace esker::erosion
