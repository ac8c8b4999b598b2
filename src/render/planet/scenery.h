// A planet's land, sea and sky, lit.
#pragma once

#include "render/color_scale.h"
#include "render/perspective/buildings.h"
#include "render/perspective/climate_map.h"
#include "render/planet/air.h"
#include "render/planet/atlas.h"
#include "render/planet/lens.h"

namespace esker::planet {

// What a coarse map tells of the whole planet.
struct PlanetSummary {
  Range heights;
  std::optional<double> sea;
  double spacing = 1;  // The map's, in metres.
  double slope = 0;    // Root mean square, of dry ground at that spacing.
  bool air = true;

  double floor() const { return sea.value_or(heights.low); }
  double relief() const { return std::max(heights.high - floor(), 0.0); }
};

PlanetSummary summary_of(const Terrain& terrain, const Ellipsoid& figure, const Progress& progress);

enum class Finish {
  kNatural,  // Grass, rock and snow, by height, slope and latitude, or by `Look::climate`.
  kMaterials,
  kHeights,  // The colours of `Look::scale`.
  kField,    // The same, with no sea and no air.
};

struct Look {
  Finish finish = Finish::kNatural;
  ColorScale scale = ColorScale::for_field({});
  Vec3 sun;  // A unit vector.
  std::optional<perspective::ClimateMap> climate;
};

// Where a ray from the eye meets the ground or the sea.
struct Spot {
  Vec3 position;
  Vec3 direction;  // The ray's, of unit length.
  Vec2 degrees;    // Longitude and latitude.
  Compass compass;
  double blur = 0;  // The side of a square with the area that a pixel covers there, in metres.
};

Spot spot_at(const Ellipsoid& figure, const Lens& lens, Atlas::Reader& atlas, Vec3 direction, double distance);

class Scenery {
 public:
  Scenery(const Ellipsoid& figure, const PlanetSummary& summary, Look look, const Lens& lens);

  // What is seen along a unit vector, where the surface is at `distance`, which is infinite for the sky.
  // `sunny` is the share of it that no building shades.
  Rgb color(Atlas::Reader& atlas, Vec3 direction, double distance, float sunny) const;
  Rgb color(Atlas::Reader& atlas, Vec3 direction, const Facade& facade, float sunny) const;
  Vec3 sun() const { return look_.sun; }

 private:
  Color sky_light(Vec3 direction) const;
  Color surface_light(Atlas::Reader& atlas, const Spot& spot, float sunny) const;
  Color land_light(Atlas::Reader& atlas, const Spot& spot, const Ground& ground, Color sunlight) const;
  // The share of a pixel that a lake or river covers.
  float inland_water(Atlas::Reader& atlas, const Spot& spot, const Ground& ground) const;
  Color sea_color(double depth) const;
  // Of ground or water at this height.
  std::optional<perspective::Weather> weather_at(const Spot& spot, double height) const;
  // Broad noise, for patches of country.
  double patches_at(const Spot& spot) const;
  // `swell` is 1 at sea, and less where water is sheltered.
  Color water_light(const Spot& spot, Color color, double height, double swell, Color sunlight) const;
  Rgb field_color(Atlas::Reader& atlas, const Spot& spot) const;
  // The share of the sun that the land leaves in sight from this height.
  float sunshine(Atlas::Reader& atlas, const Spot& spot, double height) const;
  // The factor on slopes, in shading only, that lets relief show from afar.
  double emphasis(double blur) const;
  // Metres on a plane that touches the planet near the camera, for noise.
  Vec2 on_plane(const Spot& spot) const;

  Ellipsoid figure_;
  PlanetSummary summary_;
  Look look_;
  Lens lens_;
  Air air_;
  Compass plane_;
  float exposure_;
};

}  // namespace esker::planet
