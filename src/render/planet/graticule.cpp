#include "render/planet/graticule.h"

#include "render/legend.h"

namespace esker::planet {
namespace {

// Pixels at a zoom of 1.
constexpr double kTextSize = 12;
constexpr double kTickLength = 4;
constexpr double kMeridianPitch = 80;  // The least between lines.
constexpr double kParallelPitch = 60;

// A step that divides a right angle, or a round fraction of a degree.
double step_above(double least) {
  if (least <= 10) return round_up(least);
  for (const double step : {15, 30, 45}) {
    if (step >= least) return step;
  }
  return 90;
}

// `sides` are the letters for angles below and above zero.
std::vector<Tick> ticks_along(double first, double span, double pixels, double pitch, std::string_view sides) {
  const double step = step_above(span * pitch / pixels);
  const double slack = 0.51 * span / pixels / step;  // The edges were rounded to a pixel.
  std::vector<Tick> ticks;
  for (auto i = Index(std::ceil(first / step - slack)); double(i) <= (first + span) / step + slack; ++i) {
    const double angle = std::remainder(double(i) * step, 360);
    std::string label = number_label(std::abs(angle), step) + "°";
    if (std::abs(std::remainder(angle, 180)) > step / 2) label += sides[angle > 0 ? 1 : 0];
    ticks.push_back({double(i) * step, label});
  }
  return ticks;
}

}  // namespace

Graticule::Graticule(const Extent& degrees, Index width, Index height, double zoom)
    : degrees_(degrees),
      zoom_(zoom),
      meridians_(ticks_along(degrees.origin.x, degrees.size.x, double(width), kMeridianPitch * zoom, "WE")),
      parallels_(ticks_along(degrees.origin.y, degrees.size.y, double(height), kParallelPitch * zoom, "SN")) {}

Vec2 Graticule::gutters() const {
  double widest = 0;
  for (const Tick& tick : parallels_) widest = std::max(widest, TextLine(tick.label, kTextSize * zoom_).width());
  return {std::round(widest), std::round((kTextSize + 2 * kTickLength) * zoom_)};
}

void Graticule::draw(Canvas& canvas, const Box& land) const {
  const double line = line_thickness(zoom_);
  const double hair = 0.22 * line;  // A box this thin comes out as a faint line.
  const double size = kTextSize * zoom_;
  const double tick_length = std::round(kTickLength * zoom_);
  for (const auto& [longitude, label] : meridians_) {
    const double x = std::round(land.left + (longitude - degrees_.origin.x) / degrees_.size.x * land.width - line / 2);
    canvas.fill({x, land.top, hair, land.height}, kInk);
    canvas.fill({x, land.bottom(), line, tick_length}, kFaintInk);
    const TextLine text(label, size);
    const double middle = std::min(x, land.right() + 1.5 * size - text.width() / 2);  // Within the sheet's margin.
    canvas.text(text, middle, land.bottom() + tick_length + 1.1 * size, kFaintInk, Align::kCenter);
  }
  for (const auto& [latitude, label] : parallels_) {
    const double y =
        std::round(land.bottom() - (latitude - degrees_.origin.y) / degrees_.size.y * land.height - line / 2);
    canvas.fill({land.left, y, land.width, hair}, kInk);
    canvas.fill({land.left - tick_length, y, tick_length, line}, kFaintInk);
    canvas.text(TextLine(label, size), land.left - 2 * tick_length, y + 0.4 * size, kFaintInk, Align::kRight);
  }
}

}  // namespace esker::planet
