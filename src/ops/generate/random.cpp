// White noise: an independent height for each cell of a lattice.
#include <array>

#include "core/maths.h"
#include "core/rows.h"
#include "engine/op_type.h"
#include "ops/generate/lattice.h"

namespace esker::ops {
namespace {

// Cells that a sample averages along each axis. Past this, wider cells with the spread of a mean stand in for them.
constexpr double kMostAveraged = 8;
constexpr double kRounding = 1e-6;  // Cells.

// The cells that make each sample along one axis of a block.
class Taps {
 public:
  struct Sample {
    Index first = 0;  // In cells().
    Index count = 0;
    std::array<float, std::size_t(kMostAveraged) + 2> weights{};
  };

  // Both in cells. Smooth heights lie on the lattice's nodes; a block lies between one node and the next.
  void add(double position, double spacing, bool smooth) {
    if (spacing > 1 + kRounding) {
      const double start = position + (smooth ? 0.5 : 0) - spacing / 2;
      const double first = std::floor(start);
      Sample& sample = add_cells(Index(first), Index(std::ceil(start - first + spacing)));
      for (Index k = 0; k < sample.count; ++k) {
        const double edge = double(k) - (start - first);
        sample.weights[k] = float((std::min(edge + 1, spacing) - std::max(edge, 0.0)) / spacing);
      }
      return;
    }
    const double first = std::floor(position + kRounding);
    const float next = smooth ? float(maths::smoothstep(position - first)) : 0;
    add_cells(Index(first), smooth ? 2 : 1).weights = {1 - next, next};
  }

  const std::vector<Index>& cells() const { return cells_; }
  const Sample& operator[](Index i) const { return samples_[i]; }

 private:
  // Neighbouring samples share cells, unless the world wraps between them.
  Sample& add_cells(Index first, Index count) {
    if (cells_.empty() || first < run_start_ || first > cells_.back()) cells_.push_back(first);
    run_start_ = first;
    while (cells_.back() < first + count - 1) cells_.push_back(cells_.back() + 1);
    return samples_.emplace_back(Sample{std::ssize(cells_) - 1 - (cells_.back() - first), count});
  }

  std::vector<Index> cells_;
  std::vector<Sample> samples_;
  Index run_start_ = 0;
};

struct Random {
  double amplitude = 20;
  std::optional<double> cell;
  bool smooth = true;

  static constexpr auto name = "random";
  static constexpr auto summary = "An independent height for each cell, to blur or to roughen with";
  static constexpr Role role = Role::generator;
  static constexpr Worlds worlds = Worlds::flat;
  static constexpr Hooks hooks{Hook::apply, Hook::prepare, Hook::error_bound};

  static void describe(Parameters<Random>& p) {
    p.rise("amplitude", &Random::amplitude, "Span of the heights, which are uniform about zero").at_least(0);
    p.length("cell", &Random::cell, "Distance between heights; by default 1/256 of the world's longer side")
        .at_least(1e-3);
    p.boolean("smooth", &Random::smooth, "Ease from each height to the next; if false, cells are flat blocks");
  }

  void prepare(const Setting& setting) {
    const double side = cell.value_or(setting.extent.longer_side() / 256);
    lattice_ = setting.wrap ? Lattice::fitted(setting.extent, side, true) : Lattice::free(side);
    seed_ = setting.seed;
  }

  void apply(const Block& block) const {
    const Vec2 spacing = block.grid.spacing();
    const Lattice lattice = lattice_.widened(spacing * (1 / kMostAveraged));
    const auto add = [&](Taps& taps, double metres, double step, double side) {
      taps.add(metres / side, std::min(step / side, kMostAveraged), smooth);
    };
    Taps across;
    Taps down;
    for (Index c = 0; c < block.width(); ++c) add(across, block.x(c) - lattice.anchor().x, spacing.x, lattice.cell.x);
    for (Index r = 0; r < block.height(); ++r) add(down, lattice.anchor().y - block.y(r), spacing.y, lattice.cell.y);

    const Raster rows = lattice_rows(lattice, across, down.cells(), block.width());
    std::vector<const float*> taken;
    for (Index r = 0; r < block.height(); ++r) {
      taken.clear();
      for (Index k = 0; k < down[r].count; ++k) taken.push_back(rows.view().row(down[r].first + k));
      weighted_sum(taken, {down[r].weights.data(), taken.size()}, 1, block.out.row(r), block.width());
    }
  }

  // Smooth heights all show at three samples to a cell. The sides of blocks are sheer at any spacing.
  void error_bound(const Block& block) const {
    const Vec2 spacing = block.grid.spacing();
    if (smooth && 3 * spacing.x <= lattice_.cell.x && 3 * spacing.y <= lattice_.cell.y) return fill(block.out, 0);
    if (smooth) return fill(block.out, float(amplitude / 2));
    const auto by_side = [](double metres, double step, double side) {
      return std::abs(metres - side * std::round(metres / side)) <= step;
    };
    block.generate([&](Index c, Index r) {
      const Vec2 offset = Vec2{block.x(c), block.y(r)} - lattice_.anchor();
      return by_side(offset.x, spacing.x, lattice_.cell.x) || by_side(offset.y, spacing.y, lattice_.cell.y) ? amplitude
                                                                                                            : 0;
    });
  }

 private:
  // Some rows of the lattice, at the block's columns.
  Raster lattice_rows(const Lattice& lattice, const Taps& across, const std::vector<Index>& rows, Index width) const {
    const auto span = float(amplitude * lattice_.spread_within(lattice));
    std::vector<Hash> columns(across.cells().size());
    std::ranges::transform(across.cells(), columns.begin(), [&](Index column) { return lattice.column_key(column); });
    std::vector<float> heights(columns.size());
    Raster result(width, std::ssize(rows));
    for (Index r = 0; r < result.height(); ++r) {
      const Hash row = lattice.row_key(seed_, rows[r]);
      std::ranges::transform(columns, heights.begin(), [&](Hash column) { return span * Lattice::draw(row, column); });
      for (Index c = 0; c < width; ++c) {
        const Taps::Sample& sample = across[c];
        float sum = 0;
        for (Index k = 0; k < sample.count; ++k) sum += sample.weights[k] * heights[sample.first + k];
        result(c, r) = sum;
      }
    }
    return result;
  }

  Lattice lattice_;
  Hash seed_ = 0;
};

}  // namespace

OpType random_heights() { return op_type<Random>(); }

}  // namespace esker::ops
