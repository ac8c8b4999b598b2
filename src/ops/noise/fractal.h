// Fractal noise on the plane or in space, after Musgrave (Texturing & Modeling, 3rd ed., ch. 16), for any op that wants
// some.
#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "core/grid.h"
#include "core/hash.h"
#include "core/raster.h"
#include "ops/noise/calibration.h"

namespace esker::noise {

struct Settings {
  Type type = Type::fbm;
  Basis basis = Basis::perlin;
  Cells cells = Cells::nearest;
  double jitter = 1;
  Vec2 wavelength{1, 1};  // The first octave's cell, in metres.
  double octaves = 1;     // 1 to kMaxOctaves.
  double persistence = 0.5;
  double lacunarity = 2;
  double offset = 0;  // Not negative; nor is `gain`.
  double gain = 0;
  double displacement = 0;  // Wavelengths, as is `shift`.
  Vec2 shift;
  double rotation = 0;  // Degrees, anticlockwise.
  bool antialias = true;
  std::optional<Range> heights;  // Trough and peak. Without them the plain sum comes out, each octave about -1 to 1.
  std::optional<Vec2> period;    // Metres after which the noise repeats. Not with `rotation`.
  Hash seed = 0;
  // Three dimensions, for planets: `wavelength` and `shift` are then along x and z, and `rotation` is about z.
  bool solid = false;
};

// Immutable, so any thread may call it. A value's bits depend on its position and on the spacing alone: `fill` and
// `sample` agree, though on a planet only to a few thousandths of one octave. Making one can take a millisecond.
class Fractal {
 public:
  explicit Fractal(const Settings& settings);

  // Writes the samples of `grid` in out's window. Each row must have room up to a multiple of kMaxLanes.
  void fill(const Grid& grid, View out) const;

  // out[i] is the noise at (x[i], y[i]), without the detail that samples `spacing` apart cannot show.
  void sample(std::span<const double> x, std::span<const double> y, Vec2 spacing, std::span<float> out) const;
  // The same for solid noise.
  void sample(std::span<const Vec3> points, double spacing, std::span<float> out) const;

  // Writes how far the heights on any finer grid may lie from this grid's, at and round each sample.
  void error_bound(const Grid& grid, View out) const;

 private:
  static constexpr double kKnotsACell = 8;  // The fewest with which an octave is interpolated.
  static constexpr double kSteepest = 3;    // About the most that Perlin noise changes, per cell.

  void fit_heights(Range heights);
  double visibility(const Lattice& lattice, Vec2 spacing) const;
  Plan plan(Vec2 spacing) const;
  Plan plan_for(const Grid& grid) const;
  void fill(const Plan& faded, const Grid& grid, View out) const;
  void place_on_plane();
  void place_in_space();
  double cells_a_sample(const Lattice& lattice, Vec2 spacing) const;
  double crowding() const;
  const Detail& detail() const;
  double error_bound_beyond(const Plan& faded, int first, float weight) const;
  double change_a_sample(const Lattice& lattice, Vec2 spacing) const;
  double knot_error(const Plan& faded, const Grid& grid, int k) const;

  Settings settings_;
  Pattern pattern_;
  std::vector<Lattice> lattices_;
  std::vector<double> amplitudes_;
  std::vector<Tail> tails_;  // One for each octave, and an empty one after the last.
  struct LazyDetail {
    std::once_flag measured;
    Detail detail;
  };
  std::shared_ptr<LazyDetail> detail_ = std::make_shared<LazyDetail>();  // Only level of detail needs it.
  double scale_ = 1;
  double bias_ = 0;
};

}  // namespace esker::noise
