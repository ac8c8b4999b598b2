// What a build of many files has finished, so that a stopped one can resume.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <span>

#include "core/grid.h"
#include "core/hash.h"
#include "core/rows.h"
#include "engine/surface.h"
#include "targets/cluster.h"

namespace esker {

// A file that lies beside the outputs, and grows by a line for each one. Safe from many threads.
class Journal {
 public:
  explicit Journal(const std::filesystem::path& path);
  Journal(const Journal&) = delete;
  Journal& operator=(const Journal&) = delete;
  // A build that fails with nothing to resume leaves no journal.
  ~Journal();

  // Calls `write` unless all `files` were made under `key` by this version, and are untouched since. `key` is a hash
  // of all that their bytes depend on. Returns whether it did.
  bool make(std::span<const std::filesystem::path> files, Hash key, const std::function<void()>& write);
  // Whether `make` would keep them.
  bool has(std::span<const std::filesystem::path> files, Hash key) const;
  // Puts `file` on record before it is made. False, and it does not, if one that no build made is in its place.
  bool claim(const std::filesystem::path& file);
  // Whether an earlier build made or claimed it.
  bool lists(const std::filesystem::path& file) const;
  // Throws InputError if `file` is an input, or a user's own: neither listed, nor in the form of esker's outputs, as
  // those of a copy that has lost its journal are.
  void refuse_foreign(const std::filesystem::path& file) const;
  // The files on record that are still there, and whether there are any.
  std::vector<std::filesystem::path> files() const;
  bool has_files() const;
  // After a refusal of what was measured, which is then no reason to keep the journal.
  void forget_statistics();
  // The result of `measure`, which is called unless one is on record under `key`.
  Statistics statistics(Hash key, const std::function<Statistics()>& measure);
  // The same for a window of a surface, which is measured in parts that a cluster can share.
  Statistics statistics(const Surface& surface, const Grid& grid, const Window& window, const Progress& progress);
  // Without a cluster, does nothing. A coordinator has workers call `make` on the batches that `missing` gives, and
  // returns how many parts those held; they will then count as kept. A worker throws AssignmentDone if this stage is
  // its own.
  Index share_out(const std::string& stage, const std::function<std::vector<Batch>()>& missing,
                  const std::function<void(const Batch&)>& make, const Progress& progress);
  // Deletes the untouched files of earlier builds that this one did not ask for, which an importer would mistake for
  // part of the set.
  void finish();
  // Deletes a file, and the folders below the journal's that this empties.
  void remove(const std::filesystem::path& file) const;

  Index kept() const;  // Calls of `make` that found their files ready.

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// Where the tiles that are named after `output` keep their journal.
std::filesystem::path journal_path(const std::filesystem::path& output);

// With its parents. Returns whether it was missing.
bool make_folder(const std::filesystem::path& folder);

// The start of a key: these samples of the surface whose key is `surface`.
Hash samples_key(Hash surface, const Grid& grid, const Window& window);

}  // namespace esker
