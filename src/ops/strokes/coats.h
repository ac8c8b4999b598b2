// What strokes that are laid in order, each partly hiding those before, come to on one patch.
#pragma once

#include "ops/strokes/brushwork.h"

namespace esker::strokes {

// The "over" operator (Porter & Duff 1984), with `paint` premultiplied by `cover`. So the strokes together take a value
// v to v + (paint / cover - v) * cover, which is the engine's blend with `cover` as the footprint.
struct Coats {
  shapes::Patch::Array<double> cover{};
  shapes::Patch::Array<double> paint{};

  void clear() { *this = {}; }
  // value(i) is what the stroke moves sample i toward.
  void lay(const Mark& mark, auto value) {
    mark.each([&, strength = std::abs(mark.amount) * mark.fade](Index i, double weight) {
      const double opacity = weight * strength;
      cover[i] += (1 - cover[i]) * opacity;
      paint[i] += opacity > 0 ? (value(i) - paint[i]) * opacity : 0;
    });
  }
  float colour(Index i, float bare) const { return cover[i] > 0 ? float(paint[i] / cover[i]) : bare; }
};

}  // namespace esker::strokes
