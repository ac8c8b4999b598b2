#include "ops/erode/physical/seam.h"

#include <queue>

#include "ops/erode/physical/levels.h"
#include "ops/erode/physical/sculpt.h"

namespace esker::erosion::physical {
namespace {

using Visit = std::pair<float, Cell>;
using Front = std::priority_queue<Visit, std::vector<Visit>, std::greater<>>;

constexpr float kFar = 1e30F;

// The level to which water would stand on each cell.
Plane flooded(const Plane& heights, const Outlets& outlets, float drop = 0) {
  Plane level = per_cell(heights.shape(), [z = heights.data()](Index i) { return z[i]; });
  fill_hollows(heights.shape(), level, outlets, drop);
  return level;
}

// The least, over the survey's ground, of its value and `rise` for each cell of the way from there, by a chamfer.
Plane cone_over_survey(const Basin& basin, const Plane& values, float rise) {
  const Shape shape = basin.shape;
  Plane cone = per_cell(shape, [&](Index i) { return basin.is_kept(i) ? values[i] : kFar; });
  const auto relax = [&](Cell x, Cell y) {
    const Cell i = y * shape.width + x;
    if (basin.is_kept(i)) return;
    shape.around(x, y).each_neighbour(
        [&](Cell step, double distance) { cone[i] = lesser(cone[i], cone[i + step] + rise * float(distance)); });
  };
  for (Cell y = 0; y < shape.height; ++y) {
    for (Cell x = 0; x < shape.width; ++x) relax(x, y);
  }
  for (Cell y = shape.height; y-- > 0;) {
    for (Cell x = shape.width; x-- > 0;) relax(x, y);
  }
  return cone;
}

// The draft's coarse levels leave a cliff or a wall where they have misjudged the survey's edge. The ground beside it
// is moved, with its gullies, until it rises or falls from there about as steeply as the survey's own slopes.
void ease_seam(const Basin& basin, Plane& z) {
  const Shape shape = basin.shape;
  const Plane rise = steepness_of(z);
  double sum = 0;
  double count = 0;
  for (Cell i = 0; i < shape.cells(); ++i) {
    sum += basin.conditions.kept[i] * rise[i];
    count += basin.conditions.kept[i];
  }
  if (count == 0) return;
  const auto steepest = 1.1F * float(sum / count);
  const Plane highest = cone_over_survey(basin, z, steepest);
  const Plane deepest = cone_over_survey(basin, per_cell(shape, [&](Index i) { return -z[i]; }), steepest);
  const Plane free = per_cell(shape, [&](Index i) { return basin.is_kept(i) ? 0.0F : 1.0F; });
  const Plane away = cone_over_survey(basin, Plane(shape, 0), 1);
  for (const int blurs : {24, 6, 1}) {
    const Plane weight = blurred(free, blurs);
    const Plane excess =
        blurred(per_cell(shape,
                         [&](Index i) {
                           return ramp(away[i], 60, 20) * (positive(-deepest[i] - z[i]) - positive(z[i] - highest[i]));
                         }),
                blurs);
    for (Cell i = 0; i < shape.cells(); ++i) {
      if (!basin.is_kept(i)) z[i] += excess[i] / weight[i];
    }
  }
  // A survey's samples are averages, and softer than the draft's. At the seam itself, that rounds off a crease.
  for (int round = 0; round < 4; ++round) {
    const Plane soft = blurred(z);
    for (Cell i = 0; i < shape.cells(); ++i) {
      const float share = round == 0 ? 0.9F * basin.conditions.likeness[i] : ramp(away[i], 4, 1);
      if (!basin.is_kept(i)) z[i] = mixed(z[i], soft[i], share);
    }
  }
}

bool on_rim(const Basin& basin, Cell i) {
  bool beside = false;
  if (basin.is_kept(i)) basin.mesh.each_neighbour(i, [&](Cell next) { beside |= !basin.is_kept(next); });
  return beside;
}

// Where the draft falls away from a valley that enters the survey, the feather's own ground is put back: it closes
// round the valley as a head.
void feed_valleys(const Basin& basin, const Plane& input, Plane& z) {
  constexpr Cell kHalfValley = 10;  // Cells, as are the next.
  constexpr Cell kWidestHead = 26;
  constexpr float kLeastCatchment = 50;
  const Shape shape = basin.shape;
  const FlowGraph graph =
      watershed(shape, flood(shape, per_cell(shape, [&](Index i) { return z[i]; }), {}, Hollows::fill), 0);
  const auto each_within = [&](Cell i, Cell radius, auto visit) {
    const Cell x = i % shape.width;
    const Cell y = i / shape.width;
    for (Cell r = std::max(y - radius, 0); r <= std::min(y + radius, shape.height - 1); ++r) {
      for (Cell c = std::max(x - radius, 0); c <= std::min(x + radius, shape.width - 1); ++c) {
        visit(r * shape.width + c, norm(float(c - x), float(r - y)));
      }
    }
  };
  Plane lift(shape, 0);
  for (Cell i = 0; i < shape.cells(); ++i) {
    if (!on_rim(basin, i) || basin.outlets[i] != 0) continue;
    bool enters = false;
    basin.mesh.each_neighbour(i, [&](Cell next) { enters |= basin.is_kept(next) && z[next] < z[i]; });
    if (!enters) continue;
    bool starved = true;
    each_within(i, kHalfValley, [&](Cell other, float distance) {
      if (!starved || !on_rim(basin, other)) return;
      starved = z[other] >= z[i] && (distance > 3 || graph.area[other] < kLeastCatchment);
    });
    if (!starved) continue;
    each_within(i, kWidestHead, [&](Cell other, float distance) {
      lift[other] = greater(lift[other], ramp(distance, kWidestHead, kHalfValley) * positive(input[other] - z[other]));
    });
  }
  lift = blurred(lift, 2);
  for (Cell i = 0; i < shape.cells(); ++i) {
    if (!basin.is_kept(i)) z[i] += lift[i];
  }
}

// Least-cost breaching, from each place where water leaves the survey. Kept ground is never cut.
class Breacher {
 public:
  Breacher(const Country& country, const Basin& basin, Plane& heights)
      : basin_(basin),
        shape_(basin.shape),
        cell_(country.lattice.cell(0)),
        sea_(country.sea),
        z_(heights),
        level_(flooded(heights, basin.outlets)),
        cut_(shape_, 0),
        cost_(shape_, kFar),
        run_(shape_),
        from_(shape_.cells()) {
    Outlets beyond(shape_.cells());
    for (Cell i = 0; i < shape_.cells(); ++i) beyond[i] = basin.is_kept(i) ? basin.outlets[i] : 1;
    alone_ = flooded(per_cell(shape_, [&](Index i) { return basin.is_kept(i) ? heights[i] : -Basin::kWall; }), beyond);
  }

