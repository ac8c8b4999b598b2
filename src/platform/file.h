// An open file, read and written at offsets.
#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <string>

#include "core/error.h"
#include "core/geometry.h"

namespace esker {

class File {
 public:
  File() = default;
  // Takes over `descriptor`. `name` is for messages.
  File(int descriptor, std::filesystem::path name) : descriptor_(descriptor), name_(std::move(name)) {}
  File(File&& other) noexcept;
  File& operator=(File&& other) noexcept;
  ~File();

  // A regular file, to read.
  static File open(const std::filesystem::path& path);
  // An empty file with no name, in the temporary folder.
  static File temporary();

  int descriptor() const { return descriptor_; }
  const std::filesystem::path& name() const { return name_; }
  Index size() const;

  // Both move every byte or throw, and are safe from many threads.
  void read(Index offset, std::span<std::byte> bytes) const;
  void write(Index offset, std::span<const std::byte> bytes) const;

  // Reports what a network file system held back.
  void close();

 private:
  int descriptor_ = -1;
  std::filesystem::path name_;
};

inline InputError unreadable(const std::filesystem::path& path, const std::string& why, const std::string& hint = "") {
  return InputError("cannot read " + path.string() + ": " + why, hint);
}

// Throws for a write that failed with `errno` equal to `number`: an InputError if the path is at fault.
[[noreturn]] void throw_unwritable(const std::filesystem::path& path, int number);

}  // namespace esker
