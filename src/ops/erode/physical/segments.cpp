#include "ops/erode/physical/segments.h"

#include "ops/erode/physical/meanders.h"

namespace esker::erosion::physical {
namespace {

Fixed fixed(float cells) { return Fixed(cells * kFixedCell); }

// Near a planet's corner the faces would not agree on a warp, so there is none.
void fade_at_corner(const Cube& cube, Warp& warp) {
  constexpr Index kStill = 6;  // Cells: as far as the warp looks.
  const Window& window = warp.window;
  const Window face = cube.face(cube.face_at(window.column));
  for (Index k = 0; k < 4; ++k) {
    const Window corner{face.column + k % 2 * cube.side, k / 2 * cube.side, 1, 1};
    const Window near = overlap(window, corner.grown({2 * kStill, 2 * kStill}));
    for (Index r = near.row; r < near.end_row(); ++r) {
      for (Index c = near.column; c < near.end_column(); ++c) {
        const float share = ramp(float(cube.from_corner({c, r})), kStill, 2 * kStill);
        const Index i = (r - window.row) * window.width + c - window.column;
        warp.east[i] *= share;
        warp.south[i] *= share;
      }
    }
  }
}

// Kept ground does not move, so there the warp slides each river down to the valley that this level shows.
void add_sliding(const Patch& patch, const Plane& kept, const Unfolded& unfolded, Warp& warp) {
  const Plane held = cropped(kept, patch.window, warp.window);
  const Plane ground = cropped(patch.height, patch.window, warp.window);
  const Plane rise = unfolded.blurred(steepness_of(ground), 3);
  ground.shape().each_around([z = ground.data(), rise = rise.data(), held = held.data(), east = warp.east.data(),
                              south = warp.south.data()](Index i, Around at) {
    const float gain = 0.4F / (rise[i] + 1e-9F);
    east[i] = mixed(east[i], gain * (z[i + at.east] - z[i + at.west]), held[i]);
    south[i] = mixed(south[i], gain * (z[i + at.south] - z[i + at.north]), held[i]);
  });
}

// A survey's rivers were found on its own cells. To move the ground beside it would open a step at the seam.
void still_on_survey(const Patch& patch, const Plane& kept, Warp& warp) {
  const Plane near = cropped(blurred(kept, 4), patch.window, warp.window);
  near.shape().each_cell([near = near.data(), east = warp.east.data(), south = warp.south.data()](Index i) {
    east[i] *= ramp(near[i], 0.3F, 0);
    south[i] *= ramp(near[i], 0.3F, 0);
  });
}

// Finds where the next level shows a node of this one, by inverting the warp.
class Mover {
 public:
  explicit Mover(const Warp& warp) : window_(warp.window), warp_(warp) {}

  StreamNode operator()(StreamNode node) const {
    Offset moved;
    for (int round = 0; round < 4; ++round) moved = warp_at(node, -moved.east, -moved.south);
    const Offset ahead = warp_at(node, node.east / 2 - moved.east, node.south / 2 - moved.south);
    const float east = node.east - 2 * (ahead.east - moved.east);
    const float south = node.south - 2 * (ahead.south - moved.south);
    const float length = greater(norm(east, south), 1e-6F);
    node.east = east / length;
    node.south = south / length;
    node.column = 2 * (node.column - fixed(moved.east));
    node.row = 2 * (node.row - fixed(moved.south));
    return node;
  }

 private:
  struct Offset {
    float east = 0;
    float south = 0;
  };

  // Bilinear, from the nearest sample outward, so that it rounds alike however the window is turned.
  Offset warp_at(const StreamNode& node, float east, float south) const {
    const Fixed x = node.column + fixed(east);
    const Fixed y = node.row + fixed(south);
    const float across = in_cells(x - nearest_index(x) * kFixedCell);
    const float down = in_cells(y - nearest_index(y) * kFixedCell);
    const Index i = (nearest_index(y) - window_.row) * window_.width + nearest_index(x) - window_.column;
    const auto bilinear = [i, aside = across < 0 ? -1 : 1, below = down < 0 ? -window_.width : window_.width,
                           u = std::abs(across), v = std::abs(down)](const Plane& z) {
      const float twist = (z[i] + z[i + aside + below]) - (z[i + aside] + z[i + below]);
      return z[i] + (u * (z[i + aside] - z[i]) + v * (z[i + below] - z[i])) + u * v * twist;
    };
    return {bilinear(warp_.east), bilinear(warp_.south)};
  }

