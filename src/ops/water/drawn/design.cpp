#include "ops/water/drawn/design.h"

#include <numeric>

#include "ops/water/drawn/draft.h"
#include "ops/water/drawn/section.h"

namespace esker::drawn {
namespace {

// A river or a lake of a sketch.
struct Item {
  std::size_t sketch = 0;
  const RiverSketch* river = nullptr;
  const LakeSketch* lake = nullptr;
  Hash id = 0;
  std::vector<Vec2> places;
  Box box = Box::empty();  // In space.
};

std::vector<Item> items_of(const Brief& brief) {
  std::vector<Item> items;
  for (std::size_t s = 0; s < brief.sketches.size(); ++s) {
    const Sketch& sketch = *brief.sketches[s];
    for (const LakeSketch& lake : sketch.lakes) {
      items.push_back({s, nullptr, &lake, mix(sketch.seed, &lake - sketch.lakes.data()), lake.rings[0]});
    }
    for (const RiverSketch& river : sketch.rivers) {
      Item& item = items.emplace_back(Item{s, &river, nullptr, mix(sketch.seed, &river - sketch.rivers.data())});
      for (const RiverSketch::Point& point : river.points) item.places.push_back(point.place);
    }
  }
  const shapes::Datum datum(brief.world.planet);
  for (Item& item : items) {
    for (const Vec2 place : item.places) item.box = item.box.with(Box::at(datum.point(place)));
  }
  return items;
}

// Those that lie within about their own size of one another. A wrapped world has one group.
std::vector<std::vector<Item>> grouped(std::vector<Item> items, const Brief& brief) {
  std::vector<std::size_t> group(items.size());
  std::iota(group.begin(), group.end(), 0);
  const auto root = [&](std::size_t i) {
    while (group[i] != i) i = group[i] = group[group[i]];
    return i;
  };
  std::vector<Box> boxes(items.size());
  std::ranges::transform(items, boxes.begin(),
                         [](const Item& item) { return item.box.grown(1.5 * length(item.box.size())); });
  for (std::size_t i = 0; i < items.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      if (brief.world.wrap || boxes[i].meets(boxes[j])) group[std::max(root(i), root(j))] = std::min(root(i), root(j));
    }
  }
  std::vector<std::vector<Item>> groups(items.size());
  for (std::size_t i = 0; i < items.size(); ++i) groups[root(i)].push_back(std::move(items[i]));
  std::erase_if(groups, [](const std::vector<Item>& members) { return members.empty(); });
  return groups;
}

void fit_rivers(Draft& draft) {
  connect(draft);
  wander(draft);
  // The floor that is surveyed follows the flow, and the flow what crosses that floor.
  const auto fit = [&](std::size_t first) {
    const std::span<DraftRiver> rivers = std::span(draft.rivers).subspan(first);
    find_flows(draft);
    for (DraftRiver& river : rivers) survey_floor(draft, river);
    if (draft.found != nullptr && first == 0 && !rivers.empty()) {
      find_flows(draft);
      for (DraftRiver& river : rivers) survey_floor(draft, river);
    }
    grade(draft);
  };
  fit(0);
  const std::size_t drawn = draft.rivers.size();
  lead_onward(draft);
  if (draft.rivers.size() > drawn) fit(drawn);
  for (DraftRiver& river : draft.rivers) meander(draft, river);
  for (DraftRiver& river : draft.rivers) {
    if (river.trunk) river.stakes.back().at = draft.rivers[river.trunk->river].stakes[river.trunk->stake].at;
  }
}

// Lets each river down where a lower valley or a lake's bank has cut away the ground that it was graded on. False if
// there is no such place.
bool sink_perched_rivers(Draft& draft, const Strokes& valleys) {
  bool any = false;
  for (DraftRiver& river : draft.rivers) {
    for (Stake& stake : river.stakes) {
      double ground = stake.level + stake.bank;
      valleys.each_near(box_about(stake.at, 0), [&](const Stroke& stroke) {
        ground = std::min(ground, Section(stroke).lowered(stake.at, stake.highest));
      });
      if (stake.afloat || !(ground < std::min(stake.level, stake.lowest) - 2 * stake.bank)) continue;
      stake.lowest = ground;
      any = true;
    }
  }
  if (any) grade(draft);
  return any;
}

Waterway design_of(const Brief& brief, std::span<const Item> items, std::vector<std::string>& warnings,
                   const Progress& progress) {
  constexpr double kStakes = 3000;  // Along the longest line, at most about,
  constexpr double kAllStakes = 200'000;
  const shapes::Datum datum(brief.world.planet);
  Box box = items[0].box;
  for (const Item& item : items) box = brief.world.wrap ? box : box.with(item.box);
  Waterway waterway{
      Plot(brief.world.planet, brief.period(), datum.planet() ? datum.place(box.centre()) : box.centre().ground())};
  const Plot& plot = waterway.plot;
  const auto local = [&](const Item& item, std::vector<Vec2> places) {
    for (Vec2& place : places) place = plot.local(place) + plot.shift_of(item.box.centre().ground());
    return places;
  };
  Box drawn = Box::empty();
  double longest = 0;
  double total = 0;
  for (const Item& item : items) {
    const std::vector<Vec2> points = local(item, item.places);
    double sum = 0;
    for (std::size_t i = 0; i < points.size(); ++i) {
      drawn = drawn.with(box_about(points[i], 0));
      if (i > 0) sum += length(points[i] - points[i - 1]);
    }
    longest = std::max(longest, sum);
    total += sum;
  }
  const double step =
      std::max({std::min(std::clamp(brief.cell, 3.0, 8.0), longest / 60), longest / kStakes, total / kAllStakes});
  const Land land(brief, plot, drawn, step, progress);
  std::optional<Found> found;
  if (brief.network) found.emplace(brief, plot, std::max(step, land.spacing() / 8), progress);
  Draft draft{brief, plot, land, found ? &*found : nullptr, step};
  for (const Item& item : items) {
    if (item.lake == nullptr) continue;
    std::vector<Ring> rings;
    rings.reserve(item.lake->rings.size());
    for (const std::vector<Vec2>& ring : item.lake->rings) rings.push_back(local(item, ring));
    add_lake(draft, item.sketch, *item.lake, Shore(std::move(rings)), item.id);
  }
  for (const Item& item : items) {
    if (item.river != nullptr) add_river(draft, item.sketch, *item.river, local(item, item.places), item.id);
  }
  fit_rivers(draft);
  Waterway trial{plot};
  shape_valleys(draft, trial);
  if (sink_perched_rivers(draft, trial.valleys)) {
    shape_valleys(draft, waterway);
  } else {
    waterway = std::move(trial);
  }
  if (found) capture_rivers(draft, waterway);
  waterway.lowered_lakes = std::move(draft.lowered_lakes);
  warnings.insert(warnings.end(), draft.warnings.begin(), draft.warnings.end());
  return waterway;
}

}  // namespace

