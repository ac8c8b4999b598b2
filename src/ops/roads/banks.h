// A road's banks, where blending its shoulders is not enough. Too steep a bank becomes a plain batter, which runs out
// until it meets the ground. No bank covers an earlier road.
#pragma once

#include "ops/roads/envelope.h"
#include "ops/roads/swath.h"
#include "ops/shapes/route.h"

namespace esker::roads {

class Banks {
 public:
  // Surveys the ground at places beyond the shoulders, with about that many metres between samples.
  using Sight = std::function<Swath(std::span<const Vec3> places, double spacing)>;

  // `ground` is surveyed out to the route's reach, round places that divide it evenly. With no `sight`, the banks are
  // left as they are blended. With a `slope`, a rise over run, all of them are batters of that slope.
  Banks(const shapes::Route& route, const shapes::GradeLine& line, const Swath& ground, std::span<const Vec3> places,
        const Sight& sight, std::optional<double> slope);

  const CutAndFill& cut_and_fill() const { return greatest_; }
  // Metres from the centre line within which ground may change.
  double reach() const { return reach_; }
  // The most that that can be on a planet, whatever the ground.
  static double farthest_on_planet(const shapes::Route& route);
  // Leaves alone the level part of the road whose verge this is. The verge must outlive the banks.
  void spare(const Envelope& verge) { spared_.push_back(&verge); }
  bool idle() const { return !widens_ && spared_.empty(); }

  // For the hook `regrade`.
  void apply(const Block& block) const;

 private:
  using Samples = std::vector<Envelope::Lowest>;

  Samples lowest(const Envelope& envelope, const shapes::Patch& patch, auto ceiling) const;
  void batter(const Block& block, const shapes::Patch& patch) const;
  void spare_roads(const Block& block, const shapes::Patch& patch) const;

  shapes::Copies copies_;
  double half_width_;
  double shoulders_;  // Metres from the centre line to their outer edge.
  double reach_;
  CutAndFill greatest_;
  bool widens_ = false;
  Envelope steep_;      // The distance from the stretches whose banks are too steep.
  Envelope allowance_;  // Less than zero by as much as the ground may be cut or filled.
  Envelope daylight_;   // The same, as it falls to nothing past where the batters meet the ground.
  Envelope cut_;        // The surface that cut faces lie in.
  Envelope fill_;       // That of the fills, negated.
  Envelope verge_;      // The distance from its own level part.
  std::vector<const Envelope*> spared_;
};

}  // namespace esker::roads
