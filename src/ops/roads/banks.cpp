#include "ops/roads/banks.h"

#include "core/rows.h"

namespace esker::roads {
namespace {

using shapes::Patch;

constexpr double kSteepest = 1;   // Rise over run: 45 degrees.
constexpr double kBatter = 0.97;  // A little less, which leaves room for where it fades into a blended bank.
// A batter would never meet a hillside steeper than itself. So each metre from the road, the depth of cut or fill
// that is allowed falls by this, and a bank there is only this much steeper than the hillside.
constexpr double kTaper = 0.1;
constexpr double kLeeway = 1.2;  // Times the distance at which a coarse survey shows a batter to meet the ground.
constexpr double kClosing = 2;   // The rate at which the depth that is allowed falls to nothing there.
constexpr double kFade = 2.5;    // Reaches of the shoulders at which a batter has given way to blended banks.

float at(ConstView view, Index i) { return view(i % Patch::kSide, i / Patch::kSide); }

// One place on the centre line.
struct Section {
  const shapes::Route& route;
  const Swath& ground;
  std::size_t index;
  Vec3 centre;
  Vec3 ahead;  // Of unit length, as is the next.
  Vec3 left;
  double height;
  double grade;

  // How far the ground lies above the road, across its level part.
  Range depths() const {
    Range range;
    for (const double side : {-1, 0, 1}) {
      const double depth = ground.height(index, centre + left * (side * route.half_width)) - height;
      if (!std::isnan(depth)) range.include({depth, depth});
    }
    return range;
  }

  // Whether the blended shoulder is too steep in a direction, and steeper than the ground was.
  bool too_steep(Vec3 outward) const {
    constexpr int kSteps = 8;
    for (int step = 1; step < kSteps; ++step) {
      const double t = double(step) / kSteps;
      const Vec3 place = centre + outward * (route.half_width + t * route.shoulder);
      const Vec3 natural = ground.gradient(index, place);
      const double share = maths::smoothstep(t);
      const Vec3 slope = natural * share + ahead * (grade * (1 - share)) +
                         outward * (6 * t * (1 - t) / route.shoulder * (ground.height(index, place) - height));
      if (length(slope) > std::max(kSteepest, length(natural) + kTaper)) return true;
    }
    return false;
  }

