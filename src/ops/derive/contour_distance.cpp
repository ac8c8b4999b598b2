// The contour is marching squares' polyline. Every sample gets its exact distance to the nearest corner of that line;
// near the line, where the stretches between corners matter, it gets its exact distance to those.
#include "ops/derive/contour_distance.h"

#include <array>
#include <optional>

#include "core/maths.h"
#include "core/parallel.h"

namespace esker::ops {
namespace {

constexpr double kNone = std::numeric_limits<double>::infinity();

// The share of the way from one sample to the next at which the contour lies, if it does.
std::optional<double> crossing(double from, double to, double level) {
  if ((from > level) == (to > level) || !std::isfinite(to - from)) return {};
  return (level - from) / (to - from);
}

// One direction through the grid.
struct Axis {
  Index samples = 0;
  Index stride = 0;
  double spacing = 0;
  bool wrap = false;

  Index cells() const { return samples - 1; }
  // How far past each end a search must look, in samples.
  Index margin() const { return wrap ? cells() / 2 + 1 : 0; }
};

// Metres from each sample of one line to the nearest crossing on that line.
void distances_along(const Axis& axis, const float* values, double level, float* out) {
  std::vector<double> places{-kNone};
  for (Index i = 0; i < axis.cells(); ++i) {
    if (const auto share = crossing(values[i * axis.stride], values[(i + 1) * axis.stride], level)) {
      places.push_back(double(i) + *share);
    }
  }
  const bool laps = axis.wrap && places.size() > 1;
  if (laps) places[0] = places.back() - double(axis.cells());
  places.push_back(laps ? places[1] + double(axis.cells()) : kNone);
  std::size_t next = 1;
  for (Index i = 0; i < axis.samples; ++i) {
    while (places[next] < double(i)) ++next;
    out[i * axis.stride] = float(std::min(places[next] - double(i), double(i) - places[next - 1]) * axis.spacing);
  }
}

// Lowers `nearest` along one line to the least distance by way of any of its samples, each of which lies `aside` from
// a crossing: the lower envelope of parabolas (Felzenszwalb & Huttenlocher 2012).
void lower_to_envelope(const Axis& axis, const float* aside, float* nearest) {
  struct Parabola {
    double place, floor, lowest_from;
  };
  std::vector<Parabola> envelope;
  envelope.reserve(axis.samples + 2 * axis.margin());
  for (Index i = -axis.margin(); i < axis.samples + axis.margin(); ++i) {
    const double offset = aside[(axis.wrap ? floor_mod(i, axis.cells()) : i) * axis.stride];
    if (offset == kNone) continue;
    Parabola added{double(i) * axis.spacing, offset * offset, -kNone};
    for (; !envelope.empty(); envelope.pop_back()) {
      const Parabola& last = envelope.back();
      added.lowest_from = ((added.floor - last.floor) / (added.place - last.place) + added.place + last.place) / 2;
      if (added.lowest_from > last.lowest_from) break;
    }
    envelope.push_back(added);
  }
  std::size_t k = 0;
  for (Index i = 0; i < axis.samples && !envelope.empty(); ++i) {
    const double place = double(i) * axis.spacing;
    while (k + 1 < envelope.size() && envelope[k + 1].lowest_from < place) ++k;
    float& least = nearest[i * axis.stride];
    least = std::min(least, float(std::sqrt(maths::square(place - envelope[k].place) + envelope[k].floor)));
  }
}

// Neighbouring columns share cache lines, so one thread takes several.
void for_each_line(Index count, const Progress& progress, const std::function<void(Index)>& body) {
  constexpr Index kTogether = 16;
  parallel_for(ceil_div(count, kTogether), [&](Index group) {
    progress.check();
    for (Index line = group * kTogether; line < std::min((group + 1) * kTogether, count); ++line) body(line);
  });
}

// Metres east and south of a cell's north-west corner.
struct Segment {
  Vec2 from;
  Vec2 to;

