// Loose blocks, with sizes by a power law.
#pragma once

#include "ops/ground/sites.h"

namespace esker::ops::rocks {

class Boulders {
 public:
  static constexpr float kTallest = 3.2F;  // Metres.

  Boulders() = default;
  explicit Boulders(const Setting& setting);

  // Writes their heights over the ground. `plenty` is the share of them that are there; the largest lie by `toe`.
  void lay(const Grid& grid, ConstView plenty, ConstView toe, View out) const;
  // Metres that a finer grid may add.
  static float hidden(const Grid& grid);

 private:
  std::vector<Sites> classes_;
};

}  // namespace esker::ops::rocks
