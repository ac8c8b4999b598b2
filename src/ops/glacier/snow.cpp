#include "ops/glacier/snow.h"

#include "core/maths.h"
#include "ops/climate/weather.h"

namespace esker::ops::glacial {

Snowfields::Snowfields(const Region& region, int level, const Window& window, const Progress& progress)
    : fixed_line_(region.snow_line) {
  constexpr double kRange = 6000;
  constexpr int kBlurs = 6;
  constexpr float kWarmth = 2;  // Today's yearly mean in °C, where the ice age had its snow line.
  const int coarse = std::min(std::max(region.study_level - 3, 0), level);
  const Index ratio = Index(1) << (level - coarse);
  const auto steps = Index(std::clamp(kRange / region.cell(coarse).x, 1.0, 32.0));
  const Index halo = steps + kBlurs + 2;
  ratio_ = double(ratio);
  window_ = Window{floor_div(window.column, ratio), floor_div(window.row, ratio), window.width / ratio + 2,
                   window.height / ratio + 2}
                .grown({halo, halo});
  summits_ = region.ground(coarse, window_, progress);
  for (Index step = 0; step < steps; ++step) summits_ = erosion::dilated(summits_);
  summits_ = erosion::blurred(summits_, kBlurs);
  if (!region.climate) return;
  const Plane heights = region.read(region.climate->ground, coarse, window_, progress);
  lines_ = region.read(region.climate->temperature, coarse, window_, progress);
  const float sea = region.rivers->sea();
  for (Cell i = 0; i < lines_.size(); ++i) {
    lines_[i] = (greater(heights[i], sea) + (lines_[i] - kWarmth) / climate::kLapseRate) / region.scale;
  }
  lines_ = erosion::blurred(lines_, kBlurs);
}

float Snowfields::at(const Plane& plane, Vec2 place) const {
  const double x = place.x / ratio_ - double(window_.column);
  const double y = place.y / ratio_ - double(window_.row);
  const float* corner = plane.data() + Index(y) * window_.width + Index(x);
  const auto across = [share = float(x - std::floor(x))](const float* pair) {
    return maths::lerp(pair[0], pair[1], share);
  };
  return maths::lerp(across(corner), across(corner + window_.width), float(y - std::floor(y)));
}

}  // namespace esker::ops::glacial
