// What the noise kernels are told, and their entry points.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "core/grid.h"
#include "core/raster.h"

namespace esker::noise {

enum class Type { smooth, turbulence, fbm, hetero, hybrid, ridged };
enum class Basis { perlin, simplex, cellular };
enum class Cells { nearest, edge, flat };

inline constexpr int kMaxOctaves = 32;
// In three dimensions. It makes simplex noise about as fine as Perlin's at the same wavelength.
inline constexpr double kSimplicesACell = 0.6;

inline bool is_plain_sum(Type type) { return type == Type::smooth || type == Type::fbm; }

// A coordinate in metres becomes one in cells: metres * frequency + shift.
struct Axis {
  double frequency = 1;
  double shift = 0;
  double period = 0;  // Cells after which the lattice repeats; 0 for never.
};

struct Lattice {
  Axis x;
  Axis y;
  std::uint32_t seed = 0;
  Axis z;  // In three dimensions, where nothing has a period.
};

// Moves each look-up by two Perlin noises, times `metres`; or in three dimensions by three, times metres.x.
struct Displacement {
  Lattice x;
  Lattice y;
  Vec2 metres;
  Lattice z;
};

// The rows of the matrix that takes planet-fixed metres to the lattices' axes.
using Frame = std::array<Vec3, 3>;

// A cellular distance d becomes the value d / (constant + slope * d) - 1.
struct CellCurve {
  float constant = 1;
  float slope = 0;
};

// All that does not depend on the spacing or the octave.
struct Pattern {
  Type type = Type::fbm;
  Basis basis = Basis::perlin;
  Cells cells = Cells::nearest;
  float jitter = 1;
  CellCurve curve;
  float offset = 0;
  float gain = 0;
  Vec2 x_axis{1, 0};  // The lattice's, in the world.
  std::optional<Displacement> displacement;
  std::optional<Frame> frame;  // Makes the noise three-dimensional, and takes the place of `x_axis`.

  bool rotated() const { return x_axis != Vec2{1, 0}; }
};

// The mean of an octave and all after it, as a cubic in the weight that reaches that octave; constant term first.
using Tail = std::array<double, 4>;

// The terms of a Tail that hold the weight, times the share of it that is wanted.
struct Filler {
  float linear = 0;
  float square = 0;
  float cube = 0;
  float unit = 1;  // What a carried weight of 1 stands for.

  bool empty() const { return linear == 0 && square == 0 && cube == 0; }
};

// So that a sample need multiply by neither, the amplitude and gain go into `factor` and the offset. Hybrid and ridged
// sums then carry an octave's own term as the next one's weight, in units of gain / amplitude.
struct Octave {
  Lattice lattice;
  float amplitude = 1;  // Faded.
  float factor = 1;     // Multiplies the basis.
  float lift = 0;       // Is added to that: the offset of hetero and hybrid, scaled likewise.
  float crest = 0;      // The offset of ridged.
  float ceiling = 0;    // The carried weight that stands for 1.
  bool fading = false;  // More faded than the octave before, so `filler` makes up the difference.
  Filler filler;
};

// The sum for one spacing: height = (octaves + filler) * scale + bias.
struct Plan {
  Pattern pattern;
  std::array<Octave, kMaxOctaves> octaves;
  int count = 0;
  Filler filler;  // For the octaves that have faded out.
  float scale = 1;
  float bias = 0;
  int broad = 0;            // On a planet's grid, this many octaves are interpolated between knots.
  double knot_spacing = 0;  // Degrees. It divides 90, and is several samples.
};

void sum_at_points(const Plan& plan, std::span<const double> x, std::span<const double> y, std::span<float> out);

// The same bits as at the grid's points. Writes whole vectors, as does the next.
void sum_in_tiles(const Plan& plan, const Grid& grid, View out);

// The same bits several times sooner, for Perlin or simplex noise that is neither rotated nor displaced.
void sum_on_grid(const Plan& plan, const Grid& grid, View out);

// These two are for a pattern with a frame, and the three above for one without. The second writes whole vectors.
void sum_in_space(const Plan& plan, std::span<const Vec3> points, std::span<float> out);
void sum_on_planet(const Plan& plan, const Grid& grid, View out);

}  // namespace esker::noise
