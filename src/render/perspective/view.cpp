#include "render/perspective/view.h"

#include <fmt/format.h>

#include <array>
#include <deque>

#include "core/parallel.h"
#include "render/perspective/cascade.h"
#include "render/perspective/scene.h"

namespace esker::perspective {
namespace {

Pose pose_of(const Camera& camera, const Land& land) {
  constexpr double kMostSides = 100;
  const LandSummary& summary = land.summary;
  const Vec3 eye = summary.place_of(camera.at, camera.height);
  if (!(std::sqrt(dot(eye, eye)) < kMostSides * double(std::max(summary.core.width, summary.core.height)))) {
    throw InputError(fmt::format("the camera is too far from the land, whose north-west corner is at {:.0f}, {:.0f}",
                                 summary.north_west.x, summary.north_west.y),
                     fmt::format("bring it within {} times the land's length", kMostSides));
  }
  const double surface = std::max<double>(land.ground.height_at(eye.ground()), summary.floor());
  if (eye.z <= surface) {
    throw InputError(fmt::format("the camera, at a height of {} m, is under the surface", camera.height),
                     fmt::format("raise it above {:.1f} m", summary.datum + surface * summary.cell));
  }
  return {eye, camera.looking.heading * kDegree, camera.looking.pitch * kDegree};
}

// The apron is not the terrain's own ground, so nothing stands on it.
Buildings buildings_on(const Land& land, city::Inventory cities, const Terrain& terrain, const Pose& pose,
                       const PerspectiveOptions& options, const Progress& progress) {
  const LandSummary& summary = land.summary;
  std::erase_if(cities.buildings, [&](const city::Building& building) {
    return std::ranges::none_of(building.footprint.corners, [&](Vec2 corner) {
      const Vec3 at = summary.place_of(corner, 0);
      return at.x >= double(summary.core.column) && at.x <= double(summary.core.end_column() - 1) &&
             at.y >= double(summary.core.row) && at.y <= double(summary.core.end_row() - 1);
    });
  });
  const double half_view = double(options.height) / 2 * Lens(pose, options.width, options.height).pixel_angle();
  const globe::Camera camera{summary.in_world(pose.eye),
                             flipped(direction_of(pose.heading, pose.pitch)),
                             flipped(direction_of(pose.heading, pose.pitch + 90 * kDegree)),
                             2 * std::atan(half_view) / kDegree,
                             options.width,
                             options.height};
  return {city::CityTree(std::move(cities), terrain, progress), camera, {0, 0, 1}, camera.position.z};
}

bool stands_out(const Image& image, Index x, Index y) {
  constexpr int kContrast = 30;  // Summed over the three channels.
  const Rgb here = image(x, y);
  const auto differs = [&](Index column, Index row) {
    const Rgb there = image(std::clamp<Index>(column, 0, image.width - 1), std::clamp<Index>(row, 0, image.height - 1));
    return std::abs(here.red - there.red) + std::abs(here.green - there.green) + std::abs(here.blue - there.blue) >
           kContrast;
  };
  return differs(x - 1, y) || differs(x + 1, y) || differs(x, y - 1) || differs(x, y + 1);
}

// A ray through each pixel's middle, then four more through each pixel that differs from a neighbour.
Image photograph(const Scene& scene, const Lens& lens, Index width, Index height, const Progress& progress) {
  constexpr std::array<Vec2, 4> kRotatedGrid{{{0.35, 0.1}, {0.9, 0.35}, {0.65, 0.9}, {0.1, 0.65}}};
  const auto shoot = [&](Index x, Index y, Vec2 within) {
    return develop(scene.trace(lens.ray(double(x) + within.x, double(y) + within.y)));
  };

  Image draft(width, height);
  progress.report("drawing", 0);
  parallel_for(height, [&](Index y) {
    progress.check();
    for (Index x = 0; x < width; ++x) draft(x, y) = shoot(x, y, {0.5, 0.5});
  });

  Image image = draft;
  progress.report("drawing", 0.4);
  parallel_for(height, [&](Index y) {
    progress.check();
    for (Index x = 0; x < width; ++x) {
      if (!stands_out(draft, x, y)) continue;
      Color sum = to_linear(draft(x, y));
      for (const Vec2 within : kRotatedGrid) sum = sum + to_linear(shoot(x, y, within));
      image(x, y) = to_srgb(sum * (1.0F / (kRotatedGrid.size() + 1)));
    }
  });
  progress.report("drawing", 1);
  return image;
}

Vec3 sun_of(const PerspectiveOptions& options, const Land& land, const Pose& pose) {
  return options.sun ? direction_of(options.sun->heading * kDegree, options.sun->pitch * kDegree)
                     : default_sun(land, pose);
}

// Those that the ground's cover is spread over, in cells.
Range cover_heights(const LandSummary& summary, const PerspectiveOptions& options) {
  if (!options.range || !options.field.empty()) return summary.heights;
  const double low = summary.sea.value_or(summary.place_of({}, options.range->low).z);
  return {low, std::max(low, summary.place_of({}, options.range->high).z)};
}

Image render_endless(const Terrain& terrain, city::Inventory cities, const PerspectiveOptions& options,
                     const Progress& progress) {
  if (options.camera && options.window) {
    throw InputError("on an endless world, --window only places the camera, and --camera has done that",
                     {"leave out one of them", "window"});
  }
  const Camera camera = options.camera ? *options.camera : framing_camera(terrain, options, progress);
  const Cascade cascade = sample_cascade(terrain, camera, options, progress);
  const auto pose_over = [&](const Land& land) {
    return Pose{land.summary.place_of(camera.at, camera.height), camera.looking.heading * kDegree,
                camera.looking.pitch * kDegree};
  };
  const Land& nearest = cascade.lands.front();
  const Land& farthest = cascade.lands.back();
  Pose pose = pose_over(nearest);
  // The nearest cells may be coarser than those that the camera was found to clear.
  constexpr double kClearance = 0.05;  // Cells.
  pose.eye.z = std::max(pose.eye.z, nearest.ground.height_at(pose.eye.ground()) + kClearance);
  const Lens lens(pose, options.width, options.height);
  std::optional<Buildings> buildings;
  if (!cities.buildings.empty()) {
    buildings = buildings_on(farthest, std::move(cities), terrain, pose_over(farthest), options, progress);
  }
  std::deque<Scene> scenes;
  for (auto land = cascade.lands.rbegin(); land != cascade.lands.rend(); ++land) {
    progress.check();
    const Atmosphere air(sun_of(options, nearest, pose), cascade.horizon, cascade.haze / land->summary.cell);
    scenes.emplace_back(*land, buildings ? &*buildings : nullptr, cover_heights(land->summary, options), air,
                        lens.pixel_angle(), scenes.empty() ? nullptr : &scenes.back());
  }
  return photograph(scenes.back(), lens, options.width, options.height, progress);
}

}  // namespace

Image render_view(const Terrain& terrain, city::Inventory cities, const PerspectiveOptions& options,
                  const Progress& progress) {
  if (terrain.world().endless) return render_endless(terrain, std::move(cities), options, progress);
  const Land land = sample_land(terrain, options, progress);
  const Pose pose = options.camera ? pose_of(*options.camera, land) : default_pose(land, options.width, options.height);
  const Lens lens(pose, options.width, options.height);
  std::optional<Buildings> buildings;
  if (!cities.buildings.empty()) buildings = buildings_on(land, std::move(cities), terrain, pose, options, progress);
  const Scene scene(land, buildings ? &*buildings : nullptr, cover_heights(land.summary, options),
                    atmosphere_for(land, pose.eye, sun_of(options, land, pose), terrain.world().air),
                    lens.pixel_angle());
  return photograph(scene, lens, options.width, options.height, progress);
}

}  // namespace esker::perspective
