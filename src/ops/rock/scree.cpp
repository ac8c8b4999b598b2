#include "ops/rock/scree.h"

#include "core/scratch.h"
#include "ops/rock/rows.h"
#include "ops/rock/steepness.h"

namespace esker::ops::rocks {
namespace {

constexpr double kUndercut = 90;  // Metres that a cliff is cut back, to find its foot.
constexpr double kRunout = 120;   // Metres that rock travels.
constexpr float kNone = -1e30F;

// The lengths in cells of passes that together reach `metres`. Each is at most as long as all before it, and one more.
std::vector<Index> strides_for(const Grid& grid, double metres) {
  std::vector<Index> strides;
  const auto cells = Index(std::ceil(metres / std::max(grid.coarsest_spacing(), 0.9 * kLayoutStep)));
  for (Index done = 0; done < cells; done += strides.back()) strides.push_back(std::min(done + 1, cells - done));
  return strides;
}

Index halo_of(const std::vector<Index>& strides) {
  Index sum = 0;
  for (const Index stride : strides) sum += stride;
  return sum;
}

// The highest of the cones of this slope that stand on each sample. The window shrinks by the strides' halo.
Scratch cones_on(Scratch apexes, Vec2 cell, float slope, const std::vector<Index>& strides) {
  for (const Index stride : strides) {
    Scratch next(apexes.view().window.grown({-stride, -stride}));
    const ConstView z = apexes.view().crop(next.view().window);
    copy(z, next.view());
    // Sixteen ways round, so that a cone is nearly round.
    const Index side = std::llround(0.41 * double(stride));
    const Index diagonal = std::llround(0.72 * double(stride));
    for (const auto& [east, south] :
         {std::pair{stride, Index(0)}, {0, stride}, {diagonal, diagonal}, {stride, side}, {side, stride}}) {
      const float fall = slope * float(length(Vec2{double(east) * cell.x, double(south) * cell.y}));
      compute(next.view(), [out = next.view(), z, x = east, y = south, fall](Index c, Index r) {
        return greater(
            out(c, r),
            greater(greater(z(c - x, r - y), z(c + x, r - y)), greater(z(c - x, r + y), z(c + x, r + y))) - fall);
      });
    }
    apexes = std::move(next);
  }
  return apexes;
}

Halo runout_on(const Grid& grid) {
  const auto cells = [](double spacing) { return Index(kRunout / std::max(spacing, 0.9 * kLayoutStep)); };
  return {cells(grid.spacing().x), cells(grid.spacing().y)};
}

}  // namespace

Reach Scree::reach(const Grid& grid) {
  if (!shows_on(grid)) return Reach::point();
  const Index back = halo_of(strides_for(grid, kUndercut));
  const Halo out = runout_on(grid);
  return reach_at_step(grid, kLayoutStep, {back + out.columns, back + out.rows});
}

// A cone hangs from each place on a cliff that stands no more than a pile's depth over the cliff's foot, as the angle
// of repose would cut that back.
void Scree::apply(const Block& block) const {
  constexpr float kOutside = -2;
  fill(block.out, kOutside);
  if (!shows_on(block.grid) || deepest == 0) return;
  const Vec2 cell = block.grid.spacing();
  const std::vector<Index> back = strides_for(block.grid, kUndercut);
  const Halo out = runout_on(block.grid);
  const Window sources = block.out.window.grown(out);
  const Window all = sources.grown({halo_of(back), halo_of(back)});
  const Scratch feet =
      cones_on(made(all, [z = block.input.crop(all)](Index c, Index r) { return greater(-z(c, r), kNone); }), cell,
               kSlope, back);

  // How far a cone falls to each cell about its apex, and how deep it may be there. It thins out within its reach.
  const Window about = Window{0, 0, 1, 1}.grown(out);
  const double reach = std::max(std::min(double(out.columns) * cell.x, double(out.rows) * cell.y), 1e-9);
  Raster falls(about);
  Raster limits(about);
  for (Index r = 0; r < about.height; ++r) {
    for (Index c = 0; c < about.width; ++c) {
      const double distance = length(Vec2{double(about.column + c) * cell.x, double(about.row + r) * cell.y});
      falls(c, r) = kSlope * float(distance);
      limits(c, r) = kOutside + (1.3F * deepest - kOutside) * smooth_ramp(float(distance / reach), 1, 0.3F);
    }
  }
  const ConstView ground = block.input.crop(sources);
  const ConstView shed = block.fields[0].crop(sources);
  for (Index r = 0; r < sources.height; ++r) {
    for (Index c = 0; c < sources.width; ++c) {
      const float excess = ground(c, r) + feet.view()(c, r);
      const float sunk =
          1.5F * positive(excess - deepest * shed(c, r)) + (excess - kOutside) * ramp(shed(c, r), 0.15F, 0);
      if (!(excess > 0 && sunk < excess - kOutside)) continue;
      const Window cone = Window{sources.column + c, sources.row + r, 1, 1}.grown(out);
      const Window part = overlap(cone, block.out.window);
      const Window within{about.column + part.column - cone.column, about.row + part.row - cone.row, part.width,
                          part.height};
      compute(block.out.crop(part),
              [depth = block.out.crop(part), z = block.input.crop(part), apex = ground(c, r) - sunk,
               fall = falls.view().crop(within), limit = limits.view().crop(within)](Index x, Index y) {
                return greater(lesser(limit(x, y), apex - fall(x, y) - z(x, y)), depth(x, y));
              });
    }
  }
}

}  // namespace esker::ops::rocks
