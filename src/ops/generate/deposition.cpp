// Particle deposition: loose rock is dropped at a point, and rolls until it lies at its angle of repose.
#include <fmt/format.h>

#include <array>

#include "core/maths.h"
#include "engine/op_type.h"
#include "ops/edges.h"

namespace esker::ops {
namespace {

struct Cell {
  Index column = 0;
  Index row = 0;
};

// Heights on a lattice that wraps.
class Pile {
 public:
  Pile(Index width, Index height, Vec2 spacing, double slope, int neighbors)
      : width_(width), height_(height), slope_(slope), heights_(width * height) {
    // One cell in each direction that the square holds, in order round it.
    std::vector<Cell> steps{{1, 0}, {1, 1}};
    if (neighbors == 5) steps = {{1, 0}, {2, 1}, {1, 1}, {1, 2}};
    for (std::size_t i = 0, quarter = steps.size(); i < 3 * quarter; ++i) {
      steps.push_back({-steps[i].row, steps[i].column});
    }
    const auto place = [&](Cell step) { return Vec2{double(step.column) * spacing.x, double(step.row) * spacing.y}; };
    for (std::size_t i = 0; i < steps.size(); ++i) {
      const Vec2 here = place(steps[i]);
      const Vec2 side = place(steps[(i + 1) % steps.size()]) - here;
      const double inverse = 1 / length(side);
      ring_.push_back({steps[i], steps[i].row * width + steps[i].column, slope * length(here), inverse,
                       dot(here, side) * inverse, cross(here, side) * inverse});
    }
  }

  // A particle is `load` metres deep on one cell. It leaves on each cell as much as can rest there, and rolls on with
  // the rest: particles that stayed whole would need to be far smaller to give a smooth flank.
  void drop(Cell at, double load, Hash luck) {
    for (at = wrapped(at);; luck = scramble(luck + 1)) {
      const auto [most, downhill] = support(at, unit(luck));
      double& here = heights_[at.row * width_ + at.column];
      const double left = std::clamp(most - here, 0.0, load);
      here += left;
      load -= left;
      if (load == 0) return;
      at = wrapped({at.column + ring_[downhill].step.column, at.row + ring_[downhill].step.row});
    }
  }

  double height_at(Cell cell) const {
    cell = wrapped(cell);
    return heights_[cell.row * width_ + cell.column];
  }

  // A binomial mean, which keeps the volume and hides the lattice along the pile's foot.
  double smoothed_at(Cell cell) const {
    constexpr std::array kWeights{1 / 16.0, 4 / 16.0, 6 / 16.0, 4 / 16.0, 1 / 16.0};
    double sum = 0;
    for (Index r = 0; r < 5; ++r) {
      for (Index c = 0; c < 5; ++c) {
        sum += kWeights[c] * kWeights[r] * height_at({cell.column + c - 2, cell.row + r - 2});
      }
    }
    return sum;
  }

 private:
  // A neighbour, and the side that runs from it to the next.
  struct Neighbor {
    Cell step;
    Index offset = 0;
    double rise = 0;  // Over its true distance, at the angle of repose.
    double inverse_length = 0;
    double start = 0;     // Metres along the side's line, from its nearest point to the centre.
    double distance = 0;  // Of that line.
  };
  struct Support {
    double height = 0;
    std::size_t downhill = 0;
  };

  Cell wrapped(Cell cell) const {
    if (cell.column >= 0 && cell.column < width_ && cell.row >= 0 && cell.row < height_) return cell;
    return {floor_mod(cell.column, width_), floor_mod(cell.row, height_)};
  }

