// Moves the land sideways: each sample takes the height from a place that noise picks nearby.
#include <fmt/format.h>

#include "core/metric.h"
#include "core/scratch.h"
#include "engine/op_type.h"
#include "engine/planet_reader.h"
#include "ops/filter/bends.h"
#include "ops/noise/fractal.h"

namespace esker::ops {
namespace {

using esker::noise::Fractal;

// Catmull-Rom, from b at t = 0 to c at t = 1. Its slope is continuous, and level ground stays exactly level.
float cubic(float a, float b, float c, float d, float t) {
  const float before = a - b;
  const float next = c - b;
  const float after = d - b;
  return b + t / 2 * (next - before + t * (2 * before + 4 * next - after + t * (after - before - 3 * next)));
}

// How far each sample of a window looks, in columns and rows.
struct Offsets {
  Scratch columns;
  Scratch rows;
};

struct Warp {
  std::optional<double> distance;
  std::optional<double> wavelength;
  double octaves = 3;

  static constexpr auto name = "warp";
  static constexpr auto summary = "Bends the land sideways, so that regular shapes look natural";
  static constexpr Role role = Role::filter;
  static constexpr Worlds worlds = Worlds::both;
  static constexpr Hooks hooks{Hook::apply, Hook::prepare, Hook::reach, Hook::reads, Hook::error_bound};

  static void describe(Parameters<Warp>& p) {
    p.length("distance", &Warp::distance, "The farthest that any ground moves; by default 1/5 of the wavelength");
    p.length("wavelength", &Warp::wavelength,
             "Width of the largest bends; by default 1/5 of the world's shorter side, or of the way from pole to pole")
        .at_least(1e-3);
    p.number("octaves", &Warp::octaves, "Levels of ever smaller bends").within(1, esker::noise::kMaxOctaves);
  }

  void prepare(const Setting& setting) {
    const Extent world{{}, setting.extent.size * (setting.planet ? setting.planet->metres_a_degree() : 1)};
    const double cell = wavelength_in(world);
    wavelength = cell;
    distance = distance_in(world);
    if (const double most = world.longer_side(); *distance > most) {
      setting.fail("distance", fmt::format("a distance of {:g} m is more than the width of the world", *distance),
                   fmt::format("use {:g} m or less; by default it follows the wavelength", most));
    }
    seed_ = setting.seed;
    input_ = PlanetInput(setting);
    if (setting.planet) return;
    for (const int axis : {0, 1}) {
      noises_.emplace_back(esker::noise::Settings{
          .wavelength = {cell, cell},
          .octaves = octaves,
          .period = setting.wrap ? std::optional(setting.extent.size) : std::nullopt,
          .seed = mix(setting.seed, axis),
      });
    }
  }

  Reach reach(const Grid& grid) const {
    if (grid.planet) return Reach::local({});
    const auto samples = [&](double spacing) { return Index(std::ceil(distance_in(grid.extent) / spacing)) + 2; };
    return Reach::local({samples(grid.spacing().x), samples(grid.spacing().y)});
  }

  Window reads(const Grid& grid, const Window& window) const {
    if (grid.planet) return {window.column, window.row, 0, 0};  // It has a reader of its own.
    const Offsets offsets = offsets_in(grid, window);
    Range columns;
    Range rows;
    for (Index r = 0; r < window.height; ++r) {
      for (Index c = 0; c < window.width; ++c) {
        const double column = double(c) + offsets.columns.view()(c, r);
        const double row = double(r) + offsets.rows.view()(c, r);
        columns.include({column, column});
        rows.include({row, row});
      }
    }
    const auto whole = [](double index) { return Index(std::floor(index)); };
    const Window cells{window.column + whole(columns.low), window.row + whole(rows.low),
                       whole(columns.high) - whole(columns.low) + 1, whole(rows.high) - whole(rows.low) + 1};
    return cells.grown({2, 2});
  }

  void apply(const Block& block) const {
    if (!block.grid.planet) return move(block.input, block);
    PlanetReader ground = input_.heights(block.grid);
    move_on_planet(block, [&](Vec2 place) { return ground.at(place); });
  }

  // The input's, moved with it.
  void error_bound(const Block& block) const {
    if (block.grid.planet) {
      PlanetReader bounds = input_.error_bound(block.grid);
      return move_on_planet(block, [&](Vec2 place) { return bounds.largest_at(place); });
    }
    move(block.fields[0], block);
    block.generate([out = block.out](Index c, Index r) { return std::abs(out(c, r)); });
  }

 private:
  void move(ConstView from, const Block& block) const {
    const Offsets offsets = offsets_in(block.grid, block.out.window);
    block.generate([&](Index c, Index r) {
      const float across = offsets.columns.view()(c, r);
      const float down = offsets.rows.view()(c, r);
      const float left = std::floor(across);
      const float top = std::floor(down);
      const auto along = [&](Index row) {
        const float* at = &from(c + Index(left), r + Index(top) + row);
        return cubic(at[-1], at[0], at[1], at[2], across - left);
      };
      return cubic(along(-1), along(0), along(1), along(2), down - top);
    });
  }

  // The noise vector's part along the ground is shortened as in `offsets_in`, and followed along a great circle.
  void move_on_planet(const Block& block, auto value_at) const {
    const Metric metric = block.metric();
    std::vector<Vec3> sources(block.width());
    std::vector<Vec2> places(block.width());
    Bends bends(*wavelength, octaves, block.grid.ground_spacing(), seed_);
    for (Index r = 0; r < block.height(); ++r) {
      const double radians = *distance / radii_of_curvature(*block.grid.planet, metric.up(0, r).z).x;
      for (Index c = 0; c < block.width(); ++c) {
        const Vec3 up = metric.up(c, r);
        const Vec3 noise = bends.at(up * block.grid.planet->equatorial);
        const Vec3 along = noise - up * dot(noise, up);
        sources[c] = turned(up, along * (radians / std::sqrt(1 + dot(along, along))));
      }
      std::ranges::transform(sources, places.begin(), degrees_of);
      std::ranges::transform(places, block.out.row(r), value_at);
    }
  }

  double wavelength_in(const Extent& world) const { return wavelength.value_or(world.shorter_side() / 5); }
  double distance_in(const Extent& world) const { return distance.value_or(wavelength_in(world) / 5); }

  // The noise vector v becomes v / sqrt(1 + |v|^2), which stays smooth and shorter than 1.
  Offsets offsets_in(const Grid& grid, const Window& window) const {
    Offsets offsets{Scratch(window), Scratch(window)};
    noises_[0].fill(grid, offsets.columns.view());
    noises_[1].fill(grid, offsets.rows.view());
    const auto most_columns = float(distance_in(grid.extent) / grid.spacing().x);
    const auto most_rows = float(distance_in(grid.extent) / grid.spacing().y);
    for (Index r = 0; r < window.height; ++r) {
      float* across = offsets.columns.view().row(r);
      float* down = offsets.rows.view().row(r);
      for (Index c = 0; c < window.width; ++c) {
        const float scale = 1 / std::sqrt(1 + across[c] * across[c] + down[c] * down[c]);
        across[c] *= scale * most_columns;
        down[c] *= scale * most_rows;
      }
    }
    return offsets;
  }

  std::vector<Fractal> noises_;
  Hash seed_ = 0;
  PlanetInput input_;
};

}  // namespace

OpType warp() { return op_type<Warp>(); }

}  // namespace esker::ops
