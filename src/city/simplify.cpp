// Chooses a proxy's blocks. The costs here are guesses: proxy.cpp measures the result.
#include <queue>

#include "city/proxy.h"
#include "core/maths.h"

namespace esker::city {
namespace {

constexpr std::size_t kPartners = 4;  // That a block is offered.
// A block is dropped at this many times its height, if it is wide: from above it shows, however low it is.
constexpr double kWideWeight = 1.25;
constexpr double kGapShare = 0.75;  // Of a block's widest gap, taken to lie at any one point of it.

Rgb blend(Rgb a, Rgb b, double share) {
  const auto part = [&](double from, double to) { return std::uint8_t(std::lround(from + (to - from) * share)); };
  return {part(a.red, b.red), part(a.green, b.green), part(a.blue, b.blue)};
}

Block merged(const Block& a, const Block& b) {
  std::array<Vec2, 8> corners;
  std::ranges::copy(b.plan.corners(), std::ranges::copy(a.plan.corners(), corners.begin()).out);
  const Rectangle first = Rectangle::around(corners, a.plan.axis);
  const Rectangle second = Rectangle::around(corners, b.plan.axis);
  Block both = a;
  both.plan = second.area() < first.area() ? second : first;
  both.roofs.include(b.roofs);
  both.height = std::max(a.height, b.height);
  both.underside = std::min(a.underside, b.underside);
  both.gap = std::max(a.gap, b.gap);
  both.built = a.built + b.built;
  const double share = both.built > 0 ? b.built / both.built : 0;
  both.paint = {blend(a.paint.walls, b.paint.walls, share), blend(a.paint.roof, b.paint.roof, share)};
  return both;
}

double cost_of_dropping(const Block& block) {
  return std::clamp(std::sqrt(block.plan.area()) / 2, block.height, kWideWeight * block.height);
}

// Circles round blocks, kept so that a search through all of them runs on vectors.
class Circles {
 public:
  void add(const Rectangle& plan) {
    east_.push_back(float(plan.center.x));
    north_.push_back(float(plan.center.y));
    radii_.push_back(float(length(plan.half)));
  }
  void remove(std::size_t index) { east_[index] = std::numeric_limits<float>::infinity(); }

  // Calls `visit` with the number of each that may be within `reach` of the plan.
  void near(const Rectangle& plan, double reach, auto visit) {
    const auto x = float(plan.center.x);
    const auto y = float(plan.center.y);
    const auto radius = float(length(plan.half) + reach);
    const std::size_t count = radii_.size();
    clear_.resize(count);
    for (std::size_t i = 0; i < count; ++i) {
      const float east = east_[i] - x;
      const float north = north_[i] - y;
      clear_[i] = east * east + north * north - (radii_[i] + radius) * (radii_[i] + radius);
    }
    for (std::size_t i = 0; i < count; ++i) {
      if (clear_[i] <= 0) visit(i);
    }
  }

 private:
  std::vector<float> east_;
  std::vector<float> north_;
  std::vector<float> radii_;
  std::vector<float> clear_;  // Positive if a circle is out of reach.
};

class Simplifier {
 public:
  explicit Simplifier(std::vector<Block> blocks) : blocks_(std::move(blocks)), gone_(blocks_.size()) {
    for (const Block& block : blocks_) originals_.add(block.plan);
    living_ = originals_;
    for (std::size_t i = 0; i < blocks_.size(); ++i) offer(i);
  }

  void run(Proxy& result, std::size_t most) {
    for (std::size_t left = blocks_.size(); left > most;) {
      Step step = steps_.top();
      steps_.pop();
      if (gone_[step.first] || gone_[step.second]) continue;
      if (step.first == step.second) {
        result.dropped = std::max(result.dropped, blocks_[step.first].height);
        remove(step.first);
        --left;
        continue;
      }
      Block both = merged(blocks_[step.first], blocks_[step.second]);
      if (!step.probed) {
        const double limit = std::min(cost_of_dropping(blocks_[step.first]), cost_of_dropping(blocks_[step.second]));
        step.gap = probe(both, both.roofs.middle(), limit);
        // Merging also fills the space beneath the higher underside.
        if (const double higher = std::max(blocks_[step.first].underside, blocks_[step.second].underside);
            higher > both.underside) {
          const double ground = both.roofs.high - both.height;
          const double level = both.raised() ? both.underside : (ground + higher) / 2;
          step.gap = std::max(step.gap, std::min(probe(both, level, limit), level - ground));
        }
        step.cost = std::max(step.cost, step.gap);
        step.probed = true;
        if (step.cost < limit) steps_.push(step);
        continue;
      }
      both.gap = std::max(both.gap, step.gap);
      remove(step.first);
      remove(step.second);
      living_.add(both.plan);
      blocks_.push_back(both);
      gone_.push_back(false);
      offer(blocks_.size() - 1);
      --left;
    }
    result.blocks.clear();
    for (std::size_t i = 0; i < blocks_.size(); ++i) {
      if (!gone_[i]) result.blocks.push_back(blocks_[i]);
    }
  }

