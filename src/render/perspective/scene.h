// The land and its water, lit.
#pragma once

#include "render/perspective/atmosphere.h"
#include "render/perspective/buildings.h"
#include "render/perspective/framing.h"

namespace esker::perspective {

// For land that has an edge: the sky comes down to meet it, short of the true horizon.
Atmosphere atmosphere_for(const Land& land, Vec3 eye, Vec3 sun, bool present);

class Scene {
 public:
  // `land` and any `buildings` must outlive the scene. `heights` are those that colours are spread over, in cells.
  // So must `beyond`: a coarser scene that holds all of this one, and that rays go on into. Heights of both count from
  // one datum.
  Scene(const Land& land, const Buildings* buildings, Range heights, const Atmosphere& air, double pixel_angle,
        const Scene* beyond = nullptr);

  // The light that comes back along a ray from the eye, which meets nothing short of `nearest`.
  Color trace(const Ray& ray, double nearest = 0) const;

 private:
  // A ray, or a length, in the cells of the scene beyond.
  Ray onward(const Ray& ray) const;
  double onward(double cells) const { return cells * land_.summary.cell / beyond_->land_.summary.cell; }
  // The light from the ground or the sea at that distance. Near an edge it fades into that of the scene beyond.
  Color landed(const Ray& ray, double distance, bool at_sea) const;
  // What water mirrors, if that is not the sky.
  std::optional<Color> mirrored_land(const Ray& ray, double nearest) const;
  // The height below which the scenes beyond hide the sun from a place.
  float shade_from_beyond(Vec2 at) const;
  // Where a place is among the patterns of scenery.
  Vec2 in_scenery(Vec3 at) const { return at.ground() + land_.summary.scenery_offset; }
  // In all of these, `blur` is the width of a pixel where the ray lands.
  Color ground_light(const Ray& ray, double distance, double blur) const;
  // The same, with any lake or river that lies there.
  Color surface_light(const Ray& ray, double distance, double blur) const;
  Color sea_light(const Ray& ray, double distance, double blur) const;
  Color paint_at(const Cell& cell) const;
  // In the space of rays.
  std::optional<Facade> facade_along(const Ray& ray, double farthest) const;
  Color facade_light(const Ray& ray, const Facade& facade) const;
  bool shaded_by_building(Vec3 at) const;
  // The share of the sun that is in sight from a point of the ground or the water.
  float sunshine(Vec3 at, const Cell& cell) const;
  Color lit(Color color, Vec3 normal, Vec3 at, const Cell& cell) const;
  Color light_in_water(float sunny) const;
  // `body` is the light from within the water.
  Color water_light(Color body, const Ray& ray, Vec3 at, Vec3 normal, float sunny) const;
  Color seen(Color light, const Ray& ray, double distance) const;

  const Land& land_;
  const Buildings* buildings_;
  const Scene* beyond_;
  Range heights_;
  double side_;
  double emphasis_;
  double pixel_angle_;
  Atmosphere air_;
  Shares sun_;
  Shares sky_;
};

}  // namespace esker::perspective
