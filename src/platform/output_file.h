// An output that appears whole or not at all.
#pragma once

#include <functional>
#include <utility>
#include <vector>

#include "platform/file.h"

namespace esker {

// Bytes go to a draft in the target's folder, which `commit` renames into place. Where the file system allows, the
// draft has no name until then, so that even a killed process leaves nothing behind.
class OutputFile {
 public:
  // Throws InputError if `path` cannot be written. A symbolic link is followed, and stays.
  explicit OutputFile(const std::filesystem::path& path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  const std::filesystem::path& path() const { return path_; }
  // Opens the draft, for a library that wants a path to write to.
  std::filesystem::path draft_path() const;

  void append(std::span<const std::byte> bytes);
  // Over earlier bytes, or past the end, which is where `append` then goes on.
  void write(Index offset, std::span<const std::byte> bytes);

  // It also deletes what a GIS derived from an earlier raster of this name.
  void commit();
  // Finishes both before it renames either, and keeps another process's pair from coming between them.
  void commit_with(OutputFile& companion);

 private:
  void finish();

  std::filesystem::path path_;
  std::filesystem::path target_;      // Absolute, and past any links.
  std::filesystem::path draft_name_;  // Empty while the draft has none.
  File draft_;
  Index size_ = 0;
};

// While it lives, the files that this thread commits or removes wait, so that a failure leaves all as they were.
class OutputBatch {
 public:
  OutputBatch() = default;
  OutputBatch(const OutputBatch&) = delete;
  OutputBatch& operator=(const OutputBatch&) = delete;
  ~OutputBatch();

  void commit();

  static bool is_open() { return current_ != nullptr; }
  // Takes `step` now if there is no batch. `drafts` are the files that it renames, which a batch takes over.
  static void take(std::function<void()> step, std::initializer_list<std::filesystem::path> drafts = {});

 private:
  std::vector<std::function<void()>> steps_;
  std::vector<std::filesystem::path> drafts_;
  static inline thread_local OutputBatch* current_ = nullptr;
  OutputBatch* outer_ = std::exchange(current_, this);
};

void write_file(const std::filesystem::path& path, std::string_view bytes);

// Deletes a file that no longer belongs, and what a GIS derived from it, unless it is an input.
void remove_output(const std::filesystem::path& path);

// Where `path` leads if it is a symbolic link, even to a file yet to be made.
std::filesystem::path past_links(std::filesystem::path path);

}  // namespace esker
