// A face of the street plan that is nearly convex and level is built as a block. Along all other streets run rows of
// lots, and a building is left out if an earlier one, or a road, is in its way.
#include "city/frontages.h"

#include <map>

#include "city/lots.h"
#include "city/occupancy.h"
#include "city/street_faces.h"
#include "city/town_map.h"
#include "core/maths.h"
#include "engine/road.h"

namespace esker::city {
namespace {

constexpr double kNarrowestMain = 2.9;  // Metres of half width.

// From a street's centre to the building line.
double setback_of(double half_width) { return half_width + (half_width > kNarrowestMain ? 3.25 : 2.25); }

// The parts of the terrain's roads that come near the town.
std::vector<Way> ways_of(const Town& town, const Terrain& terrain, const Progress& progress) {
  constexpr double kPiece = 20;  // Metres.
  const World& world = terrain.world();
  const TownMap map(town.at, world.grid.planet);
  const Extent everywhere{{-kFarthest, -kFarthest}, {2 * kFarthest, 2 * kFarthest}};
  std::vector<Way> ways;
  const auto add = [&](const std::vector<Vec3>& points, double half_width, Vec2 shift) {
    const double range = town.radius + half_width + kPiece;
    bool open = false;
    for (std::size_t i = 1; i < points.size(); ++i) {
      const auto in_plan = [&](Vec3 point) {
        const Vec2 place = map.plan_at(point.ground() + shift);
        return Vec3{place.x, place.y, point.z};
      };
      const Vec3 from = in_plan(points[i - 1]);
      const Vec3 to = in_plan(points[i]);
      const double run = length((to - from).ground());
      const bool far = run > 1e5 || length(from.ground()) > range + run;  // No road's vertices are so far apart.
      const Index count = far ? 0 : Index(run / kPiece) + 1;
      open &= !far;
      for (Index k = 0; k < count && run > 0.01; ++k) {
        const auto at = [&](Index step) { return from + (to - from) * (double(step) / double(count)); };
        const bool near = length(at(k).ground()) < range;
        if (near && !open) ways.push_back({{at(k)}, half_width});
        if (near) ways.back().points.push_back(at(k + 1));
        open = near;
      }
    }
  };
  for (const std::size_t layer : terrain.road_layers()) {
    const auto lines =
        terrain.layer_features(layer, world.endless ? std::optional(everywhere) : std::nullopt, progress);
    for (const Feature& line : lines->items) {
      for (Index copy = 0; copy < (world.grid.wrap ? 9 : 1) && is_carriageway(*lines, line); ++copy) {
        const Index east = (copy + 1) % 3 - 1;
        const Index north = (copy / 3 + 1) % 3 - 1;
        const Vec2 size = world.grid.extent.size;
        add(line.parts[0], line.values[0] / 2, {double(east) * size.x, double(north) * size.y});
      }
    }
  }
  return ways;
}

// The greatest convex block within a face's building lines, if that is most of it.
Outline block_in(const Face& face, const Town& town) {
  constexpr double kStraight = 2;  // Metres from its chord, of a run of street that is one edge of the block.
  Outline ring;
  Range heights;
  std::size_t start = 0;
  double sharpest = 1;
  for (std::size_t s = 0; s < face.size(); ++s) {
    const std::vector<Vec2>& points = face[s].points;
    const std::vector<Vec2>& before = face[(s + face.size() - 1) % face.size()].points;
    const Vec2 in = before.back() - before[before.size() - 2];
    const Vec2 out = points[1] - points[0];
    if (const double cosine = dot(in, out) / (length(in) * length(out)); cosine < sharpest) {
      std::tie(sharpest, start) = std::pair(cosine, ring.size());
    }
    for (std::size_t i = 0; i + 1 < points.size(); ++i) ring.push_back({points[i], setback_of(face[s].half_width)});
    heights.include(face[s].heights);
  }
  const double area = area_of(ring);
  if (area < 400 || area > maths::square(1.7 * town.block) || heights.span() > 0.07 * std::sqrt(area)) return {};
  std::ranges::rotate(ring, ring.begin() + Index(start));
  ring.push_back(ring.front());

  const Vec2 middle = middle_of(ring);
  const double far = 4 * town.block;
  Outline block{
      {middle + Vec2{-far, -far}}, {middle + Vec2{far, -far}}, {middle + Vec2{far, far}}, {middle + Vec2{-far, far}}};
  double verges = 0;  // Square metres.
  for (std::size_t first = 0, last = 0; first + 1 < ring.size(); first = last) {
    const auto run_to = [&](std::size_t end) {
      return Outline(ring.begin() + Index(first), ring.begin() + Index(end) + 1);
    };
    const auto inward_to = [&](std::size_t end) {
      const Vec2 chord = ring[end].at - ring[first].at;
      return left_of(chord) * (1 / std::max(length(chord), 1e-9));
    };
    for (last = first + 1; last + 1 < ring.size(); ++last) {
      const bool returns = length(ring[last + 1].at - ring[first].at) <= length(ring[last].at - ring[first].at);
      if (returns || span_along(run_to(last + 1), inward_to(last + 1)).span() > kStraight) break;
    }
    const double street = ring[(first + last) / 2].street;
    block = beyond(block, inward_to(last), span_along(run_to(last), inward_to(last)).high + street, street);
    verges += street * length(ring[last].at - ring[first].at);
  }
  return block.size() <= 8 && area_of(block) > 0.85 * (area - verges) ? block : Outline();
}

// The building line of a side, in lengths of up to about a block. It stops short of the streets that cross it.
std::vector<Kerb> kerbs_of(const Side& side, const Town& town) {
  constexpr double kCorner = 5.5;  // Metres.
  constexpr double kStep = 2;
  const std::vector<Vec2>& points = side.points;
  std::vector<double> stations{0};
  for (std::size_t i = 1; i < points.size(); ++i)
    stations.push_back(stations.back() + length(points[i] - points[i - 1]));
  const auto at = [&](double station) {
    const auto i = std::size_t(std::upper_bound(stations.begin() + 1, stations.end() - 1, station) - stations.begin());
    return points[i - 1] +
           (points[i] - points[i - 1]) * ((station - stations[i - 1]) / (stations[i] - stations[i - 1]));
  };
  const double span = stations.back() - 2 * kCorner;
  if (span < 3 * kStep) return {};
  const auto count = Index(span / (1.2 * std::min(town.block, 100.0))) + 1;
  const auto steps = Index(span / double(count) / kStep);
  std::vector<Kerb> kerbs(std::size_t(count), {.street = setback_of(side.half_width)});
  for (Index k = 0; k < count; ++k) {
    for (Index i = 0; i <= steps; ++i) {
      const double station = kCorner + span * double(k * steps + i) / double(count * steps);
      const Vec2 chord = at(station + kCorner) - at(station - kCorner);
      const Vec2 inward = left_of(chord) * (1 / std::max(length(chord), 1e-9));
      kerbs[k].points.push_back(at(station) + inward * kerbs[k].street);
      kerbs[k].inwards.push_back(inward);
    }
  }
  return kerbs;
}

class Developer {
 public:
  Developer(const Town& town, std::span<const Way> ways)
      : town_(town),
        zoning_{town, setback_of(kNarrowestMain), 0.46 * (1 - urbanity_of(town))},
        occupancy_(town.radius),
        chance_(mix_text(town.seed, "lots")) {
    zoning_.town.tallest = maths::lerp(std::min(town.tallest, 9.0), town.tallest, urbanity_of(town));
    for (const Way& way : ways) {
      for (std::size_t i = 1; i < way.points.size(); ++i) {
        occupancy_.add_road(way.points[i - 1].ground(), way.points[i].ground(), way.half_width);
      }
    }
  }

