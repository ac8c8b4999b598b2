#include "engine/scatters.h"

#include <fmt/format.h>

#include <numeric>

#include "core/in_order.h"
#include "engine/planet_reader.h"
#include "engine/probe.h"
#include "engine/reader.h"
#include "engine/road.h"
#include "engine/scatter/candidates.h"
#include "engine/scatter/chunks.h"
#include "engine/scatter/neighbours.h"
#include "engine/scatter/obstacles.h"

namespace esker::scatter {
namespace {

Features carriageways_of(const Features& lines) {
  Features roads = lines;
  std::erase_if(roads.items, [&](const Feature& line) { return !is_carriageway(lines, line); });
  return roads;
}

Grid mask_grid_of(const World& world) {
  const Grid& grid = world.grid;
  if (grid.planet) return planet_lattice(*grid.planet, kPlanetSpacing / grid.planet->metres_a_degree());
  return Grid::with_spacing(grid.extent, Vec2{1, 1} * (world.cell * (1 + 1e-9)), grid.wrap);
}

// How far `later` keeps from each of `earlier`.
double clearance_of(const Keys& earlier, const Keys& later) {
  return earlier.clearance.value_or(std::min(earlier.least_distance(), later.least_distance()));
}

// The ground under a candidate.
struct Footing {
  double height = 0;
  Vec2 rise;  // For each metre east and north.
};

Footing footing_at(ConstView heights, const Facet& facet, const Grid& grid, Vec2 place) {
  Vec2 cell = grid.spacing();
  if (grid.planet) cell = Vec2{cell.x * maths::direction_degrees(place.y).x, cell.y} * grid.planet->metres_a_degree();
  const auto z = [&](std::size_t corner) {
    return double(sample_at(heights, facet[corner].column, facet[corner].row));
  };
  // The second corner is the south-eastern one if the triangle is the north-eastern half of its cell.
  const Vec2 rise = facet[1].column > facet[0].column ? Vec2{z(2) - z(0), z(2) - z(1)} : Vec2{z(2) - z(1), z(0) - z(1)};
  constexpr double kNarrowestCell = 0.01;  // Metres. Beside a pole, a difference is mere rounding.
  return {blend(heights, facet), {rise.x / std::max(cell.x, kNarrowestCell), rise.y / cell.y}};
}

Instance instance_of(const Candidate& candidate, const Footing& footing, const Keys& keys) {
  const auto share = [&](Draw which) { return draw(candidate.id, which); };
  const auto thousandths = [](double value) { return float(double(Index(value * 1000)) / 1000); };
  const auto turn = [&](double degrees) { return thousandths(degrees - 360 * std::floor(degrees / 360)); };
  double lean = keys.lean * std::sqrt(share(Draw::lean));
  double lean_yaw = 360 * share(Draw::lean_yaw);
  if (keys.align > 0 && std::isfinite(footing.rise.x + footing.rise.y)) {
    const Vec2 aside = maths::direction_degrees(lean_yaw) * maths::tan_degrees(lean) - footing.rise * keys.align;
    lean = maths::degrees(maths::atan2(length(aside), 1));
    lean_yaw = maths::degrees(maths::atan2(aside.y, aside.x));
  }
  // The count at each size falls with its square.
  const double scale = 1 / maths::lerp(1 / keys.size.low, 1 / keys.size.high, share(Draw::size));
  return {candidate.id,
          {candidate.place.x, candidate.place.y, footing.height},
          turn(maths::lerp(keys.yaw.low, keys.yaw.high, share(Draw::yaw))),
          float(scale),
          thousandths(lean),
          turn(lean_yaw)};
}

}  // namespace

struct Scatters::State {
  State(std::vector<Kind> all, const Land& land)
      : kinds(std::move(all)),
        world(land.world.grid),
        mask_grid(mask_grid_of(land.world)),
        ground_grid(world.planet && world.columns < mask_grid.columns ? mask_grid : world),
        heights(land.heights),
        water(land.water),
        sea(land.world.sea_level.value_or(-HUGE_VAL)),
        roads(world),
        buildings(world),
        key(mix_number(
            mix_grid(mix_grid(mix(heights.key(), land.seed, water ? water->key() : 0), mask_grid), ground_grid), sea)) {
    for (const Kind& kind : kinds) {
      const Hash seed = mix(mix_text(mix(0, land.seed), kind.keys.name), kind.keys.seed);
      const Layout layout{kind.keys.per_square_metre(), kind.keys.least_distance(), kind.keys.clumping,
                          kind.keys.clump.value_or(1)};
      candidates.push_back(layout.density > 0 ? std::make_unique<Candidates>(layout, world, seed) : nullptr);
      key = mix(key, kind.mask.key(), kind.keys.table.entries.size());
      for (const Entry& entry : kind.keys.table.entries) key = mix_text(mix_text(key, entry.key), to_text(entry.value));
    }
    // The key of the heights holds the roads.
    for (const auto& lines : land.roads) roads.add_roads(carriageways_of(*lines));
    for (const Polygon& footprint : land.buildings) {
      buildings.add_building(footprint);
      for (const Vec2 corner : footprint.corners) key = mix_number(mix_number(key, corner.x), corner.y);
    }
  }

