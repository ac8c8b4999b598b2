// Avenues run out from a central district and ring roads join them. Main streets cut the sectors between into
// districts, each district has a grid of its own, and one smooth map bends the whole.
#include "city/streets.h"

#include <array>

#include "core/maths.h"

namespace esker::city {
namespace {

// Widths, in lanes.
constexpr double kAvenue = 2.4;
constexpr double kRingRoad = 2.1;
constexpr double kMainStreet = 1.5;

enum Purpose : std::uint8_t { kSpokes, kSectors, kBends, kEdge };

// In blocks. A block's edges stay straight while the street between bends, so these must stay gentle: together they
// take an edge of three blocks at most 0.11 of a block from its chord, which is less than a lane's width.
struct Bend {
  double wavelength;
  double amplitude;
};
constexpr std::array kBendsOfStreets{Bend{17, 0.5}, Bend{53, 1.5}};

// Smooth, from -1 to 1, with a feature in each unit square.
double patchiness(Hash seed, Vec2 point) {
  const Vec2 floor{std::floor(point.x), std::floor(point.y)};
  const auto row = [&](Index north) {
    const auto at = [&](Index east) { return signed_unit(mix(seed, Index(floor.x) + east, Index(floor.y) + north)); };
    return maths::lerp(at(0), at(1), maths::smoothstep(point.x - floor.x));
  };
  return maths::lerp(row(0), row(1), maths::smoothstep(point.y - floor.y));
}

// Cuts an outline into slices about `width` wide, spread unevenly over `span`.
std::vector<Outline> slices(Outline rest, Vec2 direction, Range span, double width, double street, Chance chance) {
  const Index count = std::max<Index>(std::llround(span.span() / width), 1);
  std::vector<Outline> parts;
  for (Index i = 1; i < count && !rest.empty(); ++i) {
    const double at = span.low + span.span() * (double(i) + chance.between(-0.13, 0.13)) / double(count);
    const Range left = span_along(rest, direction);
    if (at - left.low < 0.3 * width || left.high - at < 0.3 * width) continue;
    parts.push_back(short_of(rest, direction, at, street));
    rest = beyond(rest, direction, at, street);
  }
  parts.push_back(std::move(rest));
  std::erase_if(parts, [](const Outline& part) { return part.empty(); });
  return parts;
}

}  // namespace

double remoteness_of(const Town& town, Vec2 point) {
  const Vec2 share = point * (1 / town.radius);
  const Hash seed = mix(town.seed, int(kEdge));
  return length(share) * (1.1 + 0.2 * patchiness(seed, share * 2.3) + 0.1 * patchiness(seed + 1, share * 6.1));
}

double urbanity_of(const Town& town) { return maths::smoothstep((town.radius - 250) / 750); }

Streets::Streets(const Town& town)
    : town_(town),
      lane_(std::max(0.06 * town.block, 3.0)),
      grain_(maths::direction(unit(mix(town.seed, int(kBends))))) {
  drift_ = bent({});
}

// Shears, so that no two points ever meet.
Vec2 Streets::bent(Vec2 point) const {
  Chance chance(mix(town_.seed, int(kBends)));
  Vec2 along = grain_;
  for (const Bend& bend : kBendsOfStreets) {
    for (int axis = 0; axis < 2; ++axis) {
      const double turns = dot(point, along) / (bend.wavelength * town_.block) + chance.between(0, 1);
      along = left_of(along);
      point = point + along * (bend.amplitude * town_.block * maths::direction(turns).y);
    }
    along = turned(along, {0.8, 0.6});
  }
  return point - drift_;
}

std::vector<District> Streets::districts() const {
  Chance chance(mix(town_.seed, int(kSpokes)));
  const auto count = std::size_t(chance.between(5, 8));
  const double first = chance.between(0, 1);
  std::vector<Vec2> spokes(count);
  for (std::size_t i = 0; i < count; ++i) {
    spokes[i] = maths::direction(first + (double(i) + chance.between(-0.17, 0.17)) / double(count));
  }
  const auto ring_at = [&](double radius) {
    Outline ring;
    for (const Vec2 spoke : spokes) ring.push_back({spoke * (radius * chance.between(0.9, 1.1)), kRingRoad * lane_});
    return ring;
  };

  std::vector<District> districts;
  double radius = std::max(0.2 * town_.radius, 2.4 * town_.block);
  Outline inner = ring_at(radius);
  divide({inner, mix(town_.seed, int(kSectors)), true}, districts);
  // A ring's sides come as near as 0.59 of its radius.
  while (0.59 * radius < town_.radius + 6 * town_.block) {
    radius = std::max(1.7 * radius, radius + 4 * town_.block);
    const Outline outer = ring_at(radius);
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t next = (i + 1) % count;
      const Outline sector{{inner[i].at, kAvenue * lane_}, outer[i], {outer[next].at, kAvenue * lane_}, inner[next]};
      divide({sector, chance.next()}, districts);
    }
    inner = outer;
  }
  return districts;
}

