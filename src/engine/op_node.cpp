#include "engine/op_node.h"

#include "core/resample.h"
#include "engine/surface.h"

namespace esker {
namespace {

Step block_step(const BoundOp& bound, const Grid& grid, Halo halo) {
  Step step;
  const auto widen = [&bound, grid, halo](const Window& window) {
    return bound.op->reads(grid, window).value_or(window.grown(halo));
  };
  if (bound.input) step.needs.push_back({bound.input.get(), grid, widen});
  for (const NodePtr& field : bound.fields) {
    if (field) step.needs.push_back({field.get(), grid, widen});
  }
  step.run = [&bound, grid](View out, std::span<const ConstView> inputs) {
    auto next = inputs.begin();
    const auto take = [&](const NodePtr& node) { return node ? (next++)->crop(out.window) : ConstView{}; };
    const ConstView input = take(bound.input);
    std::vector<ConstView> fields;
    fields.reserve(bound.fields.size());
    for (const NodePtr& field : bound.fields) fields.push_back(take(field));
    bound.op->apply({grid, out, input, fields});
  };
  return step;
}

Step resampling_step(const Node& node, const Grid& from, const Grid& to) {
  const Resampler resampler{from, to, Edges::open};
  return {.needs = {{&node, from, [resampler](const Window& window) { return resampler.source_window(window); }}},
          .run = [resampler](View out, std::span<const ConstView> inputs) { resampler.apply(inputs[0], out); }};
}

std::vector<Raster> make_bake(const BoundOp& bound, const Grid& grid, const Progress& progress) {
  const auto sample = [&](const NodePtr& node) {
    return node ? Surface(node).read(grid, grid.whole(), progress) : Raster();
  };
  Baking baking{.grid = grid, .input = sample(bound.input), .progress = progress};
  for (const NodePtr& field : bound.fields) baking.fields.push_back(sample(field));
  std::vector<Raster> rasters = bound.op->bake(baking);
  if (bound.type->role == Role::filter) {
    const std::span<float> change = rasters[0].samples();
    std::ranges::transform(change, baking.input.samples(), change.begin(), [](float after, float before) {
      return std::isnan(after - before) ? 0 : after - before;  // A void stays one, but does not spread.
    });
  }
  return rasters;
}

Step bake_step(const BoundOp& bound, std::size_t output, const Grid& baked, const Grid& grid,
               const Progress& progress) {
  const Bake bake = bound.bakes->get(mix_grid(bound.key, baked), [&] { return make_bake(bound, baked, progress); });
  const Resampler resampler{baked, grid, baked.wrap ? Edges::periodic : Edges::continued};
  Step step;
  if (output == 0 && bound.type->role == Role::filter) step.needs.push_back({bound.input.get(), grid});
  step.run = [bake, output, resampler](View out, std::span<const ConstView> inputs) {
    resampler.apply((*bake)[output].view(), out);
    if (inputs.empty()) return;
    for (Index r = 0; r < out.height(); ++r) {
      std::transform(out.row(r), out.row(r) + out.width(), inputs[0].row(r), out.row(r), std::plus());
    }
  };
  return step;
}

std::shared_ptr<const Blame> first_bounded(const BoundOp& bound, const Grid& world) {
  const Reach reach = bound.op->reach(world);
  if (reach.kind == Reach::Kind::whole && reach.grid && !reach.grid->wrap) return bound.blame;
  if (bound.input && bound.input->bounded) return bound.input->bounded;
  for (const NodePtr& field : bound.fields) {
    if (field && field->bounded) return field->bounded;
  }
  return nullptr;
}

}  // namespace

NodePtr op_node(const std::shared_ptr<const BoundOp>& bound, std::size_t output, const Grid& world) {
  const auto on = [bound, output](const Node& self, const Grid& grid, const Progress& progress) {
    const Reach reach = bound->op->reach(grid);
    const Grid own = reach.grid.value_or(grid);
    if (reach.kind == Reach::Kind::whole) return bake_step(*bound, output, own, grid, progress);
    return own == grid ? block_step(*bound, grid, reach.halo) : resampling_step(self, own, grid);
  };
  return std::make_shared<const Node>(Node{mix(bound->key, output), on, bound->blame, first_bounded(*bound, world)});
}

NodePtr footprint_node(Footprint footprint, Hash key) {
  const auto on = [footprint = std::move(footprint)](const Node&, const Grid& grid, const Progress&) {
    return Step{.run = [&footprint, grid](View out, std::span<const ConstView>) { footprint({grid, out}); }};
  };
  return std::make_shared<const Node>(Node{mix_text(key, "footprint"), on});
}

}  // namespace esker
