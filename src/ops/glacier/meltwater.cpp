#include "ops/glacier/meltwater.h"

#include "ops/glacier/links.h"

namespace esker::ops::glacial {

std::vector<Change> Meltwater::changes(int level, std::vector<Spot> spots, Wanted wanted,
                                       const Progress& progress) const {
  if (const std::optional<Cube> faces = cube(level)) {
    for (Spot& spot : spots) {
      const StreamNode node{.column = spot.column, .row = spot.row};
      const StreamNode home = moved(node, faces->way_home(node.site()));
      spot = {home.column, home.row, spot.ground};
    }
  }
  return carving_->at(level, spots, grid(level).coarsest_spacing(), wanted, progress);
}

std::vector<Change> Meltwater::changes(int level, const Raster& ground, Wanted wanted, const Progress& progress) const {
  const Window& window = ground.window();
  std::vector<Spot> spots(window.samples());
  for (Index r = 0; r < window.height; ++r) {
    for (Index c = 0; c < window.width; ++c) {
      spots[r * window.width + c] = {(window.column + c) * kFixedCell, (window.row + r) * kFixedCell, ground(c, r)};
    }
  }
  return changes(level, std::move(spots), wanted, progress);
}

Raster Meltwater::ground(int level, const Window& window, const Progress& progress) const {
  Raster heights = before_.ground(level, window, progress);
  const std::vector<Change> all = changes(level, heights, Wanted::all, progress);
  for (std::size_t i = 0; i < all.size(); ++i) heights.samples()[i] += all[i].rock + all[i].moraine + all[i].ice;
  return heights;
}

Raster Meltwater::still_water(int level, const Window& window, const Progress& progress) const {
  Raster still = before_.still_water(level, window, progress);
  const Raster heights = before_.ground(level, window, progress);
  const std::vector<Change> all = changes(level, heights, Wanted::lakes, progress);
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (heights.samples()[i] + all[i].rock < all[i].lake) still.samples()[i] = greater(still.samples()[i], all[i].lake);
  }
  return still;
}

std::vector<Segment> Meltwater::segments(int level, const Window& window, float least_area,
                                         const Progress& progress) const {
  constexpr int kCutThrough = 24;  // Nodes for which a river keeps its level, where the new ground rises in its way.
  constexpr float kThinIce = 2;    // Metres. Under more, a river is not seen.
  if (!carving_->region().study_for(level)) return before_.segments(level, window, least_area, progress);
  const std::vector<Segment> old =
      before_.segments(level, window.grown({kCutThrough + 3, kCutThrough + 3}), least_area, progress);
  const Links links(old);
  std::vector<Spot> spots(links.nodes.size());
  for (int i = 0; i < links.size(); ++i) {
    const StreamNode& node = links.nodes[i];
    spots[i] = {node.column, node.row, float(node.uncut()) + node.bank};
  }
  const std::vector<Change> all = changes(level, std::move(spots), Wanted::all, progress);
  const auto lowered = [&](int i) { return std::max<double>(links.nodes[i].surface + all[i].rock, all[i].lake); };
  const auto settled = [&](StreamNode node, int i) {
    node.surface = lowered(i);
    for (int k = links.main_donor[i], hops = 0; k >= 0 && hops < kCutThrough; k = links.main_donor[k], ++hops) {
      node.surface = std::min(node.surface, lowered(k));
    }
    node.surface = std::max<double>(node.surface, all[i].lake);
    return node;
  };
  std::vector<Segment> segments;
  for (int i = 0; i < std::ssize(old); ++i) {
    const Site site = old[i].from.site();
    if (!window.contains({site.column, site.row, 1, 1}) || all[i].ice > kThinIce) continue;
    Segment& segment = segments.emplace_back(old[i]);
    segment.from = settled(segment.from, i);
    segment.to = settled(segment.to, links.receiver[i]);
  }
  return segments;
}

}  // namespace esker::ops::glacial
