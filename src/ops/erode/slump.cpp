// Minimises |z - ground|^2 subject to |grad z| <= talus, by accelerated ascent on the dual (Beck & Teboulle 2009):
//
//   z = ground + div(flux),   flux <- shrink(flux + step * grad z, step * talus).
//
// Whatever the flux, what one sample loses its neighbour gains, and where it is zero nothing changes. So it can be
// found on a coarse grid and corrected on each finer one, and stopping early only limits how far material goes.
#include "ops/erode/slump.h"

#include <array>
#include <optional>

#include "core/maths.h"
#include "core/scratch.h"
#include "ops/planes/hardness.h"
#include "ops/planes/plane.h"

namespace esker::erosion {
namespace {

constexpr double kFewestCells = 20;  // To the distance, on the coarsest grid.
constexpr Index kCorrections = 20;   // Passes on each finer grid.

// Square metres: between each sample and the next to the east, and the next to the south. It points uphill.
struct Flux {
  explicit Flux(const Window& window) : east(window), south(window) {}
  Scratch east;
  Scratch south;
};

struct Level {
  Level(const Grid& on, double distance) : grid(on) {
    const Vec2 spacing = grid.spacing();
    const auto halved = [&](Index samples, double cell) {
      return 2 * cell * kFewestCells <= distance ? samples / 2 + 1 : samples;
    };
    const Grid next{grid.extent, halved(grid.columns, spacing.x), halved(grid.rows, spacing.y), grid.wrap};
    step = 1 / (4 / maths::square(spacing.x) + 4 / maths::square(spacing.y));
    if (next != grid) {
      coarser = next;
      return;
    }
    // Material spreads as a wave, sqrt(step) metres a pass. A shorter step makes a whole number of passes fit.
    constexpr double kHeadStart = 2;
    const double wanted = distance / std::sqrt(step);
    passes = std::max<Index>(Index(std::ceil(wanted - kHeadStart)), 1);
    step *= maths::square(wanted / (double(passes) + kHeadStart));
  }

  float momentum(Index pass) const { return coarser ? 0.8F : float(pass) / float(pass + 3); }
  Halo margin() const { return {passes + 2, passes + 2}; }

  Grid grid;
  std::optional<Grid> coarser;
  Index passes = kCorrections;
  double step = 0;  // Square metres.
};

// One axis of a move between grids. Places are exact fractions, so each period of a wrapped world gets the same bits.
struct Axis {
  enum class Kind { averaged, samples, gaps };
  struct Taps {
    Index first = 0;
    std::array<float, 4> weights{};
  };

  Taps taps(Index i) const {
    if (from == to) return {i - 1, {0, 1, 0, 0}};
    const Index place = kind == Kind::gaps ? (2 * i + 1) * from - to : 2 * i * from;
    const Index first = floor_div(place, 2 * to) - 1;
    const float t = float(floor_mod(place, 2 * to)) / float(2 * to);
    const float s = 1 - t;
    // No weight is negative, so that averaging steepens nothing.
    if (kind == Kind::averaged) return {first, {s / 4, s / 2 + t / 4, s / 4 + t / 2, t / 4}};
    // A cubic, sharpened by as much as the averaging blurred. Less would leave a ripple where a cliff stood.
    const float sharpening = kind == Kind::gaps ? 1.0F / 32 : 1.0F / 16;
    const float before = -s * (t * (1 + s) / 6 + sharpening);
    const float after = -t * (s * (1 + t) / 6 + sharpening);
    return {first, {before, s - 2 * before + after, t - 2 * after + before, after}};
  }

  Index from;  // Cells.
  Index to;
  Kind kind;
};

struct Move {
  Move(const Grid& from, const Grid& to, Axis::Kind across_kind, Axis::Kind down_kind)
      : across{from.columns - 1, to.columns - 1, across_kind}, down{from.rows - 1, to.rows - 1, down_kind} {}

  Window source(const Window& window) const {
    const Index column = across.taps(window.column).first;
    const Index row = down.taps(window.row).first;
    return {column, row, across.taps(window.end_column() - 1).first + 4 - column,
            down.taps(window.end_row() - 1).first + 4 - row};
  }

  void apply(ConstView whole, View out) const {
    const ConstView in = whole.crop(source(out.window));
    std::vector<Axis::Taps> columns(out.width());
    for (Index c = 0; c < out.width(); ++c) columns[c] = across.taps(out.window.column + c);
    std::vector<float> line(in.width());
    const auto sum = [](const std::array<float, 4>& weights, const float* values, Index stride) {
      return (weights[0] * values[0] + weights[1] * values[stride]) +
             (weights[2] * values[2 * stride] + weights[3] * values[3 * stride]);
    };
    for (Index r = 0; r < out.height(); ++r) {
      const Axis::Taps rows = down.taps(out.window.row + r);
      const float* top = in.row(rows.first - in.window.row);
      for (Index c = 0; c < in.width(); ++c) line[c] = sum(rows.weights, top + c, in.stride);
      for (Index c = 0; c < out.width(); ++c) {
        out(c, r) = sum(columns[c].weights, &line[columns[c].first - in.window.column], 1);
      }
    }
  }

