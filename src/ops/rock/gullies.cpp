#include "ops/rock/gullies.h"

#include "core/maths.h"
#include "ops/rock/rows.h"
#include "ops/rock/steepness.h"

namespace esker::ops::rocks {
namespace {

// The squares that each hold one head, along one axis of a grid. Places are in samples.
class Squares {
 public:
  struct Head {
    Index sample = 0;
    float past = 0;
  };

  // `zero` is the place of the world's origin, and `period` is 0 unless the grid wraps.
  Squares(double zero, double width, Index period) : zero_(period > 0 ? 0 : zero), width_(width), period_(period) {
    if (period == 0) return;
    count_ = std::max<Index>(std::llround(double(period) / width), 1);
    width_ = double(period) / double(count_);
  }

  Index holding(Index sample) const { return Index(std::floor((double(sample) - zero_) / width_)); }
  Index home(Index square) const { return period_ > 0 ? floor_mod(square, count_) : square; }
  Head head(Index square, float share) const {
    const double place = zero_ + (double(home(square)) + share) * width_;
    const Index laps = period_ > 0 ? floor_div(square, count_) * period_ : 0;
    return {Index(std::floor(place)) + laps, float(place - std::floor(place))};
  }

 private:
  double zero_;
  double width_;
  Index period_;
  Index count_ = 1;
};

float share_of(Hash hash, int byte) { return float(hash >> 8 * byte & 255) * (1.0F / 256); }

// One gully. Places are in metres east and south of its head's sample, so that no window changes their rounding.
class Course {
 public:
  Course(const Block& block, Index column, Index row)
      : block_(block),
        column_(column - block.out.window.column),
        row_(row - block.out.window.row),
        east_(float(block.grid.spacing().x)),
        south_(float(block.grid.spacing().y)) {}

  struct Point {
    float x = 0;
    float y = 0;
    float depth = 0;
    float wall = 1;  // The gradient that its side adds to the ground's.
  };

  Point at(float across, float down) const { return {across * east_, down * south_}; }

  // How far the block lies from a point, along the axis on which it is farther.
  float from_block(const Point& point) const {
    const float x = point.x + float(column_) * east_;
    const float y = point.y + float(row_) * south_;
    return std::max({-x, x - float(block_.width()) * east_, -y, y - float(block_.height()) * south_});
  }

  // The ground's gradient, pointing downhill.
  Point fall_at(const Point& point) const {
    const float x = point.x / east_;
    const float y = point.y / south_;
    const auto c = Index(x + 4096) - 4096;
    const auto r = Index(y + 4096) - 4096;
    const float u = x - float(c);
    const float v = y - float(r);
    const float* z = &block_.input(column_ + c, row_ + r);
    const Index row = block_.input.stride;
    const auto along = [&](Index step) {
      const auto fall = [&](Index i) { return z[i - step] - z[i + step]; };
      return maths::lerp(maths::lerp(fall(0), fall(1), u), maths::lerp(fall(row), fall(row + 1), u), v) / 2;
    };
    return {along(1) / east_, along(row) / south_};
  }

  // How far a gully turns from the fall line there. All turn alike, so they join and never cross.
  float swing_at(const Point& point) const {
    return block_.fields[0](column_ + Index(point.x / east_ + 4096.5F) - 4096,
                            row_ + Index(point.y / south_ + 4096.5F) - 4096);
  }

  // A V, whose floor is rounded as the grid needs.
  void cut(const Point& from, const Point& to, float outside, float widest) const {
    const float rounding = 0.35F * greater(east_, south_);
    const float radius =
        lesser((greater(from.depth, to.depth) - outside) / lesser(from.wall, to.wall) + rounding, widest);
    const auto span = [radius](float a, float b, float cell, Index own, Index count) {
      return std::pair(std::max<Index>(Index(std::ceil((lesser(a, b) - radius) / cell)), -own),
                       std::min<Index>(Index(std::floor((greater(a, b) + radius) / cell)) + 1, count - own));
    };
    const auto [west, east] = span(from.x, to.x, east_, column_, block_.width());
    const auto first = std::int32_t(west);  // Clang lets no structured binding into an OpenMP loop.
    const auto end = std::int32_t(east);
    const auto [north, south] = span(from.y, to.y, south_, row_, block_.height());
    const Point leg{to.x - from.x, to.y - from.y, to.depth - from.depth, to.wall - from.wall};
    const float inverse = 1 / (leg.x * leg.x + leg.y * leg.y + 1e-12F);
    for (Index r = north; r < south; ++r) {
      float* out = &block_.out(column_, row_ + r);
      const float y = float(r) * south_ - from.y;
#pragma omp simd
      for (std::int32_t c = first; c < end; ++c) {
        const float x = float(c) * east_ - from.x;
        const float along = between((x * leg.x + y * leg.y) * inverse, 0, 1);
        const float distance =
            std::sqrt(maths::square(x - along * leg.x) + maths::square(y - along * leg.y) + rounding * rounding);
        out[c] = greater(
            out[c], from.depth + along * leg.depth - (from.wall + along * leg.wall) * (distance - 0.6F * rounding));
      }
    }
  }

