#include "ops/shapes/outlines.h"

#include "ops/shapes/union.h"

namespace esker::shapes {

Outlines::Outlines(OutlineKeys::Type type, const OutlineKeys& keys, std::optional<double> height, Outline::Fade fade,
                   double share, const Setting& setting) {
  std::vector<Box> boxes;
  if (type != OutlineKeys::Type::polygon) {
    drawn_ = {std::make_shared<const Outline>(type, keys, fade, share, setting)};
    region_of_ = {0};
    regions_ = {{drawn_[0], height}};
  } else {
    std::vector<Figure> polygons = polygons_of(keys.points, keys.path, setting);
    const auto outline_of = [&](const Figure& polygon, const std::vector<std::vector<Vec2>>& rings) {
      setting.progress().check();
      return polygon.blaming(setting,
                             [&] { return std::make_shared<const Outline>(rings, polygon.feather, fade, setting); });
    };
    for (Figure& polygon : polygons) {
      if (height || (polygon.is_building && fade == Outline::Fade::outward)) polygon.height = height;
      if (keys.feather) polygon.feather = keys.feather;
      std::vector<std::vector<Vec2>> rings(polygon.parts.size());
      for (std::size_t part = 0; part < rings.size(); ++part) rings[part] = polygon.places(part);
      drawn_.push_back(outline_of(polygon, rings));
      boxes.push_back(in_world(drawn_.back()->bounds(), drawn_.back()->plane()));
    }
    region_of_.resize(polygons.size());
    for (const auto& [members, rings] : unite(polygons, boxes, fade == Outline::Fade::outward, setting)) {
      const Figure& first = polygons[members[0]];
      for (const std::size_t member : members) region_of_[member] = regions_.size();
      regions_.push_back({rings.empty() ? drawn_[members[0]] : outline_of(first, rings), first.height, first.name});
    }
  }
  boxes.resize(regions_.size());
  std::ranges::transform(regions_, boxes.begin(), [](const Region& region) {
    return in_world(region.outline->feathered_bounds(), region.outline->plane());
  });
  index_ = {boxes, period_of(setting)};
}

void Outlines::each_over(const Patch& patch, const Grid& grid,
                         const std::function<void(std::size_t, ConstView)>& visit) const {
  const double margin = 2 * fringe(grid);
  for (const std::size_t i : index_.near(patch.box().grown(margin))) {
    const Outline& outline = *regions_[i].outline;
    const Window part = index_.part_of(patch, outline.feathered_bounds().grown(margin), grid);
    if (part.empty()) continue;
    Raster cover(part);
    outline({grid, cover.view()});
    visit(i, cover.view());
  }
}

void Outlines::operator()(const Block& block) const {
  if (regions_.size() == 1) return (*regions_[0].outline)(block);
  for_each_patch(block, [&](const Patch& patch) {
    each_over(patch, block.grid, [&](std::size_t, ConstView cover) {
      const View out = patch.out.crop(cover.window);
      Block{block.grid, out}.generate([&](Index c, Index r) { return std::max(out(c, r), cover(c, r)); });
    });
  });
}

void Outlines::paint(const Block& block, const std::function<double(std::span<const Cover>)>& join) const {
  std::vector<std::vector<Cover>> covers(Patch::kSide * Patch::kSide);
  for_each_patch(block, [&](const Patch& patch) {
    each_over(patch, block.grid, [&](std::size_t region, ConstView cover) {
      for (Index r = 0; r < cover.height(); ++r) {
        for (Index c = 0; c < cover.width(); ++c) {
          if (cover(c, r) > 0) covers[place_in(patch, cover.window, c, r)].push_back({region, cover(c, r)});
        }
      }
    });
    patch.each_sample([&](Index i, float& out) {
      if (!covers[i].empty()) out = float(join(covers[i]));
      covers[i].clear();
    });
  });
}

Features Outlines::features(std::span<const float> heights) const {
  Features all{FeatureKind::polygons, {"feather"}};
  all.items.reserve(drawn_.size());
  for (std::size_t i = 0; i < drawn_.size(); ++i) {
    const std::size_t region = region_of_[i];
    all.items.push_back({i, drawn_[i]->rings(heights[region]), {regions_[region].outline->feather()}});
  }
  return all;
}

}  // namespace esker::shapes
