// The valleys of rivers and the banks of lakes, with the ravines that dissect their walls.
#include "ops/water/drawn/draft.h"
#include "ops/water/drawn/section.h"

namespace esker::drawn {
namespace {

double widest_of(const Station& station) { return std::max(station.reach, station.spread); }

// So that a valley's outline has no corners.
void even_out(std::vector<Station>& stations, bool closed) {
  const std::size_t count = stations.size();
  if (count == 0) return;
  for (const auto member : {&Station::reach, &Station::spread}) {
    const auto carry = [&](std::size_t from, std::size_t to) {
      const double kept = stations[from].*member - 0.7 * length(stations[to].at - stations[from].at);
      if (kept > stations[to].floor) stations[to].*member = std::max(stations[to].*member, kept);
    };
    const std::size_t steps = closed ? 2 * count : count;
    for (std::size_t i = 1; i < steps; ++i) carry((i - 1) % count, i % count);
    for (std::size_t i = steps - 1; i > 0; --i) carry(i % count, (i - 1) % count);
  }
  for (const auto member : {&Station::wall, &Station::floor}) {
    std::vector<double> values(count);
    std::ranges::transform(stations, values.begin(), member);
    values = smoothed(std::move(values), 40, closed);
    for (std::size_t i = 0; i < count; ++i) stations[i].*member = values[i];
  }
}

// A wall that is no steeper than the hillside over it would chase that to its top. `outs` are the ways to look.
void steepen(Station& station, const Land& land, std::initializer_list<Vec2> outs) {
  constexpr double kSteepestHillside = 1.5;
  const double walls = station.reach - 3 * station.floor;
  if (!(walls > 0)) return;
  const double run = std::max(walls / 3, land.spacing());
  double hillside = 0;
  for (const Vec2 out : outs) {
    const Vec2 foot = station.at + out * station.floor;
    hillside = std::max(hillside, (land.ground(foot + out * run) - land.ground(foot)) / run);
  }
  const double wall = station.wall + 0.7 * std::min(hillside, kSteepestHillside);
  station.reach -= walls * (1 - station.wall / wall);
  station.wall = wall;
}

// Dry ravines climb the walls from a valley's floor until they come out on the old ground, and fork on the way.
class Ravines {
 public:
  Ravines(const Land& land, Strokes& strokes) : land_(land), strokes_(strokes) {}

  // `side` is 1 for the left wall, and -1 for the right.
  void along(std::span<const Station> stations, double side, Hash seed) {
    double next = 0;  // Metres to the next one.
    for (std::size_t i = 1; i < stations.size(); ++i) {
      const Station& foot = stations[i];
      const Vec2 leg = foot.at - stations[i - 1].at;
      const Vec2 out = left_of(unit_of(leg)) * side;
      const double cut = land_.ground(foot.at + out * foot.floor) - foot.level - foot.bank;
      const double width = cut / foot.wall;
      next = std::min(next, 1.5 * width + 5 * foot.floor) - length(leg);
      if (!(cut > kShallowest) || next > 0) continue;
      const Hash own = mix(seed, i);
      next = (0.3 + 0.7 * unit(own)) * (width + 5 * foot.floor);
      const Vec2 way = unit_of(out - unit_of(leg) * (0.1 + 0.45 * signed_unit(mix(own, 1))));
      mouth_ = {foot.at + out * (0.8 * foot.floor), cut, 1.7 * (width + 2 * foot.floor)};
      climb({.at = mouth_.at, .level = foot.level + 1.5 * foot.bank}, way, foot.wall, width + 2 * foot.floor, own, 1);
    }
  }

 private:
  static constexpr double kShallowest = 8;  // Metres.

  // Of the ravine that is being cut. However the ground rises, that grows shallower, and ends within `length`.
  struct Mouth {
    Vec2 at;
    double cut = 0;
    double length = 1;

    double deepest(Vec2 point) const { return cut * (1 - dot(point - at, point - at) / (length * length)); }
  };

