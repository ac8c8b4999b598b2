#include "platform/output_guards.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <map>
#include <mutex>

#include "core/hash.h"
#include "platform/output_file.h"
#include "platform/side_files.h"

namespace esker {
namespace {

namespace fs = std::filesystem;

bool is_there(const fs::path& path) { return access(path.c_str(), F_OK) == 0; }

fs::path folder_of(const fs::path& path) { return path.has_parent_path() ? path.parent_path() : "."; }

File open_folder_of(const fs::path& path) {
  return {open(folder_of(path).c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC), folder_of(path)};
}

// Whoever holds a folder does so for a few renames. The wait has an end, since a script may hold it with flock(1) for
// as long as the build runs, and some file systems have no locks.
File hold_folder_of(const fs::path& path, int how, int most_milliseconds) {
  File folder = open_folder_of(path);
  for (int waited = 0; waited < most_milliseconds; ++waited) {
    if (flock(folder.descriptor(), how | LOCK_NB) == 0 || errno != EWOULDBLOCK) break;
    usleep(1000);
  }
  return folder;
}

using Identity = std::pair<dev_t, ino_t>;

std::optional<Identity> identity_of(const fs::path& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return std::nullopt;
  return Identity(status.st_dev, status.st_ino);
}

// Of the whole process, since any thread may write a tile.
struct Inputs {
  std::mutex mutex;
  std::map<const ProtectedInputs*, std::map<Identity, fs::path>> by_owner;
};

Inputs& all_inputs() {
  static Inputs inputs;
  return inputs;
}

// The name by which a build reads `path`, if one does.
std::optional<fs::path> input_at(const fs::path& path) {
  const auto identity = identity_of(path);
  if (!identity) return std::nullopt;
  const std::scoped_lock lock(all_inputs().mutex);
  for (const auto& [owner, inputs] : all_inputs().by_owner) {
    const auto found = inputs.find(*identity);
    if (found != inputs.end() && identity_of(found->second) == identity) return found->second;
  }
  return std::nullopt;
}

// A pair is replaced in five renames: both drafts to their hidden names, the old companion aside, the file into place,
// the new companion into place. So while the companion is missing, `new_file` tells which of the two belongs there.
struct Pair {
  fs::path file;
  fs::path companion;
  fs::path new_file = hidden(file, "new");
  fs::path new_companion = hidden(companion, "new");
  fs::path old_companion = hidden(companion, "old");

  static fs::path hidden(const fs::path& path, const char* role) {
    return path.parent_path() / fmt::format(".esker-{:016x}-{}.tmp", mix_text(0, path.filename().string()), role);
  }

  // It fills a gap, and so never undoes what a user has done since. Returns false if the gap stays.
  bool recover() const {
    if (is_there(companion)) return true;
    const fs::path& own = is_there(new_file) ? old_companion : new_companion;
    return !is_there(own) || ::rename(own.c_str(), companion.c_str()) == 0 || errno == ENOENT;
  }

