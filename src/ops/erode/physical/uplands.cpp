#include "ops/erode/physical/uplands.h"

#include "ops/erode/physical/regional.h"
#include "ops/erode/physical/sculpt.h"

namespace esker::erosion::physical {
namespace {

CellRows rows_of(const Mesh& mesh) {
  return mesh.solve([](const auto& topology) { return topology.rows(); });
}

Plane stream_power_on(const Basin& basin, const FlowGraph& graph) {
  return basin.mesh.filtered(roots_of(basin.shape, graph.area, basin.outlets), 1, shared_with_banks);
}

// The steepness at which the law would give the land's own slopes. `root` is what stream_power_on gives.
Plane steepness_shown(const Mesh& mesh, const Plane& heights, const Plane& root, const Plane& hardness, float cell) {
  constexpr int kBlurs = 6;
  const Shape shape = heights.shape();
  const Plane rise = mesh.blurred(mesh.steepness_of(heights), kBlurs);
  Plane steepness(shape, 0.05F);
  for (int round = 0; round < 4; ++round) {
    const Plane lawful = mesh.blurred(
        per_cell(shape, [k = steepness.data(), root = root.data(), hard = hardness.data(),
                         cell](Index i) { return cell * hard[i] * resting_slope(k[i], acting_area(root[i], cell)); }),
        kBlurs);
    shape.each_cell([k = steepness.data(), real = rise.data(), lawful = lawful.data()](Index i) {
      k[i] = between(k[i] * real[i] / lawful[i], kLeastSteepness, 2);
    });
  }
  return steepness;
}

class Carver {
 public:
  Carver(const Country& country, const Basin& basin)
      : country_(country),
        basin_(basin),
        mesh_(basin.mesh),
        shape_(basin.shape),
        cell_(country.lattice.cell(0)),
        goal_(goal_of(country, basin)),
        drop_(least_drop(goal_.mean, cell_)),
        height_(shape_),
        steepness_(shape_),
        hardness_(shape_),
        bed_(shape_),
        graph_(rows_of(mesh_)) {
    const Plane grain = mesh_.grain(Purpose::bumps, 1);
    const float unit = 1 / relief_of_steepness(cell_);
    for (Cell i = 0; i < shape_.cells(); ++i) {
      const float incision = goal_.incision[i];
      height_[i] = goal_.mean[i] + (basin.is_fixed(i) ? 0 : 0.1F * incision * grain[i]);
      steepness_[i] = between(0.3F * unit * incision, kLeastSteepness, kMostSteepness);
      hardness_[i] = basin.conditions.hardness[i] * rough_exp2(0.35F * grain[i]);
      bed_[i] = goal_.mean[i] - incision;
    }
  }

  // One implicit step of stream power, within the limits of each river.
  void step(int number) {
    route_water(number);
    const Cells<Limits> limits = river_limits();
    lower_edges(limits);
    const Cells<Step> steps = steps_toward_rest();
    graph_.upstream([&, z = height_.data()](Cell i) {
      if (basin_.is_fixed(i)) return;
      const Step step = steps[i];
      const float below = graph_.below(z, i);
      const float resting = between(lesser(below + step.rise, step.ceiling), limits[i].bed, below + step.most);
      const float least = below + drop_ + 0.2F * step.rise;
      const float pulled = between(mixed(z[i], resting, step.pull), least, below + 1.2F * step.most);
      z[i] = greater(lesser(pulled, limits[i].highest), z[graph_.receiver[i]] + drop_);
    });
  }

  // Steepens land that stands lower than it should, and holds its rivers higher; and the reverse.
  void feed_back() {
    constexpr float kGain = 0.15F;
    constexpr float kBedGain = 0.05F;
    constexpr float kLeastIncision = 0.55F;  // Of the goal's.
    constexpr float kRegion = 2500;          // Metres, over which uplift changes little.
    const Plane deficit =
        mesh_.blurred(per_cell(shape_, [outlet = basin_.outlets.data(), mean = goal_.mean.data(), z = height_.data()](
                                           Index i) { return pick(outlet[i] != 0, 0.0F, mean[i] - z[i]); }),
                      12);
    Plane old = mesh_.blurred(steepness_);
    if (const float radius = kRegion / cell_; radius >= 1) {
      const Plane usual = mesh_.smoothed(old, lesser(radius, 100));
      shape_.each_cell([old = old.data(), usual = usual.data()](Index i) { old[i] = mixed(old[i], usual[i], 0.4F); });
    }
    shape_.each_cell([steepness = steepness_.data(), bed = bed_.data(), old = old.data(), deficit = deficit.data(),
                      mean = goal_.mean.data(), incision = goal_.incision.data(),
                      unit = 1 / relief_of_steepness(cell_)](Index i) {
      const float deep = unit * incision[i];  // The steepness whose ridges would be as high as the incision is deep.
      const float change = between(kGain * unit * deficit[i], -0.2F * old[i], 0.25F * old[i] + 1e-4F * deep);
      const float most = lesser(between(0.95F * old[i], 0.75F * deep, 3 * deep), kMostSteepness);
      steepness[i] = greater(between(old[i] + change, 0.1F * deep, most), kLeastSteepness);
      bed[i] = between(bed[i] + kBedGain * deficit[i], mean[i] - incision[i], mean[i] - kLeastIncision * incision[i]);
    });
  }

