// Sinks a summit by mirroring it about a level cut. A grid over the whole world decides only which ground belongs to
// that summit; each sample is mirrored by itself, so the rim is as sharp as the output.
#include <fmt/format.h>

#include "core/maths.h"
#include "engine/op_type.h"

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

struct Caldera {
  std::optional<Vec2> at;
  std::optional<double> depth;
  int bake_side = 513;

  static constexpr auto name = "caldera";
  static constexpr auto summary = "Turns one summit into a crater, by mirroring it about a level cut";
  static constexpr Role role = Role::filter;
  static constexpr Worlds worlds = Worlds::flat;
  static constexpr Hooks hooks{Hook::apply, Hook::prepare};

  static void describe(Parameters<Caldera>& p) {
    p.place("at", &Caldera::at, "The summit; by default the highest ground");
    p.rise("depth", &Caldera::depth,
           "The rim lies this far under the ground at `at`, and the floor as far under the rim; by default 20%")
        .at_least(0);
    p.integer("bake", &Caldera::bake_side, "Samples a side of the grid that tells this summit from its neighbours")
        .within(65, 4097);
  }

  void prepare(const Setting& setting) {
    const Grid grid = Grid::with_resolution(setting.extent, bake_side, setting.wrap);
    const Raster ground = setting.beneath(grid, grid.written());
    const Index start = at ? nearest_sample(grid, setting) : highest_sample(ground);
    const float top = ground.samples()[start];
    if (std::isnan(top)) setting.fail("at", "the ground at the summit is a void", "move `at`, or fill the voids");
    cut_ = float(top - (depth ? *depth : 0.2 * setting.relief().span()));
    const float joined = territory_.emplace(grid, ground, start, cut_).top();
    if (joined - top > top - cut_) {
      setting.warn(fmt::format(
          "the caldera also takes in ground {:.4g} m higher than its `at`; use less depth, or move `at` to the summit",
          joined - top));
    }
  }

  void apply(const Block& block) const {
    block.generate([&](Index c, Index r) {
      const double height = block.input(c, r);
      if (!(height > cut_)) return height;
      return height - 2 * (height - cut_) * territory_->share({block.x(c), block.y(r)});
    });
  }

 private:
  static Index highest_sample(const Raster& ground) {
    const auto lower = [](float a, float b) { return std::isnan(a) ? !std::isnan(b) : a < b; };
    return std::ranges::max_element(ground.samples(), lower) - ground.samples().begin();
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

  float cut_ = 0;
  std::optional<Territory> territory_;
};

}  // namespace

OpType caldera() { return op_type<Caldera>(); }

}  // namespace esker::ops
