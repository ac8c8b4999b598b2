#include "engine/included_node.h"

#include <fmt/format.h>

#include "core/interpolant.h"
#include "engine/error_bound.h"
#include "engine/included.h"

namespace esker {
namespace {

struct Placing {
  Frame frame;
  Grid own;  // The recipe's world.
  bool has_edges = false;
  bool keeps_extent = false;  // It is baked for that world, or wraps, so its grids must span it.
  std::optional<Vec2> period;
};

// Finds each sample of a grid of the world on a grid of the placed recipe.
class Lookup {
 public:
  // `coarseness` multiplies the spacing of the recipe's grid, unless the two grids share their samples.
  Lookup(const Placing& placing, const Grid& grid, double coarseness) : placing_(placing), grid_(grid) {
    const Frame& frame = placing.frame;
    const Vec2 lean{std::abs(frame.axis.x), std::abs(frame.axis.y)};
    const Vec2 half = placing.own.extent.size * 0.5 + Vec2{2, 2} * grid.coarsest_spacing();  // With its soft edge.
    if (placing.has_edges) {
      half_ = half;
      reach_ = {dot(lean, half), dot(Vec2{lean.y, lean.x}, half)};
    }
    const bool swaps = lean.x == 0;
    const bool square = swaps || lean.y == 0;
    const auto in_own_order = [&](Vec2 sides) { return swaps ? Vec2{sides.y, sides.x} : sides; };
    const double finest = std::min(grid.spacing().x, grid.spacing().y);
    const Vec2 spacing = square ? in_own_order(grid.spacing()) : Vec2{finest, finest};
    shares_samples_ = square && !placing.keeps_extent;
    if (placing.keeps_extent) {
      source_ = Grid::with_spacing(placing.own.extent, spacing * coarseness, placing.own.wrap);
      return;
    }
    const Vec2 size = in_own_order(grid.extent.size);
    const Extent moved{frame.from + frame.own_offset(grid.extent.center() - frame.to) - size * 0.5, size};
    source_ = square ? Grid{moved, swaps ? grid.rows : grid.columns, swaps ? grid.columns : grid.rows}
                     : Grid::with_spacing(moved, spacing * coarseness);
  }

  const Grid& source() const { return source_; }

  // The samples of the source that a window needs. It is empty where the recipe does not reach.
  Window source_window(const Window& window) const {
    Range east;
    Range north;
    for (Index c = window.column; c < window.end_column(); ++c) {
      if (const double x = east_of(c); std::abs(x) <= reach_.x) east.include({x, x});
    }
    for (Index r = window.row; r < window.end_row(); ++r) {
      if (const double y = north_of(r); std::abs(y) <= reach_.y) north.include({y, y});
    }
    if (east.empty() || north.empty()) return {};
    Window needed;
    for (const double x : {east.low, east.high}) {
      for (const double y : {north.low, north.high}) {
        const Vec2 own = placing_.frame.own_offset({x, y});
        const Vec2 index = index_of({std::clamp(own.x, -half_.x, half_.x), std::clamp(own.y, -half_.y, half_.y)});
        needed = enclosing(needed, {Index(std::floor(index.x)), Index(std::floor(index.y)), 1, 1});
      }
    }
    return shares_samples_ ? needed : needed.grown({kKernelRadius + 1, kKernelRadius + 1});
  }

  // between(corner, stride, share) gives the value within the cell whose north-west sample is at `corner`.
  void read(ConstView samples, View out, auto between) const {
    fill(out, 0);
    if (samples.window.empty()) return;
    std::vector<double> easts(out.width());
    for (Index c = 0; c < out.width(); ++c) easts[c] = east_of(out.window.column + c);
    for (Index r = 0; r < out.height(); ++r) {
      const double y = north_of(out.window.row + r);
      if (std::abs(y) > reach_.y) continue;
      for (Index c = 0; c < out.width(); ++c) {
        const Vec2 own = placing_.frame.own_offset({easts[c], y});
        if (std::abs(easts[c]) > reach_.x || std::abs(own.x) > half_.x || std::abs(own.y) > half_.y) continue;
        const Vec2 index = index_of(own);
        const Vec2 cell{std::floor(index.x), std::floor(index.y)};
        const float* corner = samples.row(Index(cell.y) - samples.window.row) + (Index(cell.x) - samples.window.column);
        out(c, r) = shares_samples_ ? *corner : between(corner, samples.stride, index - cell);
      }
    }
  }

 private:
  // From the frame's middle or, on a wrapped world, from its nearest copy.
  static double offset(double position, double middle, double period) {
    return period > 0 ? std::remainder(position - middle, period) : position - middle;
  }
  double east_of(Index column) const {
    return offset(grid_.x(column), placing_.frame.to.x, placing_.period.value_or(Vec2{}).x);
  }
  double north_of(Index row) const {
    return offset(grid_.y(row), placing_.frame.to.y, placing_.period.value_or(Vec2{}).y);
  }