  // Ground that its rivers hold up is nearly as steep as it looks, whatever the feedback has said.
  Valleys result() && {
    const Plane root = stream_power_on(basin_, graph_);
    const Plane shown = steepness_shown(mesh_, height_, root, basin_.conditions.hardness, cell_);
    shape_.each_cell([k = steepness_.data(), shown = shown.data()](Index i) { k[i] = greater(k[i], 0.7F * shown[i]); });
    if (country_.extends) {
      const Plane surveyed = carried_out(basin_, shown);
      for (Cell i = 0; i < shape_.cells(); ++i)
        steepness_[i] = greater(mixed(steepness_[i], surveyed[i], basin_.conditions.likeness[i]), kLeastSteepness);
    }
    // A planet's cells are far wider than its summits, which a ceiling would only blunt.
    if (country_.lattice.is_planet) goal_.ceiling = Plane(shape_, Basin::kWall);
    return {std::move(height_), std::move(steepness_), std::move(goal_.ceiling)};
  }

 private:
  static constexpr float kMostSteepness = 1.2F;

  struct Limits {
    float bed;      // Rivers cut no deeper,
    float highest;  // and lie no higher, or they would bury what is upstream.
  };
  // Heights are over the point that the cell drains to, but for the ceiling.
  struct Step {
    float pull;
    float rise;
    float most;
    float ceiling;
  };

  // So that a survey's rivers first cross its feather. They would otherwise gather along its edge, in a straight moat.
  void tilt_from_survey(Plane& surface) const {
    const Plane near = mesh_.blurred(basin_.conditions.kept, 12);
    const Plane grain = mesh_.broad_grain(Purpose::sites, 4);
    for (Cell i = 0; i < shape_.cells(); ++i) {
      const float feather = basin_.conditions.likeness[i];
      const float uneven = 1 + 0.25F * grain[i] * (1 - feather * feather);
      if (basin_.outlets[i] == 0) surface[i] += country_.relief * (std::sqrt(near[i]) + std::sqrt(feather) * uneven);
    }
  }

  void route_water(int number) {
    Plane surface = basin_.walled(height_);
    // At first no water may cross kept ground, so that what leaves it cuts a way out through the rest.
    for (Cell i = 0; number == 0 && i < shape_.cells(); ++i) {
      if (basin_.is_kept(i) && basin_.outlets[i] == 0) surface[i] += 4 * country_.relief;
    }
    if (number == 0 && country_.extends) tilt_from_survey(surface);
    const Plane draws = mesh_.draws(Purpose::routing, number);
    mesh_.solve([&](const auto& topology) {
      // A step leaves no hollow but on kept ground.
      if (number == 0 || !basin_.conditions.kept.empty()) fill_hollows(topology, surface, basin_.outlets, 8 * drop_);
      route(topology, surface, basin_.outlets, {}, {.draws = draws.data()}, graph_);
    });
  }

  Cells<Step> steps_toward_rest() const {
    constexpr float kRate = 0.25F;
    constexpr float kSteepestRivers = 1;  // The steepness with which a river may climb to its bed.
    const Plane root = stream_power_on(basin_, graph_);
    Cells<Step> steps(shape_.cells());
    shape_.each_cell([step = steps.data(), root = root.data(), run = graph_.distance.data(),
                      steepness = steepness_.data(), given = basin_.conditions.hardness.data(),
                      hardness = hardness_.data(), guide = basin_.guide.data(), ceiling = goal_.ceiling.data(),
                      softness = country_.summit_softness() / 2, incision = goal_.incision.data(), cell = cell_,
                      talus = country_.talus](Index i) {
      const float area = acting_area(root[i], cell);
      const float steepest = kRestingShare * talus * given[i];
      step[i].pull = kRate * root[i] / (run[i] + kRate * root[i]);
      step[i].rise = run[i] * cell * lesser(hardness[i] * resting_slope(steepness[i], area), steepest);
      step[i].most = greater(run[i] * cell * lesser(river_slope(kSteepestRivers, area), steepest), step[i].rise);
      step[i].ceiling = lesser(guide[i] + incision[i] / 2, ceiling[i] - softness);
    });
    return steps;
  }

