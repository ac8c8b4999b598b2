// The feather of a file in its true place. It lies outside the file's ground, whose samples stay as they are.
#pragma once

#include "ops/heightmap/files.h"

namespace esker::ops {

// A reader that is 1 on a source's ground, and 0 on its collar. Voids that `repaired` puts under `sea` are ground.
std::shared_ptr<const HeightmapReader> ground_of(const Source& source, std::shared_ptr<const HeightmapReader> repaired,
                                                 std::optional<double> sea);

// The file is read through once, when a sample is first asked for.
class Margin {
 public:
  // `ground` is what ground_of gives, laid as `file` is. `feather` is in metres.
  Margin(const Laid& file, const Laid& ground, double feather, const std::string& name);

  // On the file's grid, grown by the feather. Past the ground's edge its slope runs on for a few samples, and its
  // shapes then die away, the smallest first.
  const std::shared_ptr<const HeightmapReader>& heights() const { return heights_; }
  // Writes 1 on the ground, falling to 0 a feather away.
  void cover(const Block& block) const;

 private:
  class Grown;

  std::shared_ptr<const Grown> grown_;
  std::shared_ptr<const HeightmapReader> heights_;
  double feather_;
};

}  // namespace esker::ops
