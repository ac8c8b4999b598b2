#include "platform/file_state.h"

#include <sys/stat.h>
#include <unistd.h>

namespace esker {

std::optional<FileState> state_of(const std::filesystem::path& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  // Wrapping round keeps two times apart, which is all that callers ask.
  const auto nanoseconds = std::uint64_t(status.st_mtim.tv_sec) * 1'000'000'000 + status.st_mtim.tv_nsec;
  return FileState{{status.st_dev, status.st_ino}, status.st_size, Index(nanoseconds)};
}

int duplicate_descriptor(const File& file) { return dup(file.descriptor()); }

}  // namespace esker
