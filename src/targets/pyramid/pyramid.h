// The map tiles that cover part of a planet, level by level.
#pragma once

#include "targets/pyramid/map_tile.h"

namespace esker {

// Whether the format's map shows any of `bounds`: Web Mercator stops short of the poles.
bool reaches(TileFormat format, const Extent& bounds);

class Pyramid {
 public:
  // `bounds` is in degrees, its east edge past 180 if it crosses the date line; none means everywhere. A tile that
  // only touches it is left out. Cesium walks down from both roots, so its pyramid has those, and starts at level 0.
  // Throws InputError unless the format reaches `bounds`.
  Pyramid(TileFormat format, std::pair<int, int> levels, const std::optional<Extent>& bounds);

  // From level 0, as deep as `most` tiles allow.
  static Pyramid within(Index most, TileFormat format, const std::optional<Extent>& bounds);

  // With `tiles` after its own, and for Cesium their parents. Its bounds then hold `bounds`, and reach into every tile.
  Pyramid with(const std::vector<MapAddress>& tiles, const std::optional<Extent>& bounds) const;

  TileFormat format() const { return format_; }
  int first_level() const { return std::ranges::min(blocks_, {}, &Block::level).level; }
  int last_level() const { return std::ranges::max(blocks_, {}, &Block::level).level; }
  Index count() const;
  // Coarsest first, and then likewise those that `with` added.
  MapAddress operator[](Index i) const;
  bool contains(const MapAddress& address) const;

  // "{z}/{x}/{y}" and an extension.
  std::string path_template() const;
  std::string path_of(const MapAddress& address) const;
  // layer.json, or a TileJSON whose tiles' addresses start with `base`.
  std::string index_name() const;
  std::string index(const Terrain& planet, const std::string& base = "") const;

 private:
  struct Block {
    int level;
    Window tiles;  // Columns are x and rows are y.
  };

  TileFormat format_;
  Extent bounds_;
  std::vector<Block> blocks_;
};

// Of all the tiles that the index covers.
struct PyramidReport {
  Range heights;
  std::pair<int, int> levels;
  Index tiles = 0;
  Index kept = 0;     // Tiles that an earlier build had left ready.
  Index dropped = 0;  // Tiles of other land, which an earlier build had left outside this pyramid.
  Index bytes = 0;
};

// Throws InputError if there are more tiles than a build may write.
void check_count(const Pyramid& pyramid);

// Resumes a build that was stopped, and keeps the same land's tiles of other levels and bounds.
// The index is written last, and is absent while the tiles are changing.
PyramidReport export_pyramid(const Terrain& planet, const Pyramid& asked, const std::filesystem::path& folder,
                             const Progress& progress = {});

}  // namespace esker
