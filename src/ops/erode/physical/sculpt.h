// Shapes the ground between a patch's rivers. Neighbouring tiles agree only nearly, and need do no more.
#pragma once

#include "ops/erode/physical/valley_floors.h"

namespace esker::erosion::physical {

// A stream's power is the root of its area in cells. It shares that with its banks, or it would cut a slot one cell
// wide.
Plane roots_of(const Shape& shape, const Cells<float>& area, const Outlets& outlets);
Plane shared_with_banks(const Plane& roots);

// The drainage area in square kilometres by which a cell's slope is set. Most of a cell is taken off, so that ridges
// stand as high as the finer levels will need.
inline float acting_area(float root, float cell) { return greater(root * root - 0.9F, 0.1F) * cell * cell * 1e-6F; }

// Metres by which a float can tell that ground of about these heights falls from one cell to the next.
float least_drop(const Plane& heights, float cell);

// Roughens the free cells, then pulls them toward their resting slopes, which cuts new valleys and raises the ridges
// between. Each ends above a neighbour. Steepness changes so that the ground stays, on the whole, as high as it was.
void sculpt(const Country& country, int level, const Conditions& conditions, const Plane& rugged, Bounds bounds,
            Patch& patch);

}  // namespace esker::erosion::physical
