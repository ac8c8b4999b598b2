// Each tile has an urge to split, from 0 to 2. From 1 its children stand in for it, and at 2 they have finished
// morphing. A tile may split only when the coarser tiles around it have finished, so while its urge rises from 0 to 1
// it drives theirs from 0 to 2. A tile is born with no urge, so nothing changes at a stroke.
#include "globe/selection.h"

#include <unordered_map>

#include "core/error.h"
#include "core/maths.h"
#include "core/parallel.h"

namespace esker::globe {
namespace {

constexpr double kBand = 1.0 / 6;  // Halvings of distance over which an urge rises by 1.
constexpr double kFringe = 0.125;  // Tile sides beyond the view over which an urge dies away.
constexpr Index kRootsAround = 8;  // In an endless world.

struct IdHash {
  std::size_t operator()(TileId id) const { return std::size_t(id.x) * 0x9e3779b97f4a7c15U + id.y * 32 + id.level; }
};

struct Node {
  TilePointer tile;      // Null until it is fetched.
  double presence = -1;  // 1 in view, 0 past the fringe; negative until it is judged.
  double wish = 0;       // log2 of pixels over tolerance.
  double urge = 0;
  double morph = 0;  // Of its children; 0 if it is not split.
};

class Selector {
 public:
  Selector(TileCache& cache, const Camera& camera, const Detail& detail, const Progress& progress)
      : cache_(cache), tiling_(cache.tiling()), camera_(camera), detail_(detail), progress_(progress), sight_(camera) {}

  Selection run() {
    find_roots();
    Selection selection{.tolerance = detail_.tolerance};
    for (double step = 1.1;; step = std::min(step * 1.05, 2.0)) {
      forget_urges();
      explore_and_choose(selection);
      if (!crowded_) break;
      selection.tolerance *= step;
    }
    selection.wanted = std::move(wanted_);
    return selection;
  }

 private:
  void explore_and_choose(Selection& selection) {
    explore(selection.tolerance);
    if (crowded_) return;
    spread_urges();
    const std::vector<TileId> leaves = split();
    if (crowded_) return;
    for (const TileId id : nearest_first(leaves)) selection.tiles.push_back({nodes_[id].tile, morphs_of(id)});
  }

  void find_roots() {
    const int level = tiling_.root_level();
    Window roots{0, 0, tiling_.across(level), tiling_.up(level)};
    if (tiling_.endless()) {
      const TileId under = tiling_.tile_at(camera_.position.ground(), level);
      roots = Window{under.x, under.y, 1, 1}.grown({kRootsAround, kRootsAround});
      camera_.range = std::min(camera_.range, kRootsAround * tiling_.extent(under).shorter_side());
      sight_ = Sight(camera_);
    }
    for (Index i = 0; i < roots.samples(); ++i) {
      const TileId id{level, roots.column + i % roots.width, roots.row + i / roots.width};
      const bool near =
          !tiling_.endless() ||
          tiling_.box(id, {camera_.position.z, camera_.position.z}).distance_to(camera_.position) <= camera_.range;
      if (near && tiling_.contains(id)) roots_.push_back(id);
    }
    fetch(roots_);
    if (tiling_.planet() && wanted_.empty()) {
      Range heights;
      for (const TileId id : roots_) heights.include(nodes_[id].tile->heights);
      const double sag = maths::square(tiling_.spacing(level)) / tiling_.planet()->polar;  // More than any chord's.
      sight_ = Sight(camera_, tiling_.planet(), heights.low - sag);
    }
    std::erase_if(roots_, [&](TileId id) { return !nodes_[id].tile; });
    wanted_roots_ = wanted_;
  }

  void forget_urges() {
    for (auto& [id, node] : nodes_) node.wish = node.urge = node.morph = 0;
    eager_.assign(tiling_.finest_level() + 1, {});
    wanted_ = wanted_roots_;
    crowded_ = false;
  }

  std::vector<TileId> nearest_first(std::vector<TileId> ids) {
    std::vector<std::pair<double, TileId>> order;
    order.reserve(ids.size());
    for (const TileId id : ids) {
      const TilePointer& tile = nodes_[id].tile;
      order.emplace_back((tile ? tile->box : tiling_.box(id, {0, 0})).distance_to(camera_.position), id);
    }
    std::sort(order.begin(), order.end());
    for (std::size_t i = 0; i < ids.size(); ++i) ids[i] = order[i].second;
    return ids;
  }