  // Those that the request needs: up to the last that it wants.
  std::size_t needed(const Request& request) const {
    return request.kinds.empty() ? kinds.size() : std::ranges::max(request.kinds) + 1;
  }

  std::vector<Kind> kinds;
  Grid world;
  Grid mask_grid;
  Grid ground_grid;
  Surface heights;
  std::optional<Surface> water;
  double sea;
  Obstacles roads;
  Obstacles buildings;
  Hash key;
  std::vector<std::unique_ptr<const Candidates>> candidates;  // Null where the density is 0.
};

// One request's work.
class Scatters::Planting {
 public:
  Planting(const State& state, const Request& request, const Progress& progress)
      : state_(state),
        count_(state.needed(request)),
        wanted_(count_, request.kinds.empty()),
        halos_(count_),
        chunks_(request.area, chunk_side(), state.world),
        masks_(surfaces(), state.mask_grid, progress) {
    for (const std::size_t kind : request.kinds) wanted_[kind] = true;
    for (std::size_t later = count_; later-- > 0;) {
      for (std::size_t kind = 0; kind < later; ++kind) {
        halos_[kind] = std::max(halos_[kind], halos_[later] + clearance_of(keys(kind), keys(later)));
      }
    }
    const Grid ground = request.ground.value_or(state.ground_grid);
    if (!request.rough && ground != state.mask_grid) ground_.emplace(std::vector{state.heights}, ground, progress);
  }

  Index chunks() const { return chunks_.count(); }

  void plant(Index chunk, Batch& batch, const Progress& progress) const {
    std::vector<Seedling> all = passed_by_masks(chunks_.bounds(chunk), progress);
    keep_apart(all);
    std::erase_if(all, [&](const Seedling& one) { return !wanted_[one.kind] || chunks_.chunk_of(one.place) != chunk; });
    if (ground_) {
      const auto stand = [&](std::size_t i, const Facet& facet, std::span<const Raster> samples) {
        all[i].footing = footing_at(samples[0].view(), facet, ground_->grid(), all[i].place);
      };
      ground_->visit(places_of(all), stand, progress);
    }
    batch.assign(state_.kinds.size(), {});
    for (const Seedling& one : all) {
      if (std::isfinite(one.footing.height)) batch[one.kind].push_back(instance_of(one, one.footing, keys(one.kind)));
    }
  }

 private:
  enum Input : std::uint8_t { kHeights, kWater, kFirstMask };

  struct Seedling : Candidate {
    Footing footing;
    std::uint32_t kind = 0;
    bool alive = false;
  };

  const Keys& keys(std::size_t kind) const { return state_.kinds[kind].keys; }

  static std::vector<Vec2> places_of(const std::vector<Seedling>& all) {
    std::vector<Vec2> places(all.size());
    std::ranges::transform(all, places.begin(), &Seedling::place);
    return places;
  }

  // Wide enough to be worth the masks' halos, if memory allows.
  double chunk_side() const {
    constexpr double kFewest = 1 << 14;  // Instances.
    constexpr double kMost = 1 << 17;
    double density = 1e-18;
    for (std::size_t kind = 0; kind < count_; ++kind) density += keys(kind).per_square_metre();
    return std::clamp(256 * state_.mask_grid.ground_spacing(), std::sqrt(kFewest / density),
                      std::sqrt(kMost / density));
  }

  std::vector<Surface> surfaces() const {
    std::vector<Surface> all{state_.heights, state_.water.value_or(state_.heights)};
    for (std::size_t kind = 0; kind < count_; ++kind) all.push_back(state_.kinds[kind].mask);
    return all;
  }

  bool is_wet(const Facet& facet, std::span<const Raster> samples) const {
    return std::ranges::any_of(facet, [&](const Corner& corner) {
      return sample_at(samples[kHeights].view(), corner.column, corner.row) <= state_.sea ||
             (state_.water && sample_at(samples[kWater].view(), corner.column, corner.row) > 0);
    });
  }

