#include "ops/roads/finder.h"

#include <fmt/format.h>

#include "ops/roads/search.h"
#include "ops/roads/snags.h"
#include "ops/shapes/drawing.h"

namespace esker::roads {
namespace {

using shapes::Box;
using shapes::in_space;

// Easing sharpens bends a little, shortens the line and moves it sideways, so the search keeps to a stricter standard.
// A long road's bends are never so small that it would take too many strides.
Standard with_margins(Standard standard, double longest_leg, double whole) {
  standard.grade = std::max(0.93 * standard.grade, 1e-4);
  standard.radius = std::max({1.18 * standard.radius, longest_leg / 1200, whole / 6000});
  standard.deepest *= kSurveyed;
  return standard;
}

class Finder {
 public:
  Finder(const Rows& points, const Standard& standard, const Setting& setting)
      : points_(points), asked_(standard), setting_(setting), land_(setting, place_of(0)) {}

  Rows find();

 private:
  Vec2 place_of(std::size_t point) const { return {points_[point][0], points_[point][1]}; }
  void take_waypoints();
  Box box_of(std::size_t leg, double margin) const;
  Leg leg_of(std::size_t leg, double climb) const;
  void turn_round();
  void plan_legs();
  Found search_on(Survey& survey) const;
  Rows line_of(const Found& found) const;
  Rows without_snags(Rows line, Survey& survey);
  Rows rows_of(const Alignment& line) const;
  std::string text_of(Vec2 local) const;
  [[noreturn]] void fail(std::size_t leg, const std::string& cause, const std::string& remedy) const;

