// Mass-conserving transport and deposition, after Gruber (2007): what a cell cannot hold passes to its lower
// neighbours in proportion to their fall, and gentle ground takes a share of what passes.
#include "ops/cover/avalanches.h"

#include "engine/charts.h"
#include "engine/parts.h"
#include "ops/filter/smoothing.h"

namespace esker::ops::cover {
namespace {

struct Avalanches : PrivateOp<Avalanches> {
  static constexpr auto name = "avalanches";
  static constexpr Role role = Role::measure;
  static constexpr Hooks hooks{Hook::apply, Hook::reach};

  Reach reach(const Grid& grid) const {
    if (steps_on(grid) == 0) return Reach::point();
    if (grid.planet) return Reach::local_on(chart_grid(grid));
    const Grid coarse = coarsened(grid, kAvalancheCell);
    return coarse == grid ? Reach::local({steps_on(grid) + 2, steps_on(grid) + 2}) : Reach::local_on(coarse);
  }

  void apply(const Block& block) const {
    const Index steps = steps_on(block.grid);
    if (steps == 0) return fill(block.out, 0);
    const Window wider = block.out.window.grown({steps + 1, steps + 1});
    Slopes slopes = slopes_of(block.input.crop(wider), block.grid.spacing());
    Raster& moving = slopes.loose;
    Raster next(wider);
    Raster lying(wider);
    for (Index step = 1; step <= steps; ++step) {
      for (Index r = step; r < wider.height - step; ++r) {
        float* arriving = next.view().row(r);
        std::fill_n(arriving, wider.width, 0.0F);
        for (std::size_t way = 0; way < kWays.size(); ++way) {
          const auto [east, south] = kWays[way];
          const Index shift = east;  // Clang lets no structured binding into an OpenMP loop.
          const float* share = slopes.shares[way].view().row(r - south);
          const float* from = moving.view().row(r - south);
#pragma omp simd
          for (Index c = step; c < wider.width - step; ++c) arriving[c] += share[c - shift] * from[c - shift];
        }
        for (Index c = step; c < wider.width - step; ++c) {
          const float stopped = arriving[c] * slopes.stopping(c, r);
          lying(c, r) += stopped;
          arriving[c] -= stopped;
        }
      }
      std::swap(moving, next);
    }
    // A tent filter spreads each deposit into a cone.
    block.generate([deposit = lying.view().crop(block.out.window)](Index c, Index r) {
      const auto along = [&](Index row) { return deposit(c - 1, row) + 2 * deposit(c, row) + deposit(c + 1, row); };
      return (along(r - 1) + 2 * along(r) + along(r + 1)) / 16;
    });
  }

 private:
  static constexpr double kLongestRun = 256;  // Metres.
  static constexpr std::array<Halo, 8> kWays{{{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}};

  struct Slopes {
    Raster loose;                  // The share of its own snow that each cell sheds.
    Raster stopping;               // The share of what reaches it that stays.
    std::array<Raster, 8> shares;  // Of what leaves it, by each way.
  };

  static Index steps_on(const Grid& grid) {
    return Index(kLongestRun / std::max(grid.ground_spacing(), kAvalancheCell));
  }

  static Slopes slopes_of(ConstView z, Vec2 cell) {
    constexpr double kRunout = 24;   // Metres of level ground that stop half of a slide.
    constexpr double kClimb = 0.12;  // The gradient that its momentum carries it up.
    Slopes slopes{Raster(z.window), Raster(z.window)};
    slopes.shares.fill(Raster(z.window));
    std::array<double, 8> runs{};
    std::ranges::transform(kWays, runs.begin(), [&](Halo way) {
      return 1 / length(Vec2{double(way.columns) * cell.x, double(way.rows) * cell.y});
    });
    const double braking = std::max(cell.x, cell.y) / (std::max(cell.x, cell.y) + kRunout);
    for (Index r = 0; r < z.height(); ++r) {
      for (Index c = 0; c < z.width(); ++c) {
        std::array<double, 8> falls{};
        double total = 0;
        double steepest = 0;
        for (std::size_t way = 0; way < kWays.size(); ++way) {
          const double fall = (z(c, r) - z(c + kWays[way].columns, r + kWays[way].rows)) * runs[way];
          if (!(fall > -kClimb)) continue;
          falls[way] = maths::square(fall + kClimb);
          total += falls[way];
          steepest = std::max(steepest, fall);
        }
        slopes.loose(c, r) = float(1 - snow_held(steepest));
        slopes.stopping(c, r) = total > 0 ? float(braking * ramp(steepest, 0.85, 0.3)) : 1;
        if (total == 0) continue;
        for (std::size_t way = 0; way < kWays.size(); ++way) slopes.shares[way](c, r) = float(falls[way] / total);
      }
    }
    return slopes;
  }
};

}  // namespace

Surface avalanche_deposits(const Setting& setting) {
  return Part(setting, Avalanches(), setting.surface_beneath()).surface();
}

}  // namespace esker::ops::cover