  // In the order of their kinds.
  std::vector<Seedling> passed_by_masks(const Extent& area, const Progress& progress) const {
    struct Shunned {
      bool water;
      bool roads;
      bool buildings;
      double margin;  // Metres.
    };
    std::vector<Seedling> all;
    std::vector<Shunned> shunned;
    for (std::uint32_t kind = 0; kind < count_; ++kind) {
      const Keys& own = keys(kind);
      shunned.push_back({own.avoids("water"), own.avoids("roads"), own.avoids("buildings"),
                         std::min(own.least_distance(), Obstacles::kWidestMargin)});
      if (!state_.candidates[kind]) continue;
      const std::vector<Candidate> some = state_.candidates[kind]->in(grown(area, halos_[kind], state_.world));
      std::ranges::transform(some, std::back_inserter(all), [&](const Candidate& one) {
        return Seedling{one, {}, kind};
      });
    }
    const auto judge = [&](std::size_t i, const Facet& facet, std::span<const Raster> samples) {
      Seedling& one = all[i];
      const Shunned& shuns = shunned[one.kind];
      if (!(draw(one.id, Draw::mask) < blend(samples[kFirstMask + one.kind].view(), facet))) return;
      if (shuns.water && is_wet(facet, samples)) return;
      if (shuns.roads && state_.roads.near(one.position, shuns.margin)) return;
      if (shuns.buildings && state_.buildings.near(one.position, shuns.margin)) return;
      one.footing = footing_at(samples[kHeights].view(), facet, state_.mask_grid, one.place);
      one.alive = std::isfinite(one.footing.height);
    };
    masks_.visit(places_of(all), judge, progress);
    std::erase_if(all, [](const Seedling& one) { return !one.alive; });
    return all;
  }

  void keep_apart(std::vector<Seedling>& all) const {
    auto later = all.begin();
    for (std::size_t kind = 0; kind + 1 < count_; ++kind) {
      std::vector<Vec3> standing;
      for (; later != all.end() && later->kind == kind; ++later) {
        if (later->alive) standing.push_back(later->position);
      }
      std::vector<double> clearances(count_);
      for (std::size_t other = kind + 1; other < count_; ++other)
        clearances[other] = clearance_of(keys(kind), keys(other));
      if (standing.empty() || std::ranges::max(clearances) == 0) continue;
      const Neighbours neighbours(std::move(standing), std::ranges::max(clearances));
      for (Seedling& one : std::span(later, all.end())) {
        one.alive = one.alive && !neighbours.any_within(one.position, clearances[one.kind], [](auto) { return true; });
      }
    }
    std::erase_if(all, [](const Seedling& one) { return !one.alive; });
  }

  const State& state_;
  std::size_t count_;  // Of the kinds that are needed.
  std::vector<bool> wanted_;
  std::vector<double> halos_;  // Metres round a chunk in which each kind must be known.
  Chunks chunks_;
  Probe masks_;
  std::optional<Probe> ground_;
};

Scatters::Scatters(std::vector<Kind> kinds, const Land& land)
    : state_(std::make_shared<const State>(std::move(kinds), land)) {}

const std::vector<Kind>& Scatters::kinds() const { return state_->kinds; }

Hash Scatters::key() const { return state_->key; }

void Scatters::check(const Request& request) const {
  const Grid& world = state_->world;
  const std::span kinds = std::span(state_->kinds).first(state_->needed(request));
  if (kinds.empty()) return;
  const auto density = [](const Kind& kind) { return kind.keys.per_square_metre(); };
  double count = 0;
  for (const Kind& kind : kinds) count += density(kind) * square_metres(request.area, world);
  if (count > kMostCandidates) {
    const Keys& densest = std::ranges::max_element(kinds, {}, density)->keys;
    throw InputError(
        densest.table.place_of("density"),
        fmt::format(R"(the "density" of "{}" gives up to {:.0f} instances here, and the limit is {:.0f})", densest.name,
                    count, kMostCandidates),
        {fmt::format("lower it, or ask for less ground with {}", world.planet ? "--bounds" : "--window"), "density"});
  }
  if (world.planet) return;
  const Vec2 far = request.area.origin + request.area.size;
  const auto nearest = [](double index) { return Index(std::round(index)); };
  const Window corners =
      enclosing({nearest(world.column_at(request.area.origin.x)), nearest(world.row_at(far.y)), 1, 1},
                {nearest(world.column_at(far.x)), nearest(world.row_at(request.area.origin.y)), 1, 1});
  state_->heights.check_window(world, corners);
  for (const Kind& kind : kinds) kind.mask.check_window(world, corners);
}

void Scatters::stream(const Request& request, const std::function<void(const Batch&)>& sink,
                      const Progress& progress) const {
  check(request);
  if (state_->kinds.empty()) return sink({});
  const Planting planting(*state_, request, progress);
  std::vector<Batch> slots;
  const auto make = [&](Index chunk, Batch& batch) {
    const ReaderScope scope(progress);
    planting.plant(chunk, batch, ReaderScope::nested());
  };
  const auto take = [&](Index chunk, const Batch& batch) {
    sink(batch);
    progress.report("scattering", double(chunk + 1) / double(planting.chunks()));
  };
  parallel_in_order(planting.chunks(), slots, make, take);
}

}  // namespace esker::scatter
