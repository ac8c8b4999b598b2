// What keeps an output from harming a build's inputs, another build's files, or the pair that it replaces.
#pragma once

#include <vector>

#include "platform/file.h"

namespace esker {

// While it lives, no output of this process may replace one of `inputs`, or go into a folder among them.
class ProtectedInputs {
 public:
  explicit ProtectedInputs(const std::vector<std::filesystem::path>& inputs);
  ProtectedInputs(const ProtectedInputs&) = delete;
  ProtectedInputs& operator=(const ProtectedInputs&) = delete;
  ~ProtectedInputs();
};

bool is_protected(const std::filesystem::path& output);
// Throws InputError if it is.
void refuse_protected(const std::filesystem::path& output);

// A hold on a name in a folder. It is no file, and ends with its process.
class NameLock {
 public:
  // Throws InputError if another has it. `shown` is what the user is writing. Holds nothing if there is no such folder.
  NameLock(const std::filesystem::path& name, const std::filesystem::path& shown);
  NameLock(const NameLock&) = delete;
  NameLock& operator=(const NameLock&) = delete;
  ~NameLock();

 private:
  File folder_;
};

// Renames two finished drafts over a file and its companion, so that the old one of either is never beside the new one
// of the other. A kill may leave the companion under a hidden name, from which `hold_pair` brings it back.
struct Replacement {
  std::filesystem::path draft;
  std::filesystem::path target;  // Absolute, and past any links.
};
void replace_pair(const Replacement& file, const Replacement& companion);
// For drafts that have no name, which a kill cannot then leave behind. Does nothing if either target exists.
bool link_new_pair(const Replacement& file, const Replacement& companion);

// For a reader, before it opens `heightmap`. While the result lives, no build replaces it or its sidecar.
File hold_pair(const std::filesystem::path& heightmap);
// Only puts back a sidecar or .prj that a kill left under a hidden name, if it can.
void recover_pair(const std::filesystem::path& heightmap);

}  // namespace esker