 private:
  const Block& block_;
  Index column_;
  Index row_;
  float east_;
  float south_;
};

// What the field is where there is no gully.
float outside_on(const Grid& grid) { return -0.45F * float(grid.coarsest_spacing()); }

float widest_on(const Grid& grid, const Gullies::Sizes& sizes) {
  return 3.2F * sizes.deepest + 4 * float(grid.coarsest_spacing());
}

// It deepens from its head, and gives out where it is gentle or old.
void trace(const Course& course, Course::Point point, Hash id, const Gullies::Sizes& sizes, const Grid& grid) {
  const float size = 0.08F + share_of(id, 2) * maths::square(share_of(id, 2));
  const auto cell = float(grid.coarsest_spacing());
  if (size * sizes.deepest < 0.12F * cell) return;
  const float stride = greater(2 * float(sizes.step), 0.9F * cell);
  const auto steps = int(float(sizes.longest) * (0.4F + 0.6F * lesser(1.5F * size, 1)) / stride);
  const float widest = widest_on(grid, sizes);
  Course::Point heading;
  Hash draws = id;
  for (int step = 0; step < steps && course.from_block(point) < float(steps - step) * stride + widest; ++step) {
    const Course::Point fall = course.fall_at(point);
    const float slope = std::sqrt(fall.x * fall.x + fall.y * fall.y);
    if (!(slope > 0.01F && slope < 1e6F) || fall.x * heading.x + fall.y * heading.y < 0) break;
    draws = scramble(draws);
    const float swing = 1.15F * course.swing_at(point);
    heading = {0.25F * heading.x + (fall.x - swing * fall.y) / slope,
               0.25F * heading.y + (fall.y + swing * fall.x) / slope};
    const float length = std::sqrt(heading.x * heading.x + heading.y * heading.y);
    heading = {heading.x / length, heading.y / length};
    const float way = float(step + 1) / float(steps);
    const float grown = std::sqrt(lesser(2.2F * way, 1)) * ramp(slope, 0.01F, 0.45F) * smooth_ramp(way, 1, 0.7F);
    // On gentle ground it is a broad swale.
    const float wall = lesser(0.2F + slope, 0.65F) * (0.6F + 0.5F * share_of(id, 3) + 0.4F * share_of(draws, 2));
    if (step == 0) point.wall = wall;
    const float depth = size * sizes.deepest * grown * (0.6F + 0.4F * share_of(draws, 1));
    const Course::Point next{point.x + stride * heading.x, point.y + stride * heading.y, (depth + point.depth) / 2,
                             (wall + point.wall) / 2};
    course.cut(point, next, outside_on(grid), widest);
    point = next;
  }
}

}  // namespace

void Gullied::apply(const Block& block) {
  compute(block.out, [z = block.input, depth = block.fields[0]](Index c, Index r) {
    return z(c, r) - 0.7F * positive(depth(c, r));
  });
}

Reach Gullies::reach(const Grid& grid) const {
  if (!shows_on(grid)) return Reach::point();
  const double metres = sizes.longest + widest_on(grid, sizes);
  const auto cells = [&](double spacing) { return Index(metres / std::max(spacing, sizes.step / 2)) + 5; };
  // A chart's halo is dear.
  return reach_at_step(grid, grid.planet ? 2 * sizes.step : sizes.step,
                       {cells(grid.spacing().x), cells(grid.spacing().y)});
}

void Gullies::apply(const Block& block) const {
  const Grid& grid = block.grid;
  fill(block.out, shows_on(grid) ? outside_on(grid) : -sizes.deepest);
  if (!shows_on(grid) || std::min(grid.spacing().x, grid.spacing().y) < sizes.step / 2) return;
  const Halo halo = reach(grid).halo;
  const Window all = block.out.window.grown({halo.columns - 3, halo.rows - 3});
  const Squares across(grid.column_at(0), sizes.apart / grid.spacing().x, grid.wrap ? grid.columns - 1 : 0);
  const Squares down(grid.row_at(0), sizes.apart / grid.spacing().y, grid.wrap ? grid.rows - 1 : 0);
  for (Index y = down.holding(all.row) - 1, south = down.holding(all.end_row()) + 1; y <= south; ++y) {
    const Hash of_row = mix(seed, down.home(y));
    for (Index x = across.holding(all.column) - 1, east = across.holding(all.end_column()) + 1; x <= east; ++x) {
      const Hash id = scramble(of_row + Hash(across.home(x)));
      const Squares::Head column = across.head(x, share_of(id, 0));
      const Squares::Head row = down.head(y, share_of(id, 1));
      if (!all.contains({column.sample, row.sample, 1, 1})) continue;
      const Course course(block, column.sample, row.sample);
      trace(course, course.at(column.past, row.past), id, sizes, grid);
    }
  }
}

}  // namespace esker::ops::rocks
