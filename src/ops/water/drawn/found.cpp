#include "ops/water/drawn/found.h"

#include "core/metric.h"

namespace esker::drawn {

using namespace hydrology;

namespace {

// An eighth of what `rivers` shows by default.
float least_area_of(const Brief& brief) {
  const Vec2 size = brief.world.extent.size;
  return float((brief.bounded || brief.world.wrap ? std::min(size.x * size.y * 1e-6 / 400, 0.25) : 0.25) / 8);
}

}  // namespace

Vec2 NodePlaces::operator()(const StreamNode& node) const {
  const Vec2 place = Vec2{double(node.column), double(node.row)} * (1.0 / kFixedCell);
  if (cube_) return plot_.local(degrees_of(cube_->direction_at(place)));
  const auto& [origin, size] = grid_.extent;
  const auto share = [&](Fixed along, Index cells) {
    return double(grid_.wrap ? floor_mod(along, cells * kFixedCell) : along) / double(kFixedCell) / double(cells);
  };
  const Vec2 at{origin.x + size.x * share(node.column, grid_.columns - 1),
                origin.y + size.y * (1 - share(node.row, grid_.rows - 1))};
  return at + plot_.shift_of(at);
}

std::vector<Window> NodePlaces::windows_about(Vec2 point, double reach) const {
  const Vec2 place = plot_.place(point);
  const Vec2 at = cube_ ? cube_->place_of(cube_sphere::point_of(compass_at(place.x, place.y).up))
                        : Vec2{grid_.column_at(place.x), grid_.row_at(place.y)};
  const auto cells = Index(std::ceil((cube_ ? 1.4 : 1) * reach / std::min(grid_.spacing().x, grid_.spacing().y)));
  const Window window = Window{Index(std::round(at.x)), Index(std::round(at.y)), 1, 1}.grown({cells, cells});
  if (!cube_) return {window};
  std::vector<Window> homes;
  for (const Sheet& sheet : cube_->sheets(window)) homes.push_back(sheet.home(sheet.part));
  return homes;
}

Found::Found(const Brief& brief, const Plot& plot, double spacing, const Progress& progress)
    : network_(*brief.network),
      progress_(progress),
      level_(network_.level_for({{{}, Vec2{spacing, spacing} * (plot.plane() ? 1.25 : 1)}}).value_or(0)),
      least_area_(least_area_of(brief)),
      places_(network_, level_, plot),
      links_(network_, level_, least_area_, progress) {}

Found::Key Found::bucket_of(Vec2 point) const {
  const double side = 8 * spacing();
  return {Index(std::floor(point.x / side)), Index(std::floor(point.y / side))};
}

// Each period of a wrapped world has the same nodes.
std::size_t Found::add(const Segment* segment) {
  const Vec2 at = places_(segment->from);
  const auto [known, is_new] = numbers_.try_emplace({segment->from.surface, float(at.x), float(at.y)}, nodes_.size());
  if (is_new) {
    nodes_.push_back({segment->from, at, segment});
    buckets_[bucket_of(at)].push_back(known->second);
  }
  return known->second;
}

std::vector<std::size_t> Found::near(Vec2 point, double reach) {
  constexpr Index kSide = SegmentLinks::kSide;
  for (const Window& window : places_.windows_about(point, reach + spacing())) {
    for (Index row = floor_div(window.row, kSide); row * kSide < window.end_row(); ++row) {
      for (Index column = floor_div(window.column, kSide); column * kSide < window.end_column(); ++column) {
        if (!squares_.insert({column, row}).second) continue;
        for (const Segment* segment : links_.around({column * kSide, row * kSide, 1, 1})) add(segment);
      }
    }
  }
  const Key low = bucket_of(point - Vec2{reach, reach});
  const Key high = bucket_of(point + Vec2{reach, reach});
  std::vector<std::size_t> within;
  for (Index column = low.first; column <= high.first; ++column) {
    const auto end = buckets_.upper_bound({column, high.second});
    for (auto bucket = buckets_.lower_bound({column, low.second}); bucket != end; ++bucket) {
      std::ranges::copy_if(bucket->second, std::back_inserter(within),
                           [&](std::size_t i) { return length(nodes_[i].at - point) <= reach; });
    }
  }
  return within;
}

std::optional<std::size_t> Found::below(std::size_t node) {
  const Segment* next = links_.below(nodes_[node].segment->to);
  return next != nullptr ? std::optional(add(next)) : std::nullopt;
}

float Found::lake_at(Vec2 point) const {
  const float level = network_.still_water(level_, places_.windows_about(point, 0).front(), progress_)(0, 0);
  return level > network_.sea() ? level : kDry;
}

}  // namespace esker::drawn
