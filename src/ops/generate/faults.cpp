// Fault formation: the sum of many steps, each along a straight line across the world.
#include "core/maths.h"
#include "core/resample.h"
#include "core/scratch.h"
#include "engine/op_type.h"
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

struct Faults {
  int count = 1000;
  double first = 20;
  double last = 2;
  std::optional<double> width;

  static constexpr auto name = "faults";
  static constexpr auto summary = "Land heaved up along many straight faults";
  static constexpr Role role = Role::generator;

  static void describe(Parameters<Faults>& p) {
    p.integer("count", &Faults::count, "How many faults cross the world").within(1, 100000);
    p.rise("first", &Faults::first, "Height of the first fault's step").at_least(0);
    p.rise("last", &Faults::last, "The height that the steps shrink or grow towards, evenly").at_least(0);
    p.length("width", &Faults::width,
             "Ground that each step is spread over, or 0 for cliffs; by default 1/100 of the world's longer side")
        .at_least(0);
  }

  void prepare(const Setting& setting) {
    if (setting.wrap) {
      setting.fail("op", "faults cannot wrap", "use op = \"diamond_square\", or set wrap = false in [world]");
    }
    const Extent& world = setting.extent;
    width_ = width.value_or(world.longer_side() / 100);
    quantum_ = std::max({first, last, 1e-6}) * count * 0x1p-52;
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
    const double cell = width_ / kMostSamplesAStep;
    if (cell <= block.grid.coarsest_spacing()) return sum(block.grid, block.out);
    const Resampler resampler{endless_grid({}, {cell, cell}), block.grid};
    const Scratch coarse(resampler.source_window(block.out.window));
    sum(resampler.from, coarse.view());
    resampler.apply(coarse.view(), block.out);
  }

 private:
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
  Quanta base_ = 0;     // Each fault lowers one side as much as it raises the other, so the land stays about zero.
  double quantum_ = 1;  // Metres.
  double width_ = 0;
};

}  // namespace

OpType faults() { return op_type<Faults>(); }

}  // namespace esker::ops
