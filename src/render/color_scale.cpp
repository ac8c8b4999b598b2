#include "render/color_scale.h"

#include <array>

#include "core/rows.h"

namespace esker {
namespace {

// All stay well short of black and white, which leaves room for the shading.
constexpr std::array<std::uint32_t, 9> kLand = {0x68906c, 0x7d9f72, 0x97ac7b, 0xb0b586, 0xc1b78e,
                                                0xbda887, 0xb39d89, 0xc0b6ad, 0xe2e1e0};
constexpr std::array<std::uint32_t, 5> kDeepToShallow = {0x2f5a8a, 0x3f72a3, 0x588fba, 0x7aadcd, 0xa9d2de};
constexpr std::array<std::uint32_t, 7> kField = {0x524a8c, 0x486ba5, 0x3c8ba6, 0x42a79b, 0x72bf83, 0xb4cf68, 0xf0dd66};

Range with_some_span(Range range) {
  if (range.empty()) return {0, 1};
  if (range.span() > 0) return range;
  return {range.low, range.low + std::max(1.0, std::abs(range.low) / 1000)};
}

// Where `value` lies from `low` to `high`; a step if there is nothing between them.
double share_of(double value, double low, double high) {
  return high > low ? (value - low) / (high - low) : double(value > low);
}

// The low end of a logarithmic scale, for values that are mostly above zero, and mostly tiny beside the highest.
std::optional<double> logarithmic_floor(ConstView values, const Statistics& statistics) {
  constexpr double kSkew = 200;    // The highest value over the median.
  constexpr double kWidest = 1e8;  // The highest over the floor.
  const Range range = statistics.range;
  if (range.empty() || range.low < 0 || !std::isfinite(range.high)) return {};
  const Index step = ceil_div(std::max(values.width(), values.height()), 256);
  std::vector<float> sorted;
  for (Index r = 0; r < values.height(); r += step) {
    for (Index c = 0; c < values.width(); c += step) {
      if (!std::isnan(values(c, r))) sorted.push_back(values(c, r));
    }
  }
  if (sorted.empty()) return {};
  std::ranges::sort(sorted);
  const double median = sorted[sorted.size() / 2];
  if (median * kWidest <= range.high || median * kSkew > range.high) return {};
  // The lowest twentieth is left out, as a few values near zero would take most of the decades.
  const auto positive = std::ranges::upper_bound(sorted, 0.0F);
  return std::max<double>(positive[(sorted.end() - positive) / 20], range.high / kWidest);
}

}  // namespace

Ramp::Ramp(std::span<const std::uint32_t> stops) {
  for (const std::uint32_t stop : stops) stops_.push_back(to_linear(rgb(stop)));
}

Color Ramp::operator()(double share) const {
  const double place = (share > 0 ? std::min(share, 1.0) : 0) * double(stops_.size() - 1);
  const std::size_t first = std::min(std::size_t(place), stops_.size() - 2);
  return mix(stops_[first], stops_[first + 1], float(place - double(first)));
}

ColorScale::ColorScale(Range range, Ramp land, std::optional<double> sea_level)
    : range_(with_some_span(range)), land_(std::move(land)), water_(kDeepToShallow), sea_level_(sea_level) {}

ColorScale ColorScale::for_heights(Range range, std::optional<double> sea_level) {
  return {range, Ramp(kLand), sea_level};
}

ColorScale ColorScale::for_field(Range range) { return {range, Ramp(kField), std::nullopt}; }

ColorScale ColorScale::for_field(ConstView values, std::optional<Range> range) {
  if (range) return for_field(*range);
  const Statistics statistics = statistics_of(values);
  const std::optional<double> floor = logarithmic_floor(values, statistics);
  ColorScale scale = for_field({floor.value_or(statistics.range.low), statistics.range.high});
  scale.logarithmic_ = floor.has_value();
  return scale;
}

double ColorScale::value_at(double share) const {
  return logarithmic_ ? range_.low * std::pow(range_.high / range_.low, share) : range_.low + range_.span() * share;
}

double ColorScale::share_at(double value) const {
  if (!logarithmic_) return share_of(value, range_.low, range_.high);
  return std::log(std::max(value, range_.low) / range_.low) / std::log(range_.high / range_.low);
}

Color ColorScale::land(double value) const {
  if (logarithmic_) return land_(share_at(value));
  const double shore = std::max(range_.low, sea_level_.value_or(range_.low));
  return land_(share_of(value, shore, range_.high));
}

Color ColorScale::water(double value) const {
  const double shore = std::min(range_.high, sea_level_.value_or(range_.high));
  return water_(share_of(value, range_.low, shore));
}

Color inland_water_color(double depth) {
  constexpr double kHalfDark = 15;     // Metres.
  constexpr double kShallowest = 0.5;  // The sea's palest blues would lose a thin river against the land.
  static const Ramp ramp(kDeepToShallow);
  return ramp(kShallowest * kHalfDark / (kHalfDark + depth));
}

}  // namespace esker
