// A block's use follows from its distance from the centre. It is cut into convex lots, and each building stays within
// its own, so none can meet another. Lengths are metres.
#include "city/lots.h"

#include <array>
#include <numeric>

#include "core/maths.h"

namespace esker::city {
namespace {

// Remoteness at which each kind of block gives way to the next.
constexpr double kTowersEnd = 0.19;
constexpr double kFlatsEnd = 0.4;
constexpr double kTerracesEnd = 0.56;
constexpr double kThinningStarts = 0.7;

// Each side of a party wall: more than rounding, so that neighbours never overlap, and too little to show light.
constexpr double kJoint = 0.0005;
constexpr double kKerbWidth = 0.01;  // Of the strip whose length is a block's frontage.
constexpr double kStorey = 3;

using Ring = std::vector<Vec2>;  // Counter-clockwise.

// Ear clipping (Meisters 1975), the fattest ear first.
Polygon polygon_of(Ring ring) {
  std::vector<std::uint32_t> left(ring.size());
  std::iota(left.begin(), left.end(), 0U);
  std::vector<std::uint32_t> triangles;
  triangles.reserve(3 * (ring.size() - 2));
  for (std::size_t count = left.size(); count >= 3; --count) {
    std::size_t best = 0;
    double fattest = 0;
    for (std::size_t i = 0; i < count; ++i) {
      const Vec2 a = ring[left[i]];
      const Vec2 b = ring[left[(i + 1) % count]];
      const Vec2 c = ring[left[(i + 2) % count]];
      const double fatness = cross(b - a, c - a) / (dot(b - a, b - a) + dot(c - b, c - b) + dot(a - c, a - c));
      bool better = fatness > fattest;
      for (std::size_t k = 3; better && k < count; ++k) {
        constexpr double kTouching = -0.05;  // Square metres. A corner so near would leave a sliver.
        const Vec2 p = ring[left[(i + k) % count]];
        better = std::min({cross(b - a, p - a), cross(c - b, p - b), cross(a - c, p - c)}) < kTouching;
      }
      if (better) std::tie(best, fattest) = std::pair(i, fatness);
    }
    for (std::size_t k = 0; k < 3; ++k) triangles.push_back(left[(best + k) % count]);
    left.erase(left.begin() + Index((best + 1) % count));
  }
  const auto end = std::uint32_t(ring.size());
  return {std::move(ring), {end}, std::move(triangles)};
}

// Without the corners that hardly stand out. Empty if what is left is too small or thin to live in.
Outline tidied(Outline outline) {
  for (std::size_t i = outline.size(); i-- > 0 && outline.size() > 3;) {
    const Vec2 in = edge_of(outline, (i + outline.size() - 1) % outline.size());
    const Vec2 out = edge_of(outline, i);
    if (cross(in, out) < 0.4 * length(in + out)) outline.erase(outline.begin() + Index(i));
  }
  if (outline.size() < 4 || area_of(outline) < 35) return {};
  for (std::size_t i = 0; i < outline.size(); ++i) {
    if (span_along(outline, left_of(heading_of(outline, i))).span() < 4) return {};
  }
  return outline;
}

// Halves an outline, with an alley between, until no part is longer than `longest`.
void halve(const Outline& outline, double longest, double alley, Chance& chance, std::vector<Outline>& parts) {
  if (outline.empty()) return;
  Vec2 along = heading_of(outline, longest_edge(outline));
  if (span_along(outline, left_of(along)).span() > span_along(outline, along).span()) along = left_of(along);
  const Range span = span_along(outline, along);
  if (span.span() <= longest) return parts.push_back(outline);
  const double at = span.low + span.span() * chance.between(0.42, 0.58);
  halve(short_of(outline, along, at - alley / 2), longest, alley, chance, parts);
  halve(beyond(outline, along, at + alley / 2), longest, alley, chance, parts);
}

// A rectangle whose first side, `width`, faces a street.
struct Pad {
  Vec2 origin;
  Vec2 along;
  double width = 0;
  double depth = 0;

