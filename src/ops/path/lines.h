// All the lines of a `path` layer, and which of them lie near a place.
#pragma once

#include "ops/path/line.h"
#include "ops/shapes/box_index.h"

namespace esker::paths {

class Lines {
 public:
  Lines(const PathKeys& keys, const Setting& setting);

  std::size_t size() const { return each_.size(); }
  const Line& operator[](std::size_t line) const { return each_[line]; }
  auto begin() const { return each_.begin(); }
  auto end() const { return each_.end(); }
  // Of Line::bounds.
  const shapes::BoxIndex& index() const { return index_; }

  // Calls visit(line, window) in order, for those whose shoulders may show in the patch, with the samples where.
  void each_over(const shapes::Patch& patch, const Grid& grid,
                 const std::function<void(std::size_t, const Window&)>& visit) const;
  // The footprint: writes the most that any line covers each sample.
  void operator()(const Block& block) const;

 private:
  std::vector<Line> each_;
  shapes::BoxIndex index_;
};

}  // namespace esker::paths
