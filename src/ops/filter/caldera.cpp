// Sinks a summit by mirroring it about a level cut. A grid over the whole world, or over a planet's tangent plane,
// decides only which ground belongs to that summit; each sample is mirrored by itself, so the rim is as sharp as the
// output.
#include <fmt/format.h>

#include "core/maths.h"
#include "engine/draft.h"
#include "engine/lazy.h"
#include "engine/op_type.h"
#include "ops/shapes/deferred.h"
#include "ops/shapes/survey.h"

namespace esker::ops {
namespace {

enum class Owner : std::uint8_t { nobody, summit, other };

// Which high ground each sample of a grid belongs to.
class Territory {
 public:
  Territory(const Grid& grid, const Raster& ground, Index start, double cut)
      : grid_(grid), width_(ground.width()), height_(ground.height()), owners_(width_ * height_) {
    const auto is_high = [&](Index i) { return ground.samples()[i] > cut; };
    owners_[start] = Owner::summit;
    std::vector<Index> summit{start};
    std::vector<Index> others;
    for (std::vector<Index> front = summit; !front.empty();) {
      front = spread(front, is_high);
      summit.insert(summit.end(), front.begin(), front.end());
    }
    top_ = ground.samples()[std::ranges::max(summit, {}, [&](Index i) { return ground.samples()[i]; })];
    for (Index i = 0; i < std::ssize(owners_); ++i) {
      if (owners_[i] != Owner::nobody || !is_high(i)) continue;
      owners_[i] = Owner::other;
      others.push_back(i);
    }
    // In finer detail the rim strays from this grid's, so each side claims the low ground nearest to it.
    constexpr int kMargin = 4;  // Cells.
    for (int step = 0; step < kMargin; ++step) {
      others = spread(others, [](Index) { return true; });
      summit = spread(summit, [](Index) { return true; });
    }
  }

  // The highest ground that is joined to the summit.
  float top() const { return top_; }

  const Grid& grid() const { return grid_; }
  std::size_t bytes() const { return owners_.size(); }
  bool reaches_edge() const {
    const auto owned = [&](Index c, Index r) { return owners_[r * width_ + c] == Owner::summit; };
    bool reaches = false;
    for (Index c = 0; c < width_; ++c) reaches |= owned(c, 0) || owned(c, height_ - 1);
    for (Index r = 0; r < height_; ++r) reaches |= owned(0, r) || owned(width_ - 1, r);
    return reaches;
  }

  // 1 on the summit and 0 away from it, with no step between.
  double share(Vec2 position) const {
    const double column = fit(grid_.column_at(position.x), width_);
    const double row = fit(grid_.row_at(position.y), height_);
    const auto along = [&](Index r) {
      const auto owned = [&](Index c) { return double(owners_[r % height_ * width_ + c % width_] == Owner::summit); };
      return maths::lerp(owned(Index(column)), owned(Index(column) + 1), column - std::floor(column));
    };
    return maths::lerp(along(Index(row)), along(Index(row) + 1), row - std::floor(row));
  }

 private:
  double fit(double index, Index count) const {
    const auto size = double(count);
    return std::clamp(grid_.wrap ? index - std::floor(index / size) * size : index, 0.0, grid_.wrap ? size : size - 1);
  }

  // Gives each sample of `front` its unclaimed neighbours that are `open`, and returns them.
  std::vector<Index> spread(const std::vector<Index>& front, const std::function<bool(Index)>& open) {
    std::vector<Index> claimed;
    for (const Index from : front) {
      const Index column = from % width_;
      const Index row = from / width_;
      for (Index r = row - 1; r <= row + 1; ++r) {
        for (Index c = column - 1; c <= column + 1; ++c) {
          const bool inside = c >= 0 && c < width_ && r >= 0 && r < height_;
          if (!inside && !grid_.wrap) continue;
          const Index to = inside ? r * width_ + c : floor_mod(r, height_) * width_ + floor_mod(c, width_);
          if (owners_[to] != Owner::nobody || !open(to)) continue;
          owners_[to] = owners_[from];
          claimed.push_back(to);
        }
      }
    }
    return claimed;
  }

  Grid grid_;
  Index width_;
  Index height_;
  std::vector<Owner> owners_;
  float top_ = 0;
};

struct Crater {
  float summit;
  float cut;
  Territory territory;
  std::optional<shapes::TangentPlane> plane;  // On a planet, that of the territory.