void Streets::divide(const District& district, std::vector<District>& districts) const {
  const Outline& outline = district.outline;
  if (outline.empty()) return;
  const Vec2 middle = middle_of(outline);
  double reach = 0;
  for (const Corner& corner : outline) reach = std::max(reach, length(corner.at - middle));
  if (length(middle) - reach > town_.radius + 6 * town_.block) return;  // Bending moves nothing so far.

  Chance chance(district.seed);
  Vec2 along = district.central ? grain_ : heading_of(outline, longest_edge(outline));
  if (span_along(outline, left_of(along)).span() > span_along(outline, along).span()) along = left_of(along);
  if (span_along(outline, along).span() < town_.block * chance.between(6, 10)) return districts.push_back(district);
  if (!district.central) along = turned(along, maths::direction_degrees(chance.between(-12, 12)));
  const Range span = span_along(outline, along);
  const double at = span.low + span.span() * chance.between(0.38, 0.62);
  divide({short_of(outline, along, at, kMainStreet * lane_), chance.next(), district.central}, districts);
  divide({beyond(outline, along, at, kMainStreet * lane_), chance.next(), district.central}, districts);
}

std::vector<Outline> Streets::blocks(const District& district) const {
  const Outline& outline = district.outline;
  Chance chance(scramble(district.seed));
  Vec2 along = grain_;
  if (!district.central) {
    const std::size_t any = chance.next() % outline.size();
    along = heading_of(outline, chance.happens(0.6) ? longest_edge(outline) : any);
    if (chance.happens(0.35)) along = left_of(along);
  }
  const double stretch = district.central ? 1.1 : chance.between(1.15, 1.45);
  const bool staggered = !district.central && chance.happens(0.45);  // Cross streets end in T junctions.
  const Hash crossings = chance.next();
  const Vec2 across = left_of(along);

  std::vector<Outline> blocks;
  for (const Outline& row :
       slices(outline, across, span_along(outline, across), town_.block / stretch, lane_, Chance(chance.next()))) {
    Range span = span_along(outline, along);
    const double width = town_.block * stretch;
    if (staggered) span.low -= width * chance.between(0, 1);
    for (Outline& part : slices(row, along, span, width, lane_, Chance(staggered ? chance.next() : crossings))) {
      Outline block = kerbs(std::move(part));
      if (!block.empty()) blocks.push_back(std::move(block));
    }
  }
  return blocks;
}

Outline Streets::kerbs(Outline block) const {
  for (Corner& corner : block) corner.at = bent(corner.at);
  Outline inside = block;
  for (std::size_t i = 0; i < block.size(); ++i) {
    const Vec2 inward = left_of(heading_of(block, i));
    inside = beyond(inside, inward, dot(block[i].at, inward) + block[i].street, block[i].street);
  }
  // Where streets fork, the point between them is cut off.
  constexpr double kBlunt = 7;  // Metres.
  block = inside;
  for (std::size_t i = 0; i < block.size(); ++i) {
    const Vec2 out = heading_of(block, i);
    const Vec2 back = heading_of(block, (i + block.size() - 1) % block.size()) * -1;
    if (dot(out, back) < 0.45) continue;
    const Vec2 inward = (out + back) * (1 / length(out + back));
    inside = beyond(inside, inward, dot(block[i].at, inward) + kBlunt * length(out + back) / (2 * length(out - back)));
  }
  return inside;
}

}  // namespace esker::city
