// What the measures of water have in common. After physical erosion they follow its rivers, block by block. On other
// land they are baked.
#pragma once

#include "engine/drawn_water.h"
#include "engine/op.h"
#include "engine/reader.h"
#include "ops/derive/between.h"
#include "ops/planes/faces.h"
#include "ops/water/network.h"
#include "ops/water/runoff.h"
#include "ops/water/shared_water.h"

namespace esker::ops {

struct WaterMeasure : Between {
  int bake_side = 1025;

  static constexpr Role role = Role::measure;

  static void describe_bake(auto& p) {
    p.integer("bake", &WaterMeasure::bake_side, "Samples along the longer side of the grid on which water is traced")
        .within(17, 4097);
  }

  void prepare(const Setting& setting) {
    std::string_view own_key = setting.given("bake") ? "bake" : "";
    if (setting.given("rain")) own_key = "rain";
    if (const auto network = network_beneath(setting, own_key)) {
      network_ = network;
      channels_.emplace(network, Channels::Sizes());
    } else {
      water_.emplace(setting, bake_side, setting.sea_level);
    }
    if (const std::optional<DrawnBeneath> drawn = DrawnBeneath::of(setting)) {
      setting.read_also(drawn->depth);
      setting.read_also(drawn->flow);
      has_drawn_ = true;
    }
  }

 protected:
  // What the measure is on drawn water, from its depth and the square kilometres that drain through it.
  using OnDrawn = float (*)(float depth, float area);

  // `fields` are a block's or a bake's.
  void add_drawn(View values, const auto& fields, OnDrawn value) const {
    for (Index r = 0; r < values.height() && has_drawn_; ++r) {
      for (Index c = 0; c < values.width(); ++c) {
        const float area = fields.back()(c, r);
        if (area > 0) values(c, r) = std::max(values(c, r), value(fields[fields.size() - 2](c, r), area));
      }
    }
  }

  // `halo` is what the measure needs after physical erosion.
  Reach reach_with(const Grid& grid, Index halo) const {
    if (grid.planet) return Reach::local({});
    if (channels_) return Reach::local({halo, halo});
    return Reach::whole(water_ ? water_->grid() : Grid::with_resolution(grid.extent, bake_side, grid.wrap));
  }

  // Calls measure(block), which needs square cells and this halo. On a planet its blocks are windows of erosion's own
  // lattice and ground.
  void on_square_cells(const Block& block, Index halo, erosion::Reading reading, auto measure) const {
    if (!block.grid.planet) return measure(block);
    const int level = network_->level_for(block.grid).value();
    const auto source = [&](const Window& window) {
      const Raster ground = network_->ground(level, window.grown({halo, halo}), ReaderScope::nested());
      erosion::Plane values({hydrology::Cell(window.width), hydrology::Cell(window.height)});
      measure(Block{network_->grid(level), {values.data(), window.width, window}, ground.view().crop(window)});
      return values;
    };
    erosion::read_faces(*network_->cube(level), source, reading, block.grid, block.out);
  }

  static constexpr Range kNotNegative{0, std::numeric_limits<double>::infinity()};

  // For a measure that is never negative, a mask's fade stays clear of 0.
  double widest_fade() const { return between && between->low > 0 ? between->low : kNotNegative.high; }

  const SharedWater& water() const { return *water_; }
  const Channels& channels() const { return *channels_; }

  // The bake: measure(flooded land), or its mask. Layers with the same water and `key` share the measure.
  std::vector<Raster> baked(const Baking& baking, Hash key, auto measure, OnDrawn on_drawn, Range limits,
                            double fade) const {
    const auto make = [&](const hydrology::Flooded& land) { return erosion::raster_of(measure(land)); };
    std::vector<Raster> result;
    result.push_back(*water_->measure(key, make, baking.progress));
    add_drawn(result[0].view(), baking.fields, on_drawn);
    to_mask(result[0].view(), limits, fade);
    return result;
  }

 private:
  std::optional<SharedWater> water_;
  std::shared_ptr<const hydrology::Drainage> network_;
  std::optional<Channels> channels_;
  bool has_drawn_ = false;
};

}  // namespace esker::ops
