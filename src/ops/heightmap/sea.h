// Keeps a sea that a file stores as voids under water.
#pragma once

#include "ops/heightmap/void_bodies.h"

namespace esker::ops {

// `filled`, but that each void which is sea lies at least a metre under it. A sample depends on the file alone, never
// on the window.
class SeaKeeper final : public HeightmapReader {
 public:
  SeaKeeper(std::shared_ptr<const HeightmapReader> unfilled, std::shared_ptr<const HeightmapReader> filled,
            const SeaSetting& sea);

  const HeightmapInfo& info() const override { return filled_->info(); }
  void read(View out) const override;
  // Writes 1 at each void that is sea, and 0 elsewhere.
  void mark(View out) const;

 private:
  std::shared_ptr<const HeightmapReader> unfilled_;
  std::shared_ptr<const HeightmapReader> filled_;
  double level_;
  std::shared_ptr<const VoidBodies> bodies_;
  std::shared_ptr<const HeightmapReader> coastal_;  // 1 at a coast and 0 at a cut, and smooth between them.
  std::shared_ptr<const HeightmapReader> depths_;
};

}  // namespace esker::ops
