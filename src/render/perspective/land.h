// A terrain's samples, made ready for rays: in cells, with voids filled, and with an apron all round so that the
// ground does not end at a cut.
#pragma once

#include "core/image.h"
#include "engine/terrain.h"
#include "render/camera.h"
#include "render/perspective/exposure.h"
#include "render/perspective/height_field.h"

namespace esker::perspective {

// Lengths are in cells, and heights count from the lowest sample.
struct LandSummary {
  Window core;       // The terrain's own samples; the others are the apron.
  Vec2 north_west;   // The world's coordinates of the core's first sample.
  double cell = 1;   // Metres.
  double datum = 0;  // The lowest sample's height, in metres.
  Range heights;     // Of what is not under water.
  double mean_slope = 0;
  std::optional<double> sea;  // Only where it covers something.
  bool island = false;        // The sea is all round, and so goes on to the horizon.

  // The lowest that anything can be seen.
  float floor() const { return float(sea.value_or(0)); }
  // A typical side of the core.
  double side() const { return std::sqrt(double(core.width) * double(core.height)); }
  // The factor on slopes, in shading only, that lets gentle ground show its form.
  double emphasis() const { return std::clamp(0.12 / std::max(mean_slope, 1e-9), 1.0, 30.0); }
  Vec3 place_of(Vec2 at, double height) const;
  // The reverse: metres east, north and up.
  Vec3 in_world(Vec3 place) const;
};

// A direction, from the axes of rays to the world's or back.
inline Vec3 flipped(Vec3 direction) { return {direction.x, -direction.y, direction.z}; }

enum class Finish {
  kNatural,  // No paint: colours come from height and slope.
  kMaterials,
  kField,
};

struct Land {
  LandSummary summary;
  HeightField ground;
  Shares mist;  // What hides the apron's outer edge.
  Finish finish = Finish::kNatural;
  Image paint;          // A pixel a sample; empty for none.
  bool liquid = false;  // The ground is itself the surface of a sea.
  Raster water;         // Metres of lake or river, whose surface `ground` is; empty for none.
};

Land sample_land(const Terrain& terrain, const PerspectiveOptions& options, const Progress& progress);

}  // namespace esker::perspective
