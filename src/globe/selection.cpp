// Each tile has a split ratio, from 0 to 2. From 1 its children stand in for it, and at 2 they have finished
// morphing. A tile may split only when the coarser tiles around it have finished, so while its split ratio rises from 0
// to 1 it drives theirs from 0 to 2. A tile is born with a ratio of 0, so nothing changes at a stroke.
//
// The tolerance is chosen from the tiles' bounds alone. The search may look at several times as many tiles as are
// shown, more than the cache holds, and on a budget would otherwise make them over and over.
#include "globe/selection.h"

#include <deque>

#include "core/error.h"
#include "core/maths.h"
#include "core/parallel.h"

namespace esker::globe {
namespace {

constexpr double kBand = 1.0 / 6;  // Halvings of distance over which a split ratio rises by 1.
constexpr double kLeadIn = 3;      // Bands over which it rises from 0 to 1, since that drives others twice as fast.
constexpr double kFringe = 0.125;  // Tile sides beyond the view over which a split ratio dies away.

struct Node {
  TileId id;
  Node* parent = nullptr;
  std::array<Node*, 4> children{};
  // The parents of this tile and those around it, row-major from the north-west. Most are one and the same.
  std::array<Node*, 9> supports{};
  TilePointer bounds;  // Null until they are fetched. It may have no vertices.
  TilePointer tile;    // Likewise, but whole.
  bool wanted = false;
  // 1 in view, 0 past the fringe: by its parent's bounds, and once it is fetched by its own too. Negative if unjudged.
  double presence = -1;
  double distance = 0;      // Metres, by the same bounds.
  double screen_error = 0;  // log2 of the screen-space error over the tolerance.
  double split_ratio = 0;
  double morph = 0;  // Of its children; 0 if it is not split.
};

using Nodes = std::vector<Node*>;

// A trial counts the tiles that a tolerance needs in the end, and the final pass finds those to draw now.
enum class Pass { trial, final };

void sort_nearest_first(Nodes& nodes) {
  std::ranges::sort(nodes, {}, [](const Node* node) { return std::tie(node->distance, node->id); });
}

// The nodes of one selection, made as they are asked for.
class Forest {
 public:
  explicit Forest(const Tiling& tiling) : tiling_(tiling) {}

  std::deque<Node>& nodes() { return nodes_; }

  Node& root(TileId id) {
    Node*& node = roots_[id];
    if (node == nullptr) node = &nodes_.emplace_back(Node{id});
    return *node;
  }

  // Null for the eastern of two quarters that are one wedge.
  Node* child(Node& parent, int quarter) {
    Node*& node = parent.children[quarter];
    if (node != nullptr) return node;
    const TileId id = tiling_.child(parent.id, quarter);
    if (quarter % 2 == 1 && id.x == 2 * parent.id.x) return nullptr;
    return node = &nodes_.emplace_back(Node{id, &parent});
  }

  // Two tiles that share one edge of a wider one always have one parent.
  const std::array<Node*, 9>& supports(Node& node) {
    if (node.supports[0] != nullptr) return node.supports;
    for (int i = 0; i < 9; ++i) {
      const TileId next = beside(node.id, std::array<Index, 3>{-1, 0, node.id.span}[i % 3], 1 - i / 3);
      node.supports[i] = &find(tiling_.parent(next), *node.parent);
    }
    return node.supports;
  }

 private:
  // Tiles that meet only at a pole need not agree: their edges there have no length.
  TileId beside(TileId id, Index east, Index north) const {
    if (tiling_.endless()) return {id.level, id.x + east, id.y + north};
    const Index last = tiling_.across(id.level) - 1;
    return {id.level, tiling_.planet() ? (id.x + east) & last : std::clamp<Index>(id.x + east, 0, last),
            std::clamp<Index>(id.y + north, 0, tiling_.up(id.level) - 1)};
  }

