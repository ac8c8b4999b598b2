#include "ops/roads/clearance.h"

#include "ops/roads/standard.h"
#include "ops/roads/swath.h"

namespace esker::roads {
namespace {

// At its neighbours too, since a curve through the limits cuts their corners.
void raise(std::vector<Range>& limits, std::size_t place, double least) {
  for (std::size_t k = std::max<std::size_t>(place, 1) - 1; k < std::min(place + 2, limits.size()); ++k) {
    limits[k] = {limits[k].empty() ? least : std::max(limits[k].low, least), HUGE_VAL};
  }
}

std::vector<Range> above_water(const Surface& depth, const Subgrade& subgrade, const Grid& grid,
                               std::span<const Vec3> places, double half_width, const Progress& progress) {
  const double radius = half_width + 0.75 * grid.ground_spacing();
  const Index halo = subgrade.halo(grid);
  const Swath water(depth, grid, halo, places, radius, progress);
  std::vector<std::size_t> wet;
  std::vector<Vec3> wet_places;
  for (std::size_t i = 0; i < places.size(); ++i) {
    if (!(statistics_of(water.around(i)).range.high > 0)) continue;
    wet.push_back(i);
    wet_places.push_back(places[i]);
  }
  const Swath ground(subgrade.ground, grid, halo, wet_places, radius, progress);
  std::vector<Range> limits(places.size());
  for (std::size_t k = 0; k < wet.size(); ++k) {
    const ConstView depths = water.around(wet[k]);
    for (Index r = 0; r < depths.height(); ++r) {
      for (Index c = 0; c < depths.width(); ++c) {
        if (!(depths(c, r) > 0) || water.distance(wet[k], wet_places[k], c, r) > radius) continue;
        raise(limits, wet[k], double(ground.around(k)(c, r)) + depths(c, r) + kFreeboard);
      }
    }
  }
  return limits;
}

}  // namespace

std::vector<Range> clearances(const Network& network, const Subgrade& subgrade, const Grid& grid,
                              std::span<const Vec3> places, const Progress& progress) {
  constexpr double kMostSteps = 1 << 16;
  constexpr double kLanding = 2;  // Of the two roads' half widths together: how far a junction is level each way.
  if (!subgrade.water) return std::vector<Range>(places.size());
  const Surface& water = *subgrade.water;
  const Road& own = subgrade.roads->each[subgrade.own];
  std::vector<Range> limits = above_water(water, subgrade, grid, places, own.half_width, progress);
  const double step = network.spline_of(subgrade.own).length() / double(places.size() - 1);

  std::map<std::size_t, shapes::Corridor> later;
  for (const Network::Meeting& meeting : network.meetings_of(subgrade.own)) {
    if (meeting.other <= subgrade.own) continue;
    const Road& other = subgrade.roads->each[meeting.other];
    const shapes::Spline& spline = network.spline_of(meeting.other);
    if (!later.contains(meeting.other)) {
      const double count = std::min(std::ceil(spline.length() / grid.ground_spacing()), kMostSteps);
      std::vector<Vec3> along;
      for (Index i = 0; i <= Index(count); ++i)
        along.push_back(spline.position_at(spline.length() * double(i) / count));
      later.emplace(meeting.other,
                    shapes::Corridor(above_water(water, subgrade, grid, along, other.half_width, progress),
                                     spline.length() / count, other.grade, other.closed));
    }
    double least = -HUGE_VAL;
    for (const double side : {-1, 0, 1}) {
      const double station = meeting.other_station + side * kLanding * (own.half_width + other.half_width);
      least = std::max(least, later.at(meeting.other).floor(std::clamp(station, 0.0, spline.length())));
    }
    raise(limits, std::size_t(std::round(network.station_of(subgrade.own, meeting.post) / step)), least);
  }
  return limits;
}

void clear_sea(std::span<const double> ground, double sea_level, std::vector<Range>& limits) {
  for (std::size_t i = 0; i < ground.size(); ++i) {
    if (ground[i] < sea_level) raise(limits, i, sea_level + kFreeboard);
  }
}

}  // namespace esker::roads