  std::vector<std::vector<Building>> run(const std::vector<Face>& faces, const Progress& progress) && {
    std::vector<Kerb> kerbs;
    for (const Face& face : faces) {
      progress.check();
      if (const Outline block = urbanity_of(town_) > 0.2 ? block_in(face, town_) : Outline(); !block.empty()) {
        keep(build_block(zoning_, block, character_at(middle_of(block)), chance_.next()));
        continue;
      }
      for (const Side& side : face) std::ranges::move(kerbs_of(side, town_), std::back_inserter(kerbs));
    }
    // Main streets get the corners.
    std::ranges::stable_sort(kerbs, {},
                             [](const Kerb& kerb) { return std::pair(-kerb.street, length(middle_of(kerb))); });
    for (std::size_t i = 0; i < kerbs.size() && urbanity_of(town_) < 0.5 && town_.radius >= 120; ++i) {
      if (keep_whole(build_church(town_, kerbs[i]))) break;
    }
    for (const Kerb& kerb : kerbs) keep(build_row(zoning_, kerb, character_at(middle_of(kerb)), chance_.next()));

    std::vector<std::vector<Building>> groups;
    groups.reserve(groups_.size());
    for (auto& [square, group] : groups_) groups.push_back(std::move(group));
    return groups;
  }

 private:
  std::pair<Index, Index> square_of(Vec2 place) const {
    const double side = 5 * std::min(town_.block, 100.0);
    return {Index(std::floor(place.y / side)), Index(std::floor(place.x / side))};
  }

  // A district's, which no small town has room to vary much.
  double character_at(Vec2 place) const {
    const auto [north, east] = square_of(place);
    return 0.5 + maths::lerp(0.3, 0.5, urbanity_of(town_)) * signed_unit(mix(town_.seed, north, east));
  }

  void file(Building building) { groups_[square_of(building.footprint.corners[0])].push_back(std::move(building)); }

  void keep(std::vector<Building> row) {
    ++rows_;
    for (Building& building : row) {
      if (occupancy_.claim(building.footprint, rows_)) file(std::move(building));
    }
  }

  bool keep_whole(Precinct precinct) {
    if (precinct.buildings.empty() || !occupancy_.claim(precinct.ground, ++rows_)) return false;
    for (Building& building : precinct.buildings) file(std::move(building));
    return true;
  }

  const Town& town_;
  Zoning zoning_;
  Occupancy occupancy_;
  Chance chance_;
  Index rows_ = 0;
  std::map<std::pair<Index, Index>, std::vector<Building>> groups_;
};

}  // namespace

std::vector<std::vector<Building>> build_along_roads(const Town& town, const Terrain& terrain,
                                                     const Progress& progress) {
  const std::vector<Way> ways = ways_of(town, terrain, progress);
  return Developer(town, ways).run(faces_of(ways, town.radius), progress);
}

}  // namespace esker::city
