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
  const Plane above = per_cell(shape, [z = ground.data(), lowest](Index i) { return z[i] - lowest; });
  const Plane mean = smoothed(above, radius);
  const Plane squares = smoothed(per_cell(shape, [z = above.data()](Index i) { return z[i] * z[i]; }), radius);
  const Plane rise = smoothed(steepness_of(ground), radius / 6);
  const Plane kept = basin.conditions.kept.empty()
                         ? Plane(shape, 0)
                         : smoothed(plane_of(view_of(basin.conditions.kept, basin.window), shape), 3);
  return per_cell(
      shape, [&, radius, A = mixed(T("deep0", 1.0F), T("deep", 0.6F), ramp(rough_log2(country.lattice.cell(0)), 8, 12)),
              P = T("convex", 2), L = T("low", 0.28F)](Index i) {
        const float deviation = std::sqrt(positive(squares[i] - mean[i] * mean[i])) + 1e-9F;
        const float standing = between(0.5F + (above[i] - mean[i]) / (3 * deviation), 1e-3F, 1.1F);
        const float sloping = lesser(rise[i] * radius / deviation, 1);
        const float usual = A * deviation * sloping * (L + power(standing, P)) + 0.004F * country.relief;
        const float given = power(basin.conditions.hardness[i], 0.5F) * power(basin.conditions.rain[i], 0.4F);
        const float depth = usual * country.strength * given * ramp(kept[i], 0.6F, 0);
        return lesser(depth, 0.7F * positive(ground[i] - basin.still[i]));
      });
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
    Plane unevenness(shape_, 0);
    const float cells = float(country.wavelength) / cell_;
    float gain = T("blocks", 0.45F);
    for (auto half = Cell(between(cells / T("blocksize", 20), 1, 16)); half >= 1; half /= 2) {
      const Plane noise = broad_grain(country.lattice, basin.window, Purpose::bumps, half);
      shape_.each_cell([&, gain](Index i) { unevenness[i] += gain * noise[i]; });
      gain *= T("fall", 0.8F);
    }
    shape_.each_cell([&, B = T("bias", -0.15F), U = T("up", 0.4F)](Index i) {
      if (!is_fixed(i)) ground_[i] += incision_[i] * between(unevenness[i] - B, -1, U);
      incision_[i] = lesser(incision_[i], 0.8F * positive(ground_[i] - basin.still[i]));
    });
    bed_ = per_cell(shape_, [&](Index i) { return ground_[i] - incision_[i]; });
    const Plane grain = country.lattice.grain(0, basin.window, Purpose::bumps, 1);
    land_.height = per_cell(shape_, [&, N = T("noise", 0.1F)](Index i) {
      return ground_[i] + (is_fixed(i) ? 0 : N * incision_[i] * grain[i]);
    });
    land_.steepness = per_cell(shape_, [&](Index i) {
      return between(0.3F * incision_[i] / relief_of_steepness(cell_), kLeastSteepness, kMostSteepness);
    });
  }

  void step(int number) {
    Plane& height = land_.height;
    Plane surface = basin_.walled(height);
    if (number == 0 || !basin_.conditions.kept.empty()) fill_hollows(shape_, surface, basin_.outlets, drop_);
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
                      steepness = land_.steepness.data(), hardness = basin_.conditions.hardness.data(),
                      guide = basin_.guide.data(), incision = incision_.data(), cell = cell_, talus = country_.talus,
                      R = T("rate0", 0.25F), C = T("ceiling", 0.5F), M = T("most", 1.F)](Index i) {
      const float area = acting_area(root[i], cell);
      const float steepest = talus * hardness[i];
      const float power = R * root[i];
      step[i].pull = power / (run[i] + power);
      step[i].rise = run[i] * cell * lesser(hardness[i] * resting_slope(steepness[i], area), steepest);
      step[i].most = greater(run[i] * cell * lesser(river_slope(M, area), steepest), step[i].rise);
      step[i].ceiling = guide[i] + C * incision[i];
    });
    graph_.upstream([&, z = height.data()](Cell i) {
      if (is_fixed(i)) return;
      const Step& step = steps[i];
      const float below = graph_.below(z, i);
      const float resting = between(lesser(below + step.rise, step.ceiling), limits[i].bed, below + step.most);
      const float least = below + drop_ + 0.2F * step.rise;
      z[i] = greater(lesser(greater(mixed(z[i], resting, step.pull), least), limits[i].highest), below + drop_);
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

  Valleys result() && { return std::move(land_); }

 private:
  float kMostSteepness = T("kmost", 1.2F);

  struct Limits {
    float bed;      // Rivers cut no deeper,
    float highest;  // and lie no higher, or they would bury what is upstream.
  };

  bool is_fixed(Index i) const {
    return basin_.outlets[i] != 0 || (!basin_.conditions.kept.empty() && basin_.conditions.kept[i] >= 0.5F);
  }

  // A river that drains a hollow cuts through its rim, until the hollow need be buried only a little.
  Cells<Limits> river_limits() const {
    const float buried = T("buried", 0.04F) * country_.sediment * country_.relief;
    const float drowned = T("drowned", 0.25F) * country_.relief;
    Cells<Limits> limits(shape_.cells());
    shape_.each_cell([&, limit = limits.data()](Index i) {
      limit[i] = is_fixed(i) ? Limits{ground_[i], ground_[i]} : Limits{bed_[i] + buried, ground_[i] + drowned};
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
  Plane bed_;  // Of the largest river that could pass, but for one that drains a hollow.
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
  const Plane slope = blurred(steepness_of(surface), 6);
  fill_hollows(shape, surface, basin.outlets, least_drop(surface, cell));
  FlowGraph graph(shape.rows());
  route(shape, surface, basin.outlets, {}, {}, graph);
  const Plane root = stream_power_of(shape, graph.area, basin.outlets);
  Valleys land{per_cell(shape, [&](Index i) { return basin.guide[i]; }), Plane(shape, 0.05F)};
  for (int round = 0; round < 4; ++round) {
    const Plane lawful =
        blurred(per_cell(shape, [k = land.steepness.data(), root = root.data(),
                                 cell](Index i) { return cell * resting_slope(k[i], acting_area(root[i], cell)); }),
                6);
    shape.each_cell([k = land.steepness.data(), real = slope.data(), lawful = lawful.data()](Index i) {
      k[i] = between(k[i] * real[i] / lawful[i], kLeastSteepness, 2);
    });
  }
  return land;
}

}  // namespace esker::erosion::physical