  // The lowest go first, so that each finds all lower ground of the survey drained.
  void breach_all() {
    std::vector<Visit> exits;
    for (Cell i = 0; i < shape_.cells(); ++i) {
      if (on_rim(basin_, i) && basin_.outlets[i] == 0) exits.emplace_back(z_[i], i);
    }
    std::ranges::sort(exits);
    for (const auto& [height, exit] : exits) breach(exit);
  }

  // Lowers the ground beside each cut by ever less, so that it is a valley with the draft's gullies on its sides.
  void widen() {
    const float easing = 0.25F * cell_;  // Metres a cell.
    const Plane room = cone_over_survey(basin_, Plane(shape_, 0), 1);
    Plane floor = per_cell(shape_, [&](Index i) { return z_[i]; });
    Plane depth = per_cell(shape_, [&](Index i) { return cut_[i]; });
    Front front;
    for (Cell i = 0; i < shape_.cells(); ++i) {
      if (cut_[i] > 0) front.emplace(-cut_[i], i);
    }
    while (!front.empty()) {
      const Visit visit = front.top();
      const Cell i = visit.second;
      front.pop();
      if (-visit.first < depth[i]) continue;
      shape_.around(i).each_neighbour([&](Cell step, double distance) {
        const Cell next = i + step;
        const float deep = depth[i] - lesser(0.12F * depth[i] + 0.02F * easing, easing) * float(distance);
        if (deep <= depth[next] || basin_.is_kept(next) || cut_[next] > 0) return;
        depth[next] = deep;
        floor[next] = floor[i] + 0.05F * easing * float(distance);
        front.emplace(-deep, next);
      });
    }
    for (Cell i = 0; i < shape_.cells(); ++i) {
      if (cut_[i] > 0 || depth[i] == 0) continue;
      z_[i] = greater(z_[i] - lesser(depth[i], 2 * easing * room[i]), lesser(z_[i], floor[i]));
    }
  }

 private:
  // The highest that a river may lie, so many cells past an exit. It falls ever more gently, and stays over the sea.
  float bed(float exit, float run) const {
    constexpr float kSlope = 0.004F;
    const float fall = kSlope * cell_ * run;
    const float most = lesser(positive(exit - above(sea_)), 100 * kSlope * cell_);
    return exit - most * fall / (most + fall + 1e-9F);
  }