  std::size_t bytes() const { return territory.bytes(); }
};

Index highest_sample(const Raster& ground) {
  const auto lower = [](float a, float b) { return std::isnan(a) ? !std::isnan(b) : a < b; };
  return std::ranges::max_element(ground.samples(), lower) - ground.samples().begin();
}

Vec2 position_of(Index sample, const Grid& grid) { return grid.position(sample % grid.columns, sample / grid.columns); }

struct Caldera {
  std::optional<Vec2> at;
  std::optional<double> depth;
  int bake_side = 513;

  static constexpr auto name = "caldera";
  static constexpr auto summary = "Turns one summit into a crater, by mirroring it about a level cut";
  static constexpr Role role = Role::filter;
  static constexpr Worlds worlds = Worlds::both;
  static constexpr Hooks hooks{Hook::apply, Hook::prepare, Hook::ready, Hook::drafts};
  static constexpr bool drafts = true;

  static void describe(Parameters<Caldera>& p) {
    p.place("at", &Caldera::at, "The summit; by default the highest ground");
    p.rise("depth", &Caldera::depth,
           "The rim lies this far under the ground at `at`, and the floor as far under the rim; by default 20%")
        .at_least(0);
    p.integer("bake", &Caldera::bake_side, "Samples a side of the grid that tells this summit from its neighbours")
        .within(65, 4097);
  }

  void prepare(const Setting& setting) {
    bake_side = draft_limited(setting, bake_side);
    world_ = Grid::with_resolution(setting.extent, bake_side, setting.wrap);
    world_.planet = setting.planet;
    if (at && !setting.planet && !setting.endless) start_ = nearest_sample(world_, setting);
    beneath_ = setting.surface_beneath();
    fault_ = {setting, "at"};
    crater_ = {setting, [this, endless = setting.endless](const Progress& progress) {
                 return world_.planet ? on_planet(progress) : endless ? without_edges(progress) : flat(progress);
               }};
  }

  void ready(const Grid& /*grid*/, const Progress& progress) const {
    const Crater& crater = crater_.get(progress);
    if (const float more = crater.territory.top() - crater.summit; more > crater.summit - crater.cut) {
      const std::string warning = fmt::format(
          "the caldera also takes in ground {:.4g} m higher than its `at`; use less depth, or move `at` to the summit",
          more);
      warnings_.tell({&warning, 1}, progress);
    } else if (crater.plane && crater.territory.reaches_edge()) {
      const std::string warning = "the caldera never closes, and sinks ground all round the planet; use less depth";
      warnings_.tell({&warning, 1}, progress);
    }
  }

  void apply(const Block& block) const {
    const Crater& crater = *crater_;
    const auto mirrored = [cut = crater.cut](double height, auto share) {
      return height > cut ? height - 2 * (height - cut) * share() : height;
    };
    if (!crater.plane) {
      return block.generate([&](Index c, Index r) {
        return mirrored(block.input(c, r), [&] { return crater.territory.share({block.x(c), block.y(r)}); });
      });
    }
    const shapes::Box reach =
        shapes::in_world(shapes::Box::around({}, crater.territory.grid().extent.size * 0.5), crater.plane);
    shapes::for_each_patch(block, [&](const shapes::Patch& patch) {
      copy(block.input.crop(patch.out.window), patch.out);
      if (!patch.box().meets(reach)) return;
      patch.each([&](Index, auto position, float& out) {
        out = float(mirrored(out, [&] { return crater.territory.share(local_in(crater.plane, position)); }));
      });
    });
  }

 private:
  static constexpr Index kProbeSide = 65;  // Samples.

  // As Setting::relief, but when it is needed. Empty if `depth` is given.
  Range relief(const Progress& progress) const {
    constexpr Index kSamples = 257;
    const Grid grid{world_.extent, kSamples, kSamples, world_.wrap, world_.planet};
    return depth ? Range{} : beneath_->statistics(grid, grid.whole(), progress).range;
  }

  Crater crater_at(Index start, float top, const Grid& grid, const Raster& ground, Range relief) const {
    if (std::isnan(top)) fault_.fail("the ground at the summit is a void", "move `at`, or fill the voids");
    if (world_.planet) relief.include({top, top});  // A whole planet's grid misses any one mountain.
    const auto cut = float(top - depth.value_or(relief.empty() ? 0 : 0.2 * relief.span()));
    return {top, cut, {grid, ground, start, cut}};
  }

  Crater flat(const Progress& progress) const {
    const Raster ground = beneath_->read(world_, world_.written(), progress);
    const Index start = start_ ? *start_ : highest_sample(ground);
    return crater_at(start, ground.samples()[start], world_, ground, relief(progress));
  }

