// Each of erosion's rivers ends where a drawn valley undercuts it, and a feeder leads its water down from there. Its
// old course carries that much less, and the river that drawn water joins carries more.
#include <queue>

#include "ops/water/drawn/draft.h"
#include "ops/water/drawn/section.h"

namespace esker::drawn {
namespace {

class Capturer {
 public:
  Capturer(const Draft& draft, Waterway& waterway) : draft_(draft), found_(*draft.found), waterway_(waterway) {}

  void run() {
    waterway_.valleys.each_near(waterway_.bounds, [&](const Stroke& stroke) {
      const double reach = std::max(stroke.from.reach, stroke.to.reach) + length(stroke.to.at - stroke.from.at);
      for (const std::size_t near : found_.near(stroke.from.at, reach + 2 * found_.spacing())) fates_.try_emplace(near);
    });
    for (const Lake& lake : waterway_.lakes) {
      const Box& box = lake.shore.bounds();
      for (const std::size_t near : found_.near(box.centre().ground(), length(box.size()))) fates_.try_emplace(near);
    }
    for (auto& [node, fate] : fates_) fate.taken = waterway_.takes(found_[node].at, found_[node].uncut());
    drown();
    for (const DraftRiver& river : draft_.rivers) {
      if (river.joins) join(*river.joins, river.stakes.back().area);
    }
    divert();
  }

 private:
  struct Fate {
    bool taken = false;
    double drowned = -HUGE_VAL;  // The level of the drawn water that it runs into.
    double change = 0;           // Of its area, from upstream.
    double brought = 0;          // By drawn water that joins here.
    bool queued = false;
  };

  // A river that lies lower than the water that it runs into is built up, from where it lies as high.
  void drown() {
    std::vector<std::size_t> nodes;
    nodes.reserve(fates_.size());
    for (const auto& [node, fate] : fates_) nodes.push_back(node);
    std::ranges::stable_sort(nodes, {}, [&](std::size_t node) { return found_[node].surface; });
    for (const std::size_t node : nodes) {
      Fate& fate = fates_[node];
      const Found::Node& own = found_[node];
      if (fate.taken) {
        const Waterway::Nearest water = waterway_.nearest(own.at, 0);
        if (water.inland < water.floor) fate.drowned = water.level;
        if (fate.drowned > -HUGE_VAL) continue;
      }
      const std::optional<std::size_t> below = found_.below(node);
      const auto next = below ? fates_.find(*below) : fates_.end();
      if (next == fates_.end() || own.surface >= next->second.drowned) continue;
      fate.taken = true;
      fate.drowned = next->second.drowned;
    }
  }

  // That river goes on, though it starts on the drawn one's floor.
  void join(std::size_t node, double area) {
    fates_[node].brought += area;
    for (std::optional<std::size_t> at = node; at && fates_.contains(*at); at = found_.below(*at)) {
      const Waterway::Nearest water = waterway_.nearest(found_[*at].at, 0);
      if (water.inland < 0 && water.level < found_[*at].surface - 1) break;
      fates_[*at].taken = false;
    }
  }

  void divert() {
    constexpr Index kFarthest = 6000;  // Nodes downstream of the valleys, for all the rivers together.
    std::priority_queue<std::pair<double, std::size_t>> queue;
    for (auto& [node, fate] : fates_) {
      fate.queued = true;
      queue.emplace(found_[node].surface, node);
    }
    for (Index beyond = 0; !queue.empty();) {
      const std::size_t node = queue.top().second;
      queue.pop();
      const Fate fate = fates_[node];
      const Found::Node& own = found_[node];
      const double area = fate.taken ? 0 : std::max(own.area + fate.change, 0.0) + fate.brought;
      const bool changes = std::abs(area - own.area) > 0.02 * own.area;
      if (changes || fate.change != 0) {
        waterway_.diversions.push_back({own.at, own.surface, own.area, float(area / own.area)});
        waterway_.diverted = waterway_.diverted.with(box_about(own.at, 0));
      }
      const std::optional<std::size_t> below = found_.below(node);
      if (!below || (!fates_.contains(*below) && (!changes || ++beyond > kFarthest))) continue;
      Fate& next = fates_[*below];
      next.change += area - own.area - (fate.taken ? own.segment->gain : 0);
      if (!std::exchange(next.queued, true)) queue.emplace(found_[*below].surface, *below);
      if (next.taken && area >= found_.least_area() && own.flows()) add_feeder(node, area);
    }
    waterway_.diversion_spacing = found_.spacing();
    for (Diversion& diversion : waterway_.diversions) diversion.band = waterway_.band_of(diversion.at.y);
    std::ranges::stable_sort(waterway_.diversions, {}, &Diversion::place);
  }

