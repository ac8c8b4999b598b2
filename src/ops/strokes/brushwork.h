// A layer's strokes as they lie in the world, in a bounding volume hierarchy, so that each costs only where it is.
#pragma once

#include "ops/shapes/patch.h"
#include "ops/strokes/stroke.h"

namespace esker::strokes {

// One stroke on one patch.
struct Mark {
  std::size_t stroke = 0;
  double amount = 0;
  // A brush is never under two cells in radius. A finer one is widened, and made fainter by this factor, which keeps
  // its volume.
  double fade = 1;
  // The brush, before it fades: 1 on the stroke's spine and 0 at its radius. Indexed as Patch::Array is.
  const shapes::Patch::Array<double>* weights = nullptr;
  Window patch;  // Of the grid.
  Window part;   // Of the patch, from its corner. All other samples are untouched, and their weights are not set.

  // Calls visit(i, weight).
  void each(auto visit) const {
    for (Index r = part.row; r < part.end_row(); ++r) {
      const Index start = r * shapes::Patch::kSide;
      for (Index i = start + part.column; i < start + part.end_column(); ++i) visit(i, (*weights)[i]);
    }
  }
};

class Brushwork {
 public:
  // Fails at the row of a stroke that does not fit the world.
  Brushwork(std::span<const Stroke> strokes, const Setting& setting);

  // Sets the block to `bare`. Then, for each patch that a stroke may touch, it calls `start`, `mark` for each such
  // stroke in the recipe's order, and `finish`. A mark may have no weight at all, and must then change nothing.
  void paint(const Block& block, float bare, const std::function<void()>& start,
             const std::function<void(const Mark&)>& mark, const shapes::PatchVisitor& finish) const;

  // The strokes that may touch a window, in order.
  std::vector<std::size_t> touching(const Grid& grid, const Window& window) const;

  // Holds every stroke. Empty if there are none.
  shapes::Box bounds() const { return tree_.empty() ? shapes::Box::empty() : tree_.front().box; }

 private:
  struct Brush {
    double radius;
    double amount;
    double length;
  };
  // A few segments of one stroke. A dab is one segment of no length.
  struct Run {
    std::size_t stroke;
    std::size_t first;  // Of points_, as is the next.
    std::size_t last;
    shapes::Box box;  // With the brush's radius.
  };
  // In depth-first order, so its first child follows it.
  struct Branch {
    shapes::Box box;
    std::size_t next;  // The first branch that is not within it.
    std::size_t run;   // If it is a leaf.
  };
  struct Hit {
    std::size_t run;
    Vec2 shift;  // Whole periods of a wrapped world.
  };

  void add(const Stroke& stroke, const Setting& setting);
  void add_leg_on_planet(Vec3 to, const Stroke& stroke);
  void grow(std::span<std::size_t> runs);
  // In the order of their runs.
  void find(const shapes::Box& box, const Grid& grid, std::vector<Hit>& hits) const;
  Window weigh(const shapes::Patch& patch, std::span<const Hit> hits, double radius,
               shapes::Patch::Array<double>& weights) const;

  shapes::Datum datum_;
  std::optional<Extent> period_;
  std::vector<Brush> brushes_;
  std::vector<Vec3> points_;
  std::vector<Run> runs_;
  std::vector<Branch> tree_;
};

}  // namespace esker::strokes
