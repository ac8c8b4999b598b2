#include "engine/charts.h"

#include <array>

#include "core/interpolant.h"
#include "core/scratch.h"
#include "engine/atlas.h"
#include "engine/error_bound.h"
#include "engine/planet_reader.h"

namespace esker {
namespace {

// A chart's middle is its sample (0, 0).
struct Charting {
  Step flat;
  Hash key = 0;
  Grid lattice;        // What is read of the planet.
  double spacing = 1;  // Metres between a chart's samples.
  bool keeps_detail = false;
  std::shared_ptr<PatchCache> cache;
  Atlas atlas;
  Index halo = 0;
  Index span = 1;  // About how many cells of a chart are used, each way.
};

// On a fine grid, charts are small enough to keep north up.
void lay_out(Charting& charting, const Grid& chart) {
  constexpr Index kCellsAStep = 4096;
  constexpr Index kNarrowestOverlap = 64;  // Cells.
  const Window reads = charting.flat.needs[0].window({0, 0, 1, 1});
  charting.halo = std::max(reads.width, reads.height) / 2;
  const Index pole_to_pole = ceil_div(chart.columns - 1, 2);
  Atlas& atlas = charting.atlas;
  atlas.steps = std::max(atlas.steps, pole_to_pole / kCellsAStep);
  const double step = double(pole_to_pole) / double(atlas.steps);
  atlas.overlap = std::min(atlas.overlap, double(std::max(charting.halo, kNarrowestOverlap)) / step);
  charting.span = Index(1.05 * step * (1 + atlas.overlap)) + 2;
}

// A chart's results are made and kept in square patches, whose size changes no bits. Large ones are worth their halos.
// A small block takes small ones, or each such layer of a stack would widen what is read by a large patch.
struct Patching {
  Patching(const Charting& charting, const Window& block) {
    constexpr Index kLargeBlock = 48;  // Rows.
    const Index wanted = block.height >= kLargeBlock ? std::clamp<Index>(3 * charting.halo, 96, 512)
                                                     : std::clamp<Index>(2 * charting.halo, 24, 256);
    const Index count = ceil_div(charting.span, wanted);
    cells = ceil_div(charting.span, count);
    first = -cells * count / 2;
  }

  Window holding(Index column, Index row) const {
    return {column - floor_mod(column - first, cells), row - floor_mod(row - first, cells), cells, cells};
  }
  Index side() const { return cells + Interpolant::kApron; }

  Index cells;  // Along a patch.
  Index first;  // The first column and row of one of them.
};

// The planes of a patch that keeps detail, one below another.
enum Plane : Index { kChange, kGround, kLost, kPlanes };

// Detail is lost in proportion to the op's change, as measured against the ground's own roughness. For a blur, that is
// about what it takes from the shortest waves. `before` and `after` have a sample to spare round `window`.
Raster change_and_loss(ConstView before, ConstView after, const Window& window) {
  constexpr float kLossByChange = 3;
  const Window wider = window.grown({1, 1});
  const Scratch changes(wider);
  const Scratch bends(wider);
  error_bounds::each_sample(changes.view(), [from = before.crop(wider), to = after.crop(wider)](Index c, Index r) {
    return std::isnan(to(c, r) - from(c, r)) ? 0 : to(c, r) - from(c, r);
  });
  error_bounds::each_sample(bends.view(),
                            [z = before.crop(wider)](Index c, Index r) { return error_bounds::bend(z, c, r); });
  const auto round = [&](const Scratch& values, Index c, Index r) {
    float sum = 0;
    for (Index i = 0; i < 9; ++i) sum += std::abs(values.view()(c + i % 3, r + i / 3));
    return sum;
  };
  Raster planes(window.width, kPlanes * window.height);
  for (Index r = 0; r < window.height; ++r) {
    for (Index c = 0; c < window.width; ++c) {
      const float change = kLossByChange * round(changes, c, r);
      planes(c, kChange * window.height + r) = changes.view()(c + 1, r + 1);
      planes(c, kGround * window.height + r) = before.crop(window)(c, r);
      planes(c, kLost * window.height + r) = change == 0 ? 0 : change / std::max(change, round(bends, c, r));
    }
  }
  return planes;
}

// Makes one block.
class Charts {
 public:
  Charts(const Charting& charting, const Window& block)
      : charting_(charting), patching_(charting, block), patches_(*charting.cache) {
    for (const Need& need : charting.flat.needs) readers_.emplace_back(*need.node, charting.lattice, *charting.cache);
  }

  void fill(const Grid& grid, ConstView ground, View out) {
    const Atlas& atlas = charting_.atlas;
    const Metric metric(grid, out.window);
    for (Index r = 0; r < out.height(); ++r) {
      const double rings = atlas.ring_at(metric.place(0, r).y);
      const std::array counts{atlas.charts_in(Index(rings)), atlas.charts_in(Index(rings) + 1)};
      for (Index c = 0; c < out.width(); ++c) {
        const Vec3 up = metric.up(c, r);
        const double longitude = metric.place(c, r).x;
        const float height = charting_.keeps_detail ? ground(c, r) : 0;
        out(c, r) = atlas.blend(rings, [&](Index ring) {
          const Index count = counts[ring - Index(rings)];
          const auto on = [&](Index number) { return value(open(ring, number, count), up, height); };
          return count == 1 ? on(0) : atlas.blend(Atlas::number_at(longitude, count), on);
        });
      }
    }
  }

