// The files of a mosaic, of which only a few are open at a time.
#pragma once

#include <functional>

#include "core/cache.h"
#include "formats/heightmap.h"

namespace esker::ops {

using OpenHeightmap = std::function<std::shared_ptr<const HeightmapReader>(const std::filesystem::path&)>;

// Safe from many threads.
class FilePool {
 public:
  explicit FilePool(OpenHeightmap open) : open_(std::move(open)) {}

  std::shared_ptr<const HeightmapReader> reader(const std::filesystem::path& path) const {
    return readers_.get(path.native(), [&] {
      auto file = open_(path);
      infos_.put(path.native(), std::make_shared<const HeightmapInfo>(file->info()));
      return file;
    });
  }

  // As it was when the file was first opened.
  const HeightmapInfo& info(const std::filesystem::path& path) const {
    if (!infos_.find(path.native())) reader(path);
    return *infos_.find(path.native());
  }

 private:
  static constexpr std::size_t kMostOpen = 64;

  OpenHeightmap open_;
  mutable Cache<std::string, HeightmapReader> readers_{kMostOpen};
  mutable Cache<std::string, HeightmapInfo> infos_;  // It drops none.
};

}  // namespace esker::ops
