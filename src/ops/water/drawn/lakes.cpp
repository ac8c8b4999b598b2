#include <fmt/format.h>

#include "core/maths.h"
#include "ops/water/drawn/draft.h"

namespace esker::drawn {
namespace {

// Moves a shore up each valley, and out round each spur, by up to a third of the girth. Each step is a gentle warp of
// the plane, so no two parts of the shore cross.
void embay(std::vector<Ring>& rings, const Land& land, double girth) {
  constexpr int kSteps = 6;
  constexpr std::size_t kPointsAPush = 4;
  const double stride = 0.055 * girth;
  const double range = 0.25 * girth;
  for (int step = 0; step < kSteps && rings[0].size() > 100; ++step) {
    const Ring places = resampled(rings[0], rings[0].size() / kPointsAPush);
    std::vector<double> ground = land.heights(places);
    std::ranges::replace_if(
        ground, [](double height) { return std::isnan(height); }, 0);
    const std::vector<double> about = smoothed(ground, 200, true);
    const Ring plain = smoothed(places, 10, true);
    std::vector<Vec2> pushes(places.size());
    for (std::size_t i = 0; i < places.size(); ++i) {
      const double below = about[i] - ground[i];
      pushes[i] = outward(plain, i) * (stride * below / (std::abs(below) + 0.025 * girth));
    }
    for (Ring& ring : rings) {
      for (Vec2& point : ring) {
        Vec2 sum;
        double weights = 0.5;
        for (std::size_t i = 0; i < places.size(); ++i) {
          const double squared = dot(places[i] - point, places[i] - point);
          if (squared >= range * range) continue;
          const double weight = maths::square(1 - squared / (range * range));
          sum = sum + pushes[i] * weight;
          weights += weight;
        }
        point = point + sum * (1 / weights);
      }
    }
  }
}

// A little over the lowest place on the shore, so that a low rim there holds it.
double suitable_level(std::vector<double> ground, double girth) {
  std::erase_if(ground, [](double height) { return std::isnan(height); });
  if (ground.empty()) return kVoid;
  std::ranges::sort(ground);
  return std::min(ground[ground.size() / 5], ground[0] + 0.04 * girth);
}

}  // namespace

void add_lake(Draft& draft, std::size_t sketch, const LakeSketch& lake, const Shore& shore, Hash id) {
  const double girth = shore.girth();
  std::vector<Ring> rings = shore.rings();
  embay(rings, draft.land, girth);
  DraftLake& own =
      draft.lakes.emplace_back(DraftLake{{Shore(std::move(rings)), sketch, id}, lake.name, lake.level.has_value()});
  for (const Ring& ring : own.shore.rings()) own.ground.push_back(draft.land.heights(ring));
  own.depth = lake.depth;
  own.stray = lake.stray;
  own.beach = std::min(0.5 * std::sqrt(girth), 0.25 * girth);
  own.bank = std::min(0.1 * own.beach, 3.0);

  std::vector<double> ground = own.ground[0];
  std::set<float> flooded;
  for (std::size_t i = 0; i < ground.size(); ++i) {
    const float still = draft.found != nullptr ? draft.found->lake_at(own.shore.rings()[0][i]) : hydrology::kDry;
    if (!(ground[i] < still)) continue;
    ground[i] = still;
    flooded.insert(still);
  }
  own.level = lake.level ? *lake.level : std::max(suitable_level(ground, girth) - own.bank, draft.brief.sea + 1);
  if (std::isnan(own.level))
    draft.fail(sketch, lake.name, "the ground under the lake is all void", "give it a \"level\"");
  if (!own.stated && !flooded.empty() && *flooded.begin() < own.level + 2 * own.bank) own.level = *flooded.begin();
  if (draft.found != nullptr) flooded.insert(draft.found->lake_at(own.shore.bounds().centre().ground()));
  for (const float level : flooded) {
    if (level > own.level) draft.lowered_lakes.try_emplace(level, float(own.level));
  }

  for (const DraftLake& other : std::span(draft.lakes).first(draft.lakes.size() - 1)) {
    const auto enters = [](const Shore& one, const Shore& another) {
      return std::ranges::any_of(one.rings()[0], [&](Vec2 point) { return another.inland(point) < 0; });
    };
    if (!other.shore.bounds().meets(own.shore.bounds())) continue;
    if (!enters(own.shore, other.shore) && !enters(other.shore, own.shore)) continue;
    if (own.stated && other.stated && own.level != other.level) {
      draft.fail(sketch, lake.name,
                 fmt::format("this lake, at {:g} m, meets one of {} at {:g} m", own.level,
                             draft.brief.sketches[other.sketch]->layer->label, other.level),
                 "give both one level, or move them apart");
    }
    // They are one water.
    const double before = other.level;
    const double level = own.stated ? own.level : other.stated ? before : std::min(own.level, before);
    for (DraftLake& joined : draft.lakes) {
      if (&joined != &own && joined.level != before) continue;
      joined.level = level;
      joined.stated = true;
    }
  }
}

}  // namespace esker::drawn
