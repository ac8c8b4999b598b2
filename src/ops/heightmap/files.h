// What `import` needs of the folders above the core in order to lay files. Without them it lays only arrays.
#pragma once

#include "ops/heightmap/source.h"

namespace esker::ops {

struct OpenedFiles {
  std::shared_ptr<const HeightmapReader> heights;  // In metres.
  bool tiled = false;                              // It is several files.
};

// A heightmap as a layer lays it.
struct Laid {
  struct Finer {
    std::shared_ptr<const HeightmapReader> heights;
    Grid grid;
  };

  std::shared_ptr<const HeightmapReader> heights;
  // Both are empty unless it is reprojected. `cover` writes 1 where the file has ground, and 0 elsewhere.
  std::function<void(const Grid&, View)> cover;
  std::function<Finer()> finer;  // For enlarging.
};

// The keys of a layer that decide whether its file is reprojected.
struct Laying {
  std::string name;  // The file's, for messages.
  bool stamp = false;
  std::optional<Vec2> size;  // A stamp's.
};

struct FileSupport {
  OpenedFiles (*open)(const SourceKeys& keys) = nullptr;
  // For a file with a coordinate system, on a flat world.
  Laid (*lay)(const std::shared_ptr<const HeightmapReader>& file, const Laying& laying,
              const Setting& setting) = nullptr;
};

// Throws InputError if none was provided.
const FileSupport& file_support();
// Before `main`.
void provide(const FileSupport& support);

// Throws unless a file that lies at `extent` meets the world.
void refuse_outside(const Extent& file, const std::string& name, const Setting& setting);

}  // namespace esker::ops
