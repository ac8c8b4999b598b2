// The shape that waves give a shore.
#pragma once

#include "ops/ground/grain.h"
#include "ops/ground/sites.h"

namespace esker::ops::shore {

// At one sample. Heights are metres over the sea.
struct Profile {
  float hold = 0;     // 0 to 1: how fully the rest counts.
  float ceiling = 0;  // Ground above it is cut away.
  float streams = 0;  // The same for a river, which passes stacks and ledges.
  float sand = 0;     // Ground under it is buried.
  float beach = 0;    // 0 on a rocky shore, and 1 on a sandy one.
};

class Surf {
 public:
  struct Keys {
    double level = 0;
    double retreat = 1;
    double slope = 1;  // Of a cliff.
    double beaches = 0;
    double stacks = 0;

    // Ledges, stacks and beaches are of their natural size, unless the retreat is too short to hold them.
    double scale() const { return std::min(retreat / 150, 1.0); }
  };

  Surf(const Setting& setting, const Keys& keys);

  const Keys& keys() const { return keys_; }
  // Row by row, or empty far from any shore. The block's first fields are those of shore::study.
  std::vector<Profile> over(const Block& block) const;

 private:
  // Metres inside the nearest stack's outline.
  Scratch stacks(const Block& block) const;

  Keys keys_;
  Grain rock_;  // Soft, or hard.
  Grain crags_;
  Grain joints_;
  Grain ledges_;
  Sites stacks_;
};

}  // namespace esker::ops::shore
