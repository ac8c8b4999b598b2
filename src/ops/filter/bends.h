// The noise that warps a planet: a vector at each point of space. It is in doubles, because it may move ground a
// thousand kilometres, and must still be smooth at a centimetre.
#pragma once

#include <array>
#include <vector>

#include "core/hash.h"
#include "core/space.h"

namespace esker::ops {

// For one thread. A value depends on its point alone.
class Bends {
 public:
  // Each octave is half as wide and as tall as the last. Those that samples `spacing` apart cannot show fade out.
  Bends(double wavelength, double octaves, double spacing, Hash seed);

  // Each part of the first octave is about -1 to 1.
  Vec3 at(Vec3 point);

 private:
  struct Octave {
    Hash seed = 0;
    double frequency = 1;
    double weight = 1;
    Vec3 shift;                                    // Cells.
    Vec3 cell{0.5, 0.5, 0.5};                      // The last that was asked for; none at first.
    std::array<std::array<Vec3, 3>, 8> gradients;  // At its corners: the vector's change along x, y and z.

    Vec3 at(Vec3 point);
  };

  std::vector<Octave> octaves_;
};

}  // namespace esker::ops
