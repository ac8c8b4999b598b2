#include "ops/roads/design.h"

#include <fmt/format.h>

#include <set>

#include "ops/roads/clearance.h"
#include "ops/roads/controls.h"
#include "ops/shapes/survey.h"

namespace esker::roads {
namespace {

using shapes::Corridor;
using shapes::GradeLine;

constexpr double kNearEnough = 0.5;  // Metres by which a road may miss what it meets.

double steps_along(const Brief& brief, double coarseness) {
  constexpr double kMostSteps = 1 << 16;
  constexpr double kFewestSteps = 32;
  const double wanted = brief.survey_grid(brief.route.reach() / 4).ground_spacing() * coarseness;
  return std::clamp(std::ceil(brief.route.spline.length() / wanted), kFewestSteps, kMostSteps);
}

// Runs straight across each void, and level through one at either end. False if no height is known.
bool bridge_voids(std::vector<double>& heights) {
  const auto is_void = [](double height) { return std::isnan(height); };
  auto known = std::ranges::find_if_not(heights, is_void);
  if (known == heights.end()) return false;
  std::fill(heights.begin(), known, *known);
  for (auto next = known; (next = std::find_if_not(known + 1, heights.end(), is_void)) != heights.end(); known = next) {
    for (auto at = known + 1; at != next; ++at)
      *at = maths::lerp(*known, *next, double(at - known) / double(next - known));
  }
  std::fill(known + 1, heights.end(), *known);
  return true;
}

void draw_ramps(const Brief& brief, double step, std::vector<double>& heights) {
  for (std::size_t i = 1; i < brief.pins.size(); ++i) {
    if (!brief.ramps[i]) continue;
    const shapes::Pin from = brief.pins[i - 1];
    const shapes::Pin to = brief.pins[i];
    for (auto k = Index(std::round(from.station / step)); k <= Index(std::round(to.station / step)); ++k) {
      heights[k] = maths::lerp(from.height, to.height, (double(k) * step - from.station) / (to.station - from.station));
    }
  }
}

// Where it must read the ground, it does so finely enough that a whole cell lies on the level part of each earlier
// road.
Network::Gauge gauge_of(const Brief& brief, const Grid& surveyed, double coarseness, const Progress& progress) {
  constexpr double kCellsInHalfWidth = 2.5;
  constexpr double kAbsent = 0.02;  // Metres from where a masked road was laid.
  const Subgrade& subgrade = brief.subgrade;
  double spacing = surveyed.ground_spacing();
  if (coarseness == 1) spacing = std::min(spacing, brief.network->narrowest_before(subgrade.own) / kCellsInHalfWidth);
  if (!surveyed.planet) spacing = std::max(spacing, surveyed.extent.longer_side() * 0x1p-24);
  return [&subgrade, &progress, grid = shapes::respaced(surveyed, spacing)](std::span<const Network::Spot> spots) {
    std::vector<double> heights(spots.size());
    std::vector<std::size_t> unknown;
    std::vector<Vec3> places;
    for (std::size_t i = 0; i < spots.size(); ++i) {
      const std::optional<double> laid = subgrade.road_height(spots[i].road, spots[i].station);
      heights[i] = laid.value_or(kVoid);
      if (laid && spots[i].road >= subgrade.first_bare) continue;
      unknown.push_back(i);
      places.push_back(spots[i].place);
    }
    const Swath swath(subgrade.ground, grid, subgrade.halo(grid), places, 0, progress);
    for (std::size_t k = 0; k < places.size(); ++k) {
      double& height = heights[unknown[k]];
      const double ground = swath.height(k, places[k]);
      const bool masked_out =
          subgrade.roads->each[spots[unknown[k]].road].masked && std::abs(ground - height) > kAbsent;
      height = masked_out ? kVoid : ground;
    }
    return heights;
  };
}

// To about a metre.
std::string text_of(const shapes::Datum& datum, Vec3 point) {
  const Vec2 place = datum.place(point);
  const double steps = datum.planet() ? 1e5 : 1;
  return fmt::format("[{:.10g}, {:.10g}]", std::round(place.x * steps) / steps, std::round(place.y * steps) / steps);
}

// Of the pad that it misses by most, if it misses any. `pads` are on_pads's.
void warn_of_pads(const Brief& brief, const GradeLine& line, std::span<const Range> pads, std::span<const Vec3> places,
                  std::vector<std::string>& warnings) {
  double worst = 0;
  Vec3 where;
  for (std::size_t i = 0; i < pads.size(); ++i) {
    const double gap = line.at(brief.route.spline.length() * double(i) / double(pads.size() - 1)) - pads[i].low;
    if (pads[i].empty() || std::abs(gap) <= std::abs(worst)) continue;
    worst = gap;
    where = places[i];
  }
  if (std::abs(worst) <= kNearEnough) return;
  warnings.push_back(
      fmt::format(R"({} passes {:.3g} m {} a pad at {}: to let them meet, pin fewer points or raise "grade")",
                  brief.subgrade.roads->each[brief.subgrade.own].label, std::abs(worst), worst > 0 ? "above" : "below",
                  text_of(brief.route.spline.datum(), where)));
}

// The earlier roads that pins keep this one from meeting, each with a warning.
std::set<std::size_t> roads_missed(const Brief& brief, const GradeLine& line, std::span<const Network::Meeting> laid,
                                   std::vector<std::string>& warnings) {
  const std::vector<Road>& roads = brief.subgrade.roads->each;
  const std::size_t own = brief.subgrade.own;
  std::set<std::size_t> missed;
  for (const Network::Meeting& meeting : laid) {
    const double gap = line.at(brief.network->station_of(own, meeting.post)) - meeting.height;
    if (!meeting.overlaps || !(std::abs(gap) > kNearEnough) || !missed.insert(meeting.other).second) continue;
    warnings.push_back(
        fmt::format(R"({} passes {:.3g} m {} {} at {}: to let them meet, pin fewer points or raise "grade")",
                    roads[own].label, std::abs(gap), gap > 0 ? "above" : "below", roads[meeting.other].label,
                    text_of(brief.route.spline.datum(), meeting.foot)));
  }
  return missed;
}

}  // namespace

double Design::step_of(const Brief& brief) { return brief.route.spline.length() / steps_along(brief, 1); }

Design::Design(const Brief& brief, double coarseness, const Progress& progress) {
  const shapes::Route& route = brief.route;
  const Subgrade& subgrade = brief.subgrade;
  const bool closed = route.spline.line().closed();
  const double steps = steps_along(brief, coarseness);
  const double step = route.spline.length() / steps;
  const std::vector<Vec3> places = places_along(route.spline, steps);

  const Grid grid = brief.survey_grid(coarseness == 1 ? step : step_of(brief) * coarseness);
  const Index halo = subgrade.halo(grid);
  const Swath ground(subgrade.ground, grid, halo, places, brief.network ? route.reach() : 0, progress);
  std::vector<double> heights(places.size());
  for (std::size_t i = 0; i < places.size(); ++i) heights[i] = ground.height(i, places[i]) + brief.lift;

  std::vector<Corridor> corridors;  // Each wins over those before it.
  if (brief.deepest) {
    std::vector<Range> ends(places.size());
    ends.front() = {heights.front(), heights.front()};
    ends.back() = {heights.back(), heights.back()};
    const double closer = coarseness == 1 ? kCloserLooks : 1;
    const Grid fine = coarseness == 1 ? brief.survey_grid(step / closer) : grid;
    corridors.emplace_back(near_ground(brief, fine, places_along(route.spline, steps * closer), progress),
                           step / closer, brief.grade, closed);
    corridors.emplace_back(ends, step, brief.grade, closed);
  }
  std::optional<Corridor> dry;
  if (subgrade.water || brief.sea_level) {
    std::vector<Range> limits = clearances(*brief.network, subgrade, grid, places, progress);
    if (brief.sea_level) clear_sea(heights, *brief.sea_level, limits);
    for (std::size_t i = 0; i < places.size(); ++i) {
      if (!limits[i].empty()) heights[i] = std::max(heights[i], limits[i].low);
    }
    corridors.push_back(dry.emplace(limits, step, brief.grade, closed));
  }
  std::vector<Range> pads;
  if (brief.bank && subgrade.pads) {
    pads = on_pads(brief, coarseness == 1 ? brief.survey_grid(route.half_width / 2) : grid, places, progress);
    corridors.emplace_back(pads, step, brief.grade, closed);
  }
  draw_ramps(brief, step, heights);
  if (!bridge_voids(heights)) throw AllVoid();
  GradeLine line(heights, step, brief.grade, brief.pins, closed, corridors, coarseness == 1);

  if (brief.network) {
    const Network& network = *brief.network;
    const auto floor = [&](double station) { return dry ? dry->floor(station) : -kHighest; };
    const auto [corridor, laid] =
        network.junctions_of(subgrade.own, line, floor, gauge_of(brief, grid, coarseness, progress));
    if (corridor) {
      corridors.push_back(*corridor);
      line = {heights, step, brief.grade, brief.pins, closed, corridors, coarseness == 1};
    }
    const auto sight = [&](std::span<const Vec3> far, double spacing) {
      const Grid coarse = brief.survey_grid(std::max(spacing, 2 * grid.ground_spacing()));
      return Swath(subgrade.ground, coarse, subgrade.halo(coarse), far, 0, progress);
    };
    banks.emplace(route, line, ground, places, brief.widen || brief.bank ? Banks::Sight(sight) : nullptr, brief.bank);
    warn_of_pads(brief, line, pads, places, warnings);
    const std::set<std::size_t> missed = roads_missed(brief, line, laid, warnings);
    if (coarseness > 1) warnings.clear();
    for (const std::size_t other : network.around(subgrade.own, banks->reach())) {
      if (other >= subgrade.own) break;
      const bool absent =
          network.may_lack(subgrade.own, other) && std::ranges::count(laid, other, &Network::Meeting::other) == 0;
      if (absent || missed.contains(other) || !network.passes_near(subgrade.own, other, banks->reach())) continue;
      banks->spare(network.verge_of(other));
    }
  }
  earthworks.emplace(route, std::move(line));
}

}  // namespace esker::roads