  // From shares of the width and depth.
  Vec2 at(Vec2 share) const { return origin + along * (share.x * width) + left_of(along) * (share.y * depth); }
  Ring place(Ring shape, bool mirrored = false) const {
    for (Vec2& corner : shape) corner = at({mirrored ? 1 - corner.x : corner.x, corner.y});
    if (mirrored) std::ranges::reverse(shape);
    return shape;
  }
  bool within(const Outline& lot, double margin) const {
    return holds(lot, at({0, 0}), margin) && holds(lot, at({1, 0}), margin) && holds(lot, at({1, 1}), margin) &&
           holds(lot, at({0, 1}), margin);
  }
};

// Shapes in the unit square, with the street along y = 0. Wings are `x` wide, on a front range that is `y` deep.
Ring oblong() { return {{0, 0}, {1, 0}, {1, 1}, {0, 1}}; }
Ring ell(double x, double y) { return {{0, 0}, {1, 0}, {1, y}, {x, y}, {x, 1}, {0, 1}}; }
Ring tee(double x, double y) {
  return {{0, 0}, {1, 0}, {1, y}, {(1 + x) / 2, y}, {(1 + x) / 2, 1}, {(1 - x) / 2, 1}, {(1 - x) / 2, y}, {0, y}};
}
Ring horseshoe(double x, double y) { return {{0, 0}, {1, 0}, {1, 1}, {1 - x, 1}, {1 - x, y}, {x, y}, {x, 1}, {0, 1}}; }
Ring chamfered(double c) { return {{c, 0}, {1 - c, 0}, {1, c}, {1, 1 - c}, {1 - c, 1}, {c, 1}, {0, 1 - c}, {0, c}}; }
Ring notched(double c) {
  const double d = 1 - c;
  return {{c, 0}, {d, 0}, {d, c}, {1, c}, {1, d}, {d, d}, {d, 1}, {c, 1}, {c, d}, {0, d}, {0, c}, {c, c}};
}

struct Lot {
  Outline outline;
  Pad front;  // Along its kerb, and as deep as the lot.
  double street = 0;
  bool at_end = false;  // Of its row.
};

class Builder {
 public:
  Builder(const Zoning& zoning, Hash seed, std::vector<Building>& buildings)
      : town_(zoning.town), zoning_(zoning), chance_(seed), buildings_(buildings) {}

  // `character`, from 0 to 1, is shared by a district's blocks.
  void build(const Outline& block, double character) {
    const bool large = town_.radius > 4 * town_.block;
    if (large && holds(block, {})) return square(block);
    const double remoteness = zoning_.remoteness(middle_of(block)) + chance_.between(-0.04, 0.04);
    if (large && remoteness > kTowersEnd && chance_.happens(0.04)) return;  // A park.
    const bool central = town_.radius > 1.5 * town_.block && length(middle_of(block)) < 0.75 * town_.block;
    if (town_.tallest >= 8 * kStorey && (central || (remoteness < kTowersEnd && chance_.happens(0.8)))) {
      return towers(block);
    }
    if (remoteness < kFlatsEnd) return chance_.happens(0.3) ? courtyards(block) : flats(block);
    if (remoteness < 0.9 && large) {
      if (chance_.happens(character < 0.05 ? 0.8 : 0.015)) return sheds(block);
      if (chance_.happens(character > 0.93 && remoteness < kThinningStarts ? 0.8 : 0.015)) return slabs(block);
    }
    if (remoteness < kTerracesEnd + 0.16 * (character - 0.5)) return terraces(block);
    houses(block, character);
  }

  void build(const Kerb& kerb, double character) {
    const double remoteness = zoning_.remoteness(middle_of(kerb)) + chance_.between(-0.04, 0.04);
    if (remoteness < kFlatsEnd) return flats(kerb);
    if (remoteness < kTerracesEnd + 0.16 * (character - 0.5)) return terraces(kerb);
    houses(kerb, character);
  }

 private:
  // The height to which buildings tend.
  double skyline(Vec2 point) const {
    const double fall = 1 + maths::square(length(point) / std::max(0.27 * town_.radius, 1.4 * town_.block));
    return 2 * kStorey + (town_.tallest - 2 * kStorey) / (fall * std::sqrt(fall));
  }
  // The same for those that line a street.
  double eaves(Vec2 point) const { return std::min(skyline(point), 5 * kStorey + skyline(point) / 4); }

  void add(Polygon footprint, double height) {
    if (std::ranges::any_of(footprint.corners, [&](Vec2 corner) { return length(corner) > town_.radius; })) return;
    buildings_.push_back(
        {.footprint = std::move(footprint), .height = std::min(std::max(height, kStorey), town_.tallest)});
  }
  void add(Ring ring, double height) { add(polygon_of(std::move(ring)), height); }
  void fill(const Outline& lot, double height) {
    Ring ring;
    for (const Corner& corner : tidied(lot)) ring.push_back(corner.at);
    if (!ring.empty()) add(std::move(ring), height);
  }

