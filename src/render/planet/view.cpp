#include "render/planet/view.h"

#include <fmt/format.h>

#include "core/parallel.h"
#include "render/perspective/space.h"
#include "render/planet/ground_mesh.h"
#include "render/planet/scenery.h"

namespace esker::planet {
namespace {

using perspective::kDegree;

// The triangles give only outlines, since pixels are shaded from the terrain itself, and a tile's bound is several
// times its true error.
constexpr globe::Detail kDetail{.tolerance = 4, .cell_pixels = 4};

double focal_length(const PerspectiveOptions& options) {
  return length(Vec2{double(options.width), double(options.height)}) / (2 * std::tan(28 * kDegree));
}

// North is up, and the highest ground and the air stay clear of the picture's shorter side.
Camera framing_camera(const Ellipsoid& figure, const PlanetSummary& summary, const PerspectiveOptions& options) {
  const double half_view = std::atan(0.44 * double(std::min(options.width, options.height)) / focal_length(options));
  const double radius = figure.equatorial + summary.floor() + summary.relief();
  return {{0, 20}, radius / std::sin(half_view) - figure.equatorial, {0, -90}};
}

void check_place(const Camera& camera, const globe::TileMaker& maker) {
  constexpr double kMostRadii = 1000;
  if (!(std::abs(camera.at.x) <= 360 && std::abs(camera.at.y) <= 90)) {
    throw InputError(fmt::format("the camera cannot be at longitude {} and latitude {}", camera.at.x, camera.at.y),
                     "on a planet, --camera takes LONGITUDE,LATITUDE,HEIGHT,HEADING,PITCH");
  }
  const double farthest = kMostRadii * maker.tiling().planet()->equatorial;
  if (!(camera.height <= farthest)) {
    throw InputError(fmt::format("the camera is more than {} of the planet's radii away", kMostRadii),
                     fmt::format("bring it below {:.0f} km", farthest / 1000));
  }
  const double surface = maker.ground_height(camera.at);
  if (camera.height <= surface) {
    const bool sea = surface == maker.terrain().world().sea_level;
    throw InputError(fmt::format("the camera, at a height of {} m, is under the {}, which is at {:.2f} m there",
                                 camera.height, sea ? "sea" : "ground", surface),
                     "raise it: heights count from the ellipsoid, not from the ground");
  }
}

// Low on the camera's left; from afar it is higher, and lights most of the disc.
Bearing default_sun(const Camera& camera, const Ellipsoid& figure) {
  const double far = perspective::smoothstep(0, 0.7, std::sqrt(std::max(camera.height, 0.0) / figure.equatorial));
  return {camera.looking.heading - 95 + 25 * far, 21 + 29 * far};
}

// The distance to a sample's surface, as a multiple of Lens::ray.
double depth_of(const Fragment& fragment) { return 1 / double(fragment.nearness); }

// A field's values at a scattering of the pixels that show ground.
Raster field_in_view(const Rasterizer& rasterizer, const Lens& lens, const Ellipsoid& figure, Atlas& atlas) {
  const Index step = ceil_div(lens.width, 256);
  Raster values(lens.width / step, rasterizer.strips(), kVoid);
  for (Index strip = 0; strip < rasterizer.strips(); ++strip) {
    const std::vector<Fragments> pixels = rasterizer.draw(strip);
    Atlas::Reader reader(atlas);
    for (Index i = 0; i < values.width(); ++i) {
      const Index line = i % (std::ssize(pixels) / lens.width);
      const Fragment& fragment = pixels[line * lens.width + i * step][0];
      if (fragment.nearness == 0) continue;
      const Vec3 ray = lens.ray(Vec2{double(i * step), double(strip * Rasterizer::kStripHeight + line)} + kSamples[0]);
      const Spot spot = spot_at(figure, lens, reader, normalized(ray), depth_of(fragment) * length(ray));
      values(i, strip) = reader.field(spot.degrees, atlas.level_of(4 * spot.blur));
    }
    atlas.sweep();
  }
  return values;
}

// What one of a pixel's samples sees.
struct Sample {
  float nearness = 0;  // As a fragment's.
  std::optional<Facade> facade;
  float sunny = 1;  // 0 in a building's shadow.

