#include "ops/erode/physical/uplands.h"

#include "hydrology/flat_solvers.h"
#include "ops/erode/physical/sculpt.h"
#include "ops/erode/physical/tune.h"

namespace esker::erosion::physical {
namespace {

constexpr float kWall = 1e9F;

// A running mean along rows, written turned on its side.
Plane boxed_and_turned(const Plane& plane, Cell half) {
  const auto [width, height, wrap] = plane.shape();
  Plane turned(Shape{height, width, wrap});
  const auto at = [width = width, wrap = wrap](Cell x) {
    return wrap ? Cell(floor_mod(x, width)) : std::clamp(x, 0, width - 1);
  };
  for (Cell y = 0; y < height; ++y) {
    const float* row = plane.data() + Index(y) * width;
    double sum = 0;
    for (Cell x = -half; x < half; ++x) sum += row[at(x)];
    for (Cell x = 0; x < width; ++x) {
      sum += row[at(x + half)];
      turned[Index(x) * height + y] = float(sum / (2 * half + 1));
      sum -= row[at(x - half)];
    }
  }
  return turned;
}

// How far below the guide a large river may lie. It is deep where the land stands above its surroundings, and shallow
// in lowlands and on level plateaus.
Plane incision_of(const Country& country, const Basin& basin, const Plane& ground) {
  const Shape shape = basin.shape;
  const float radius = between(float(country.wavelength) / country.lattice.cell(0) / T("radius", 3), 4, 200);
  const auto lowest = float(range_of(ground).low);
  const Plane lifted = per_cell(shape, [z = ground.data(), lowest](Index i) { return z[i] - lowest; });
  const Plane mean = smoothed(lifted, radius);
  const Plane squares = smoothed(per_cell(shape, [z = lifted.data()](Index i) { return z[i] * z[i]; }), radius);
  const Plane rise = smoothed(steepness_of(ground), radius / 6);
  const Plane spared = basin.conditions.spared.empty()
                           ? Plane(shape, 0)
                           : smoothed(plane_of(view_of(basin.conditions.spared, basin.window), shape), 2);
  return per_cell(
      shape, [&, radius, A = mixed(T("deep0", 1.0F), T("deep", 0.6F), ramp(rough_log2(country.lattice.cell(0)), 8, 12)),
              P = T("convex", 2), L = T("low", 0.28F)](Index i) {
        const float deviation = std::sqrt(positive(squares[i] - mean[i] * mean[i])) + 1e-9F;
        const float standing = between(0.5F + (lifted[i] - mean[i]) / (3 * deviation), 1e-3F, 1.1F);
        const float sloping = lesser(rise[i] * radius / deviation, 1);
        const float usual = A * deviation * sloping * (L + power(standing, P)) + 0.004F * country.relief;
        const float given = power(basin.conditions.hardness[i], 0.5F) * power(basin.conditions.rain[i], 0.4F);
        const float depth = usual * country.strength * given * ramp(spared[i], 0.8F, 0);
        return lesser(lesser(depth, lifted[i] + 0.03F * country.relief), 0.7F * positive(ground[i] - basin.still[i]));
      });
}

// A little over the summits nearby, and hardly over a level plateau.
Plane ceiling_of(const Country& country, const Plane& ground) {
  const float cells = between(float(country.wavelength) / country.lattice.cell(0), 16, 128);
  Plane summits = dilated(ground);
  for (int pass = 1; pass < int(cells / 8); ++pass) summits = dilated(summits);
  const Plane rise = steepness_of(ground);
  return blurred(per_cell(ground.shape(), [&](Index i) {
    const float sloping = lesser(rise[i] * cells / (country.relief + 1e-9F), 1);
    return summits[i] + country.relief * mixed(0.05F, T("headroom", 0.16F), sloping);
  }));
}

// The steepness at which the law would give the land's own slopes. `root` is what stream_power_of gives.
Plane steepness_shown(const Plane& heights, const Plane& root, const Plane& hardness, float cell) {
  constexpr int kBlurs = 6;
  const Shape shape = heights.shape();
  const Plane rise = blurred(steepness_of(heights), kBlurs);
  Plane steepness(shape, 0.05F);
  for (int round = 0; round < 4; ++round) {
    const Plane lawful = blurred(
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
        shape_(basin.shape),
        cell_(country.lattice.cell(0)),
        ground_(per_cell(shape_, [&](Index i) { return greater(basin.guide[i], basin.still[i]); })),
        incision_(incision_of(country, basin, ground_)),
        drop_(least_drop(ground_, cell_)),
        graph_(shape_.rows()) {
    // Blocks of harder and softer rock, which part a long slope into ranges and turn its rivers.
    land_.ceiling = ceiling_of(country, ground_);
    Plane unevenness(shape_, 0);
    const float cells = float(country.wavelength) / cell_;
    float gain = T("blocks", 0.45F);
    for (auto half = Cell(between(cells / T("blocksize", 20), 1, 16)); half >= 1; half /= 2) {
      const Plane noise = broad_grain(country.lattice, basin.window, Purpose::bumps, half);
      shape_.each_cell([&, gain](Index i) { unevenness[i] += gain * noise[i]; });
      gain *= T("fall", 0.8F);
    }
    shape_.each_cell([&, B = T("bias", -0.15F), U = T("up", 0.4F)](Index i) {
      if (!basin_.is_fixed(i)) ground_[i] += incision_[i] * between(unevenness[i] - B, -1, U);
      incision_[i] = lesser(incision_[i], 0.8F * positive(ground_[i] - basin.still[i]));
    });
    bed_ = per_cell(shape_, [&](Index i) { return ground_[i] - incision_[i]; });
    const Plane grain = country.lattice.grain(0, basin.window, Purpose::bumps, 1);
    hardness_ = per_cell(shape_, [&, G = T("grain0", 0.35F)](Index i) {
      return basin.conditions.hardness[i] * rough_exp2(G * grain[i]);
    });
    land_.height = per_cell(shape_, [&, N = T("noise", 0.1F)](Index i) {
      return ground_[i] + (basin_.is_fixed(i) ? 0 : N * incision_[i] * grain[i]);
    });
    land_.steepness = per_cell(shape_, [&](Index i) {
      return between(0.3F * incision_[i] / relief_of_steepness(cell_), kLeastSteepness, kMostSteepness);
    });
  }

  void step(int number) {
    Plane& height = land_.height;
    Plane surface = basin_.walled(height);
    // At first no water may cross kept ground, so that what leaves it cuts a way out through the rest.
    for (Cell i = 0; number == 0 && i < shape_.cells(); ++i) {
      if (basin_.is_kept(i) && basin_.outlets[i] == 0) surface[i] += 4 * country_.relief;
    }
    if (number == 0 || !basin_.conditions.kept.empty()) fill_hollows(shape_, surface, basin_.outlets, 8 * drop_);
    const Plane draws = country_.lattice.draws(0, basin_.window, Purpose::routing, number);
    route(shape_, surface, basin_.outlets, {}, {.draws = draws.data()}, graph_);
    const Plane root = stream_power_of(shape_, graph_.area, basin_.outlets);
    const Cells<Limits> limits = river_limits();
    lower_edges(limits);

    struct Step {
      float pull;
      float rise;
      float most;
      float ceiling;
    };
    Cells<Step> steps(shape_.cells());
    shape_.each_cell([step = steps.data(), root = root.data(), run = graph_.distance.data(),
                      steepness = land_.steepness.data(), given = basin_.conditions.hardness.data(),
                      hardness = hardness_.data(), guide = basin_.guide.data(), ceiling = land_.ceiling.data(),
                      softness = country_.summit_softness() / 2, incision = incision_.data(), cell = cell_,
                      talus = country_.talus, R = T("rate0", 0.25F), C = T("ceiling", 0.5F),
                      M = T("most", 1.F)](Index i) {
      const float area = acting_area(root[i], cell);
      const float steepest = talus * given[i];
      const float power = R * root[i];
      step[i].pull = power / (run[i] + power);
      step[i].rise = run[i] * cell * lesser(hardness[i] * resting_slope(steepness[i], area), steepest);
      step[i].most = greater(run[i] * cell * lesser(river_slope(M, area), steepest), step[i].rise);
      step[i].ceiling = lesser(guide[i] + C * incision[i], ceiling[i] - softness);
    });
    graph_.upstream([&, z = height.data()](Cell i) {
      if (basin_.is_fixed(i)) return;
      const Step& step = steps[i];
      const float below = graph_.below(z, i);
      const float resting = between(lesser(below + step.rise, step.ceiling), limits[i].bed, below + step.most);
      const float least = below + drop_ + 0.2F * step.rise;
      const float pulled = between(mixed(z[i], resting, step.pull), least, below + 1.2F * step.most);
      z[i] = greater(lesser(pulled, limits[i].highest), below + drop_);
    });
  }

  // Steepens land that stands lower than it should, and eases land that stands higher.
  void correct_steepness() {
    const Plane deficit =
        blurred(per_cell(shape_, [&](Index i) { return basin_.outlets[i] != 0 ? 0 : ground_[i] - land_.height[i]; }),
                int(T("fblur", 12)));
    raise_beds(deficit);
    Plane old = blurred(land_.steepness);
    // Uplift changes little over a few kilometres.
    if (const float radius = T("region", 2500) / cell_; radius >= 1) {
      const Plane usual = smoothed(old, lesser(radius, 100));
      shape_.each_cell([old = old.data(), usual = usual.data(), P = T("even", 0.4F)](Index i) {
        old[i] = mixed(old[i], usual[i], P);
      });
    }
    shape_.each_cell([steepness = land_.steepness.data(), old = old.data(), deficit = deficit.data(),
                      incision = incision_.data(), unit = 1 / relief_of_steepness(cell_), G = T("gain0", 0.15F),
                      K = T("kmin", 0.1F), X = T("kmax", 0.75F), kMostSteepness = kMostSteepness](Index i) {
      const float change = between(G * unit * deficit[i], -0.2F * old[i], 0.25F * old[i] + 1e-4F * unit * incision[i]);
      steepness[i] = between(old[i] + change, K * unit * incision[i] + kLeastSteepness,
                             greater(lesser(X * unit * incision[i], kMostSteepness), 0.95F * old[i]));
    });
  }

  // Where the steepest land is still too low, its rivers cut less deep.
  void raise_beds(const Plane& deficit) {
    shape_.each_cell([bed = bed_.data(), deficit = deficit.data(), ground = ground_.data(), incision = incision_.data(),
                      L = T("lift", 0.05F), M = T("liftmost", 0.55F)](Index i) {
      bed[i] = between(bed[i] + L * deficit[i], ground[i] - incision[i], ground[i] - M * incision[i]);
    });
  }

  // Ground that its rivers hold up is as steep as it looks, whatever the feedback has said.
  Valleys result() && {
    const Plane root = stream_power_of(shape_, graph_.area, basin_.outlets);
    const Plane shown = steepness_shown(land_.height, root, basin_.conditions.hardness, cell_);
    shape_.each_cell([k = land_.steepness.data(), shown = shown.data(), S = T("shown", 0.7F)](Index i) {
      k[i] = greater(k[i], S * shown[i]);
    });
    return std::move(land_);
  }

 private:
  float kMostSteepness = T("kmost", 1.2F);

  struct Limits {
    float bed;      // Rivers cut no deeper,
    float highest;  // and lie no higher, or they would bury what is upstream.
  };

  // A river that drains a hollow cuts through its rim, until the hollow need be buried only a little.
  Cells<Limits> river_limits() const {
    const float buried = T("buried", 0.04F) * country_.sediment * country_.relief;
    const float drowned = T("drowned", 0.2F) * country_.relief;
    constexpr float kKeptStream = 4;  // Cells. No kept ground that drains so many is dammed.
    Cells<Limits> limits(shape_.cells());
    shape_.each_cell([&, limit = limits.data()](Index i) {
      const bool holds = basin_.outlets[i] != 0 || (basin_.is_kept(i) && graph_.area[i] >= kKeptStream);
      limit[i] = holds ? Limits{ground_[i], ground_[i]} : Limits{bed_[i] + buried, ground_[i] + drowned};
    });
    graph_.order.downstream([limit = limits.data(), receiver = graph_.receiver.data(), drop = 2 * drop_](Cell i) {
      Limits& next = limit[receiver[i]];
      next = {lesser(next.bed, limit[i].bed), lesser(next.highest, limit[i].highest - drop)};
    });
    shape_.each_cell(
        [limit = limits.data(), bed = bed_.data()](Index i) { limit[i].bed = lesser(limit[i].bed, bed[i]); });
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
        land_.height[i] = lesser(land_.height[i], mixed(ground_[i], bed, ramp(rough_log2(graph_.area[i]), 2, 9)));
      }
    }
  }

  const Country& country_;
  const Basin& basin_;
  Shape shape_;
  float cell_;
  Plane ground_;
  Plane incision_;
  Plane hardness_;  // With the rock's own grain, which bends the rivers.
  Plane bed_;       // Of the largest river that could pass, but for one that drains a hollow.
  float drop_;
  FlowGraph graph_;
  Valleys land_;
};

}  // namespace

Plane Basin::walled(const Plane& heights) const {
  return per_cell(shape, [z = heights.data(), water = still.data(), wall = outside.data()](Index i) {
    return pick(wall[i] != 0, kWall, greater(z[i], water[i]));
  });
}

Plane smoothed(const Plane& plane, float radius) {
  const auto half = Cell(greater(radius, 1));
  return boxed_and_turned(boxed_and_turned(boxed_and_turned(boxed_and_turned(plane, half), half), half), half);
}

Plane broad_grain(const Lattice& lattice, const Window& window, Purpose purpose, Cell radius) {
  const Window wide = window.grown({2 * Index(radius), 2 * Index(radius)});
  Plane noise = cropped(smoothed(lattice.draws(0, wide, purpose, radius), float(radius)), wide, window);
  noise.shape().each_cell(
      [value = noise.data(), gain = 5.2F * float(2 * radius + 1)](Index i) { value[i] = gain * (value[i] - 0.5F); });
  return noise;
}

Valleys cut_valleys(const Country& country, const Basin& basin, const Progress& progress) {
  const int kSteps = int(T("steps", 30));
  Carver carver(country, basin);
  for (int step = 0; step < kSteps; ++step) {
    progress.report("eroding", double(step) / kSteps);
    carver.step(step);
    if (step >= 2 && step < kSteps - 2) carver.correct_steepness();
  }
  return std::move(carver).result();
}

Valleys survey_valleys(const Country& country, const Basin& basin) {
  const Shape shape = basin.shape;
  const float cell = country.lattice.cell(0);
  Plane surface = basin.walled(basin.guide);
  fill_hollows(shape, surface, basin.outlets, least_drop(surface, cell));
  FlowGraph graph(shape.rows());
  route(shape, surface, basin.outlets, {}, {}, graph);
  const Plane root = stream_power_of(shape, graph.area, basin.outlets);
  return {per_cell(shape, [&](Index i) { return basin.guide[i]; }),
          steepness_shown(surface, root, basin.conditions.hardness, cell), Plane(shape, kWall)};
}

}  // namespace esker::erosion::physical
