// The land and its water, lit.
#pragma once

#include "render/perspective/atmosphere.h"
#include "render/perspective/buildings.h"
#include "render/perspective/framing.h"

namespace esker::perspective {

class Scene {
 public:
  // `land` and any `buildings` must outlive the scene. `heights` are those that colours are spread over, in cells.
  Scene(const Land& land, const Buildings* buildings, Range heights, Vec3 eye, Vec3 sun, double pixel_angle);

  // The light that comes back along a ray from the eye.
  Color trace(const Ray& ray) const;

 private:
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
  Range heights_;
  double side_;
  double emphasis_;
  double pixel_angle_;
  Atmosphere air_;
  Shares sun_;
  Shares sky_;
};

}  // namespace esker::perspective
