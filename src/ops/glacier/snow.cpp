#include "ops/glacier/snow.h"

#include "core/maths.h"
#include "ops/climate/weather.h"

namespace esker::ops::glacial {

Snowfields::Snowfields(const Region& region, int level, const Window& window, const Progress& progress)
    : fixed_line_(region.snow_line) {
  constexpr double kRange = 6000;
  constexpr int kBlurs = 6;
  constexpr float kWarmth = 2;  // Today's yearly mean in °C, where the ice age had its snow line.
  const int coarse = std::clamp(region.study_level - 3, 0, level);
  const auto steps = Index(std::clamp(kRange / region.cell(coarse).x, 1.0, 32.0));
  summits_.cover(window, level - coarse, steps + kBlurs + 2);
  Plane highest = region.ground(coarse, summits_.window, progress);
  for (Index step = 0; step < steps; ++step) highest = erosion::dilated(highest);
  summits_.values = erosion::blurred(highest, kBlurs);
  if (!region.climate) return;

  const int coarsest = std::clamp(region.study_level - 7, 0, level);
  lines_.cover(window, level - coarsest, 3);
  const Plane heights = region.read(region.climate->ground, coarsest, lines_.window, progress);
  Plane lines = region.read(region.climate->temperature, coarsest, lines_.window, progress);
  const float sea = region.rivers->sea();
  for (Cell i = 0; i < lines.size(); ++i) {
    lines[i] = (greater(heights[i], sea) + (lines[i] - kWarmth) / climate::kLapseRate) / region.scale;
  }
  lines_.values = erosion::blurred(lines);
}

void Snowfields::Overview::cover(const Window& fine, int halvings, Index halo) {
  ratio = double(Index(1) << halvings);
  window =
      Window{fine.column >> halvings, fine.row >> halvings, (fine.width >> halvings) + 2, (fine.height >> halvings) + 2}
          .grown({halo, halo});
}

float Snowfields::Overview::at(Vec2 place) const {
  const double x = place.x / ratio - double(window.column);
  const double y = place.y / ratio - double(window.row);
  const float* corner = values.data() + Index(y) * window.width + Index(x);
  const auto across = [share = float(x - std::floor(x))](const float* pair) {
    return maths::lerp(pair[0], pair[1], share);
  };
  return maths::lerp(across(corner), across(corner + window.width), float(y - std::floor(y)));
}

}  // namespace esker::ops::glacial
