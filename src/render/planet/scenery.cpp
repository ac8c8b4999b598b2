#include "render/planet/scenery.h"

#include "render/perspective/atmosphere.h"
#include "render/perspective/cover.h"
#include "render/perspective/grain.h"
#include "render/relief.h"
#include "render/shading.h"

namespace esker::planet {
namespace {

using perspective::filtered;
using perspective::Grain;
using perspective::grain_at;
using perspective::kDegree;
using perspective::smoothstep;

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kSunRadius = 0.0047;  // Radians.
constexpr Color kDeepWater{0.004F, 0.018F, 0.055F};
constexpr Color kShelfWater{0.01F, 0.075F, 0.13F};
constexpr Color kShallowWater{0.03F, 0.2F, 0.21F};
constexpr Color kStream{0.045F, 0.115F, 0.165F};
constexpr Color kLake{0.012F, 0.05F, 0.09F};
constexpr Color kIce{0.44F, 0.48F, 0.52F};
constexpr Color kSeaBed{0.36F, 0.36F, 0.25F};
constexpr Color kBounce{0.05F, 0.045F, 0.03F};  // Light from the slopes that hide the sky.

Vec3 normal_of(const Compass& compass, Vec2 gradient) {
  return normalized(compass.up - compass.east * gradient.x - compass.north * gradient.y);
}

// The same for cameras near each other, so that noise stays put on the ground as one moves.
Compass plane_near(const Place& place) {
  constexpr double kStep = 20;
  return compass_at(kStep * std::round(place.longitude / kStep), kStep * std::round(place.latitude / kStep));
}

// A low sun is made stronger, as a photographer would open up for it.
float exposure_for(double sun_sine) { return float(2.35 / (0.35 + std::max(sun_sine, 0.0))); }

}  // namespace

PlanetSummary summary_of(const Terrain& terrain, const Ellipsoid& figure, const Progress& progress) {
  const MapLattice map = map_lattice(figure, {}, 256);
  const Raster heights = map.lattice.read(terrain.heights(), progress);
  PlanetSummary summary{statistics_of(heights.view()).range, terrain.world().sea_level, map.spacing.y};
  summary.air = terrain.world().air;
  if (summary.heights.empty()) summary.heights = {0, 0};
  double squares = 0;
  double area = 0;
  for (Index row = 0; row + 1 < heights.height(); ++row) {
    const double width = map.narrowing[row];
    for (Index column = 0; column + 1 < heights.width(); ++column) {
      const Vec2 gradient = cell_gradient(heights.view(), column, row, {map.spacing.x * width, map.spacing.y});
      const float lowest = std::min(
          {heights(column, row), heights(column + 1, row), heights(column, row + 1), heights(column + 1, row + 1)});
      if (lowest < summary.floor() || !std::isfinite(gradient.x)) continue;
      squares += width * dot(gradient, gradient);
      area += width;
    }
  }
  if (area > 0) summary.slope = std::sqrt(squares / area);
  return summary;
}

Spot spot_at(const Ellipsoid& figure, const Lens& lens, Atlas::Reader& atlas, Vec3 direction, double distance) {
  const Vec3 position = lens.eye + direction * distance;
  // One step of Bowring's iteration, which is good to a millimetre at the heights of land.
  const double from_axis = std::max(length(position.ground()), 1e-9);
  const auto [a, b] = figure;
  const Vec3 reduced = normalized({from_axis * b, position.z * a, 0});
  const Vec3 meridian = normalized({from_axis - (a * a - b * b) / a * reduced.x * reduced.x * reduced.x,
                                    position.z + (a * a - b * b) / b * reduced.y * reduced.y * reduced.y, 0});
  const Vec2 around = position.ground() * (1 / from_axis);
  const Vec3 up{around.x * meridian.x, around.y * meridian.x, meridian.y};
  const Vec3 east{-around.y, around.x, 0};
  const Compass compass{east, cross(up, east), up};
  const Vec2 degrees{std::clamp(std::atan2(around.y, around.x) / kDegree, -180.0, 180.0),
                     std::clamp(std::atan2(meridian.y, meridian.x) / kDegree, -90.0, 90.0)};
  // The lie of the land comes from the atlas: a triangle's own would change the blur at each edge.
  const double pixel = distance / lens.focal;
  const Ground broad = atlas.ground(degrees, atlas.atlas().level_of(16 * pixel));
  const double facing = std::max(-dot(direction, normal_of(compass, {broad.east, broad.north})), 0.0);
  return {position, direction, degrees, compass, pixel / std::sqrt(0.07 + 0.93 * facing)};
}

Scenery::Scenery(const Ellipsoid& figure, const PlanetSummary& summary, Look look, const Lens& lens)
    : figure_(figure),
      summary_(summary),
      look_(std::move(look)),
      lens_(lens),
      air_(figure, summary.floor(), summary.relief(), look_.sun, summary.air),
      plane_(plane_near(figure.place_of(lens.eye))),
      exposure_(exposure_for(dot(look_.sun, normalized(lens.eye)))) {}

Rgb Scenery::color(Atlas::Reader& atlas, Vec3 direction, double distance, float sunny) const {
  const bool sky = std::isinf(distance);
  if (look_.finish == Finish::kField) {
    return sky ? Rgb{} : field_color(atlas, spot_at(figure_, lens_, atlas, direction, distance));
  }
  const Color light =
      sky ? sky_light(direction) : surface_light(atlas, spot_at(figure_, lens_, atlas, direction, distance), sunny);
  return perspective::develop(air_.through(light, lens_.eye, direction, distance) * exposure_);
}

Rgb Scenery::color(Atlas::Reader& atlas, Vec3 direction, const Facade& facade, float sunny) const {
  const Spot spot = spot_at(figure_, lens_, atlas, direction, facade.distance);
  const double ground = atlas.ground(spot.degrees, atlas.atlas().level_of(spot.blur)).height;
  const double height = std::max(figure_.place_of(spot.position).height, ground);
  const double sine = dot(spot.compass.up, look_.sun);
  const Color sunlight = air_.sunlight(height, sine) * sunshine(atlas, spot, height);
  const Color light = sunlight * float(sunny * std::max(dot(facade.normal, look_.sun), 0.0)) +
                      ambient_light(facade.normal, spot.compass.up, look_.sun, air_.skylight(sine),
                                    sunlight * float(std::max(sine, 0.0)));
  return perspective::develop(air_.through(filtered(light, facade.color), lens_.eye, direction, facade.distance) *
                              exposure_);
}

Color Scenery::sky_light(Vec3 direction) const {
  const double from_sun = length(direction - look_.sun);
  return Color{30, 28, 25} * smoothstep(kSunRadius + 1 / lens_.focal, kSunRadius, from_sun);
}

// Full where a pixel is as wide as the summary's cells, and none where it is a 4000th of that.
double Scenery::emphasis(double blur) const {
  constexpr double kClearSlope = 0.3;
  const double most = std::clamp(kClearSlope / std::max(summary_.slope, 1e-9), 1.0, 300.0);
  const float share = 1 + std::log2(float(blur / summary_.spacing)) / 12;
  return share > 0 ? std::pow(float(most), std::min(share, 1.0F)) : 1;
}

Vec2 Scenery::on_plane(const Spot& spot) const {
  // Height shifts the noise, so that it is not drawn out into streaks on a cliff.
  return Vec2{dot(spot.position, plane_.east), dot(spot.position, plane_.north)} +
         Vec2{0.2, -0.4} * (length(spot.position) - figure_.equatorial);
}

double Scenery::patches_at(const Spot& spot) const {
  const double near = grain_at(on_plane(spot), 9000, std::max(1.5 * spot.blur, 150.0), 0.7).value;
  if (!look_.climate) return near;
  // From orbit, where those have faded, broader ones keep a climate's belts from looking airbrushed.
  return near +
         1.4 * perspective::grain_round(spot.compass.up, 0.04, std::max(1.5 * spot.blur, 9000.0) / figure_.equatorial);
}

std::optional<perspective::Weather> Scenery::weather_at(const Spot& spot, double height) const {
  if (!look_.climate) return {};
  return look_.climate->at(spot.degrees, height - summary_.sea.value_or(0));
}

Rgb Scenery::field_color(Atlas::Reader& atlas, const Spot& spot) const {
  const double level = atlas.atlas().level_of(spot.blur);
  const float value = atlas.field(spot.degrees, level);
  if (!std::isfinite(value)) return kVoidColor;
  const Ground ground = atlas.ground(spot.degrees, level);
  const Vec3 normal = normal_of(spot.compass, Vec2{ground.east, ground.north} * emphasis(spot.blur));
  const auto light = float(std::max(1 + dot(normal - spot.compass.up, look_.sun), 0.3));
  return to_srgb(shade(look_.scale(value), {light, light, light}));
}

// The shore is drawn from the atlas, and so is as sharp as a pixel whatever the triangles' size.
Color Scenery::surface_light(Atlas::Reader& atlas, const Spot& spot, float sunny) const {
  const Ground ground = atlas.ground(spot.degrees, atlas.atlas().level_of(spot.blur));
  const double depth = summary_.sea.value_or(-kInfinity) - ground.height;
  const double height = ground.height + std::max(depth, 0.0);
  const Color sunlight =
      air_.sunlight(height, dot(spot.compass.up, look_.sun)) * (sunny * sunshine(atlas, spot, height));
  const double edge = 0.6 * spot.blur * length(Vec2{ground.east, ground.north}) + 1e-6;
  const float wet = smoothstep(-edge, edge, depth);
  if (wet == 1) return water_light(spot, sea_color(depth), height, 1, sunlight);
  const float inland = inland_water(atlas, spot, ground);
  Color land = inland < 1 ? land_light(atlas, spot, ground, sunlight) : Color{};
  if (inland > 0) {
    constexpr float kClear = 6;  // Metres.
    // From afar a river is drawn wider and shallower than it is, so there it is dark, and lets the ground show.
    const float far = smoothstep(4, 9, std::log(float(spot.blur)));
    const float shallow = std::exp(-ground.depth / kClear);
    const Color color = mix(kLake, kStream, shallow * (1 - far));
    land = mix(land, water_light(spot, color, height, 0.4, sunlight), inland * (1 - 0.45F * far * shallow));
  }
  return wet > 0 ? mix(land, water_light(spot, sea_color(std::max(depth, edge)), height, 1, sunlight), wet) : land;
}

// At a grazing angle a pixel covers a long strip of ground, and one sample of it would show a river as dashes.
float Scenery::inland_water(Atlas::Reader& atlas, const Spot& spot, const Ground& ground) const {
  constexpr int kMostEachWay = 3;
  const auto cover = [](const Ground& at) { return smoothstep(0, 0.8, at.wetness); };
  const double pixel = length(spot.position - lens_.eye) / lens_.focal;
  const double strip = spot.blur * spot.blur / pixel;
  const int each_way = std::min(int(strip / spot.blur - 0.5), kMostEachWay);
  const double from_axis = length(spot.position.ground());
  if (!atlas.atlas().has_water() || each_way == 0 || strip > 0.1 * from_axis) return cover(ground);
  const Vec2 step = Vec2{dot(spot.direction, spot.compass.east) / from_axis,
                         dot(spot.direction, spot.compass.north) / figure_.equatorial} *
                    (strip / (2 * each_way + 1) / kDegree);
  float sum = 0;
  for (int i = -each_way; i <= each_way; ++i) {
    const Vec2 at = spot.degrees + step * i;
    sum += cover(
        atlas.ground({std::remainder(at.x, 360), std::clamp(at.y, -90.0, 90.0)}, atlas.atlas().level_of(spot.blur)));
  }
  return sum / float(2 * each_way + 1);
}

// Walks towards the sun in steps that lengthen, over ground that coarsens to match.
float Scenery::sunshine(Atlas::Reader& atlas, const Spot& spot, double height) const {
  const double softness = summary_.air ? 0.045 : kSunRadius;  // Radians.
  const Compass& compass = spot.compass;
  const Vec2 level_part{dot(look_.sun, compass.east), dot(look_.sun, compass.north)};
  const double cosine = length(level_part);
  const double rise = dot(look_.sun, compass.up) / cosine;
  if (!(rise > -0.05 && cosine > 0.1)) return 1;
  const Vec2 toward = level_part * (1 / cosine);
  const double radius = figure_.equatorial;
  const double from_axis = length(spot.position.ground());
  const Vec2 degrees_a_metre{toward.x / (from_axis * kDegree), toward.y / (radius * kDegree)};
  const double summit = summary_.heights.high + 0.6 * summary_.heights.span();  // The summary misses the peaks.

  double clearance = softness;
  for (auto level = int(atlas.atlas().level_of(spot.blur)); level >= 0; --level) {
    for (const double samples : {4.0, 5.0, 6.3}) {
      const double run = samples * atlas.atlas().spacing_of(level);
      const double beam = height + run * (rise + run / (2 * radius));
      if (beam > summit || clearance < -softness) return smoothstep(-softness, softness, clearance);
      Vec2 at = spot.degrees + degrees_a_metre * run;
      if (run > 0.1 * from_axis) {
        const Place place =
            figure_.place_of(spot.position + (compass.east * toward.x + compass.north * toward.y) * run);
        at = {place.longitude, place.latitude};
      }
      if (std::abs(at.x) > 180) at.x -= std::copysign(360, at.x);
      clearance = std::min(clearance, (beam - atlas.height(at, level)) / run);
    }
  }
  return smoothstep(-softness, softness, clearance);
}

Color Scenery::land_light(Atlas::Reader& atlas, const Spot& spot, const Ground& ground, Color sunlight) const {
  constexpr double kSurround = 10;  // Pixels over which a hollow is judged.
  const Vec2 gradient{ground.east, ground.north};
  const double boldness = emphasis(spot.blur);
  const double reach = std::max(kSurround * spot.blur, 4.0);
  const double hollow = (atlas.ground(spot.degrees, atlas.atlas().level_of(reach)).height - ground.height) / reach;
  const double shelter = std::clamp(hollow * boldness, -0.25, 0.25);

  // Three bands of noise: patches of country, then thickets and boulders, then tufts and stones.
  const Vec2 at = on_plane(spot);
  const double patches = patches_at(spot);
  const Grain rough = grain_at(at, 110, 0.8 * spot.blur, 0.85);
  const Grain fine = grain_at(at, 0.6, 0.5 * spot.blur, 0.95);

  perspective::Cover cover{{}, 0.015 + 0.2 * std::min(length(gradient), 1.0)};
  if (const auto weather = weather_at(spot, ground.height)) {
    cover = perspective::living_cover({.height = ground.height - summary_.floor(),
                                       .coast = summary_.sea && spot.blur < 200,
                                       .slope = length(gradient) * std::sqrt(boldness),
                                       .shelter = 0.6 * shelter,
                                       .patches = patches,
                                       .speckle = rough.value + 0.3 * fine.value},
                                      *weather);
  } else if (look_.finish == Finish::kNatural) {
    // The snow line comes down to the shore near the poles.
    const double relief = std::max(1.5 * summary_.relief(), 1700.0);
    const double polar = !summary_.air ? 0 : 0.85 * relief * smoothstep(0.72, 1, std::abs(spot.compass.up.z));
    const double above = ground.height - summary_.floor();
    const auto cover_of = summary_.air ? perspective::natural_cover : perspective::barren_cover;
    cover = cover_of({above + polar, relief, summary_.sea && spot.blur < 200, length(gradient) * std::sqrt(boldness),
                      0.45, 0.6 * shelter, patches, rough.value + 0.3 * fine.value});
  } else if (look_.finish == Finish::kMaterials) {
    cover.color = atlas.paint(spot.degrees, atlas.atlas().level_of(spot.blur)) * float(0.66 + 0.07 * patches);
  } else {
    cover.color = look_.scale.land(ground.height) * 0.5F;
  }

  // Snow and sand are smoother than dark ground, and are dimmed so that their form is not lost in white.
  const float pale = smoothstep(0.2, 0.8, cover.color.green);
  const double coarse = 1 - 0.85 * pale;
  cover.color = cover.color * (1 - 0.33F * pale);
  const auto mottle = float(coarse * (0.04 * rough.value + 0.11 * fine.value));
  const Color color = filtered(cover.color, {std::exp(1.25F * mottle), std::exp(mottle), std::exp(mottle)});
  const Vec2 bumps = rough.slope * cover.roughness + fine.slope * (0.05 + 0.07 * coarse);
  const Vec3 tilt = plane_.east * bumps.x + plane_.north * bumps.y;
  const Vec3 normal = normalized(normal_of(spot.compass, gradient * boldness) - tilt);

  const double sine = dot(spot.compass.up, look_.sun);
  const auto open = float((0.55 + 0.45 * dot(normal, spot.compass.up)) * (1 - 1.5 * shelter));
  return filtered(sunlight * float(std::max(dot(normal, look_.sun), 0.0)) + air_.skylight(sine) * open +
                      kBounce * (std::max(1 - open, 0.0F) * smoothstep(0, 0.3, sine)),
                  color);
}

Color Scenery::sea_color(double depth) const {
  const double shelf = std::max(0.12 * (summary_.floor() - summary_.heights.low), 1.0);
  const double clear = std::min(18.0, 0.2 * shelf);
  Color color = mix(kDeepWater, kShelfWater, float(shelf / (shelf + 2 * depth)));
  color = mix(color, kShallowWater, std::exp(-float(depth / clear)));
  return mix(color, kSeaBed, std::exp(-float(8 * depth / clear)));
}

Color Scenery::water_light(const Spot& spot, Color color, double height, double swell, Color sunlight) const {
  const Vec3 up = spot.compass.up;
  const double sine = dot(up, look_.sun);
  const Color level_light = sunlight * float(std::max(sine, 0.0)) + air_.skylight(sine);
  const Color body = filtered(level_light, color);

  // Waves too small to see still spread the sun's image (Cox & Munk 1954).
  const Vec2 at = on_plane(spot);
  const Vec2 waves = grain_at({0.45 * at.x, at.y}, 14, 1.2 * spot.blur, 1).slope * (0.055 * swell);
  const double variance = 0.002 + 0.016 * smoothstep(-4, 3, std::log(float(spot.blur)));
  const Vec3 normal = normalized(up - plane_.east * (0.45 * waves.x) - plane_.north * waves.y);
  const Vec3 half = normalized(look_.sun - spot.direction);
  // Schlick's approximation to Fresnel's law, held back at grazing angles as it is on a rough surface.
  const auto mirror = [](double facing) { return 0.02F + 0.62F * std::pow(float(1 - facing), 5.0F); };
  const double facing = std::clamp(-dot(spot.direction, normal), 0.0, 1.0);
  const float glint = mirror(dot(half, look_.sun)) * std::exp(float(-2 * (1 - dot(half, normal)) / variance)) /
                      float(4 * variance * std::max(facing, 0.25));

  // The sky is paler towards the horizon.
  const double mirrored = std::abs(dot(spot.direction + normal * (2 * facing), up));
  const Color sky =
      filtered(air_.skylight(sine), mix({2.4F, 2.4F, 2.2F}, {0.4F, 0.6F, 0.9F}, smoothstep(-0.1, 0.45, mirrored)));
  const Color open = mix(body, sky, mirror(facing)) + sunlight * (0.5F * glint / (1 + 0.4F * glint));
  const auto weather = weather_at(spot, height);
  if (!weather || weather->summer > 0) return open;
  const double drifts = grain_at(at, 110, 0.8 * spot.blur, 0.85).value;
  return mix(open, filtered(level_light, kIce * float(1 + 0.04 * drifts)),
             weather->frozen(patches_at(spot) + 0.5 * drifts));
}

}  // namespace esker::planet
