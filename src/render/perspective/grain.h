// Noise that gives ground, water and cloud their texture.
#pragma once

#include "core/geometry.h"

namespace esker::perspective {

struct Grain {
  double value = 0;  // Mostly within 1 of 0.
  Vec2 slope;        // Of the same order; each octave adds as much as the last.
};

// Octaves from `longest` down, each `persistence` times as strong as the last. They fade out near `shortest`.
Grain grain_at(Vec2 at, double longest, double shortest, double persistence);

}  // namespace esker::perspective
