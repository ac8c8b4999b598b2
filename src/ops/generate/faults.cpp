// Fault formation: the sum of many steps, each along a straight line across the world, or where a plane cuts a planet.
#include "core/maths.h"
#include "core/resample.h"
#include "core/scratch.h"
#include "engine/error_bound.h"
#include "engine/op_type.h"
#include "ops/edges.h"
#include "ops/generate/lattice.h"

namespace esker::ops {
namespace {

// Heights are summed as integers, so that neither the order of the sum nor the column where it starts changes a bit.
using Quanta = std::int64_t;

// A step wider than this many samples is summed on a coarser lattice and enlarged, which bounds the cost of width.
constexpr double kMostSamplesAStep = 8;

struct Fault {
  Vec2 normal;  // Of unit length, and never towards the west.
  double offset = 0;
  Quanta step = 0;  // The rise towards `normal`.

  // Even rounded, this never falls as x grows, and moves one way with y: a block's corners bound it exactly.
  double distance(double x, double y) const { return normal.x * x + (normal.y * y - offset); }
};

// One row's steps, held as differences from each sample to the next.
class Row {
 public:
  Row(const Grid& grid, const Window& window, double width)
      : xs_(window.width), changes_(window.width + 1), spacing_(grid.spacing().x), width_(width) {
    for (Index c = 0; c < window.width; ++c) xs_[c] = grid.x(window.column + c);
  }

  void add(const Fault& fault, double y) {
    const double half = width_ / 2;
    if (fault.distance(xs_.back(), y) < -half) return;
    Index c = first_from(-half, fault, y);
    Quanta reached = 0;
    for (; c < std::ssize(xs_); ++c) {
      const double distance = fault.distance(xs_[c], y);
      if (distance >= half) break;
      const auto part = Quanta(double(fault.step) * maths::smoothstep(distance / width_ + 0.5));
      changes_[c] += part - reached;
      reached = part;
    }
    changes_[c] += fault.step - reached;
  }

  // Leaves the row empty.
  void write(Quanta height, double quantum, float* out) {
    for (Index c = 0; c < std::ssize(xs_); ++c) {
      height += changes_[c];
      out[c] = float(double(height) * quantum);
    }
    std::ranges::fill(changes_, 0);
  }

 private:
  // The first column that is at least `distance` past the fault, as the last one is. Division gives only a guess.
  Index first_from(double distance, const Fault& fault, double y) const {
    const double short_by = distance - fault.distance(xs_.front(), y);
    if (short_by <= 0) return 0;
    auto c = Index(std::min(short_by / (fault.normal.x * spacing_) + 1, double(xs_.size() - 1)));
    while (fault.distance(xs_[c - 1], y) >= distance) --c;
    while (fault.distance(xs_[c], y) < distance) ++c;
    return c;
  }

  std::vector<double> xs_;
  std::vector<Quanta> changes_;
  double spacing_;
  double width_;
};

// Where a plane cuts the unit sphere.
struct Circle {
  Vec3 pole;
  double offset = 0;
  Quanta step = 0;  // The rise towards `pole`.

  double distance(Vec3 point) const { return dot(pole, point) - offset; }
};

// Sums circles over a block of a planet. Most miss any small part of it, so it is halved until few are left.
class Globe {
 public:
  // `width` is in radii.
  Globe(const Block& block, double width, double quantum) : out_(block.out), width_(width), quantum_(quantum) {
    for (Index c = 0; c < block.width(); ++c) meridians_.push_back(maths::direction_degrees(block.x(c)));
    for (Index r = 0; r < block.height(); ++r) {
      parallels_.push_back(maths::direction_degrees(block.grid.latitude(block.out.window.row + r)));
    }
    cell_ = block.grid.spacing() * (maths::kPi / 180);
  }

  // `part` counts from the block's corner.
  void sum(const Window& part, std::span<const Circle> circles, Quanta level) const {
    constexpr Index kFewestSamples = 128;
    const Vec3 middle = up(part.column + part.width / 2, part.row + part.height / 2);
    const double clear = (width_ + cell_.x * double(part.width) + cell_.y * double(part.height)) / 2 + 1e-12;
    std::vector<Circle> near;
    for (const Circle& circle : circles) {
      const double distance = circle.distance(middle);
      if (distance > clear) {
        level += circle.step;
      } else if (distance >= -clear) {
        near.push_back(circle);
      }
    }
    if (part.samples() <= kFewestSamples || near.empty()) return write(part, near, level);
    Window first = part;
    Window second = part;
    if (part.width > part.height) {
      first.width /= 2;
      second = {first.end_column(), part.row, part.width - first.width, part.height};
    } else {
      first.height /= 2;
      second = {part.column, first.end_row(), part.width, part.height - first.height};
    }
    sum(first, near, level);
    sum(second, near, level);
  }

 private:
  Vec3 up(Index c, Index r) const {
    return {meridians_[c].x * parallels_[r].x, meridians_[c].y * parallels_[r].x, parallels_[r].y};
  }

  void write(const Window& part, std::span<const Circle> circles, Quanta level) const {
    const double half = width_ / 2;
    const double per_width = half > 0 ? 1 / width_ : 0;
    for (Index r = part.row; r < part.end_row(); ++r) {
      for (Index c = part.column; c < part.end_column(); ++c) {
        const Vec3 here = up(c, r);
        Quanta height = level;
        for (const Circle& circle : circles) {
          const double distance = circle.distance(here);
          if (distance >= half) {
            height += circle.step;
          } else if (distance > -half) {
            height += Quanta(double(circle.step) * maths::smoothstep(distance * per_width + 0.5));
          }
        }
        out_.row(r)[c] = float(double(height) * quantum_);
      }
    }
  }