  double distance_to(Vec2 point) const {
    const Vec2 along = to - from;
    const double squared = dot(along, along);
    const double share = squared > 0 ? std::clamp(dot(point - from, along) / squared, 0.0, 1.0) : 0;
    return length(point - from - along * share);
  }
};

void for_each_segment(const Raster& values, Index c, Index r, Vec2 cell, double level, auto visit) {
  const std::array<double, 4> heights{values(c, r), values(c + 1, r), values(c + 1, r + 1), values(c, r + 1)};
  const auto [lowest, highest] = std::ranges::minmax(heights);
  if (lowest > level || highest <= level) return;
  const std::array<Vec2, 4> corners{{{0, 0}, {cell.x, 0}, cell, {0, cell.y}}};
  std::array<Vec2, 4> ends;
  std::size_t count = 0;
  for (std::size_t side = 0; side < 4; ++side) {
    const std::size_t next = (side + 1) % 4;
    if (const auto share = crossing(heights[side], heights[next], level)) {
      ends[count++] = corners[side] + (corners[next] - corners[side]) * *share;
    }
  }
  // At a saddle, the contour cuts off the two corners that are on the other side of it from the centre.
  const double centre = (heights[0] + heights[1] + heights[2] + heights[3]) / 4;
  if (count == 4 && (centre > level) != (heights[0] > level)) std::swap(ends[1], ends[3]);
  for (std::size_t i = 0; i + 1 < count; i += 2) visit(Segment{ends[i], ends[i + 1]});
}

// Farther out than kNear samples, the nearest corner is within a sixteenth of a cell of the nearest segment.
void lower_near_segments(const Grid& grid, const Raster& values, double level, Raster& nearest,
                         const Progress& progress) {
  constexpr Index kNear = 4;
  constexpr Index kBand = 64;  // Rows that one thread writes.
  const Vec2 cell = grid.spacing();
  const Window own = grid.written();
  parallel_for(ceil_div(own.height, kBand), [&](Index band) {
    progress.check();
    const Index top = band * kBand;
    const Index end = std::min(top + kBand, own.height);
    for (Index r = top - kNear; r < end + kNear - 1; ++r) {
      const Index source_row = grid.wrap ? floor_mod(r, own.height) : r;
      if (source_row < 0 || source_row >= grid.rows - 1) continue;
      for (Index c = 0; c < grid.columns - 1; ++c) {
        for_each_segment(values, c, source_row, cell, level, [&](const Segment& segment) {
          for (Index east = 1 - kNear; east <= kNear; ++east) {
            const Index column = grid.wrap ? floor_mod(c + east, own.width) : c + east;
            if (column < 0 || column >= own.width) continue;
            for (Index row = std::max(r + 1 - kNear, top); row < std::min(r + kNear + 1, end); ++row) {
              const double distance = segment.distance_to({double(east) * cell.x, double(row - r) * cell.y});
              nearest(column, row) = std::min(nearest(column, row), float(distance));
            }
          }
        });
      }
    }
  });
}

}  // namespace

void trace_contour(const Raster& values, double level, const std::function<void(Vec2 from, Vec2 to)>& visit) {
  for (Index r = 0; r + 1 < values.height(); ++r) {
    for (Index c = 0; c + 1 < values.width(); ++c) {
      const Vec2 corner{double(c), double(r)};
      for_each_segment(values, c, r, {1, 1}, level,
                       [&](const Segment& segment) { visit(corner + segment.from, corner + segment.to); });
    }
  }
}

Raster contour_distance(const Grid& grid, const Raster& values, double level, const Progress& progress) {
  Raster nearest(grid.whole(), float(length(grid.extent.size)));
  Raster aside(grid.whole());
  const auto lower_to_crossings_on = [&](const Axis& along, const Axis& across) {
    for_each_line(across.samples, progress, [&](Index line) {
      distances_along(along, &values.samples()[line * across.stride], level, &aside.samples()[line * across.stride]);
    });
    for_each_line(along.samples, progress, [&](Index line) {
      lower_to_envelope(across, &aside.samples()[line * along.stride], &nearest.samples()[line * along.stride]);
    });
  };
  const Axis east{grid.columns, 1, grid.spacing().x, grid.wrap};
  const Axis south{grid.rows, grid.columns, grid.spacing().y, grid.wrap};
  lower_to_crossings_on(east, south);
  progress.report("distance", 0.4);
  lower_to_crossings_on(south, east);
  progress.report("distance", 0.8);
  lower_near_segments(grid, values, level, nearest, progress);

  const Window own = grid.written();
  for (Index r = 0; r < grid.rows; ++r) {
    for (Index c = 0; c < grid.columns; ++c) {
      const float distance = std::abs(nearest(c < own.width ? c : 0, r < own.height ? r : 0));
      nearest(c, r) = std::isnan(values(c, r)) ? kVoid : values(c, r) > level ? distance : -distance;
    }
  }
  return nearest;
}

}  // namespace esker::ops
