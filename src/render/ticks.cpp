#include "render/ticks.h"

#include <fmt/format.h>

namespace esker {
namespace {

constexpr double kSlack = 1e-9;  // Relative: 0.3 is a multiple of 0.1, whichever way it rounds.

int exponent_of(double value) { return int(std::floor(std::log10(value) + kSlack)); }

}  // namespace

double round_down(double value) {
  const double power = std::pow(10.0, exponent_of(value));
  const double leading = value / power * (1 + kSlack);
  return power * (leading >= 5 ? 5 : leading >= 2 ? 2 : 1);
}

double round_up(double value) {
  const double below = round_down(value);
  return below >= value * (1 - kSlack) ? below : round_down(below * 2.5);
}

std::vector<Tick> round_ticks(Range range, int most_steps) {
  const double least_step = range.span() / most_steps;
  if (!std::isnormal(least_step) || least_step < 0) return {};
  const double step = round_up(least_step);
  const double first = std::ceil(range.low / step - kSlack);
  const double last = std::floor(range.high / step + kSlack);
  std::vector<Tick> ticks;
  for (int i = 0; i <= most_steps && first + i <= last; ++i) {
    const double value = (first + i) * step;
    ticks.push_back({value, number_label(value, step)});
  }
  return ticks;
}

std::string number_label(double value, double step) {
  constexpr int kMostDigits = 9;  // Either side of the point; past that, exponents are shorter.
  if (!std::isnormal(step)) return fmt::format("{:g}", value);
  const int decimals = -exponent_of(step);
  const double size = std::abs(value) < step / 2 ? 0 : std::abs(value);
  const int whole_digits = size > 0 ? exponent_of(size) + 1 : 1;
  const std::string digits = decimals > kMostDigits || whole_digits > kMostDigits
                                 ? fmt::format("{:.{}g}", size, std::clamp(whole_digits + decimals, 1, 17))
                                 : fmt::format("{:.{}f}", size, std::max(decimals, 0));
  return value < 0 && size > 0 ? "−" + digits : digits;
}

std::string length_label(double metres) {
  const int exponent = exponent_of(metres);
  if (exponent >= 3) return fmt::format("{:g} km", metres / 1000);
  if (exponent >= 0) return fmt::format("{:g} m", metres);
  if (exponent >= -2) return fmt::format("{:g} cm", metres * 100);
  return fmt::format("{:g} mm", metres * 1000);
}

}  // namespace esker
