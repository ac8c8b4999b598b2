#include "ops/path/lines.h"

namespace esker::paths {

Lines::Lines(const PathKeys& keys, const Setting& setting) {
  const std::vector<shapes::Figure> figures = keys.figures(setting);
  std::vector<shapes::Box> boxes;
  each_.reserve(figures.size());
  boxes.reserve(figures.size());
  for (const shapes::Figure& figure : figures) {
    each_.push_back(figure.blaming(setting, [&] { return Line(figure, keys, setting); }));
    boxes.push_back(each_.back().bounds());
  }
  index_ = {boxes, shapes::period_of(setting)};
}

void Lines::each_over(const shapes::Patch& patch, const Grid& grid,
                      const std::function<void(std::size_t, const Window&)>& visit) const {
  const double margin = 2 * shapes::fringe(grid);
  for (const std::size_t i : index_.near(patch.box().grown(margin))) {
    if (!each_[i].passes(patch, each_[i].route().reach() + margin)) continue;
    if (const Window part = index_.part_of(patch, each_[i].bounds().grown(margin), grid); !part.empty()) visit(i, part);
  }
}

void Lines::operator()(const Block& block) const {
  if (size() == 1) return each_[0].route()(block);
  shapes::for_each_patch(block, [&](const shapes::Patch& patch) {
    each_over(patch, block.grid, [&](std::size_t i, const Window& part) {
      Raster cover(part);
      each_[i].route()({block.grid, cover.view()});
      const View out = patch.out.crop(part);
      Block{block.grid, out}.generate([&](Index c, Index r) { return std::max(out(c, r), cover(c, r)); });
    });
  });
}

}  // namespace esker::paths
