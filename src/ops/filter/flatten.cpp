// A level pad. Its outline is the layer's footprint, so the blend makes the banks.
#include "engine/lazy.h"
#include "engine/op_type.h"
#include "ops/shapes/deferred.h"
#include "ops/shapes/outline.h"
#include "ops/shapes/survey.h"

namespace esker::ops {
namespace {

using shapes::Box;
using shapes::Outline;

struct Level {
  float height = 0;

  static std::size_t bytes() { return sizeof(Level); }
};

// NaN if all of it is void.
double mean_ground(const Outline& outline, const Surface& beneath, const std::function<Grid(double)>& survey_grid,
                   const Progress& progress) {
  constexpr Index kCells = 128;    // Across the pad.
  constexpr double kTrace = 1e-9;  // The least weight, so that a pad with no area takes the ground around it.
  const std::optional<shapes::TangentPlane>& plane = outline.plane();
  const Box box = outline.bounds();
  const Grid world = survey_grid(std::max(box.size().x, box.size().y) / kCells);
  const Grid grid = plane ? shapes::lattice_of(world.ground_spacing()) : world;
  // No grid is coarser than the world, so a pad that dwarfs the world is judged by its middle.
  const Window window = overlap(shapes::window_around(grid, box),
                                shapes::window_around(grid, Box::at(box.centre())).grown({kCells, kCells}));
  const Raster ground = plane ? shapes::read_plane({beneath, world, progress}, *plane, grid, {&window, 1}, progress)
                              : beneath.read(grid, window, progress);
  Raster cover(window);
  outline.sharp_and_flat()({grid, cover.view()});
  double sum = 0;
  double area = 0;
  for (Index r = 0; r < window.height; ++r) {
    for (Index c = 0; c < window.width; ++c) {
      if (std::isnan(ground(c, r))) continue;
      const double scale = plane ? plane->area_scale(grid.position(window.column + c, window.row + r)) : 1;
      const double weight = cover(c, r) * scale + kTrace;
      sum += weight * ground(c, r);
      area += weight;
    }
  }
  return area > 0 ? sum / area : kVoid;
}

struct Flatten : shapes::OutlineKeys {
  Type type = Type::circle;
  std::optional<double> height;

  static constexpr auto name = "flatten";
  static constexpr auto summary = "A level pad to build on";
  static constexpr Role role = Role::source;
  static constexpr Worlds worlds = Worlds::both;
  static constexpr Hooks hooks{Hook::apply, Hook::prepare, Hook::footprint, Hook::ready, Hook::features};

  static void describe(Parameters<Flatten>& p) {
    p.choice("type", &Flatten::type, {"circle", "rectangle", "polygon"}, "The pad's outline");
    describe_placing(p, "The circle's radius; by default 1/16 of the world's shorter side, or of a planet's radius",
                     "The rectangle's sides; by default 1/8 of the world's shorter side, or of a planet's radius");
    p.place("points", &Flatten::points, "The polygon's corners")
        .items(3, shapes::kMostPoints)
        .only_with("type", {"polygon"})
        .required();
    p.level("height", &Flatten::height, "The pad's height; by default the mean of the ground that it covers");
    p.length("feather", &Flatten::feather, "Width of the bank outside the pad; by default half the pad's width");
  }

  Footprint footprint(const Setting& setting) const { return outline(setting); }

  void prepare(const Setting& setting) {
    shapes::warn_if_outside(setting, outline_.emplace(outline(setting)).feathered_bounds(), "a pad");
    if (height) return;
    mean_ = {setting, [this, beneath = setting.surface_beneath(), grids = shapes::survey_grids(setting),
                       fault = shapes::DeferredFault(setting, "height")](const Progress& progress) {
               const double mean = mean_ground(*outline_, beneath, grids, progress);
               if (std::isnan(mean)) fault.fail("the ground under the pad is all void", "give it a \"height\"");
               return Level{float(mean)};
             }};
  }

  void ready(const Grid& /*grid*/, const Progress& progress) const { level(progress); }

  void apply(const Block& block) const { fill(block.out, height ? float(*height) : mean_->height); }

  Features features(const FeatureRequest& request) const { return outline_->features(level(request.progress)); }

 private:
  Outline outline(const Setting& setting) const { return {type, *this, Outline::Fade::outward, 1.0 / 8, setting}; }

  float level(const Progress& progress) const { return height ? float(*height) : mean_.get(progress).height; }

  std::optional<Outline> outline_;
  Lazy<Level> mean_;
};

}  // namespace

OpType flatten() { return op_type<Flatten>(); }

}  // namespace esker::ops
