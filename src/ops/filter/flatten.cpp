// A level pad. Its outline is the layer's footprint, so the blend makes the banks.
#include "engine/op_type.h"
#include "ops/shapes/outline.h"

namespace esker::ops {
namespace {

using shapes::Box;
using shapes::Outline;

struct Flatten : shapes::OutlineKeys {
  Type type = Type::circle;
  std::optional<double> height;

  static constexpr auto name = "flatten";
  static constexpr auto summary = "A level pad to build on";
  static constexpr Role role = Role::source;
  static constexpr Worlds worlds = Worlds::flat;
  static constexpr Hooks hooks{Hook::apply, Hook::prepare, Hook::footprint};

  static void describe(Parameters<Flatten>& p) {
    p.choice("type", &Flatten::type, {"circle", "rectangle", "polygon"}, "The pad's outline");
    describe_placing(p, "The circle's radius; by default 1/16 of the world's shorter side",
                     "The rectangle's sides; by default 1/8 of the world's shorter side");
    p.place("points", &Flatten::points, "The polygon's corners")
        .items(3, shapes::kMostPoints)
        .only_with("type", {"polygon"})
        .required();
    p.level("height", &Flatten::height, "The pad's height; by default the mean of the ground that it covers");
    p.length("feather", &Flatten::feather, "Width of the bank outside the pad; by default half the pad's width");
  }

  Footprint footprint(const Setting& setting) const { return outline(*this, setting); }

  void prepare(const Setting& setting) {
    shapes::warn_if_outside(setting, outline(*this, setting).feathered_bounds(), "a pad");
    level_ = float(height ? *height : mean_ground(setting));
  }

  void apply(const Block& block) const { fill(block.out, level_); }

 private:
  Outline outline(const OutlineKeys& keys, const Setting& setting) const {
    return {type, keys, Outline::Fade::outward, 1.0 / 8, setting};
  }

  double mean_ground(const Setting& setting) const {
    constexpr Index kCells = 128;    // Across the pad.
    constexpr double kTrace = 1e-9;  // The least weight, so that a pad with no area takes the ground around it.
    OutlineKeys sharp = *this;
    sharp.feather = 0;
    const Outline pad = outline(sharp, setting);
    const Box box = pad.bounds();
    const Grid grid = shapes::survey_grid(setting, std::max(box.size().x, box.size().y) / kCells);
    // No grid is coarser than the world, so a pad that dwarfs the world is judged by its middle.
    const Window window = overlap(shapes::window_around(grid, box),
                                  shapes::window_around(grid, {box.centre(), box.centre()}).grown({kCells, kCells}));
    const Raster ground = setting.beneath(grid, window);
    Raster cover(window);
    pad({grid, cover.view()});
    double sum = 0;
    double area = 0;
    for (Index i = 0; i < window.samples(); ++i) {
      if (std::isnan(ground.samples()[i])) continue;
      const double weight = cover.samples()[i] + kTrace;
      sum += weight * ground.samples()[i];
      area += weight;
    }
    if (area == 0) setting.fail("height", "the ground under the pad is all void", "give it a \"height\"");
    return sum / area;
  }

  float level_ = 0;
};

}  // namespace

OpType flatten() { return op_type<Flatten>(); }

}  // namespace esker::ops
