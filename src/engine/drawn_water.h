// Rivers and lakes that a recipe draws. They meet one another, so they are designed and carved together, by the last of
// their layers.
#pragma once

#include "engine/op_node.h"
#include "hydrology/drainage.h"

namespace esker {

struct Layer;

// What such a layer's `drainage` hook gives: its own water, and that of the drawn layers beneath. As a Drainage it is
// erosion's rivers, which now end in that water.
class DrawnWater : public hydrology::Drainage {
 public:
  // Of the layer's op. The first three are those of any layer that gives water, but that they leave out the sea.
  enum Output : std::uint8_t {
    kGround,
    kDepth,
    kStill,
    kFlow,   // Square kilometres that drain through it.
    kFloor,  // From 0 to 1, on its floors and shores.
  };

  // If not, no erosion lies beneath, and this is no Drainage.
  virtual bool has_network() const = 0;
  // One layer's lines or shores. With no layer, all the running water.
  virtual Features features(const Blame* layer, const Progress& progress) const = 0;
  // 1 on that layer's water. Empty if it is not among these.
  virtual Footprint cover(const Blame& layer) const = 0;
};

bool draws_water(const OpType& type);
// `bound` is of a layer that does.
std::shared_ptr<const DrawnWater> drawn_water_of(const BoundOp& bound);

// Throws if such a layer has a mask, or is blended in any way.
void check_drawn_layer(const Layer& layer);

// `order` with the drawn layers side by side, between one erosion and the next, and before `rivers`.
std::vector<std::size_t> with_drawn_water_gathered(std::span<const Layer> stack, std::vector<std::size_t> order);

// What becomes of drawn water at one place in such an order.
enum class WaterTurn {
  none,
  guide,  // It is laid with its beds filled, for erosion to follow.
  carve,
};
// Erosion reshapes its valleys, so after that it is carved again, though the layer there is not its own.
WaterTurn water_turn(std::span<const Layer> stack, std::span<const std::size_t> order, std::size_t place);

// For Setting::output_beneath; no recipe can name it. Its node is a DrawnNode.
inline constexpr std::string_view kDrawnWater = "!drawn";
NodePtr drawn_node(const std::shared_ptr<const BoundOp>& bound, const Grid& world);

// The drawn water beneath a layer.
struct DrawnBeneath {
  std::shared_ptr<const DrawnWater> water;
  Surface depth;  // These three are its outputs.
  Surface flow;
  Surface floor;

  // In `prepare`.
  static std::optional<DrawnBeneath> of(const Setting& setting);
  // `ground` with the beds filled to the water's surface.
  Surface filled(const Surface& ground) const;
  // The greater of `floor` and a mask, if there is one.
  Surface with_floor(const std::optional<Surface>& mask) const;
};

}  // namespace esker
