// Where the samples of a planet's block lie on a cube sphere, and how a lattice's values are read there.
#pragma once

#include <functional>
#include <memory>

#include "hydrology/cube.h"
#include "ops/planes/plane.h"

namespace esker::erosion {

// Those of a block's samples that lie on one face.
class FaceSamples {
 public:
  struct Sample {
    Vec2 at;  // See cube_sphere::Point.
    Cell column = 0;
    Cell row = 0;  // In the block.
  };

  FaceSamples(int face, const std::vector<Sample>& samples);

  int face() const { return face_; }
  std::span<const Sample> all() const { return samples_; }
  // The cells of a lattice that hold them, with their far edges.
  Window window(const Cube& cube) const;

  // Visits each that lies between `low` and `high`, and some others.
  void each_within(Vec2 low, Vec2 high, auto visit) const {
    const Site first = bucket_at(low);
    const Site last = bucket_at(high);
    const Index west = std::max<Index>(first.column, 0);
    const Index east = std::min(last.column + 1, buckets_.column);
    for (Index r = std::max<Index>(first.row, 0); r <= std::min(last.row, buckets_.row - 1) && west < east; ++r) {
      const Cell* starts = &starts_[r * buckets_.column];
      for (Cell k = starts[west]; k < starts[east]; ++k) visit(samples_[k]);
    }
  }

 private:
  Site bucket_at(Vec2 at) const {
    return {Index(std::floor((at.x - low_.x) * density_)), Index(std::floor((at.y - low_.y) * density_))};
  }

  int face_;
  Vec2 low_{1, 1};
  Vec2 high_;
  double density_ = 1;  // Buckets along a face.
  Site buckets_;        // How many there are.
  std::vector<Cell> starts_;
  std::vector<Sample> samples_;  // By bucket.
};

// Each thread remembers its last answer, since the layers of a block all ask the same.
std::shared_ptr<const std::vector<FaceSamples>> on_faces(const Grid& grid, const Window& window);

// Fills a window of a planet's grid from the windows of `cube` that `source` gives.
enum class Reading { smooth, nearest };
void read_faces(const Cube& cube, const std::function<Plane(const Window&)>& source, Reading reading, const Grid& grid,
                View out);

// Fills `out` from samples that are kept where `home` takes it.
void unfold(ConstView kept, const Motion& home, View out);

}  // namespace esker::erosion