  Window window_;
  const Warp& warp_;
};

// On the cubic curve that leaves each end along its heading.
StreamNode middle_of(const Segment& segment, float cell) {
  const StreamNode& from = segment.from;
  const StreamNode& to = segment.to;
  const float length = norm(in_cells(to.column - from.column), in_cells(to.row - from.row));
  const float east = in_cells(to.column - from.column) / length;
  const float south = in_cells(to.row - from.row) / length;
  const bool joins =
      to.area > 2 * (from.area + segment.gain) || to.floor == 0;  // Then the lower heading is not this river's.
  const float end_east = joins ? east : to.east;
  const float end_south = joins ? south : to.south;
  StreamNode middle = from;
  middle.area += segment.gain / 2;
  middle.column += (to.column - from.column) / 2 + fixed(length * (from.east - end_east) / 8);
  middle.row += (to.row - from.row) / 2 + fixed(length * (from.south - end_south) / 8);
  const float onward_east = 6 * east - from.east - end_east;
  const float onward_south = 6 * south - from.south - end_south;
  middle.east = onward_east / norm(onward_east, onward_south);
  middle.south = onward_south / norm(onward_east, onward_south);
  // A tributary stays low while it crosses its trunk's floor.
  const float crossing = positive(to.floor - from.floor) / (length * cell);
  const float share = (positive(0.5F - crossing) + 0.05F) / (positive(1 - crossing) + 0.1F);
  middle.surface = to.surface + (from.surface - to.surface) * share;
  middle.incision = mixed(to.incision, from.incision, share);
  middle.bank = mixed(to.floor > 0 ? to.bank : from.bank, from.bank, share);
  const auto uneven = float(signed_unit(mix_number(0, from.surface))) * ramp(from.bends - to.bends, 0.15F, 0.5F);
  middle.bends = mixed(from.bends, to.bends, 0.5F + 0.16F * uneven);
  return middle;
}

}  // namespace

Warp warp_of(const Country& country, int level, const Patch& patch, const Plane& hillsides, const Plane& kept,
             const Window& window) {
  constexpr float kRugged = 0.42F;  // Deviations, in cells.
  constexpr float kSmooth = 0.05F;
  const Shape shape = shape_of(window);
  const Plane lengths = cropped(hillsides, patch.window, window);
  const Plane floors = cropped(patch.floor, patch.window, window);
  const Plane channels = cropped(patch.channel, patch.window, window);
  const float cell = country.lattice.cell(level);
  const float grown = country.surveyed ? ramp(float(level), 0, 2) : ramp(float(level), -2, 1);
  const float most = kRugged * grown * (country.is_tectonic(level + 1) ? 0.4F : 1);
  // The curl of a noise, which changes no area, and so no catchment's.
  const Plane stream = country.lattice.grain(level, window, Purpose::warp, 3);
  Warp warp{window, Plane(shape), Plane(shape)};
  shape.each_around([stream = stream.data(), hillside = lengths.data(), floor = floors.data(),
                     channel = channels.data(), east = warp.east.data(), south = warp.south.data(), cell,
                     octaves = rough_log2(cell / 2), plains = 0.8F * ramp(cell, 4, 24),
                     brooks = 0.9F * ramp(cell, 1.5F, 6), most](Index i, Around at) {
    // On smooth ground, streams would keep the straight courses that they were born with.
    const float wandering = greater(plains * ramp(floor[i] / cell, 0, 2), brooks * ramp(channel[i] / cell, -3.5F, -1));
    const float rough = greater(ruggedness(octaves, hillside[i]), wandering);
    const float gain = mixed(lesser(kSmooth, most), most, rough) * 1.05F;
    east[i] = gain * (stream[i + at.south] - stream[i + at.north]);
    south[i] = gain * (stream[i + at.west] - stream[i + at.east]);
  });
  const Unfolded unfolded(country.lattice, level, window);
  if (country.draft) still_on_survey(patch, kept, warp);
  if (!country.draft && !kept.empty()) add_sliding(patch, kept, unfolded, warp);
  // A river that is some cells wide has found its place.
  shape.each_cell([channel = channels.data(), east = warp.east.data(), south = warp.south.data(), cell](Index i) {
    const float free = ramp(channel[i] / cell, 1, 0.3F);
    east[i] = free * between(east[i], -Warp::kLongest, Warp::kLongest);
    south[i] = free * between(south[i], -Warp::kLongest, Warp::kLongest);
  });
  add_meanders(country, level, patch, channels, cropped(kept, patch.window, window), unfolded, warp);
  if (const std::optional<Cube> cube = country.lattice.cube_at(level)) fade_at_corner(*cube, warp);
  return warp;
}

void add_in_pieces(const Segment& segment, float cell, Patch& patch) {
  const StreamNode& from = segment.from;
  const StreamNode& to = segment.to;
  if (std::max(std::abs(to.column - from.column), std::abs(to.row - from.row)) < kFixedCell) {
    if (starts_in(segment, patch.window)) patch.segments.push_back(segment);
    return;
  }
  const StreamNode middle = middle_of(segment, cell);
  add_in_pieces({from, middle, segment.gain / 2}, cell, patch);
  add_in_pieces({middle, to, positive(lesser(segment.gain / 2, 0.999F * (to.area - middle.area)))}, cell, patch);
}

void inherit_rivers(std::span<const Segment> rivers, const Warp& warp, float cell, Patch& child) {
  constexpr Index kReach = 3;  // Parent cells from which a piece can come into a window.
  const Window& window = child.window;
  const Window source =
      Window{window.column / 2, window.row / 2, window.width / 2 + 1, window.height / 2 + 1}.grown({kReach, kReach});
  const Mover move(warp);
  child.segments.reserve(2 * rivers.size());
  for (const Segment& segment : rivers) {
    if (starts_in(segment, source)) add_in_pieces({move(segment.from), move(segment.to), segment.gain}, cell, child);
  }
}

}  // namespace esker::erosion::physical