  std::vector<Outline> plots(const Outline& block, double longest, double alley) {
    std::vector<Outline> parts;
    halve(block, longest, alley, chance_, parts);
    return parts;
  }

  // Takes a row of lots from along each street in turn. The longest comes first, and so gets the corners, unless
  // `ends_first`. What is left is the block's inner yard.
  std::vector<Lot> lots(const Outline& block, double frontage, double deepest, bool ends_first = false) {
    std::vector<std::size_t> order(block.size());
    std::iota(order.begin(), order.end(), 0U);
    std::ranges::stable_sort(order, {}, [&](std::size_t i) {
      const double side = length(edge_of(block, i));
      return ends_first && side > 2 * frontage ? std::pair(0, side) : std::pair(1, -side);
    });
    std::vector<Lot> lots;
    Outline rest = block;
    for (const std::size_t edge : order) {
      const Vec2 along = heading_of(block, edge);
      const Vec2 inward = left_of(along);
      const double kerb = dot(block[edge].at, inward);
      const Range front = span_along(short_of(rest, inward, kerb + kKerbWidth), along);
      if (front.empty() || front.span() < frontage / 2) continue;
      const double thickness = span_along(block, inward).span();
      const double depth = std::min(deepest, thickness < 1.1 * deepest ? thickness : thickness / 2);
      Outline row = short_of(rest, inward, kerb + depth - kJoint);
      rest = beyond(rest, inward, kerb + depth + kJoint);
      const Index count = std::max<Index>(std::llround(front.span() / frontage), 1);
      double from = front.low;
      for (Index i = 1; i <= count; ++i) {
        const bool last = i == count;
        const double to =
            last ? front.high : front.low + front.span() * (double(i) + chance_.between(-0.17, 0.17)) / double(count);
        lots.push_back({last ? row : short_of(row, along, to - kJoint),
                        {along * (from + kJoint) + inward * kerb, along, to - from - 2 * kJoint, depth - kJoint},
                        block[edge].street,
                        i == 1 || last});
        if (!last) row = beyond(row, along, to + kJoint);
        from = to;
      }
    }
    return lots;
  }

  // Each lies between two lines square to the kerb, so round a bend they fan out.
  std::vector<Lot> lots(const Kerb& kerb, double frontage, double deepest, bool /*ends_first*/ = false) {
    const auto steps = double(kerb.points.size() - 1);
    const auto at = [&](double share, double depth) {
      const auto i = std::size_t(std::min(share * steps, steps - 1));
      const auto end = [&](std::size_t k) { return kerb.points[k] + kerb.inwards[k] * depth; };
      return end(i) + (end(i + 1) - end(i)) * (share * steps - double(i));
    };
    double span = 0;
    for (std::size_t i = 1; i < kerb.points.size(); ++i) span += length(kerb.points[i] - kerb.points[i - 1]);
    const Index count = std::llround(span / frontage);
    std::vector<Lot> lots;
    double from = 0;
    for (Index i = 1; i <= count; ++i) {
      const double to = i == count ? 1 : (double(i) + chance_.between(-0.17, 0.17)) / double(count);
      const double first = from + 2 * kJoint / span;
      const double last = to - 2 * kJoint / span;
      from = to;
      const Outline outline{{at(first, 0)}, {at(last, 0)}, {at(last, deepest)}, {at(first, deepest)}};
      const auto turns_left = [&](std::size_t k) {
        return cross(edge_of(outline, k), edge_of(outline, (k + 1) % 4)) > 1;
      };
      if (!std::ranges::all_of(std::array{0U, 1U, 2U, 3U}, turns_left)) continue;
      const Pad front{outline[0].at, heading_of(outline, 0), length(edge_of(outline, 0)), deepest - 1};
      lots.push_back({outline, front, kerb.street});
    }
    return lots;
  }

  // A building from one party wall to the other, perhaps with a wing at the back.
  void adjoin(const Lot& lot, double depth, double wing, double height) {
    Pad pad = lot.front;
    pad.depth = std::min(depth + wing, pad.depth - 1);
    if (pad.depth > depth + 2 && pad.within(lot.outline, -kJoint / 10)) {
      const double width = chance_.between(0.4, 0.6);
      return add(pad.place(ell(width, depth / pad.depth), chance_.happens(0.5)), height);
    }
    const Vec2 inward = left_of(pad.along);
    fill(short_of(lot.outline, inward, dot(pad.origin, inward) + depth), height);
  }

