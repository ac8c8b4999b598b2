#include "city/proxy.h"

namespace esker::city {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

// The smallest that lies along one of the first or the longest edges.
Rectangle plan_of(const Polygon& rings, std::span<const Vec2> corners) {
  constexpr std::uint32_t kFirstEdges = 16;
  Rectangle best = Rectangle::around(corners, {1, 0});
  double longest = 0;
  rings.for_each_edge([&](std::uint32_t from, std::uint32_t to) {
    const Vec2 edge = corners[to] - corners[from];
    if (length(edge) <= (from < kFirstEdges ? 0 : 1.1 * longest)) return;
    longest = std::max(longest, length(edge));
    const Rectangle plan = Rectangle::around(corners, edge * (1 / length(edge)));
    if (plan.area() < best.area()) best = plan;
  });
  return best;
}

// From the footprint's outline: negative inside.
double signed_distance(const Prism& prism, Vec2 point) {
  double nearest = kInfinity;
  bool inside = false;
  prism.building->footprint.for_each_edge([&](std::uint32_t from, std::uint32_t to) {
    const Vec2 a = prism.corners[from] - point;
    const Vec2 b = prism.corners[to] - point;
    const Vec2 edge = b - a;
    const Vec2 foot = a + edge * (dot(edge, edge) > 0 ? std::clamp(-dot(a, edge) / dot(edge, edge), 0.0, 1.0) : 0);
    nearest = std::min(nearest, dot(foot, foot));
    if ((a.y < 0) != (b.y < 0) && (cross(a, b) > 0) == (a.y < 0)) inside = !inside;
  });
  return inside ? -std::sqrt(nearest) : std::sqrt(nearest);
}

// Points whose hull holds the part of the footprint that is within a rectangle.
std::vector<Vec2> clipped(const Prism& prism, const Rectangle& window) {
  std::vector<Vec2> points;
  prism.building->footprint.for_each_edge([&](std::uint32_t from, std::uint32_t to) {
    const Vec2 start = prism.corners[from];
    const Vec2 edge = prism.corners[to] - start;
    Range shares{0, 1};
    const auto clip = [&](Vec2 axis, double half) {
      const double at = dot(axis, start - window.center);
      const double run = dot(axis, edge);
      if (run == 0) {
        if (std::abs(at) > half) shares = {};
        return;
      }
      const double reach = std::copysign(half, run);
      shares = {std::max(shares.low, (-reach - at) / run), std::min(shares.high, (reach - at) / run)};
    };
    clip(window.axis, window.half.x);
    clip({-window.axis.y, window.axis.x}, window.half.y);
    if (!shares.empty()) points.insert(points.end(), {start + edge * shares.low, start + edge * shares.high});
  });
  for (const Vec2 corner : window.corners()) {
    if (signed_distance(prism, corner) <= 0) points.push_back(corner);
  }
  return points;
}

// Halves a block while much of it is far from the building, as with a courtyard or a wing.
void add_pieces(const Prism& prism, Block block, int cuts_left, std::vector<Block>& blocks) {
  constexpr double kClose = 5;  // Metres.
  constexpr double kOverlap = 1e-6;
  block.gap = 0;
  for (const double ahead : {-1.0, -0.5, 0.0, 0.5, 1.0}) {
    for (const double left : {-1.0, -0.5, 0.0, 0.5, 1.0}) {
      block.gap = std::max(block.gap, signed_distance(prism, block.plan.at(ahead, left)));
    }
  }
  block.built = block.plan.area();
  if (block.gap <= kClose || cuts_left == 0) {
    blocks.push_back(block);
    return;
  }
  for (Rectangle half : block.plan.halves()) {
    half.half = half.half + Vec2{kOverlap, kOverlap};
    const std::vector<Vec2> points = clipped(prism, half);
    if (points.empty()) continue;
    block.plan = Rectangle::around(points, half.axis);
    add_pieces(prism, block, cuts_left - 1, blocks);
  }
}

// Bounds how far a block gets from the buildings and the ground, by branch and bound. Its top is its farthest part,
// unless a building near it is raised: then it is measured slab by slab.
class Overhang {
 public:
  Overhang(std::span<const Leaf> leaves, const GroundPatch& ground, const Chart& chart)
      : leaves_(leaves), ground_(ground), chart_(chart) {}

  // The distance is known to reach `known` somewhere, so that less need not be told apart.
  void allow(double known) { known_ = std::max(known_, known); }
  double bound() const { return std::max(bound_, known_); }

  void measure(const Block& block) {
    constexpr double kMostSlabs = 32;
    const double top = block.heights().high;
    const double reach = top - block.ground;
    if (reach <= known_) return;
    near_.clear();
    bool any_raised = false;
    for (const Leaf& leaf : leaves_) {
      if (block.plan.parted_from(leaf.plan) >= reach) continue;
      for (const Prism& prism : leaf.prisms) {
        if (block.plan.parted_from(prism.plan) >= reach) continue;
        near_.push_back({&prism});
        any_raised |= prism.footing.raised;
      }
    }
    const double depth = top - std::max(block.underside, block.ground);
    const double slabs = any_raised ? std::clamp(std::ceil(depth / std::max(known_ / 8, 0.5)), 1.0, kMostSlabs) : 1;
    for (int slab = 0; slab < int(slabs); ++slab) {
      top_ = top - depth * slab / slabs;
      over_ground_ = top_ - block.ground;
      if (over_ground_ <= known_) return;
      for (Near& near : near_) {
        const double apart =
            std::max({top_ - near.prism->footing.heights.high, near.prism->underside() - (top_ - depth / slabs), 0.0});
        near.above = apart * apart;
      }
      search(block.plan, 0);
    }
  }

