// A file's connected bodies of voids, and which of them hold sea.
#pragma once

#include <array>
#include <list>
#include <map>
#include <mutex>

#include "ops/heightmap/rims.h"

namespace esker::ops {

// Labels fixed tiles as they are asked for, and follows a body from tile to tile until it can be judged. A verdict is
// a fact about the whole body, so it does not depend on where the search began. Safe from many threads.
class VoidBodies {
 public:
  VoidBodies(std::shared_ptr<const HeightmapReader> file, const SeaSetting& sea);

  const HeightmapInfo& info() const { return file_->info(); }
  // Writes 1 at each void of a body that holds sea, and 0 elsewhere.
  void mark(View out) const;
  // The rim samples of those bodies.
  std::vector<Rim> rims(const Window& window) const;

 private:
  struct Measures;
  struct Tile;
  using Part = std::array<Index, 3>;  // A tile's column and row, and the label of a body within that tile.

  std::shared_ptr<const Tile> tile_at(const Window& window) const;
  Tile labelled(const Window& window) const;
  std::vector<Part> parts_beside(const Tile& tile, int label) const;
  bool holds_sea(const Tile& tile, int label) const;
  bool is_open_sea(const Measures& body) const;
  bool is_small_sea(const Measures& body) const;

  std::shared_ptr<const HeightmapReader> file_;
  SeaSetting sea_;
  Window whole_;
  mutable std::mutex tiles_mutex_;
  mutable std::list<std::shared_ptr<const Tile>> tiles_;  // The latest used first.
  mutable std::mutex verdicts_mutex_;
  mutable std::map<Part, bool> verdicts_;
};

}  // namespace esker::ops