  // The greatest height that can rest on a cell, and where the excess goes. Slopes to the neighbours alone would make
  // an octagonal pyramid, so those to the points between them count too, as in Tsitsiklis's (1995) eikonal scheme.
  Support support(Cell at, double chance) const {
    const std::size_t last = ring_.size() - 1;  // All ones in binary.
    const bool inside = at.column >= 2 && at.column < width_ - 2 && at.row >= 2 && at.row < height_ - 2;
    const auto around = [&](std::size_t i) {
      return inside ? heights_[at.row * width_ + at.column + ring_[i].offset]
                    : height_at({at.column + ring_[i].step.column, at.row + ring_[i].step.row});
    };
    Support best{std::numeric_limits<double>::infinity()};
    for (std::size_t i = 0; i <= last; ++i) {
      const double height = around(i) + ring_[i].rise;
      if (height < best.height) best = {height, i};
    }
    for (const std::size_t i : {(best.downhill + last) & last, best.downhill}) {
      const Neighbor& side = ring_[i];
      const std::size_t next = (i + 1) & last;
      const double along = (around(i) - around(next)) * side.inverse_length;
      if (std::abs(along) >= slope_) continue;
      const double outward = std::sqrt(slope_ * slope_ - along * along);
      const double crossing = (side.distance * along / outward - side.start) * side.inverse_length;
      const double height = around(i) + along * side.start + outward * side.distance;
      if (crossing > 0 && crossing < 1 && height < best.height) best = {height, chance < crossing ? next : i};
    }
    return best;
  }

  Index width_;
  Index height_;
  double slope_;
  std::vector<double> heights_;
  std::vector<Neighbor> ring_;
};

struct Deposition {
  std::vector<Vec2> at;
  int particles = 60'000;
  std::optional<double> height;
  double angle = 27;
  int neighbors = 3;
  std::optional<double> wander;

  static constexpr auto name = "deposition";
  static constexpr auto summary = "A volcano's cone, heaped up from particles that roll until they rest";
  static constexpr Role role = Role::generator;
  static constexpr Worlds worlds = Worlds::flat;
  static constexpr Hooks hooks{Hook::bake, Hook::prepare, Hook::reach};

