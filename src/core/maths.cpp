#include "core/maths.h"

namespace esker::maths {
namespace {

// 1 + s/3 + s^2/5 + ..., which times x is atanh x for s = x^2, and atan x for s = -x^2. For |s| < 0.04.
double odd_series(double s) {
  double sum = 0;
  for (int n = 21; n >= 1; n -= 2) sum = sum * s + 1.0 / n;
  return sum;
}

}  // namespace

Vec2 direction(double turns) {
  const double quarters = std::round(turns * 4);
  const double x = (turns * 4 - quarters) * (kPi / 2);
  double cosine = 1;
  double sine = 1;
  for (int n = 16; n >= 2; n -= 2) {  // Taylor series, for |x| <= pi/4.
    cosine = 1 - cosine * (x * x) * (1.0 / (n * (n - 1)));
    sine = 1 - sine * (x * x) * (1.0 / (n * (n + 1)));
  }
  sine *= x;
  const double quadrant = quarters - 4 * std::floor(quarters / 4);
  if (quadrant == 0) return {cosine, sine};
  if (quadrant == 1) return {-sine, cosine};
  if (quadrant == 2) return {-cosine, -sine};
  return {sine, -cosine};
}

double atan2(double y, double x) {
  if (x == 0 && y == 0) return 0;
  const bool steep = std::abs(y) > std::abs(x);
  double tangent = std::abs(steep ? x / y : y / x);
  for (int halving = 0; halving < 2; ++halving) tangent /= 1 + std::sqrt(1 + tangent * tangent);
  double angle = 4 * tangent * odd_series(-tangent * tangent);
  if (steep) angle = kPi / 2 - angle;
  if (x < 0) angle = kPi - angle;
  return y < 0 ? -angle : angle;
}

double exp(double x) {
  if (std::isnan(x)) return x;
  x = std::clamp(x, -800.0, 800.0);
  constexpr double kLn2High = 0x1.62e42fee00000p-1;  // Few enough bits that its multiples are exact.
  constexpr double kLn2Low = 0x1.a39ef35793c76p-33;
  const double doublings = std::round(x / std::numbers::ln2);
  const double rest = (x - doublings * kLn2High) - doublings * kLn2Low;
  double sum = 1;
  for (int n = 13; n >= 1; --n) sum = 1 + sum * rest * (1.0 / n);
  return std::ldexp(sum, int(doublings));
}

double log(double x) {
  int doublings = 0;
  double mantissa = std::frexp(x, &doublings);
  if (mantissa < std::numbers::sqrt2 / 2) {
    mantissa *= 2;
    --doublings;
  }
  const double ratio = (mantissa - 1) / (mantissa + 1);
  return doublings * std::numbers::ln2 + 2 * ratio * odd_series(ratio * ratio);
}

double pow(double base, double exponent) {
  if (base == 0) return exponent == 0 ? 1 : 0;
  return exp(exponent * log(base));
}

double tanh(double x) {
  if (std::abs(x) < 1e-3) return x * (1 - x * x * (1.0 / 3 - x * x * (2.0 / 15)));
  const double decay = exp(-2 * std::abs(x));
  return std::copysign((1 - decay) / (1 + decay), x);
}

}  // namespace esker::maths
