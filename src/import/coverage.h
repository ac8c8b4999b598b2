// Where a region's file has ground of its own, and where it has only voids.
#pragma once

#include <mutex>

#include "ops/heightmap/pyramid.h"
#include "ops/heightmap/sea.h"

namespace esker::planet {

// Places and spacings are in the file's cells, as in a Pyramid.
class Coverage {
 public:
  // `sea` may be null. `cell` is the metres from one sample to the next.
  Coverage(std::shared_ptr<const HeightmapReader> unfilled, std::shared_ptr<const ops::SeaKeeper> sea,
           const Pyramid::Shape& shape, Vec2 cell);

  // Each from 0 to 1.
  struct Shares {
    float land = 1;  // 1 on every valid sample, and 0 from `feather` metres into a void.
    float sea = 0;   // What the sea takes of the rest.
  };
  std::vector<Shares> at(std::span<const Vec2> places, Vec2 spacing, double feather) const;

 private:
  Raster occupied_squares() const;
  Raster distances() const;
  double distance_at(Vec2 place) const;

  std::shared_ptr<const HeightmapReader> file_;
  Pyramid::Shape shape_;
  Vec2 cell_;
  Index square_;  // Samples along a side of each cell of `distances_`.
  Pyramid valid_;
  std::optional<Pyramid> sea_;
  mutable std::mutex mutex_;
  mutable Raster distances_;  // Metres to the nearest square with a valid sample. Made when a wide void is first met.
};

}  // namespace esker::planet
