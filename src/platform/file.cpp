#include "platform/file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>
#include <utility>

namespace esker {

namespace fs = std::filesystem;

File::File(File&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)), name_(std::move(other.name_)) {}

File& File::operator=(File&& other) noexcept {
  std::swap(descriptor_, other.descriptor_);
  std::swap(name_, other.name_);
  return *this;
}

File::~File() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

File File::open(const fs::path& path) {
  // Without O_NONBLOCK, opening a pipe waits for a writer.
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor < 0) throw unreadable(path, std::generic_category().message(errno));
  File file(descriptor, path);
  struct stat status {};
  fstat(descriptor, &status);
  if (!S_ISREG(status.st_mode)) throw unreadable(path, S_ISDIR(status.st_mode) ? "it is a folder" : "it is not a file");
  return file;
}

File File::temporary() {
  std::error_code error;
  std::string name = fs::temp_directory_path(error) / "esker-XXXXXX";
  const int descriptor = error ? -1 : mkostemp(name.data(), O_CLOEXEC);
  if (descriptor < 0) throw SystemError("cannot make a temporary file", "set TMPDIR to a folder that can be written");
  unlink(name.c_str());
  return {descriptor, name};
}

Index File::size() const {
  struct stat status {};
  fstat(descriptor_, &status);
  return status.st_size;
}

void File::read(Index offset, std::span<std::byte> bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = pread(descriptor_, bytes.data(), bytes.size(), offset);
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) throw SystemError(unreadable(name_, std::generic_category().message(errno)).cause());
    if (count == 0) throw unreadable(name_, "it is cut off");
    bytes = bytes.subspan(count);
    offset += count;
  }
}

void File::write(Index offset, std::span<const std::byte> bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = pwrite(descriptor_, bytes.data(), bytes.size(), offset);
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) throw_unwritable(name_, errno);
    bytes = bytes.subspan(count);
    offset += count;
  }
}

void File::close() {
  if (::close(std::exchange(descriptor_, -1)) != 0 && errno != EINTR) throw_unwritable(name_, errno);
}

void throw_unwritable(const fs::path& path, int number) {
  const std::string start = "cannot write " + path.string() + ": ";
  const std::string cause = start + std::generic_category().message(number);
  switch (number) {
    case ENOENT: throw InputError(start + "its folder does not exist, or takes no files");
    case EACCES:
    case EISDIR:
    case ELOOP:
    case ENAMETOOLONG:
    case ENOTDIR:
    case EPERM:
    case EROFS: throw InputError(cause);
    default: throw SystemError(cause);
  }
}

}  // namespace esker
