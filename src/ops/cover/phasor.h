// Phasor noise (Tricard et al. 2019): a sum of short wave packets, whose phase runs in stripes that bend, fork and end.
#pragma once

#include "ops/cover/wind.h"
#include "ops/ground/grain.h"
#include "ops/ground/sites.h"

namespace esker::ops::cover {

// A value, with its change for each metre east and north.
struct Sloped {
  double value = 0;
  Vec2 rise;

  friend Sloped operator+(Sloped a, Sloped b) { return {a.value + b.value, a.rise + b.rise}; }
  friend Sloped operator+(Sloped a, double b) { return {a.value + b, a.rise}; }
  friend Sloped operator*(Sloped a, double b) { return {a.value * b, a.rise * b}; }
  friend Sloped operator*(Sloped a, Sloped b) { return {a.value * b.value, a.rise * b.value + b.rise * a.value}; }
};

// How the dunes of a whole district differ from the usual.
class Districts {
 public:
  struct Manner {
    Vec2 wind;
    double size = 1;
  };

  Districts() = default;
  Districts(const Setting& setting, const Wind& wind, double spacing);
  // One for each site.
  std::vector<Manner> at(std::span<const Sites::Site> sites) const;

 private:
  Wind wind_;
  bool planet_ = false;
  Grain veer_;
  Grain size_;
};

class Phasor {
 public:
  struct Keys {
    double wavelength = 1;  // Metres.
    double heading = 0;     // Degrees anticlockwise from the wind to the way that the phase grows.
    double scatter = 0;     // The most that a packet's own heading differs.
    Vec2 packet{2, 2};      // Its radii in wavelengths, across its crests and along them.
  };

  // The sum at one sample. Its parts are mostly within -1 and 1.
  struct Sum {
    Sloped real;
    Sloped imaginary;

    // In turns.
    Sloped phase() const;
    // From 0, where a stripe ends, toward 1.
    Sloped strength() const;
  };

  Phasor() = default;
  Phasor(const Setting& setting, const Keys& keys, Hash seed);
  // Row by row.
  std::vector<Sum> over(const Grid& grid, const Window& window, const Districts& districts) const;

 private:
  Keys keys_;
  Sites sites_;
};

}  // namespace esker::ops::cover
