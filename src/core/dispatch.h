// Calls a kernel on the instruction set that core/simd.h has chosen. It stands in for Highway's own dispatch, whose
// library spends milliseconds calibrating a timer in every program that loads it. Include it before Highway's headers.
#pragma once

#include <hwy/base.h>

#include <array>
#include <cstddef>
#include <cstdlib>

// Highway's assertions would call that library.
#undef HWY_ABORT
#define HWY_ABORT(...) std::abort()

namespace esker {

// An index into the list in ESKER_DISPATCH.
std::size_t chosen_simd();

}  // namespace esker

// The function `kernel` of the chosen HWY_NAMESPACE, for use in the namespace that holds those.
#define ESKER_DISPATCH(kernel)                                                                                \
  (std::array<decltype(HWY_CHOOSE_FALLBACK(kernel)), 5>{HWY_CHOOSE_FALLBACK(kernel), HWY_CHOOSE_SSE4(kernel), \
                                                        HWY_CHOOSE_NEON(kernel), HWY_CHOOSE_AVX2(kernel),     \
                                                        HWY_CHOOSE_AVX3(kernel)}[::esker::chosen_simd()])
