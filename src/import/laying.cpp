// Puts a file that has a coordinate system into the world's.
#include <fmt/format.h>

#include "core/resample.h"
#include "import/files.h"
#include "import/reprojection.h"

namespace esker::ops {
namespace {

// Whether a projected file's own metres will do.
bool lies_as_it_is(const HeightmapInfo& info, const Laying& laying, const Setting& setting) {
  if (same_crs(info.crs, setting.crs) && !laying.stamp) return true;
  const Extent extent = info.extent.value_or(Extent{});
  if (laying.stamp) {
    const std::optional<Vec2>& size = laying.size;
    if (size && size->x != size->y) return true;
    const Distortion distortion = distortion_of(info.crs, extent);
    return !(size ? distortion.misshapen : distortion.stretched) || same_crs(info.crs, setting.crs);
  }
  if (!setting.crs.empty()) return false;
  refuse_outside(extent, laying.name, setting);
  return !distortion_of(info.crs, common_ground(extent, setting.extent)).stretched;
}

// It holds the whole file, and is in step with the world, so that a world of the file's spacing is not resampled.
Grid lattice_for(const ChartedGrid& from, const Chart& world, const Laying& laying, const Setting& setting) {
  const Extent& extent = setting.extent;
  const Vec2 margin = Vec2{1, 1} * std::max(extent.longer_side(), kWidestReach / 10);
  const std::optional<Extent> whole = from.bounds_in(world);
  const Extent bounds = whole.value_or(Extent{extent.origin - margin, extent.size + margin * 2});
  refuse_outside(bounds, laying.name, setting);
  const Vec2 far = bounds.origin + bounds.size;
  const Vec2 nearest{std::clamp(extent.center().x, bounds.origin.x, far.x),
                     std::clamp(extent.center().y, bounds.origin.y, far.y)};
  double cell = from.cell_in(world, nearest);
  if (!setting.planet && std::abs(setting.imported_cell.value_or(0) / cell - 1) < 0.1)
    cell = setting.imported_cell.value_or(0);
  const Vec2 step =
      extent.shorter_side() < 4 * cell ? Vec2{cell, cell} : Grid::with_spacing(extent, {cell, cell}).spacing();
  const Vec2 away = bounds.origin - extent.origin;
  const Vec2 origin = extent.origin + Vec2{step.x * (std::floor(away.x / step.x) - kKernelRadius),
                                           step.y * (std::floor(away.y / step.y) - kKernelRadius)};
  const Vec2 cells{std::ceil((far.x - origin.x) / step.x) + kKernelRadius,
                   std::ceil((far.y - origin.y) / step.y) + kKernelRadius};
  return {{origin, {cells.x * step.x, cells.y * step.y}}, Index(cells.x) + 1, Index(cells.y) + 1};
}

}  // namespace

Laid lay_projected(const std::shared_ptr<const HeightmapReader>& file, const Laying& laying, const Setting& setting) {
  const HeightmapInfo& info = file->info();
  if (!info.in_degrees && lies_as_it_is(info, laying, setting)) return {file};
  if (!laying.stamp && setting.crs.empty()) {
    setting.fail("path",
                 fmt::format("{} is {}, and the world has no place", laying.name,
                             info.in_degrees ? "laid out in degrees" : "in a projection that stretches the ground"),
                 "make it the first layer, give world.center = [longitude, latitude], or make it a stamp with \"at\"");
  }
  const ChartedGrid from{{info.extent.value_or(Extent{}), info.columns, info.rows}, Chart(info.crs)};
  const Chart world(laying.stamp ? from.chart.suitable_crs(from.middle(), from.reach()) : setting.crs);
  const Grid grid = laying.stamp ? from.grid_within(world) : lattice_for(from, world, laying, setting);
  const auto projected = std::make_shared<const Reprojection>(file, from, world, grid);
  const auto finer = [projected] {
    const auto refined = std::make_shared<const Reprojection>(projected->refined(3));
    return Laid::Finer{refined, refined->grid()};
  };
  return {projected, [projected](const Grid& on, View out) { projected->cover(on, out); }, finer};
}

}  // namespace esker::ops
