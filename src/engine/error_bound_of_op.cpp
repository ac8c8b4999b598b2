// An op's error bound: by its own hook, or by a rule for its reach.
#include "core/resample.h"
#include "core/scratch.h"
#include "engine/charts.h"
#include "engine/error_bound.h"
#include "engine/planet_bake.h"
#include "engine/planet_reader.h"

namespace esker {

using namespace error_bounds;

namespace {

// Linear interpolation of smooth ground is off by an eighth of the second difference along each axis.
constexpr float kSmoothShare = 0.25F;

// Finer than any bake, and than any grid that an op runs on in place of the one asked for.
constexpr Index kFarFiner = 1 << 14;

Grid finer(Grid grid, Index times) {
  grid.columns = (grid.columns - 1) * times + 1;
  grid.rows = (grid.rows - 1) * times + 1;
  return grid;
}

// The largest step to a neighbour.
float rise(ConstView z, Index c, Index r) {
  const auto to = [&](Index east, Index south) { return tidy(std::abs(z(c + east, r + south) - z(c, r))); };
  return std::max(std::max(to(-1, 0), to(1, 0)), std::max(to(0, -1), to(0, 1)));
}

// An estimate of all that further doublings add: detail in proportion to the roughness and the slope that are there.
float growth(ConstView z, Index c, Index r) {
  constexpr float kOfBend = 0.4F;
  constexpr float kOfRise = 0.35F;
  return kOfBend * bend(z, c, r) + kOfRise * rise(z, c, r);
}

// Gives each sample of `to` the largest of the samples of `from` whose cells meet its own.
struct Pooling {
  Grid from;
  Grid to;

  std::pair<Index, Index> columns(Index column) const {
    const double west = to.extent.origin.x + to.spacing().x * (double(column) - 0.5);
    return {nearest(from.column_at(west)), nearest(from.column_at(west + to.spacing().x))};
  }
  std::pair<Index, Index> rows(Index row) const {
    const double north = to.extent.origin.y + to.spacing().y * (double(to.rows - 1 - row) + 0.5);
    return {nearest(from.row_at(north)), nearest(from.row_at(north - to.spacing().y))};
  }
  Window source_window(const Window& window) const {
    const Index west = columns(window.column).first;
    const Index north = rows(window.row).first;
    return {west, north, columns(window.end_column() - 1).second - west + 1,
            rows(window.end_row() - 1).second - north + 1};
  }

  // Past its own edges, `source` repeats or stays as it is there.
  void apply(ConstView source, View out, bool repeats = false) const {
    const auto within = [repeats](std::pair<Index, Index> span, Index first, Index count) {
      const auto [low, high] = std::pair{span.first - first, span.second - first};
      if (!repeats) return std::pair{std::clamp<Index>(low, 0, count - 1), std::clamp<Index>(high, 0, count - 1)};
      const Index start = floor_mod(low, count - 1);
      return std::pair{start, start + std::min(high - low, count - 1)};
    };
    const auto round = [](Index i, Index count) { return i < count ? i : i - count + 1; };
    std::vector<std::pair<Index, Index>> across(out.width());
    for (Index c = 0; c < out.width(); ++c) {
      across[c] = within(columns(out.window.column + c), source.window.column, source.width());
    }
    fill(out, 0);
    for (Index r = 0; r < out.height(); ++r) {
      const auto [north, south] = within(rows(out.window.row + r), source.window.row, source.height());
      for (Index j = north; j <= south; ++j) {
        const float* row = source.row(round(j, source.height()));
        for (Index c = 0; c < out.width(); ++c) {
          for (Index i = across[c].first; i <= across[c].second; ++i) {
            out(c, r) = std::max(out(c, r), row[round(i, source.width())]);
          }
        }
      }
    }
  }

 private:
  static Index nearest(double index) { return Index(std::floor(index + 0.5)); }
};

// One output of one op, on one grid.
struct Case {
  const NodePtr& self;
  const BoundOp& bound;
  std::size_t output;
  const Grid& grid;
  const Progress& progress;