  // A river that drains a hollow cuts through its rim, until the hollow need be buried only a little, or the gorge is
  // as deep as it may be. One that leaves kept ground cuts as deep as it must.
  Cells<Limits> river_limits() const {
    constexpr float kKeptStream = 4;  // Cells. No kept ground that drains so many is dammed.
    const float buried = 0.04F * country_.sediment * country_.hollow_relief();
    const float drowned = 0.2F * country_.hollow_relief();
    const float gorge = 0.33F * country_.hollow_relief();
    Cells<Limits> limits(shape_.cells());
    for (Cell i = 0; i < shape_.cells(); ++i) {
      const float mean = goal_.mean[i];
      limits[i] = basin_.outlets[i] != 0 ? Limits{mean, mean} : Limits{bed_[i] + buried, mean + drowned};
      if (!basin_.conditions.trunks.empty() && basin_.conditions.trunks[i] > 0.9F) limits[i].highest = mean;
    }
    Plane exit(shape_, Basin::kWall);  // Where the water last left kept ground.
    graph_.order.downstream([&, drop = 2 * drop_](Cell i) {
      if (basin_.is_kept(i)) {
        exit[i] = graph_.area[i] >= kKeptStream ? goal_.mean[i] : Basin::kWall;
        limits[i] = {Basin::kWall, Basin::kWall};
      }
      const Cell next = graph_.receiver[i];
      limits[next] = {lesser(limits[next].bed, limits[i].bed), lesser(limits[next].highest, limits[i].highest - drop)};
      exit[next] = lesser(exit[next], exit[i] - drop);
    });
    shape_.each_cell([limit = limits.data(), bed = bed_.data(), exit = exit.data(), gorge](Index i) {
      limit[i].highest = lesser(greater(limit[i].highest, bed[i] - gorge), exit[i]);
      limit[i].bed = lesser(between(limit[i].bed, bed[i] - gorge, bed[i]), exit[i]);
    });
    return limits;
  }

  // The land goes on past the world's edge, so a river leaves as deep as it runs elsewhere.
  void lower_edges(const Cells<Limits>& limits) {
    if (!country_.lattice.has_edge()) return;
    for (Cell y = 0; y < shape_.height; ++y) {
      const Cell step = y == 0 || y == shape_.height - 1 ? 1 : shape_.width - 1;
      for (Cell x = 0; x < shape_.width; x += step) {
        const Cell i = y * shape_.width + x;
        if (basin_.guide[i] <= basin_.still[i]) continue;
        const float bed = greater(lesser(limits[i].bed, limits[i].highest), basin_.still[i] + drop_);
        height_[i] = lesser(height_[i], mixed(goal_.mean[i], bed, ramp(rough_log2(graph_.area[i]), 2, 9)));
      }
    }
  }

  const Country& country_;
  const Basin& basin_;
  const Mesh& mesh_;
  Shape shape_;
  float cell_;
  Goal goal_;
  float drop_;
  Plane height_;
  Plane steepness_;
  Plane hardness_;  // With the rock's own grain, which bends the rivers.
  Plane bed_;       // Of the largest river that could pass, but for one that drains a hollow.
  FlowGraph graph_;
};

}  // namespace

Valleys cut_valleys(const Country& country, const Basin& basin, const Progress& progress) {
  constexpr int kSteps = 26;
  Carver carver(country, basin);
  for (int step = 0; step < kSteps; ++step) {
    progress.report("eroding", double(step) / kSteps);
    carver.step(step);
    if (step >= 2 && step < kSteps - 2) carver.feed_back();
  }
  return std::move(carver).result();
}

Valleys survey_valleys(const Country& country, const Basin& basin) {
  const Shape shape = basin.shape;
  const float cell = country.lattice.cell(0);
  Plane surface = basin.walled(basin.guide);
  FlowGraph graph(rows_of(basin.mesh));
  basin.mesh.solve([&](const auto& topology) {
    fill_hollows(topology, surface, basin.outlets, least_drop(basin.guide, cell));
    route(topology, surface, basin.outlets, {}, {}, graph);
  });
  for (Cell i = 0; i < shape.cells(); ++i) {
    if (basin.outside[i] != 0) surface[i] = greater(basin.guide[i], basin.still[i]);
  }
  const Plane root = stream_power_on(basin, graph);
  return {per_cell(shape, [&](Index i) { return basin.guide[i]; }),
          steepness_shown(basin.mesh, surface, root, basin.conditions.hardness, cell), Plane(shape, Basin::kWall)};
}

}  // namespace esker::erosion::physical
