// All the drawn water that one layer knows of, with its design, which waits until something needs it.
#pragma once

#include "engine/drawn_water.h"
#include "engine/lazy.h"
#include "hydrology/river.h"
#include "ops/water/drawn/memo.h"

namespace esker::drawn {

class Waters final : public DrawnWater {
 public:
  // In `prepare`.
  Waters(Sketch own, const Setting& setting);
  // Null if none lies beneath.
  static std::shared_ptr<const Waters> of(const std::optional<DrawnBeneath>& beneath) {
    return beneath ? std::static_pointer_cast<const Waters>(beneath->water) : nullptr;
  }

  const Sketches& sketches() const { return brief_->sketches; }
  const Design& design(const Progress& progress) const;
  void apply(const Block& block) const;

  bool has_network() const override { return brief_->network != nullptr; }
  Features features(const Blame* layer, const Progress& progress) const override;
  Footprint cover(const Blame& layer) const override;
  // Adds the running water to the lines of `rivers`, with the feeders that drain `least_area` square kilometres or
  // more.
  void add_lines(Features& lines, double least_area, const Progress& progress) const;
  // The parts of rivers that were traced on cells of this size and do not run in the drawn water. They end at its
  // level.
  std::vector<hydrology::River> outside(const std::vector<hydrology::River>& rivers, double cell,
                                        const Progress& progress) const;

  float sea() const override { return brief_->network->sea(); }
  Grid grid(int level) const override { return brief_->network->grid(level); }
  std::optional<hydrology::Cube> cube(int level) const override { return brief_->network->cube(level); }
  std::optional<int> level_for(const Grid& grid) const override { return brief_->network->level_for(grid); }
  Raster ground(int level, const Window& window, const Progress& progress) const override {
    return brief_->network->ground(level, window, progress);
  }
  Raster still_water(int level, const Window& window, const Progress& progress) const override;
  std::vector<hydrology::Segment> segments(int level, const Window& window, float least_area,
                                           const Progress& progress) const override;

 private:
  std::optional<std::size_t> number_of(const Blame& layer) const;

  std::shared_ptr<const Brief> brief_;
  Lazy<Design> design_;
  Noises noises_;
  mutable Memo memo_;
  shapes::DeferredWarnings warnings_;
};

// Fails at `key` if a river or a lake in this box is too large for its world.
void check_size(const Box& box, std::string_view key, const Setting& setting);

// Where a sketch lies, before the ground has had its say.
Footprint footprint_of(const Sketch& sketch, const Setting& setting);

// What `lake` and a river's `path` have in common. Each adds its keys, `prepare` and `footprint`.
struct WaterOp {
  static constexpr Role role = Role::filter;
  static constexpr Worlds worlds = Worlds::both;
  static constexpr Hooks hooks{Hook::apply,       Hook::prepare,  Hook::reach,    Hook::footprint, Hook::ready,
                               Hook::error_bound, Hook::features, Hook::drainage, Hook::outputs};
  static constexpr std::array outputs{"water"};

  // It needs no neighbours, but a point op gives no outputs.
  static Reach reach(const Grid& /*grid*/) { return Reach::local({}); }
  void ready(const Grid& /*grid*/, const Progress& progress) const { waters_->design(progress); }
  void apply(const Block& block) const { waters_->apply(block); }
  void error_bound(const Block& block) const { bound_error(waters_->design({}), block); }
  Features features(const FeatureRequest& request) const { return waters_->features(layer_.get(), request.progress); }
  std::shared_ptr<const hydrology::Drainage> drainage() const { return waters_; }

 protected:
  // `key` is the one that places it.
  void draw(Sketch sketch, std::string_view key, const Setting& setting) {
    sketch.layer = layer_ = setting.blame();
    sketch.fault = {setting, key};
    sketch.seed = setting.seed;
    waters_ = std::make_shared<const Waters>(std::move(sketch), setting);
  }

 private:
  std::shared_ptr<const Blame> layer_;
  std::shared_ptr<const Waters> waters_;
};

}  // namespace esker::drawn
