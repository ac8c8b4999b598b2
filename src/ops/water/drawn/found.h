// The rivers and lakes of physical erosion, as far as a design has asked for them.
#pragma once

#include <deque>
#include <set>

#include "hydrology/segment_links.h"
#include "ops/water/drawn/design.h"

namespace esker::drawn {

// Where a node of one level lies in a plot. In a wrapped world, the copy that is nearest to the plot's middle.
class NodePlaces {
 public:
  NodePlaces(const hydrology::Drainage& network, int level, const Plot& plot)
      : grid_(network.grid(level)), cube_(network.cube(level)), plot_(plot) {}

  double spacing() const { return grid_.coarsest_spacing(); }
  Vec2 operator()(const hydrology::StreamNode& node) const;
  // The level's samples within `reach` of a point, each on its own face.
  std::vector<Window> windows_about(Vec2 point, double reach) const;

 private:
  Grid grid_;
  std::optional<hydrology::Cube> cube_;
  const Plot& plot_;
};

class Found {
 public:
  // The upper end of a segment.
  struct Node : hydrology::StreamNode {
    Vec2 at;
    const hydrology::Segment* segment = nullptr;
  };

  // `spacing` is the metres that its nodes should lie apart.
  Found(const Brief& brief, const Plot& plot, double spacing, const Progress& progress);

  double spacing() const { return places_.spacing(); }
  float least_area() const { return least_area_; }
  std::size_t size() const { return nodes_.size(); }
  const Node& operator[](std::size_t i) const { return nodes_[i]; }

  std::vector<std::size_t> near(Vec2 point, double reach);
  // None at a mouth.
  std::optional<std::size_t> below(std::size_t node);
  // The level of the lake at a point, or kDry.
  float lake_at(Vec2 point) const;

 private:
  using Key = std::pair<Index, Index>;

  std::size_t add(const hydrology::Segment* segment);
  Key bucket_of(Vec2 point) const;

  const hydrology::Drainage& network_;
  const Progress& progress_;
  int level_;
  float least_area_;
  NodePlaces places_;
  hydrology::SegmentLinks links_;
  std::deque<Node> nodes_;
  std::map<std::tuple<double, float, float>, std::size_t> numbers_;
  std::map<Key, std::vector<std::size_t>> buckets_;
  std::set<Key> squares_;
};

}  // namespace esker::drawn