  // The largest of a few sizes that fits in the middle of a plot.
  static std::optional<Pad> pad_in(const Outline& plot, double widest, double deepest, double margin) {
    const Vec2 along = heading_of(plot, longest_edge(plot));
    Pad pad{{},
            along,
            std::min(widest, span_along(plot, along).span() - 2 * margin),
            std::min(deepest, span_along(plot, left_of(along)).span() - 2 * margin)};
    while (std::min(pad.width, pad.depth) > 10) {
      pad.origin = middle_of(plot) - along * (pad.width / 2) - left_of(along) * (pad.depth / 2);
      if (pad.within(plot, margin)) return pad;
      pad.width *= 0.94;
      pad.depth *= 0.94;
    }
    return std::nullopt;
  }

  // Open ground, and a hall.
  void square(const Outline& block) {
    if (const auto pad = pad_in(block, 38, 24, 12)) add(pad->place(tee(0.35, 0.6)), eaves({}));
  }

  void towers(const Outline& block) {
    for (const Outline& plot : plots(block, 62, 4)) {
      const Vec2 middle = middle_of(plot);
      const double width = chance_.between(28, 46);
      const std::optional<Pad> pad = pad_in(plot, width, chance_.between(24, 36), 1);
      if (!pad || pad->depth < 18 || chance_.happens(0.3)) {
        fill(plot, eaves(middle) * chance_.between(0.7, 1.2));
        continue;
      }
      const double form = chance_.between(0, 1);
      const Ring shape = form < 0.45   ? oblong()
                         : form < 0.65 ? chamfered(chance_.between(0.12, 0.29))
                         : form < 0.85 ? notched(chance_.between(0.12, 0.24))
                                       : horseshoe(0.33, 0.55);
      add(pad->place(shape), skyline(middle) * chance_.between(0.65, 1.15));
    }
  }

  void courtyards(const Outline& block) {
    for (const Outline& plot : plots(block, chance_.between(70, 110), 6)) {
      const Outline outer = tidied(plot);
      const double range = chance_.between(11, 14);
      const std::size_t count = outer.size();
      Outline inner = outer;
      for (std::size_t i = 0; i < count; ++i) {
        const Vec2 before = left_of(heading_of(outer, (i + count - 1) % count));
        const Vec2 after = left_of(heading_of(outer, i));
        inner[i].at = outer[i].at + (before + after) * (range / (1 + dot(before, after)));
      }
      bool open = count > 0;
      for (std::size_t i = 0; i < count; ++i) open = open && dot(edge_of(inner, i), heading_of(outer, i)) > 6;
      if (!open) {
        flats(plot);
        continue;
      }
      const auto n = std::uint32_t(count);
      Polygon footprint{Ring(2 * count), {n, 2 * n}, {}};
      for (std::uint32_t i = 0; i < n; ++i) {
        const std::uint32_t next = (i + 1) % n;
        footprint.corners[i] = outer[i].at;
        footprint.corners[2 * n - 1 - i] = inner[i].at;
        footprint.triangles.insert(footprint.triangles.end(),
                                   {i, next, 2 * n - 1 - next, i, 2 * n - 1 - next, 2 * n - 1 - i});
      }
      add(std::move(footprint), eaves(middle_of(outer)) * chance_.between(0.85, 1.15));
    }
  }

  // This, `terraces` and `houses` take a block or a kerb.
  void flats(const auto& block) {
    for (const Lot& lot : lots(block, chance_.between(15, 22), 21)) {
      const double height = eaves(lot.front.origin) * chance_.between(0.75, 1.2);
      const double depth = lot.at_end ? lot.front.depth : chance_.between(11.5, 15);
      adjoin(lot, depth, chance_.happens(0.55) ? 8 : 0, height);
    }
  }

  void terraces(const auto& block) {
    const double usual = std::clamp(skyline(middle_of(block)), 2.2 * kStorey, 4 * kStorey);
    const double depth = chance_.between(9, 11.5);
    const double wing = chance_.between(2.5, 6);
    for (const Lot& lot : lots(block, chance_.between(7.5, 10.5), 20)) {
      if (chance_.happens(0.04)) continue;  // A way through to the yards.
      const double height = usual * chance_.between(0.8, 1.1);
      adjoin(lot, depth, chance_.happens(0.6) ? wing : 0, height);
    }
  }

