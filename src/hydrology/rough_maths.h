// Powers for erosion's laws: good to about 1e-4, the same on every system, and simple enough to run on SIMD lanes.
#pragma once

#include <bit>
#include <cstdint>

namespace esker::hydrology {

// For normal x > 0.
inline float rough_log2(float x) {
  constexpr std::int32_t kRootHalf = 0x3F3504F3;
  const std::int32_t exponent = (std::bit_cast<std::int32_t>(x) - kRootHalf) >> 23;
  const auto mantissa = std::bit_cast<float>(std::bit_cast<std::int32_t>(x) - exponent * (1 << 23));
  const float ratio = (mantissa - 1) / (mantissa + 1);
  return float(exponent) + ratio * (2.88539F + 0.97882F * ratio * ratio);
}

// For |x| < 126.
inline float rough_exp2(float x) {
  const auto biased = std::int32_t(x + 127.5F);
  const float rest = x - float(biased - 127);
  const float series = 1 + rest * (0.693147F + rest * (0.240227F + rest * (0.055504F + rest * 0.009618F)));
  return series * std::bit_cast<float>(biased << 23);
}

}  // namespace esker::hydrology
