// Shows part of a planet as a flat world, in the azimuthal equidistant projection about that world's (0, 0).
#pragma once

#include "engine/atlas.h"
#include "engine/node.h"
#include "engine/planet_reader.h"
#include "engine/recipe.h"

namespace esker {

// Degrees of arc from a piece's middle to its corners, where its scale is then true to 1.2%.
inline constexpr double kWidestPiece = 15;

// The world that a recipe's layers lie on.
inline const World& layered_world(const World& world) { return world.piece ? world.piece->planet : world; }
const World& layered_world(World&&) = delete;

// Cheap to copy and safe to share among threads.
class Piece {
 public:
  // How values are found between the planet's samples.
  enum class Between {
    smooth,   // For heights.
    limited,  // The same, but within the four samples round it, so a mask stays one and a depth is not negative.
    nearest,  // For classes and bearings.
    largest,  // For error bounds.
  };

  // `world` has a piece.
  explicit Piece(const World& world);

  // The flat world's metres at any longitude and latitude.
  Vec2 metres_at(Vec2 degrees) const;
  // Longitudes and latitudes that hold all of the piece. The east edge is past 180 if it crosses the date line.
  Extent bounds() const;

  // A node of the planet, on flat grids. Each reads a lattice of the planet that is as fine as itself.
  NodePtr show(NodePtr node, Between between, std::shared_ptr<PatchCache> cache) const;
  // The planet's features, in metres and cut at the piece's edges. A line that leaves and comes back is two.
  Features show(const Features& features) const;

 private:
  Ellipsoid figure_;
  Vec2 center_;
  Extent extent_;
  Chart chart_;
};

}  // namespace esker
