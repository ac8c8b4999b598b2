#include "ops/plates/crust.h"

#include <atomic>

#include "core/maths.h"
#include "core/metric.h"
#include "core/parallel.h"
#include "core/scratch.h"
#include "engine/planet_bake.h"
#include "ops/derive/planet_distance.h"
#include "ops/noise/fractal.h"
#include "ops/plates/landforms.h"

namespace esker::ops::tectonics {
namespace {

using maths::smoothstep;

constexpr Index kColumns = 2049;
constexpr Index kBlock = 32;  // Samples along the squares that are made together.
constexpr Ellipsoid kSphere{kRadius * 1000, kRadius * 1000};

// A place as it would be on a continent, and under an ocean.
struct Column {
  float buoyancy = 0;  // Land is where it is highest. It changes by about 1 in 1,500 km.
  float shelf = 0;     // Its width, in units of that.
  float swell = 0;     // Plains and tablelands, which stand back from the coast.
  float hills = 0;     // Their relief, at the least.
  float ranges = 0;
  float rugged = 0;
  float floor = 0;
  float floor_rugged = 0;
  float across = 0;
  float along = 0;
  float folded = 0;

  struct Ground {
    float height;
    float rugged;
    float folded;
  };

  Ground at_shore(float shore) const {
    constexpr float kShelfDepth = 150;
    constexpr float kSlope = 0.09F;
    const float inland = buoyancy - shore;
    const float plain = inland > 0 ? 520 * inland / (0.45F + inland) : kShelfDepth * std::max(inland / shelf, -2.0F);
    const float mountainous = smoothstep((inland + 0.07F) / 0.17F);
    const float upland = std::max(swell * smoothstep(inland / 0.3F) + mountainous * ranges,
                                  -0.8F * std::max(plain, 0.0F) + std::min(mountainous * ranges + 150, 0.0F));
    const float continental = smoothstep(1 + (inland + shelf) / kSlope);
    const float rise =
        900 * maths::square(smoothstep(1 + (inland + shelf) / 0.45F)) * smoothstep((-floor - 2500) / 2000);
    const float rolling = hills + 0.4F * std::max(plain + swell * smoothstep(inland / 0.3F), 0.0F);
    return {maths::lerp(floor + rise, plain + upland, continental),
            maths::lerp(floor_rugged, std::max(rolling, mountainous * rugged), continental),
            folded * continental * smoothstep(mountainous * rugged / rolling - 0.7F)};
  }
};

enum Noise { warp_x, warp_y, warp_z, continents, widths, heights, blocks, knots, swells, tables, kNoises };

std::vector<noise::Fractal> noises_of(Hash seed) {
  struct Row {
    double kilometres;
    double octaves;
    double persistence;
  };
  constexpr std::array<Row, kNoises> kRows{{{7000, 5, 0.43},
                                            {7000, 5, 0.43},
                                            {7000, 5, 0.43},
                                            {4600, 8, 0.57},
                                            {2000, 2, 0.4},
                                            {700, 2, 0.45},
                                            {380, 4, 0.62},
                                            {170, 2, 0.5},
                                            {2200, 6, 0.52},
                                            {2600, 7, 0.55}}};
  std::vector<noise::Fractal> all;
  all.reserve(kNoises);
  for (const Row& row : kRows) {
    all.emplace_back(noise::Settings{.wavelength = Vec2{1000, 1000} * row.kilometres,
                                     .octaves = row.octaves,
                                     .persistence = row.persistence,
                                     .heights = Range{-1, 1},
                                     .seed = mix(seed, all.size()),
                                     .solid = true});
  }
  return all;
}

// Kilometres inland from the sketch's coast, on all of `grid`.
Raster sketched_distance(const CrustKeys& keys, const Grid& grid, const Progress& progress) {
  const Grid own = Grid::of_planet(keys.figure, kColumns / 2 + 1);
  Raster sketch = keys.sketch->read(own, own.whole(), progress);
  for (float& value : sketch.samples()) value = std::isnan(value) ? 0 : value;
  Raster distance(grid.whole());
  interpolate_map(planet_distance(Grid::of_planet(kSphere, own.columns), sketch, 0.5, progress), grid, distance.view());
  for (float& value : distance.samples()) value /= 1000;
  return distance;
}

class Surveyor {
 public:
  Surveyor(const CrustKeys& keys, const Grid& grid, const Progress& progress)
      : keys_(keys),
        grid_(grid),
        noises_(noises_of(keys.seed)),
        sketch_(keys.sketch ? sketched_distance(keys, grid, progress) : Raster()),
        now_(keys.seed, keys.count, keys.land.value_or(0), sketched_land()),
        long_ago_(mix_text(keys.seed, "long ago"), 20, 0) {
    std::erase_if(long_ago_.borders, [](const Border& border) { return border.kind != Border::Kind::subduction; });
  }

