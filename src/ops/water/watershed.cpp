#include "ops/water/watershed.h"

#include <numbers>
#include <queue>

#include "core/hash.h"
#include "core/maths.h"
#include "core/rows.h"
#include "ops/erode/drainage.h"

namespace esker::hydrology {
namespace {

// What it costs water to cross each cell of a flat. Smooth noise makes it meander, and it favours a lake's deeps.
Plane resistance_of(const Flooded& land) {
  Plane cost(land.shape);
  for (Cell i = 0; i < land.shape.cells(); ++i) cost[i] = float(signed_unit(mix(0, i)));
  cost = blurred(cost, 4);
  const auto shallow = float(std::max(land.relief.span() / 500, 1e-6));
  for (Cell i = 0; i < land.shape.cells(); ++i) {
    const float depth = erosion::positive(land.level[i] - land.ground[i]);
    cost[i] = maths::square(std::max(1 + 4 * cost[i], 0.2F)) / (1 + depth / shallow);
  }
  return cost;
}

}  // namespace

Flooded::Flooded(const Grid& on, const Raster& heights, std::optional<double> sea_level)
    : grid(on),
      shape(Shape::of(on)),
      sea(float(sea_level.value_or(-std::numeric_limits<double>::infinity()))),
      relief(statistics_of(heights.view()).range),
      ground(erosion::plane_of(heights.view(), shape)),
      level(shape),
      outlets(shape) {
  if (relief.empty()) relief = {0, 0};
  bool drains = false;
  for (Cell i = 0; i < shape.cells(); ++i) {
    const bool leaves = !(ground[i] >= sea) || shape.on_edge(i % shape.width, i / shape.width);
    outlets[i] = leaves ? 1 : 0;
    drains = drains || leaves;
    if (std::isnan(ground[i])) ground[i] = std::max(float(relief.low), sea);
    level[i] = std::max(ground[i], sea);
  }
  if (!drains) outlets[std::ranges::min_element(ground.values()) - ground.values().begin()] = 1;
  fill_hollows(level, outlets, 0);
}

void Flooded::drain() {
  for (Cell i = 0; i < shape.cells(); ++i) level[i] = std::max(ground[i], sea);
  breach(level, outlets, 0);
}

Watershed::Watershed(const Flooded& land, float stream) : area_(land.shape, 1) {
  erosion::Drainage slopes(land.shape);
  slopes.route(land.level, land.outlets, {}, {});
  receiver_ = std::move(slopes.receiver);
  other_ = std::move(slopes.other);
  other_share_ = std::move(slopes.other_share);
  cross_flats(land);
  sort();
  for (const Cell i : order_) {
    if (area_[i] >= stream) other_share_[i] = 0;
    pass_on(area_, i);
  }
}

Plane Watershed::gathered(Plane rain) const {
  for (const Cell i : order_) pass_on(rain, i);
  return rain;
}

void Watershed::pass_on(Plane& water, Cell i) const {
  if (receiver_[i] == i) return;
  const float aside = water[i] * other_share_[i];
  water[other_[i]] += aside;
  water[receiver_[i]] += water[i] - aside;
}

// Each cell with no lower neighbour takes the cheapest way to where its flat spills (Dijkstra 1959).
void Watershed::cross_flats(const Flooded& land) {
  using Visit = std::pair<double, Cell>;
  std::priority_queue<Visit, std::vector<Visit>, std::greater<>> front;
  const Plane resistance = resistance_of(land);
  constexpr double kUnreached = std::numeric_limits<double>::infinity();
  Cells<double> cost(land.shape);
  for (Cell i = 0; i < land.shape.cells(); ++i) cost[i] = receiver_[i] == i && land.outlets[i] == 0 ? kUnreached : 0;

  const auto offer = [&](Cell to, Cell from, std::size_t way) {
    if (land.level[from] > land.level[to]) return;
    const double total = cost[from] + resistance[to] * (way < 4 ? 1 : std::numbers::sqrt2);
    if (!(total < cost[to])) return;
    cost[to] = total;
    receiver_[to] = other_[to] = from;
    other_share_[to] = 0;
    front.emplace(total, to);
  };
  for (Cell i = 0; i < land.shape.cells(); ++i) {
    if (cost[i] == 0) continue;
    const std::array around = neighbours(land.shape, i);
    for (std::size_t way = 0; way < around.size(); ++way) {
      if (cost[around[way]] == 0) offer(i, around[way], way);
    }
  }
  while (!front.empty()) {
    const auto [total, i] = front.top();
    front.pop();
    if (total > cost[i]) continue;
    const std::array around = neighbours(land.shape, i);
    for (std::size_t way = 0; way < around.size(); ++way) offer(around[way], i, way);
  }
}

// Kahn's topological sort, following each stream as far as it can go, which keeps the work in cache.
void Watershed::sort() {
  const Cell cells = area_.shape().cells();
  Cells<std::uint8_t> waiting(area_.shape(), 1);  // For its donors, and for the scan.
  for (Cell i = 0; i < cells; ++i) {
    if (receiver_[i] == i) continue;
    ++waiting[receiver_[i]];
    ++waiting[other_[i]];
  }
  order_.reserve(cells);
  const auto release = [&](Cell i) {
    if (--waiting[i] == 0) order_.push_back(i);
  };
  std::size_t next = 0;
  for (Cell scanned = 0; scanned < cells; ++scanned) {
    for (release(scanned); next < order_.size(); ++next) {
      const Cell i = order_[next];
      if (receiver_[i] == i) continue;
      release(receiver_[i]);
      release(other_[i]);
    }
  }
}

}  // namespace esker::hydrology