  // `new_file` goes last, for a kill here must not change what `recover` decides.
  void tidy() const {
    if (!recover()) return;
    for (const fs::path& name : {new_companion, old_companion, new_file}) unlink(name.c_str());
  }
};

std::vector<Pair> pairs_of(const fs::path& heightmap) {
  const fs::path file = past_links(heightmap);
  std::vector<Pair> pairs{{file, past_links(sidecar_path(heightmap))},
                          {file, past_links(heightmap.string() + ".json")}};
  // Files of one stem share a .prj, but only a grid is written with one.
  if (strcasecmp(heightmap.extension().c_str(), ".asc") == 0) {
    pairs.push_back({file, past_links(fs::path(heightmap).replace_extension(".prj"))});
  }
  return pairs;
}

void move_file(const fs::path& from, const fs::path& to, const fs::path& shown) {
  if (::rename(from.c_str(), to.c_str()) != 0) throw_unwritable(shown, errno);
}

}  // namespace

ProtectedInputs::ProtectedInputs(const std::vector<fs::path>& inputs) {
  std::map<Identity, fs::path> known;
  for (const fs::path& input : inputs) {
    if (const auto identity = identity_of(input)) known.emplace(*identity, input);
  }
  const std::scoped_lock lock(all_inputs().mutex);
  all_inputs().by_owner[this] = std::move(known);
}

ProtectedInputs::~ProtectedInputs() {
  const std::scoped_lock lock(all_inputs().mutex);
  all_inputs().by_owner.erase(this);
}

bool is_protected(const fs::path& output) { return input_at(output) || input_at(folder_of(past_links(output))); }

void refuse_protected(const fs::path& output) {
  if (const auto input = input_at(output)) {
    throw InputError(fmt::format("cannot write {}: it would replace the input {}", output.string(), input->string()),
                     "give the output another name or folder");
  }
  if (const auto folder = input_at(folder_of(past_links(output)))) {
    throw InputError(fmt::format("cannot write {}: the folder {} is an input", output.string(), folder->string()),
                     "write to another folder");
  }
}

// A folder opens only for reading, so its bytes take only shared locks: a name is held by whoever is alone on its byte.
NameLock::NameLock([[maybe_unused]] const fs::path& name, [[maybe_unused]] const fs::path& shown)
    : folder_(open_folder_of(name)) {
#ifdef F_OFD_SETLK
  const File turn = hold_folder_of(name, LOCK_EX, 100);  // Or two that start together might both give way.
  struct flock byte {};
  byte.l_start = off_t(mix_text(0, name.filename().string()) >> 2);
  byte.l_len = 1;
  byte.l_type = F_RDLCK;
  fcntl(folder_.descriptor(), F_OFD_SETLK, &byte);
  struct flock other = byte;
  other.l_type = F_WRLCK;
  if (fcntl(folder_.descriptor(), F_OFD_GETLK, &other) == 0 && other.l_type != F_UNLCK) {
    throw InputError(fmt::format("another build is writing {}", shown.string()),
                     "wait for it to end, or write somewhere else");
  }
#endif
}

// Closing is not enough if the process has forked since.
NameLock::~NameLock() {
#ifdef F_OFD_SETLK
  struct flock all {};
  all.l_type = F_UNLCK;
  fcntl(folder_.descriptor(), F_OFD_SETLK, &all);
#endif
}

void replace_pair(const Replacement& file, const Replacement& companion) {
  const File turn = hold_folder_of(file.target, LOCK_EX, 5000);
  const Pair pair{file.target, companion.target};
  pair.tidy();
  if (!is_there(pair.file)) {
    move_file(companion.draft, pair.companion, pair.companion);
    return move_file(file.draft, pair.file, pair.file);
  }
  try {
    move_file(file.draft, pair.new_file, pair.file);
    move_file(companion.draft, pair.new_companion, pair.companion);
    if (is_there(pair.companion)) move_file(pair.companion, pair.old_companion, pair.companion);
    move_file(pair.new_file, pair.file, pair.file);
    move_file(pair.new_companion, pair.companion, pair.companion);
  } catch (const Error&) {
    pair.tidy();
    throw;
  }
  unlink(pair.old_companion.c_str());
}

bool link_new_pair(const Replacement& file, const Replacement& companion) {
  const auto link = [](const Replacement& one) {
    return linkat(AT_FDCWD, one.draft.c_str(), AT_FDCWD, one.target.c_str(), AT_SYMLINK_FOLLOW) == 0;
  };
  const File turn = hold_folder_of(file.target, LOCK_EX, 5000);
  Pair{file.target, companion.target}.tidy();
  if (is_there(file.target) || is_there(companion.target)) return false;
  if (!link(companion)) throw_unwritable(companion.target, errno);
  if (link(file)) return true;
  const int cause = errno;
  unlink(companion.target.c_str());
  throw_unwritable(file.target, cause);
}

File hold_pair(const fs::path& heightmap) {
  File turn = hold_folder_of(past_links(heightmap), LOCK_SH, 1000);
  for (const Pair& pair : pairs_of(heightmap)) {
    if (pair.recover()) continue;
    throw unreadable(heightmap, fmt::format("a build was killed while it replaced {}", pair.companion.string()),
                     "build it again, or read it as a user who may write to its folder");
  }
  return turn;
}

void recover_pair(const fs::path& heightmap) {
  for (const Pair& pair : pairs_of(heightmap)) {
    if (!is_there(pair.new_companion)) continue;
    const File turn = hold_folder_of(pair.file, LOCK_SH, 1000);
    pair.recover();
  }
}

}  // namespace esker
