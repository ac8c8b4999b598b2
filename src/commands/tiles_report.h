// What the report of a heightmap or normal map says of its tiles.
#pragma once

#include <fmt/format.h>

#include "commands/report.h"
#include "targets/tiled_export.h"
#include "targets/tiles.h"

namespace esker::commands {

inline Json tiles_json(const TileCount& tiles) { return {{"tiles", tiles.across * tiles.down}, {"kept", tiles.kept}}; }

// ", 4 x 2 tiles, 3 kept from an earlier build"
inline std::string tiles_text(const std::optional<TileCount>& tiles) {
  if (!tiles) return "";
  const std::string kept = tiles->kept > 0 ? fmt::format(", {} kept from an earlier build", tiles->kept) : "";
  return fmt::format(", {} x {} tiles{}", tiles->across, tiles->down, kept);
}

// "a.png", or "a_x0_y0.png to a_x3_y1.png". `first` and `last` differ if there are frames.
inline std::string names_text(std::filesystem::path first, std::filesystem::path last,
                              const std::optional<TileCount>& tiles) {
  if (tiles) {
    first = tile_path(first, {});
    last = tile_path(last, {tiles->across - 1, tiles->down - 1});
  }
  return first == last ? first.string() : first.string() + " to " + last.string();
}

}  // namespace esker::commands