  // It keeps its old course for as long as that leads toward the water.
  std::vector<Vec2> way_down(std::size_t node, Waterway::Nearest& water) {
    std::vector<Vec2> line{found_[node].at};
    water = waterway_.nearest(line[0], HUGE_VAL);
    const bool is_drowned = fates_[found_.below(node).value()].drowned > -HUGE_VAL;
    double strayed = 0;
    std::size_t kept = 1;
    for (auto at = found_.below(node); at && water.inland > 0 && fates_.contains(*at); at = found_.below(*at)) {
      const Waterway::Nearest next = waterway_.nearest(found_[*at].at, HUGE_VAL);
      strayed += 0.4 * length(found_[*at].at - line.back());
      line.push_back(found_[*at].at);
      if (next.inland < water.inland - strayed) {
        water = next;
        strayed = 0;
        kept = line.size();
      } else if (strayed > (is_drowned ? 12 : 3) * found_.spacing()) {
        break;
      }
    }
    line.resize(kept);
    const Vec2 from = line.back();
    const Vec2 leg = water.at - from;
    const double parts = std::max(std::ceil(length(leg) / found_.spacing()), 1.0);
    for (Index k = 1; k <= Index(parts) && (water.inland > 0 || !water.is_lake || kept == 1); ++k) {
      const double share = double(k) / parts;
      const double metres = share * length(leg);
      const double room = std::min(4 * share * (1 - share), 0.6);
      const double aside =
          std::min(0.2 * length(leg), 40.0) * sway(node, metres / 90) + 7 * sway(node + 1, metres / 22);
      line.push_back(from + leg * share + left_of(unit_of(leg)) * (room * aside));
    }
    return line;
  }

  void add_feeder(std::size_t node, double area) {
    Waterway::Nearest water;
    const std::vector<Vec2> line = way_down(node, water);
    const Found::Node& own = found_[node];
    const std::vector<double> heights = draft_.land.heights(line);
    std::vector<double> left(line.size());  // Metres to the water's edge.
    for (std::size_t i = line.size() - 1; i-- > 0;) left[i] = left[i + 1] + length(line[i + 1] - line[i]);
    const double edge =
        std::min(std::max(length(line.back() - line[0]) - waterway_.nearest(line[0], HUGE_VAL).inland, 0.0),
                 water.is_lake ? found_.spacing() : water.floor);
    std::vector<Station> stations(line.size());
    double level = std::max(own.surface, water.level);
    const double fall = (level - water.level) / std::max(left[0] - edge, 1e-9);
    for (std::size_t i = 0; i < line.size(); ++i) {
      Station& station = stations[i];
      station = {.at = line[i], .area = area, .fall = fall};
      size_by_flow(station, hydrology::river_width(float(area) * own.size() / own.area));
      double ground = heights[i];
      waterway_.valleys.each_near(box_about(line[i], 0), [&](const Stroke& stroke) {
        ground = std::min(ground, Section(stroke).lowered(line[i], heights[i]));
      });
      if (i > 0) level = std::min({level, ground - station.bank, water.level + fall * (left[i] - edge)});
      station.level = level = std::max(level, water.level);
      station.floor = 2 * station.half;
      const double fill = station.level + station.bank - heights[i];
      fit_walls(station, fill > 2 ? heights[i] : HUGE_VAL, ground);
      station.wall = 0.35 + station.wall;
      if (fill > 2) station.floor += 3 * fill;
    }
    add_valley(stations, waterway_.ravines);
    waterway_.bounds = waterway_.bounds.with(waterway_.ravines.bounds());
    add_course({Course::Kind::feeder, 0, mix_number(0, own.surface), 1, std::move(stations)}, waterway_);
  }

  const Draft& draft_;
  Found& found_;
  Waterway& waterway_;
  std::map<std::size_t, Fate> fates_;  // By node.
};

}  // namespace

void capture_rivers(const Draft& draft, Waterway& waterway) { Capturer(draft, waterway).run(); }

}  // namespace esker::drawn