  Axis across;
  Axis down;
};

// The moves between a level and the next coarser.
struct Moves {
  Moves(const Grid& fine, const Grid& coarse)
      : ground(fine, coarse, Axis::Kind::averaged, Axis::Kind::averaged),
        east(coarse, fine, Axis::Kind::gaps, Axis::Kind::samples),
        south(coarse, fine, Axis::Kind::samples, Axis::Kind::gaps) {}

  Window flux_source(const Window& window) const { return enclosing(east.source(window), south.source(window)); }

  Move ground;
  Move east;
  Move south;
};

// out = ground + div(flux), over out's window.
void settle(const Grid& grid, ConstView ground, const Flux& flux, View out) {
  const auto per_x = float(1 / grid.spacing().x);
  const auto per_y = float(1 / grid.spacing().y);
  const ConstView in = ground.crop(out.window);
  const ConstView east = flux.east.view().crop(out.window);
  const ConstView south = flux.south.view().crop(out.window);
  for (Index r = 0; r < out.height(); ++r) {
#pragma omp simd
    for (Index c = 0; c < out.width(); ++c) {
      const float gain = (east(c, r) - east(c - 1, r)) * per_x + (south(c, r) - south(c, r - 1)) * per_y;
      out(c, r) = in(c, r) - (0 - gain);  // Keeps even the sign of a zero.
    }
  }
}

// The slope is limited at all four corners of each cell, which favours no direction and misses no checkerboard.
// Corner i has its own flux along the cell's edge in row i / 2, and along that in column i % 2.
class Relaxation {
 public:
  Relaxation(const Level& level, const Window& window)
      : level_(level), window_(window), flux_(window.grown(level.margin())), heights_(window.grown(level.margin())) {}

  // `start` is a first guess at the flux. The result goes into this window of `result`.
  void run(ConstView ground, ConstView limits, const Flux& start, const Flux& result) {
    const Window cells = around(level_.passes + 1);
    for (Index i = 0; i < 4; ++i) {
      for (Corners* corners : {&now_, &ahead_}) {
        const auto from = [&](const Scratch& edges, Index c, Index r) {
          Scratch copied(cells);
          copy(edges.view().crop({cells.column + c, cells.row + r, cells.width, cells.height}), copied.view());
          return copied;
        };
        corners->east[i] = from(start.east, 0, i / 2);
        corners->south[i] = from(start.south, i % 2, 0);
      }
    }
    for (Index pass = 0; pass < level_.passes; ++pass) {
      const Window part = around(level_.passes - pass);
      const Window samples{part.column, part.row, part.width + 1, part.height + 1};
      gather(ahead_, samples, 1, flux_);
      settle(level_.grid, ground, flux_, heights_.view().crop(samples));
      for (Index r = 0; r < part.height; ++r) {
        for (Index i = 0; i < 4; ++i) ascend(i, {part.column, part.row + r, part.width, 1}, limits, pass);
      }
    }
    gather(now_, window_, 0, result);
  }

 private:
  struct Corners {
    std::array<Scratch, 4> east;
    std::array<Scratch, 4> south;
  };

  Window around(Index samples) const { return window_.grown({samples, samples}); }

  // Each edge takes the mean of its four corners. `before` more are made to the west, and to the north.
  static void gather(const Corners& corners, const Window& window, Index before, const Flux& flux) {
    const auto mean = [](const std::array<Scratch, 4>& of, std::array<Index, 4> order, Index back_c, Index back_r,
                         View out) {
      const auto view = [&](Index i) { return of[order[i]].view().crop(out.window); };
      for (Index r = 0; r < out.height(); ++r) {
        const std::array<const float*, 4> in{view(0).row(r), view(1).row(r), &view(2)(-back_c, r - back_r),
                                             &view(3)(-back_c, r - back_r)};
        float* row = out.row(r);
#pragma omp simd
        for (Index c = 0; c < out.width(); ++c) row[c] = ((in[0][c] + in[1][c]) + (in[2][c] + in[3][c])) / 4;
      }
    };
    const auto [column, row, width, height] = window;
    mean(corners.east, {0, 1, 2, 3}, 0, 1, flux.east.view().crop({column - before, row, width + before, height}));
    mean(corners.south, {0, 2, 1, 3}, 1, 0, flux.south.view().crop({column, row - before, width, height + before}));
  }

