#include "ops/planes/plane.h"

#include <array>
#include <cstring>

#include "core/error.h"
#include "core/rows.h"
#include "hydrology/flat_solvers.h"

namespace esker::erosion {
namespace {

// The Catmull-Rom weights of four samples, at `t` from the second to the third.
struct Cubic {
  explicit Cubic(float t) : Cubic(t, 1 - t) {}
  Cubic(float t, float s)
      : first(-0.5F * t * s * s),
        second(1 + t * t * (1.5F * t - 2.5F)),
        third(1 + s * s * (1.5F * s - 2.5F)),
        fourth(-0.5F * s * t * t) {}

  float first;
  float second;
  float third;
  float fourth;
};

using Four [[gnu::vector_size(4 * sizeof(float))]] = float;

Cell inside(Cell index, Cell count, bool wrap) {
  return wrap ? Cell(floor_mod(index, count)) : std::clamp(index, 0, count - 1);
}

}  // namespace

Plane plane_of(ConstView view, Shape shape) {
  Plane plane(shape);
  shape.each_row([&](Cell y) { std::copy_n(view.row(y), shape.width, &plane[Index(y) * shape.width]); });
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

void refuse_voids(ConstView heights) {
  if (statistics_of(heights).voids > 0) {
    throw InputError("erode cannot run water over voids", R"(import with voids = "fill")");
  }
}

Range range_of(const Plane& plane) {
  const Shape shape = plane.shape();
  return statistics_of({plane.data(), shape.width, {0, 0, shape.width, shape.height}}).range;
}

Plane blurred(const Plane& plane, int passes) {
  return {plane.shape(), hydrology::blurred(plane.shape(), plane, passes)};
}

Plane dilated(const Plane& plane) {
  return per_neighbourhood(plane.shape(), [value = plane.data()](Index i, Around at) {
    float most = value[i];
    at.each_neighbour([&](Cell step, double /*distance*/) { most = greater(most, value[i + step]); });
    return most;
  });
}

Plane steepness_of(Shape shape, const Cells<float>& heights) {
  return per_neighbourhood(shape, [z = heights.data()](Index i, Around at) {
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

Plane halved(const Plane& plane) {
  const Shape from = plane.shape();
  Plane result(from.halved());
  const Cell width = result.shape().width;
  result.shape().each_row([&](Cell y) {
    const float* in = plane.data() + 2 * y * from.width;
    float* out = result.data() + y * width;
    const Around edge = from.around(0, 2 * y);
    const Cell north = edge.north;
    const Cell south = edge.south;
    const Index last = width - 1;
    out[0] = soft(in, 0, edge);
    out[last] = soft(in, 2 * last, from.around(2 * (width - 1), 2 * y));
#pragma omp simd
    for (Index x = 1; x < last; ++x) out[x] = soft(in, 2 * x, {-1, 1, north, south});
  });
  return result;
}

Plane low_pass(const Plane& plane, int halvings) {
  if (halvings <= 0) return blurred(plane);
  return doubled(blurred(low_pass(halved(plane), halvings - 1)));
}

Plane displaced(const Plane& plane, const Plane& east, const Plane& south) {
  constexpr Cell kRun = 128;  // Samples that go through each stage together.
  Plane result(east.shape());
  const Cell columns = result.shape().width;
  const auto displace_run = [&](Cell y, Cell start, Cell count) {
    const auto [width, height, wrap] = plane.shape();
    const Cell shift = columns > width ? 1 : 0;
    const float scale = shift == 1 ? 0.5F : 1;
    // Whole cells are kept apart from the fraction, whose rounding then does not depend on where the plane starts.
    const auto split = [shift, scale](Cell index, float offset, Cell& first) {
      constexpr Cell kBias = 64;  // More than any offset, so that truncation rounds down.
      const float moved = (float(index & shift) + offset) * scale;
      const Cell whole = Cell(moved + kBias) - kBias;
      first = (index >> shift) + whole - 1;
      return moved - float(whole);
    };
    const float* eastward = east.data() + y * columns + start;
    const float* southward = south.data() + y * columns + start;
    std::array<Cell, kRun> left;
    std::array<Cell, kRun> top;
    std::array<float, kRun> across;
    std::array<std::array<float, kRun>, 4> down;
    const auto place = [&](Cell k) {
      across[k] = split(start + k, eastward[k], left[k]);
      const Cubic weights(split(y, southward[k], top[k]));
      down[0][k] = weights.first;
      down[1][k] = weights.second;
      down[2][k] = weights.third;
      down[3][k] = weights.fourth;
    };
#pragma omp simd
    for (Cell k = 0; k < count; ++k) place(k);

    std::array<float, kRun> base;  // Differences from it keep level ground exactly level.
    std::array<float, std::size_t(4) * kRun> sums;
    for (Index k = 0; k < count; ++k) {
      std::array<float, 16> gathered;
      const float* patch = gathered.data();
      Index stride = 4;
      if (left[k] >= 0 && top[k] >= 0 && left[k] + 3 < width && top[k] + 3 < height) [[likely]] {
        patch = plane.data() + top[k] * width + left[k];
        stride = width;
      } else {
        for (Cell n = 0; n < 16; ++n) {
          gathered[n] = plane[inside(top[k] + n / 4, height, wrap) * width + inside(left[k] + n % 4, width, wrap)];
        }
      }
      const float level = base[k] = patch[stride + 1];
      Four sum{};
      for (Index r = 0; r < 4; ++r) {
        Four row;
        std::memcpy(&row, patch + r * stride, sizeof row);
        sum += down[r][k] * (row - level);
      }
      std::memcpy(&sums[4 * k], &sum, sizeof sum);
    }

    float* out = result.data() + y * columns + start;
    const auto blend = [&](Index k) {
      const Cubic weights(across[k]);
      return base[k] + ((weights.first * sums[4 * k] + weights.third * sums[4 * k + 2]) +
                        (weights.second * sums[4 * k + 1] + weights.fourth * sums[4 * k + 3]));
    };
#pragma omp simd
    for (Index k = 0; k < count; ++k) out[k] = blend(k);
  };
  result.shape().each_row([&](Cell y) {
    for (Cell start = 0; start < columns; start += kRun) displace_run(y, start, std::min(kRun, columns - start));
  });
  return result;
}

}  // namespace esker::erosion