void Strokes::add(const Stroke& stroke, double reach) {
  if (strokes_.size() % kRun == 0) runs_.push_back(Box::empty());
  strokes_.push_back(stroke);
  boxes_.push_back(box_about(stroke.from.at, reach).with(box_about(stroke.to.at, reach)));
  runs_.back() = runs_.back().with(boxes_.back());
  bounds_ = bounds_.with(boxes_.back());
}

std::vector<std::size_t> Draft::from_sources() const {
  // What ends in a lake goes on by the rivers that leave it.
  std::vector<std::vector<std::size_t>> feeding(rivers.size());
  std::vector<std::vector<std::size_t>> entering(lakes.size());
  for (std::size_t r = 0; r < rivers.size(); ++r) {
    if (rivers[r].trunk) feeding[rivers[r].trunk->river].push_back(r);
    if (const auto lake = rivers[r].stakes.back().lake) entering[*lake].push_back(r);
  }
  for (std::size_t r = 0; r < rivers.size(); ++r) {
    const std::vector<Stake>& stakes = rivers[r].stakes;
    for (std::size_t i = 1; i < stakes.size(); ++i) {
      const std::optional<std::size_t>& lake = stakes[i - 1].lake;
      if (lake && stakes[i].lake != lake)
        feeding[r].insert(feeding[r].end(), entering[*lake].begin(), entering[*lake].end());
    }
  }
  std::vector<std::size_t> order;
  std::vector<bool> seen(rivers.size());
  for (std::size_t first = 0; first < rivers.size(); ++first) {
    if (seen[first]) continue;
    seen[first] = true;
    for (std::vector<std::size_t> path{first}; !path.empty();) {
      std::vector<std::size_t>& waiting = feeding[path.back()];
      if (waiting.empty()) {
        order.push_back(path.back());
        path.pop_back();
        continue;
      }
      if (!seen[waiting.back()]) path.push_back(waiting.back());
      seen[waiting.back()] = true;
      waiting.pop_back();
    }
  }
  return order;
}

