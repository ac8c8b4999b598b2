#include "platform/output_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>

#include "core/text.h"
#include "platform/output_guards.h"
#include "platform/side_files.h"

namespace esker {
namespace {

namespace fs = std::filesystem;

constexpr mode_t kNewFileMode = 0666;  // Less the umask.

// Offers hidden names beside `target` until `claim` makes a file of one. `claim` sets errno when it fails.
template <class Claim>
fs::path claim_name(const fs::path& target, const fs::path& shown, Claim claim) {
  static std::atomic<unsigned> serial;
  for (;;) {
    fs::path name = target.parent_path() / fmt::format(".esker-{}-{}.tmp", getpid(), serial++);
    if (claim(name.c_str())) return name;
    if (errno != EEXIST) throw_unwritable(shown, errno);
  }
}

// Negative where the system has no unnamed files, or no /proc through which to name them later.
int open_unnamed([[maybe_unused]] const fs::path& folder) {
#ifdef O_TMPFILE
  if (access("/proc/self/fd", X_OK) == 0) return open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, kNewFileMode);
#endif
  return -1;
}

// A GIS may have opened the file by either name.
void remove_caches(const fs::path& path) {
  remove_gis_caches(path);
  if (const fs::path target = past_links(path); target != path) remove_gis_caches(target);
}

}  // namespace

fs::path past_links(fs::path path) {
  constexpr int kMaxLinks = 40;
  std::error_code error;
  for (int link = 0; link < kMaxLinks && fs::is_symlink(path, error); ++link) {
    path = path.parent_path() / fs::read_symlink(path, error);
  }
  return path;
}

OutputFile::OutputFile(const fs::path& path) : path_(path) {
  if (path.empty()) throw InputError("the output's path is empty");
  target_ = fs::absolute(past_links(path));
  struct stat earlier {};
  if (stat(path.c_str(), &earlier) == 0) {
    if (S_ISDIR(earlier.st_mode)) throw InputError("cannot write " + path.string() + ": it is a folder");
    if (!S_ISREG(earlier.st_mode)) {
      throw InputError("cannot write " + path.string() + ": it is not a file", "name a file, not a pipe or a device");
    }
    if (access(target_.c_str(), W_OK) != 0) throw_unwritable(path, errno);
  } else if (errno != ENOENT) {
    throw_unwritable(path, errno);
  }
  // No build writes a recipe, but an editor may save one while it is being built.
  if (lowercase(path.extension().string()) != ".toml") refuse_protected(path);
  int descriptor = open_unnamed(target_.parent_path());
  if (descriptor < 0) {
    draft_name_ = claim_name(target_, path_, [&](const char* name) {
      descriptor = open(name, O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, kNewFileMode);
      return descriptor >= 0;
    });
  }
  draft_ = File(descriptor, path);
  if (S_ISREG(earlier.st_mode)) fchmod(descriptor, earlier.st_mode & 0777);
}

OutputFile::~OutputFile() {
  if (!draft_name_.empty()) unlink(draft_name_.c_str());
}

fs::path OutputFile::draft_path() const {
  return draft_name_.empty() ? fs::path(fmt::format("/proc/self/fd/{}", draft_.descriptor())) : draft_name_;
}

void OutputFile::append(std::span<const std::byte> bytes) { write(size_, bytes); }

void OutputFile::write(Index offset, std::span<const std::byte> bytes) {
  draft_.write(offset, bytes);
  size_ = std::max(size_, offset + Index(bytes.size()));
}

void OutputFile::commit() {
  finish();
  OutputBatch::take(
      [path = path_, draft = draft_name_, target = target_] {
        remove_caches(path);
        if (::rename(draft.c_str(), target.c_str()) != 0) throw_unwritable(path, errno);
      },
      {draft_name_});
  draft_name_.clear();
}

void OutputFile::commit_with(OutputFile& companion) {
  const bool all_new = draft_name_.empty() && companion.draft_name_.empty() && access(target_.c_str(), F_OK) != 0;
  if (all_new && !OutputBatch::is_open()) {
    remove_caches(path_);
    if (link_new_pair({draft_path(), target_}, {companion.draft_path(), companion.target_})) {
      draft_.close();
      companion.draft_.close();
      return;
    }
  }
  finish();
  companion.finish();
  OutputBatch::take(
      [path = path_, file = Replacement{draft_name_, target_},
       beside = Replacement{companion.draft_name_, companion.target_}] {
        remove_caches(path);
        replace_pair(file, beside);
      },
      {draft_name_, companion.draft_name_});
  draft_name_.clear();
  companion.draft_name_.clear();
}

void OutputFile::finish() {
  // An earlier file is given up only for one that is on the disk. EINVAL is from a file system that cannot tell.
  if (access(target_.c_str(), F_OK) == 0 && fsync(draft_.descriptor()) != 0 && errno != EINVAL) {
    throw_unwritable(path_, errno);
  }
  if (draft_name_.empty()) {
    const fs::path unnamed = draft_path();
    draft_name_ = claim_name(target_, path_, [&](const char* name) {
      return linkat(AT_FDCWD, unnamed.c_str(), AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0;
    });
  }
  draft_.close();
}

OutputBatch::~OutputBatch() {
  current_ = outer_;
  for (const fs::path& draft : drafts_) unlink(draft.c_str());
}

void OutputBatch::commit() {
  for (const auto& step : std::exchange(steps_, {})) step();
  drafts_.clear();
}

void OutputBatch::take(std::function<void()> step, std::initializer_list<fs::path> drafts) {
  if (current_ == nullptr) return step();
  current_->steps_.push_back(std::move(step));
  current_->drafts_.insert(current_->drafts_.end(), drafts);
}

void remove_output(const fs::path& path) {
  if (is_protected(path)) return;
  OutputBatch::take([path] {
    remove_gis_caches(path);
    if (unlink(path.c_str()) != 0 && errno != ENOENT) throw_unwritable(path, errno);
  });
}

void write_file(const std::filesystem::path& path, std::string_view bytes) {
  OutputFile file(path);
  file.append(std::as_bytes(std::span(bytes)));
  file.commit();
}

}  // namespace esker