  // A square about the summit, as wide as the default window, doubles until the rim closes within it.
  Crater without_edges(const Progress& progress) const {
    constexpr int kDoublings = 6;
    const Vec2 summit =
        at ? *at : position_of(highest_sample(beneath_->read(world_, world_.whole(), progress)), world_);
    const Range all = relief(progress);
    std::optional<float> top;  // From the finest square: a coarser one shows less of the summit.
    for (int doublings = 0; doublings <= kDoublings; ++doublings) {
      const Vec2 size = Vec2{1, 1} * std::ldexp(world_.extent.longer_side(), doublings);
      const Grid grid{{summit - size * 0.5, size}, bake_side | 1, bake_side | 1};
      const Raster ground = beneath_->read(grid, grid.whole(), progress);
      const Index middle = ground.window().samples() / 2;
      top = top.value_or(ground.samples()[middle]);
      Crater crater = crater_at(middle, *top, grid, ground, all);
      if (!crater.territory.reaches_edge()) return crater;
    }
    fault_.fail("the caldera's rim never closes on this endless land", "use less depth, or move `at` to a summit");
  }

  // A square of a tangent plane, with a sample on its origin.
  std::pair<Grid, Raster> square(const shapes::TangentPlane& plane, double half, Index side,
                                 const Progress& progress) const {
    const Grid grid{{{-half, -half}, {2 * half, 2 * half}}, side | 1, side | 1};
    const Window all = grid.whole();
    const Sampler sampler(*beneath_, shapes::respaced(world_, grid.ground_spacing()), progress);
    return {grid, shapes::read_plane(sampler, plane, grid, {&all, 1}, progress)};
  }

  // The highest ground of the planet's map, then of ever smaller squares round it.
  Vec2 highest_place(const Progress& progress) const {
    constexpr int kSquares = 3;
    Vec2 place = position_of(highest_sample(beneath_->read(world_, world_.whole(), progress)), world_);
    double cell = world_.ground_spacing();
    for (int i = 0; i < kSquares; ++i) {
      const shapes::TangentPlane plane(*world_.planet, place);
      const auto [grid, ground] = square(plane, 2 * cell, kProbeSide, progress);
      place = shapes::Datum(world_.planet).place(plane.point(position_of(highest_sample(ground), grid)));
      cell = grid.ground_spacing();
    }
    return place;
  }

  // The square doubles until it holds all of the summit, or all of the planet.
  Crater on_planet(const Progress& progress) const {
    constexpr int kDoublings = 18;
    const shapes::TangentPlane plane(*world_.planet, at ? *at : highest_place(progress));
    const Range all = relief(progress);
    // From the finest square: a coarser one shows less of the summit, and would lower the cut.
    const float top = square(plane, std::ldexp(maths::kPi * plane.radius(), -kDoublings), kProbeSide, progress)
                          .second(kProbeSide / 2, kProbeSide / 2);
    const auto within = [&](double half, Index side) {
      const auto [grid, ground] = square(plane, half, side, progress);
      return crater_at(ground.window().samples() / 2, top, grid, ground, all);
    };
    for (int halvings = kDoublings;; --halvings) {
      const double half = std::ldexp(maths::kPi * plane.radius(), -halvings);
      if (halvings > 0 && within(half, kProbeSide).territory.reaches_edge()) continue;
      Crater crater = within(half, bake_side);
      crater.plane = plane;
      if (halvings == 0 || !crater.territory.reaches_edge()) return crater;
    }
  }

  Index nearest_sample(const Grid& grid, const Setting& setting) const {
    const Index column = std::llround(grid.column_at(at->x));
    const Index row = std::llround(grid.row_at(at->y));
    const Window all = grid.written();
    if (!grid.wrap && !all.contains({column, row, 1, 1})) {
      setting.fail("at", fmt::format("the summit at [{:g}, {:g}] is outside the world", at->x, at->y),
                   "move it, or leave `at` out to use the highest ground");
    }
    return floor_mod(row, all.height) * all.width + floor_mod(column, all.width);
  }

  Grid world_;
  std::optional<Index> start_;  // The sample of a flat world that is nearest to `at`.
  std::optional<Surface> beneath_;
  shapes::DeferredFault fault_;
  shapes::DeferredWarnings warnings_;
  Lazy<Crater> crater_;
};

}  // namespace

OpType caldera() { return op_type<Caldera>(); }

}  // namespace esker::ops