  Step own_step() const { return self->on(*self, grid, progress); }
  // What the op reads, in the order of its step's needs.
  std::vector<NodePtr> sources() const {
    std::vector<NodePtr> all = bound.fields;
    all.insert(all.begin(), bound.input);
    std::erase(all, nullptr);
    return all;
  }
  bool grows() const {
    const Grid fine = finer(grid, kFarFiner);
    return output == 0 && bound.op->reach(bound.op->reach(fine).grid.value_or(fine)).doubles;
  }
};

Step nothing() {
  return {.run = [](View out, std::span<const ConstView>) { fill(out, 0); }};
}

// The hook's block is that of `apply`, with the input's error bound, if there is one, after the fields.
Step by_hook(const Case& op) {
  Step step;
  if (!op.sources().empty()) step.needs = op.own_step().needs;
  step.run = [&bound = op.bound, grid = op.grid](View out, std::span<const ConstView> inputs) {
    auto next = inputs.begin();
    const auto take = [&](const NodePtr& node) { return node ? (next++)->crop(out.window) : ConstView{}; };
    const ConstView input = take(bound.input);
    std::vector<ConstView> fields;
    fields.reserve(bound.fields.size() + 1);
    for (const NodePtr& field : bound.fields) fields.push_back(take(field));
    fields.push_back(take(bound.input));
    bound.op->error_bound({grid, out, input, fields});
    each_sample(out, [out](Index c, Index r) { return tidy(out(c, r)); });
  };
  if (op.bound.input) need_error_bound(step, op.bound.input, step.needs[0]);
  return step;
}

using Run = decltype(Step::run);

// The op's result with one of its inputs moved by `shift(c, r)`.
Scratch probe(const Run& run, const Window& window, std::vector<ConstView> inputs, std::size_t moved, auto shift) {
  const Scratch shifted(inputs[moved].window);
  each_sample(shifted.view(), [&, input = inputs[moved]](Index c, Index r) { return input(c, r) + shift(c, r); });
  inputs[moved] = shifted.view();
  Scratch result(window);
  run(result.view(), inputs);
  return result;
}

void keep_largest_change(View largest, ConstView before, ConstView after) {
  each_sample(largest,
              [=](Index c, Index r) { return std::max(largest(c, r), tidy(std::abs(after(c, r) - before(c, r)))); });
}

void add_to(View sum, ConstView part) {
  each_sample(sum, [=](Index c, Index r) { return sum(c, r) + part(c, r); });
}

// A point op is tried on the values that its input may take: those within the input's bound, and those that it passes
// through between samples. The inputs are the result, the sources, and the sources' bounds.
void bound_in_point_op(const Run& run, View out, std::span<const ConstView> inputs, bool grows) {
  const std::size_t count = inputs.size() / 2;
  const ConstView result = inputs[0].crop(out.window);
  std::vector<ConstView> sources;
  for (const ConstView& source : inputs.subspan(1, count)) sources.push_back(source.crop(out.window));
  const Scratch reaches(out.window);
  const Scratch changes(out.window);
  const View reach = reaches.view();
  const auto tried = [&](std::size_t s, float share) {
    return probe(run, out.window, sources, s, [=](Index c, Index r) { return share * reach(c, r); });
  };
  // What the result's own second differences show is no part of the bound.
  each_sample(out, [=](Index c, Index r) { return -kSmoothShare * bend(result, c, r); });
  for (std::size_t s = 0; s < count; ++s) {
    const ConstView source = sources[s];
    each_sample(reach, [=, error_bound = inputs[1 + count + s]](Index c, Index r) {
      return error_bound(c, r) + kSmoothShare * bend(source, c, r);
    });
    fill(changes.view(), 0);
    for (const float share : {-1.0F, -0.4F, 0.4F, 1.0F})
      keep_largest_change(changes.view(), result, tried(s, share).view());
    add_to(out, changes.view());
    each_sample(reach, [=](Index c, Index r) { return rise(source, c, r); });
    const Scratch lower = tried(s, -0.5F);
    const Scratch higher = tried(s, 0.5F);
    each_sample(out, [=, low = lower.view(), high = higher.view()](Index c, Index r) {
      return out(c, r) + tidy(std::abs(low(c, r) + high(c, r) - 2 * result(c, r)));
    });
  }
  each_sample(out, [=](Index c, Index r) { return tidy(out(c, r)); });
  if (grows) each_sample(out, [=](Index c, Index r) { return out(c, r) + growth(result, c, r); });
}

Step of_point_op(const Case& op) {
  const std::vector<NodePtr> sources = op.sources();
  if (sources.empty()) return nothing();
  Step step{.needs = {with_rim(op.self.get(), op.grid)}};
  for (const NodePtr& source : sources) step.needs.push_back(with_rim(source.get(), op.grid));
  step.run = [run = op.own_step().run, grows = op.grows()](View out, std::span<const ConstView> inputs) {
    bound_in_point_op(run, out, inputs, grows);
  };
  for (const NodePtr& source : sources) need_error_bound(step, source, {.grid = op.grid});
  return step;
}

// An estimate. A filter is tried on its input raised by its bound. A measure reads differences, so it is tried
// on ripples, tall enough to be as steep as the missing detail, which is shorter than any that this grid can hold.
void bound_in_local_op(const Run& run, View out, std::span<const ConstView> inputs, bool measures) {
  constexpr float kRippleHeight = 3;
  const std::size_t count = inputs.size() / 2;
  const std::vector<ConstView> sources(inputs.begin() + 1, inputs.begin() + 1 + Index(count));
  const Scratch changes(out.window);
  fill(out, 0);
  for (std::size_t s = 0; s < count; ++s) {
    const ConstView error_bound = inputs[1 + count + s];
    const auto tried = [&](auto shift) {
      keep_largest_change(changes.view(), inputs[0], probe(run, out.window, sources, s, shift).view());
    };
    fill(changes.view(), 0);
    if (!measures) tried(error_bound);
    for (Index way = 0; measures && way < 4; ++way) {
      tried([=](Index c, Index r) {
        const Index place = way + (way % 2 == 0 ? error_bound.window.column + c : error_bound.window.row + r);
        return ((place & 2) == 0 ? kRippleHeight : -kRippleHeight) * error_bound(c, r);
      });
    }
    add_to(out, changes.view());
  }
}

Step of_local_op(const Case& op) {
  const Step own = op.own_step();
  if (own.needs.empty()) return nothing();
  Step step{.needs = own.needs, .block_side = own.block_side};
  step.needs.insert(step.needs.begin(), {op.self.get(), op.grid});
  step.run = [run = own.run, measures = op.bound.type->role == Role::measure](
                 View out, std::span<const ConstView> inputs) { bound_in_local_op(run, out, inputs, measures); };
  const std::vector<NodePtr> sources = op.sources();
  for (std::size_t s = 0; s < sources.size(); ++s) need_error_bound(step, sources[s], own.needs[s]);
  return step;
}

Step of_doubling_op(const Case& op) {
  return {.needs = {with_rim(op.self.get(), op.grid)}, .run = [](View out, std::span<const ConstView> inputs) {
            each_sample(out, [z = inputs[0].crop(out.window)](Index c, Index r) { return growth(z, c, r); });
          }};
}

// The op runs on `own`, and is resampled.
Step of_resampled_op(const Case& op, const Grid& own) {
  const bool reduced = own.coarsest_spacing() < op.grid.coarsest_spacing();
  if (!reduced && op.bound.op->reach(finer(op.grid, kFarFiner)).grid == own) return nothing();
  const Pooling pooling{own, op.grid};
  const auto window = [pooling](const Window& part) { return pooling.source_window(part); };
  Step step{.needs = {{op.self.get(), own, [window](const Window& part) { return window(part).grown({1, 1}); }}}};
  step.run = [pooling, lost = reduced ? kSmoothShare : 0](View out, std::span<const ConstView> inputs) {
    const Scratch sum(inputs[1].window);
    each_sample(sum.view(), [lost, error_bound = inputs[1], z = inputs[0].crop(inputs[1].window)](Index c, Index r) {
      return error_bound(c, r) + lost * bend(z, c, r);
    });
    pooling.apply(sum.view(), out);
  };
  need_error_bound(step, op.self, {.grid = own, .window = window});
  return step;
}

// The rule for a local op, on a chart. No node holds the op's result there, so the step makes that itself.
Step of_local_op_on_chart(const Case& op) {
  Step step = of_local_op(op);
  step.needs.erase(step.needs.begin());
  step.run = [own = op.own_step().run, rule = std::move(step.run)](View out, std::span<const ConstView> inputs) {
    const Scratch result(out.window);
    own(result.view(), inputs);
    std::vector<ConstView> all{result.view()};
    all.insert(all.end(), inputs.begin(), inputs.end());
    rule(out, all);
  };
  return step;
}

// The op's bound on its charts, unless every finer grid has the same ones; and the input's, if its detail is kept.
Step of_charted_op(const Case& op, const Reach& reach, bool has_hook) {
  const Grid chart = root_grid(op.bound, op.grid);
  const Case flat{op.self, op.bound, op.output, chart, op.progress};
  Step step = nothing();
  if (chart != root_grid(op.bound, finer(op.grid, kFarFiner))) {
    step = charted_step(has_hook ? by_hook(flat) : of_local_op_on_chart(flat), mix_text(op.self->key, "error_bound"),
                        chart, op.grid, false, *op.bound.bakes);
  }
  const bool keeps_detail = bakes_change(op.bound, reach);
  step.run = [run = std::move(step.run), keeps_detail](View out, std::span<const ConstView> inputs) {
    run(out, inputs);
    each_sample(out,
                [&](Index c, Index r) { return std::max(tidy(out(c, r)), keeps_detail ? inputs.back()(c, r) : 0); });
  };
  if (keeps_detail) need_error_bound(step, op.bound.input, {.grid = op.grid});
  return step;
}

Edges edges_of(const Grid& baked) { return baked.wrap ? Edges::periodic : Edges::continued; }

// The grid that the op is baked on for a request `times` as fine.
Grid baked_for(const Case& op, Index times) {
  const Grid root = root_grid(op.bound, finer(op.grid, times));
  return op.bound.op->reach(root).grid.value_or(root);
}

// The finest level of a bake, unless that is dear: then it is at least the next level, which the next level will need.
Grid finest_affordable(const Case& op) {
  constexpr Index kAffordable = Index(1) << 21;  // Samples.
  const Grid own = baked_for(op, 1);
  Grid finest = own;
  for (Index times = 2; times <= kFarFiner; times *= 2) {
    const Grid next = baked_for(op, times);
    if (finest != own && next.whole().samples() > kAffordable) break;
    finest = next;
  }
  return finest;
}

// On `kept`: how far the bake on `finest` lies from what the case's grid shows of its own bake.
Raster measure_loss(const Case& op, const Reach& reach, const Grid& finest, const Grid& kept) {
  const Grid baked = *reach.grid;
  const Bake best = bake_of(op.bound, reach, finest, op.progress);
  const Bake shown = bake_of(op.bound, reach, baked, op.progress);
  const Resampler back{op.grid, finest};
  Raster coarse(back.source_window(finest.whole()));
  Resampler{baked, op.grid, edges_of(baked)}.apply((*shown)[op.output].view(), coarse.view());
  Raster loss(finest.whole());
  back.apply(coarse.view(), loss.view());
  const ConstView z = (*best)[op.output].view();
  const bool grows = op.grows();
  const float unmeasured = finest == baked_for(op, kFarFiner) ? 0 : 1;  // Second differences, as an estimate.
  each_sample(loss.view(), [&](Index c, Index r) {
    const float measured = tidy(std::abs(loss(c, r) - z(c, r)));
    if (std::min(z.width(), z.height()) < 3) return measured;
    const Index column = std::clamp<Index>(c, 1, z.width() - 2);
    const Index row = std::clamp<Index>(r, 1, z.height() - 2);
    return measured + unmeasured * bend(z, column, row) + (grows ? growth(z, column, row) : 0);
  });
  Raster pooled(kept.whole());
  Pooling{finest, kept}.apply(loss.view(), pooled.view(), finest.wrap);
  return pooled;
}

// How far a planet's bake lies from what the map `shown` holds of it, on that map.
Raster measure_loss_on_planet(const Case& op, const Reach& reach, const Grid& shown) {
  const Bake bake = bake_of(op.bound, reach, *reach.grid, op.progress);
  const Raster& best = (*bake)[op.output];
  Raster coarse(shown.whole());
  interpolate_map(best, shown, coarse.view());
  Raster loss(best.window());
  interpolate_map(coarse, *reach.grid, loss.view());
  each_sample(loss.view(), [&](Index c, Index r) { return tidy(std::abs(loss(c, r) - best(c, r))); });
  Pooling{*reach.grid, shown}.apply(loss.view(), coarse.view());
  return coarse;
}

Step loss_on_planet(const Case& op, const Reach& reach) {
  const Grid shown = planet_lattice(*op.grid.planet, op.grid.coarsest_spacing());
  if (shown.columns >= reach.grid->columns) return nothing();
  const Bake loss = op.bound.bakes->get(mix_grid(mix_text(op.self->key, "loss"), shown),
                                        [&] { return std::vector{measure_loss_on_planet(op, reach, shown)}; });
  return {.run = [loss, grid = op.grid](View out, std::span<const ConstView>) {
    largest_in_map(loss->front(), grid, out);
  }};
}

// The loss is measured once for each grid, and kept with the bakes.
Step of_baked_op(const Case& op, const Reach& reach) {
  const Grid finest = reach.grid ? finest_affordable(op) : op.grid;
  const Vec2 cells{op.grid.spacing().x / finest.spacing().x, op.grid.spacing().y / finest.spacing().y};
  const bool shows_all = !reach.grid || (reach.grid == finest && std::max(cells.x, cells.y) <= 1 && !op.grows());
  Step step = nothing();
  if (!shows_all && op.grid.planet) {
    step = loss_on_planet(op, reach);
  } else if (!shows_all) {
    Grid kept = finest;
    kept.columns = ceil_div(finest.columns - 1, std::max<Index>(Index(cells.x / 2), 1)) + 1;
    kept.rows = ceil_div(finest.rows - 1, std::max<Index>(Index(cells.y / 2), 1)) + 1;
    const Bake loss = op.bound.bakes->get(mix_grid(mix_text(op.self->key, "loss"), op.grid),
                                          [&] { return std::vector{measure_loss(op, reach, finest, kept)}; });
    step.run = [loss, pooling = Pooling{kept, op.grid}](View out, std::span<const ConstView>) {
      pooling.apply(loss->front().view(), out, pooling.from.wrap);
    };
  }
  if (op.output == 0 && bakes_change(op.bound, reach)) {
    step.run = [run = std::move(step.run)](View out, std::span<const ConstView> inputs) {
      run(out, inputs);
      add_to(out, inputs[0]);
    };
    need_error_bound(step, op.bound.input, {.grid = op.grid});
  }
  return step;
}

Step step_for(const Case& op) {
  // An op that either bakes or makes tiles has the hook for its tiles alone.
  const Hooks& hooks = op.bound.type->hooks;
  const bool has_hook = op.output == 0 && hooks.has(Hook::error_bound) &&
                        (!hooks.has(Hook::bake) || op.bound.op->reach(op.grid).kind == Reach::Kind::tiled);
  if (has_hook && op.sources().empty()) return by_hook(op);
  const Reach reach = op.bound.op->reach(op.output == 0 ? op.grid : root_grid(op.bound, op.grid));
  if (reach.kind == Reach::Kind::whole) return of_baked_op(op, reach);
  if (reach.doubles) return of_doubling_op(op);
  if (runs_on_charts(reach, op.grid)) return of_charted_op(op, reach, has_hook);
  if (op.output == 0 && reach.grid && *reach.grid != op.grid) return of_resampled_op(op, *reach.grid);
  if (has_hook) return by_hook(op);
  return reach.kind == Reach::Kind::point && op.output == 0 ? of_point_op(op) : of_local_op(op);
}

}  // namespace

NodePtr error_bound_of_op(const NodePtr& self, const std::shared_ptr<const BoundOp>& bound, std::size_t output) {
  return derived_node(self, [=](const Grid& grid, const Progress& progress) {
    return step_for({self, *bound, output, grid, progress});
  });
}

}  // namespace esker