  // Takes these tiles from the cache, makes as many of the rest as the budget allows, and wants the remainder.
  void fetch(const std::vector<TileId>& ids) {
    std::vector<TileId> missing;
    for (const TileId id : ids) {
      Node& node = nodes_[id];
      if (!node.tile) node.tile = cache_.find(id);
      if (!node.tile && std::find(wanted_.begin(), wanted_.end(), id) == wanted_.end()) missing.push_back(id);
    }
    missing = nearest_first(std::move(missing));
    Index count = std::ssize(missing);
    if (detail_.budget) *detail_.budget -= count = std::clamp<Index>(*detail_.budget, 0, count);
    parallel_for(count, [&](Index i) { nodes_.at(missing[i]).tile = cache_.get(missing[i], progress_); });
    wanted_.insert(wanted_.end(), missing.begin() + count, missing.end());
  }

  double presence_of(TileId id, const Box& box, Range heights) const {
    const double top = std::max(heights.high, cache_.maker().terrain().world().sea_level.value_or(heights.high));
    return std::clamp(1 - sight_.hidden_by(box, top) / (kFringe * kCells * tiling_.spacing(id.level)), 0.0, 1.0);
  }

  // By its parent's bounds, so that a tile that is well out of view is never made.
  double presence_of(TileId id) {
    Node& node = nodes_[id];
    if (node.presence >= 0) return node.presence;
    if (id.level == tiling_.root_level()) return node.presence = 1;
    const Range heights = nodes_[id.parent()].tile->heights;
    return node.presence = presence_of(id, cache_.maker().box(id, heights), heights);
  }

  bool in_view(TileId id) {
    const TilePointer& tile = nodes_[id].tile;
    return presence_of(id) == 1 && (!tile || presence_of(id, tile->box, tile->heights) == 1);
  }

  // Levels follow each other at least kBand apart, so a tile whose error would last through several of them must
  // start early. That error can last only until it is kMostErrorInCells cells.
  double wish_of(const Tile& tile, double tolerance) const {
    const double spacing = tiling_.spacing(tile.id.level);
    const double error = std::max(tile.error, spacing * 1e-9);
    const double early = error * maths::pow(kMostErrorInCells * spacing / error, kBand);
    const double cell = spacing * detail_.tolerance / detail_.cell_pixels;
    return maths::log2(sight_.pixels(std::max(early, cell), tile.box) / tolerance);
  }

  void raise_urge(TileId id, double urge) {
    Node& node = nodes_[id];
    if (urge <= node.urge) return;
    if (node.urge == 0) eager_[id.level].push_back(id);
    node.urge = urge;
  }

  // From the roots down, gives each tile the urge that its own error calls for.
  void explore(double tolerance) {
    Index leaves = 0;
    std::vector<TileId> level = roots_;
    while (!level.empty() && level[0].level < tiling_.finest_level()) {
      std::vector<TileId> next;
      for (const TileId id : level) {
        Node& node = nodes_[id];
        if (!node.tile) continue;
        node.wish = wish_of(*node.tile, tolerance);
        double most = 2 * std::min(presence_of(id), presence_of(id, node.tile->box, node.tile->heights));
        if (id.level > tiling_.root_level()) {
          const Node& parent = nodes_[id.parent()];
          node.wish = std::min(node.wish, parent.wish - kBand);
          most = std::min(most, 2 * (parent.urge - 1));
        }
        raise_urge(id, std::min(2 + node.wish / kBand, most));
        if (node.urge <= 1 && in_view(id)) ++leaves;
        for (int quarter = 0; quarter < 4 && node.urge > 1; ++quarter) {
          if (presence_of(id.child(quarter)) > 0) next.push_back(id.child(quarter));
        }
      }
      // Some of the next level will turn out to be hidden, so only a gross excess is sure to be one.
      crowded_ = !next.empty() && leaves + std::ssize(next) / 2 > detail_.most_tiles;
      if (crowded_) return;
      fetch(next);
      level = std::move(next);
    }
  }

