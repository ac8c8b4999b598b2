// Heightmap files, read by window and written by rows. The extension picks the format, in any letter case.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/raster.h"

namespace esker {

// The most columns or rows of a file, read or written.
inline constexpr Index kMaxFileSide = 2'000'000;

// Something that a file leaves open, and that a key of the recipe settles.
struct Ambiguity {
  std::string key;
  std::string cause;  // Names the file.
  std::string hint;
  bool fatal = true;  // An error without the key. If false, the likelier reading is taken, with a warning.
};

struct HeightmapInfo {
  Index columns = 0;
  Index rows = 0;
  // From the centre of the south-west sample to that of the north-east one; none if the file does not say.
  std::optional<Extent> extent;
  std::string crs;          // WKT; empty if none.
  bool in_degrees = false;  // `extent` is longitude and latitude.
  // For integer samples with no stated scale, which read as they are stored: the lowest and highest code.
  std::optional<Range> unscaled_codes;
  // Warnings about the file, for the user to see.
  std::vector<std::string> warnings;
  bool converted = false;  // The file states a unit other than metres, which reading undoes.
  bool scaled = false;     // Samples do not read as they are stored.
  // If samples are stored as whole codes: the difference that one code makes to what is read.
  std::optional<double> step;
  // height = stored * scale + offset, if `scaled` means no more than that.
  double scale = 1;
  double offset = 0;
  bool normalised = false;  // Floats from 0 to 1, with no stated unit.
  std::vector<Ambiguity> ambiguities;

  // Codes with neither a scale nor a place, as in a plain PNG.
  bool is_picture() const { return unscaled_codes && !extent; }
};

class HeightmapReader {
 public:
  virtual ~HeightmapReader() = default;
  virtual const HeightmapInfo& info() const = 0;
  // Fills `out` from its window, which lies within the file. Metres, with NaN for voids. Safe from many threads.
  virtual void read(View out) const = 0;
};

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
