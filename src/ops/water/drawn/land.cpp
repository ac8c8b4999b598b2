#include "ops/water/drawn/land.h"

#include "core/maths.h"
#include "hydrology/flat_solvers.h"
#include "ops/shapes/survey.h"

namespace esker::drawn {

Land::Land(const Brief& brief, const Plot& plot, const Box& drawn, double step, const Progress& progress)
    : brief_(brief),
      plot_(plot),
      progress_(progress),
      sampler_(brief.ground, shapes::respaced(brief.world, step), progress) {
  constexpr double kCells = 320;
  // Erosion's rivers know what drains to them from farther off.
  const double side = std::max({drawn.size().x, drawn.size().y, 32 * step});
  Box box = box_about(drawn.centre().ground(), (brief.network ? 1.5 : 6) * side);
  const Extent& world = brief.world.extent;
  if (brief.bounded) {
    const Vec2 far = world.origin + world.size;
    const auto within = [&](Vec3 point) {
      return Vec3{std::clamp(point.x, world.origin.x, far.x), std::clamp(point.y, world.origin.y, far.y), 0};
    };
    box = {within(box.low), within(box.high)};
  } else if (brief.world.wrap) {
    box = Box::around(drawn.centre().ground(),
                      {std::min(box.size().x, world.size.x) / 2, std::min(box.size().y, world.size.y) / 2})
              .with(drawn);
  } else if (plot.plane()) {
    box = box_about(drawn.centre().ground(), std::min(box.size().x / 2, 1.5 * plot.plane()->radius())).with(drawn);
  }
  const double spacing = std::max(std::max(box.size().x, box.size().y) / kCells, step);
  const Grid coarse = shapes::respaced(brief.world, spacing);
  const Grid grid = plot.plane() ? shapes::lattice_of(spacing) : coarse;
  Window window = shapes::window_around(grid, box);
  if (brief.bounded) window = overlap(window.grown({1, 1}), grid.whole());
  map_ = plot.plane()
             ? shapes::read_plane({brief.ground, coarse, progress}, *plot.plane(), grid, {&window, 1}, progress)
             : brief.ground.read(grid, window, progress);
  step_ = grid.spacing();
  corner_ = Grid{grid.extent, grid.columns, grid.rows}.position(window.column, window.row);
  Range range;
  for (const float height : map_.samples()) {
    if (!std::isnan(height)) range.include({height, height});
  }
  relief_ = range.empty() ? 0 : range.span();
}

bool Land::is_in_world(Vec2 point) const {
  const Vec2 at = point - brief_.world.extent.origin;
  return !brief_.bounded ||
         (at.x >= 0 && at.y >= 0 && at.x <= brief_.world.extent.size.x && at.y <= brief_.world.extent.size.y);
}

std::vector<double> Land::heights(std::span<const Vec2> points) const {
  const Extent& world = brief_.world.extent;
  const auto nearer = [](Vec2 at) {
    return Vec2{std::clamp(at.x, -kFarthest, kFarthest), std::clamp(at.y, -kFarthest, kFarthest)};
  };
  const auto place = [&](Index i) {
    const Vec2 at = plot_.place(points[i]);
    if (!brief_.bounded) return nearer(at);
    return nearer({std::clamp(at.x, world.origin.x, world.origin.x + world.size.x),
                   std::clamp(at.y, world.origin.y, world.origin.y + world.size.y)});
  };
  std::vector<double> found(points.size());
  sampler_.visit(
      std::ssize(points), place,
      [&](Index i, const Spot& spot, ConstView samples) { found[i] = blend(samples, spot.facet()); }, progress_);
  return found;
}

Land::Cell Land::cell_at(Vec2 point) const {
  const double column = std::clamp(std::round((point.x - corner_.x) / step_.x), 0.0, double(map_.width() - 1));
  const double row = std::clamp(std::round((corner_.y - point.y) / step_.y), 0.0, double(map_.height() - 1));
  return Cell(Index(row) * map_.width() + Index(column));
}

Vec2 Land::position(Cell cell) const {
  const Index row = cell / map_.width();
  return {corner_.x + double(cell % map_.width()) * step_.x, corner_.y - double(row) * step_.y};
}

double Land::ground(Vec2 point) const {
  const double x = std::clamp((point.x - corner_.x) / step_.x, 0.0, double(map_.width()) - 1.000001);
  const double y = std::clamp((corner_.y - point.y) / step_.y, 0.0, double(map_.height()) - 1.000001);
  const auto along = [&, c = Index(x)](Index r) {
    return maths::lerp<double>(map_(c, r), map_(c + 1, r), x - double(c));
  };
  return maths::lerp(along(Index(y)), along(Index(y) + 1), y - std::floor(y));
}

bool Land::on_edge(Cell cell) const { return hydrology::Shape{Cell(map_.width()), Cell(map_.height())}.on_edge(cell); }

std::vector<double> Land::catchments(std::span<const std::int32_t> sinks, std::size_t count) const {
  using namespace hydrology;
  const Shape shape{Cell(map_.width()), Cell(map_.height())};
  Cells<float> heights(shape.cells());
  Outlets outlets(shape.cells());
  for (Cell i = 0; i < shape.cells(); ++i) {
    heights[i] = ground(i);
    outlets[i] = sinks[i] >= 0 || shape.on_edge(i) ? 1 : 0;
  }
  Flooded land(std::move(heights), std::move(outlets),
               std::isinf(brief_.sea) ? std::nullopt : std::optional(brief_.sea));
  fill_hollows(shape, land.level, land.outlets, 0);
  const FlowGraph graph = watershed(shape, land, 0);
  std::vector<double> areas(count);
  for (Cell i = 0; i < shape.cells(); ++i) {
    if (sinks[i] >= 0) areas[sinks[i]] += graph.area[i] * step_.x * step_.y * 1e-6;
  }
  return areas;
}

}  // namespace esker::drawn
