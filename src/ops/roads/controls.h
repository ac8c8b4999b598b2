// The heights that an engineered road must keep to along its line, apart from its pins, junctions and rivers.
// Each function gives a range for each of `places`, which divide the road evenly; it is empty where any height will do.
#pragma once

#include "ops/roads/design.h"

namespace esker::roads {

// Looks at the ground in each step of a routed road's design. A gully is deepest between the stations.
inline constexpr double kCloserLooks = 3;

// `steps` + 1 places that divide a line evenly.
std::vector<Vec3> places_along(const shapes::Spline& spline, double steps);

// Within the brief's deepest cut and fill, across the level part. The ground is surveyed on `grid`.
std::vector<Range> near_ground(const Brief& brief, const Grid& grid, std::span<const Vec3> places,
                               const Progress& progress);

// Level with each pad that it touches. They are surveyed on `grid`.
std::vector<Range> on_pads(const Brief& brief, const Grid& grid, std::span<const Vec3> places,
                           const Progress& progress);

}  // namespace esker::roads