  View out_;
  std::vector<Vec2> meridians_;
  std::vector<Vec2> parallels_;
  Vec2 cell_;  // Radians, at most.
  double width_;
  double quantum_;
};

struct Faults {
  int count = 1000;
  double first = 20;
  double last = 2;
  std::optional<double> width;

  static constexpr auto name = "faults";
  static constexpr auto summary = "Land heaved up along many straight faults";
  static constexpr Role role = Role::generator;
  static constexpr Worlds worlds = Worlds::both;
  static constexpr Hooks hooks{Hook::apply, Hook::prepare, Hook::error_bound};

  static void describe(Parameters<Faults>& p) {
    p.integer("count", &Faults::count, "How many faults cross the world").within(1, 100000);
    p.rise("first", &Faults::first, "Height of the first fault's step").at_least(0);
    p.rise("last", &Faults::last, "The height that the steps shrink or grow towards, evenly").at_least(0);
    p.length("width", &Faults::width,
             "Ground that each step is spread over, or 0 for cliffs; by default 1/100 of the world's longer side, or "
             "of a planet's equator")
        .at_least(0);
  }

  void prepare(const Setting& setting) {
    if (setting.wrap) {
      setting.fail("op", "faults cannot wrap", "use op = \"diamond_square\", or set wrap = false in [world]");
    }
    refuse_endless(setting, "faults draws its lines across the world", R"(use op = "noise" or "diamond_square")");
    const Extent& world = setting.extent;
    width_ = width.value_or(world.longer_side() * (setting.planet ? setting.planet->metres_a_degree() : 1) / 100);
    quantum_ = std::max({first, last, 1e-6}) * count * 0x1p-52;
    if (setting.planet) return draw_circles(setting.seed);
    for (int i = 0; i < count; ++i) {
      const auto point = [&](int which) {
        const Hash hash = mix(setting.seed, i, which);
        return Vec2{world.size.x * unit(mix(hash, 0)), world.size.y * unit(mix(hash, 1))};
      };
      const Vec2 along = point(1) - point(0);
      const double side = along.y < 0 ? -1 : 1;
      const Vec2 normal = Vec2{along.y, -along.x} * (side / length(along));
      const auto step = Quanta(side * maths::lerp(first, last, double(i) / count) / quantum_);
      faults_.push_back({normal, dot(normal, world.origin + point(0)), step});
      base_ -= step / 2;
    }
  }

  void apply(const Block& block) const {
    if (const auto& planet = block.grid.planet) {
      const Globe globe(block, width_ / planet->equatorial, quantum_);
      return globe.sum({0, 0, block.width(), block.height()}, circles_, base_);
    }
    const double cell = width_ / kMostSamplesAStep;
    if (cell <= block.grid.coarsest_spacing()) return sum(block.grid, block.out);
    const Resampler resampler{endless_grid({}, {cell, cell}), block.grid};
    const Scratch coarse(resampler.source_window(block.out.window));
    sum(resampler.from, coarse.view());
    resampler.apply(coarse.view(), block.out);
  }

  // A step that falls between two samples may be missed by all of its second difference, of which half is allowed for.
  void error_bound(const Block& block) const {
    const Grid& grid = block.grid;
    if (width_ >= 2 * (grid.planet ? grid.ground_spacing() : grid.coarsest_spacing())) return fill(block.out, 0);
    const Scratch heights(block.out.window.grown({1, 1}));
    apply({grid, heights.view()});
    block.generate(
        [z = heights.view().crop(block.out.window)](Index c, Index r) { return error_bounds::bend(z, c, r) / 2; });
  }

 private:
  // Planes through the centre would make every sea the mirror of the land opposite, so they are moved off it.
  void draw_circles(Hash seed) {
    for (int i = 0; i < count; ++i) {
      const double z = signed_unit(mix(seed, i, 0));
      const Vec2 around = maths::direction(unit(mix(seed, i, 1))) * std::sqrt(1 - z * z);
      const auto step = Quanta(maths::lerp(first, last, double(i) / count) / quantum_);
      circles_.push_back({{around.x, around.y, z}, signed_unit(mix(seed, i, 2)), step});
      base_ -= Quanta(double(step) * (1 - circles_.back().offset) / 2);
    }
  }

  void sum(const Grid& grid, View out) const {
    const Window& window = out.window;
    const Vec2 north_west = grid.position(window.column, window.row);
    const Vec2 south_east = grid.position(window.end_column() - 1, window.end_row() - 1);

    // Most faults miss a block, and add one height to all of it.
    Quanta level = base_;
    std::vector<Fault> crossing;
    for (const Fault& fault : faults_) {
      const bool north = fault.normal.y > 0;
      if (fault.distance(north_west.x, north ? south_east.y : north_west.y) >= width_ / 2) {
        level += fault.step;
      } else if (fault.distance(south_east.x, north ? north_west.y : south_east.y) >= -width_ / 2) {
        crossing.push_back(fault);
      }
    }

    Row row(grid, window, width_);
    for (Index r = 0; r < window.height; ++r) {
      const double y = grid.y(window.row + r);
      for (const Fault& fault : crossing) row.add(fault, y);
      row.write(level, quantum_, out.row(r));
    }
  }

  std::vector<Fault> faults_;
  std::vector<Circle> circles_;
  Quanta base_ = 0;     // Each fault lowers one side as much as it raises the other, so the land stays about zero.
  double quantum_ = 1;  // Metres.
  double width_ = 0;
};

}  // namespace

OpType faults() { return op_type<Faults>(); }

}  // namespace esker::ops
