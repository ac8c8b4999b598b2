#include "city/tree.h"

#include <map>

#include "city/proxy.h"
#include "city/skyline.h"
#include "core/maths.h"
#include "core/parallel.h"

namespace esker::city {
namespace {

constexpr std::size_t kMostInLeaf = 128;  // Buildings.
constexpr double kWidestLeaf = 4000;      // Metres: a float from its middle is then good to a tenth of a millimetre.
constexpr Index kMostBlocks = 128;        // In a proxy.
constexpr Index kThinning = 3;            // A proxy's children have at least so many times its triangles.
constexpr double kWidestCell = 20000;     // Metres, on a flat world.
// Metres. A node that spans cells draws nothing, and a low town shows from above long after its height has ceased to.
// So its error is at least its radius, up to this.
constexpr double kShowsFromAfar = 1000;
constexpr double kSkylineReach = 1000;  // Metres. Buildings farther off are not taken to hide anything.

// A building or a cell, to be sorted into the tree.
struct Item {
  Vec3 at;
  std::uint32_t index = 0;
};

// The axis along which the items reach farthest, and how far.
std::pair<double Vec3::*, Range> longest_axis(std::span<const Item> items) {
  std::pair<double Vec3::*, Range> longest;
  for (const auto axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
    Range range;
    for (const Item& item : items) range.include({item.at.*axis, item.at.*axis});
    if (range.span() > longest.second.span()) longest = {axis, range};
  }
  return longest;
}

// Cuts two or more across their longest axis, as near to its middle as leaves a third on each side.
std::array<std::span<Item>, 2> halves(std::span<Item> items) {
  const auto [longest, range] = longest_axis(items);
  const auto key = [axis = longest](const Item& item) { return std::pair(item.at.*axis, item.index); };
  const Index below =
      std::ranges::count_if(items, [&, middle = range.middle()](const Item& item) { return key(item).first < middle; });
  const Index third = (std::ssize(items) + 2) / 3;
  const Index cut = std::clamp(below, third, std::ssize(items) - third);
  std::ranges::nth_element(items, items.begin() + cut, {}, key);
  return {items.first(cut), items.subspan(cut)};
}

// Two to four parts.
std::vector<std::span<Item>> quarters(std::span<Item> items, auto is_small) {
  std::vector<std::span<Item>> parts;
  for (const std::span<Item> half : halves(items)) {
    if (is_small(half)) {
      parts.push_back(half);
    } else {
      std::ranges::copy(halves(half), std::back_inserter(parts));
    }
  }
  return parts;
}

int cell_level(const Tiling& tiling) {
  if (tiling.planet()) return kFrameLevel;
  int level = 0;
  while (tiling.spacing(level) * kCells > kWidestCell) ++level;
  return level;
}

// No ground is lower, on any tile.
double lowest_ground(const TileMaker& maker, const Progress& progress) {
  const Tiling& tiling = maker.tiling();
  if (!tiling.planet()) return 0;
  const auto low = [&](Index x) { return maker.make({0, x, 0}, nullptr, progress).heights.low; };
  return std::min(low(0), low(1)) - maths::square(tiling.spacing(kZoneLevel)) / tiling.planet()->polar;
}

// What a node's mesh is made from.
struct Contents {
  std::optional<Vec2> cell;              // Its middle. None for a node that spans cells.
  std::vector<std::uint32_t> buildings;  // At a leaf.
  Proxy proxy;
};

struct Hierarchy {
  std::vector<CityNode> nodes;
  std::vector<Contents> contents;
};

// Shapes the tree from the root down, then fills it from the leaves up.
class Builder {
 public:
  Builder(std::span<const Building> buildings, std::span<const Footing> footings, const TileMaker& maker,
          const Progress& progress)
      : buildings_(buildings), footings_(footings), maker_(maker), tiling_(maker.tiling()), progress_(progress) {}

  Hierarchy run() && {
    std::vector<Item> cells = sort_into_cells();
    tree_.nodes.resize(1);
    tree_.contents.resize(1);
    shape_cells(0, cells);
    prisms_.resize(tree_.nodes.size());
    fill(0);
    return std::move(tree_);
  }

 private:
  struct Cell {
    Vec2 middle;
    std::vector<Item> buildings;  // On its chart.
  };
  // The leaves beneath a node, while its cell is being filled.
  struct Filled {
    std::vector<std::vector<Prism>> prisms;
    std::vector<Leaf> leaves;
    double tallest = 0;  // Above the ground.
  };

  std::vector<Item> sort_into_cells() {
    const int level = cell_level(tiling_);
    std::map<TileId, std::vector<Item>> by_cell;
    for (std::uint32_t i = 0; i < buildings_.size(); ++i) {
      const Vec2 center = extent_of(buildings_[i].footprint.corners).center();
      by_cell[tiling_.tile_at(center, level)].push_back({{center.x, center.y, 0}, i});
    }
    std::vector<Item> items;
    for (auto& [id, members] : by_cell) {
      const Vec2 middle = tiling_.extent(id).center();
      const Chart chart(tiling_, middle);
      for (Item& member : members) {
        const Vec2 point = chart.point(member.at.ground());
        member.at = {point.x, point.y, 0};
      }
      items.push_back({tiling_.position(middle, 0), std::uint32_t(cells_.size())});
      cells_.push_back({middle, std::move(members)});
    }
    return items;
  }

