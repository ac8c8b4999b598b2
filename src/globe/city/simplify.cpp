// Chooses a stand-in's blocks. The costs here are guesses: stand_in.cpp measures the result.
#include <queue>

#include "globe/city/stand_in.h"

namespace esker::globe {
namespace {

constexpr std::size_t kPartners = 6;  // That a block is offered.
// A block is dropped at this many times its height, if it is wide: from above it shows, however low it is.
constexpr double kWideWeight = 2;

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
  both.gap = std::max(a.gap, b.gap);
  both.built = a.built + b.built;
  const double share = both.built > 0 ? b.built / both.built : 0;
  both.paint = {blend(a.paint.walls, b.paint.walls, share), blend(a.paint.roof, b.paint.roof, share)};
  return both;
}

class Simplifier {
 public:
  explicit Simplifier(std::vector<Block> blocks) : originals_(blocks), blocks_(std::move(blocks)) {
    for (std::size_t i = 0; i < blocks_.size(); ++i) living_.push_back(i);
    gone_.resize(blocks_.size());
    for (const std::size_t i : living_) offer(i);
  }

  void run(StandIn& result, std::size_t most) {
    while (living_.size() > most) {
      Step step = steps_.top();
      steps_.pop();
      if (gone_[step.first] || gone_[step.second]) continue;
      if (step.first == step.second) {
        result.dropped = std::max(result.dropped, blocks_[step.first].height);
        remove(step.first);
        continue;
      }
      Block both = merged(blocks_[step.first], blocks_[step.second]);
      if (!step.probed) {
        step.gap = probe(both);
        step.cost = std::max(step.cost, step.gap);
        step.probed = true;
        steps_.push(step);
        continue;
      }
      both.gap = std::max(both.gap, step.gap);
      remove(step.first);
      remove(step.second);
      living_.push_back(blocks_.size());
      blocks_.push_back(both);
      gone_.push_back(false);
      offer(living_.back());
    }
    result.blocks.clear();
    for (const std::size_t i : living_) result.blocks.push_back(blocks_[i]);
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
    std::erase(living_, block);
  }

  void offer(std::size_t index) {
    const Block& block = blocks_[index];
    const double width = std::sqrt(block.plan.area());
    steps_.push({std::clamp(width / 2, block.height, kWideWeight * block.height), index, index});

    std::array<Step, kPartners> best;
    best.fill({std::numeric_limits<double>::infinity(), index, index});
    for (const std::size_t i : living_) {
      const Block& other = blocks_[i];
      const double rise =
          (std::max(block.roofs.high, other.roofs.high) - std::min(block.roofs.low, other.roofs.low)) / 2;
      if (i == index || rise >= best.back().cost) continue;
      const double apart = block.plan.parted_from(other.plan) / 2;
      const double cost = std::max(rise, apart) + std::min(rise, apart) / 8;
      if (cost >= best.back().cost) continue;
      best.back() = {cost, index, i};
      for (std::size_t k = kPartners - 1; k > 0 && best[k].cost < best[k - 1].cost; --k)
        std::swap(best[k], best[k - 1]);
    }
    for (const Step& step : best) {
      if (step.second != index) steps_.push(step);
    }
  }

  // The farthest that some points of a block's top are from the blocks that it began with.
  double probe(const Block& block) {
    const double top = block.roofs.middle();
    const double reach = std::min(block.height, length(block.plan.half));
    near_.clear();
    for (const Block& other : originals_) {
      const Vec2 beyond = block.plan.beyond(other.plan.center);
      if (std::max(beyond.x, beyond.y) < reach + other.plan.half.x + other.plan.half.y) near_.push_back(&other);
    }
    const auto steps = [&](double half) { return int(std::min(2 + half / std::max(block.gap, 4.0), 8.0)); };
    const int columns = steps(block.plan.half.x);
    const int rows = steps(block.plan.half.y);
    double worst = 0;  // Squared, as is `nearest`.
    for (int row = 0; row <= rows; ++row) {
      for (int column = 0; column <= columns; ++column) {
        const Vec2 point = block.plan.at(2.0 * column / columns - 1, 2.0 * row / rows - 1);
        double nearest = std::numeric_limits<double>::infinity();
        for (std::size_t i = 0; i < near_.size() && nearest > worst; ++i) {
          const double aside = near_[i]->plan.distance_to(point) + near_[i]->gap / 2;
          const double above = std::max(top - near_[i]->roofs.low, 0.0);
          nearest = std::min(nearest, aside * aside + above * above);
        }
        worst = std::max(worst, nearest);
      }
    }
    return std::sqrt(worst);
  }

  std::vector<Block> originals_;
  std::vector<Block> blocks_;  // Those, then each merged one.
  std::vector<bool> gone_;
  std::vector<std::size_t> living_;
  std::vector<const Block*> near_;
  std::priority_queue<Step> steps_;
};

}  // namespace

void simplify(StandIn& stand_in, std::size_t most) { Simplifier(stand_in.blocks).run(stand_in, most); }

}  // namespace esker::globe