  const Rows& points_;
  const Standard& asked_;
  const Setting& setting_;
  Land land_;
  Standard standard_;                 // Of the search.
  std::vector<Waypoint> waypoints_;   // In the order of the search.
  std::vector<std::size_t> numbers_;  // Each one's index among the points.
  std::vector<double> heights_;       // Each one's pin, or else that of the land.
  std::vector<Leg> legs_;
  std::vector<Caution> cautions_;
};

constexpr double kWidestMargin = 300;  // Radii round a leg's two ends that it may stray.

void Finder::fail(std::size_t leg, const std::string& cause, const std::string& remedy) const {
  const auto [from, to] = std::minmax(numbers_[leg], numbers_[leg + 1]);
  throw InputError(setting_.place_of("points"),
                   fmt::format("no route from point {} to point {}: {}", from + 1, to + 1, cause), {remedy, "points"});
}

std::string Finder::text_of(Vec2 local) const {
  const Vec2 place = land_.place(local);
  const int digits = setting_.planet ? 5 : 0;
  return fmt::format("[{:.{}f}, {:.{}f}]", place.x, digits, place.y, digits);
}

// A repeated point is one waypoint.
void Finder::take_waypoints() {
  constexpr double kSame = 1e-3;  // Metres.
  for (std::size_t i = 0; i < points_.size(); ++i) {
    const Vec2 at = land_.local(place_of(i));
    if (i == 0 || length(at - waypoints_.back().at) > kSame) {
      waypoints_.push_back({at});
      numbers_.push_back(i);
    }
    if (points_[i].size() > 2) waypoints_.back().height = points_[i][2];
  }
  if (waypoints_.size() < 2) setting_.fail("points", "a path needs at least 2 different points", "move one");
  // Farther round a small planet, the plane would stretch the ground by over 1%.
  const double most = setting_.planet ? std::min(kLongestRoute, setting_.planet->polar / 5) : kLongestRoute;
  double longest = 0;
  double whole = 0;
  for (std::size_t leg = 0; leg + 1 < waypoints_.size(); ++leg) {
    const double run = length(waypoints_[leg + 1].at - waypoints_[leg].at);
    longest = std::max(longest, run);
    whole += run;
    if (run > kLongestLeg) {
      fail(leg, fmt::format("they are {:.0f} m apart, and the limit is {:.0f} m", run, kLongestLeg),
           "add points between them");
    }
    if (whole > most) {
      fail(leg, fmt::format("the legs so far span {:.0f} m, and the limit is {:.0f} m", whole, most),
           "split the road among layers");
    }
  }
  standard_ = with_margins(asked_, longest, whole);
  // A world's lattices are never coarser than itself.
  if (!setting_.planet && setting_.extent.shorter_side() < std::max(standard_.radius, longest / 20)) {
    fail(0, "the world is too small for such a road", R"(lower "radius", or bring the points nearer)");
  }
}

// It keeps within a world that has edges, but for what it needs to reach a point outside.
Box Finder::box_of(std::size_t leg, double margin) const {
  const Box ends = Box::at(in_space(waypoints_[leg].at)).with(Box::at(in_space(waypoints_[leg + 1].at)));
  Box box = ends.grown(margin);
  if (const std::optional<Extent>& world = land_.bounds()) {
    const double inset = std::min(2 * standard_.half_width, world->shorter_side() / 4);
    const Box inside = Box::around(world->center(), world->size * 0.5).grown(-inset).with(ends.grown(inset / 4));
    box = {{std::max(box.low.x, inside.low.x), std::max(box.low.y, inside.low.y), box.low.z},
           {std::min(box.high.x, inside.high.x), std::min(box.high.y, inside.high.y), box.high.z}};
  }
  return box;
}

// It has room to wind up `climb` metres, and more if water bars the way.
Leg Finder::leg_of(std::size_t leg, double climb) const {
  constexpr double kMostCells = 200;  // A side.
  const Vec2 from = waypoints_[leg].at;
  const Vec2 to = waypoints_[leg + 1].at;
  const double winding = climb / standard_.grade;
  if (winding > kLongestRoute) {
    fail(leg,
         fmt::format("they differ by {:.0f} m in height, which a grade of {:g} cannot climb within {:g} km", climb,
                     asked_.grade, kLongestRoute / 1000),
         R"(raise "grade")");
  }
  const double widest = kWidestMargin * standard_.radius;
  const double usual = std::min(std::max({length(to - from) / 2, winding / 3, 40 * standard_.radius}), widest);
  for (const double margin : {usual, widest}) {
    const Box box = box_of(leg, margin);
    const double spacing = std::max(1.5 * stride_of(standard_), std::max(box.size().x, box.size().y) / kMostCells);
    Leg way{box, CostToGo(land_, standard_, box, spacing, to)};
    if (way.to_go.at(from) < HUGE_VALF) return way;
  }
  fail(leg,
       fmt::format("water or void ground parts them, and a bridge spans at most {:g} m of water under {:g} m deep",
                   kLongestBridge, asked_.deepest),
       "move the points onto the same shore, add one that leads round, or draw this leg in a layer without \"route\"");
}

// In the order of the points.
Rows Finder::rows_of(const Alignment& line) const {
  Rows rows(line.knots.size());
  std::ranges::transform(line.knots, rows.begin(), [&](Vec2 knot) {
    const Vec2 place = land_.place(knot);
    return std::vector{place.x, place.y};
  });
  for (std::size_t i = 0; i < waypoints_.size(); ++i) {
    const std::vector<double>& point = points_[numbers_[i]];
    std::vector<double>& row = rows[i == 0 ? 0 : line.stops[i - 1]];
    if (i == 0 || i + 1 == waypoints_.size()) row = {point[0], point[1]};
    if (point.size() > 2) row.push_back(point[2]);
  }
  if (numbers_[0] > 0) std::ranges::reverse(rows);
  // A road that comes back to its start meets itself there. A closed curve would bend to hide the corner.
  const Vec2 gap = place_of(points_.size() - 1) - place_of(0);
  const Vec2 period = setting_.extent.size;
  if (length(waypoints_.back().at - waypoints_[0].at) < 1e-3 ||
      (setting_.wrap && std::fmod(gap.x, period.x) == 0 && std::fmod(gap.y, period.y) == 0)) {
    for (const std::size_t axis : {0, 1}) rows.back()[axis] += (rows[rows.size() - 2][axis] - rows.back()[axis]) / 256;
  }
  return rows;
}

void Finder::turn_round() {
  std::ranges::reverse(waypoints_);
  std::ranges::reverse(numbers_);
  std::ranges::reverse(heights_);
}

void Finder::plan_legs() {
  legs_.clear();
  legs_.reserve(waypoints_.size() - 1);
  for (std::size_t leg = 0; leg + 1 < waypoints_.size(); ++leg) {
    setting_.progress().report("routing", double(leg) / double(waypoints_.size()));
    legs_.push_back(leg_of(leg, std::abs(heights_[leg + 1] - heights_[leg])));
  }
}

Found Finder::search_on(Survey& survey) const {
  return search(survey, standard_, waypoints_, legs_, cautions_, setting_.progress());
}

Rows Finder::line_of(const Found& found) const {
  const Alignment line = eased(found.arcs, found.waypoints, standard_.radius);
  if (std::ssize(line.knots) > shapes::kMostPoints) {
    setting_.fail("points",
                  fmt::format("the route winds so much that it has {} points, and the limit is {}", line.knots.size(),
                              shapes::kMostPoints),
                  "split the road among layers");
  }
  return rows_of(line);
}

// Searches again while the line has snags, with ever less earthwork allowed at each. Gives the best that it finds.
Rows Finder::without_snags(Rows line, Survey& survey) {
  constexpr int kMostRetries = 3;
  Rows best;
  double least = HUGE_VAL;
  for (int retries = 0;; ++retries) {
    double worst = 0;
    for (const Snag& snag : snags_of(line, asked_, setting_)) {
      worst = std::max(worst, snag.depth);
      cautions_.push_back({land_.local(snag.place), float((snag.depth - standard_.deepest) * (1 << retries))});
    }
    if (worst < least) {
      least = worst;
      best = line;
    }
    if (worst == 0 || retries == kMostRetries) return best;
    const Found found = search_on(survey);
    if (found.arcs.empty()) return best;
    line = line_of(found);
  }
}

Rows Finder::find() {
  constexpr double kCoarsestSurvey = 10;  // Metres.
  take_waypoints();
  Box all = Box::empty();
  for (std::size_t leg = 0; leg + 1 < waypoints_.size(); ++leg) {
    all = all.with(box_of(leg, kWidestMargin * standard_.radius));
  }
  Survey survey(land_, std::min(stride_of(standard_) / 2, std::max(kCoarsestSurvey, standard_.radius / 20)), all);
  heights_.resize(waypoints_.size());
  for (std::size_t i = 0; i < waypoints_.size(); ++i) {
    const Survey::Spot spot = survey.at(waypoints_[i].at);
    if (std::isnan(spot.ground)) {
      fail(std::max<std::size_t>(i, 1) - 1, fmt::format("the ground at point {} is void", numbers_[i] + 1), "move it");
    }
    if (const double depth = spot.water - spot.ground; depth + kFreeboard > standard_.deepest) {
      fail(std::max<std::size_t>(i, 1) - 1, fmt::format("point {} lies in water {:.3g} m deep", numbers_[i] + 1, depth),
           "move it ashore");
    }
    heights_[i] = waypoints_[i].height.value_or(std::max(spot.ground, spot.water + float(kFreeboard)));
  }
  waypoints_.front().height = heights_.front();
  waypoints_.back().height = heights_.back();
  // A search is surer of leaving a hard place than of arriving at one, and the higher end is usually the harder.
  if (heights_.back() > heights_.front()) turn_round();
  plan_legs();
  Found found = search_on(survey);
  if (found.arcs.empty() && found.tried > kMostStates / 16) {  // With fewer, it was shut in.
    turn_round();
    plan_legs();
    found = search_on(survey);
  }
  if (found.arcs.empty()) {
    fail(found.leg,
         fmt::format(
             "no line gets past {} with a grade of {:g}, a radius of {:g} m and {:g} m of earthwork{}",
             text_of(found.nearest), asked_.grade, asked_.radius, asked_.deepest,
             found.tried > kMostStates ? fmt::format(", in the limit of {} steps from each end", kMostStates) : ""),
         R"(raise "grade" or "earthwork", lower "radius", or move or add a point)");
  }
  Rows line = without_snags(line_of(found), survey);
  setting_.progress().report("routing", 1);
  return line;
}

}  // namespace

Rows find_route(const Rows& waypoints, const Standard& standard, const Setting& setting) {
  return Finder(waypoints, standard, setting).find();
}

}  // namespace esker::roads
