// How much of the sun and of the sky each sample sees.
#pragma once

#include <functional>

#include "core/raster.h"
#include "render/perspective/space.h"

namespace esker::perspective {

// A share, 0 to 1, at each sample; in bytes, to spare memory.
class Shares {
 public:
  Shares(Index columns, Index rows) : columns_(columns), codes_(columns * rows) {}

  float operator()(Index column, Index row) const { return float(codes_[row * columns_ + column]) * (1.0F / 255); }
  void set(Index column, Index row, float share) {
    codes_[row * columns_ + column] = std::uint8_t(std::lrint(255 * share));
  }

 private:
  Index columns_;
  std::vector<std::uint8_t> codes_;
};

// Heights are in cells, and those under `floor` count as at it. `sun` points at the sun, which is above the horizon.
// `outside`, if set, gives the height below which land past the edge hides the sun from a place on that edge.
// Shadows are `hard` where no air spreads the sun.
Shares sun_exposure(const Raster& heights, float floor, Vec3 sun, const std::function<float(Vec2)>& outside = {},
                    bool hard = false);

// 1 on a plain or a summit. Slopes count `emphasis` times.
Shares sky_exposure(const Raster& heights, float floor, float emphasis);

}  // namespace esker::perspective
