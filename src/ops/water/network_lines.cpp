#include "ops/water/network_lines.h"

#include <fmt/format.h>

#include <deque>
#include <map>
#include <set>
#include <utility>

#include "core/maths.h"
#include "core/metric.h"
#include "hydrology/segment_links.h"

namespace esker::ops {

using namespace hydrology;

namespace {

class Tracer {
 public:
  Tracer(const NetworkLines& lines, int level, const Progress& progress)
      : lines_(lines),
        level_(level),
        progress_(progress),
        grid_(lines.drainage->grid(level)),
        cube_(lines.drainage->cube(level)),
        links_(*lines.drainage, level, lines.threshold, progress) {}

  std::vector<Feature> touching(std::span<const Window> windows) {
    std::map<std::uint64_t, Feature> found;
    for (const Window& window : windows) {
      for (const Segment* segment : links_.around(window)) {
        const Site start = segment->from.site();
        if (!window.contains({start.column, start.row, 1, 1}) || seen_.contains(segment) || !is_inside(segment->from))
          continue;
        Feature line = feature_of(line_through(segment));
        found.try_emplace(line.id, std::move(line));
      }
    }
    std::vector<Feature> all;
    all.reserve(found.size());
    for (auto& [id, line] : found) all.push_back(std::move(line));
    return all;
  }

 private:
  Vec2 position(const StreamNode& node, Halo shift = {}) const {
    if (cube_) return degrees_of(cube_->direction_at(Vec2{double(node.column), double(node.row)} * (1.0 / kFixedCell)));
    const auto share = [](Fixed place, Index moved, Index samples) {
      return double(place - moved * kFixedCell) / double(kFixedCell) / double(samples - 1);
    };
    const auto& [origin, size] = grid_.extent;
    return {origin.x + size.x * share(node.column, shift.columns, grid_.columns),
            origin.y + size.y * (1 - share(node.row, shift.rows, grid_.rows))};
  }

  bool is_inside(const StreamNode& node) const {
    if (!lines_.bounded) return true;
    const Vec2 at = position(node) - lines_.world.origin;
    return at.x >= 0 && at.y >= 0 && at.x <= lines_.world.size.x && at.y <= lines_.world.size.y;
  }

  std::deque<const Segment*> line_through(const Segment* segment) {
    std::deque<const Segment*> line{segment};
    for (;;) {
      const Segment* above = links_.only_above(line.front()->from);
      if (above == nullptr || !is_inside(above->from)) break;
      line.push_front(above);
    }
    while (is_inside(line.back()->to) && links_.only_above(line.back()->to) != nullptr) {
      const Segment* below = links_.below(line.back()->to);
      if (below == nullptr) break;
      line.push_back(below);
    }
    seen_.insert(line.begin(), line.end());
    return line;
  }

  // Where the way from `inside` to `outside` leaves the world.
  Vec3 on_edge(Vec3 inside, Vec3 outside) const {
    const Vec2 low = lines_.world.origin;
    const Vec2 high = low + lines_.world.size;
    const Vec2 edge{std::clamp(outside.x, low.x, high.x), std::clamp(outside.y, low.y, high.y)};
    const double across = edge.x == outside.x ? 1 : (edge.x - inside.x) / (outside.x - inside.x);
    const double up = edge.y == outside.y ? 1 : (edge.y - inside.y) / (outside.y - inside.y);
    const Vec3 point = inside + (outside - inside) * std::min(across, up);
    return {across <= up ? edge.x : point.x, up <= across ? edge.y : point.y, std::clamp(point.z, outside.z, inside.z)};
  }

  // The water that covers a node, if that is the sea or a lake.
  double still_at(const StreamNode& node) const {
    const Window cell{nearest_index(node.column), nearest_index(node.row), 1, 1};
    return lines_.drainage->still_water(level_, cell, progress_)(0, 0);
  }

  Feature feature_of(const std::deque<const Segment*>& line) {
    const StreamNode& start = line.front()->from;
    const StreamNode& end = line.back()->to;
    Halo shift;  // In a wrapped world, a line starts within the world.
    if (grid_.wrap) {
      shift = {floor_div(start.column >> kFixedBits, grid_.columns - 1) * (grid_.columns - 1),
               floor_div(start.row >> kFixedBits, grid_.rows - 1) * (grid_.rows - 1)};
    }
    const double still = still_at(end);
    const auto point = [&](const StreamNode& node) {
      const Vec2 at = position(node, shift);
      return Vec3{at.x, at.y, std::max(node.surface, still)};
    };
    std::vector<Vec3> points{point(start)};
    for (const Segment* segment : line) points.push_back(point(segment->to));
    // Longitudes run on past the date line.
    for (std::size_t k = 1; k < points.size() && cube_; ++k) {
      points[k].x += 360 * std::round((points[k - 1].x - points[k].x) / 360);
    }
    if (!is_inside(end)) points.back() = on_edge(points[points.size() - 2], points.back());

    // Strahler's order needs all that lies upstream, so it is estimated by Horton's law of areas.
    constexpr double kAreaRatio = 4.5;
    const StreamNode& last = line.back()->from;
    const double area = last.area + line.back()->gain;
    const double flowing = last.flows() ? 1 : 0;
    const double octaves = maths::log(area / lines_.threshold) / maths::log(kAreaRatio);
    const double order = links_.is_source(start) ? 1 : std::max(std::floor(octaves + 0.8), 2.0);
    const auto rounded = [](double value) { return std::round(value * 1e6) / 1e6; };
    // JSON's numbers hold 53 bits.
    const Hash id = mix(0, start.column - shift.columns * kFixedCell, start.row - shift.rows * kFixedCell) >> 11;
    return {id,
            {std::move(points)},
            {order, rounded(flowing * lines_.width * std::sqrt(area * last.size() / last.area)), rounded(area)}};
  }

