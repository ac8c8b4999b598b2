#include "core/simd.h"

#include <fmt/core.h>
#include <hwy/targets.h>

#include <algorithm>
#include <array>

#include "core/error.h"
#include "core/text.h"

namespace esker {
namespace {

struct Target {
  std::string_view name;
  std::int64_t bits;
  int rank;
};

constexpr std::array<Target, 5> kTargets{{{"scalar", HWY_SCALAR | HWY_EMU128, 0},
                                          {"sse4", HWY_SSE4, 1},
                                          {"neon", HWY_NEON, 1},
                                          {"avx2", HWY_AVX2, 2},
                                          {"avx512", HWY_AVX3, 3}}};

std::int64_t runnable() {
  static const std::int64_t bits = hwy::SupportedTargets() & HWY_TARGETS;
  return bits;
}

std::int64_t allowed = ~std::int64_t(0);

}  // namespace

std::vector<std::string> available_simd() {
  std::vector<std::string> names;
  for (const Target& target : kTargets) {
    if ((target.bits & runnable()) != 0) names.emplace_back(target.name);
  }
  return names;
}

void cap_simd(std::string_view name) {
  const auto* const cap = std::ranges::find(kTargets, lowercase(name.empty() ? "avx512" : name), &Target::name);
  if (cap == kTargets.end()) {
    throw InputError(fmt::format("ESKER_SIMD names no instruction set: \"{}\"", name),
                     suggest(name, {"scalar", "sse4", "avx2", "avx512", "neon"}));
  }
  allowed = 0;
  for (const Target& target : kTargets) {
    if (target.rank <= cap->rank) allowed |= target.bits;
  }
  hwy::GetChosenTarget().Update(runnable() & allowed);
}

std::string current_simd() {
  std::string_view widest;
  for (const Target& target : kTargets) {
    if ((target.bits & runnable() & allowed) != 0) widest = target.name;
  }
  return std::string(widest);
}

}  // namespace esker
