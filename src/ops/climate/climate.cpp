#include "ops/climate/climate.h"

#include "engine/error_bound.h"
#include "ops/climate/model.h"

namespace esker::ops::climate {
namespace {

using Quantity = float (Model::*)(const Weather&, float) const;

Surface surface_of(const Setting& setting, std::string_view name, Quantity quantity) {
  const auto model = std::make_shared<const Model>(setting);
  const NodePtr ground = setting.surface_beneath().node();
  const auto value = [model, quantity](const Weather& weather, float z, auto... /*unused*/) {
    return (*model.*quantity)(weather, z);
  };
  const auto on = [=](const Node& /*self*/, const Grid& grid, const Progress& progress) {
    model->ready(progress);
    return Step{.needs = {{ground.get(), grid}}, .run = [=](View out, std::span<const ConstView> inputs) {
                  model->apply({grid, out, inputs[0]}, value);
                }};
  };
  const auto error_bound = [=](const NodePtr& self) {
    return error_bounds::derived_node(self, [=](const Grid& grid, const Progress& progress) {
      model->ready(progress);
      Step step{.needs = {{ground.get(), grid}}, .run = [=](View out, std::span<const ConstView> inputs) {
                  model->error_bound({grid, out, inputs[0], inputs.subspan(1)}, value);
                }};
      error_bounds::need_error_bound(step, ground, {.grid = grid});
      return step;
    });
  };
  return Surface(std::make_shared<const Node>(
      Node{mix_text(model->key(), name), on, ground->blame, ground->bounded, error_bound}));
}

}  // namespace

Surface rainfall_of(const Setting& setting) { return surface_of(setting, "rainfall", &Model::rainfall); }

Surface temperature_of(const Setting& setting) { return surface_of(setting, "temperature", &Model::temperature); }

}  // namespace esker::ops::climate