  CityNodeId add_children(CityNodeId parent, std::size_t count) {
    const auto first = CityNodeId(tree_.nodes.size());
    tree_.nodes[parent].first_child = first;
    tree_.nodes[parent].children = std::uint32_t(count);
    tree_.nodes.resize(first + count);
    tree_.contents.resize(first + count);
    return first;
  }

  void shape_cells(CityNodeId id, std::span<Item> cells) {
    const auto is_one = [](std::span<const Item> part) { return part.size() == 1; };
    if (is_one(cells)) {
      Cell& cell = cells_[cells[0].index];
      shape_buildings(id, cell.middle, cell.buildings);
      return;
    }
    const std::vector<std::span<Item>> parts = quarters(cells, is_one);
    CityNodeId child = add_children(id, parts.size());
    for (const std::span<Item> part : parts) shape_cells(child++, part);
  }

  void shape_buildings(CityNodeId id, Vec2 cell, std::span<Item> buildings) {
    const auto is_leaf = [](std::span<const Item> part) {
      return part.size() <= kMostInLeaf && longest_axis(part).second.span() <= kWidestLeaf;
    };
    tree_.contents[id].cell = cell;
    if (is_leaf(buildings)) {
      for (const Item& item : buildings) tree_.contents[id].buildings.push_back(item.index);
      std::ranges::sort(tree_.contents[id].buildings);
      return;
    }
    const std::vector<std::span<Item>> parts = quarters(buildings, is_leaf);
    CityNodeId child = add_children(id, parts.size());
    for (const std::span<Item> part : parts) shape_buildings(child++, cell, part);
  }

  Filled fill(CityNodeId id) {
    CityNode& node = tree_.nodes[id];
    const std::optional<Vec2> cell = tree_.contents[id].cell;
    if (node.children == 0) return fill_leaf(id, Chart(tiling_, cell.value_or(Vec2{})));

    std::vector<Filled> below(node.children);
    parallel_for(node.children, [&](Index i) {
      below[i] = fill(node.first_child + CityNodeId(i));
      if (!cell) below[i] = {.tallest = below[i].tallest};
    });
    Filled filled;
    for (Filled& child : below) {
      std::ranges::move(child.prisms, std::back_inserter(filled.prisms));
      filled.leaves.insert(filled.leaves.end(), child.leaves.begin(), child.leaves.end());
      filled.tallest = std::max(filled.tallest, child.tallest);
    }
    const std::span children = std::span(tree_.nodes).subspan(node.first_child, node.children);
    Bounds bounds(tiling_, tiling_.compass(cell.value_or(children[children.size() / 2].ground.center())));
    node.error = cell ? make_proxy(id, filled.leaves, Chart(tiling_, *cell), bounds) : filled.tallest;
    for (const CityNode& child : children) {
      bounds.include(child.box, child.ground, child.heights);
      node.error = std::max(node.error, child.error);
    }
    bound(node, bounds);
    if (!cell) node.error = std::max(node.error, std::min(length(node.box.half), kShowsFromAfar));
    return filled;
  }

  Filled fill_leaf(CityNodeId id, const Chart& chart) {
    CityNode& node = tree_.nodes[id];
    Bounds bounds(tiling_, chart.axes());
    Filled filled;
    std::vector<Prism>& prisms = filled.prisms.emplace_back();
    prisms.reserve(tree_.contents[id].buildings.size());
    for (const std::uint32_t i : tree_.contents[id].buildings) {
      prisms.emplace_back(buildings_[i], footings_[i], chart);
      bounds.include(buildings_[i].footprint.corners, footings_[i].heights);
      node.triangles += triangles_of(buildings_[i].footprint, footings_[i].raised);
      filled.tallest = std::max(filled.tallest, footings_[i].heights.high - footings_[i].ground);
    }
    filled.leaves.emplace_back(prisms);
    bound(node, bounds);
    progress_.report("indexing buildings", double(done_ += prisms.size()) / double(buildings_.size()));
    prisms_[id] = prisms;
    return filled;
  }