  void sheds(const Outline& block) {
    for (const Outline& plot : plots(block, chance_.between(55, 110), 4)) {
      const std::optional<Pad> pad = pad_in(plot, 90, chance_.between(25, 50), 3);
      const double height = chance_.between(7, 11);
      if (pad) add(pad->place(chance_.happens(0.7) ? oblong() : ell(0.6, 0.65)), height);
    }
  }

  void slabs(const Outline& block) {
    const double height = std::max(skyline(middle_of(block)), 4 * kStorey) * chance_.between(1, 1.5);
    for (const Lot& lot : lots(block, 52, 30)) {
      const Pad& front = lot.front;
      const Pad pad{front.at({0.13, 5 / front.depth}), front.along, 0.74 * front.width, 12};
      if (pad.within(lot.outline, 1)) add(pad.place(oblong()), height);
    }
  }

  // Toward the edge whole blocks are left as fields, and then single lots; houses hold on longest by main streets.
  void houses(const auto& block, double character) {
    const double setback = chance_.between(2.5, 5);
    const double fields = chance_.between(0.84, 1.12);
    const double frontage = 14 + 5 * character + chance_.between(0, 2);
    for (const Lot& lot : lots(block, frontage, 23, chance_.happens(0.75))) {
      const Pad& front = lot.front;
      const double remoteness = zoning_.remoteness(front.origin) - (lot.street > zoning_.lane ? 0.13 : 0);
      const double vacancy = maths::smoothstep((remoteness - kThinningStarts) / (1.12 - kThinningStarts));
      const double outermost = maths::smoothstep((length(front.origin) / town_.radius - 0.88) / 0.14);
      if (remoteness > fields || chance_.happens(0.02 + std::max(vacancy, outermost))) continue;
      const double share = chance_.between(0.56, 0.74);
      const double aside = (1 - share) * chance_.between(0.35, 0.65);
      const double back = std::min(setback + chance_.between(0, 1 + 5 * vacancy), front.depth / 4);
      const double form = chance_.between(0, 1);
      const double depth = form < 0.45 ? chance_.between(8, 11) : chance_.between(11.5, 15);
      const Pad pad{front.at({aside, back / front.depth}), front.along, std::min(share * front.width, 17.0),
                    std::min(depth, front.depth - back - 1)};
      if (std::min(pad.width, pad.depth) < 6 || !pad.within(lot.outline, 0.5)) continue;
      const double wing = chance_.between(0.42, 0.58);
      const Ring shape = pad.depth < 11 ? oblong() : form < 0.85 ? ell(wing, 0.62) : tee(wing, 0.66);
      const double height = chance_.between(4.5, 8.5);
      add(pad.place(shape, chance_.happens(0.5)), height);
    }
  }

  const Town& town_;
  const Zoning& zoning_;
  Chance chance_;
  std::vector<Building>& buildings_;
};

}  // namespace

std::vector<Building> build_district(const Town& town, const Streets& streets, const District& district) {
  std::vector<Building> buildings;
  Chance chance(mix(district.seed, 0));
  const double character = chance.between(0, 1);
  const Zoning zoning{town, streets.lane()};
  for (const Outline& block : streets.blocks(district))
    Builder(zoning, chance.next(), buildings).build(block, character);
  return buildings;
}

std::vector<Building> build_block(const Zoning& zoning, const Outline& block, double character, Hash seed) {
  std::vector<Building> buildings;
  Builder(zoning, seed, buildings).build(block, character);
  return buildings;
}

std::vector<Building> build_row(const Zoning& zoning, const Kerb& kerb, double character, Hash seed) {
  std::vector<Building> buildings;
  Builder(zoning, seed, buildings).build(kerb, character);
  return buildings;
}

// A nave along the street with a tower at one end, in a yard.
Precinct build_church(const Town& town, const Kerb& kerb) {
  const Vec2 chord = kerb.points.back() - kerb.points.front();
  const Vec2 middle = middle_of(kerb);
  if (length(chord) < 30 || length(middle) + 40 > town.radius) return {};
  const Vec2 along = chord * (1 / length(chord));
  const auto plot = [&](Vec2 corner, double width, double depth) {
    return polygon_of(Pad{middle + along * corner.x + left_of(along) * corner.y, along, width, depth}.place(oblong()));
  };
  return {plot({-19, 1}, 38, 24),
          {{.footprint = plot({-7, 7}, 21, 9), .height = std::min(10.0, town.tallest)},
           {.footprint = plot({-13 - 2 * kJoint, 8.5}, 6, 6), .height = std::min(21.0, town.tallest)}}};
}

}  // namespace esker::city
