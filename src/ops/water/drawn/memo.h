// What has been carved on coarse grids. There every stroke bears on a few samples, and layers such as `coast` read
// those again for each of their own blocks.
#pragma once

#include <mutex>

#include "ops/water/drawn/carving.h"

namespace esker::drawn {

class Memo {
 public:
  // The same as drawn::carve, bit for bit. The design and noises must be the same in every call.
  void carve(const Design& design, const Noises& noises, const Block& block);

 private:
  struct Sample {
    std::uint32_t input = 0;  // The bits of the ground that it was carved from.
    float out = 0;
    bool known = false;
  };

  std::mutex mutex_;
  std::map<Hash, std::vector<Sample>> sheets_;  // By grid and output.
};

}  // namespace esker::drawn
