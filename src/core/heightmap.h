// A heightmap that is read by window, be it a file or an array.
#pragma once

#include <cstdint>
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

// Messages name these as the keys of the same names. One that the file has no use for, or contradicts, is an
// InputError.
struct ReadOptions {
  enum class Encoding : std::uint8_t { none, terrain_rgb, terrarium, brightness };
  enum class SampleType : std::uint8_t { uint8, uint16, int16, float32 };
  enum class ByteOrder : std::uint8_t { little, big };

  Encoding encoding = Encoding::none;  // Of heights in a picture's colours.

  // For a bare raw file. Either side gives the other.
  std::optional<Index> columns;
  std::optional<Index> rows;
  std::optional<SampleType> sample_type;
  std::optional<ByteOrder> byte_order;

  bool all_codes = false;  // Samples are codes for a range, so no undeclared value marks a void.
  // Metres, if the caller applies a unit to the heights. A text's header that names the same one then leaves it to
  // that.
  std::optional<double> applied_unit;

  std::string variable;       // Of a netCDF file.
  std::optional<Index> band;  // From 1.

  bool describes_raw() const { return columns || rows || sample_type || byte_order; }
  bool operator==(const ReadOptions&) const = default;
};

// What follows the file's name in the warning that `stored` was taken for a void.
std::string undeclared_void_text(double stored);

// WGS84's longitude and latitude.
void put_in_degrees(HeightmapInfo& info);

}  // namespace esker
