// What the file system says of a file, and the C library's handle to one.
#pragma once

#include <optional>

#include "platform/file.h"

namespace esker {

struct FileState {
  std::pair<std::uint64_t, std::uint64_t> identity;  // It differs for another file that takes the same name.
  Index size = 0;
  Index modified = 0;  // Nanoseconds.
};

// None unless `path` leads to a regular file.
std::optional<FileState> state_of(const std::filesystem::path& path);

// A second descriptor of the file, for a library that closes what it is given.
int duplicate_descriptor(const File& file);

}  // namespace esker
