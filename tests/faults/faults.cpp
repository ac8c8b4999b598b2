// Preloaded into the program, to make it fail at a chosen moment. The rename numbered FAULT_AT, from 1, is preceded by
// the signal FAULT_SIGNAL, or without one fails for lack of space. A link that puts a file in place counts as a rename.
// With FAULT_SYNC, every fsync fails.
#include <dlfcn.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>

namespace {

long setting(const char* name) {
  const char* text = std::getenv(name);
  return text != nullptr ? std::strtol(text, nullptr, 10) : 0;
}

int no_space() {
  errno = ENOSPC;
  return -1;
}

bool fails_now() {
  static std::atomic<long> count;
  if (++count != setting("FAULT_AT")) return false;
  if (setting("FAULT_SIGNAL") == 0) return true;
  std::raise(int(setting("FAULT_SIGNAL")));
  return false;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" [[gnu::visibility("default")]] int rename(const char* from, const char* to) noexcept {
  if (fails_now()) return no_space();
  return reinterpret_cast<decltype(&rename)>(dlsym(RTLD_NEXT, "rename"))(from, to);
}

extern "C" [[gnu::visibility("default")]] int linkat(int from_folder, const char* from, int to_folder, const char* to,
                                                     int flags) noexcept {
  if (std::strstr(to, "/.esker-") == nullptr && fails_now()) return no_space();
  return reinterpret_cast<decltype(&linkat)>(dlsym(RTLD_NEXT, "linkat"))(from_folder, from, to_folder, to, flags);
}

extern "C" [[gnu::visibility("default")]] int fsync(int /*descriptor*/) {
  return setting("FAULT_SYNC") != 0 ? no_space() : 0;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
