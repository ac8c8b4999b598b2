// Heightmap files, read by window and written by rows. The extension picks the format, in any letter case.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/heightmap.h"

namespace esker {

std::unique_ptr<HeightmapReader> open_heightmap(const std::filesystem::path& path);

// What a writer must know before the first row.
struct HeightmapLayout {
  Index columns = 0;
  Index rows = 0;
  Extent extent;  // As in HeightmapInfo.
  Vec2 spacing;   // Follows from the extent, unless a side has one sample.
  std::string crs;
  Range range;  // Integer formats: the metres at the lowest and highest code. Heights outside it are clipped.

  bool square_cells() const { return std::abs(spacing.x - spacing.y) <= 1e-9 * spacing.x; }
};

// What a format makes of a layout.
struct FilePlan {
  std::vector<std::filesystem::path> files;  // The heightmap, then any file beside it.
  Range range;  // Integer formats: the layout's, or the nearest wider one that the format can state.
  std::vector<std::string> warnings;
};

// Nothing appears at the path before `commit`, and a writer destroyed without it leaves no trace.
class HeightmapWriter {
 public:
  virtual ~HeightmapWriter() = default;
  // The next rows, north first, at full width. One call at a time, from any thread.
  virtual void write(ConstView rows) = 0;
  virtual void commit() = 0;
};

struct HeightmapFormat {
  std::string name;      // For reports.
  bool integer = false;  // It needs a range, and cannot hold voids.
};

// Throws unless the extension is that of a format that can be written.
HeightmapFormat writable_format(const std::filesystem::path& path);

// Throws for a layout that the format cannot hold. Its range may be empty, if not yet known.
FilePlan plan_heightmap(const std::filesystem::path& path, const HeightmapLayout& layout);

std::unique_ptr<HeightmapWriter> create_heightmap(const std::filesystem::path& path, const HeightmapLayout& layout);

}  // namespace esker
