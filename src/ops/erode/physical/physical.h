// The part of `erode` that is its physical mode.
#pragma once

#include "engine/op.h"
#include "hydrology/drainage.h"

namespace esker::erosion {

namespace physical {
class Levels;
}

class Physical {
 public:
  struct Keys {
    float strength = 1;
    float sediment = 1;
    std::optional<double> valleys;
    std::optional<double> talus;  // Degrees.
  };

  // Reads the layer's fields "hardness", "rain" and "keep".
  Physical(const Setting& setting, const Keys& keys);

  // Of a layer that has not been prepared, too.
  static Reach reach(bool has_edges);
  // Null if there is nothing to erode.
  std::shared_ptr<const hydrology::Drainage> drainage() const;

  // `keep` is that field's samples, if it was given. Outputs 1 and 2 are sediment and wear.
  void apply(const Block& block, ConstView keep) const;
  void error_bound(const Block& block, ConstView keep) const;

 private:
  // False where the layer leaves its input as it is.
  bool shows_on(const Grid& grid) const;
  void eroded(const Block& block, ConstView keep, View out) const;
  void sediment(const Block& block, ConstView ground) const;

  std::shared_ptr<const physical::Levels> levels_;
};

}  // namespace esker::erosion
