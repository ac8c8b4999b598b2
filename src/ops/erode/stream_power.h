// One step of river erosion over a whole plane.
#pragma once

#include "ops/erode/drainage.h"
#include "ops/erode/rough_maths.h"

namespace esker::erosion {

// Drainage areas are in basins: squares half a valley wide.
inline float basins_in_cell(float cell) { return 256 * cell * cell; }

inline constexpr float kConcavity = 0.6F;
inline constexpr float kTrunkBasins = 15;

// A river's slope per unit of steepness: Flint's law, but trunk rivers flatten faster, so that they cut through the
// rims of hollows.
inline float river_law(float basins) {
  return rough_exp2(-kConcavity * rough_log2(basins)) / (1 + basins * (1 / kTrunkBasins));
}

// The state of the land on one level, in Landscape's units.
struct Land {
  Plane input;
  Plane heights;
  Plane steepness;  // About the slope of a river that drains one basin.
  Plane hardness;   // A factor on every slope.
  Plane rain;       // Empty for even rain.
  Outlets outlets;
  float cell = 0;
};

class StreamPower {
 public:
  StreamPower(Shape shape, float strength, float talus);

  // Routes the water over land.heights, then pulls each cell of `lifted` toward the slope at which it would rest, and
  // makes that the new heights. Outlets take their lifted height. No hollow can form.
  void step(Land& land, const Plane& lifted, const Routing& routing);

  const Drainage& drainage() const { return drainage_; }

 private:
  // A cell's drop to the point below it is (target - below) * give, kept from least to most.
  struct Drop {
    float target;
    float give;
    float least;
    float most;
  };

  float strength_;
  float talus_;
  Drainage drainage_;
  Plane power_;
  Cells<Drop> drops_;
};

}  // namespace esker::erosion