  void climb(Station from, Vec2 way, double wall, double width, Hash seed, int forks) {
    constexpr int kSteps = 16;
    const double stride = width / 6;
    const double steepness = 0.15 + 0.4 * unit(mix(seed, 2));
    const auto fit = [&](Station& station) {
      const double ground = land_.ground(station.at);
      station.level = std::max(station.level, ground - mouth_.deepest(station.at));
      const double cut = ground - station.level;
      station.wall = wall + 0.08;
      station.reach = cut > 0 ? 3 * cut / station.wall + stride : stride;
      return cut > 0;
    };
    if (!fit(from)) return;
    for (int step = 0; step < kSteps; ++step) {
      const Vec2 heading = unit_of(way + left_of(way) * (0.7 * sway(seed, 0.5 * step)));
      const double slope = wall * std::min(steepness + 0.09 * step, 1.2);
      Station to{.at = from.at + heading * stride, .level = from.level + slope * stride};
      const bool goes_on = fit(to);
      strokes_.add({to, from}, std::max(from.reach, to.reach) + 5 * kRavineSway + rounding_of(width + to.reach));
      if (!goes_on) return;
      if (const Hash fork = mix(seed, step, 3); forks > 0 && step > 1 && unit(fork) < 0.3) {
        const double turn = signed_unit(mix(fork, 1)) > 0 ? 0.8 : -0.8;
        climb(to, unit_of(way + left_of(way) * turn), wall, 0.7 * width, fork, forks - 1);
      }
      from = to;
    }
  }

