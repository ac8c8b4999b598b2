#include "ops/plates/tectonics.h"

#include <numeric>

#include "core/maths.h"

namespace esker::ops::tectonics {
namespace {

Vec3 on_sphere(double z, double turns) {
  const Vec2 around = maths::direction(turns) * std::sqrt(1 - z * z);
  return {around.x, around.y, z};
}

Vec3 drawn_direction(Hash hash) { return on_sphere(signed_unit(mix(hash, 0)), unit(mix(hash, 1))); }

std::size_t plate_at(const std::vector<Plate>& plates, Vec3 place) {
  return std::ranges::max_element(plates, {}, [&](const Plate& plate) { return dot(plate.pull, place); }) -
         plates.begin();
}

// Each centre is the loneliest of a few, and a few plates are much larger than the rest.
std::vector<Plate> drawn_plates(Hash seed, int count) {
  constexpr int kCandidates = 4;
  std::vector<Plate> plates;
  plates.reserve(count);
  for (int number = 0; number < count; ++number) {
    const Hash own = mix(seed, number);
    std::pair<double, int> best{HUGE_VAL, 0};
    for (int k = 0; k < kCandidates; ++k) {
      double nearness = -1;
      for (const Plate& other : plates)
        nearness = std::max(nearness, dot(normalized(other.pull), drawn_direction(mix(own, k))));
      best = std::min(best, {nearness, k});
    }
    const double size = unit(mix_text(own, "size"));
    plates.push_back({drawn_direction(mix(own, best.second)) * (1 + 3.5 * size * size * size / count),
                      drawn_direction(mix_text(own, "spin"))});
  }
  return plates;
}

void choose_continents(double land, const std::function<bool(Vec3)>& is_land, std::vector<Plate>& plates) {
  constexpr int kProbes = 2000;  // On a Fibonacci spiral.
  std::vector<double> areas(plates.size());
  std::vector<double> sketched(plates.size());
  for (int k = 0; k < kProbes; ++k) {
    const Vec3 place = on_sphere((2.0 * k + 1) / kProbes - 1, k * std::numbers::phi);
    const std::size_t plate = plate_at(plates, place);
    areas[plate] += 1.0 / kProbes;
    if (is_land && is_land(place)) sketched[plate] += 1.0 / kProbes;
  }
  double left = 0.1 + 1.2 * land;  // Such a plate has shelves and ocean too.
  for (std::size_t k = 0; k < plates.size(); ++k) {
    plates[k].continental = is_land ? sketched[k] > 0.25 * areas[k] : areas[k] < 2 * left;
    if (plates[k].continental) left -= areas[k];
  }
}

// The arc on which two plates both beat all others, if there is one. The first is on the side of its normal.
std::optional<Border> arc_between(const std::vector<Plate>& plates, std::size_t one, std::size_t other) {
  constexpr int kSteps = 360;
  const Vec3 normal = normalized(plates[one].pull - plates[other].pull);
  const Vec3 start = normalized(cross(plates[one].pull, normal));
  Vec3 sum;
  int steps = 0;
  for (int k = 0; k < kSteps; ++k) {
    const Vec2 way = maths::direction(double(k) / kSteps);
    const Vec3 place = start * way.x + cross(normal, start) * way.y;
    const double own = dot(plates[one].pull, place) + 1e-9;
    if (std::ranges::any_of(plates, [&](const Plate& plate) { return dot(plate.pull, place) > own; })) continue;
    sum = sum + place;
    ++steps;
  }
  if (steps < 2 || steps > kSteps / 2) return {};
  const Vec3 middle = normalized(sum);
  return Border{.normal = normal,
                .middle = middle,
                .tangent = cross(normal, middle),
                .half = maths::direction(0.5 * steps / kSteps)};
}

Border classed(Border border, const Plate& one, const Plate& other) {
  constexpr double kSliding = 0.15;  // Of the usual speed.
  constexpr double kYoungRifts = 0.3;
  const double closing = -dot(cross(one.spin - other.spin, border.middle), border.normal);
  const bool both = one.continental && other.continental;
  border.speed = std::min(0.4 + 0.6 * std::abs(closing), 1.0);
  if (closing < -kSliding) {
    border.kind = both && unit(mix_text(border.seed, "age")) < kYoungRifts ? Border::Kind::rift : Border::Kind::ridge;
  } else if (closing > kSliding) {
    border.kind = both ? Border::Kind::collision : Border::Kind::subduction;
  }
  // The denser plate sinks.
  const bool first_rides = one.continental == other.continental ? border.seed % 2 == 0 : one.continental;
  if (!first_rides) border.normal = border.normal * -1;
  border.under_continent = one.continental || other.continental;
  return border;
}

std::vector<Volcano> hot_spots(Hash seed, const std::vector<Plate>& plates) {
  constexpr int kSpots = 36;
  std::vector<Volcano> all;
  for (int spot = 0; spot < kSpots; ++spot) {
    const Hash own = mix(mix_text(seed, "hot spot"), spot);
    Vec3 place = drawn_direction(own);
    const Vec3 spin = plates[plate_at(plates, place)].spin;
    const double vigour = 0.45 + 0.55 * unit(mix_text(own, "vigour"));
    const int count = 4 + int(14 * unit(mix_text(own, "length")));
    for (int age = 0; age < count; ++age) {
      const double size = vigour * (0.6 + 0.4 * unit(mix(own, age, 1))) * (1 - 0.5 * age / count);
      all.push_back({place, 60 + 70 * size, 8000 * size});
      const Vec3 drift = normalized(cross(spin, place)) + drawn_direction(mix(own, age, 2)) * 0.35;
      place = normalized(place + drift * ((70 + 130 * unit(mix(own, age, 3))) / kRadius));
    }
  }
  return all;
}

}  // namespace

Tectonics::Tectonics(Hash seed, int count, double land, const std::function<bool(Vec3)>& is_land)
    : plates(drawn_plates(seed, count)), volcanoes(hot_spots(seed, plates)) {
  choose_continents(land, is_land, plates);
  for (std::size_t one = 0; one < plates.size(); ++one) {
    for (std::size_t other = 0; other < one; ++other) {
      std::optional<Border> arc = arc_between(plates, one, other);
      if (!arc) continue;
      arc->seed = mix(seed, one, other);
      borders.push_back(classed(*arc, plates[one], plates[other]));
    }
  }
}

double Tectonics::buoyancy_at(Vec3 place) const {
  const double softness = 0.7 / std::sqrt(double(plates.size()));
  double best = -2;
  for (const Plate& plate : plates) best = std::max(best, dot(plate.pull, place));
  double sum = 0;
  double total = 0;
  for (const Plate& plate : plates) {
    const double weight = maths::square(std::max(dot(plate.pull, place) - best + softness, 0.0));
    sum += plate.continental ? weight : -weight;
    total += weight;
  }
  return sum / total;
}

}  // namespace esker::ops::tectonics
