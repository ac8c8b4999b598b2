#include "ops/water/drawn/plot.h"

#include "core/maths.h"

namespace esker::drawn {

double sway(Hash seed, double along) {
  const double knot = std::floor(along);
  const auto at = [&](Index k) { return (k % 2 == 0 ? 0.35 : -0.35) + 0.65 * signed_unit(mix(seed, k)); };
  return maths::lerp(at(Index(knot)), at(Index(knot) + 1), maths::smoothstep(along - knot));
}

Plot::Plot(const std::optional<Ellipsoid>& planet, std::optional<Vec2> period, Vec2 middle)
    : datum_(planet), period_(period), middle_(middle) {
  if (planet) plane_.emplace(*planet, middle);
}

Vec2 Plot::place(Vec2 local) const {
  if (!plane_) return local;
  const Vec2 degrees = datum_.place(plane_->point(local));
  return {degrees.x + 360 * std::round((middle_.x - degrees.x) / 360), degrees.y};
}

Vec2 Plot::shift_of(Vec2 local) const {
  if (!period_) return {};
  return {period_->x * std::round((middle_.x - local.x) / period_->x),
          period_->y * std::round((middle_.y - local.y) / period_->y)};
}

void Plot::each_spots(const shapes::Patch& patch, const Window& block, const Box& bounds,
                      const std::function<bool(const Box&)>& matters,
                      const std::function<void(const Spots&)>& visit) const {
  const Box box = patch.box();
  const auto laps = [](double low, double high, double period) {
    return std::pair{Index(std::ceil(low / period)), Index(std::floor(high / period))};
  };
  std::pair<Index, Index> across;
  std::pair<Index, Index> up;
  if (period_) {
    across = laps(box.low.x - bounds.high.x, box.high.x - bounds.low.x, period_->x);
    up = laps(box.low.y - bounds.high.y, box.high.y - bounds.low.y, period_->y);
    if (across.first > across.second || up.first > up.second) return;
  } else if (!box.meets(shapes::in_world(bounds, plane_))) {
    return;
  }
  if (!plane_ && !period_ && !matters(box)) return;
  shapes::Patch::Array<Vec2> positions;
  patch.each([&](Index i, auto position, float& /*out*/) { positions[i] = shapes::local_in(plane_, position); });
  const Window& own = patch.out.window;
  const auto visit_square = [&](Index west, Index north, Vec2 shift) {
    Spots spots{.box = Box::empty()};
    for (Index r = north; r < std::min(north + Spots::kSide, own.height); ++r) {
      for (Index c = west; c < std::min(west + Spots::kSide, own.width); ++c) {
        const Box point = Box::at(shapes::in_space(positions[r * shapes::Patch::kSide + c] - shift));
        if (!point.meets(bounds)) continue;
        spots.box = spots.box.with(point);
        spots.at[spots.count] = point.low.ground();
        spots.sample[spots.count++] = (own.row + r - block.row) * block.width + own.column + c - block.column;
      }
    }
    if (spots.count > 0 && matters(spots.box)) visit(spots);
  };
  const Vec2 period = period_.value_or(Vec2());
  for (Index j = up.first; j <= up.second; ++j) {
    for (Index i = across.first; i <= across.second; ++i) {
      for (Index north = 0; north < own.height; north += Spots::kSide) {
        for (Index west = 0; west < own.width; west += Spots::kSide) {
          visit_square(west, north, {double(i) * period.x, double(j) * period.y});
        }
      }
    }
  }
}

}  // namespace esker::drawn
