#include "render/canvas.h"

namespace esker {

void Canvas::fill(const Box& box, Rgb color) {
  const auto cover = [](Index pixel, double from, double to) {
    return float(std::min(double(pixel + 1), to) - std::max(double(pixel), from));
  };
  const double right = std::min(box.right(), double(image_.width));
  const double bottom = std::min(box.bottom(), double(image_.height));
  for (auto y = Index(std::max(box.top, 0.0)); double(y) < bottom; ++y) {
    for (auto x = Index(std::max(box.left, 0.0)); double(x) < right; ++x) {
      blend(x, y, color, cover(x, box.left, right) * cover(y, box.top, bottom));
    }
  }
}

void Canvas::frame(const Box& box, double thickness, Rgb color) {
  for (const double top : {box.top - thickness, box.bottom()}) {
    fill({box.left - thickness, top, box.width + 2 * thickness, thickness}, color);
  }
  for (const double left : {box.left - thickness, box.right()}) fill({left, box.top, thickness, box.height}, color);
}

void Canvas::text(const TextLine& line, double x, double baseline, Rgb color, Align align) {
  const double before = align == Align::kLeft ? 0 : align == Align::kCenter ? line.width() / 2 : line.width();
  line.rasterize(x - before, std::llround(baseline), [&](Index column, Index row, float cover) {
    // Dark letters mixed in linear light look thin; this gives them back their weight.
    blend(column, row, color, cover * (2 - cover));
  });
}

void Canvas::blend(Index x, Index y, Rgb color, float cover) {
  if (x < 0 || y < 0 || x >= image_.width || y >= image_.height) return;
  Rgb& pixel = image_(x, y);
  pixel = cover >= 1 ? color : to_srgb(mix(to_linear(pixel), to_linear(color), cover));
}

}  // namespace esker