  // By way of a node on the same level.
  Node& find(TileId id, Node& near) {
    if (id == near.id) return near;
    if (near.parent == nullptr) return root(id);
    Node& parent = find(tiling_.parent(id), *near.parent);
    return *child(parent, int(id.x != 2 * parent.id.x) + 2 * int(id.y & 1));
  }

  const Tiling& tiling_;
  std::deque<Node> nodes_;
  std::map<TileId, Node*> roots_;
};

class Selector {
 public:
  Selector(TileCache& cache, const Camera& camera, const Detail& detail, const Progress& progress)
      : cache_(cache),
        tiling_(cache.tiling()),
        camera_(camera),
        detail_(detail),
        progress_(progress),
        sight_(camera),
        forest_(tiling_) {}

  Selection run() {
    find_roots();
    Selection selection{.tolerance = detail_.tolerance};
    for (double step = 1.1; !fits(selection.tolerance); step = std::min(step * 1.05, 2.0)) selection.tolerance *= step;
    for (Node& node : forest_.nodes()) node.morph = 0;
    Nodes leaves = split(Pass::final).value_or(Nodes());
    sort_nearest_first(leaves);
    for (Node* leaf : leaves) selection.tiles.push_back({leaf->tile, morphs_of(*leaf)});

    Nodes wanted;
    for (Node& node : forest_.nodes()) {
      if (node.morph > 0) selection.splits.emplace_back(node.id, node.morph);
      if (node.wanted) wanted.push_back(&node);
    }
    std::ranges::sort(selection.splits);
    std::ranges::sort(wanted, {}, [](const Node* node) { return std::tie(node->id.level, node->distance, node->id); });
    for (const Node* node : wanted) selection.wanted.push_back(node->id);
    selection.settled = wanted.empty() && !lagging_;
    return selection;
  }

 private:
  // Gives each tile its split ratio at this tolerance. False if there would be too many.
  bool fits(double tolerance) {
    for (Node& node : forest_.nodes()) {
      node.split_ratio = node.morph = 0;
      node.wanted = node.wanted && node.parent == nullptr;
    }
    splitting_.assign(tiling_.finest_level() + 1, {});
    if (!explore(tolerance)) return false;
    spread_split_ratios();
    return split(Pass::trial).has_value();
  }

  void find_roots() {
    for (const TileId id : tiling_.roots_around(camera_.position.ground())) {
      const double level_distance =
          tiling_.endless() ? tiling_.box(id, {camera_.position.z, camera_.position.z}).distance_to(camera_.position)
                            : 0;
      if (level_distance > camera_.range) continue;
      Node& root = forest_.root(id);
      root.presence = 1;
      root.distance = length(tiling_.position(tiling_.extent(id).center(), 0) - camera_.position);
      roots_.push_back(&root);
    }
    fetch(roots_, Pass::final);
    const bool all_here = std::erase_if(roots_, [](const Node* root) { return !root->tile; }) == 0;
    Range heights;
    for (const Node* root : roots_) heights.include(root->tile->heights);
    if (tiling_.endless() && !roots_.empty()) {
      camera_.range = std::min(camera_.range, tiling_.range_from(camera_.position.z - heights.high));
      sight_ = Sight(camera_);
    } else if (tiling_.planet() && all_here) {
      // More than any chord's.
      const double sag = maths::square(tiling_.spacing(tiling_.root_level())) / tiling_.planet()->polar;
      sight_ = Sight(camera_, tiling_.planet(), heights.low - sag);
    }
    for (Node* root : roots_) judge(*root, root->tile->box, *root->tile);
  }