 private:
  struct Near {
    const Prism* prism = nullptr;
    double above = 0;  // Squared metres: no height in the slab is farther over its roof, or under its underside.
    double aside = 0;  // Metres: it is no nearer to the middle of the patch last searched.
  };

  double over_ground(const Rectangle& patch) const {
    return top_ - ground_.under(Block{patch}.footprint(chart_)).sure.low;
  }

  // The buildings that may be nearest to a point of the patch are those of `near_` from `first` on.
  void search(const Rectangle& patch, std::size_t first) {
    constexpr double kSlack = 1.04;
    constexpr double kFinest = 0.2;  // Metres.
    const double radius = length(patch.half);
    const std::size_t end = near_.size();
    const auto squared = [](const Near& near, double aside) { return near.above + (aside > 0 ? aside * aside : 0); };
    double middle = over_ground_ * over_ground_;  // Squared, as is `most`.
    double most = middle;
    for (std::size_t i = first; i < end; ++i) {
      Near& near = near_[i];
      near.aside = near.prism->plan.distance_to(patch.center);
      if (squared(near, near.aside) >= most) continue;
      near.aside = signed_distance(*near.prism, patch.center);
      middle = std::min(middle, squared(near, near.aside));
      most = std::min(most, squared(near, near.aside + radius));
    }
    const auto settled = [&](double distance) { return distance <= std::max(bound_, kSlack * known_ + kFinest); };
    double farthest = std::sqrt(most);
    if (std::sqrt(middle) > known_) {  // The ground costs more to ask, and seldom decides.
      known_ = std::max(known_, std::min(std::sqrt(middle), over_ground({patch.center})));
      if (!settled(farthest)) farthest = std::min(farthest, over_ground(patch));
    }
    if (settled(farthest) || radius < kFinest) {
      bound_ = std::max(bound_, farthest);
      return;
    }
    for (std::size_t i = first; i < end; ++i) {
      if (const Near near = near_[i]; squared(near, near.aside - radius) <= most) near_.push_back(near);
    }
    for (const Rectangle& half : patch.halves()) search(half, end);
    near_.resize(end);
  }

  std::span<const Leaf> leaves_;
  const GroundPatch& ground_;
  const Chart& chart_;
  std::vector<Near> near_;
  double top_ = 0;  // Of the slab.
  double over_ground_ = 0;
  double known_ = 0;
  double bound_ = 0;
};

}  // namespace

Prism::Prism(const Building& source, const Footing& stood, const Chart& chart)
    : building(&source), corners(source.footprint.corners), footing(stood) {
  for (Vec2& corner : corners) corner = chart.point(corner);
  plan = plan_of(source.footprint, corners);
}

Leaf::Leaf(std::span<const Prism> members) : prisms(members) {
  std::vector<Vec2> corners;
  for (const Prism& prism : prisms) corners.insert(corners.end(), prism.corners.begin(), prism.corners.end());
  plan = Rectangle::around(corners, {1, 0});
}

Polygon Block::footprint(const Chart& chart) const {
  Polygon polygon{{}, {4}, {0, 1, 2, 0, 2, 3}};
  for (const Vec2 corner : plan.corners()) polygon.corners.push_back(chart.ground(corner));
  return polygon;
}

void add_blocks(const Prism& prism, std::vector<Block>& blocks) {
  constexpr int kMostCuts = 4;
  const double roof = prism.footing.heights.high;
  const Block whole{.plan = prism.plan,
                    .roofs = {roof, roof},
                    .height = roof - prism.footing.ground,
                    .paint = paint_of(*prism.building),
                    .underside = prism.underside()};
  add_pieces(prism, whole, kMostCuts, blocks);
}

void settle(Proxy& proxy, std::span<const Leaf> leaves, const Chart& chart, const TileMaker& maker,
            const Progress& progress) {
  constexpr double kSamplesAcross = 64;
  const Tiling& tiling = chart.tiling();
  std::vector<Polygon> footprints;
  std::vector<Vec2> places;
  for (const Block& block : proxy.blocks) {
    footprints.push_back(block.footprint(chart));
    places.insert(places.end(), footprints.back().corners.begin(), footprints.back().corners.end());
  }
  const Extent ground = ground_between(tiling, places);
  const GroundPatch patch(maker, ground, std::max(length(metres_across(tiling, ground)) / kSamplesAcross, 5.0),
                          progress);

  // A building is above its block by no more than half of the block's roofs' span, nor than its own height.
  Overhang overhang(leaves, patch, chart);
  overhang.allow(proxy.dropped);
  double widest = 0;
  double farthest = 0;
  double highest = 0;
  for (std::size_t i = 0; i < footprints.size(); ++i) {
    Block& block = proxy.blocks[i];
    block.ground = patch.under(footprints[i]).sure.low;
    overhang.allow(std::min(block.roofs.span() / 2, block.height));
    widest = std::max(widest, 2 * length(block.plan.half));
    farthest = std::max(farthest, length(block.plan.center));
    highest = std::max(highest, block.roofs.high);
  }
  for (const Block& block : proxy.blocks) overhang.measure(block);

  // In space, a flat top sags, and lengths are longer than on the chart high up and far from its middle.
  constexpr double kRounding = 0.005;  // Metres.
  const double radius = tiling.planet() ? tiling.planet()->polar : kInfinity;
  const double stretch = 1 + (highest + 4 * sag_of(tiling, farthest + widest)) / radius;
  proxy.error = overhang.bound() * stretch + sag_of(tiling, widest) + kRounding;
}

}  // namespace esker::city
