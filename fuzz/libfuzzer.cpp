// libFuzzer's way in. $ESKER_FUZZ_TARGET names the target.
#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "target.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using namespace esker::fuzz;
  static const char* const name = std::getenv("ESKER_FUZZ_TARGET");
  static const auto* const target = std::ranges::find(kTargets, name != nullptr ? name : "", &Target::name);
  require(target != kTargets.end(), "ESKER_FUZZ_TARGET names a target");
  run(*target, {reinterpret_cast<const char*>(bytes), size});
  return 0;
}