  const NetworkLines& lines_;
  int level_;
  const Progress& progress_;
  Grid grid_;
  std::optional<Cube> cube_;
  SegmentLinks links_;
  std::set<const Segment*> seen_;
};

Window window_over(const Grid& grid, const Extent& area) {
  const auto west = Index(std::floor(grid.column_at(area.origin.x)));
  const auto north = Index(std::floor(grid.row_at(area.origin.y + area.size.y)));
  const auto cells = [](double side, double spacing) { return Index(std::min(side / spacing, 0x1p40)) + 2; };
  return Window{west, north, cells(area.size.x, grid.spacing().x), cells(area.size.y, grid.spacing().y)}.grown({2, 2});
}

// On each face, the box about all that may lie in an area of longitudes and latitudes.
std::vector<Window> windows_over(const Cube& cube, const Extent& area) {
  constexpr Index kProbes = 129;
  const Vec2 step = Vec2{std::min(area.size.x, 360.0), area.size.y} * (1.0 / (kProbes - 1));
  std::array<Window, cube_sphere::kFaces> boxes;
  for (Index k = 0; k < kProbes * kProbes; ++k) {
    const Index row = k / kProbes;
    const Vec2 degrees = area.origin + Vec2{step.x * double(k % kProbes), step.y * double(row)};
    const Vec3 up = compass_at(degrees.x, degrees.y).up;
    const Vec2 place = cube.place_of(cube_sphere::point_of(up));
    const double apart = std::max(step.x * length(up.ground()), step.y) * maths::kPi / 180;
    const Index reach = 3 + Index(1.5 * apart / cube_sphere::kSide * double(cube.side));
    for (const Sheet& sheet : cube.sheets(Window{Index(place.x), Index(place.y), 1, 1}.grown({reach, reach}))) {
      const Window home = sheet.home(sheet.part);
      Window& box = boxes[cube.face_at(home.column)];
      box = enclosing(box, home);
    }
  }
  std::vector<Window> windows(boxes.begin(), boxes.end());
  std::erase_if(windows, [](const Window& window) { return window.empty(); });
  return windows;
}

}  // namespace

Features NetworkLines::operator()(const FeatureRequest& request) const {
  constexpr double kMostCells = 0x1p30;
  constexpr double kFinest = 3;  // Metres between points. Finer levels hardly move a river.
  const double cell =
      std::max(request.spacing.value_or(spacing), bounded ? std::min(kFinest, world.longer_side() / 1000) : kFinest);
  const std::optional<Cube> first_cube = drainage->cube(0);
  const int level = drainage->level_for({{{}, Vec2{cell, cell} * (first_cube ? 1.25 : 1)}}).value_or(0);
  Extent area = request.area.value_or(world);
  const Grid grid = drainage->grid(level);
  if (bounded) {
    const Vec2 low{std::max(area.origin.x, world.origin.x), std::max(area.origin.y, world.origin.y)};
    area = {low,
            {std::min(area.origin.x + area.size.x, world.origin.x + world.size.x) - low.x,
             std::min(area.origin.y + area.size.y, world.origin.y + world.size.y) - low.y}};
  } else if (grid.wrap) {
    area.size = {std::min(area.size.x, world.size.x), std::min(area.size.y, world.size.y)};
  }
  Features lines{.kind = FeatureKind::lines, .properties = {"order", "width", "area"}};
  if (area.size.x < 0 || area.size.y < 0) return lines;
  const std::vector<Window> windows =
      first_cube ? windows_over(*drainage->cube(level), area) : std::vector{window_over(grid, area)};
  double cells = 0;
  for (const Window& window : windows) cells += double(window.width) * double(window.height);
  if (cells > kMostCells) {
    throw InputError(
        fmt::format("these rivers would be traced on {:.3g} cells, and the limit is {}", cells, kMostCells),
        "ask for a smaller window, or give [world] a coarser spacing");
  }
  lines.items = Tracer(*this, level, request.progress).touching(windows);
  return lines;
}

}  // namespace esker::ops