void Draft::fail(std::size_t sketch, const std::string& name, const std::string& cause, const std::string& hint) const {
  brief.sketches[sketch]->fault.fail(name.empty() ? cause : name + ": " + cause, hint);
}

Waterway::Nearest Waterway::nearest_river(Vec2 point, double reach) const {
  Nearest best;
  const Box box = box_about(point, std::min(reach, kFarthest));
  for (const Course& course : courses) {
    if (course.kind == Course::Kind::feeder) continue;
    course.channel.each_near(box, [&](const Stroke& stroke) {
      const Abreast at(stroke, point);
      const double half = at(&Station::half);
      if (at.distance - half >= best.inland) return;
      best = {stroke.position(at.share), at(&Station::level), at.distance - half,
              std::min(at(&Station::floor), 5 * half) - half};
    });
  }
  return best;
}

Waterway::Nearest Waterway::nearest(Vec2 point, double reach) const {
  Nearest best = nearest_river(point, reach);
  const Box box = box_about(point, std::min(reach, kFarthest));
  for (const Lake& lake : lakes) {
    if (!lake.shore.bounds().grown(lake.beach).meets(box)) continue;
    const double inland = lake.shore.inland(point);
    if (inland >= std::max(best.inland, 0.0)) continue;
    const Ring& ring = lake.shore.rings()[0];
    const Vec2 at = std::ranges::min(ring, {}, [&](Vec2 other) { return dot(other - point, other - point); });
    best = {at, lake.level, inland, 0.5 * lake.beach, true};
  }
  return best;
}

bool Waterway::takes(Vec2 point, double height) const {
  constexpr double kUndercut = 2;  // Metres.
  if (!bounds.meets(box_about(point, 0))) return false;
  bool undercut = false;
  valleys.each_near(box_about(point, 0), [&](const Stroke& stroke) {
    if (undercut || std::min(stroke.from.level, stroke.to.level) > height - kUndercut) return;
    const double distance = Abreast(stroke, point).distance;
    if (distance > std::max(stroke.from.reach, stroke.to.reach) || lowest_wall(stroke, distance) > height - kUndercut)
      return;
    undercut = Section(stroke).lowered(point, height) < height - kUndercut;
  });
  if (undercut) return true;
  const auto is_in = [&](const Lake& lake) { return lake.shore.inland(point, lake.beach) < 0.5 * lake.beach; };
  if (std::ranges::any_of(lakes, is_in)) return true;
  const Nearest water = nearest_river(point, 0);
  return water.inland < water.floor;
}

Design::Design(const Brief& brief, const Progress& progress) {
  std::vector<Item> all = items_of(brief);
  const Box world = Box::around(brief.world.extent.center(), brief.world.extent.size * 0.5);
  std::erase_if(all, [&](const Item& item) { return brief.bounded && !item.box.meets(world); });
  for (const std::vector<Item>& items : grouped(std::move(all), brief)) {
    waterways.push_back(design_of(brief, items, warnings, progress));
  }
}

std::size_t Design::bytes() const {
  std::size_t sum = sizeof(Design);
  for (const Waterway& waterway : waterways) {
    sum += waterway.valleys.bytes() + waterway.ravines.bytes() + waterway.diversions.size() * sizeof(Diversion);
    for (const Course& course : waterway.courses)
      sum += course.channel.bytes() + course.stations.size() * sizeof(Station);
  }
  return sum;
}

}  // namespace esker::drawn
