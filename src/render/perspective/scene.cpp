#include "render/perspective/scene.h"

#include "render/perspective/cover.h"
#include "render/perspective/grain.h"
#include "render/water.h"

namespace esker::perspective {
namespace {

constexpr double kFarthest = 1e9;
constexpr Color kDeepWater{0.006F, 0.035F, 0.07F};
constexpr Color kShallowWater{0.025F, 0.2F, 0.21F};
constexpr Color kStream{0.08F, 0.17F, 0.22F};
constexpr Color kLake{0.014F, 0.05F, 0.075F};
constexpr Color kSeaBed{0.42F, 0.42F, 0.29F};
constexpr Color kFoam{0.7F, 0.72F, 0.72F};
constexpr Color kBounce{0.16F, 0.14F, 0.1F};  // Light from the slopes that hide the sky.

}  // namespace

Atmosphere atmosphere_for(const Land& land, Vec3 eye, Vec3 sun, bool present) {
  const LandSummary& summary = land.summary;
  const Raster& heights = land.ground.heights();
  const Vec3 to_middle =
      Vec3{double(heights.width()) / 2, double(heights.height()) / 2, summary.heights.middle()} - eye;
  const double half = double(std::max(summary.core.width, summary.core.height)) / 2;
  const double depth = std::sqrt(dot(to_middle, to_middle)) + half;
  if (summary.island) return {sun, 0, 1.6 * depth, present};
  return {sun, std::min(0.0, to_middle.z / (depth + double(summary.core.row) / 2)), depth, present};
}

Scene::Scene(const Land& land, const Buildings* buildings, Range heights, const Atmosphere& air, double pixel_angle,
             const Scene* beyond)
    : land_(land),
      buildings_(buildings),
      beyond_(beyond),
      heights_(heights),
      side_(land.summary.scenery_side.value_or(land.summary.side())),
      emphasis_(land.liquid ? 1 : land.summary.emphasis()),
      pixel_angle_(pixel_angle),
      air_(air),
      sun_(sun_exposure(
          land.ground.heights(), land.summary.floor(), air.sun(),
          beyond != nullptr ? [this](Vec2 at) { return shade_from_beyond(at); } : std::function<float(Vec2)>(),
          !air.present())),
      sky_(sky_exposure(land.ground.heights(), land.summary.floor(), float(emphasis_))) {}

Color Scene::trace(const Ray& ray, double nearest) const {
  const std::optional<double> sea = land_.summary.sea;
  const double to_sea = sea && ray.direction.z < 0 ? (*sea - ray.origin.z) / ray.direction.z : kFarthest;
  const double to_edge = beyond_ != nullptr ? land_.ground.exit(ray) : kFarthest;
  const std::optional<double> distance = land_.ground.hit(ray, to_sea, nearest);
  if (const auto facade = facade_along(ray, distance.value_or(std::min(to_sea, to_edge)))) {
    return seen(facade_light(ray, *facade), ray, facade->distance);
  }
  if (distance) return landed(ray, *distance, false);
  if (to_sea < std::min(to_edge, kFarthest)) return landed(ray, to_sea, true);
  const bool goes_on = beyond_ != nullptr && to_edge < kFarthest;
  return goes_on ? beyond_->trace(onward(ray), onward(to_edge)) : air_.sky(ray.direction);
}

Ray Scene::onward(const Ray& ray) const {
  const Vec3 origin = land_.summary.in_world(ray.origin);
  return {beyond_->land_.summary.place_of(origin.ground(), origin.z), ray.direction};
}

Color Scene::landed(const Ray& ray, double distance, bool at_sea) const {
  const double blur = distance * pixel_angle_;
  const Color own = seen(at_sea ? sea_light(ray, distance, blur) : surface_light(ray, distance, blur), ray, distance);
  if (beyond_ == nullptr) return own;
  const float share = land_.summary.fade_at(ray.at(distance).ground());
  return share > 0 ? mix(own, beyond_->landed(onward(ray), onward(distance), at_sea), share) : own;
}

std::optional<Color> Scene::mirrored_land(const Ray& ray, double nearest) const {
  const std::optional<double> distance = land_.liquid ? std::nullopt : land_.ground.hit(ray, kFarthest, nearest);
  const double to_edge = beyond_ != nullptr ? land_.ground.exit(ray) : kFarthest;
  if (const auto facade = facade_along(ray, distance.value_or(to_edge))) {
    return seen(facade_light(ray, *facade), ray, facade->distance);
  }
  if (distance) return seen(ground_light(ray, *distance, side_ / 100), ray, *distance);
  const bool goes_on = beyond_ != nullptr && to_edge < kFarthest;
  return goes_on ? beyond_->mirrored_land(onward(ray), onward(to_edge)) : std::nullopt;
}

// Walks toward the sun in steps that lengthen, over the finest ground that each place has.
float Scene::shade_from_beyond(Vec2 at) const {
  const Vec3 start = land_.summary.in_world({at.x, at.y, 0});
  const Vec3 sun = flipped(air_.sun());
  const double level = std::max(length(sun.ground()), 1e-6);
  double shade = -kFarthest;
  const Scene* scene = beyond_;
  double run = 2;
  while (run * sun.z / level < land_.summary.heights.high) {
    const Vec2 place = start.ground() + sun.ground() * (run * land_.summary.cell / level);
    const auto cell_in = [&] { return scene->land_.summary.place_of(place, 0).ground(); };
    while (scene != nullptr && scene->land_.summary.fade_at(cell_in()) == 1) scene = scene->beyond_;
    if (scene == nullptr) break;
    const double height = scene->land_.ground.height_at(cell_in()) * scene->land_.summary.cell / land_.summary.cell;
    shade = std::max(shade, height - run * sun.z / level);
    run *= 1.05;
  }
  return float(shade);
}

Color Scene::seen(Color light, const Ray& ray, double distance) const {
  const Vec3 at = ray.at(distance);
  const double lowness = std::clamp((heights_.high - at.z) / std::max(heights_.span(), 0.02 * side_), 0.0, 1.0);
  const double clarity = land_.finish == Finish::kField ? 0.5 : 1;
  const Color hazy = air_.through_haze(light, ray.direction, distance * clarity, lowness);
  const float mist = land_.ground.cell_at(at.ground()).blend(land_.mist);
  return mist > 0 ? mix(hazy, air_.sky(ray.direction), mist * mist) : hazy;
}

Color Scene::paint_at(const Cell& cell) const {
  return cell.blend([&](Index column, Index row) { return to_linear(land_.paint(column, row)); });
}

std::optional<Facade> Scene::facade_along(const Ray& ray, double farthest) const {
  if (buildings_ == nullptr) return std::nullopt;
  const LandSummary& summary = land_.summary;
  auto facade = buildings_->hit(summary.in_world(ray.origin), flipped(ray.direction), farthest * summary.cell);
  if (facade) {
    facade->distance /= summary.cell;
    facade->normal = flipped(facade->normal);
  }
  return facade;
}

Color Scene::facade_light(const Ray& ray, const Facade& facade) const {
  const Vec3 at = ray.at(facade.distance);
  const Vec3 sun = air_.sun();
  const Cell cell = land_.ground.cell_at(at.ground());
  const float on_ground = cell.blend(sun_);
  auto direct = float(std::max(dot(facade.normal, sun), 0.0));
  if (direct > 0 && shaded_by_building(at)) direct = 0;
  // A building may rise out of the shadow that its ground is in.
  if (direct > 0 && on_ground < 1 && land_.ground.hit({at, sun}, kFarthest)) direct *= on_ground;
  const Color ambient =
      ambient_light(facade.normal, {0, 0, 1}, sun, air_.skylight(), air_.sunlight() * float(on_ground * sun.z));
  return filtered(air_.sunlight() * direct + ambient, facade.color);
}

bool Scene::shaded_by_building(Vec3 at) const {
  return buildings_ != nullptr && buildings_->shade(land_.summary.in_world(at), flipped(air_.sun()));
}

float Scene::sunshine(Vec3 at, const Cell& cell) const { return shaded_by_building(at) ? 0 : cell.blend(sun_); }

Color Scene::lit(Color color, Vec3 normal, Vec3 at, const Cell& cell) const {
  const float open = cell.blend(sky_);
  const float direct = sunshine(at, cell) * float(std::max(dot(normal, air_.sun()), 0.0));
  const float ambient = open * float(0.55 + 0.45 * normal.z);
  return filtered(air_.sunlight() * direct + air_.skylight() * ambient + kBounce * (1 - ambient), color);
}

Color Scene::ground_light(const Ray& ray, double distance, double blur) const {
  const LandSummary& summary = land_.summary;
  const Vec3 at = ray.at(distance);
  const Cell cell = land_.ground.cell_at(at.ground());
  const Vec2 gradient = land_.ground.gradient_at(at.ground());
  if (land_.finish == Finish::kField) return lit(paint_at(cell) * 0.5F, normal_of(gradient * emphasis_), at, cell);

  // Height shifts the noise, so that it is not drawn out into streaks on a cliff.
  const Grain fine = grain_at(in_scenery(at) + Vec2{0.3, -0.8} * at.z, side_ / 110, 0.9 * blur, 0.85);
  if (land_.liquid) {
    const Color color = land_.finish == Finish::kMaterials ? paint_at(cell) : kDeepWater;
    const Vec3 normal = normal_of(gradient + fine.slope * 0.04);
    const Color body = lit(color * 0.7F, normal, at, cell);
    // Foam, which is pale, does not shine.
    return mix(water_light(body, ray, at, normal, cell.blend(sun_)), body, smoothstep(0.1, 0.5, color.red));
  }

  const double patches = grain_at(in_scenery(at), side_ / 9, side_ / 150, 0.65).value;
  Cover cover;
  if (land_.finish == Finish::kMaterials) {
    cover = {paint_at(cell) * float(0.72 + 0.06 * patches), 0.04 + 0.14 * std::min(length(gradient), 1.0)};
  } else {
    // A plane of this slope would hide a share of the sky; whatever more is hidden tells of a hollow.
    const double slope = length(gradient);
    const double shown = slope * emphasis_;
    const double shelter = 1 - cell.blend(sky_) - 0.31 * shown / std::sqrt(1 + 0.7 * shown * shown) - 0.03;
    const auto cover_of = air_.present() ? natural_cover : barren_cover;
    cover = cover_of({(at.z - heights_.low) * summary.cell, heights_.span() * summary.cell, summary.sea.has_value(),
                      slope, summary.mean_slope, shelter, patches, fine.value});
  }
  return lit(cover.color * float(1 + 0.06 * fine.value), normal_of(gradient * emphasis_ + fine.slope * cover.roughness),
             at, cell);
}

Color Scene::surface_light(const Ray& ray, double distance, double blur) const {
  if (land_.water.samples().empty()) return ground_light(ray, distance, blur);
  const Vec3 at = ray.at(distance);
  const Cell cell = land_.ground.cell_at(at.ground());
  const float wet = smoothstep(0, 0.8, cell.blend([&](Index c, Index r) { return wetness_of(land_.water(c, r)); }));
  if (wet == 0) return ground_light(ray, distance, blur);

  constexpr float kClear = 6;  // Metres.
  const Color color = mix(kLake, kStream, std::exp(-cell.blend(land_.water) / kClear));
  const Grain ripples = grain_at({0.45 * in_scenery(at).x, in_scenery(at).y}, side_ / 170, 1.5 * blur, 0.7);
  const float sunny = sunshine(at, cell);
  const Color water =
      water_light(filtered(light_in_water(sunny), color), ray, at, normal_of(ripples.slope * 0.015), sunny);
  return wet < 1 ? mix(ground_light(ray, distance, blur), water, wet) : water;
}

// Light spreads in water, which weakens the shadows on it.
Color Scene::light_in_water(float sunny) const {
  return air_.sunlight() * float((0.35 + 0.65 * sunny) * air_.sun().z) + air_.skylight();
}

Color Scene::sea_light(const Ray& ray, double distance, double blur) const {
  const LandSummary& summary = land_.summary;
  const Vec3 at = ray.at(distance);
  const Cell cell = land_.ground.cell_at(at.ground());
  const Grain ripples = grain_at({0.45 * in_scenery(at).x, in_scenery(at).y}, side_ / 170, 1.5 * blur, 0.7);

  // Water is as clear as it takes to show the shallows, and is opaque by the deepest point.
  const double clear = std::min(0.3 * at.z, std::max(25 / summary.cell, 0.004 * side_));
  const double bed = land_.ground.height_at(at.ground());
  const auto depth = float(std::max(at.z - bed, 0.0) / std::max(clear, 1e-9));
  const Color sand = land_.finish == Finish::kNatural ? kSeaBed : paint_at(cell) * 0.65F;
  Color color = mix(kDeepWater, kShallowWater, std::exp(-0.8F * depth) * smoothstep(0, 0.5 * at.z, bed));
  color = mix(color, sand, std::exp(-5 * depth) * smoothstep(0, 0.5 * at.z, bed));
  color = mix(color, kFoam, 0.5F * smoothstep(0.05, 0, depth * (1 + 0.5 * ripples.value)));

  const Cell open = summary.island && bed <= 0 ? land_.ground.cell_at({0, 0}) : cell;
  const float sunny = sunshine(at, open);
  return water_light(filtered(light_in_water(sunny), color), ray, at, normal_of(ripples.slope * 0.035), sunny);
}

Color Scene::water_light(Color body, const Ray& ray, Vec3 at, Vec3 normal, float sunny) const {
  const double facing = std::clamp(-dot(ray.direction, normal), 0.0, 1.0);
  Vec3 bounced = ray.direction + normal * (2 * facing);
  bounced.z = std::max(std::abs(bounced.z), 0.01);
  const Ray mirrored{at + Vec3{0, 0, 0.01}, normalized(bounced)};
  // Waves too small to see tilt toward the eye, so water mirrors a higher sky than glass would.
  Color reflection = air_.clear_sky(normalized(bounced + Vec3{0, 0, 0.06}));
  if (const std::optional<Color> land = mirrored_land(mirrored, 0)) reflection = mix(reflection, *land, 0.8F);

  // Schlick's approximation to Fresnel's law, held back at grazing angles as it is on a rough surface.
  const double grazing = 1 - facing;
  const double mirror = 0.02 + 0.7 * grazing * grazing * grazing * grazing * grazing;
  const double off_sun = 1 - dot(normal, normalized(air_.sun() - ray.direction));
  const float glint = 9 * sunny * std::exp(float(-500 * off_sun));
  return mix(body, reflection + air_.sunlight() * glint, float(mirror));
}

}  // namespace esker::perspective
