#include "ops/roads/controls.h"

#include "ops/roads/standard.h"

namespace esker::roads {
namespace {

// Of unit length.
Vec3 left_at(const shapes::Datum& datum, std::span<const Vec3> places, std::size_t i) {
  const Vec3 chord = places[std::min(i + 1, places.size() - 1)] - places[std::max<std::size_t>(i, 1) - 1];
  return datum.left(places[i], chord * (1 / std::max(length(chord), 1e-100)));
}

}  // namespace

std::vector<Vec3> places_along(const shapes::Spline& spline, double steps) {
  const double step = spline.length() / steps;
  std::vector<Vec3> places(std::size_t(steps) + 1);
  for (std::size_t i = 0; i < places.size(); ++i) places[i] = spline.position_at(double(i) * step);
  return places;
}

std::vector<Range> near_ground(const Brief& brief, const Grid& grid, std::span<const Vec3> places,
                               const Progress& progress) {
  const Swath ground(brief.subgrade.ground, grid, brief.subgrade.halo(grid), places, brief.route.half_width, progress);
  const double deepest = kSurveyed * brief.deepest.value_or(HUGE_VAL);
  std::vector<Range> limits(places.size());
  for (std::size_t i = 0; i < places.size(); ++i) {
    const Vec3 left = left_at(brief.route.spline.datum(), places, i) * brief.route.half_width;
    Range across;
    for (const double side : {-1, 0, 1}) {
      const double height = ground.height(i, places[i] + left * side);
      if (!std::isnan(height)) across.include({height, height});
    }
    if (across.empty()) continue;
    limits[i] = {std::min(across.high - deepest, across.middle()), std::max(across.low + deepest, across.middle())};
  }
  return limits;
}

std::vector<Range> on_pads(const Brief& brief, const Grid& grid, std::span<const Vec3> places,
                           const Progress& progress) {
  constexpr double kLevel = 1 - 1e-6;  // Of a pad's footprint.
  constexpr std::size_t kLanding = 2;  // Places before a pad, so that the road is level by its edge.
  std::vector<Range> limits(places.size());
  if (!brief.subgrade.pads) return limits;
  std::vector<Vec3> across;
  across.reserve(3 * places.size());
  for (std::size_t i = 0; i < places.size(); ++i) {
    const Vec3 left = left_at(brief.route.spline.datum(), places, i) * brief.route.half_width;
    across.insert(across.end(), {places[i], places[i] + left, places[i] - left});
  }
  const Swath pads(*brief.subgrade.pads, grid, 0, across, 0, progress);
  std::vector<std::size_t> touching;
  std::vector<Vec3> spots;
  for (std::size_t k = 0; k < across.size(); ++k) {
    if (pads.height(k, across[k]) < kLevel || (!touching.empty() && touching.back() == k / 3)) continue;
    touching.push_back(k / 3);
    spots.push_back(across[k]);
  }
  const Swath ground(brief.subgrade.ground, grid, brief.subgrade.halo(grid), spots, 0, progress);
  for (std::size_t away = 0; away <= kLanding; ++away) {
    for (std::size_t k = 0; k < spots.size(); ++k) {
      const double height = ground.height(k, spots[k]);
      for (const std::size_t i :
           {std::max(touching[k], away) - away, std::min(touching[k] + away, places.size() - 1)}) {
        if (limits[i].empty()) limits[i] = {height, height};
      }
    }
  }
  return limits;
}

}  // namespace esker::roads