  bool same_surface(const Sample& other) const {
    constexpr float kSameDepth = 0.02F;
    if (std::abs(other.nearness - nearness) > kSameDepth * nearness) return false;
    return facade && other.facade ? dot(facade->normal, other.facade->normal) > 0.99 : !facade && !other.facade;
  }
};
using Samples = std::array<Sample, kSamples.size()>;

// The ground's fragments, and any buildings in front of them.
Samples samples_of(const Fragments& fragments, Vec2 corner, const Lens& lens, const Buildings* buildings, Vec3 sun) {
  Samples samples;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    Sample& sample = samples[i];
    sample.nearness = fragments[i].nearness;
    if (buildings == nullptr) continue;
    const Vec3 ray = lens.ray(corner + kSamples[i]);
    const Vec3 direction = normalized(ray);
    double distance = depth_of(fragments[i]) * length(ray);
    sample.facade = buildings->hit(lens.eye, direction, distance);
    if (sample.facade) {
      distance = sample.facade->distance;
      sample.nearness = float(length(ray) / distance);
      if (dot(sample.facade->normal, sun) <= 0) continue;
    }
    if (std::isfinite(distance) && buildings->shade(lens.eye + direction * distance, sun)) sample.sunny = 0;
  }
  return samples;
}

// Samples of one surface are shaded once, at their middle.
Rgb resolve(const Samples& samples, Vec2 corner, const Lens& lens, const Scenery& scenery, Atlas::Reader& atlas) {
  std::array<bool, kSamples.size()> done{};
  Color sum;
  for (std::size_t first = 0; first < samples.size(); ++first) {
    if (done[first]) continue;
    Vec2 within;
    Color paint;
    double nearness = 0;
    double sunny = 0;
    double count = 0;
    for (std::size_t i = first; i < samples.size(); ++i) {
      const Sample& sample = samples[i];
      if (done[i] || !samples[first].same_surface(sample)) continue;
      done[i] = true;
      within = within + kSamples[i];
      if (sample.facade) paint = paint + sample.facade->color;
      nearness += sample.nearness;
      sunny += sample.sunny;
      count += 1;
    }
    const Vec3 ray = lens.ray(corner + within * (1 / count));
    const double distance = length(ray) * count / nearness;
    const std::optional<Facade>& facade = samples[first].facade;
    const Rgb color =
        facade ? scenery.color(atlas, normalized(ray), Facade{distance, facade->normal, paint * float(1 / count)},
                               float(sunny / count))
               : scenery.color(atlas, normalized(ray), distance, float(sunny / count));
    if (count == samples.size()) return color;
    sum = sum + to_linear(color) * float(count / samples.size());
  }
  return to_srgb(sum);
}

// A few strips at a time, so that the atlas holds only what they need.
Image photograph(const Rasterizer& rasterizer, const Buildings* buildings, const Lens& lens, const Scenery& scenery,
                 Atlas& atlas, const Progress& progress) {
  const Index batch = std::max(thread_count(), 8);
  Image image(lens.width, lens.height);
  for (Index first = 0; first < rasterizer.strips(); first += batch) {
    progress.report("drawing", double(first) / double(rasterizer.strips()));
    parallel_for(std::min(batch, rasterizer.strips() - first), [&](Index i) {
      const std::vector<Fragments> pixels = rasterizer.draw(first + i);
      const Index top = (first + i) * Rasterizer::kStripHeight;
      Atlas::Reader reader(atlas);
      for (Index x = 0; x < lens.width; ++x) {
        for (Index line = 0; line < std::ssize(pixels) / lens.width; ++line) {
          const Vec2 corner{double(x), double(top + line)};
          const Samples samples = samples_of(pixels[line * lens.width + x], corner, lens, buildings, scenery.sun());
          image(x, top + line) = resolve(samples, corner, lens, scenery, reader);
        }
      }
    });
    atlas.sweep();
  }
  progress.report("drawing", 1);
  return image;
}

globe::Camera camera_of(const Lens& lens) {
  const double field_of_view = 2 * std::atan(lens.middle().y / lens.focal) / kDegree;
  return {lens.eye, lens.ahead, lens.down * -1, field_of_view, lens.width, lens.height};
}

// Moves the lens if the triangles beneath it are too coarse to be where the ground is.
std::vector<ViewMesh> meshes_in_view(const globe::TileMaker& maker, Vec2 beneath, Lens& lens,
                                     const Progress& progress) {
  globe::TileCache cache(maker);
  const globe::Selection selection = globe::select_tiles(cache, camera_of(lens), kDetail, progress);
  const Vec3 ground = maker.tiling().position(beneath, maker.ground_height(beneath));
  const Vec3 misplaced = drawn_ground(selection, maker.tiling(), beneath).value_or(ground) - ground;
  const bool astray = length(misplaced) > 0.25 * length(lens.eye - ground);
  if (astray) lens.eye = lens.eye + misplaced;
  if ((astray || selection.tolerance > 2 * kDetail.tolerance) && progress.on_warning) {
    progress.on_warning("this view needs too many tiles, so the land's outline is simplified");
  }
  return ground_meshes(selection, lens);
}

}  // namespace

Image render_view(const Terrain& terrain, const Ellipsoid& figure, city::Inventory cities,
                  const PerspectiveOptions& options, const Progress& progress) {
  std::optional<Surface> field;
  if (!options.field.empty()) field = terrain.field(options.field, progress);
  const PlanetSummary summary = summary_of(terrain, figure, progress);
  const globe::TileMaker maker(terrain, {.flooded = !field});
  const Camera camera = options.camera.value_or(framing_camera(figure, summary, options));
  check_place(camera, maker);

  const auto looking = [&](Bearing bearing) {
    return globe::Camera::over(maker.tiling(), camera.at, camera.height, bearing.heading, bearing.pitch);
  };
  Look look{.sun = looking(options.sun.value_or(default_sun(camera, figure))).forward};
  const globe::Camera eye = looking(camera.looking);
  Lens lens{eye.position, eye.right(), eye.up * -1, eye.forward, options.width, options.height, focal_length(options)};
  std::vector<ViewMesh> meshes = meshes_in_view(maker, camera.at, lens, progress);
  const Rasterizer rasterizer(std::move(meshes), lens);
  std::optional<Buildings> buildings;
  if (!cities.buildings.empty()) {
    buildings.emplace(city::CityTree(std::move(cities), terrain, progress), camera_of(lens),
                      maker.tiling().compass(camera.at).up, camera.height);
  }

  Atlas atlas(terrain, figure, field, progress);
  if (field) {
    look.finish = Finish::kField;
    look.scale = options.range ? ColorScale::for_field(*options.range)
                               : ColorScale::for_field(field_in_view(rasterizer, lens, figure, atlas).view(), {});
  } else if (options.range) {
    look.finish = Finish::kHeights;
    look.scale = ColorScale::for_heights(*options.range, summary.sea);
  } else if (!terrain.materials().empty()) {
    look.finish = Finish::kMaterials;
  } else if (perspective::is_colored_by_climate(terrain)) {
    look.climate = perspective::climate_map_of(terrain, progress);
  }
  return photograph(rasterizer, buildings ? &*buildings : nullptr, lens,
                    Scenery(figure, summary, std::move(look), lens), atlas, progress);
}

}  // namespace esker::planet
