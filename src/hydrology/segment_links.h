// Follows the rivers of one level of a Drainage, up or down.
#pragma once

#include <map>
#include <utility>

#include "hydrology/drainage.h"

namespace esker::hydrology {

// Segments by their ends, fetched a square at a time as lines are followed. On a planet each end is on its own face.
class SegmentLinks {
 public:
  // Of the rivers that drain `least_area` square kilometres or more.
  SegmentLinks(const Drainage& drainage, int level, float least_area, const Progress& progress)
      : drainage_(drainage), level_(level), least_area_(least_area), cube_(drainage.cube(level)), progress_(progress) {}

  static constexpr Index kSide = 192;  // Of a square.

  // Those that start in `window`, and maybe more.
  std::vector<const Segment*> around(const Window& window) {
    std::vector<const Segment*> found;
    for (Index row = floor_div(window.row, kSide); row * kSide < window.end_row(); ++row) {
      for (Index column = floor_div(window.column, kSide); column * kSide < window.end_column(); ++column) {
        for (const Segment& segment : square(column, row)) found.push_back(&segment);
      }
    }
    return found;
  }

  // Null at a mouth.
  const Segment* below(const StreamNode& node) {
    fetch_about(node);
    const auto found = starting_.find(key_of(node));
    return found != starting_.end() ? found->second : nullptr;
  }

  // Null at a source and at a confluence.
  const Segment* only_above(const StreamNode& node) {
    fetch_about(node);
    return ending_.count(key_of(node)) == 1 ? ending_.find(key_of(node))->second : nullptr;
  }
  bool is_source(const StreamNode& node) const { return !ending_.contains(key_of(node)); }

 private:
  using NodeKey = std::tuple<Fixed, Fixed, double>;

  static NodeKey key_of(const StreamNode& node) { return {node.column, node.row, node.surface}; }
  Motion way_home(Site site) const { return cube_ ? cube_->way_home(site) : Motion(); }

  void fetch_about(const StreamNode& node) {
    Site last{-1, std::numeric_limits<Index>::max()};
    for (Index k = 0; k < 9; ++k) {
      const Site near = node.site() + Site{k % 3 - 1, k / 3 - 1};
      const Site home = way_home(near)(near);
      const Site own{floor_div(home.column, kSide), floor_div(home.row, kSide)};
      if (std::exchange(last, own) != own) square(own.column, own.row);
    }
  }

  const std::vector<Segment>& square(Index column, Index row) {
    const auto [place, is_new] = squares_.try_emplace({column, row});
    if (!is_new) return place->second;
    Window window{column * kSide, row * kSide, kSide, kSide};
    if (cube_) window = overlap(window, cube_->face(cube_->face_at(window.column)));
    place->second = drainage_.segments(level_, window, least_area_, progress_);
    std::erase_if(place->second, [&](const Segment& segment) {
      const Site start = segment.from.site();
      return segment.from.area < least_area_ || way_home(start)(start) != start;
    });
    for (Segment& segment : place->second) segment.to = moved(segment.to, way_home(segment.to.site()));
    for (const Segment& segment : place->second) {
      starting_.emplace(key_of(segment.from), &segment);
      ending_.emplace(key_of(segment.to), &segment);
    }
    return place->second;
  }

  const Drainage& drainage_;
  int level_;
  float least_area_;
  std::optional<Cube> cube_;
  const Progress& progress_;
  std::map<std::pair<Index, Index>, std::vector<Segment>> squares_;
  std::map<NodeKey, const Segment*> starting_;
  std::multimap<NodeKey, const Segment*> ending_;
};

}  // namespace esker::hydrology
