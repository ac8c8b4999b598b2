// Level pads. Their outlines are the layer's footprint, so the blend makes the banks.
#include "engine/lazy.h"
#include "engine/op_type.h"
#include "ops/shapes/deferred.h"
#include "ops/shapes/outlines.h"
#include "ops/shapes/survey.h"

namespace esker::ops {
namespace {

using shapes::Box;
using shapes::Outline;
using shapes::Outlines;

struct Levels {
  std::vector<float> heights;  // Of each region.

  std::size_t bytes() const { return heights.size() * sizeof(float); }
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

// Where banks overlap, each pad counts by the odds of its cover, which grow without bound toward it. So a pad stays
// level under another's bank. Of two that overlap, the later lies on top.
double level_among(std::span<const Outlines::Cover> covers, std::span<const float> heights) {
  double sum = 0;
  double weight = 0;
  for (auto cover = covers.rbegin(); cover != covers.rend(); ++cover) {
    if (cover->share >= 1) return heights[cover->region];
    const double odds = cover->share / (1 - cover->share);
    sum += odds * heights[cover->region];
    weight += odds;
  }
  return sum / weight;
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
    describe_polygons(p, "The polygon's corners", 3, {"polygon"});
    p.level("height", &Flatten::height, "The pad's height; by default the mean of the ground that it covers");
    p.length("feather", &Flatten::feather, "Width of the bank outside the pad; by default half the pad's width");
  }

  Footprint footprint(const Setting& setting) const { return outlines(setting); }

  void prepare(const Setting& setting) {
    shapes::warn_if_outside(setting, outlines_.emplace(outlines(setting)).bounds(), "a pad");
    const auto has_height = [](const Outlines::Region& pad) { return pad.height.has_value(); };
    if (std::ranges::all_of(outlines_->regions(), has_height)) {
      for (const Outlines::Region& pad : outlines_->regions()) given_.push_back(float(*pad.height));
      return;
    }
    const auto make = [this, beneath = setting.surface_beneath(), grids = shapes::survey_grids(setting),
                       fault = shapes::DeferredFault(setting, "height")](const Progress& progress) {
      Levels all;
      for (const auto& [outline, given, label] : outlines_->regions()) {
        all.heights.push_back(float(given ? *given : mean_ground(*outline, beneath, grids, progress)));
        if (!std::isnan(all.heights.back())) continue;
        fault.fail("the ground under " + (label.empty() ? "the pad" : label) + " is all void", "give it a \"height\"");
      }
      return all;
    };
    levels_ = {setting, make};
  }

  void ready(const Grid& /*grid*/, const Progress& progress) const { levels(progress); }

  void apply(const Block& block) const {
    const std::vector<float>& heights = given_.empty() ? levels_->heights : given_;
    if (heights.size() == 1) return fill(block.out, heights[0]);
    outlines_->paint(block, [&](std::span<const Outlines::Cover> covers) { return level_among(covers, heights); });
  }

  Features features(const FeatureRequest& request) const { return outlines_->features(levels(request.progress)); }

 private:
  Outlines outlines(const Setting& setting) const {
    return {type, *this, height, Outline::Fade::outward, 1.0 / 8, setting};
  }

  const std::vector<float>& levels(const Progress& progress) const {
    return given_.empty() ? levels_.get(progress).heights : given_;
  }

  std::optional<Outlines> outlines_;
  std::vector<float> given_;  // Empty unless every pad has a height.
  Lazy<Levels> levels_;
};

}  // namespace

OpType flatten() {
  OpType type = op_type<Flatten>();
  type.mix_file = shapes::mix_drawing_file;
  return type;
}

}  // namespace esker::ops
