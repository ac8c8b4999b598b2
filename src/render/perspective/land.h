// A terrain's samples, made ready for rays: in cells, with voids filled, and with an apron all round so that the
// ground does not end at a cut.
#pragma once

#include "core/image.h"
#include "engine/terrain.h"
#include "render/camera.h"
#include "render/color_scale.h"
#include "render/map_grid.h"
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

  // Scenery is drawn as on a core of this side, whose first sample lies so far away; by default, as on this one.
  std::optional<double> scenery_side;
  Vec2 scenery_offset;

  // The lowest that anything can be seen.
  float floor() const { return float(sea.value_or(0)); }
  // A typical side of the core.
  double side() const { return std::sqrt(double(core.width) * double(core.height)); }
  // The factor on slopes, in shading only, that lets gentle ground show its form.
  double emphasis() const { return std::clamp(0.12 / std::max(mean_slope, 1e-9), 1.0, 30.0); }
  // How far a core with no apron has given way to a coarser one round it: 0 well inside, and 1 from its edge on.
  float fade_at(Vec2 at) const;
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

// The ground of one window in metres, with its voids filled, and raised to the surface of any lake or river.
struct Samples {
  Raster heights;
  Raster depths;  // Of those; empty for none.
  Raster field;   // Empty unless one is named.
  Image colors;   // Of the materials; empty if there are none, or beside a field.

  Finish finish() const;
};

Samples read_samples(const Terrain& terrain, const std::string& field, const MapGrid& map, const Progress& progress);
Image paint_field(const Raster& field, const ColorScale& scale);
// Of the ground that is not under `floor`.
double mean_slope(const Raster& heights, Vec2 spacing, double floor);

Land sample_land(const Terrain& terrain, const PerspectiveOptions& options, const Progress& progress);

}  // namespace esker::perspective