  // Tiles that meet only at a pole need not agree: their edges there have no length.
  TileId beside(TileId id, Index east, Index north) const {
    const auto within = [&](Index i, Index count) {
      return tiling_.endless() ? i : std::clamp<Index>(i, 0, count - 1);
    };
    const Index across = tiling_.across(id.level);
    return {id.level, tiling_.planet() ? (id.x + east) & (across - 1) : within(id.x + east, across),
            within(id.y + north, tiling_.up(id.level))};
  }

  // The parents of a tile and of the eight around it.
  std::array<TileId, 4> supports_of(TileId id) const {
    return {beside(id, -1, -1).parent(), beside(id, 1, -1).parent(), beside(id, -1, 1).parent(),
            beside(id, 1, 1).parent()};
  }

  void spread_urges() {
    for (int level = tiling_.finest_level(); level > tiling_.root_level(); --level) {
      for (const TileId id : eager_[level]) {
        for (const TileId support : supports_of(id)) raise_urge(support, std::min(2 * nodes_[id].urge, 2.0));
      }
    }
  }

  double morph_under(TileId id) const {
    const auto node = nodes_.find(id);
    return node == nodes_.end() ? 0 : node->second.morph;
  }

  bool is_supported(TileId id) const {
    if (id.level == tiling_.root_level()) return true;
    return std::ranges::all_of(supports_of(id), [&](TileId support) { return morph_under(support) == 1; });
  }

  // From the roots down, splits what may be split, and returns the leaves in view. A hidden tile splits in name only.
  std::vector<TileId> split() {
    std::vector<TileId> leaves;
    std::vector<TileId> shown = roots_;
    for (int level = tiling_.root_level(); !shown.empty(); ++level) {
      for (const TileId id : eager_[level]) {
        if (is_supported(id)) nodes_[id].morph = std::max(nodes_[id].urge - 1, 0.0);
      }
      std::erase_if(shown, [&](TileId id) { return !in_view(id); });
      std::vector<TileId> next;
      for (const TileId id : shown) {
        for (int quarter = 0; quarter < 4 && nodes_[id].morph > 0; ++quarter) {
          if (in_view(id.child(quarter))) next.push_back(id.child(quarter));
        }
      }
      fetch(next);
      for (const TileId id : next) {
        if (!nodes_[id].tile) nodes_[id.parent()].morph = 0;
      }
      std::erase_if(next, [&](TileId id) { return nodes_[id.parent()].morph == 0; });
      std::ranges::copy_if(shown, std::back_inserter(leaves), [&](TileId id) { return nodes_[id].morph == 0; });
      crowded_ = level > tiling_.root_level() && std::ssize(leaves) > detail_.most_tiles;
      shown = std::move(next);
    }
    return leaves;
  }

  // An edge or corner has the least morph of the tiles that share it, and one that is not there counts as 0.
  std::array<float, 9> morphs_of(TileId id) const {
    std::array<float, 9> around{};
    for (int i = 0; i < 9; ++i) {
      around[i] = id.level == tiling_.root_level() ? 1 : float(morph_under(beside(id, i % 3 - 1, 1 - i / 3).parent()));
    }
    std::array<float, 9> morphs{};
    for (int i = 0; i < 9; ++i) morphs[i] = std::min({around[i], around[3 + i % 3], around[i / 3 * 3 + 1], around[4]});
    return morphs;
  }

  TileCache& cache_;
  const Tiling& tiling_;
  Camera camera_;
  Detail detail_;
  const Progress& progress_;
  Sight sight_;
  std::unordered_map<TileId, Node, IdHash> nodes_;  // References to nodes stay good as it grows.
  std::vector<TileId> roots_;
  std::vector<std::vector<TileId>> eager_;  // By level: the tiles with any urge.
  std::vector<TileId> wanted_;
  std::vector<TileId> wanted_roots_;
  bool crowded_ = false;
};

}  // namespace

Selection select_tiles(TileCache& cache, const Camera& camera, const Detail& detail, const Progress& progress) {
  if (!(detail.tolerance > 0 && std::isfinite(detail.tolerance) && detail.cell_pixels > 0 && detail.most_tiles > 0)) {
    throw InputError("the tolerance, the pixels across a cell and the limit on tiles must be positive numbers");
  }
  return Selector(cache, camera, detail, progress).run();
}

}  // namespace esker::globe
