// Which instruction set the kernels run on. All give the same bits.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace esker {

// Those that this CPU can run, narrowest first, from: scalar, sse4, avx2, avx512, neon.
std::vector<std::string> available_simd();

// Uses nothing wider than `name` from now on; an empty name lifts the cap. Not while kernels are running.
void cap_simd(std::string_view name);

std::string current_simd();

}  // namespace esker
