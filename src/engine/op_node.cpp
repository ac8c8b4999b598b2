#include "engine/op_node.h"

#include "core/resample.h"
#include "engine/charts.h"
#include "engine/error_bound.h"
#include "engine/planet_bake.h"
#include "engine/shared_samples.h"
#include "engine/surface.h"

namespace esker {
namespace {

// The op reads `input` and its fields on `from`, through `widen`. If that is `grid`, the views are cut to the block.
Step block_step(const BoundOp& bound, const Grid& grid, const Node* input, const Grid& from,
                const std::function<Window(const Window&)>& widen, std::size_t output = 0) {
  Step step;
  if (input != nullptr) step.needs.push_back({input, from, widen});
  for (const NodePtr& field : bound.fields) {
    if (field) step.needs.push_back({field.get(), from, widen});
  }
  step.run = [&bound, grid, output, cut = from == grid](View out, std::span<const ConstView> inputs) {
    auto next = inputs.begin();
    const auto take = [&](const NodePtr& node) {
      if (!node) return ConstView{};
      return cut ? (next++)->crop(out.window) : *next++;
    };
    const ConstView beneath = take(bound.input);
    std::vector<ConstView> fields;
    fields.reserve(bound.fields.size());
    for (const NodePtr& field : bound.fields) fields.push_back(take(field));
    bound.op->apply({grid, out, beneath, fields, output});
  };
  return step;
}

Step local_step(const BoundOp& bound, const Grid& grid, Halo halo, std::size_t output = 0) {
  const auto widen = [&bound, grid, halo](const Window& window) {
    return bound.op->reads(grid, window).value_or(window.grown(halo));
  };
  return block_step(bound, grid, bound.input.get(), grid, widen, output);
}

Step tiled_step(const BoundOp& bound, const Grid& grid, const Reach& reach, std::size_t output) {
  Step step = local_step(bound, grid, reach.halo, output);
  step.reserve = [&bound, bytes = reach.bytes_a_column](const Window& window) {
    return bound.bakes->reserve_for_tiles(bytes * std::size_t(window.width));
  };
  return step;
}

Grid halved(const Grid& grid) { return {grid.extent, grid.columns / 2 + 1, grid.rows / 2 + 1, grid.wrap}; }

Step doubling_step(const BoundOp& bound, const Node& self, const Grid& grid, Halo halo) {
  Step step = block_step(bound, grid, &self, halved(grid), [halo](const Window& window) {
    const Window fine = window.grown(halo);
    const Index column = floor_div(fine.column, 2);
    const Index row = floor_div(fine.row, 2);
    return Window{column, row, floor_div(fine.end_column(), 2) - column + 1, floor_div(fine.end_row(), 2) - row + 1};
  });
  step.block_side = 512;
  return step;
}

Step resampling_step(const Node& node, const Grid& from, const Grid& to) {
  const Resampler resampler{from, to, Edges::open};
  return {.needs = {{&node, from, [resampler](const Window& window) { return resampler.source_window(window); }}},
          .run = [resampler](View out, std::span<const ConstView> inputs) { resampler.apply(inputs[0], out); }};
}

Baking baking_on(const BoundOp& bound, const Grid& grid, const Progress& progress) {
  const auto sample = [&](const NodePtr& node) -> Raster {
    if (!node) return {};
    // Many masks may measure one land.
    if (bound.type->role == Role::measure) return *shared_samples(*bound.bakes, Surface(node), grid, progress);
    return Surface(node).read(grid, grid.whole(), progress);
  };
  Baking baking{.grid = grid, .input = sample(bound.input), .progress = progress};
  for (const NodePtr& field : bound.fields) baking.fields.push_back(sample(field));
  baking.on = [&bound, &progress](const Grid& other) { return baking_on(bound, other, progress); };
  return baking;
}

std::vector<Raster> make_bake(const BoundOp& bound, const Grid& grid, bool as_change, const Progress& progress) {
  const Baking baking = baking_on(bound, grid, progress);
  std::vector<Raster> rasters = bound.op->bake(baking);
  if (as_change) {
    const std::span<float> change = rasters[0].samples();
    std::ranges::transform(change, baking.input.samples(), change.begin(), [](float after, float before) {
      return std::isnan(after - before) ? 0 : after - before;  // A void stays one, but does not spread.
    });
  }
  return rasters;
}

Step bake_step(const BoundOp& bound, std::size_t output, const Reach& reach, const Grid& grid,
               const Progress& progress) {
  const Grid baked = reach.grid.value_or(grid);
  const auto bake = std::make_shared<Bake>();
  const auto make = [&bound, reach, baked, bake](const Progress& own) { *bake = bake_of(bound, reach, baked, own); };
  Step step;
  if (reach.one_thread) {
    step.lone_bake = make;
  } else {
    make(progress);
  }
  const Resampler resampler{baked, grid, baked.wrap ? Edges::periodic : Edges::continued};
  if (output == 0 && bakes_change(bound, reach)) step.needs.push_back({bound.input.get(), grid});
  step.run = [bake, output, resampler](View out, std::span<const ConstView> inputs) {
    if (resampler.from.planet) {
      interpolate_map((**bake)[output], resampler.to, out);
    } else {
      resampler.apply((**bake)[output].view(), out);
    }
    if (inputs.empty()) return;
    for (Index r = 0; r < out.height(); ++r) {
      std::transform(out.row(r), out.row(r) + out.width(), inputs[0].row(r), out.row(r), std::plus());
    }
  };
  return step;
}

// Interpolation overshoots at a sharp edge, which would take a depth below zero or a mask past one.
Step within(const std::optional<Range>& bounds, Step step) {
  if (!bounds) return step;
  step.run = [run = std::move(step.run), low = float(bounds->low), high = float(bounds->high)](
                 View out, std::span<const ConstView> inputs) {
    run(out, inputs);
    for (Index r = 0; r < out.height(); ++r) {
      for (float& value : std::span(out.row(r), out.width())) value = std::clamp(value, low, high);
    }
  };
  return step;
}

Reach root_reach(const BoundOp& bound, const Grid& grid) { return bound.op->reach(root_grid(bound, grid)); }

std::shared_ptr<const Blame> first_bounded(const BoundOp& bound, const Grid& world) {
  const Reach reach = root_reach(bound, world);
  if (reach.kind == Reach::Kind::whole && reach.grid && !reach.grid->wrap && !world.planet) return bound.blame;
  if (reach.world_only && !world.wrap) return bound.blame;
  if (bound.input && bound.input->bounded) return bound.input->bounded;
  for (const NodePtr& field : bound.fields) {
    if (field && field->bounded) return field->bounded;
  }
  return nullptr;
}

}  // namespace

Grid root_grid(const BoundOp& bound, const Grid& grid) {
  const Reach reach = bound.op->reach(grid);
  if (reach.doubles) return root_grid(bound, halved(grid));
  const bool elsewhere = reach.kind == Reach::Kind::local && reach.grid && *reach.grid != grid;
  return elsewhere ? root_grid(bound, *reach.grid) : grid;
}

Bake bake_of(const BoundOp& bound, const Reach& reach, const Grid& grid, const Progress& progress) {
  return bound.bakes->get(
      mix_grid(bound.key, grid), [&] { return make_bake(bound, grid, bakes_change(bound, reach), progress); },
      progress);
}

NodePtr op_node(const std::shared_ptr<const BoundOp>& bound, std::size_t output, const Grid& world) {
  const auto on = [bound, output](const Node& self, const Grid& grid, const Progress& progress) {
    bound->op->ready(grid, progress);
    const Reach reach = output == 0 ? bound->op->reach(grid) : root_reach(*bound, grid);
    const std::optional<Range> bounds = bound->op->bounds(output);
    if (reach.kind == Reach::Kind::whole) return within(bounds, bake_step(*bound, output, reach, grid, progress));
    if (reach.kind == Reach::Kind::tiled) return tiled_step(*bound, grid, reach, output);
    if (output > 0 && reach.kind == Reach::Kind::local) return local_step(*bound, grid, reach.halo, output);
    if (output > 0)
      return Step{.run = [](View out, std::span<const ConstView>) { fill(out, 0); }};  // Nothing is baked.
    if (reach.doubles) return doubling_step(*bound, self, grid, reach.halo);
    if (runs_on_charts(reach, grid)) {
      const Grid chart = root_grid(*bound, grid);
      return within(bounds, charted_step(local_step(*bound, chart, bound->op->reach(chart).halo), self.key, chart, grid,
                                         bakes_change(*bound, reach), *bound->bakes));
    }
    const Grid own = reach.grid.value_or(grid);
    return own == grid ? local_step(*bound, grid, reach.halo) : within(bounds, resampling_step(self, own, grid));
  };
  const auto error_bound = [bound, output](const NodePtr& self) { return error_bound_of_op(self, bound, output); };
  return std::make_shared<const Node>(Node{mix(bound->key, output), on, bound->blame, first_bounded(*bound, world),
                                           error_bound, output > 0 ? bound->op->bedding() : nullptr});
}

NodePtr footprint_node(Footprint footprint, Hash key) {
  const auto on = [footprint = std::move(footprint)](const Node&, const Grid& grid, const Progress&) {
    return Step{.run = [&footprint, grid](View out, std::span<const ConstView>) { footprint({grid, out}); }};
  };
  return std::make_shared<const Node>(
      Node{.key = mix_text(key, "footprint"), .on = on, .error_bound = error_bound_of_footprint});
}

}  // namespace esker
