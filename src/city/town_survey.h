// The ground under a town, as its streets are planned on it.
#pragma once

#include "city/town.h"
#include "engine/road.h"

namespace esker::city {

// Places are in the town's plan. Nothing here depends on the world's resolution.
class TownSurvey {
 public:
  // In rising order of how much it is in the way.
  enum class Going : std::uint8_t {
    dry,
    wet,     // A river or lake, or its bank.
    barred,  // The sea or its shore, a void, or past the world's edge.
  };

  TownSurvey(const Town& town, const Setting& setting);

  // Both are smoothed over about a street's width.
  double height(Vec2 place) const;
  Vec2 gradient(Vec2 place) const;
  Going going(Vec2 place) const;

 private:
  void widen_obstacles();
  void smooth();

  double spacing_;
  Index half_;                  // Cells from the centre to each side.
  Index side_;                  // Samples.
  std::vector<float> heights_;  // From the south-west corner.
  std::vector<Going> going_;
};

}  // namespace esker::city
