// Samples on square cells, and the small filters that erosion applies to them over and over.
#pragma once

#include "core/raster.h"
#include "hydrology/shape.h"

namespace esker::erosion {

using namespace hydrology;

// Cells that know their shape.
class Plane : public Cells<float> {
 public:
  Plane() = default;
  explicit Plane(Shape shape) : Cells(shape.cells()), shape_(shape) {}
  Plane(Shape shape, float value) : Cells(shape.cells(), value), shape_(shape) {}
  Plane(Shape shape, Cells<float> values) : Cells(std::move(values)), shape_(shape) {}

  const Shape& shape() const { return shape_; }

 private:
  Shape shape_;
};

// From value(cell), and from value(cell, around).
Plane per_cell(Shape shape, auto value) {
  Plane result(shape);
  shape.each_cell([value, out = result.data()](Index i) { out[i] = value(i); });
  return result;
}
Plane per_neighbourhood(Shape shape, auto value) {
  Plane result(shape);
  shape.each_around([value, out = result.data()](Index i, Around around) { out[i] = value(i, around); });
  return result;
}

// The first rows and columns of `view`.
Plane plane_of(ConstView view, Shape shape);
// Over the grid's whole window, so with a wrapped plane's repeated edges.
Raster raster_of(const Plane& plane);

void refuse_voids(ConstView heights);
Range range_of(const Plane& plane);

Plane blurred(const Plane& plane, int passes = 1);
// The largest of each value and its eight neighbours.
Plane dilated(const Plane& plane);
// Rise over one cell.
Plane steepness_of(Shape shape, const Cells<float>& heights);
inline Plane steepness_of(const Plane& plane) { return steepness_of(plane.shape(), plane); }
// Bilinear.
Plane doubled(const Plane& plane);
// Every second sample, blurred.
Plane halved(const Plane& plane);
// Keeps the shapes that cells 2^halvings times as large could show.
Plane low_pass(const Plane& plane, int halvings);

// Bicubic samples of `plane`, each taken (east, south) cells of the result away from its own place. The result has
// the offsets' shape: the plane's own, or that doubled.
Plane displaced(const Plane& plane, const Plane& east, const Plane& south);

}  // namespace esker::erosion
