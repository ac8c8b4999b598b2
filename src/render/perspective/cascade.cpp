#include "render/perspective/cascade.h"

#include <fmt/format.h>

#include "core/parallel.h"
#include "render/perspective/framing.h"
#include "render/water.h"

namespace esker::perspective {
namespace {

constexpr double kLeastHaze = 24e3;         // Metres.
constexpr double kHazeInHeights = 6;        // Of the camera, so that a high one still sees the ground beneath it.
constexpr double kHorizonInHazes = 6;       // Where the land has faded away.
constexpr double kMargin = 0.14;            // Round the view, as a share of a rectangle's reach. It fades out there.
constexpr double kCoarsestUnderfoot = 0.5;  // Metres between samples, for a camera on the ground.
constexpr Index kMostCellsAReach = 1024;

// A window's samples, in metres.
struct Part {
  MapGrid map;
  Samples samples;
};

// Every such lattice has a sample on the world's origin.
Grid lattice_of(const Extent& world, double cell) {
  const auto cells = Index(std::max(std::ceil(world.longer_side() / cell), double(kMostCellsAReach)));
  return {{world.origin, Vec2{cell, cell} * double(cells)}, cells + 1, cells + 1};
}

Window cell_at(const Grid& grid, Vec2 at) {
  return {Index(std::floor(grid.column_at(at.x))), Index(std::floor(grid.row_at(at.y))), 2, 2};
}

// Cells are the world's own, halved or doubled. Close up they are finer, since a picture does not follow its
// resolution.
double finest_cell(const Grid& world) {
  double cell = std::min(world.spacing().x, world.spacing().y) / 2;
  while (cell > kCoarsestUnderfoot) cell /= 2;
  return cell;
}

// The height of the ground, or of the water above it, as exactly as a camera at `height` needs it.
double surface_under(const Terrain& terrain, Vec2 at, double height, const Progress& progress) {
  constexpr double kCellsClear = 64;
  const World& world = terrain.world();
  const double finest = finest_cell(world.grid);
  for (double cell = 1024 * finest;; cell /= 4) {
    const Grid grid = lattice_of(world.grid.extent, cell);
    const Window window = cell_at(grid, at);
    const Raster heights = read_samples(terrain, "", {grid, window}, progress).heights;
    const Cell within({grid.column_at(at.x) - double(window.column), grid.row_at(at.y) - double(window.row)}, 2, 2);
    const double ground = within.blend(heights);
    const double surface = is_liquid(terrain) ? ground : std::max(ground, world.sea_level.value_or(ground));
    if (cell <= finest || height - surface > kCellsClear * cell) return surface;
  }
}

// Unit vectors through a lattice of the picture's points, along the world's axes.
std::vector<Vec3> rays_of(const Camera& camera, const PerspectiveOptions& options) {
  constexpr int kSteps = 8;
  const Lens lens({{}, camera.looking.heading * kDegree, camera.looking.pitch * kDegree}, options.width,
                  options.height);
  std::vector<Vec3> rays;
  for (int j = 0; j <= kSteps; ++j) {
    for (int i = 0; i <= kSteps; ++i) {
      rays.push_back(
          flipped(lens.ray(double(options.width * i) / kSteps, double(options.height * j) / kSteps).direction));
    }
  }
  return rays;
}

// Holds all that is in view within `reach` metres.
MapGrid map_of_view(const Extent& world, Vec2 eye, std::span<const Vec3> rays, double reach, double cell) {
  const Grid grid = lattice_of(world, cell);
  Window window = cell_at(grid, eye);
  for (const Vec3 ray : rays) window = enclosing(window, cell_at(grid, eye + ray.ground() * reach));
  const auto margin = Index(std::ceil(kMargin * reach / cell));
  return {grid, window.grown({margin, margin})};
}

// From the camera outward, until the horizon is reached or every ray has come down.
std::vector<Part> read_parts(const Terrain& terrain, const Camera& camera, double clearance, double horizon,
                             const PerspectiveOptions& options, const Progress& progress) {
  const Grid& world = terrain.world().grid;
  const std::vector<Vec3> rays = rays_of(camera, options);
  const double descent = -std::ranges::max(rays, {}, &Vec3::z).z;
  const auto cells = double(std::clamp<Index>(std::max(options.width, options.height) * 3 / 5, 128, kMostCellsAReach));
  double cell = finest_cell(world);
  while (cell * cells < clearance) cell *= 2;

  std::vector<Part> parts;
  for (;; cell *= 2) {
    const double reach = cell * cells;
    const MapGrid map = map_of_view(world.extent, camera.at, rays, reach, cell);
    const Part& part = parts.emplace_back(Part{map, read_samples(terrain, options.field, map, progress)});
    const double drop = camera.height - statistics_of(part.samples.heights.view()).range.low;
    if (reach >= horizon || (descent > 0 && descent * reach > drop)) return parts;
  }
}

// From as many values of each part.
ColorScale field_scale(std::span<const Part> parts, std::optional<Range> range) {
  constexpr Index kSide = 128;
  Raster values(kSide * kSide, std::ssize(parts));
  for (Index k = 0; k < values.height(); ++k) {
    const Raster& field = parts[k].samples.field;
    for (Index i = 0; i < values.width(); ++i) {
      values(i, k) = field(i % kSide * field.width() / kSide, i / kSide * field.height() / kSide);
    }
  }
  return ColorScale::for_field(values.view(), range);
}

// What all the parts have in common.
struct Whole {
  Range heights;  // Metres.
  std::optional<double> sea;
  double mean_slope = 0;
  double scenery_side = 0;  // Metres.
  Vec2 eye;
  double horizon = 0;
  bool liquid = false;
};

LandSummary summary_of(const MapGrid& map, const Whole& whole) {
  const double cell = map.grid.spacing().x;
  LandSummary summary{.core = {0, 0, map.window.width, map.window.height},
                      .north_west = map.grid.position(map.window.column, map.window.row),
                      .cell = cell,
                      .datum = whole.heights.low,
                      .mean_slope = whole.mean_slope,
                      .scenery_side = whole.scenery_side / cell};
  if (whole.sea) summary.sea = (*whole.sea - summary.datum) / cell;
  summary.heights = {summary.floor(), std::max<double>(summary.floor(), whole.heights.span() / cell)};
  // The patterns stay put on the ground as a camera moves, and start anew only this far apart.
  constexpr double kPatternsApart = 1e6;  // Metres.
  const Vec2 start = Vec2{std::round(whole.eye.x / kPatternsApart), std::round(whole.eye.y / kPatternsApart)};
  summary.scenery_offset = summary.place_of(start * kPatternsApart, 0).ground() * -1;
  return summary;
}

// Toward its edge the ground bends to meet that of `beyond`, so that no ray passes between them.
Land land_of(Part part, const Whole& whole, const Land* beyond) {
  const LandSummary summary = summary_of(part.map, whole);
  Raster heights(summary.core);
  Shares mist(heights.width(), heights.height());
  parallel_for(heights.height(), [&](Index r) {
    for (Index c = 0; c < heights.width(); ++c) {
      const Vec2 at = summary.in_world({double(c), double(r), 0}).ground();
      double height = (part.samples.heights(c, r) - summary.datum) / summary.cell;
      if (const float fade = summary.fade_at({double(c), double(r)}); beyond != nullptr && fade > 0) {
        const double coarse = beyond->ground.height_at(beyond->summary.place_of(at, 0).ground());
        height += (coarse * beyond->summary.cell / summary.cell - height) * fade;
      }
      heights(c, r) = float(height);
      mist.set(c, r, smoothstep(0.15, 1, length(at - whole.eye) / whole.horizon));
    }
  });
  return {summary,
          HeightField(std::move(heights)),
          std::move(mist),
          part.samples.finish(),
          std::move(part.samples.colors),
          whole.liquid,
          std::move(part.samples.depths)};
}

}  // namespace

Camera framing_camera(const Terrain& terrain, const PerspectiveOptions& options, const Progress& progress) {
  constexpr Index kGlance = 128;  // Pixels: framing needs only the large shapes.
  Land land = sample_land(terrain, {.width = kGlance, .height = kGlance, .window = options.window}, progress);
  land.summary.island = false;
  const Pose pose = default_pose(land, options.width, options.height);
  const Vec3 eye = land.summary.in_world(pose.eye);
  // It stands outside the window, where the land may be higher. It looks up far enough to see some sky.
  const double clear = 0.05 * land.summary.side() * land.summary.cell;
  const double least = surface_under(terrain, eye.ground(), eye.z + clear, progress) + clear;
  const double half_view = Lens(pose, options.width, options.height).pixel_angle() * double(options.height) / 2;
  const double pitch = std::max(pose.pitch, -std::atan(0.7 * half_view));
  return {eye.ground(), std::max(eye.z, least), {pose.heading / kDegree, pitch / kDegree}};
}

Cascade sample_cascade(const Terrain& terrain, const Camera& camera, const PerspectiveOptions& options,
                       const Progress& progress) {
  if (!options.field.empty()) terrain.field(options.field, progress);  // Refuses a misspelt name before long work.
  const double surface = surface_under(terrain, camera.at, camera.height, progress);
  const double clearance = camera.height - surface;
  if (!(clearance > 0)) {
    throw InputError(fmt::format("the camera, at a height of {} m, is under the surface", camera.height),
                     fmt::format("raise it above {:.1f} m", surface));
  }
  if (clearance > kHighest) {
    throw InputError(fmt::format("the camera is {:.0f} km above the ground", clearance / 1000),
                     fmt::format("bring it within {:.0f} km, or draw a map", kHighest / 1000));
  }
  const double haze = std::max(kLeastHaze, kHazeInHeights * clearance);
  Whole whole{
      .scenery_side = haze / 2, .eye = camera.at, .horizon = kHorizonInHazes * haze, .liquid = is_liquid(terrain)};
  std::vector<Part> parts = read_parts(terrain, camera, clearance, whole.horizon, options, progress);

  for (const Part& part : parts) whole.heights.include(statistics_of(part.samples.heights.view()).range);
  if (const auto sea = terrain.world().sea_level; sea && !whole.liquid && *sea > whole.heights.low) whole.sea = sea;
  const std::optional<ColorScale> scale =
      options.field.empty() ? std::nullopt : std::optional(field_scale(parts, options.range));
  for (Part& part : parts) {
    const double slope =
        mean_slope(part.samples.heights, part.map.grid.spacing(), whole.sea.value_or(whole.heights.low));
    whole.mean_slope = std::max(whole.mean_slope, slope);
    if (scale) part.samples.colors = paint_field(part.samples.field, *scale);
  }

  Cascade cascade{.haze = haze, .horizon = -clearance / length(Vec2{whole.horizon, clearance})};
  for (; !parts.empty(); parts.pop_back()) {
    Land land = land_of(std::move(parts.back()), whole, cascade.lands.empty() ? nullptr : &cascade.lands.back());
    cascade.lands.push_back(std::move(land));
  }
  std::ranges::reverse(cascade.lands);
  return cascade;
}

}  // namespace esker::perspective
