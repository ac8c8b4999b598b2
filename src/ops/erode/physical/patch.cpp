#include "ops/erode/physical/patch.h"

#include "ops/planes/faces.h"

namespace esker::erosion::physical {
namespace {

// Fills all of `out` from its part `known`.
void continue_edges(const Window& known, View out) {
  const Index west = known.column - out.window.column;
  const Index north = known.row - out.window.row;
  for (Index r = north; r < north + known.height; ++r) {
    float* row = out.row(r);
    std::fill_n(row, west, row[west]);
    std::fill(row + west + known.width, row + out.width(), row[west + known.width - 1]);
  }
  for (Index r = 0; r < out.height(); ++r) {
    const Index nearest = std::clamp(r, north, north + known.height - 1);
    if (nearest != r) std::copy_n(out.row(nearest), out.width(), out.row(r));
  }
}

}  // namespace

std::size_t Patch::bytes() const {
  std::size_t bytes = sizeof(Patch) + segments.capacity() * sizeof(Segment);
  for (const auto plane : kPlanes) bytes += (this->*plane).bytes();
  return bytes;
}

Plane cropped(const Plane& plane, const Window& window, const Window& part) {
  return plane.empty() ? Plane() : plane_of(view_of(plane, window).crop(part), shape_of(part));
}

Patch cropped(const Patch& patch, const Window& part, float sea) {
  Patch result{part};
  for (const auto plane : Patch::kPlanes) result.*plane = cropped(patch.*plane, patch.window, part);
  if (std::ranges::all_of(result.still.values(), [sea](float level) { return level == sea; })) result.still = {};
  const auto within = [&](const Segment& segment) { return starts_in(segment, part); };
  result.segments.reserve(std::ranges::count_if(patch.segments, within));
  std::ranges::copy_if(patch.segments, std::back_inserter(result.segments), within);
  return result;
}

void stitch(const Lattice& lattice, int level, const Tiles& tiles, Plane Patch::*plane, float absent, View out) {
  const Window known = lattice.clamped(level, out.window);
  if (!out.window.contains(known)) {
    Raster wider(enclosing(out.window, known));
    stitch(lattice, level, tiles, plane, absent, wider.view());
    return copy(wider.view().crop(out.window), out);
  }
  for (const Lattice::Piece& piece : lattice.pieces(level, known)) {
    const Patch& tile = *tiles.at(piece.tile);
    if ((tile.*plane).empty()) {
      fill(out.crop(piece.part), absent);
    } else {
      unfold(view_of(tile.*plane, tile.window), piece.home, out.crop(piece.part));
    }
  }
  if (known != out.window) continue_edges(known, out);
}

std::vector<Segment> stitch_segments(const Lattice& lattice, int level, const Tiles& tiles, const Window& window,
                                     float least_area) {
  std::vector<Segment> segments;
  for (const Lattice::Piece& piece : lattice.pieces(level, window)) {
    const Window home = overlap(piece.home(piece.part), piece.home(window));
    const Motion back = piece.home.inverse();
    for (const Segment& segment : tiles.at(piece.tile)->segments) {
      const bool wanted = greater(segment.from.area, segment.from.size()) >= least_area && starts_in(segment, home);
      if (wanted) segments.push_back(moved(segment, back));
    }
  }
  return segments;
}

Patch stitch(const Lattice& lattice, int level, const Tiles& tiles, const Window& window, float sea) {
  Patch patch{.window = window, .segments = stitch_segments(lattice, level, tiles, window)};
  const std::vector<Lattice::Piece> pieces = lattice.pieces(level, window);
  for (const auto plane : Patch::kPlanes) {
    const auto lacks = [&](const Lattice::Piece& piece) { return ((*tiles.at(piece.tile)).*plane).empty(); };
    if (std::ranges::all_of(pieces, lacks)) continue;
    patch.*plane = Plane(patch.shape());
    stitch(lattice, level, tiles, plane, sea, view_of(patch.*plane, window));
  }
  return patch;
}

}  // namespace esker::erosion::physical