  const Land& land_;
  Strokes& strokes_;
  Mouth mouth_;
};

std::vector<Station> valley_of(const DraftRiver& river, const Land& land, const Strokes& rims) {
  std::vector<Station> stations(river.stakes.begin(), river.stakes.end());
  for (std::size_t i = 0; i < stations.size(); ++i) {
    const Stake& before = river.stakes[i > 0 ? i - 1 : 0];
    const Stake& after = river.stakes[std::min(i + 1, stations.size() - 1)];
    const Stake& stake = river.stakes[i];
    Station& station = stations[i];
    station.fall = (before.level - after.level) / std::max(after.along - before.along, 1e-9);
    // A steep river has hardly a floor.
    station.floor = station.half + (station.floor - station.half) * (0.4 + 0.6 / (1 + 25 * station.fall));
    double highest = stake.highest;
    rims.each_near(box_about(stake.at, 0), [&](const Stroke& rim) {
      highest = std::max(highest, Section(rim).raised(stake.at, stake.highest));
    });
    fit_walls(station, stake.afloat || stake.lake ? HUGE_VAL : stake.lowest,
              stake.afloat && stake.lake ? -HUGE_VAL : highest);
    const Vec2 left = left_of(unit_of(after.at - before.at));
    steepen(station, land, {left, left * -1.0});
    if (is_sill(river.stakes, i)) station.depth = std::min(station.depth, 0.1);
  }
  even_out(stations, false);
  // The walls at the foot of a steep reach must not undercut it.
  for (std::size_t i = 1; i < stations.size(); ++i) {
    Station& foot = stations[i];
    for (std::size_t k = i; k-- > 0;) {
      if (river.stakes[i].along - river.stakes[k].along >= foot.reach) break;
      const double run = std::max(length(stations[k].at - foot.at), 1e-9);
      const double rise = stations[k].level - foot.level - 0.5 * foot.wall * std::max(run - 2 * foot.floor, 0.0);
      foot.fall = std::max(foot.fall, rise / run);
    }
  }
  return stations;
}

// A floor swings from side to side of its river, and leaves spurs between its bends.
std::vector<Station> winding(std::vector<Station> stations, Hash seed) {
  std::vector<Vec2> line(stations.size());
  std::ranges::transform(stations, line.begin(), &Station::at);
  line = smoothed(std::move(line), 30, false);
  double swings = 0;
  for (std::size_t i = 1; i + 1 < stations.size(); ++i) {
    Station& station = stations[i];
    const double amplitude = 1.3 * station.floor + 0.035 * station.reach;
    swings += length(line[i] - line[i - 1]) / (5 * amplitude);
    const double loose = maths::smoothstep(double(std::min(i, stations.size() - 1 - i)) / 12) / (1 + 12 * station.fall);
    const double aside = amplitude * loose * sway(seed, swings) * (0.75 + 0.45 * sway(mix(seed, 1), 0.31 * swings));
    if (station.spread > 0 || station.afloat) continue;
    station.at = station.at + left_of(unit_of(line[i + 1] - line[i - 1])) * aside;
    station.floor = 0.65 * station.floor + 0.9 * std::abs(aside);
    station.reach += 2 * std::abs(aside);
  }
  return stations;
}

std::vector<Station> bank_of(const DraftLake& lake, std::size_t number, const Land& land) {
  const Ring& ring = lake.shore.rings()[number];
  std::vector<Station> stations(ring.size());
  for (std::size_t i = 0; i < ring.size(); ++i) {
    const double ground = lake.ground[number][i];
    Station& station = stations[i];
    station = {.at = ring[i], .level = lake.level, .bank = lake.bank};
    station.floor = lake.beach * (0.4 + 1.2 / (1 + std::max(0.0, ground - lake.level) / lake.beach));
    fit_walls(station, ground, ground);
    // A bay's shore may face along the hillside, so every way is tried.
    steepen(station, land, {{1, 0}, {0.7, 0.7}, {0, 1}, {-0.7, 0.7}, {-1, 0}, {-0.7, -0.7}, {0, -1}, {0.7, -0.7}});
  }
  even_out(stations, true);
  stations.push_back(stations.front());
  return stations;
}

}  // namespace

void fit_walls(Station& station, double lowest, double highest) {
  const double cut = std::max(0.0, highest - station.level - station.bank);
  const double fill = std::max(0.0, station.level + station.bank - lowest);
  station.wall = maths::lerp(0.24, 0.72, cut / (cut + 70));
  station.reach = 2 * station.floor + 3 * std::max(cut, 0.3 * fill) / station.wall;
  // Ground that is built up is a broad flat, and no causeway.
  station.floor += std::min(1.5 * fill, 6 * station.floor);
  station.reach += station.floor;
  station.spread = fill > 0.05 ? 3 * station.floor + 3 * fill / kApronSlope : 0;
}

// A stroke may be as long as it keeps near its stations.
void add_valley(std::span<const Station> stations, Strokes& strokes) {
  for (std::size_t first = 0, last = 1; last < stations.size(); ++last) {
    if (last + 1 < stations.size()) {
      const Stroke longer{stations[first], stations[last + 1]};
      const auto fits = [&](const Station& station) {
        const Abreast at(longer, station.at);
        return at.distance < 0.15 * station.floor &&
               std::abs(at(&Station::level) - station.level) < 0.5 * station.bank &&
               std::abs(at(&Station::reach) - station.reach) < 0.05 * station.reach &&
               std::abs(at(&Station::spread) - station.spread) <= 0.05 * station.spread;
      };
      if (last - first < 24 && std::ranges::all_of(stations.subspan(first + 1, last - first), fits)) continue;
    }
    const double widest = std::max(widest_of(stations[first]), widest_of(stations[last]));
    strokes.add({stations[first], stations[last]}, widest + rounding_of(widest));
    first = last;
  }
}

void add_course(Course course, Waterway& waterway) {
  for (std::size_t i = 1; i < course.stations.size(); ++i) {
    const Stroke stroke{course.stations[i - 1], course.stations[i]};
    course.channel.add(stroke, 5 * std::max(stroke.from.half, stroke.to.half));
  }
  waterway.bounds = waterway.bounds.with(course.channel.bounds());
  waterway.courses.push_back(std::move(course));
}

void shape_valleys(const Draft& draft, Waterway& waterway) {
  Ravines ravines(draft.land, waterway.valleys);
  for (const DraftLake& lake : draft.lakes) {
    for (std::size_t ring = 0; ring < lake.ground.size(); ++ring) {
      const std::vector<Station> stations = bank_of(lake, ring, draft.land);
      add_valley(stations, waterway.valleys);
      ravines.along(stations, -1, mix(lake.id, ring));
    }
    waterway.lakes.push_back(lake);
  }
  const Strokes rims = waterway.valleys;
  for (const DraftRiver& river : draft.rivers) {
    std::vector<Station> stations = valley_of(river, draft.land, rims);
    const std::vector<Station> valley = winding(stations, mix(river.id, 2));
    add_valley(valley, waterway.valleys);
    for (const double side : {-1.0, 1.0}) ravines.along(valley, side, mix_number(river.id, side));
    add_course({river.kind, river.sketch, river.id, river.order, std::move(stations)}, waterway);
  }
  waterway.bounds = waterway.bounds.with(waterway.valleys.bounds());
}

}  // namespace esker::drawn
