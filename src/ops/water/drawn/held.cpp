#include "ops/water/drawn/held.h"

#include <set>

#include "core/maths.h"
#include "core/scratch.h"
#include "engine/reader.h"
#include "ops/water/drawn/waters.h"

namespace esker::drawn {
namespace {

struct Anchor {
  Vec2 at;
  double hold = 1;
};

std::set<double> stated_levels(const Sketches& sketches) {
  std::set<double> levels;
  for (const auto& sketch : sketches) {
    for (const LakeSketch& lake : sketch->lakes) {
      if (lake.level) levels.insert(*lake.level);
    }
    for (const RiverSketch& river : sketch->rivers) {
      for (const RiverSketch::Point& point : river.points) {
        if (point.level) levels.insert(*point.level);
      }
    }
  }
  return levels;
}

// About `gap` metres apart. A design gives stated levels exactly, so they tell which water has one.
std::vector<Anchor> anchors_of(const Waterway& waterway, const std::set<double>& stated, double gap, double rise) {
  std::vector<Anchor> anchors;
  const auto add = [&](Vec2 at, double hold) {
    if (anchors.empty() || hold > anchors.back().hold || length(at - anchors.back().at) > gap)
      anchors.push_back({at, hold});
  };
  for (const Lake& lake : waterway.lakes) {
    if (!stated.contains(lake.level)) continue;
    for (const Vec2 point : lake.shore.rings()[0]) add(point, 1);
  }
  for (const Course& course : waterway.courses) {
    if (course.kind != Course::Kind::drawn) continue;
    double below = -HUGE_VAL;
    for (auto station = course.stations.rbegin(); station != course.stations.rend(); ++station) {
      if (stated.contains(station->level)) below = station->level;
      if (station->level - below < rise) add(station->at, 1 - (station->level - below) / rise);
    }
  }
  return anchors;
}

double hold_at(Vec2 point, std::span<const Anchor> anchors, std::span<const Shore* const> shores, double reach) {
  for (const Shore* shore : shores) {
    if (shore->bounds().meets(box_about(point, 0)) && shore->inland(point) < 0) return 1;
  }
  double hold = 0;
  for (const Anchor& anchor : anchors) {
    hold = std::max(hold, anchor.hold * maths::smoothstep(1.25 * (1 - length(point - anchor.at) / reach)));
  }
  return hold;
}

}  // namespace

std::optional<Surface> held_ground(const DrawnBeneath& drawn, double reach, double rise) {
  const std::shared_ptr<const Waters> waters = Waters::of(drawn);
  const std::set<double> stated = stated_levels(waters->sketches());
  if (stated.empty()) return {};
  const auto footprint = [=](const Block& block) {
    std::vector<double> holds(block.out.window.samples());
    const Scratch unused(block.out.window);
    for (const Waterway& waterway : waters->design(ReaderScope::nested()).waterways) {
      const std::vector<Anchor> anchors = anchors_of(waterway, stated, reach / 8, rise);
      if (anchors.empty()) continue;
      std::vector<const Shore*> shores;
      for (const Lake& lake : waterway.lakes) {
        if (stated.contains(lake.level)) shores.push_back(&lake.shore);
      }
      const auto matters = [&](const Box& box) { return waterway.bounds.grown(reach).meets(box); };
      shapes::for_each_patch({block.grid, unused.view()}, [&](const shapes::Patch& patch) {
        waterway.plot.each_spots(
            patch, block.out.window, waterway.bounds.grown(reach), matters, [&](const Spots& spots) {
              for (std::size_t k = 0; k < spots.count; ++k) {
                holds[spots.sample[k]] = std::max(holds[spots.sample[k]], hold_at(spots.at[k], anchors, shores, reach));
              }
            });
      });
    }
    block.generate([&](Index c, Index r) { return holds[r * block.width() + c]; });
  };
  return Surface(footprint_node(footprint, mix_number(mix_number(mix_text(drawn.floor.key(), "held"), reach), rise)));
}

}  // namespace esker::drawn