  // A sample that only rounding keeps from one of the source's is that one.
  Vec2 index_of(Vec2 own_offset) const {
    const double slack = shares_samples_ ? 1 : 1e-6;  // Cells.
    const auto snapped = [&](double index) {
      return std::abs(index - std::round(index)) < slack ? std::round(index) : index;
    };
    const Vec2 own = placing_.frame.from + own_offset;
    return {snapped(source_.column_at(own.x)), snapped(source_.row_at(own.y))};
  }

  Placing placing_;
  Grid grid_;
  Grid source_;
  bool shares_samples_ = false;
  Vec2 half_{HUGE_VAL, HUGE_VAL};   // How far it acts along its own axes,
  Vec2 reach_{HUGE_VAL, HUGE_VAL};  // and along the world's.
};

// Of the sixteen samples round a cell.
std::pair<float, float> range_round(const float* corner, Index stride) {
  float low = *corner;
  float high = *corner;
  for (Index r = -1; r <= 2; ++r) {
    for (Index c = -1; c <= 2; ++c) {
      low = std::min(low, corner[r * stride + c]);
      high = std::max(high, corner[r * stride + c]);
    }
  }
  return {low, high};
}

// Kept within the samples round it, or a turned stair would ring at each riser.
float height_between(const float* corner, Index stride, Vec2 share) {
  if (share == Vec2{}) return *corner;
  const auto [low, high] = range_round(corner, stride);
  return std::clamp(Interpolant(share)(corner, stride), low, high);
}

float bound_between(const float* corner, Index stride, Vec2 /*share*/) { return range_round(corner, stride).second; }

template <auto kBetween>
Node reading(const Placing& placing, const NodePtr& source, double coarseness) {
  const auto on = [=](const Node&, const Grid& grid, const Progress&) {
    const Lookup lookup(placing, grid, coarseness);
    return Step{
        .needs = {{source.get(), lookup.source(),
                   [lookup](const Window& window) { return lookup.source_window(window); }}},
        .run = [lookup](View out, std::span<const ConstView> inputs) { lookup.read(inputs[0], out, kBetween); }};
  };
  return {.on = on};
}

// So that a file which many placements import is opened once. A slot that starts with a zero byte is a recipe's own.
void share_files(const Recipe& from, const Recipe& to) {
  for (const auto& slot : from.open_files) {
    if (slot.second && !slot.first.starts_with('\0')) to.open_files.insert(slot);
  }
}

NodePtr placed_node(const Included& included, const NodePtr& heights, const World& world, const Blame& layer) {
  const Grid& own = included.recipe.world.grid;
  if (!included.is_placed && !included.has_edges && own.extent == world.grid.extent && own.wrap == world.grid.wrap) {
    return heights;
  }
  if (included.is_placed && !included.has_edges && heights->bounded) {
    throw InputError(layer.where,
                     fmt::format("{} has no size, and its {} needs edges", included.name, heights->bounded->label),
                     "give that recipe a [world] with a size");
  }
  const Placing placing{included.frame, own, included.has_edges, heights->bounded || own.wrap,
                        world.grid.wrap ? std::optional(world.grid.extent.size) : std::nullopt};
  Node node = reading<height_between>(placing, heights, 1);
  node.key = mix(mix_text(heights->key, "placed"), included.footprint_key(), world.grid.wrap);
  node.blame = std::make_shared<const Blame>(layer);
  node.bounded = included.has_edges ? nullptr : heights->bounded;
  // Between its samples, a grid is sure to show only what one of half as many cells does.
  node.error_bound = [placing, heights](const NodePtr& self) {
    Node bound = reading<bound_between>(placing, error_bound_of(heights), 2);
    bound.key = mix_text(self->key, "error bound");
    return std::make_shared<const Node>(std::move(bound));
  };
  return std::make_shared<const Node>(std::move(node));
}

}  // namespace

NodePtr included_node(const Layer& layer, const Recipe& host, const Registry& registry, const Progress& progress,
                      const std::shared_ptr<BakeCache>& bakes, Assembly::Run run) {
  const Included& included = *layer.table->included;
  Recipe recipe = included.recipe;
  recipe.world.draft_samples = host.world.draft_samples;
  share_files(host, recipe);
  Progress own = progress;
  own.on_warning = [&](const std::string& warning) {
    if (progress.on_warning) progress.on_warning(included.name + ": " + warning);
  };
  const Assembly assembly(std::move(recipe), registry, own, bakes, run);
  share_files(assembly.recipe(), host);
  return placed_node(included, assembly.heights(), host.world, *layer.blame);
}

}  // namespace esker
