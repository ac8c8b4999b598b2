// What the ground is like round each sample, for ops that lay something over it. Each measure is a Gaussian mean whose
// standard deviation is `radius` metres. It leaves out voids, and costs no more for a wider radius. All are for
// `prepare`, and a layer may take each only once of any one surface.
#pragma once

#include "engine/op.h"
#include "engine/surface.h"

namespace esker::ops::cover {

// All grids with at least this many samples to the radius give the same measures.
inline constexpr double kSamplesARadius = 3;

Surface mean_height(const Setting& setting, const Surface& ground, double radius);
// The mean's rise for each metre.
Surface eastward_rise(const Setting& setting, const Surface& ground, double radius);
Surface northward_rise(const Setting& setting, const Surface& ground, double radius);
// The mean of the gradient's length, which is high on crests and in ravines too.
Surface mean_steepness(const Setting& setting, const Surface& ground, double radius);
// The share of the ground that lies under the sea, a lake or a river. Water less than `shallow` metres deep counts in
// proportion. None if the world has no water.
std::optional<Surface> wet_share(const Setting& setting, double radius, double shallow);

// Has the layer's blocks read surfaces that may be missing, and finds them again among a block's fields.
class Inputs {
 public:
  // They follow the op's field parameters, and are numbered as they are added.
  explicit Inputs(std::size_t field_parameters = 0) : count_(field_parameters) {}

  void add(const Setting& setting, const std::optional<Surface>& surface) {
    places_.push_back(surface ? count_++ : kMissing);
    if (surface) setting.read_also(*surface);
  }
  // `otherwise` where it is missing or void.
  double at(const Block& block, std::size_t input, Index c, Index r, double otherwise = 0) const {
    if (places_[input] == kMissing) return otherwise;
    const float value = block.fields[places_[input]](c, r);
    return std::isnan(value) ? otherwise : value;
  }

 private:
  static constexpr std::size_t kMissing = ~std::size_t(0);

  std::vector<std::size_t> places_;
  std::size_t count_;
};

}  // namespace esker::ops::cover
