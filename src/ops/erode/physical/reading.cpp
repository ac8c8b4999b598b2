#include "ops/erode/physical/reading.h"

#include "core/metric.h"
#include "engine/reader.h"

namespace esker::erosion::physical {
namespace {

// Directions are slow to find, so they are interpolated between knots this many cells apart, but not near a corner.
constexpr Index kKnotCells = 8;
constexpr Index kNearCorner = 2 * kKnotCells;
constexpr double kStraightDegrees = 3;  // Of longitude. A place is then off by under a twentieth of a cell.

// `window` is on one face.
Plane read_face(PlanetReader& reader, const Cube& cube, const Window& window) {
  const auto exact = [&](Site site) { return cube.direction_at({double(site.column), double(site.row)}); };
  const Site first{window.column / kKnotCells * kKnotCells, window.row / kKnotCells * kKnotCells};
  const Index across = (window.end_column() - 1 - first.column) / kKnotCells + 2;
  const Index down = (window.end_row() - 1 - first.row) / kKnotCells + 2;
  std::vector<Vec3> knots(across * down);
  for (Index k = 0; k < across * down; ++k)
    knots[k] = exact(first + Site{k % across * kKnotCells, k / across * kKnotCells});
  std::vector<Vec2> degrees(knots.size());
  std::ranges::transform(knots, degrees.begin(), degrees_of);

  Plane values(shape_of(window));
  // Square by square, since the reader keeps one patch at hand.
  for (Index k = 0; k < across * (down - 1); ++k) {
    const Site knot = first + Site{k % across * kKnotCells, k / across * kKnotCells};
    const Window square = overlap(window, {knot.column, knot.row, kKnotCells, kKnotCells});
    if (square.empty()) continue;
    const bool near_corner = cube.from_corner(knot + Site{kKnotCells / 2, kKnotCells / 2}) < kNearCorner;
    const auto [west, east] =
        std::minmax({degrees[k].x, degrees[k + 1].x, degrees[k + across].x, degrees[k + across + 1].x});
    // Away from the poles and the date line, longitudes and latitudes are straight across a square too.
    const bool straight = !near_corner && east - west < kStraightDegrees;
    for (Index r = square.row; r < square.end_row(); ++r) {
      const double south = double(r - knot.row) / kKnotCells;
      if (straight) {
        const Vec2 left = degrees[k] + (degrees[k + across] - degrees[k]) * south;
        const Vec2 right = degrees[k + 1] + (degrees[k + across + 1] - degrees[k + 1]) * south;
        for (Index c = square.column; c < square.end_column(); ++c) {
          values[(r - window.row) * window.width + c - window.column] =
              reader.at(left + (right - left) * (double(c - knot.column) / kKnotCells));
        }
        continue;
      }
      const Vec3 left = knots[k] + (knots[k + across] - knots[k]) * south;
      const Vec3 right = knots[k + 1] + (knots[k + across + 1] - knots[k + 1]) * south;
      for (Index c = square.column; c < square.end_column(); ++c) {
        const Vec3 up = near_corner ? exact({c, r}) : left + (right - left) * (double(c - knot.column) / kKnotCells);
        values[(r - window.row) * window.width + c - window.column] = reader.at(degrees_of(up));
      }
    }
  }
  return values;
}

}  // namespace

Plane read(const Surface& surface, const Lattice& lattice, const std::optional<Globe>& globe, int level,
           const Window& window, const Progress& progress) {
  Progress quiet = progress;
  quiet.on_report = [&](std::string_view stage, double share) {
    if (stage != "sampling") progress.report(stage, share);
  };
  if (!globe) return plane_of(surface.read(lattice.grid(level), window, quiet).view(), shape_of(window));
  const ReaderScope scope(quiet);
  const double degrees = lattice.cell(level) / globe->figure.metres_a_degree();
  PlanetReader reader(*surface.node(), planet_lattice(globe->figure, degrees), *globe->patches);
  const Cube cube = *lattice.cube_at(level);
  return lattice.from_home(level, window, [&](const Window& home) { return read_face(reader, cube, home); });
}

}  // namespace esker::erosion::physical
