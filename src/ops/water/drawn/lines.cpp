// The lines of drawn rivers: their stakes, which way they run, and where they meet.
#include <fmt/format.h>

#include "core/maths.h"
#include "ops/shapes/spline.h"
#include "ops/water/drawn/draft.h"

namespace esker::drawn {
namespace {

void measure(std::vector<Stake>& stakes) {
  stakes[0].along = 0;
  for (std::size_t i = 1; i < stakes.size(); ++i) {
    stakes[i].along = stakes[i - 1].along + length(stakes[i].at - stakes[i - 1].at);
  }
}

// A shore is uneven, so a line that comes back to a lake has never left it.
void find_lakes_under(const Draft& draft, std::vector<Stake>& stakes) {
  for (std::size_t k = 0; k < draft.lakes.size(); ++k) {
    const Shore& shore = draft.lakes[k].shore;
    const auto is_in = [&](const Stake& stake) {
      return shore.bounds().meets(box_about(stake.at, 0)) && shore.inland(stake.at) < 0;
    };
    const auto first = std::ranges::find_if(stakes, is_in);
    if (first == stakes.end()) continue;
    for (Stake& stake : std::span(first, std::find_if(stakes.rbegin(), stakes.rend(), is_in).base())) {
      stake.lake = k;
      stake.afloat = is_in(stake);
    }
  }
}

// Adds a straight piece to one end.
void extend(const Draft& draft, DraftRiver& river, Vec2 to, bool at_source) {
  std::vector<Stake>& stakes = river.stakes;
  const Vec2 from = (at_source ? stakes.front() : stakes.back()).at;
  std::vector<Vec2> line(std::size_t(std::ceil(length(to - from) / draft.step)));
  if (line.empty()) return;
  for (std::size_t i = 0; i < line.size(); ++i) line[i] = from + (to - from) * (double(i + 1) / double(line.size()));
  if (at_source) std::ranges::reverse(line);
  const std::vector<Stake> more = stakes_along(draft, line);
  stakes.insert(at_source ? stakes.begin() : stakes.end(), more.begin(), more.end());
  measure(stakes);
}

// Metres by which a click may miss the water that it is meant for.
double slack_of(const Draft& draft, const DraftRiver& river) {
  return std::max({3 * draft.step, 2 * river.width.value_or(0), std::min(0.025 * river.stakes.back().along, 100.0)});
}

void reach_lakes(const Draft& draft, DraftRiver& river, bool at_source) {
  const Stake end = at_source ? river.stakes.front() : river.stakes.back();
  for (const DraftLake& lake : draft.lakes) {
    const double slack = slack_of(draft, river) + lake.stray;
    if (end.lake || !lake.shore.bounds().meets(box_about(end.at, slack)) || lake.shore.inland(end.at) > slack) continue;
    const auto is_in = [&](const Stake& stake) { return stake.lake && &draft.lakes[*stake.lake] == &lake; };
    if (std::ranges::any_of(river.stakes, is_in)) continue;
    const Ring& ring = lake.shore.rings()[0];
    const auto nearest = std::ranges::min_element(ring, {}, [&](Vec2 point) { return length(point - end.at); });
    const double inside = std::min(draft.step, 0.3 * lake.shore.girth());
    return extend(draft, river, *nearest - outward(ring, nearest - ring.begin()) * inside, at_source);
  }
}

Box bounds_of(const DraftRiver& river) {
  Box box = Box::empty();
  for (const Stake& stake : river.stakes) box = box.with(box_about(stake.at, 0));
  return box;
}

bool flows_into(const Draft& draft, std::size_t river, std::size_t other) {
  while (river != other && draft.rivers[river].trunk) river = draft.rivers[river].trunk->river;
  return river == other;
}

// The nearest place on another river within `slack`. One that runs on from there comes before one that ends.
std::optional<Junction> trunk_near(const Draft& draft, std::span<const Box> bounds, std::size_t own, Vec2 point,
                                   double slack) {
  std::optional<Junction> best;
  double least = HUGE_VAL;
  for (std::size_t r = 0; r < draft.rivers.size(); ++r) {
    const DraftRiver& other = draft.rivers[r];
    const double reach = slack + other.width.value_or(0) / 2;
    if (!bounds[r].meets(box_about(point, reach)) || flows_into(draft, r, own)) continue;
    const auto gap = [&](const Stake& stake) { return length(stake.at - point); };
    const auto nearest = std::ranges::min_element(other.stakes, {}, gap);
    const double cost = gap(*nearest) + (other.stakes.back().along - nearest->along < reach ? slack : 0);
    if (gap(*nearest) > reach || cost >= least) continue;
    least = cost;
    best = {r, std::size_t(nearest - other.stakes.begin())};
  }
  return best;
}

bool runs_backward(const Draft& draft, std::span<const Box> bounds, std::size_t number) {
  const DraftRiver& river = draft.rivers[number];
  const Stake& first = river.stakes.front();
  const Stake& last = river.stakes.back();
  if (std::ranges::any_of(river.stakes, [](const Stake& stake) { return stake.pin.has_value(); })) return false;
  if (last.ground <= draft.brief.sea) return false;
  if (first.ground <= draft.brief.sea) return true;
  const auto height = [&](const Stake& stake) { return stake.lake ? draft.lakes[*stake.lake].level : stake.ground; };
  if (first.lake && last.lake) return height(last) > height(first);
  const auto feeds_it = [&](const DraftRiver& other) { return other.stakes.back().lake == first.lake; };
  if (first.lake && std::ranges::any_of(draft.rivers, feeds_it)) return false;
  // A trunk or a lake may lie deep in the ground.
  if (last.lake || trunk_near(draft, bounds, number, last.at, slack_of(draft, river))) return false;
  Range range;
  for (const Stake& stake : river.stakes) range.include({height(stake), height(stake)});
  return height(last) - height(first) > std::max(0.4 * range.span(), 0.01 * last.along);
}

void find_crossings(Draft& draft, std::span<const Box> bounds) {
  for (std::size_t a = 0; a < draft.rivers.size(); ++a) {
    for (std::size_t b = a; b < draft.rivers.size(); ++b) {
      if (!bounds[a].grown(draft.step).meets(bounds[b])) continue;
      const std::vector<Stake>& one = draft.rivers[a].stakes;
      const std::vector<Stake>& other = draft.rivers[b].stakes;
      for (std::size_t i = 0; i < one.size(); ++i) {
        for (std::size_t j = a == b ? i + 4 : 0; j < other.size(); ++j) {
          const double steps = length(one[i].at - other[j].at) / draft.step;
          if (steps < 0.75 && (a != b || other[j].along - one[i].along > 4 * draft.step)) {
            draft.crossings.push_back({{a, i}, {b, j}});
          }
          j += std::size_t(std::max(0.9 * steps - 2, 0.0));  // No stake that is skipped can be near.
        }
      }
    }
  }
}

// Metres that each stake may move aside, up to `most`, and meet no other water, nor its own, nor the world's edge.
std::vector<double> room_of(const Draft& draft, std::span<const Box> bounds, std::size_t own, double most) {
  constexpr double kShare = 0.4;  // Of a gap, since what lies across it moves too.
  const std::vector<Stake>& stakes = draft.rivers[own].stakes;
  const double reach = most / kShare;
  std::vector<double> room(stakes.size(), most);
  for (std::size_t r = 0; r < draft.rivers.size(); ++r) {
    if (!bounds[own].grown(reach).meets(bounds[r])) continue;
    const std::vector<Stake>& others = draft.rivers[r].stakes;
    for (std::size_t i = 0; i < stakes.size(); ++i) {
      if (!bounds[r].meets(box_about(stakes[i].at, reach))) continue;
      for (std::size_t j = 0; j < others.size(); ++j) {
        const double gap = length(others[j].at - stakes[i].at);
        if (r != own || std::abs(others[j].along - stakes[i].along) > 1.5 * gap) {
          room[i] = std::min(room[i], kShare * std::max(gap - draft.step, 0.0));
        }
        j += std::size_t(std::max(0.9 * (gap - reach) / draft.step - 1, 0.0));  // No stake that is skipped can be near.
      }
    }
  }
  const Extent& world = draft.brief.world.extent;
  for (std::size_t i = 0; i < stakes.size(); ++i) {
    double gap = stakes[i].lake ? 0 : HUGE_VAL;
    for (const DraftLake& lake : draft.lakes) gap = std::min(gap, lake.shore.inland(stakes[i].at, reach));
    const Vec2 in = stakes[i].at - world.origin;
    if (draft.brief.bounded) gap = std::min({gap, in.x, in.y, world.size.x - in.x, world.size.y - in.y});
    room[i] = std::clamp(kShare * gap, 0.0, room[i]);
  }
  for (std::size_t i = 1; i < room.size(); ++i) room[i] = std::min(room[i], room[i - 1] + kShare * draft.step);
  for (std::size_t i = room.size() - 1; i-- > 0;) room[i] = std::min(room[i], room[i + 1] + kShare * draft.step);
  return room;
}

// It owes nothing to the ground or the flow, so a river that is fitted again after erosion stays in its valley.
std::vector<Vec2> wandering_line(const Draft& draft, std::span<const Box> bounds, std::size_t own) {
  constexpr std::array kWavelengths{72.0, 33.0, 16.0};  // In widths.
  constexpr double kAmplitude = 0.21;                   // Of a wavelength.
  constexpr double kMostAside = 8;                      // Widths.
  const DraftRiver& river = draft.rivers[own];
  const std::vector<Stake>& stakes = river.stakes;
  // By Hack's law, a river of L km drains (L / 1.4)^(5/3) km².
  const double usual = std::max(3 * maths::pow(stakes.back().along / 1400, 5.0 / 6), 5.0);
  const double width = std::max(river.width.value_or(usual), 0.6 * draft.step);
  const std::vector<double> room = room_of(draft, bounds, own, kMostAside * width);
  std::vector<Vec2> line(stakes.size());
  std::ranges::transform(stakes, line.begin(), &Stake::at);
  for (std::size_t first = 0, last = 1; last < stakes.size(); ++last) {
    if (stakes[last].point == 0 && last + 1 < stakes.size()) continue;
    const double leg = stakes[last].along - stakes[first].along;
    for (std::size_t i = first + 1; i < last; ++i) {
      const double along = stakes[i].along;
      const double free = std::min(along - stakes[first].along, stakes[last].along - along);
      double aside = 0;
      for (const double widths : kWavelengths) {
        const double wavelength = widths * width;
        const Hash seed = mix_number(river.id, widths);
        const double swings = 2 * along / wavelength;
        aside += kAmplitude * wavelength * maths::smoothstep(leg / wavelength) *
                 maths::smoothstep(4 * free / wavelength) *
                 sway(seed, swings + 0.45 * sway(mix(seed, 1), 0.4 * swings));
      }
      const double most = std::min(room[i], leg / 6);
      if (most > 0)
        line[i] = line[i] + left_of(unit_of(stakes[i + 1].at - stakes[i - 1].at)) * (most * maths::tanh(aside / most));
    }
    first = last;
  }
  return line;
}

}  // namespace

std::vector<Stake> stakes_along(const Draft& draft, std::span<const Vec2> line) {
  const std::vector<double> ground = draft.land.heights(line);
  std::vector<Stake> stakes(line.size());
  for (std::size_t i = 0; i < line.size(); ++i) {
    Stake& stake = stakes[i];
    stake.at = line[i];
    stake.ground = ground[i];
    const double still =
        std::max<double>(draft.brief.sea, draft.found != nullptr ? draft.found->lake_at(line[i]) : -HUGE_VAL);
    if (stake.ground <= still) stake.still = float(still);
  }
  measure(stakes);
  find_lakes_under(draft, stakes);
  return stakes;
}

void add_river(Draft& draft, std::size_t sketch, const RiverSketch& river, const std::vector<Vec2>& knots, Hash id) {
  const shapes::Spline spline(knots, false);
  std::vector<Vec2> line;
  std::vector<std::size_t> of_knot;
  for (std::size_t k = 0; k + 1 < knots.size(); ++k) {
    const double from = spline.station_of(k);
    const double to = spline.station_of(k + 1);
    const double parts = std::max(std::ceil((to - from) / draft.step), 1.0);
    of_knot.push_back(line.size());
    line.push_back(knots[k]);
    for (Index i = 1; i < Index(parts); ++i) {
      line.push_back(spline.position_at(maths::lerp(from, to, double(i) / parts)).ground());
    }
  }
  of_knot.push_back(line.size());
  line.push_back(knots.back());
  DraftRiver own{
      .sketch = sketch, .id = id, .name = river.name, .width = river.width, .stakes = stakes_along(draft, line)};
  for (std::size_t k = 0; k < knots.size(); ++k) {
    own.stakes[of_knot[k]].pin = river.points[k].level;
    own.stakes[of_knot[k]].point = river.points[k].number;
  }
  if (std::ranges::all_of(own.stakes, [](const Stake& stake) { return std::isnan(stake.ground); })) {
    draft.fail(sketch, river.name, "the ground under the river is all void", "move it onto the land");
  }
  draft.rivers.push_back(std::move(own));
}

void connect(Draft& draft) {
  std::vector<Box> bounds;
  bounds.reserve(draft.rivers.size());
  for (DraftRiver& river : draft.rivers) {
    reach_lakes(draft, river, false);
    reach_lakes(draft, river, true);
    bounds.push_back(bounds_of(river));
  }
  for (std::size_t r = 0; r < draft.rivers.size(); ++r) {
    if (!runs_backward(draft, bounds, r)) continue;
    DraftRiver& river = draft.rivers[r];
    std::ranges::reverse(river.stakes);
    measure(river.stakes);
    draft.warnings.push_back(
        fmt::format("{}{}{} is drawn uphill, so it runs from its last point to its first: to have it cut through, give "
                    "the first a height",
                    river.name, river.name.empty() ? "" : " of ", draft.brief.sketches[river.sketch]->layer->label));
  }
  for (std::size_t r = draft.rivers.size(); r-- > 0;) {
    DraftRiver& river = draft.rivers[r];
    const Stake last = river.stakes.back();
    if (last.lake || last.ground <= draft.brief.sea) continue;
    river.trunk = trunk_near(draft, bounds, r, last.at, slack_of(draft, river));
    if (!river.trunk) continue;
    extend(draft, river, draft.rivers[river.trunk->river].stakes[river.trunk->stake].at, false);
    bounds[r] = bounds_of(river);
  }
  find_crossings(draft, bounds);
}

void wander(Draft& draft) {
  std::vector<Box> bounds(draft.rivers.size());
  std::ranges::transform(draft.rivers, bounds.begin(), bounds_of);
  std::vector<std::vector<Vec2>> lines(draft.rivers.size());
  for (std::size_t r = 0; r < lines.size(); ++r) lines[r] = wandering_line(draft, bounds, r);
  for (std::size_t r = 0; r < lines.size(); ++r) {
    std::vector<Stake> moved = stakes_along(draft, lines[r]);
    for (std::size_t i = 0; i < moved.size(); ++i) {
      moved[i].pin = draft.rivers[r].stakes[i].pin;
      moved[i].point = draft.rivers[r].stakes[i].point;
    }
    draft.rivers[r].stakes = std::move(moved);
  }
}

void meander(const Draft& draft, DraftRiver& river) {
  constexpr double kWidthsASwing = 5.5;  // A meander is 10 to 14 widths long (Leopold & Wolman 1960).
  std::vector<Stake>& stakes = river.stakes;
  // Metres to the nearest end, and to the nearest point of the recipe's.
  std::vector<double> free(stakes.size(), HUGE_VAL);
  const auto sweep = [&](std::size_t i, double& since, double run) {
    since = stakes[i].point > 0 ? 0 : since + run;
    free[i] = std::min(free[i], since);
  };
  double since = HUGE_VAL;
  for (std::size_t i = 1; i < stakes.size(); ++i) sweep(i, since, stakes[i].along - stakes[i - 1].along);
  since = HUGE_VAL;
  for (std::size_t i = stakes.size() - 1; i-- > 0;) sweep(i, since, stakes[i + 1].along - stakes[i].along);
  std::vector<Vec2> moved(stakes.size());
  double swings = 0;
  for (std::size_t i = 1; i + 1 < stakes.size(); ++i) {
    const Stake& stake = stakes[i];
    const double width = 2 * stake.half;
    const double swing = std::max(kWidthsASwing * width, 4 * draft.step);
    swings += (stake.along - stakes[i - 1].along) / swing;
    const double loose = std::min({stake.along, stakes.back().along - stake.along, free[i]}) / swing;
    moved[i] = left_of(unit_of(stakes[i + 1].at - stakes[i - 1].at)) *
               (0.9 * width * maths::smoothstep(loose) * maths::tanh(2.5 * sway(river.id, swings)));
  }
  for (std::size_t i = 0; i < stakes.size(); ++i) stakes[i].at = stakes[i].at + moved[i];
}

}  // namespace esker::drawn
