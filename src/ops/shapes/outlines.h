// All that a `shape` or `flatten` layer outlines: a circle, a rectangle, or any number of polygons.
#pragma once

#include "ops/shapes/box_index.h"
#include "ops/shapes/outline.h"

namespace esker::shapes {

class Outlines {
 public:
  // One outline, or the union of polygons that touch.
  struct Region {
    std::shared_ptr<const Outline> outline;
    std::optional<double> height;  // The layer's, or else the feature's.
    std::string name;              // See Figure.
  };
  // How fully one region covers a sample: above 0.
  struct Cover {
    std::size_t region = 0;
    double share = 0;
  };

  // As for Outline. Polygons that fade outward and have no height are pads, and stay apart unless they overlap.
  Outlines(OutlineKeys::Type type, const OutlineKeys& keys, std::optional<double> height, Outline::Fade fade,
           double share, const Setting& setting);

  const std::vector<Region>& regions() const { return regions_; }
  // With their feathers.
  const Box& bounds() const { return index_.bounds(); }

  // The footprint: writes the most that any covers each sample.
  void operator()(const Block& block) const;
  // Sets each sample that any covers to join(those that do, in order), and the others to 0.
  void paint(const Block& block, const std::function<double(std::span<const Cover>)>& join) const;
  // One for each outline as it was drawn, at the height of its region.
  Features features(std::span<const float> heights) const;

 private:
  void each_over(const Patch& patch, const Grid& grid, const std::function<void(std::size_t, ConstView)>& visit) const;

  std::vector<std::shared_ptr<const Outline>> drawn_;
  std::vector<std::size_t> region_of_;  // Of each of those.
  std::vector<Region> regions_;
  BoxIndex index_;
};

}  // namespace esker::shapes
