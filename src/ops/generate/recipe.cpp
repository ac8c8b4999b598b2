// Another recipe's layers, as one layer. It was loaded with this recipe, and the engine hands over its heights as a
// field.
#include "engine/included.h"
#include "engine/op_type.h"
#include "ops/shapes/edge.h"

namespace esker::ops {
namespace {

struct Include : IncludeKeys {
  static constexpr auto name = "recipe";
  static constexpr auto summary = "Another recipe's layers, placed, turned and given other variables";
  static constexpr Role role = Role::generator;
  static constexpr Worlds worlds = Worlds::both;
  static constexpr Hooks hooks{Hook::apply, Hook::prepare, Hook::footprint};

  static void describe(Parameters<Include>& p) { IncludeKeys::describe(p); }

  static Footprint footprint(const Setting& setting) {
    const Included& included = *setting.included();
    if (!included.has_edges) return {};
    const shapes::Rectangle frame = rectangle_of(included);
    const shapes::Copies copies(setting, frame.bounds(0), "at");
    return [frame, copies, feather = included.feather](const Block& block) {
      const auto cover_at = frame.cover({.inward = feather}, block.grid);
      const shapes::Box reach = frame.bounds(shapes::fringe(block.grid));
      shapes::for_each_patch(block, [&](const shapes::Patch& patch) {
        copies.each(patch, reach, [&](const shapes::Patch& seen) {
          for (Index r = 0; r < seen.out.height(); ++r) {
            for (Index c = 0; c < seen.out.width(); ++c) {
              seen.out(c, r) = std::max(seen.out(c, r), float(cover_at({seen.x[c], seen.y[r]})));
            }
          }
        });
      });
    };
  }

  static void prepare(const Setting& setting) {
    const Included& included = *setting.included();
    if (!included.has_edges) return;
    const shapes::Box bounds = rectangle_of(included).bounds(0);
    if (setting.wrap && (bounds.size().x > setting.extent.size.x * (1 + 1e-9) ||
                         bounds.size().y > setting.extent.size.y * (1 + 1e-9))) {
      setting.fail("path", included.name + " is wider than this world, which wraps",
                   "give it a smaller size, or turn it less");
    }
    shapes::warn_if_outside(setting, bounds, "a recipe");
  }

  static void apply(const Block& block) { copy(block.fields[0], block.out); }

 private:
  static shapes::Rectangle rectangle_of(const Included& included) {
    return {included.frame.to, included.recipe.world.grid.extent.size * 0.5, included.frame.axis};
  }
};

}  // namespace

OpType recipe() { return op_type<Include>(); }

}  // namespace esker::ops
