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
  Plane cost = blurred(per_cell(land.shape, [](Index i) { return float(signed_unit(mix(0, i))); }), 4);
  land.shape.each_cell([cost = cost.data(), level = land.level.data(), ground = land.ground.data(),
                        shallow = float(std::max(land.relief.span() / 500, 1e-6))](Index i) {
    const float depth = erosion::positive(level[i] - ground[i]);
    cost[i] = maths::square(erosion::greater(1 + 4 * cost[i], 0.2F)) / (1 + depth / shallow);
  });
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
      outlets(shape),
      voids(shape) {
  if (relief.empty()) relief = {0, 0};
  shape.each_row([&](Cell y) {
    for (Cell x = 0, i = y * shape.width; x < shape.width; ++x, ++i) {
      outlets[i] = !(ground[i] > sea) || shape.on_edge(x, y) ? 1 : 0;
      voids[i] = std::isnan(ground[i]) ? 1 : 0;
      if (voids[i] != 0) ground[i] = std::max(float(relief.low), sea);
      level[i] = std::max(ground[i], sea);
    }
  });
  if (std::ranges::find(outlets.values(), 1) == outlets.values().end()) {
    outlets[std::ranges::min_element(ground.values()) - ground.values().begin()] = 1;
  }
  fill_hollows(level, outlets, 0);
}

void Flooded::drain() {
  for (Cell i = 0; i < shape.cells(); ++i) level[i] = std::max(ground[i], sea);
  breach(level, outlets, 0);
}

Watershed::Watershed(const Flooded& land, float stream) : order_(land.shape) {
  erosion::Directions slopes(land.shape);
  slopes.find(land.level, land.outlets, {});
  receiver_ = std::move(slopes.receiver);
  other_ = std::move(slopes.other);
  other_share_ = std::move(slopes.other_share);
  cross_flats(land);
  area_ = Plane(land.shape, 1);
  order_.sort(receiver_.data(), other_.data(), [&](Cell i) {
    if (area_[i] >= stream) other_share_[i] = 0;
    pass_on(area_, i);
  });
}

Plane Watershed::gathered(Plane rain) const {
  order_.downstream([&](Cell i) { pass_on(rain, i); });
  return rain;
}

void Watershed::pass_on(Plane& water, Cell i) const {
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
  land.shape.each_cell([&](Index i) { cost[i] = receiver_[i] == i && land.outlets[i] == 0 ? kUnreached : 0; });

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

}  // namespace esker::hydrology
