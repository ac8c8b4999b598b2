// One tile of a planet, as a map client wants it.
#pragma once

#include <array>
#include <string>

#include "engine/terrain.h"

namespace esker {

inline constexpr int kDeepestMapLevel = 24;
inline constexpr Index kMapTilePixels = 256;

enum class TileFormat { cesium, terrain_rgb, terrarium };
inline constexpr std::array kTileFormats{TileFormat::cesium, TileFormat::terrain_rgb, TileFormat::terrarium};

// As `--for` takes it.
std::string name_of(TileFormat format);
inline const char* extension_of(TileFormat format) { return format == TileFormat::cesium ? ".terrain" : ".png"; }

// As in a tile's path: y counts from the south for Cesium, and from the north in Web Mercator.
struct MapAddress {
  int level = 0;
  Index x = 0;
  Index y = 0;
};

inline Index tiles_across(TileFormat format, int level) { return Index(format == TileFormat::cesium ? 2 : 1) << level; }
inline Index tiles_down(int level) { return Index(1) << level; }

struct MapTile {
  std::string bytes;
  Statistics heights;  // Before any are clipped.
};

// Throws InputError for a flat world.
void check_planet(const World& world);

// A void becomes sea level, or 0 where there is no sea.
MapTile make_map_tile(const Terrain& planet, TileFormat format, const MapAddress& address,
                      const Progress& progress = {});

// A hash of all that the tile's bytes depend on.
Hash map_tile_key(const Terrain& planet, TileFormat format, const MapAddress& address);

// A warning if the format cannot hold `heights`; else empty.
std::string clipping_warning(TileFormat format, Range heights);

// What a client must be told of a planet that is not the Earth's size; else empty.
std::string figure_advice(TileFormat format, const Ellipsoid& figure);

}  // namespace esker
