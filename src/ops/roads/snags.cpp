#include "ops/roads/snags.h"

#include "ops/roads/controls.h"
#include "ops/shapes/survey.h"

namespace esker::roads {

std::vector<Snag> snags_of(const Rows& line, const Standard& standard, const Setting& setting) {
  constexpr double kShoulder = 6;  // Half widths, as by default.
  std::vector<Vec2> knots(line.size());
  std::ranges::transform(line, knots.begin(), [](const std::vector<double>& row) { return Vec2{row[0], row[1]}; });
  const shapes::Datum datum(setting.planet);
  const Brief brief{
      .route = {{knots, false, datum, standard.half_width}, standard.half_width, kShoulder * standard.half_width},
      .subgrade = setting.subgrade(),
      .survey_grid = shapes::survey_grids(setting),
      .deepest = standard.deepest};
  const shapes::Spline& spline = brief.route.spline;
  const Progress& progress = setting.progress();
  const double step = Design::step_of(brief);
  const double steps = std::round(spline.length() / step);
  const double pace = step / kCloserLooks;
  const std::vector<Vec3> places = places_along(spline, steps * kCloserLooks);
  const std::vector<Range> limits = near_ground(brief, brief.survey_grid(pace), places, progress);

  std::vector<Range> fixed(places.size());
  for (const std::size_t end : {std::size_t(0), places.size() - 1}) {
    if (!limits[end].empty()) fixed[end] = {limits[end].middle(), limits[end].middle()};
  }
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (line[i].size() > 2) fixed[std::size_t(std::round(spline.station_of(i) / pace))] = {line[i][2], line[i][2]};
  }
  const std::array corridors{
      shapes::Corridor(limits, pace, standard.grade, false), shapes::Corridor(fixed, pace, standard.grade, false),
      shapes::Corridor(
          on_pads(brief, brief.survey_grid(standard.half_width / 2), places_along(spline, steps), progress), step,
          standard.grade, false)};

  std::vector<Snag> snags;
  double last = -HUGE_VAL;  // The station of the last snag.
  for (std::size_t i = 0; i < places.size(); ++i) {
    if (limits[i].empty()) continue;
    const double station = double(i) * pace;
    double height = limits[i].middle();
    for (const shapes::Corridor& corridor : corridors) height = corridor.confine(height, station);
    const double depth = kSurveyed * standard.deepest + std::max(limits[i].low - height, height - limits[i].high);
    if (depth <= standard.deepest) continue;
    if (station - last > standard.radius) snags.emplace_back();
    if (depth <= snags.back().depth) continue;
    snags.back() = {datum.place(places[i]), depth};
    last = station;
  }
  return snags;
}

}  // namespace esker::roads