 private:
  // Merges two blocks, or drops one that is named twice.
  struct Step {
    double cost = 0;  // Metres. Until it is probed, the least that it can be.
    std::size_t first = 0;
    std::size_t second = 0;
    bool probed = false;
    double gap = 0;

    bool operator<(const Step& other) const {
      return std::tie(other.cost, other.first, other.second) < std::tie(cost, first, second);
    }
  };

  void remove(std::size_t block) {
    gone_[block] = true;
    living_.remove(block);
  }

  void offer(std::size_t index) {
    const Block& block = blocks_[index];
    std::array<Step, kPartners> best;
    best.fill({cost_of_dropping(block), index, index});
    steps_.push(best[0]);
    living_.near(block.plan, 2 * best[0].cost, [&](std::size_t i) {
      const Block& other = blocks_[i];
      const double rise =
          (std::max(block.roofs.high, other.roofs.high) - std::min(block.roofs.low, other.roofs.low)) / 2;
      if (i == index || rise >= best.back().cost) return;
      const double apart = block.plan.parted_from(other.plan) / 2;
      const double cost = std::max(rise, apart) + std::min(rise, apart) / 8;
      if (cost >= best.back().cost) return;
      best.back() = {cost, index, i};
      for (std::size_t k = kPartners - 1; k > 0 && best[k].cost < best[k - 1].cost; --k)
        std::swap(best[k], best[k - 1]);
    });
    for (const Step& step : best) {
      if (step.second != index) steps_.push(step);
    }
  }

  // The farthest that some points of a block, at the height `level`, are from the first blocks, or else `limit`.
  double probe(const Block& block, double level, double limit) {
    near_.clear();
    originals_.near(block.plan, limit, [&](std::size_t i) { near_.push_back(&blocks_[i]); });
    const auto steps = [&](double half) { return int(std::min(2 + half / std::max(0.6 * block.gap, 3.0), 20.0)); };
    const int columns = steps(block.plan.half.x);
    const int rows = steps(block.plan.half.y);
    // Squared, as is `nearest`. The cost is no less than this anyway.
    double worst = maths::square(std::max(block.roofs.span() / 2, block.gap / 2));
    for (int row = 0; row <= rows; ++row) {
      for (int column = 0; column <= columns; ++column) {
        const Vec2 point = block.plan.at(2.0 * column / columns - 1, 2.0 * row / rows - 1);
        double nearest = limit * limit;
        for (std::size_t i = 0; i < near_.size() && nearest > worst; ++i) {
          const Block& other = *near_[i];
          const Vec2 beyond = other.plan.beyond(point);
          if (const double least = std::max(beyond.x, beyond.y); least * std::abs(least) >= nearest) continue;
          const double aside = other.plan.distance_to(point) + other.gap * kGapShare;
          const double distance =
              aside * aside + maths::square(std::max({level - other.roofs.low, other.underside - level, 0.0}));
          if (distance >= nearest) continue;
          nearest = distance;
          std::rotate(near_.begin(), near_.begin() + Index(i), near_.begin() + Index(i) + 1);  // Likely to serve again.
        }
        if (nearest >= limit * limit) return limit;
        worst = std::max(worst, nearest);
      }
    }
    return std::sqrt(worst);
  }

  std::vector<Block> blocks_;  // The first ones, then each merged one.
  std::vector<bool> gone_;
  Circles originals_;
  Circles living_;
  std::vector<const Block*> near_;
  std::priority_queue<Step> steps_;
};

}  // namespace

void simplify(Proxy& proxy, std::size_t most) { Simplifier(proxy.blocks).run(proxy, most); }

}  // namespace esker::city
