#include "import/watch.h"

#include <array>

#include "core/text.h"
#include "import/file_stamps.h"
#include "platform/file_state.h"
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
  fs::path path;  // Absolute.
  FileState first;

  // Another file of that name has left the one that is open as it was.
  bool is_rewritten() const {
    const std::optional<FileState> now = state_of(path);
    return now && now->identity == first.identity && (now->size != first.size || now->modified != first.modified);
  }
};

class WatchedReader final : public HeightmapReader {
 public:
  WatchedReader(std::shared_ptr<const HeightmapReader> reader, const fs::path& path) : reader_(std::move(reader)) {
    std::vector<fs::path> parts = data_files_of(path);
    parts.push_back(path);
    for (const fs::path& part : parts) {
      if (const auto state = state_of(part)) files_.push_back({part, absolute(part), *state});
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
