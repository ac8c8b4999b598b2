#include "targets/scenery_lines.h"

#include "core/clip.h"
#include "engine/road.h"

namespace esker {
namespace {

void add_parts(const Spline& line, Vec2 shift, const Extent& area, std::vector<Spline>& parts) {
  const Vec2 far = area.origin + area.size;
  constexpr double kShortest = 1e-4;  // Metres. A shorter piece has no heading.
  bool open = false;
  for (std::size_t k = 1; k < line.points.size(); ++k) {
    const Vec3 a = line.points[k - 1] + Vec3{shift.x, shift.y, 0};
    const Vec3 b = line.points[k] + Vec3{shift.x, shift.y, 0};
    if (a.ground() == b.ground()) continue;
    const Range part = shares_inside(a.ground(), b.ground(), area);
    if (!(part.low < part.high) || std::isnan(a.z + b.z)) {
      open = false;
      continue;
    }
    const auto add = [&](double share) {
      const Vec3 at = share == 1 ? b : a + (b - a) * share;
      parts.back().points.push_back(
          {std::clamp(at.x, area.origin.x, far.x), std::clamp(at.y, area.origin.y, far.y), at.z});
      parts.back().widths.push_back(line.widths[k - 1] + float(share) * (line.widths[k] - line.widths[k - 1]));
    };
    if (part.span() * length((b - a).ground()) < kShortest) {
      open = open && part.high == 1;
      continue;
    }
    if (!open) {
      parts.push_back({line.id});
      add(part.low);
    }
    add(part.high);
    open = part.high == 1;
  }
}

// The whole periods by which `along` must move to meet `window`.
std::pair<Index, Index> laps(Range along, double from, double size, double period) {
  if (period == 0) return {0, 0};
  return {Index(std::ceil((from - along.high) / period)), Index(std::floor((from + size - along.low) / period))};
}

std::vector<Spline> parts_in(const Features& lines, const Terrain& terrain, const Extent& area) {
  const auto width = std::size_t(std::ranges::find(lines.properties, "width") - lines.properties.begin());
  const Grid& world = terrain.world().grid;
  const Vec2 period = world.wrap ? world.extent.size : Vec2{};
  std::vector<Spline> parts;
  for (const Feature& feature : lines.items) {
    if (!(feature.values.at(width) > 0) || !is_carriageway(lines, feature)) continue;
    for (const std::vector<Vec3>& points : feature.parts) {
      const Spline line{feature.id, points, std::vector(points.size(), float(feature.values[width]))};
      Range x;
      Range y;
      for (const Vec3& point : points) {
        x.include({point.x, point.x});
        y.include({point.y, point.y});
      }
      const auto [west, east] = laps(x, area.origin.x, area.size.x, period.x);
      const auto [south, north] = laps(y, area.origin.y, area.size.y, period.y);
      for (Index up = south; up <= north; ++up) {
        for (Index along = west; along <= east; ++along) {
          add_parts(line, {period.x * double(along), period.y * double(up)}, area, parts);
        }
      }
    }
  }
  return parts;
}

}  // namespace

std::vector<Spline> splines_of(const Terrain& terrain, std::size_t layer, const Extent& area,
                               const Progress& progress) {
  return parts_in(*terrain.layer_features(layer, area, progress), terrain, area);
}

std::vector<Spline> river_splines(const Terrain& terrain, const Extent& area, const Progress& progress) {
  const std::vector<LayerSummary> layers = terrain.layers();
  for (std::size_t i = layers.size(); i-- > 0;) {
    if (layers[i].enabled && layers[i].op == "rivers") return splines_of(terrain, i, area, progress);
  }
  if (std::ranges::count(terrain.feature_names(), "rivers") == 0 || !terrain.gives("water")) return {};
  const auto drawn = terrain.features("rivers", area, progress);
  // Another layer may have taken the name.
  return std::ranges::count(drawn->properties, "order") > 0 ? parts_in(*drawn, terrain, area) : std::vector<Spline>();
}

std::vector<Spline> cut_to(const std::vector<Spline>& lines, const Extent& area) {
  std::vector<Spline> parts;
  for (const Spline& line : lines) add_parts(line, {}, area, parts);
  return parts;
}

void RiverCourse::survey(std::size_t k, const SceneryPatch& patch, double stray) {
  const std::vector<Vec3>& points = line_.points;
  const Vec2 at = points[k].ground();
  const Vec2 ahead = (points[std::min(k + 1, points.size() - 1)] - points[k > 0 ? k - 1 : 0]).ground();
  const double step = patch.grid.coarsest_spacing() / 2;
  const Vec2 aside = Vec2{ahead.y, -ahead.x} * (step / std::max(length(ahead), 1e-9));
  double depths = 0;
  double moment = 0;
  // Reaches meet at their ends, so those stay.
  const Index steps = k == 0 || k + 1 == points.size() ? 0 : Index(stray / step);
  for (Index i = -steps; i <= steps; ++i) {
    const auto [column, row] = patch.nearest(at + aside * double(i));
    const float level = patch.river(column, row);
    const double depth = std::isnan(level) ? 0 : level - patch.ground(column, row);
    depths += depth;
    moment += depth * double(i);
  }
  const Vec2 middle = depths > 0 ? at + aside * (moment / depths) : at;
  const auto [column, row] = patch.nearest(middle);
  const float still = patch.still(column, row);
  found_[k] = {middle, still, std::isnan(still) && (depths > 0 || patch.runs_near(middle))};
}

void RiverCourse::add_reaches(const Extent& area, std::vector<Spline>& reaches) const {
  constexpr double kLongestCulvert = 100;  // Metres for which a river may be buried, as by a road, and still be one.
  const std::size_t count = found_.size();
  const auto is_still = [&](std::size_t k) { return !std::isnan(found_[k].still); };
  const Vec2 far = area.origin + area.size;
  for (std::size_t first = 0; first < count; ++first) {
    if (!found_[first].runs) continue;
    std::size_t last = first;
    std::size_t next = first + 1;
    for (; next < count && !is_still(next); ++next) {
      if (found_[next].runs) last = next;
      if (length(found_[next].middle - found_[last].middle) > kLongestCulvert) break;
    }
    if (next == count || is_still(next)) last = std::min(next, count - 1);
    Spline reach{line_.id};
    for (std::size_t k = first > 0 && is_still(first - 1) ? first - 1 : first; k <= last; ++k) {
      const Vec2 at = found_[k].middle;
      reach.points.push_back({std::clamp(at.x, area.origin.x, far.x), std::clamp(at.y, area.origin.y, far.y),
                              is_still(k) ? found_[k].still : line_.points[k].z});
      reach.widths.push_back(line_.widths[k]);
    }
    for (std::size_t k = reach.points.size() - 1; k > 0; --k) {
      reach.points[k - 1].z = std::max(reach.points[k - 1].z, reach.points[k].z);
    }
    if (reach.points.size() > 1) reaches.push_back(std::move(reach));
    first = last;
  }
}

}  // namespace esker