  void survey(const Window& block, std::span<Column> columns) const {
    constexpr double kWarp = 0.42;  // Radians, at the very most.
    std::array<Scratch, kNoises> values;
    for (int k = 0; k < kNoises; ++k) noises_[k].fill(grid_, (values[k] = Scratch(block)).view());
    const Metric metric(grid_, block);
    std::vector<Vec3> places(block.samples());
    const auto place_of = [&](Index c, Index r) -> Vec3& { return places[r * block.width + c]; };
    for (Index r = 0; r < block.height; ++r) {
      for (Index c = 0; c < block.width; ++c) {
        const auto at = [&](Noise which) { return double(values[which].view()(c, r)); };
        place_of(c, r) = normalized(metric.up(c, r) + Vec3{at(warp_x), at(warp_y), at(warp_z)} * kWarp);
      }
    }
    const Vec3 middle = place_of(block.width / 2, block.height / 2);
    double radius = 0;
    for (const Vec3 place : places) radius = std::max(radius, length(place - middle));
    const Nearby nearby = near(middle, metric.up(block.width / 2, block.height / 2), kRadius * radius);
    for (Index r = 0; r < block.height; ++r) {
      for (Index c = 0; c < block.width; ++c) {
        std::array<double, kNoises> own{};
        for (int k = 0; k < kNoises; ++k) own[k] = values[k].view()(c, r);
        const Index i = (block.row + r) * grid_.columns + block.column + c;
        columns[i] = column_at(place_of(c, r), metric.up(c, r), own, nearby, i);
      }
    }
  }

 private:
  struct Nearby {
    std::vector<Border> borders;
    std::vector<Border> sutures;
    std::vector<Volcano> volcanoes;
    std::vector<std::pair<Border, bool>> strikes;  // And whether each is a suture.
  };

  std::function<bool(Vec3)> sketched_land() const {
    if (!keys_.sketch) return {};
    return [this](Vec3 place) {
      const Vec2 degrees = degrees_of(place);
      return sketch_(Index(grid_.column_at(degrees.x)), Index(grid_.row_at(degrees.y))) > 0;
    };
  }

  // All that may change a block. Borders lie on the warped sphere, and volcanoes on the true one.
  Nearby near(Vec3 warped, Vec3 up, double radius) const {
    constexpr double kBlockRadius = 500;
    const auto within = [&](const Border& border, double reach) {
      const Border::Offset at = border.offset_of(warped);
      return std::abs(at.across) < reach + radius &&
             at.past < (border.kind == Border::Kind::ridge ? reach : 450) + 3 * radius;
    };
    Nearby found;
    std::ranges::copy_if(now_.borders, std::back_inserter(found.borders),
                         [&](const Border& border) { return within(border, Landforms::reach_of(border)); });
    std::ranges::copy_if(long_ago_.borders, std::back_inserter(found.sutures),
                         [&](const Border& border) { return within(border, 900); });
    std::ranges::copy_if(now_.volcanoes, std::back_inserter(found.volcanoes), [&](const Volcano& volcano) {
      return kRadius * length(volcano.place - up) < kBlockRadius + 3 * volcano.radius;
    });
    for (const Tectonics* era : {&now_, &long_ago_}) {
      for (const Border& border : era->borders) {
        const Border::Offset at = border.offset_of(warped);
        const bool is_near = std::abs(at.across) < Strike::kReach + radius && at.past < Strike::kReach + 3 * radius;
        if (is_near && border.kind != Border::Kind::ridge) found.strikes.emplace_back(border, era == &long_ago_);
      }
    }
    return found;
  }

