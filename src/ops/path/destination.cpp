#include "ops/path/destination.h"

#include <fmt/format.h>

#include <set>

#include "engine/road.h"
#include "ops/roads/swath.h"
#include "ops/shapes/survey.h"

namespace esker::paths {
namespace {

constexpr double kApproach = 32;  // Metres for which the road is in line with the street.

// Where a street ends. Costs are in metres of road.
struct Gate {
  Vec2 place;
  Vec3 end;
  Vec3 outward;  // Of length 1.
  double cost = 0;
  double height = 0;

  Vec3 approach() const { return end + outward * kApproach; }
};

double distance_to(Vec3 point, Vec3 from, Vec3 to) {
  const Vec3 way = to - from;
  return length(point - from - way * std::clamp(dot(point - from, way) / std::max(dot(way, way), 1e-9), 0.0, 1.0));
}

class Gates {
 public:
  Gates(std::span<const Road> streets, const Setting& setting)
      : datum_(setting.planet),
        subgrade_(setting.subgrade()),
        grid_(shapes::survey_grids(setting)(5)),
        setting_(setting) {
    std::multiset<std::pair<double, double>> uses;
    Vec3 sum;
    for (const Road& street : streets) {
      for (const Vec2 knot : street.knots) {
        uses.emplace(knot.x, knot.y);
        sum = sum + knots_.emplace_back(datum_.point(knot));
      }
    }
    const Vec3 centre = sum * (1 / double(knots_.size()));
    double radius = 0;
    for (const Vec3 knot : knots_) radius = std::max(radius, length(knot - centre));
    const double widest = std::ranges::max_element(streets, {}, &Road::half_width)->half_width;
    for (const Road& street : streets) {
      const std::vector<Vec2>& knots = street.knots;
      for (const auto& [place, before] : {std::pair(knots[0], knots[1]), {knots.back(), knots[knots.size() - 2]}}) {
        const Vec3 end = datum_.point(place);
        const bool joined = uses.count({place.x, place.y}) > 1;
        const double cost =
            radius - length(end - centre) + (street.half_width < widest ? radius : 0) + (joined ? 4 * radius : 0);
        each_.push_back({place, end, normalized(end - datum_.point(before)), cost});
      }
    }
    survey();
  }

  void lead(Rows& line, double grade) const {
    constexpr double kThroughTown = 60;  // For each knot of a street that the straight way passes.
    const Vec3 from = datum_.point({line.back()[0], line.back()[1]});
    const double height = line.back().size() > 2 ? line.back()[2] : read(subgrade_.ground, {&from, 1})[0];
    const auto cost_of = [&](const Gate& gate) {
      const Vec3 way = gate.approach() - from;
      const double climb = std::abs(gate.height - height) / std::max(grade, 1e-3);
      const auto is_passed = [&](Vec3 knot) { return distance_to(knot, from, gate.approach()) < kApproach * 0.75; };
      const double turn = 1 + dot(way, gate.outward) / std::max(length(way), 1e-9);
      return gate.cost + (climb > length(way) ? climb : length(way)) + 4 * kApproach * turn +
             kThroughTown * double(std::ranges::count_if(knots_, is_passed));
    };
    std::vector<double> costs(each_.size());
    std::ranges::transform(each_, costs.begin(), cost_of);
    const Gate& best = each_[std::ranges::min_element(costs) - costs.begin()];
    if (length(best.end - from) > 2 * kApproach) {
      const Vec2 approach = datum_.place(best.approach());
      line.push_back({approach.x, approach.y});
    }
    line.push_back({best.place.x, best.place.y});
  }

 private:
  std::vector<double> read(const Surface& surface, std::span<const Vec3> points) const {
    const roads::Swath swath(surface, grid_, subgrade_.halo(grid_), points, 0, setting_.progress());
    std::vector<double> values(points.size());
    for (std::size_t i = 0; i < points.size(); ++i) values[i] = swath.height(i, points[i]);
    return values;
  }

  // A street may have ended because it met water, a steep slope or the world's edge, and then no road can go on.
  void survey() {
    constexpr std::size_t kLooks = 5;  // From the end itself, half an approach apart.
    constexpr double kBarred = 1e5;
    constexpr double kAMetre = 60;  // Of cut or fill.
    std::vector<Vec3> points;
    points.reserve(kLooks * each_.size());
    for (const Gate& gate : each_) {
      for (std::size_t k = 0; k < kLooks; ++k) {
        points.push_back(datum_.on_surface(gate.end + gate.outward * (double(k) * kApproach / 2)));
      }
    }
    const std::vector<double> heights = read(subgrade_.ground, points);
    const std::vector<double> depths =
        subgrade_.water ? read(*subgrade_.water, points) : std::vector<double>(points.size());
    const bool has_edges = !setting_.planet && !setting_.endless && !setting_.wrap;
    const shapes::Box world = shapes::Box::around(setting_.extent.center(), setting_.extent.size * 0.5);
    for (std::size_t i = 0; i < points.size(); ++i) {
      Gate& gate = each_[i / kLooks];
      if (i % kLooks == 0) gate.height = heights[i];
      const bool is_land = heights[i] > setting_.sea_level.value_or(-HUGE_VAL) && !(depths[i] > 0) &&
                           (!has_edges || world.meets(shapes::Box::at(points[i])));
      const double excess = std::abs(heights[i] - gate.height) - 0.08 * length(points[i] - gate.end);
      gate.cost += !is_land ? kBarred : excess > 0 ? kAMetre * excess : 0;
    }
  }

  shapes::Datum datum_;
  Subgrade subgrade_;
  Grid grid_;
  const Setting& setting_;
  std::vector<Vec3> knots_;
  std::vector<Gate> each_;
};

}  // namespace

std::vector<Rows> led_to_town(const PathKeys& keys, const Setting& setting) {
  std::vector<Road> streets = setting.subgrade().roads_beneath();
  std::vector<std::string> towns;
  for (const Road& road : streets) {
    if (!road.town.empty() && std::ranges::count(towns, road.town) == 0) towns.push_back(road.town);
  }
  std::erase_if(streets, [&](const Road& road) { return road.town != keys.to; });
  if (streets.empty()) {
    setting.fail("to", fmt::format("there is no town \"{}\" with streets for \"to\" to lead to", keys.to),
                 towns.empty() ? "name a [[city]] that is enabled, has streets = true, and lies on dry, gentle ground"
                               : suggest(keys.to, towns));
  }
  const Gates gates(streets, setting);
  std::vector<Rows> lines = keys.points;
  for (Rows& line : lines) gates.lead(line, keys.steepest());
  return lines;
}

}  // namespace esker::paths
