// Runs one target on its cases, with no fuzzer. Those named refused-* must get an InputError, and the rest must not.
#include <algorithm>
#include <cstdio>

#include "target.h"

int main(int count, char** arguments) try {
  using namespace esker::fuzz;
  require(count == 2, "the one argument is a folder of cases, named after its target");
  const std::filesystem::path folder = arguments[1];
  const auto* target = std::ranges::find(kTargets, folder.filename().string(), &Target::name);
  require(target != kTargets.end() && !is_empty(folder), "there is such a target, and it has cases");
  int wrong = 0;
  for (const std::filesystem::path& file : std::filesystem::directory_iterator(folder)) {
    std::fprintf(stderr, "%s\n", file.c_str());
    const bool taken = run(*target, read_file(file));
    if (taken != file.filename().string().starts_with("refused-")) continue;
    std::fprintf(stderr, "  was wrongly %s\n", taken ? "taken" : "refused");
    ++wrong;
  }
  return wrong == 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "  threw what is no InputError: %s\n", error.what());
  return 1;
}
