// Numbered files that appear together or not at all: the frames of a loop, or a mesh and its coarser levels.
#pragma once

#include <optional>

#include "platform/output_file.h"
#include "targets/journal.h"

namespace esker {

// While it lives, what this thread writes waits as drafts. A journal lists the series, so that a shorter one can delete
// the rest.
class Series {
 public:
  using Name = std::function<std::filesystem::path(Index number)>;

  // Of the files numbered from `first`, up to but without `end`. Throws InputError if one is a user's own.
  Series(Name name, Index first, Index end);

  // Whether a series of these names is on record.
  static bool is_recorded(const Name& name);

  // Puts the drafts in place, and deletes the unedited files of an earlier series from `end` on.
  void commit();

 private:
  Name name_;
  Index first_;
  Index end_;
  Journal journal_;
  bool on_record_;  // An earlier series is. One that was copied may have lost its journal.
  std::optional<OutputBatch> drafts_;
};

}  // namespace esker
