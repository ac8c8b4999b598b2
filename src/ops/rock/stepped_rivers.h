// Rivers over level beds. Each height moves by one rising function of itself, so rivers still fall all the way, lakes
// stay level, and there is a waterfall wherever a river crosses a cap.
#pragma once

#include "hydrology/drainage.h"
#include "ops/ground/bedding.h"

namespace esker::ops::rocks {

class SteppedRivers final : public hydrology::Drainage {
 public:
  SteppedRivers(std::shared_ptr<const Drainage> rivers, std::shared_ptr<const Bedding> bedding, float strength)
      : rivers_(std::move(rivers)), bedding_(std::move(bedding)), strength_(strength) {}

  float sea() const override { return rivers_->sea(); }
  Grid grid(int level) const override { return rivers_->grid(level); }
  std::optional<hydrology::Cube> cube(int level) const override { return rivers_->cube(level); }
  std::optional<int> level_for(const Grid& grid) const override { return rivers_->level_for(grid); }

  Raster ground(int level, const Window& window, const Progress& progress) const override {
    return stepped(rivers_->ground(level, window, progress));
  }
  Raster still_water(int level, const Window& window, const Progress& progress) const override {
    return stepped(rivers_->still_water(level, window, progress));
  }
  std::vector<hydrology::Segment> segments(int level, const Window& window, float least_area,
                                           const Progress& progress) const override {
    std::vector<hydrology::Segment> all = rivers_->segments(level, window, least_area, progress);
    for (hydrology::Segment& segment : all) {
      for (hydrology::StreamNode* node : {&segment.from, &segment.to}) {
        const double floor = stepped(node->surface + node->bank);
        node->surface = stepped(node->surface);
        node->bank = float(floor - node->surface);
      }
    }
    return all;
  }

 private:
  double stepped(double height) const {
    const BedColumn& shift = bedding_->orders()[0].shift;
    return height + strength_ * shift.exactly(height - *bedding_->level());
  }
  Raster stepped(Raster heights) const {
    for (float& height : heights.samples()) height = height == sea() ? height : float(stepped(height));
    return heights;
  }

  std::shared_ptr<const Drainage> rivers_;
  std::shared_ptr<const Bedding> bedding_;
  double strength_;
};

}  // namespace esker::ops::rocks
