// Buildings in a tree beneath the local frames: leaves hold the buildings of a block, and each inner node a simpler
// proxy for all below it.
#pragma once

#include "city/globe.h"
#include "city/inventory.h"
#include "core/mesh.h"

namespace esker::city {

using CityNodeId = std::uint32_t;  // The root is 0.

struct CityNode {
  // Each of these holds the node's own mesh, and the same volume of each child.
  Box box;
  Extent ground;  // On a planet, its west edge is from -180 to 180, and its east one may lie past 180.
  Range heights;

  // Metres. Taken with the ground, its mesh and the buildings beneath it are nowhere farther apart than this.
  // It is 0 at a leaf, and never less than a child's.
  double error = 0;
  Index triangles = 0;  // Of its mesh. A node that spans cells has none.
  CityNodeId first_child = 0;
  std::uint32_t children = 0;
};

struct CityMesh {
  Vec3 origin;   // In space, within the node.
  Compass axes;  // Its cell's. A vertex is at origin + east * x + north * y + up * z.
  Mesh mesh;     // Positions, normals and colours.
  // At a leaf, each vertex's building in Inventory::buildings. Empty for a proxy.
  std::vector<std::uint32_t> buildings;
};

// Immutable, and safe to share among threads. Every building is in one leaf.
class CityTree {
 public:
  // Stands the buildings on the terrain.
  CityTree(Inventory inventory, const Terrain& terrain, const Progress& progress = {});
  explicit CityTree(const Terrain& terrain, const Progress& progress = {})
      : CityTree(take_inventory(terrain, progress), terrain, progress) {}

  const Inventory& inventory() const;
  // Empty if there is no building.
  std::span<const CityNode> nodes() const;
  // The heights of a building's foot, which is below the ground all round unless it is raised, and of its roof.
  Range heights_of(std::size_t building) const;
  // Made anew at each call.
  CityMesh mesh(CityNodeId node) const;

  // The nodes to draw, nearest first: those in view that have triangles and whose error covers at most `tolerance`
  // pixels, where their parent's covers more. A proxy that near buildings hide is not refined, whatever its error.
  std::vector<CityNodeId> select(const Camera& camera, double tolerance) const;

 private:
  struct Parts;
  std::shared_ptr<const Parts> parts_;
};

}  // namespace esker::city
