// Outlines of buildings from GeoJSON, GeoPackage, shapefiles and OpenStreetMap, through the GDAL module.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "core/error.h"
#include "core/polygon.h"
#include "core/space.h"

namespace esker {

// A footprint past one of these is unusable.
inline constexpr Index kMostFootprintCorners = 10'000;
inline constexpr Index kMostFootprintCrossings = 1'000;
inline constexpr double kWidestFootprint = 10'000;  // Metres, east or north.
inline constexpr double kLeastFootprint = 0.01;     // Square metres.

// As a coordinate system: the file's numbers are ground coordinates already.
inline constexpr std::string_view kWorldCrs = "world";

struct FootprintRequest {
  // The value of a recipe's key, and the place that messages about it show. Empty unless the user gave one.
  struct Choice {
    std::string text;
    Location where;
  };

  Choice path;
  Choice layer;
  Choice crs;
  Choice id_attribute;
  Choice height_attribute;
  Choice levels_attribute;

  std::optional<Ellipsoid> planet;
  std::string world_crs;  // WKT, of a flat world; empty if it has none.
  std::string decoded;    // The file's text, where GDAL could not read it as it is stored.
};

// Puts a file in UTF-16 in `decoded`, and a shapefile's .prj in UTF-16 in `crs`.
FootprintRequest with_utf16_decoded(FootprintRequest request);

struct FootprintFeature {
  enum class State {
    sound,
    repaired,
    unusable,
    no_area,       // A point, a line, or no geometry at all.
    not_building,  // By its tags: a park, or something underground.
    untagged,      // It has no "building", in a file whose buildings do.
  };

  State state = State::no_area;
  // In the world's ground coordinates. Across the date line the longitudes run on, with no jump.
  Polygon outline;
  std::string id;      // UTF-8.
  std::string height;  // As typed, like the next three; empty if absent.
  std::string levels;
  std::string min_height;
  std::string min_level;
  bool part = false;  // Of a building.
};

// Gives `take` every feature in the file's order, with the share of the file read so far.
using FootprintSink = std::function<void(FootprintFeature feature, double share)>;
void read_footprints(const FootprintRequest& request, const FootprintSink& take);

// One line or polygon of a GeoJSON file, as it is drawn. A feature may have several.
struct Geometry {
  enum class Kind { point, line, polygon };

  Kind kind = Kind::point;
  Index feature = 0;  // Counted from 1.
  // In the world's ground coordinates. A line has one part, a polygon its outer ring and then its holes, and a point
  // none. A z that is not given is 0.
  std::vector<std::vector<Vec3>> parts;
  std::vector<std::string> values;  // Of the properties that were asked for, as typed; empty if absent.
};

// Gives `take` each in the file's order. Of the request, it reads the path, the world and the coordinate system.
void read_geometries(const FootprintRequest& request, const std::vector<std::string>& properties,
                     const std::function<void(const Geometry&)>& take);

}  // namespace esker
