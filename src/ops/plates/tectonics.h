// Plates on a sphere of radius 1, and what happens where they meet. After Cortial et al. 2019, but with no history:
// each plate is a cell of a power diagram, and each border an arc of a great circle.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

#include "core/hash.h"
#include "core/space.h"

namespace esker::ops::tectonics {

// Kilometres. Landforms have Earth's sizes on a sphere this large, and shrink with the planet.
inline constexpr double kRadius = 6371;

struct Plate {
  Vec3 pull;  // A place belongs to the plate for which its product with this is greatest.
  Vec3 spin;
  bool continental = false;
};

struct Border {
  enum class Kind { transform, ridge, rift, subduction, collision };

  // Where a place lies, in kilometres.
  struct Offset {
    double across = 0;  // Toward the plate that rides over the other.
    double along = 0;   // From the middle.
    double past = 0;    // The nearer end; negative between them.
  };
  Offset offset_of(Vec3 place) const;

  Kind kind = Kind::transform;
  bool under_continent = false;  // The overriding plate is continental.
  double speed = 0;              // At which the two meet or part: about 0.4 to 1.
  Hash seed = 0;
  Vec3 normal;
  Vec3 middle;
  Vec3 tangent;
  Vec2 half;  // The cosine and sine of half its length.
};

inline Border::Offset Border::offset_of(Vec3 place) const {
  const double along = dot(place, tangent);
  const double facing = dot(place, middle);
  const double past = std::abs(along) * half.x - facing * half.y;
  // The sine stops growing at a quarter turn.
  const double behind = std::max(-(facing * half.x + std::abs(along) * half.y), 0.0);
  return {kRadius * dot(place, normal), kRadius * along, kRadius * (past + 2 * behind)};
}

// A hot spot's, active or carried off by the plate.
struct Volcano {
  Vec3 place;
  double radius = 0;  // Kilometres.
  double height = 0;  // Metres above the sea's floor.
};

struct Tectonics {
  // `land` is the share of the sphere that continental plates should about cover. If `is_land` is not empty, they are
  // instead those that it puts much land on.
  Tectonics(Hash seed, int count, double land, const std::function<bool(Vec3)>& is_land = {});

  // From -1 on oceanic plates to 1 on continental ones, smooth across their borders.
  double buoyancy_at(Vec3 place) const;

  std::vector<Plate> plates;
  std::vector<Border> borders;
  std::vector<Volcano> volcanoes;
};

}  // namespace esker::ops::tectonics
