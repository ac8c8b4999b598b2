// Preloaded into the program, to make it fail at a chosen moment. The rename numbered FAULT_AT, from 1, is preceded by
// the signal FAULT_SIGNAL, or without one fails for lack of space. With FAULT_SYNC, so does every fsync.
#include <dlfcn.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>

namespace {

long setting(const char* name) {
  const char* text = std::getenv(name);
  return text != nullptr ? std::strtol(text, nullptr, 10) : 0;
}

int no_space() {
  errno = ENOSPC;
  return -1;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" [[gnu::visibility("default")]] int rename(const char* from, const char* to) noexcept {
  static std::atomic<long> count;
  if (++count == setting("FAULT_AT")) {
    if (setting("FAULT_SIGNAL") == 0) return no_space();
    std::raise(int(setting("FAULT_SIGNAL")));
  }
  return reinterpret_cast<decltype(&rename)>(dlsym(RTLD_NEXT, "rename"))(from, to);
}

extern "C" [[gnu::visibility("default")]] int fsync(int /*descriptor*/) {
  return setting("FAULT_SYNC") != 0 ? no_space() : 0;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
