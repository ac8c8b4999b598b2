// Where samples lie on the ground.
#pragma once

#include <optional>

#include "core/geometry.h"
#include "core/space.h"

namespace esker {

// A lattice with samples on all four edges of `extent`. Row 0 is north. It carries on past the edges, so any index,
// negative too, has a position; if it wraps, the last column and row are the first ones again.
// On a planet, positions and spacings are degrees, `wrap` is false, and rows past a pole carry on down its far side.
struct Grid {
  Extent extent;
  Index columns = 2;
  Index rows = 2;
  bool wrap = false;
  std::optional<Ellipsoid> planet;
  bool mercator = false;  // On a planet: y is Web Mercator's northing, not the latitude.

  // All of a planet, from pole to pole and from the date line round to it again.
  static Grid of_planet(const Ellipsoid& figure, Index columns);
  // The grid with `samples` along the longer side, and cells as near to square as fit.
  static Grid with_resolution(const Extent& extent, Index samples, bool wrap = false);
  // The grid with the largest cells that are no larger than `spacing`.
  static Grid with_spacing(const Extent& extent, Vec2 spacing, bool wrap = false);

  // A position comes from its index alone, so that every window agrees on it.
  double x(Index column) const { return extent.origin.x + extent.size.x * share(column, columns - 1); }
  double y(Index row) const { return extent.origin.y + extent.size.y * share(rows - 1 - row, rows - 1); }
  Vec2 position(Index column, Index row) const { return {x(column), y(row)}; }

  // The fractional column and row of a position.
  double column_at(double east) const { return (east - extent.origin.x) / extent.size.x * double(columns - 1); }
  double row_at(double north) const { return (1 - (north - extent.origin.y) / extent.size.y) * double(rows - 1); }

  Vec2 spacing() const { return {extent.size.x / double(columns - 1), extent.size.y / double(rows - 1)}; }
  double coarsest_spacing() const { return std::max(spacing().x, spacing().y); }
  // Metres, on a planet too: there it is the spacing on the equator, so that all of a grid shows the same detail.
  double ground_spacing() const { return coarsest_spacing() * (planet ? planet->metres_a_degree() : 1); }
  double latitude(Index row) const { return mercator ? latitude_of_mercator(y(row)) : y(row); }

  // Every sample, both edges included.
  Window whole() const { return {0, 0, columns, rows}; }
  // What a file holds: a wrapped grid leaves out its repeated edges.
  Window written() const { return wrap ? Window{0, 0, columns - 1, rows - 1} : whole(); }
  // The ground from a window's first samples to its last.
  Extent extent_of(const Window& window) const;

  friend bool operator==(const Grid&, const Grid&) = default;

 private:
  double share(Index index, Index cells) const {
    return double(wrap ? floor_mod(index, cells) : index) / double(cells);
  }
};

}  // namespace esker