  Column column_at(Vec3 place, Vec3 up, const std::array<double, kNoises>& noise, const Nearby& nearby, Index i) const {
    const Whims whims{noise[widths], noise[heights], noise[blocks], noise[knots]};
    Landforms forms;
    for (const Border& border : nearby.borders) forms.add(border, place, whims);
    for (const Border& border : nearby.sutures) forms.add_suture(border, place, whims);
    Strike strike;
    for (const auto& [border, is_suture] : nearby.strikes) strike.add(border, place, is_suture);
    // The cores of great ranges are solid.
    const double folded = strike.clarity() * (1 - 0.55 * smoothstep((forms.rugged - 1200) / 1800));
    double volcanic = 0;
    for (const Volcano& volcano : nearby.volcanoes) {
      const double away = kRadius * length(volcano.place - up) / volcano.radius * (1 + 0.3 * whims.knots);
      volcanic = std::max(volcanic, volcano.height * (0.88 * maths::square(bump(away)) + 0.12 * bump(away / 2)));
    }
    double buoyancy = 0;
    if (keys_.sketch) {
      const double inland = sketch_.samples()[i] / 1100;
      buoyancy = inland / (1 + 0.4 * std::abs(inland)) + 0.12 * noise[tables] + 0.06 * whims.blocks;
    } else {
      buoyancy = 0.42 * now_.buoyancy_at(place) + 1.15 * noise[continents] + 0.05 * whims.blocks + forms.crust;
    }
    const double tableland = smoothstep((noise[tables] - 0.12) / 0.14) * (520 + 420 * noise[widths]);
    const double plateau =
        (1700 + 1500 * whims.blocks) * smoothstep((noise[tables] - 0.3) / 0.3);  // Of flood basalt, under the sea.
    const double islands = keys_.land ? std::min(*keys_.land / 0.02, 1.0) : 1;
    const double raised = std::max(forms.arcs, 0.0) + volcanic;
    const double floor = 620 * noise[swells] + (230 + 500 / (1 + forms.age / 20)) * whims.blocks + plateau -
                         forms.ocean_depth() + forms.arcs + volcanic;
    // Islands grow ever more slowly above the sea.
    const double emerged = floor > 0 ? floor / (1 + floor / 3000) : floor;
    const double floor_rugged = 260 + 500 / (1 + forms.age / 15) + 0.17 * raised;
    return {.buoyancy = float(buoyancy),
            .shelf = float((0.03 + 0.14 * smoothstep(0.35 - whims.width)) / (1 + forms.ranges / 400)),
            .swell = float(620 * noise[swells] + tableland + (90 + 0.75 * tableland) * whims.blocks),
            .hills = float(45 + 420 * smoothstep(0.3 + noise[heights] + 0.8 * noise[swells])),
            .ranges = float(keys_.mountains * (forms.ranges - forms.trough + 0.15 * volcanic)),
            .rugged = float(keys_.mountains * std::min(forms.rugged + 0.1 * volcanic, 3500.0)),
            .floor = float(maths::lerp(std::min(emerged, -200 - floor_rugged), emerged, islands)),
            .floor_rugged = float(floor_rugged),
            .across = float(strike.at().x + 90 * whims.height + 35 * whims.blocks),
            .along = float(strike.at().y),
            .folded = float(folded)};
  }

