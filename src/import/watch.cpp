#include "import/watch.h"

#include <sys/stat.h>

#include <array>

#include "core/text.h"
#include "import/file_stamps.h"
#include "platform/output_guards.h"

namespace esker::ops {
namespace {

namespace fs = std::filesystem;

// These are decoded whole as they are opened, so nothing that happens to them later matters.
bool is_read_at_once(const fs::path& path) {
  constexpr std::array<std::string_view, 5> kExtensions{".asc", ".csv", ".exr", ".png", ".xyz"};
  return std::ranges::count(kExtensions, lowercase(path.extension().string())) > 0;
}

// By name, so that a mosaic's pieces need no second descriptor each.
struct Watched {
  fs::path shown;
  fs::path path = absolute(shown);
  struct stat first {};

  // Another file of that name has left the one that is open as it was.
  bool is_rewritten() const {
    struct stat now {};
    if (stat(path.c_str(), &now) != 0 || now.st_dev != first.st_dev || now.st_ino != first.st_ino) return false;
    return now.st_size != first.st_size || now.st_mtim.tv_sec != first.st_mtim.tv_sec ||
           now.st_mtim.tv_nsec != first.st_mtim.tv_nsec;
  }
};

class WatchedReader final : public HeightmapReader {
 public:
  WatchedReader(std::shared_ptr<const HeightmapReader> reader, const fs::path& path) : reader_(std::move(reader)) {
    std::vector<fs::path> parts = data_files_of(path);
    parts.push_back(path);
    for (const fs::path& part : parts) {
      Watched file{part};
      if (stat(file.path.c_str(), &file.first) == 0 && S_ISREG(file.first.st_mode)) files_.push_back(std::move(file));
    }
  }

  const HeightmapInfo& info() const override { return reader_->info(); }

  // The system stamps a file before it changes the bytes, so a check after the reading misses nothing.
  void read(View out) const override {
    try {
      reader_->read(out);
    } catch (const Error&) {
      check();  // A half-written file would pass for a damaged one.
      throw;
    }
    check();
  }

 private:
  void check() const {
    for (const Watched& file : files_) {
      if (file.is_rewritten()) throw changed_input(file.shown);
    }
  }

  std::shared_ptr<const HeightmapReader> reader_;
  std::vector<Watched> files_;
};

}  // namespace

OpenHeightmap watching(OpenHeightmap open) {
  return [open = std::move(open), versions = std::make_shared<InputVersions>()](const fs::path& path) {
    recover_pair(path);
    versions->check(path, mix_stamps(0, path));
    std::shared_ptr<const HeightmapReader> reader = open(path);
    if (!is_read_at_once(path)) reader = std::make_shared<WatchedReader>(std::move(reader), path);
    versions->check(path, mix_stamps(0, path));
    return reader;
  };
}

}  // namespace esker::ops