  // The ways in which its banks run. `end` is 1 at the road's last place, -1 at its first, and otherwise 0.
  std::vector<Vec3> outwards(double end) const {
    if (end == 0) return {left, left * -1};
    const double diagonal = std::sqrt(0.5);
    return {left, left * -1, ahead * end, (ahead * end + left) * diagonal, (ahead * end - left) * diagonal};
  }
};

// A line down a batter, from the centre of the road.
struct Ray {
  std::size_t place;
  Vec3 outward;
  double height;
  double farthest;  // Metres.
  int sign = 0;     // 1 in a cut and -1 on a fill, once that is known.
};

// For each place, a distance by which its batters have met the ground; 0 where it has none. Ground that rises above
// them again farther off is no part of the bank.
std::vector<double> daylight_of(std::vector<Ray> rays, const shapes::Route& route, std::span<const Vec3> places,
                                const Banks::Sight& sight, double batter) {
  constexpr double kGrowth = 1.3;
  std::vector<double> distances(places.size());
  for (double distance = route.reach(); !rays.empty(); distance *= kGrowth) {
    std::vector<Vec3> ends(rays.size());
    std::ranges::transform(rays, ends.begin(),
                           [&](const Ray& ray) { return places[ray.place] + ray.outward * distance; });
    const Swath ground = sight(ends, distance / 4);
    const double rise = batter * (distance - route.half_width);
    std::vector<Ray> buried;
    for (std::size_t i = 0; i < rays.size(); ++i) {
      Ray ray = rays[i];
      distances[ray.place] = distance;
      const double above = ground.height(i, ends[i]) - ray.height;
      const int sign = int(above > rise) - int(above < -rise);
      if (sign == 0 || sign == -ray.sign || distance > ray.farthest) continue;
      ray.sign = sign;
      buried.push_back(ray);
    }
    rays = std::move(buried);
  }
  return distances;
}

// Cones that stand on the edge of the level part, at `sign` times the road's height.
Envelope face_of(const shapes::Route& route, const shapes::GradeLine& line, double sign, double batter, double period,
                 double most_segments) {
  const double length = route.spline.length();
  const double count = std::clamp(std::ceil(2 * length / route.half_width), 1.0, most_segments);
  const auto apex = [&](Index i) { return sign * line.at(length * double(i) / count) - batter * route.half_width; };
  std::vector<Vec3> points{route.spline.position_at(0)};
  std::vector<Envelope::Span> spans;
  for (Index i = 1; i <= Index(count); ++i) {
    points.push_back(route.spline.position_at(length * double(i) / count));
    spans.push_back({apex(i - 1), apex(i)});
  }
  return {std::move(points), std::move(spans), batter, period};
}

}  // namespace

Banks::Banks(const shapes::Route& route, const shapes::GradeLine& line, const Swath& ground,
             std::span<const Vec3> places, const Sight& sight, std::optional<double> slope)
    : copies_(route.copies), half_width_(route.half_width), shoulders_(route.reach()), reach_(route.reach()) {
  const double period = ground.grid().wrap ? ground.grid().extent.longer_side() : HUGE_VAL;
  const shapes::Polyline& centre = route.spline.line();
  verge_ = Envelope::verge(centre.points(), half_width_, period);
  const std::size_t last = places.size() - 1;
  const double step = route.spline.length() / double(last);
  std::vector<Envelope::Span> steep(last);
  std::vector<Envelope::Span> allowance(last);
  std::vector<Ray> rays;
  const double batter = slope.value_or(kBatter);
  // A batter that is gentler than many hillsides tapers faster, or it would run far down them.
  const double taper = slope ? std::min(2 * kTaper, batter / 2) : kTaper;
  // Metres of depth, for detail that is finer than the survey.
  const double margin = slope ? 2 * taper * half_width_ : kTaper * 2 * shoulders_;
  for (std::size_t i = 0; i <= last; ++i) {
    const std::size_t before = std::max<std::size_t>(i, 1) - 1;
    const std::size_t after = std::min(i + 1, last);
    const Vec3 chord = places[after] - places[before];
    const Vec3 ahead = chord * (1 / std::max(length(chord), 1e-100));
    const double rise = line.at(double(after) * step) - line.at(double(before) * step);
    const Section section{route,
                          ground,
                          i,
                          places[i],
                          ahead,
                          route.spline.datum().left(places[i], ahead),
                          line.at(double(i) * step),
                          rise / (double(after - before) * step)};
    const Range depths = section.depths();
    greatest_ = {std::max(greatest_.cut, depths.high), std::max(greatest_.fill, -depths.low)};
    if (!sight || depths.empty()) continue;
    const std::vector<Vec3> outwards = section.outwards(centre.closed() ? 0 : int(i == last) - int(i == 0));
    const double depth = std::max(depths.high, -depths.low) + margin;
    for (const Vec3 outward : outwards) rays.push_back({i, outward, section.height, depth / taper});
    if (!slope && std::ranges::none_of(outwards, [&](Vec3 outward) { return section.too_steep(outward); })) continue;
    widens_ = true;
    for (std::size_t segment = before; segment < after; ++segment) {
      steep[segment] = {0, 0};
      allowance[segment].from = allowance[segment].to = std::min(allowance[segment].from, -depth);
    }
  }
  if (!widens_) return;
  const std::vector<double> distances = daylight_of(std::move(rays), route, places, sight, batter);
  std::vector<Envelope::Span> daylight(last);
  for (std::size_t i = 0; i < last; ++i) {
    double distance = kLeeway * std::max(distances[i], distances[i + 1]);
    if (route.spline.datum().planet()) distance = std::min(distance, farthest_on_planet(route));
    if (distance > 0) daylight[i] = {-kClosing * distance, -kClosing * distance};
    reach_ = std::max({reach_, distance, kFade * shoulders_});
  }
  daylight_ = {{places.begin(), places.end()}, std::move(daylight), kClosing, period};
  steep_ = {{places.begin(), places.end()}, std::move(steep), 1, period};
  allowance_ = {{places.begin(), places.end()}, std::move(allowance), taper, period};
  // A planet's roads have a design for each level of detail, so the coarse ones must be small.
  constexpr double kMostSegments = 1 << 17;
  const double most = route.spline.datum().planet() ? std::min(4 * double(last), kMostSegments) : kMostSegments;
  cut_ = face_of(route, line, 1, batter, period, most);
  fill_ = face_of(route, line, -1, batter, period, most);
}

double Banks::farthest_on_planet(const shapes::Route& route) {
  constexpr double kWidestBank = 20e3;  // Metres.
  return kFade * route.reach() + kWidestBank;
}

// `ceiling` is of a sample's place in a Patch::Array and its value.
Banks::Samples Banks::lowest(const Envelope& envelope, const Patch& patch, auto ceiling) const {
  Samples samples(Patch::kSide * patch.out.height());
  patch.each_sample([&](Index i, float& out) { samples[i].height = ceiling(i, out); });
  envelope.lower(patch, copies_, samples);
  return samples;
}

void Banks::apply(const Block& block) const {
  if (idle()) return copy(block.fields[0].crop(block.out.window), block.out);
  shapes::for_each_patch(block, [&](const Patch& patch) {
    copy(block.fields[0].crop(patch.out.window), patch.out);
    if (widens_) batter(block, patch);
    if (!spared_.empty()) spare_roads(block, patch);
  });
}

void Banks::batter(const Block& block, const Patch& patch) const {
  constexpr double kTrace = 1e-3;  // Metres.
  const ConstView ground = block.input.crop(patch.out.window);
  const ConstView cover = block.fields[1].crop(patch.out.window);
  const double fade = kFade * shoulders_;
  const Range heights = statistics_of(patch.out).range;
  if (statistics_of(cover).range.high == 0 && !cut_.dips_under(patch, copies_, heights.high) &&
      !fill_.dips_under(patch, copies_, -heights.low)) {
    return;
  }

  // Near a steep stretch the batter is cut into the ground itself, and elsewhere into the blended bank.
  const Samples steeps = lowest(steep_, patch, [&](Index i, float blended) {
    return at(cover, i) > 0 && at(cover, i) < 1 && !std::isnan(blended) ? fade : -HUGE_VAL;
  });
  const auto start = [&](Index i, float blended) {
    if (!steeps[i].found()) return double(blended);
    return maths::lerp<double>(blended, at(ground, i),
                               maths::smoothstep((fade - steeps[i].height) / (fade - shoulders_)));
  };
  const auto beside = [&](double sign) {
    return [&, sign](Index i, float blended) { return at(cover, i) < 1 ? sign * start(i, blended) : -HUGE_VAL; };
  };
  const Samples cuts = lowest(cut_, patch, beside(1));
  const Samples fills = lowest(fill_, patch, beside(-1));
  const auto bound = [&](Index i) { return cuts[i].found() || fills[i].found(); };
  const Samples allowances = lowest(allowance_, patch, [&](Index i, float) { return bound(i) ? 0 : -HUGE_VAL; });
  const Samples closings = lowest(daylight_, patch, [&](Index i, float) { return bound(i) ? 0 : -HUGE_VAL; });
  const Samples verges =
      lowest(verge_, patch, [&](Index i, float) { return bound(i) && steeps[i].found() ? half_width_ : -HUGE_VAL; });
  // Where one face binds, the other matters only if it is on the wrong side of that one.
  const auto opposed = [&](const Envelope& face, const Samples& own, const Samples& other) {
    return lowest(face, patch,
                  [&](Index i, float) { return other[i].found() && !own[i].found() ? -other[i].height : -HUGE_VAL; });
  };
  const Samples under_fills = opposed(cut_, cuts, fills);
  const Samples over_cuts = opposed(fill_, fills, cuts);

  patch.each_sample([&](Index i, float& out) {
    if (!bound(i) && !steeps[i].found()) return;
    const double from = start(i, out);
    const Envelope::Lowest cut = cuts[i].found() ? cuts[i] : under_fills[i];
    const Envelope::Lowest fill = fills[i].found() ? fills[i] : over_cuts[i];
    double banked = cut.found() ? cut.height : fill.found() ? -fill.height : from;
    if (cut.found() && fill.found()) {
      // Two stretches are too near for a batter between them, so the bank runs straight from one to the other.
      const double to_fill = std::max(fill.distance - half_width_, 0.0) + kTrace;
      const double to_cut = std::max(cut.distance - half_width_, 0.0) + kTrace;
      banked = maths::lerp(-fill.height, cut.height, to_fill / (to_fill + to_cut));
    }
    const double allowed = allowances[i].found() ? -std::max(allowances[i].height, closings[i].height) : 0;
    // At its very edge the bank must meet the road, whatever the survey missed.
    const double hug = verges[i].found() ? maths::smoothstep(1 - verges[i].height / half_width_) : 0;
    const double most = std::max(allowed, hug * std::abs(from - out));
    // Earthworks that are narrower than a cell grow faint, as the road does.
    const double shown = std::min((shoulders_ + allowed) / block.grid.ground_spacing(), 1.0);
    out = float(maths::lerp<double>(out, std::clamp(banked, from - most, from + most), shown));
  });
}

// The change to the ground may grow from nothing at an earlier road's edge at a fixed rate, or as fast as it
// must to be whole at this road's own.
void Banks::spare_roads(const Block& block, const Patch& patch) const {
  constexpr double kFastest = 1.5;  // Enough to cut through that road's bank while falling away from it.
  const ConstView ground = block.input.crop(patch.out.window);
  const auto change = [&](Index i, float out) { return double(out) - at(ground, i); };
  bool any = false;
  for (Index r = 0; r < ground.height() && !any; ++r)
    any = !std::equal(ground.row(r), ground.row(r) + ground.width(), patch.out.row(r));
  if (!any) return;
  Samples theirs(Patch::kSide * patch.out.height());
  double farthest = -HUGE_VAL;
  patch.each_sample([&](Index i, float& out) {
    if (std::abs(change(i, out)) > 0) theirs[i].height = std::abs(change(i, out)) / kFastest;
    farthest = std::max(farthest, theirs[i].height);
  });
  for (const Envelope* verge : spared_) {
    if (verge->dips_under(patch, copies_, farthest)) verge->lower(patch, copies_, theirs);
  }
  const Samples own = lowest(verge_, patch, [&](Index i, float) { return theirs[i].found() ? reach_ : -HUGE_VAL; });

  patch.each_sample([&](Index i, float& out) {
    if (!theirs[i].found()) return;
    const double to_theirs = std::max(theirs[i].height, 0.0);
    const double apart = std::max(to_theirs + std::max(own[i].height, 0.0), 1e-9);
    const double most = to_theirs * std::max(kFastest, std::abs(change(i, out)) / apart);
    out = float(at(ground, i) + std::clamp(change(i, out), -most, most));
  });
}

}  // namespace esker::roads