  static void describe(Parameters<Deposition>& p) {
    p.place("at", &Deposition::at, "Drop points, [[x, y], ...], each making a peak; by default the world's centre")
        .items(1, 64);
    p.integer("particles", &Deposition::particles, "How many in all; more give a finer pile, not a larger one")
        .within(10'000, 1'000'000);
    p.rise("height", &Deposition::height,
           "Each point gets the volume of a cone this tall; wander lowers its peak, and overlap raises it. By default "
           "one cone would be 0.7 of the world across")
        .at_least(1e-3);
    p.angle("angle", &Deposition::angle, "The slope at which particles rest").within(1, 80);
    p.integer("neighbors", &Deposition::neighbors, "Cells a side of the square in which slopes are judged: 3 or 5")
        .within(3, 5);
    p.length("wander", &Deposition::wander, "How far a drop point strays; by default 0.3 of its cone's radius")
        .at_least(0);
  }

  void prepare(const Setting& setting) {
    refuse_endless(setting, "deposition piles its particles on one grid",
                   "build the pile in a recipe of its own, and import that file as a stamp");
    if (neighbors == 4) setting.fail("neighbors", "a square of neighbors needs a middle cell", "use 3 or 5");
    world_ = setting.extent;
    seed_ = setting.seed;
    if (at.empty()) at = {world_.center()};
    for (const Vec2 point : at) {
      if (setting.wrap || length(within_world(point) - point) <= 1e-9 * world_.longer_side()) continue;
      setting.fail("at", fmt::format("the drop point at [{:g}, {:g}] is outside the world", point.x, point.y),
                   "move it, or enlarge the world");
    }
    const double cell = cell_in(world_);
    if (setting.wrap && world_.shorter_side() < 8 * cell) {
      setting.fail("height", "this pile is too wide to wrap round the world", "use less height, or a steeper angle");
    }
    if (radius_in(world_) < 4 * cell) {
      setting.warn(
          fmt::format("deposition's cells of {:.3g} m blur its cones of radius {:.3g} m; use more height or "
                      "particles, or a smaller world",
                      cell, radius_in(world_)));
    }
    grid_ = grid_in(world_, setting.wrap);
  }

  Reach reach(const Grid& grid) const {
    return Reach::whole_on_one_thread(grid_.value_or(grid_in(grid.extent, grid.wrap)));
  }

  std::vector<Raster> bake(const Baking& baking) const {
    const Grid& grid = baking.grid;
    const Vec2 spacing = grid.spacing();
    const double slope = maths::tan_degrees(angle);
    const double radius = radius_in(world_);
    const double volume = double(at.size()) * maths::kPi / 3 * slope * radius * radius * radius;
    // Unless the world wraps, the ground goes on past its edges as far as any particle can roll.
    const Index margin = grid.wrap ? 0 : 8 + Index(1.25 * joint_radius_in(world_) / spacing.x);
    Pile pile(grid.written().width + 2 * margin, grid.written().height + 2 * margin, spacing, slope, neighbors);
    const std::vector<Vec2> route = stops();
    for (Index i = 0; i < particles; ++i) {
      if (i % 1024 == 0) baking.progress.report("dropping particles", double(i) / particles);
      const Vec2 wandered = drop_point(route, (double(i) + 0.5) / particles);
      const Vec2 point = grid.wrap ? wandered : within_world(wandered);
      const Cell cell{std::llround(grid.column_at(point.x)) + margin, std::llround(grid.row_at(point.y)) + margin};
      pile.drop(cell, volume / particles / (spacing.x * spacing.y), mix(seed_, i));
    }
    std::vector<Raster> rasters;
    Raster& heights = rasters.emplace_back(grid.whole());
    for (Index r = 0; r < grid.rows; ++r) {
      for (Index c = 0; c < grid.columns; ++c) heights(c, r) = float(pile.smoothed_at({c + margin, r + margin}));
    }
    return rasters;
  }

 private:
  double points() const { return std::max(double(at.size()), 1.0); }
  double radius_in(const Extent& world) const {
    return height ? *height / maths::tan_degrees(angle) : 0.35 * world.shorter_side();
  }
  // Of one cone that holds every point's volume.
  double joint_radius_in(const Extent& world) const { return radius_in(world) * maths::pow(points(), 1.0 / 3); }

  // Flanks lag under their angle unless enough particles cross each cell, so the count sets the cell.
  double cell_in(const Extent& world) const {
    constexpr double kParticlesACell = 10;  // Of the cone's base.
    constexpr double kMostCells = 2048;     // A side.
    const double wanted = joint_radius_in(world) * std::sqrt(maths::kPi * kParticlesACell / particles);
    return std::max(wanted, world.longer_side() / kMostCells);
  }

  // Unless it wraps, it has square cells, a sample at the world's centre, and overhangs the world a little.
  Grid grid_in(const Extent& world, bool wrap) const {
    const double cell = cell_in(world);
    if (wrap) return Grid::with_spacing(world, {cell, cell}, true);
    const Vec2 half{std::ceil(world.size.x / cell / 2) + 3, std::ceil(world.size.y / cell / 2) + 3};
    return {{world.center() - half * cell, half * (2 * cell)}, 2 * Index(half.x) + 1, 2 * Index(half.y) + 1};
  }

  Vec2 within_world(Vec2 point) const {
    const Vec2 far = world_.origin + world_.size;
    return {std::clamp(point.x, world_.origin.x, far.x), std::clamp(point.y, world_.origin.y, far.y)};
  }

  // The points take their turns. Each roams between random stops, and comes home for the last, which is its summit.
  static constexpr Index kLegs = 7;
  std::vector<Vec2> stops() const {
    std::vector<Vec2> route;
    for (Index point = 0; point < std::ssize(at); ++point) {
      for (Index number = 0; number <= kLegs; ++number) {
        const double stray = wander.value_or(0.3 * radius_in(world_)) * std::min(double(kLegs - number) / 4, 1.0);
        route.push_back(at[point] + maths::direction(unit(mix(seed_, point, number))) * stray);
      }
    }
    return route;
  }

  Vec2 drop_point(std::span<const Vec2> route, double share_done) const {
    const double legs = share_done * double(at.size() * kLegs);
    const Index from = Index(legs) + Index(legs) / kLegs;
    return route[from] + (route[from + 1] - route[from]) * maths::smoothstep(2 * (legs - std::floor(legs)) - 0.5);
  }

  Extent world_;
  std::optional<Grid> grid_;
  Hash seed_ = 0;
};

}  // namespace

OpType deposition() { return op_type<Deposition>(); }

}  // namespace esker::ops
