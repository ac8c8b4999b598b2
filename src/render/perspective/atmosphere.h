// The sun, the sky and the haze.
#pragma once

#include "render/perspective/space.h"

namespace esker::perspective {

class Atmosphere {
 public:
  // The sky begins at `horizon`, the sine of an angle above level. `depth` is the distance at which haze is plain.
  Atmosphere(Vec3 sun, double horizon, double depth, bool present = true);

  // If not, the sky is black and nothing is hazy.
  bool present() const { return present_; }
  Vec3 sun() const { return sun_; }
  // What a white surface gives back when it faces the sun, and when it lies open to the whole sky.
  Color sunlight() const { return sunlight_; }
  Color skylight() const { return present_ ? Color{0.3F, 0.42F, 0.66F} : Color{0.012F, 0.012F, 0.012F}; }

  Color clear_sky(Vec3 direction) const;
  // With clouds.
  Color sky(Vec3 direction) const;
  // `light` from `distance` away. `lowness` is 0 for the highest ground and 1 for the lowest, where haze gathers.
  Color through_haze(Color light, Vec3 direction, double distance, double lowness) const;

 private:
  Color haze(Vec3 direction) const;

  Vec3 sun_;
  double horizon_;
  double depth_;
  bool present_;
  Color sunlight_;
  Color sunward_haze_;
};

// Film's response: contrast in the middle tones, and highlights that approach white.
Rgb develop(Color light);

}  // namespace esker::perspective