  void ascend(Index corner, const Window& line, ConstView limits, Index pass) const {
    const auto step = float(level_.step);
    const auto per_x = float(level_.step / level_.grid.spacing().x);
    const auto per_y = float(level_.step / level_.grid.spacing().y);
    const float momentum = level_.momentum(pass);
    const ConstView z = heights_.view().crop(line);
    const float* west = z.row(corner / 2);
    const float* north = &z(corner % 2, 0);
    const float* below = &z(corner % 2, 1);
    const float* talus = &limits.crop(line)(corner % 2, corner / 2);
    float* east = now_.east[corner].view().crop(line).data;
    float* south = now_.south[corner].view().crop(line).data;
    float* east_ahead = ahead_.east[corner].view().crop(line).data;
    float* south_ahead = ahead_.south[corner].view().crop(line).data;
    const Index count = line.width;
#pragma omp simd
    for (Index c = 0; c < count; ++c) {
      const float x = east_ahead[c] + (west[c + 1] - west[c]) * per_x;
      const float y = south_ahead[c] + (below[c] - north[c]) * per_y;
      const float kept = 1 - step * talus[c] / std::sqrt(x * x + y * y);
      const float new_x = kept > 0 ? x * kept : 0;  // Nothing flows beside a void.
      const float new_y = kept > 0 ? y * kept : 0;
      east_ahead[c] = new_x + momentum * (new_x - east[c]);
      south_ahead[c] = new_y + momentum * (new_y - south[c]);
      east[c] = new_x;
      south[c] = new_y;
    }
  }

  const Level& level_;
  Window window_;
  Flux flux_;
  Scratch heights_;
  Corners now_;
  Corners ahead_;  // Carried on by momentum.
};

// The ground that flux_of reads.
Window reads(const Level& level, double distance, const Window& window) {
  const Window own = window.grown(level.margin());
  if (!level.coarser) return own;
  const Moves moves(level.grid, *level.coarser);
  return enclosing(own, moves.ground.source(reads({*level.coarser, distance}, distance, moves.flux_source(own))));
}

Flux flux_of(const Slump& slump, const Level& level, ConstView ground, ConstView hardness, const Window& window) {
  const Window wide = window.grown(level.margin());
  const Flux start(wide);
  if (level.coarser) {
    const Level coarse(*level.coarser, slump.distance);
    const Moves moves(level.grid, coarse.grid);
    const Window wanted = moves.flux_source(wide);
    const auto averaged = [&](ConstView fine) {
      if (fine.data == nullptr) return Scratch();
      Scratch result(reads(coarse, slump.distance, wanted));
      moves.ground.apply(fine, result.view());
      return result;
    };
    const Flux found = flux_of(slump, coarse, averaged(ground).view(), averaged(hardness).view(), wanted);
    moves.east.apply(found.east.view(), start.east.view());
    moves.south.apply(found.south.view(), start.south.view());
  } else {
    fill(start.east.view(), 0);
    fill(start.south.view(), 0);
  }

  Flux result(window);
  const Index side = 12 * std::max(level.passes, kCorrections);  // Parts that stay in cache.
  const Index width = ceil_div(window.width, ceil_div(window.width, side));
  const Index height = ceil_div(window.height, ceil_div(window.height, side));
  for (Index row = window.row; row < window.end_row(); row += height) {
    for (Index column = window.column; column < window.end_column(); column += width) {
      const Window part = overlap({column, row, width, height}, window);
      const Scratch limits(part.grown(level.margin()));
      const View talus = limits.view();
      fill(talus, float(slump.talus));
      for (Index r = 0; hardness.data != nullptr && r < talus.height(); ++r) {
        const float* hard = hardness.crop(talus.window).row(r);
        for (Index c = 0; c < talus.width(); ++c) talus(c, r) *= hardness_factor(hard[c]);
      }
      Relaxation(level, part).run(ground, talus, start, result);
    }
  }
  return result;
}

Halo flux_halo(const Level& level, double distance) {
  const Halo own = level.margin();
  if (!level.coarser) return own;
  const Halo coarse = flux_halo({*level.coarser, distance}, distance);
  // Each move reads two samples to a side, and gaps lie half a sample on. No level more than halves.
  const auto along = [](Index halo, bool halved) { return (halved ? 2 : 1) * (halo + 3) + 2; };
  return {own.columns + along(coarse.columns, level.coarser->columns != level.grid.columns),
          own.rows + along(coarse.rows, level.coarser->rows != level.grid.rows)};
}

}  // namespace

Halo Slump::halo(const Grid& grid) const {
  const Halo flux = flux_halo({grid, distance}, distance);
  return {flux.columns + 1, flux.rows + 1};
}

void Slump::apply(const Grid& grid, ConstView ground, ConstView hardness, View out) const {
  settle(grid, ground, flux_of(*this, {grid, distance}, ground, hardness, out.window.grown({1, 1})), out);
}

}  // namespace esker::erosion
