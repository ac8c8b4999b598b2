#include "ops/shapes/patch.h"

#include <fmt/format.h>

#include "core/maths.h"

namespace esker::shapes {
namespace {

constexpr double kMostLaps = 8;

Box box_of(std::span<const Vec2> points) {
  Box box = Box::empty();
  for (const Vec2 point : points) box = box.with(Box::at(in_space(point)));
  return box;
}

}  // namespace

Box in_world(const Box& own, const std::optional<TangentPlane>& plane) {
  if (!plane) return own;
  constexpr double kSlack = 1.02;  // The ellipsoid is not the sphere that touches it.
  const Vec2 farthest{std::max(-own.low.x, own.high.x), std::max(-own.low.y, own.high.y)};
  return Box::at(plane->origin()).grown(kSlack * length(farthest));
}

// Rounding keeps the order of products, so the box holds every position exactly.
Box Patch::box() const {
  if (!on_planet()) return {{x[0], y[out.height() - 1]}, {x[out.width() - 1], y[0]}};
  const Box around = box_of(meridians);
  const Box circles = box_of(parallels);
  Box box = Box::empty();
  for (const Vec3 circle : {circles.low, circles.high}) {
    for (const Vec3 way : {around.low, around.high}) {
      box = box.with(Box::at({way.x * circle.x, way.y * circle.x, circle.y}));
    }
  }
  return box;
}

void for_each_patch(const Block& block, const PatchVisitor& visit) {
  const Grid& grid = block.grid;
  const Window& window = block.out.window;
  const auto run = [&](Index first, Index end, Index cells) {
    return std::min({Patch::kSide, end - first, grid.wrap ? cells - floor_mod(first, cells) : Patch::kSide});
  };
  fill(block.out, 0);
  std::vector<Vec2> meridians;
  std::vector<Vec2> parallels;
  if (grid.planet) {
    for (Index c = 0; c < window.width; ++c) meridians.push_back(maths::direction_degrees(block.x(c)));
    for (Index r = 0; r < window.height; ++r) parallels.push_back(grid.planet->parallel(grid.latitude(window.row + r)));
  }
  Patch patch;
  for (Index row = window.row, height = 0; row < window.end_row(); row += height) {
    height = run(row - 1, window.end_row() - 1, grid.rows - 1);  // Row 0 of a wrapped grid lies on its south edge.
    if (grid.planet) {
      patch.parallels = std::span(parallels).subspan(row - window.row, height);
    } else {
      for (Index r = 0; r < height; ++r) patch.y[r] = grid.y(row + r);
    }
    for (Index column = window.column, width = 0; column < window.end_column(); column += width) {
      width = run(column, window.end_column(), grid.columns - 1);
      if (grid.planet) {
        patch.meridians = std::span(meridians).subspan(column - window.column, width);
      } else {
        for (Index c = 0; c < width; ++c) patch.x[c] = grid.x(column + c);
      }
      patch.out = block.out.crop({column, row, width, height});
      visit(patch);
    }
  }
}

Copies::Copies(const Setting& setting, const Box& bounds, std::string_view key) {
  if (!setting.wrap) return;
  period_ = setting.extent.size;
  if (bounds.size().x > kMostLaps * period_->x || bounds.size().y > kMostLaps * period_->y) {
    setting.fail(key, fmt::format("this would wrap round the world more than {} times", kMostLaps), "make it smaller");
  }
}

void Copies::each(const Patch& patch, const Box& bounds, const PatchVisitor& visit) const {
  const Box box = patch.box();
  if (!period_) {
    if (box.meets(bounds)) visit(patch);
    return;
  }
  const auto laps = [](double low, double high, double period) {
    return std::pair{Index(std::ceil(low / period)), Index(std::floor(high / period))};
  };
  const auto [west, east] = laps(box.low.x - bounds.high.x, box.high.x - bounds.low.x, period_->x);
  const auto [south, north] = laps(box.low.y - bounds.high.y, box.high.y - bounds.low.y, period_->y);
  Patch moved = patch;
  for (Index j = south; j <= north; ++j) {
    for (Index i = west; i <= east; ++i) {
      for (Index k = 0; k < Patch::kSide; ++k) {
        moved.x[k] = patch.x[k] - double(i) * period_->x;
        moved.y[k] = patch.y[k] - double(j) * period_->y;
      }
      visit(moved);
    }
  }
}

double scale_of(const Setting& setting) {
  return setting.planet ? setting.planet->equatorial : setting.extent.shorter_side();
}

double modest(double height, const Setting& setting) {
  return setting.planet ? std::min(height, setting.planet->equatorial / 1000) : height;
}

void warn_if_outside(const Setting& setting, const Box& bounds, std::string_view what) {
  const Box world{in_space(setting.extent.origin), in_space(setting.extent.origin + setting.extent.size)};
  if (setting.wrap || setting.endless || setting.planet || bounds.meets(world)) return;
  setting.warn(fmt::format(
      "{} at [{:.10g}, {:.10g}] lies outside the world, which runs from [{:.10g}, {:.10g}] to [{:.10g}, {:.10g}]", what,
      bounds.centre().x, bounds.centre().y, world.low.x, world.low.y, world.high.x, world.high.y));
}

void check_legs(std::span<const Vec2> places, const Setting& setting) {
  if (!setting.planet) return;
  const Datum datum(setting.planet);
  double turns = 0;
  for (std::size_t i = 1; i < places.size(); ++i) {
    const Vec3 from = datum.point(places[i - 1]);
    const Vec3 to = datum.point(places[i]);
    if (length(from + to) < 1e-6 * datum.radius()) {
      setting.fail("points",
                   fmt::format("[{:g}, {:g}] and [{:g}, {:g}] are on opposite sides of the planet", places[i - 1].x,
                               places[i - 1].y, places[i].x, places[i].y),
                   "add a point between them, to say which way to go");
    }
    turns += GreatArc(from, to).angle / (2 * maths::kPi);
  }
  if (turns > kMostLaps) {
    setting.fail("points", fmt::format("this is more than {} times as long as the equator", kMostLaps),
                 "split it among several layers");
  }
}

}  // namespace esker::shapes
