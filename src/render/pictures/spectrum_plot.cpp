#include "render/pictures/spectrum_plot.h"

#include <array>

#include "render/ticks.h"

namespace esker {
namespace {

constexpr double kText = 13;  // Pixels.
constexpr Rgb kGridColor = rgb(0xe2e0da);

std::string power_of_ten(int exponent) {
  constexpr std::array kRaised{"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
  std::string text = exponent < 0 ? "10⁻" : "10";
  for (const char digit : std::to_string(std::abs(exponent))) text += kRaised.at(digit - '0');
  return text;
}

// Both ranges are of powers of ten. Long waves are on the left, as low frequencies are.
struct Axes {
  Box box;
  Range wavelengths;
  Range densities;

  double x(double wavelength) const {
    return box.left + (wavelengths.high - wavelength) / wavelengths.span() * box.width;
  }
  double y(double density) const { return box.top + (densities.high - density) / densities.span() * box.height; }
  Vec2 point(SpectrumBand band) const { return {x(std::log10(band.wavelength)), y(std::log10(band.density))}; }
};

void draw_grid(Canvas& canvas, const Axes& axes) {
  const Box& box = axes.box;
  for (int decade = int(std::floor(axes.wavelengths.low)); decade <= axes.wavelengths.high; ++decade) {
    for (const double leading : {1.0, 2.0, 5.0}) {
      const double x = std::round(axes.x(decade + std::log10(leading)));
      if (x < box.left || x > box.right() || (leading > 1 && box.width < 240 * axes.wavelengths.span())) continue;
      canvas.fill({x, box.top, 1, box.height}, kGridColor);
      canvas.text(TextLine(length_label(leading * std::pow(10.0, decade)), kText), x, box.bottom() + 18, kInk,
                  Align::kCenter);
    }
  }
  const int step = int(std::ceil(axes.densities.span() / 8));
  for (int decade = int(axes.densities.high); decade >= axes.densities.low; decade -= step) {
    const double y = std::round(axes.y(decade));
    canvas.fill({box.left, y, box.width, 1}, kGridColor);
    canvas.text(TextLine(power_of_ten(decade), kText), box.left - 6, y + 5, kInk, Align::kRight);
  }
  canvas.frame(box, 1, kFaintInk);
  canvas.text(TextLine("Wavelength", kText), box.left + box.width / 2, box.bottom() + 38, kFaintInk, Align::kCenter);
}

void draw_curve(Canvas& canvas, const Axes& axes, std::span<const SpectrumBand> bands, Rgb color) {
  constexpr double kPen = 1.8;
  for (std::size_t i = 1; i < bands.size(); ++i) {
    const Vec2 from = axes.point(bands[i - 1]);
    const Vec2 along = axes.point(bands[i]) - from;
    const int dabs = int(std::ceil(length(along) / 0.7));
    for (int dab = 0; dab < dabs; ++dab) {
      const Vec2 at = from + along * (double(dab) / dabs);
      if (at.y <= axes.box.bottom()) canvas.fill({at.x - kPen / 2, at.y - kPen / 2, kPen, kPen}, color);
    }
  }
}

}  // namespace

Rgb curve_color(std::size_t index) {
  // Far apart for colour-blind readers too.
  constexpr std::array<std::uint32_t, 8> kColors{0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7,
                                                 0xe69f00, 0x56b4e9, 0x26292e, 0x8c6d31};
  return rgb(kColors.at(index % kColors.size()));
}

void draw_spectra(Canvas& canvas, const Box& box, std::span<const SpectrumCurve> curves) {
  constexpr double kMostDecades = 16;  // Below that, a float's rounding is all there is.
  constexpr double kKeyRow = 19;
  const double key_width = std::min(260.0, box.width / 3);
  Axes axes{{box.left + 48, box.top + 26, box.width - 48 - key_width, box.height - 70}};
  for (const SpectrumCurve& curve : curves) {
    for (const auto& [wavelength, density] : curve.bands) {
      axes.wavelengths.include({std::log10(wavelength) - 0.05, std::log10(wavelength) + 0.05});
      axes.densities.include({std::floor(std::log10(density)), std::floor(std::log10(density)) + 1});
    }
  }
  const bool any = !axes.densities.empty();
  canvas.text(TextLine(any ? "Power spectral density (m⁴)" : "No spectrum: the ground is level, void or too small", 15,
                       box.width),
              box.left, box.top + 14, kInk);
  if (!any) return;
  axes.densities.low = std::max(axes.densities.low, axes.densities.high - kMostDecades);
  draw_grid(canvas, axes);
  for (std::size_t i = 0; i < curves.size(); ++i) {
    draw_curve(canvas, axes, curves[i].bands, curve_color(i));
    const double baseline = axes.box.top + 12 + kKeyRow * double(i);
    if (baseline > box.bottom()) continue;
    canvas.fill({axes.box.right() + 16, baseline - 6, 18, 3}, curve_color(i));
    const std::string label = curves[i].label + (curves[i].bands.empty() ? " (none)" : "");
    canvas.text(TextLine(label, kText, key_width - 40), axes.box.right() + 40, baseline, kInk);
  }
}

}  // namespace esker