  // Takes these tiles from the cache, makes as many of the rest as the budget allows, and wants the remainder.
  void fetch(const Nodes& nodes, Pass pass) {
    Nodes fresh;
    Nodes missing;
    for (Node* node : nodes) {
      if (has(*node, pass) || node->wanted) continue;
      fresh.push_back(node);
      if (pass == Pass::final) {
        node->tile = cache_.find(node->id);
      } else {
        node->bounds = cache_.find_bounds(node->id);
      }
      if (!has(*node, pass)) missing.push_back(node);
    }
    sort_nearest_first(missing);
    Index count = std::ssize(missing);
    if (detail_.budget) {
      count = std::clamp<Index>(*detail_.budget, 0, count);
      *detail_.budget -= count;
    }
    parallel_for(count, [&](Index i) { missing[i]->tile = cache_.get(missing[i]->id, progress_); });
    for (Node* node : fresh) {
      if (node->tile) node->bounds = node->tile;
      node->wanted = !has(*node, pass);
      if (node->bounds) judge(*node, node->bounds->box, *node->bounds);
    }
  }

  static bool has(const Node& node, Pass pass) { return (pass == Pass::final ? node.tile : node.bounds) != nullptr; }

  // `box` is one of `owner`'s.
  void judge(Node& node, const Box& box, const Tile& owner) const {
    const double side = 2 * std::min(box.half.x, box.half.y);
    const double presence = std::clamp(1 - sight_.hidden_by(box, owner.top) / (kFringe * side), 0.0, 1.0);
    node.presence = node.presence < 0 ? presence : std::min(node.presence, presence);
    node.distance = box.distance_to(camera_.position);
  }

  // Judged before it is made, so that a tile well out of view never is.
  Node* judged_child(Node& parent, int quarter) {
    Node* child = forest_.child(parent, quarter);
    if (child != nullptr && child->presence < 0) judge(*child, parent.bounds->quarters[quarter], *parent.bounds);
    return child;
  }

  // Levels follow each other at least kBand apart, so a tile whose error would last through several of them must
  // start early. That error can last only until it is kMostErrorInCells cells.
  double screen_error_of(const Tile& tile, double tolerance) const {
    const double spacing = tiling_.spacing(tile.id.level);
    const double error = std::max(tile.error, spacing * 1e-9);
    const double early = error * std::pow(kMostErrorInCells * spacing / error, kBand);
    const double cell = spacing * detail_.tolerance / detail_.cell_pixels;
    return std::log2(sight_.pixels(std::max(early, cell), tile.box) / tolerance);
  }

  // Shortens the morph lead-in when the parent split too recently to fit it.
  static double own_split_ratio(const Node& node) {
    const double grown = node.parent == nullptr ? 1 : node.parent->split_ratio - 1;
    const double split_ratio = 2 + node.screen_error / kBand;
    const double lead_in = std::min(1 + (split_ratio - 1) / kLeadIn, grown);
    return std::min({std::max(split_ratio, lead_in), 2 * grown, 2 * node.presence});
  }

  void raise_split_ratio(Node& node, double split_ratio) {
    if (split_ratio <= node.split_ratio) return;
    if (node.split_ratio == 0) splitting_[node.id.level].push_back(&node);
    node.split_ratio = split_ratio;
  }

  // From the roots down, gives each tile the split ratio that its own error calls for. False if there are far too many.
  bool explore(double tolerance) {
    Index leaves = 0;
    Nodes level = roots_;
    while (!level.empty() && level[0]->id.level < tiling_.finest_level()) {
      Nodes next;
      for (Node* node : level) {
        if (!node->bounds || node->presence == 0) continue;
        node->screen_error = screen_error_of(*node->bounds, tolerance);
        if (node->parent != nullptr)
          node->screen_error = std::min(node->screen_error, node->parent->screen_error - kBand);
        raise_split_ratio(*node, own_split_ratio(*node));
        if (node->split_ratio <= 1 && node->presence == 1) ++leaves;
        for (int quarter = 0; quarter < 4 && node->split_ratio > 1; ++quarter) {
          Node* child = judged_child(*node, quarter);
          if (child != nullptr && child->presence > 0) next.push_back(child);
        }
      }
      // Some of the next level will turn out to be hidden, so only half of it is counted.
      if (!next.empty() && leaves + std::ssize(next) / 2 > detail_.most_tiles) return false;
      fetch(next, Pass::trial);
      level = std::move(next);
    }
    return true;
  }