  const CrustKeys& keys_;
  Grid grid_;
  std::vector<noise::Fractal> noises_;
  Raster sketch_;
  Tectonics now_;
  Tectonics long_ago_;
};

// The buoyancy of the coast that leaves this share of the planet dry.
float shore_for(double land, const Grid& grid, std::span<const Column> columns) {
  constexpr Index kStride = 5;
  constexpr float kBeyondAll = 16;
  if (land == 0) return kBeyondAll;
  const auto dry_share = [&](float shore) {
    double dry = 0;
    double all = 0;
    for (Index r = kStride / 2; r < grid.rows; r += kStride) {
      const double width = maths::direction_degrees(grid.y(r)).x;
      for (Index c = 0; c < grid.columns - 1; c += kStride) {
        if (columns[r * grid.columns + c].at_shore(shore).height > 0) dry += width;
        all += width;
      }
    }
    return dry / all;
  };
  float low = -4;
  float high = 4;
  for (int round = 0; round < 12; ++round) {
    const float middle = (low + high) / 2;
    (dry_share(middle) >= std::min(land, 1 - 1e-9) ? low : high) = middle;
  }
  return low;
}

// Halves both maps. Each sample takes the extreme of itself and its neighbours.
void halve(Raster& low, Raster& high) {
  const Index turn = low.width() - 1;
  Raster lows(turn / 2 + 1, (low.height() - 1) / 2 + 1, HUGE_VALF);
  Raster highs(lows.window(), -HUGE_VALF);
  parallel_for(lows.height(), [&](Index r) {
    for (Index y = std::max<Index>(r * 2 - 1, 0); y <= std::min(r * 2 + 1, low.height() - 1); ++y) {
      for (Index c = 0; c < lows.width(); ++c) {
        for (const Index x : {c == 0 ? turn - 1 : c * 2 - 1, c * 2, c * 2 == turn ? 1 : c * 2 + 1}) {
          lows(c, r) = std::min(lows(c, r), low(x, y));
          highs(c, r) = std::max(highs(c, r), high(x, y));
        }
      }
    }
  });
  low = std::move(lows);
  high = std::move(highs);
}

std::vector<Raster> spreads_of(const Raster& height) {
  std::vector<Raster> spreads;
  Raster low = height;
  Raster high = height;
  while (low.height() > 3) {
    halve(low, high);
    Raster& spread = spreads.emplace_back(high);
    std::ranges::transform(high.samples(), low.samples(), spread.samples().begin(), std::minus());
  }
  return spreads;
}

}  // namespace

std::size_t Crust::bytes() const { return height.samples().size_bytes() * 16 / 3; }

Crust make_crust(const CrustKeys& keys, const Progress& progress) {
  const Grid grid = Grid::of_planet(kSphere, kColumns);
  const Surveyor surveyor(keys, grid, progress);
  std::vector<Column> columns(grid.whole().samples());
  const Index bands = ceil_div(grid.rows, kBlock);
  std::atomic<Index> done = 0;
  parallel_for(bands, [&](Index band) {
    for (Index c = 0; c < grid.columns - 1; c += kBlock) {
      surveyor.survey(overlap(grid.whole(), {c, band * kBlock, kBlock, kBlock}), columns);
    }
    progress.report("moving plates", double(++done) / double(bands));
  });
  const float shore = keys.land ? shore_for(*keys.land, grid, columns) : 0;
  const Raster blank(grid.whole());
  Crust crust{blank, blank, blank, blank, blank};
  parallel_for(grid.rows, [&](Index r) {
    const bool is_pole = r == 0 || r == grid.rows - 1;
    for (Index c = 0; c < grid.columns; ++c) {
      const Column& column = columns[r * grid.columns + (is_pole ? 0 : c % (grid.columns - 1))];
      const Column::Ground ground = column.at_shore(shore);
      crust.height(c, r) = ground.height;
      crust.rugged(c, r) = ground.rugged;
      crust.across(c, r) = column.across;
      crust.along(c, r) = column.along;
      crust.folded(c, r) = ground.folded;
    }
  });
  crust.spreads = spreads_of(crust.height);
  return crust;
}

}  // namespace esker::ops::tectonics