  // From the children's blocks. Returns its error.
  double make_proxy(CityNodeId id, std::span<const Leaf> leaves, const Chart& chart, Bounds& bounds) {
    CityNode& node = tree_.nodes[id];
    Proxy& proxy = tree_.contents[id].proxy;
    Index triangles = 0;
    for (CityNodeId child = node.first_child; child < node.first_child + node.children; ++child) {
      const Proxy& finer = tree_.contents[child].proxy;
      proxy.blocks.insert(proxy.blocks.end(), finer.blocks.begin(), finer.blocks.end());
      proxy.dropped = std::max(proxy.dropped, finer.dropped);
      for (const Prism& prism : prisms_[child]) add_blocks(prism, proxy.blocks);
      triangles += tree_.nodes[child].triangles;
    }
    simplify(proxy, std::clamp<Index>(triangles / (kThinning * kTrianglesInBlock), 1, kMostBlocks));
    settle(proxy, leaves, chart, maker_, {.cancel = progress_.cancel});
    for (const Block& block : proxy.blocks) {
      const Polygon footprint = block.footprint(chart);
      bounds.include(footprint.corners, block.heights());
      node.triangles += triangles_of(footprint, block.raised());
    }
    return proxy.error;
  }

  static void bound(CityNode& node, const Bounds& bounds) {
    node.box = bounds.box();
    node.ground = bounds.ground();
    node.heights = bounds.heights();
  }

  std::span<const Building> buildings_;
  std::span<const Footing> footings_;
  const TileMaker& maker_;
  const Tiling& tiling_;
  const Progress& progress_;
  std::vector<Cell> cells_;
  std::vector<std::span<const Prism>> prisms_;  // By node. Each is good until its cell is filled.
  Hierarchy tree_;
  std::atomic<std::size_t> done_ = 0;
};

}  // namespace

struct CityTree::Parts {
  Inventory inventory;
  Tiling tiling;
  std::vector<Footing> footings;
  Hierarchy tree;
  double lowest = 0;  // Of the planet's ground.

  // It takes no notice of where the camera points, so that views from one place agree.
  void add_near_buildings(CityNodeId id, Vec3 eye, Skyline& skyline) const {
    const CityNode& node = tree.nodes[id];
    if (node.heights.high <= skyline.eye_height() || node.box.distance_to(eye) > kSkylineReach) return;
    for (const std::uint32_t i : tree.contents[id].buildings) {
      if (!footings[i].raised) skyline.add(inventory.buildings[i].footprint, footings[i].heights.high);
    }
    for (CityNodeId i = 0; i < node.children; ++i) add_near_buildings(node.first_child + i, eye, skyline);
  }
};

CityTree::CityTree(Inventory inventory, const Terrain& terrain, const Progress& progress) {
  Parts parts{std::move(inventory), globe::tiling_of(terrain.world())};
  if (!parts.inventory.buildings.empty()) {
    const TileMaker maker(terrain, {.mesh = false});
    parts.lowest = lowest_ground(maker, progress);
    parts.footings = stand(parts.inventory.buildings, maker, progress);
    parts.tree = Builder(parts.inventory.buildings, parts.footings, maker, progress).run();
  }
  parts_ = std::make_shared<const Parts>(std::move(parts));
}

const Inventory& CityTree::inventory() const { return parts_->inventory; }

std::span<const CityNode> CityTree::nodes() const { return parts_->tree.nodes; }

Range CityTree::heights_of(std::size_t building) const { return parts_->footings.at(building).heights; }

CityMesh CityTree::mesh(CityNodeId node) const {
  const Contents& contents = parts_->tree.contents.at(node);
  CityMesh result{nodes()[node].box.center, nodes()[node].box.axes};
  if (!contents.cell) return result;
  for (const std::uint32_t i : contents.buildings) {
    const Building& building = inventory().buildings[i];
    extrude(parts_->tiling, building.footprint, heights_of(i), parts_->footings[i].raised, paint_of(building), result);
    result.buildings.resize(result.mesh.positions.size(), i);
  }
  const Chart chart(parts_->tiling, *contents.cell);
  for (const Block& block : contents.proxy.blocks) {
    extrude(parts_->tiling, block.footprint(chart), block.heights(), block.raised(), block.paint, result);
  }
  return result;
}

std::vector<CityNodeId> CityTree::select(const Camera& camera, double tolerance) const {
  const Sight sight(camera, parts_->tiling.planet(), parts_->lowest);
  if (nodes().empty()) return {};
  Skyline skyline(parts_->tiling, camera.position);
  parts_->add_near_buildings(0, camera.position, skyline);
  std::vector<CityNodeId> chosen;
  std::vector<CityNodeId> open{0};
  while (!open.empty()) {
    const CityNodeId id = open.back();
    open.pop_back();
    const CityNode& node = nodes()[id];
    if (sight.hidden_by(node.box, node.heights.high) > 0) continue;
    if (node.children > 0 && sight.pixels(node.error, node.box) > tolerance &&
        (node.triangles == 0 || !skyline.hides(node.box))) {
      for (CityNodeId i = 0; i < node.children; ++i) open.push_back(node.first_child + i);
    } else if (node.triangles > 0) {
      chosen.push_back(id);
    }
  }
  std::ranges::sort(chosen, {},
                    [&](CityNodeId id) { return std::pair(nodes()[id].box.distance_to(camera.position), id); });
  return chosen;
}

}  // namespace esker::city
