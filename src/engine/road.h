// What the roads of a stack know of one another, and of the land that they are laid on.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/features.h"
#include "engine/surface.h"

namespace esker {

// A road as its recipe draws it. Nothing here depends on the ground, so an earlier road can allow for a later one.
struct Road {
  struct Pin {
    double station = 0;  // Metres along the road.
    double height = 0;
  };

  std::vector<Vec2> knots;  // Of its centre line.
  bool closed = false;
  double half_width = 0;  // Of its level part, in metres.
  double grade = 0;
  std::vector<Pin> pins;
  bool masked = false;  // It may be absent anywhere, so no earlier road gives way to it.
  std::string label;    // Its layer, as messages name it.
  std::string town;     // The name of the town whose street it is, if it is one.
  // It waits for the pads and meets them, and it has culverts, so measures of water look through it.
  bool engineered = false;
};

// All the roads of a stack, in the order in which they are laid.
struct Roads {
  std::vector<Road> each;
  std::vector<std::size_t> layers;  // The index of each in its stack. A layer may lay many.
  std::vector<std::size_t> distinct_layers;
  Hash key = 0;
};

// What lies beneath a layer that runs along the ground. It may be kept after `prepare`.
struct Subgrade {
  Surface ground;
  // Samples that the layers beneath look each way on a grid, together. It makes no bake.
  std::function<Index(const Grid&)> halo;
  // The roads that the terrain has so far.
  std::function<std::vector<Road>()> roads_beneath;
  // The rest is for a road only. One that is being sited has the last three.
  std::shared_ptr<const Roads> roads;
  std::size_t own = 0;  // Its place among them.
  // The height at which an earlier road was laid, if that is known. It is far cheaper than reading the ground.
  std::function<std::optional<double>(std::size_t road, double station)> road_height;
  std::size_t first_bare = 0;    // From this road on, no layer or mask can have changed those heights.
  std::optional<Surface> water;  // The depth, if a layer beneath gives it.
  std::optional<Surface> pads;   // The greatest of the footprints of the pads beneath, if there are any.
  std::optional<Surface> paved;  // The same of the roads.
};

// Whether one of a road layer's lines is a road, and not the mark of a bridge or culvert on one.
inline bool is_carriageway(const Features& lines, const Feature& line) {
  for (std::size_t i = 0; i < lines.properties.size(); ++i) {
    if ((lines.properties[i] == "bridge" || lines.properties[i] == "culvert") && line.values[i] != 0) return false;
  }
  return true;
}

}  // namespace esker
