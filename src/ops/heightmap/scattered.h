// Values of a grid at places that follow none of its rows.
#pragma once

#include <functional>
#include <span>

#include "core/raster.h"

namespace esker::planet {

// Gives any window of a grid.
using Reader = std::function<Raster(const Window&)>;

// Places are fractional columns and rows. A place's value never depends on the others.
std::vector<float> interpolate_at(std::span<const Vec2> places, const Reader& read);
// The largest of the samples whose cells come within `reach` columns and rows. Voids count as 0.
std::vector<float> largest_near(std::span<const Vec2> places, Vec2 reach, const Reader& read);

}  // namespace esker::planet
