// Random subdivision (Fournier, Fussell & Carpenter 1982): a lattice of random heights is halved again and again, each
// new node taking the mean of some neighbours and a random displacement. Displacements are hashes of level and
// position, so a block refines only the nodes above it.
#pragma once

#include "core/maths.h"
#include "core/resample.h"
#include "core/scratch.h"
#include "ops/generate/lattice.h"

namespace esker::ops {

// One level being filled in. Nodes whose column and row are both even are the coarser level's.
class Refinement {
 public:
  enum class Nodes { centres, row_edges, column_edges };

  Refinement(View nodes, const Lattice& lattice, Hash seed, float span)
      : nodes_(nodes), lattice_(lattice), seed_(seed), span_(span), columns_(nodes.width()) {
    for (Index c = 0; c < nodes.width(); ++c) columns_[c] = lattice.column_key(nodes.window.column + c);
  }

  // Sets nodes of one kind, but for those within `margin` of the rim, to mean(node, stride) and a displacement.
  void displace(Nodes kind, Index margin, auto mean) const {
    const Index first_column = kind == Nodes::column_edges ? 2 * margin : 1;
    for (Index r = kind == Nodes::row_edges ? 2 * margin : 1; r < nodes_.height() - margin; r += 2) {
      const Hash key = lattice_.row_key(seed_, nodes_.window.row + r);
      float* row = nodes_.row(r);
      for (Index c = first_column; c < nodes_.width() - margin; c += 2) {
        row[c] = mean(row + c, nodes_.stride) + span_ * Lattice::draw(key, columns_[c]);
      }
    }
  }

  static constexpr auto mean_beside = [](const float* node, Index stride) {
    return ((node[-1] + node[1]) + (node[-stride] + node[stride])) / 4;
  };

 private:
  View nodes_;
  Lattice lattice_;
  Hash seed_;
  float span_;
  std::vector<Hash> columns_;
};

// The keys and the work that the subdivision ops share. `Op` has `static void refine(const Refinement&)`, which may
// leave the nodes on the rim unset.
template <class Op>
struct Subdivision {
  double amplitude = 700;
  std::optional<double> wavelength;
  double roughness = 1.1;
  std::vector<double> corners;  // North-west, north-east, south-west, south-east; or none.

  static constexpr Role role = Role::generator;

  static void describe_shared(Parameters<Op>& p) {
    p.rise("amplitude", &Subdivision::amplitude, "Span of the first lattice's heights, and so about the relief")
        .at_least(0);
    p.length("wavelength", &Subdivision::wavelength,
             "Width of the first lattice's cells; by default a quarter of the world's longer side")
        .at_least(1e-3);
    p.number("roughness", &Subdivision::roughness,
             "Each level's displacements are smaller by 2 to this power; higher is smoother")
        .within(0, 4);
  }

  void prepare(const Setting& setting) {
    if (setting.wrap && !corners.empty() && std::ranges::count(corners, corners[0]) < 4) {
      setting.fail("corners", "corners of different heights cannot wrap",
                   "give all four one height, or set wrap = false in [world]");
    }
    const Extent& world = setting.extent;
    const double side = wavelength.value_or(world.longer_side() / 4);
    const bool fitted = setting.wrap || !corners.empty();
    first_ = fitted ? Lattice::fitted(world, std::min(side, world.shorter_side()), setting.wrap) : Lattice::free(side);
    decay_ = maths::pow(2, -roughness);
    seed_ = setting.seed;
  }

  void apply(const Block& block) const {
    const std::vector<Level> levels = levels_for(block.grid.spacing());
    Scratch held;
    const auto source = [&](const Window& part) {
      held = nodes(levels, part);
      return ConstView(held.view().crop(part));
    };
    Resampler{levels.back().lattice.grid(), block.grid}.apply(source, block.out);
  }

  // The displacements of the levels to come. At a roughness near 0 they have no sum, so only so many are counted.
  void error_bound(const Block& block) const {
    constexpr int kLevels = 24;
    double span = levels_for(block.grid.spacing()).back().span;
    double sum = 0;
    for (int level = 0; level < kLevels; ++level, span *= decay_) sum += span / 2;
    fill(block.out, float(sum));
  }

 private:
  struct Level {
    Lattice lattice;
    double span = 0;  // Of its displacements, in metres.
  };

  // Down to the lattice that has a node to a sample. Failing that, to a finer one, which is averaged: one of nearly the
  // grid's spacing would beat with it. But averaging would move pinned corners, so they stop at a coarser one.
  std::vector<Level> levels_for(Vec2 spacing) const {
    constexpr double kRounding = 1e-6;
    constexpr double kClearOfBeats = 1.25;
    const Lattice start = first_.widened(spacing);
    std::vector<Level> levels{{start, amplitude * first_.spread_within(start)}};
    while (true) {
      const Level last = levels.back();
      const double nodes_a_sample = std::max(spacing.x / last.lattice.cell.x, spacing.y / last.lattice.cell.y);
      const bool enough = corners.empty() ? std::abs(nodes_a_sample - 1) < kRounding || nodes_a_sample > kClearOfBeats
                                          : 2 * nodes_a_sample > 1 + kRounding;
      if (enough) return levels;
      levels.push_back({last.lattice.halved(), last.span * decay_});
    }
  }

  // At least `window` of the last of `levels`.
  Scratch nodes(std::span<const Level> levels, const Window& window) const {
    if (levels.size() == 1) return first_nodes(levels[0], window);
    const Index west = floor_div(window.column - 1, 2);
    const Index north = floor_div(window.row - 1, 2);
    const Window above{west, north, ceil_div(window.end_column(), 2) - west + 1,
                       ceil_div(window.end_row(), 2) - north + 1};
    const Scratch coarser = nodes(levels.first(levels.size() - 1), above);
    const View from = coarser.view().crop(above);
    Scratch finer({2 * west, 2 * north, 2 * above.width - 1, 2 * above.height - 1});
    const View to = finer.view();
    for (Index r = 0; r < above.height; ++r) {
      for (Index c = 0; c < above.width; ++c) to(2 * c, 2 * r) = from(c, r);
    }
    Op::refine({to, levels.back().lattice, mix(seed_, levels.size()), float(levels.back().span)});
    return finer;
  }

  Scratch first_nodes(const Level& level, const Window& window) const {
    const Lattice& lattice = level.lattice;
    Scratch result(window);
    for (Index r = 0; r < window.height; ++r) {
      const Hash key = lattice.row_key(seed_, window.row + r);
      for (Index c = 0; c < window.width; ++c) {
        const double drawn = level.span * Lattice::draw(key, lattice.column_key(window.column + c));
        result.view()(c, r) =
            float(corners.empty() ? drawn : pinned(lattice, window.column + c, window.row + r, drawn));
      }
    }
    return result;
  }

  // The sheet stretched between the corners, displaced everywhere but at them.
  double pinned(const Lattice& lattice, Index column, Index row, double displacement) const {
    const auto at_end = [&](Index i, Index cells) { return lattice.wrap ? i % cells == 0 : i == 0 || i == cells; };
    const double east = std::clamp(double(column) / double(lattice.across), 0.0, 1.0);
    const double south = std::clamp(double(row) / double(lattice.down), 0.0, 1.0);
    const double sheet =
        maths::lerp(maths::lerp(corners[0], corners[1], east), maths::lerp(corners[2], corners[3], east), south);
    return at_end(column, lattice.across) && at_end(row, lattice.down) ? sheet : sheet + displacement;
  }

  Lattice first_;
  double decay_ = 0.5;
  Hash seed_ = 0;
};

}  // namespace esker::ops