  bool is_drained(Cell i, float exit) const {
    if (basin_.outlets[i] != 0) return true;
    return basin_.is_kept(i) ? alone_[i] < exit || level_[i] <= exit : level_[i] <= bed(exit, run_[i]);
  }

  void breach(Cell exit) {
    const float height = z_[exit];
    Front front;
    std::vector<Cell> seen{exit};
    cost_[exit] = run_[exit] = 0;
    front.emplace(0, exit);
    while (!front.empty()) {
      const Visit visit = front.top();
      const Cell i = visit.second;
      front.pop();
      if (visit.first > cost_[i]) continue;
      if (i != exit && is_drained(i, height)) {
        cut(exit, i);
        break;
      }
      shape_.around(i).each_neighbour([&](Cell step, double distance) {
        const Cell next = i + step;
        if (basin_.is_kept(next) && !(z_[next] <= height && is_drained(next, height))) return;
        const float run = run_[i] + float(distance);
        // A cut's section grows as the square of its depth. Ground that needs none costs little to cross.
        const float deep = basin_.is_kept(next) ? 0 : positive(z_[next] - bed(height, run)) / cell_;
        const float cost = cost_[i] + float(distance) * (0.002F + deep * (0.1F + deep));
        if (cost >= cost_[next]) return;
        if (cost_[next] == kFar) seen.push_back(next);
        cost_[next] = cost;
        run_[next] = run;
        from_[next] = i;
        front.emplace(cost, next);
      });
    }
    level_[exit] = height;
    for (const Cell i : seen) cost_[i] = kFar;
  }

  void cut(Cell exit, Cell end) {
    for (Cell i = end; i != exit; i = from_[i]) {
      if (basin_.is_kept(i)) continue;
      const float deep = positive(z_[i] - bed(z_[exit], run_[i]));
      cut_[i] += deep;
      z_[i] = lesser(z_[i], bed(z_[exit], run_[i]));
      level_[i] = lesser(level_[i], z_[exit]);
    }
  }

  const Basin& basin_;
  Shape shape_;
  float cell_;
  float sea_;
  Plane& z_;
  Plane level_;  // Water stands no higher than this.
  Plane alone_;  // As it would stand if the survey were all that there is.
  Plane cut_;
  // Of one search.
  Plane cost_;
  Plane run_;
  Cells<Cell> from_;
};

}  // namespace

Plane drafted(const Country& country, const Basin& basin, Plane Patch::*plane, const Progress& progress) {
  Plane values(basin.shape);
  country.draft->resample(plane, country.lattice.grid(0), view_of(values, basin.mesh.windows()[0]), progress);
  return values;
}

Valleys join_valleys(const Country& country, const Basin& basin, const Progress& progress) {
  Valleys valleys{drafted(country, basin, &Patch::height, progress),
                  drafted(country, basin, &Patch::steepness, progress),
                  drafted(country, basin, &Patch::ceiling, progress)};
  Plane& z = valleys.height;
  const Plane input = country.heights(0, basin.mesh.windows()[0], progress);
  for (Cell i = 0; i < basin.shape.cells(); ++i) {
    if (basin.is_kept(i)) z[i] = input[i];
  }
  ease_seam(basin, z);
  feed_valleys(basin, input, z);
  for (Cell i = 0; i < basin.shape.cells(); ++i) {
    if (basin.is_kept(i)) continue;
    z[i] = basin.guide[i] <= country.sea ? basin.guide[i] : greater(z[i], above(country.sea));
  }
  progress.report("joining valleys", 0);
  Breacher breacher(country, basin, z);
  breacher.breach_all();
  breacher.widen();
  progress.report("joining valleys", 1);
  const Plane level = flooded(z, basin.outlets, least_drop(z, country.lattice.cell(0)));
  for (Cell i = 0; i < basin.shape.cells(); ++i) {
    if (!basin.is_kept(i)) z[i] = level[i];
  }
  return valleys;
}

std::vector<Cell> valley_exits(const Basin& basin, const Plane& heights, const Cells<Cell>& receiver) {
  std::vector<Cell> exits;
  for (Cell i = 0; i < basin.shape.cells(); ++i) {
    if (!basin.is_kept(i) || basin.is_kept(receiver[i])) continue;
    bool lowest = true;
    basin.mesh.each_neighbour(i, [&](Cell next) { lowest &= !basin.is_kept(next) || heights[next] >= heights[i]; });
    if (lowest) exits.push_back(i);
  }
  return exits;
}

}  // namespace esker::erosion::physical
