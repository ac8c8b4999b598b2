// A proxy (HLOD): a few boxes that replace many buildings, and how far from them they are.
//
// Each is a solid that reaches down into the ground, unless it is raised. Places are on a cell's Chart, and heights are
// the world's.
#pragma once

#include "city/chart.h"
#include "city/extrusion.h"
#include "city/footing.h"
#include "city/rectangle.h"

namespace esker::city {

inline constexpr Index kTrianglesInBlock = 10;                                    // Without an underside.
inline constexpr double kInTheGround = -std::numeric_limits<double>::infinity();  // As the height of an underside.

struct Prism {
  const Building* building = nullptr;
  std::vector<Vec2> corners;  // Its footprint's.
  Rectangle plan;             // Holds them.
  Footing footing;

  Prism() = default;
  Prism(const Building& source, const Footing& stood, const Chart& chart);

  double underside() const { return footing.raised ? footing.heights.low : kInTheGround; }
};

// The buildings of a leaf.
struct Leaf {
  std::span<const Prism> prisms;
  Rectangle plan;  // Holds them.

  explicit Leaf(std::span<const Prism> members);
};

// A box whose plan holds some buildings, or pieces of them.
struct Block {
  Rectangle plan;
  Range roofs;        // Of those buildings.
  double height = 0;  // The most that any of them rises above its ground.
  double gap = 0;     // About how far a point of the plan may be from a building.
  double ground = 0;  // No ground beneath the plan is lower.
  double built = 0;   // Square metres.
  Paint paint;
  double underside = kInTheGround;  // The lowest of those buildings'.

  bool raised() const { return underside > kInTheGround; }
  // The foot and the top.
  Range heights() const { return {raised() ? underside : std::min(ground, roofs.low) - kFootDepth, roofs.middle()}; }
  Polygon footprint(const Chart& chart) const;
};

struct Proxy {
  std::vector<Block> blocks;
  double dropped = 0;  // The height of the tallest building that is in no block.
  double error = 0;    // Metres, in space.
};

// Adds blocks that follow the building closely.
void add_blocks(const Prism& prism, std::vector<Block>& blocks);

// Merges and drops blocks, least harm first, until at most `most` are left.
void simplify(Proxy& proxy, std::size_t most);

// Stands the blocks on the terrain, and bounds the Hausdorff distance between them and the leaves, each with the
// ground.
void settle(Proxy& proxy, std::span<const Leaf> leaves, const Chart& chart, const TileMaker& maker,
            const Progress& progress);

}  // namespace esker::city