  void spread_split_ratios() {
    for (int level = tiling_.finest_level(); level > tiling_.root_level(); --level) {
      for (Node* node : splitting_[level]) {
        for (Node* support : forest_.supports(*node)) raise_split_ratio(*support, std::min(2 * node->split_ratio, 2.0));
      }
    }
  }

  bool is_supported(Node& node) {
    return node.parent == nullptr ||
           std::ranges::all_of(forest_.supports(node), [](const Node* support) { return support->morph == 1; });
  }

  double eased(TileId id, double morph) {
    if (detail_.previous == nullptr) return morph;
    const auto& splits = detail_.previous->splits;
    const auto last = std::ranges::lower_bound(splits, std::pair(id, 0.0));
    const double most = (last != splits.end() && last->first == id ? last->second : 0) + detail_.morph_step;
    lagging_ = lagging_ || most < morph;
    return std::min(morph, most);
  }

  // From the roots down, splits what may be split, and returns the leaves in view. A hidden tile splits in name only.
  // A trial returns none if there are too many.
  std::optional<Nodes> split(Pass pass) {
    Nodes leaves;
    Nodes shown = roots_;
    for (int level = tiling_.root_level(); !shown.empty(); ++level) {
      for (Node* node : splitting_[level]) {
        if (node->split_ratio <= 1 || !is_supported(*node)) continue;
        node->morph = pass == Pass::final ? eased(node->id, node->split_ratio - 1) : node->split_ratio - 1;
      }
      std::erase_if(shown, [](const Node* node) { return node->presence < 1; });
      Nodes next;
      for (Node* node : shown) {
        for (int quarter = 0; quarter < 4 && node->morph > 0; ++quarter) {
          Node* child = judged_child(*node, quarter);
          if (child != nullptr && child->presence == 1) next.push_back(child);
        }
      }
      fetch(next, pass);
      for (const Node* node : next) {
        if (!has(*node, pass)) node->parent->morph = 0;
      }
      std::erase_if(next, [](const Node* node) { return node->parent->morph == 0; });
      std::ranges::copy_if(shown, std::back_inserter(leaves), [](const Node* node) { return node->morph == 0; });
      if (pass == Pass::trial && level > tiling_.root_level() && std::ssize(leaves) > detail_.most_tiles) return {};
      shown = std::move(next);
    }
    return leaves;
  }

  // An edge or corner has the least morph of the tiles that share it, and one that is not there counts as 0.
  std::array<float, 9> morphs_of(Node& node) {
    std::array<float, 9> morphs{1, 1, 1, 1, 1, 1, 1, 1, 1};
    if (node.parent == nullptr) return morphs;
    const std::array<Node*, 9>& supports = forest_.supports(node);
    for (int i = 0; i < 9; ++i) {
      morphs[i] = float(std::min(
          {node.parent->morph, supports[3 + i % 3]->morph, supports[i / 3 * 3 + 1]->morph, supports[i]->morph}));
    }
    return morphs;
  }

  TileCache& cache_;
  const Tiling& tiling_;
  Camera camera_;
  Detail detail_;
  const Progress& progress_;
  Sight sight_;
  Forest forest_;
  Nodes roots_;
  std::vector<Nodes> splitting_;  // By level: the tiles with a split ratio above 0.
  bool lagging_ = false;
};

}  // namespace

Selection select_tiles(TileCache& cache, const Camera& camera, const Detail& detail, const Progress& progress) {
  if (!(detail.tolerance > 0 && detail.cell_pixels > 0 && detail.most_tiles > 0 && detail.morph_step > 0) ||
      std::isinf(detail.tolerance)) {
    throw InputError("the tolerance, the pixels across a cell, the limit on tiles and the morph step must be positive");
  }
  return Selector(cache, camera, detail, progress).run();
}

}  // namespace esker::globe
