// A heightmap as its format gives it, before its samples and its place are judged.
#pragma once

#include <array>

#include "core/hints.h"
#include "formats/heightmap.h"
#include "formats/terrain_rgb.h"
#include "platform/file.h"

namespace esker {

struct Decoded {
  std::unique_ptr<HeightmapReader> reader;
  // height = stored * scale + offset
  double scale = 1;
  double offset = 0;
  bool may_mark_voids = true;  // False where every code is a height.
  bool from_colours = false;
  bool states_unit = false;       // Of its heights.
  bool placed_in_metres = false;  // It says so, though it may have no coordinate system.
};

// What a coordinate system says of a file's numbers.
struct StatedCrs {
  std::string wkt;  // Restated in metres, unless it is in degrees.
  bool in_degrees = false;
  double ground_unit = 1;             // Metres, or degrees, in one of the file's coordinates.
  std::optional<double> height_unit;  // Metres.
  bool depths = false;                // Its vertical axis points down.
};

// As the international and the US survey foot are, which a name such as "ft" does not tell apart.
inline bool is_nearly_same_unit(double a, double b) { return std::abs(a / b - 1) < 1e-5; }

// What GDAL's reader is told of a file.
struct GisOptions {
  std::optional<RgbEncoding> colours;
  std::optional<StatedCrs> crs;                       // If the file states none.
  std::optional<std::array<double, 6>> geotransform;  // If GDAL finds none.
  // As in ReadOptions.
  bool all_codes = false;
  std::string variable;
  std::optional<Index> band;
  std::optional<double> applied_unit;
};

// By ITU-R BT.601, which leaves a grey as it is.
inline unsigned brightness(unsigned red, unsigned green, unsigned blue) {
  return (299 * red + 587 * green + 114 * blue + 500) / 1000;
}

inline InputError not_in_colour(const std::filesystem::path& path) {
  return unreadable(path, "it is no picture of 8-bit red, green and blue", "remove \"encoding\"");
}

// Black is what a tile has where there is no data.
inline float height_of_colour(unsigned red, unsigned green, unsigned blue, const RgbEncoding& encoding) {
  const unsigned code = red << 16 | green << 8 | blue;
  return code == 0 ? kVoid : float(encoding.lowest + code / encoding.codes_a_metre);
}

// The hint to give `key` one of `values`, each as TOML. It holds for an import, a region and a bare file.
inline std::string key_hint(const std::string& key, const std::vector<std::string>& values) {
  std::string choices;
  for (const std::string& value : values) choices += (choices.empty() ? "" : " or ") + value;
  std::string first = values.front();
  std::erase(first, '"');
  return "add " + key + " = " + choices + " beside its path; for a bare file, --set layer.1." + key + "=" + first;
}

// For a file that cannot be read until `key` is given one of `values`.
inline InputError needs_key(const std::filesystem::path& path, const std::string& why, const std::string& key,
                            const std::vector<std::string>& values) {
  return about_key(key, unreadable(path, why, key_hint(key, values)));
}

// For heights that may not be metres. `why` follows the file's name.
inline Ambiguity unknown_height_unit(
    const std::filesystem::path& path,
    const std::string& why = "has coordinates in feet, and states no unit for its heights") {
  return {"units", path.string() + " " + why, key_hint("units", {R"("ft")", R"("m")"})};
}

// Looks at the samples, or at patches of a large file. Values such as -32768 that stand apart from the rest become
// voids, and coordinates with no system that can only be degrees become those.
std::unique_ptr<HeightmapReader> vet(Decoded file, const std::filesystem::path& path);

}  // namespace esker
