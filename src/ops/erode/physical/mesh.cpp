#include "ops/erode/physical/mesh.h"

#include "core/executor.h"
#include "ops/erode/physical/patch.h"
#include "ops/planes/faces.h"

namespace esker::erosion::physical {
namespace {

// A running mean along rows, written turned on its side.
Plane boxed_and_turned(const Plane& plane, Cell half) {
  const Shape shape = plane.shape();
  Plane turned(Shape{shape.height, shape.width, shape.wrap});
  const auto at = [shape](Cell x) {
    return shape.wrap ? Cell(floor_mod(x, shape.width)) : std::clamp(x, 0, shape.width - 1);
  };
  // Rows go side by side, so that no sum waits for the last and each write fills a line of the cache.
  constexpr Cell kTogether = 16;
  for (Cell y = 0; y < shape.height; y += kTogether) {
    const Cell count = std::min(kTogether, shape.height - y);
    const float* rows = plane.data() + Index(y) * shape.width;
    std::array<double, kTogether> sums{};
    for (Cell x = -half; x < half; ++x) {
      const float* entering = rows + at(x);
      for (Index k = 0; k < count; ++k) sums[k] += entering[k * shape.width];
    }
    for (Cell x = 0; x < shape.width; ++x) {
      const float* entering = rows + at(x + half);
      const float* leaving = rows + at(x - half);
      float* means = turned.data() + Index(x) * shape.height + y;
      for (Index k = 0; k < count; ++k) {
        const double sum = sums[k] + entering[k * shape.width];
        means[k] = float(sum / (2 * half + 1));
        sums[k] = sum - leaving[k * shape.width];
      }
    }
  }
  return turned;
}

Plane boxed_twice(const Plane& plane, Cell half) {
  return boxed_and_turned(boxed_and_turned(boxed_and_turned(boxed_and_turned(plane, half), half), half), half);
}

}  // namespace

Mesh::Mesh(const Lattice& lattice, const Window& window)
    : lattice_(lattice), shape_{Cell(window.width), Cell(window.height), lattice.first.wrap}, windows_{window} {
  if (!lattice.is_planet) return;
  shape_ = cube_.emplace(*lattice.cube_at(0)).shape();
  windows_.resize(cube_sphere::kFaces);
  for (int face = 0; face < cube_sphere::kFaces; ++face) windows_[face] = cube_->cube().face(face);
}

Site Mesh::site_of(Cell i) const {
  return cube_ ? cube_->site_of(i) : Site{windows_[0].column + i % shape_.width, windows_[0].row + i / shape_.width};
}

bool Mesh::is_wall(Cell i) const { return cube_ && (cube_->is_spare(i) || cube_->cube().from_corner(site_of(i)) <= 1); }

Plane Mesh::collect(const std::function<Plane(const Window&)>& make) const {
  if (!cube_) return {shape_, make(windows_[0])};
  Plane all(shape_);
  parallel_for(std::ssize(windows_), [&](Index face) {
    std::ranges::copy(make(windows_[face]).values(), all.data() + face * windows_[face].samples());
  });
  return all;
}

Plane Mesh::part_of(const Plane& plane, const Window& window) const {
  if (!cube_ || plane.empty()) return cropped(plane, windows_[0], window);
  Plane part(shape_of(window));
  for (const Sheet& sheet : cube_->cube().sheets(window)) {
    const int face = cube_->cube().face_at(sheet.home(sheet.part).column);
    const ConstView kept{plane.data() + face * windows_[face].samples(), shape_.width, windows_[face]};
    unfold(kept, sheet.home, view_of(part, window).crop(sheet.part));
  }
  return part;
}

Plane Mesh::filtered(const Plane& plane, Index reach, const std::function<Plane(const Plane&)>& filter) const {
  if (!cube_) return filter(plane);
  const Index halo = std::min(reach, cube_->cube().side - 1);
  return collect([&](const Window& face) {
    const Executor alone;
    const ExecutorScope scope(alone);
    const Window wide = face.grown({halo, halo});
    return cropped(filter(part_of(plane, wide)), wide, face);
  });
}

Plane Mesh::blurred(const Plane& plane, int passes) const {
  return filtered(plane, passes, [passes](const Plane& part) { return erosion::blurred(part, passes); });
}

Plane Mesh::smoothed(const Plane& plane, float radius) const {
  const auto half = Cell(greater(radius, 1));
  return filtered(plane, 2 * Index(half), [half](const Plane& part) { return boxed_twice(part, half); });
}

Plane Mesh::steepness_of(const Plane& plane) const {
  return filtered(plane, 1, [](const Plane& part) { return erosion::steepness_of(part); });
}

Plane Mesh::draws(Purpose purpose, int variant) const {
  return collect([&](const Window& window) { return lattice_.draws(0, window, purpose, variant); });
}

Plane Mesh::grain(Purpose purpose, int blurs) const {
  return collect([&](const Window& window) { return lattice_.grain(0, window, purpose, blurs); });
}

Plane Mesh::broad_grain(Purpose purpose, Cell radius) const {
  Plane noise = collect([&](const Window& window) {
    const Window wide = window.grown({2 * Index(radius), 2 * Index(radius)});
    return cropped(boxed_twice(lattice_.draws(0, wide, purpose, radius), radius), wide, window);
  });
  shape_.each_cell(
      [value = noise.data(), gain = 5.2F * float(2 * radius + 1)](Index i) { value[i] = gain * (value[i] - 0.5F); });
  return noise;
}

}  // namespace esker::erosion::physical