 private:
  // A chart that is in use, and its latest patch.
  struct Page {
    Index ring = -1;
    Index number = -1;
    Hash key = 0;
    Chart chart;
    Window cells;
    PatchCache::Pointer patch;
  };

  // The four charts that meet at a place each have a page of their own.
  Page& open(Index ring, Index number, Index count) {
    Page& page = pages_[ring % 2 * 2 + number % 2];
    if (page.ring != ring || page.number != number) {
      page = {ring, number, mix(charting_.key, ring, number % count),
              charting_.atlas.chart(*charting_.lattice.planet, ring, number % count)};
    }
    return page;
  }

  float value(Page& page, Vec3 up, float ground) {
    const Vec2 place = page.chart.metres_at(up) * (1 / charting_.spacing);
    const Vec2 corner{std::floor(place.x), std::floor(-place.y)};
    const auto column = Index(corner.x);
    const auto row = Index(corner.y);
    if (!page.cells.contains({column, row, 1, 1})) {
      const Window cells = patching_.holding(column, row);
      page.patch =
          patches_.get(mix(page.key, cells.column, cells.row, cells.width), [&] { return make(page.chart, cells); });
      page.cells = cells;
    }
    const Index side = patching_.side();
    const float* first = &page.patch->view()(column - page.cells.column + Interpolant::kBefore,
                                             row - page.cells.row + Interpolant::kBefore);
    const Interpolant interpolant({place.x - corner.x, -place.y - corner.y});
    const auto plane = [&](Index number) { return interpolant(first + number * side * side, side); };
    if (!charting_.keeps_detail) return plane(0);
    const float lost = std::min(plane(kLost), 1.0F);
    const float removed = lost > 0 ? lost * (ground - plane(kGround)) : 0;
    return ground + (plane(kChange) - (std::isnan(removed) ? 0 : removed));
  }

  // Each stage takes a whole row, so that the processor can overlap the samples' long chains of arithmetic.
  void gather(PlanetReader& reader, const Chart& chart, View out) const {
    std::vector<Vec3> ups(out.width());
    std::vector<Vec2> places(out.width());
    for (Index r = 0; r < out.height(); ++r) {
      for (Index c = 0; c < out.width(); ++c) {
        ups[c] = chart.up_at(Vec2{double(out.window.column + c), -double(out.window.row + r)} * charting_.spacing);
      }
      std::ranges::transform(ups, places.begin(), degrees_of);
      std::ranges::transform(places, out.row(r), [&](Vec2 place) { return reader.at(place); });
    }
  }

  Raster make(const Chart& chart, const Window& cells) {
    const Window window{cells.column - Interpolant::kBefore, cells.row - Interpolant::kBefore, patching_.side(),
                        patching_.side()};
    const Scratch result(charting_.keeps_detail ? window.grown({1, 1}) : window);
    std::vector<Scratch> gathered;
    std::vector<ConstView> inputs;
    for (std::size_t i = 0; i < readers_.size(); ++i) {
      const Window needed = charting_.flat.needs[i].window(result.view().window);
      const View input = gathered.emplace_back(enclosing(needed, window.grown({2, 2}))).view();
      gather(readers_[i], chart, input);
      inputs.push_back(input.crop(needed));
    }
    charting_.flat.run(result.view(), inputs);
    if (charting_.keeps_detail) return change_and_loss(inputs[0], result.view(), window);
    Raster patch(window);
    copy(result.view(), patch.view());
    return patch;
  }

  const Charting& charting_;
  Patching patching_;
  Patches patches_;
  std::vector<PlanetReader> readers_;
  std::array<Page, 4> pages_;
};

}  // namespace

Grid chart_grid(const Grid& planet) {
  constexpr double kFewestCells = 64;
  const double equator = 360 * planet.planet.value_or(Ellipsoid{}).metres_a_degree();
  const Index samples = Index(std::clamp(std::round(360 / planet.coarsest_spacing()), kFewestCells, 0x1p50)) + 1;
  return {{{}, {equator, equator}}, samples, samples};
}

Step charted_step(Step flat, Hash key, const Grid& chart, const Grid& grid, bool keeps_detail, BakeCache& bakes) {
  const auto charting =
      std::make_shared<Charting>(Charting{.flat = std::move(flat),
                                          .key = mix(mix_grid(key, chart), keeps_detail),
                                          .lattice = planet_lattice(*grid.planet, 360 / double(chart.columns - 1)),
                                          .spacing = chart.spacing().x,
                                          .keeps_detail = keeps_detail,
                                          .cache = patch_cache_of(bakes)});
  lay_out(*charting, chart);
  Step step;
  if (keeps_detail) step.needs.push_back({charting->flat.needs[0].node, grid});
  // These take no samples. They have the plan make the bakes that the readers will need, before any block.
  for (const Need& need : charting->flat.needs) {
    step.needs.push_back({need.node, charting->lattice, [](const Window&) { return Window{}; }});
  }
  step.run = [charting, grid](View out, std::span<const ConstView> inputs) {
    Charts(*charting, out.window).fill(grid, inputs[0], out);
  };
  return step;
}

}  // namespace esker
