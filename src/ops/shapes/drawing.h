// The lines or polygons of a layer: typed in its "points", or read from the GeoJSON file that its "path" names.
#pragma once

#include "engine/op.h"

namespace esker::shapes {

inline constexpr int kMostPoints = 4096;             // Of one line or polygon that is typed.
inline constexpr int kMostFigures = 50'000;          // Lines or polygons in a layer.
inline constexpr Index kMostFilePoints = 1'000'000;  // In all.

// One line or polygon.
struct Figure {
  // Rows of [x, y] or [x, y, z] in the world's coordinates. A line has one part; a polygon its outer ring, then holes.
  std::vector<Rows> parts;
  std::string name;  // For messages: "line 3", "feature 7 of roads.geojson". Empty if it is typed, and alone.
  bool from_file = false;
  // A feature's properties, in metres. The layer's own keys come before them.
  std::optional<double> width;
  std::optional<double> height;
  std::optional<double> shoulder;
  std::optional<double> feather;
  bool is_building = false;  // Then its height is above the ground.

  const Rows& points() const { return parts[0]; }
  std::vector<Vec2> places(std::size_t part = 0) const;

  // Returns make(). An InputError from it is told of this figure, at the key that gave it.
  auto blaming(const Setting& setting, auto make) const {
    try {
      return make();
    } catch (const InputError& error) {
      if (name.empty()) throw;
      const char* key = from_file ? "path" : "points";
      throw InputError(setting.place_of(key), name + ": " + error.cause(), {error.hint().text, key});
    }
  }
};

// Each gives at least one, in the order in which they were typed or stored. `path` is empty if it was not given.
std::vector<Figure> lines_of(const std::vector<Rows>& points, const std::string& path, const Setting& setting);
std::vector<Figure> polygons_of(const std::vector<Rows>& points, const std::string& path, const Setting& setting);

// The OpType::mix_file of an op that calls those.
Hash mix_drawing_file(Hash seed, const std::string& path);

// What they need of the folders above the core.
struct DrawingFiles {
  std::vector<Figure> (*read)(const std::string& path, FeatureKind kind, const Setting& setting) = nullptr;
  Hash (*mix)(Hash seed, const std::string& path) = nullptr;
};
// Before `main`.
void provide(const DrawingFiles& files);

}  // namespace esker::shapes
