// Endless land as a camera sees it: nested rectangles that reach to the horizon, each with cells twice as wide as the
// one inside it, as in geometry clipmaps (Losasso & Hoppe 2004). They cover only what is in view.
#pragma once

#include "render/perspective/land.h"

namespace esker::perspective {

struct Cascade {
  std::vector<Land> lands;  // The finest first. They share a datum, a range of heights and a mean slope.
  double haze = 0;          // Metres at which it is plain.
  double horizon = 0;       // The sine of the angle above level at which the land has faded into the sky.
};

// The camera that frames the options' window, or the default one, from clear of the ground.
Camera framing_camera(const Terrain& terrain, const PerspectiveOptions& options, const Progress& progress);

// Throws an InputError if the camera is under the ground, or absurdly high.
Cascade sample_cascade(const Terrain& terrain, const Camera& camera, const PerspectiveOptions& options,
                       const Progress& progress);

}  // namespace esker::perspective
