// A road, ridge or valley. The op gives the height of the line abreast of each sample, and the footprint blends it in.
#include <fmt/format.h>

#include "core/cache.h"
#include "engine/op_type.h"
#include "engine/reader.h"
#include "ops/roads/design.h"
#include "ops/shapes/deferred.h"
#include "ops/shapes/outline.h"
#include "ops/shapes/survey.h"
#include "ops/shapes/trace.h"

namespace esker::ops {
namespace {

using roads::Design;
using shapes::Pin;
using shapes::Route;

constexpr std::string_view kNetworkSlot{"\0roads:", 7};  // No path has a zero byte.

// Whether the layers beneath look so far that surveying the path would take many seconds. Heights depend on the answer.
bool is_costly(const roads::Brief& brief) {
  constexpr double kMostSamples = 1 << 25;
  constexpr double kLook = roads::Swath::kLeastLook;
  const double step = Design::step_of(brief);
  const auto halo = double(brief.subgrade.halo(brief.survey_grid(step)));
  return brief.route.spline.length() / step / kLook * maths::square(kLook + 2 * halo) > kMostSamples;
}

struct Path {
  enum class Profile { road, ridge, valley };

  Rows points;
  Profile profile = Profile::road;
  std::optional<double> width;
  std::optional<double> shoulder;
  std::optional<double> height;
  std::optional<double> grade;

  static constexpr auto name = "path";
  static constexpr auto summary = "A road, ridge or valley along a smooth curve";
  static constexpr Role role = Role::source;
  static constexpr Worlds worlds = Worlds::both;
  static constexpr Hooks hooks{Hook::apply, Hook::prepare, Hook::footprint, Hook::ready, Hook::features, Hook::road};

  static void describe(Parameters<Path>& p) {
    p.place("points", &Path::points, "Places to pass through: [x, y] follows the ground, and [x, y, z] pins the height")
        .items(2, shapes::kMostPoints)
        .each_of_length(2, 3)
        .required();
    p.choice("profile", &Path::profile, {"road", "ridge", "valley"}, "Run along the ground, above it or below it");
    p.length("width", &Path::width, "Width of the level part; by default 8 m for a road, otherwise none");
    p.length("shoulder", &Path::shoulder,
             "Width of the slope on each side; by default 3 widths for a road, or more to keep its banks within 45°, "
             "and otherwise 1/10 of the world's shorter side, or of a planet's radius");
    p.rise("height", &Path::height,
           "A ridge's height or a valley's depth; by default 0.4 of the shoulder, up to 1/1000 of a planet's radius")
        .at_least(0)
        .only_with("profile", {"ridge", "valley"});
    p.number("grade", &Path::grade, "The steepest rise over run along it; by default 0.1 for a road, otherwise 1")
        .within(0, 100);
  }

  Footprint footprint(const Setting& setting) const { return route(setting); }

  void add_roads(const Setting& setting, std::vector<Road>& roads) const {
    if (profile != Profile::road) return;
    const Route way = route(setting);
    if (way.half_width == 0) return;
    roads.push_back(
        {knots(setting).places, way.spline.line().closed(), way.half_width, steepest(), pins(way, setting).each});
  }

  void prepare(const Setting& setting) {
    const Route way = route(setting);
    shapes::warn_if_outside(setting, way.spline.line().bounds().grown(way.reach()), "a path");
    const double lift =
        std::array{0, 1, -1}.at(std::size_t(profile)) * height.value_or(shapes::modest(0.4 * way.shoulder, setting));
    const auto [each, ramps] = pins(way, setting);
    brief_ = {way, steepest(), lift, each, ramps, !shoulder, setting.subgrade(), {}, shapes::survey_grids(setting)};
    if (const auto& all = brief_->subgrade.roads) {
      brief_->pins = all->each[brief_->subgrade.own].pins;
      std::shared_ptr<void>& slot = setting.open_file(std::string(kNetworkSlot) + std::to_string(all->key));
      const auto period = setting.wrap ? std::optional(setting.extent.size) : std::nullopt;
      if (!slot) slot = std::make_shared<roads::Network>(all, period, way.spline.datum());
      brief_->network = std::static_pointer_cast<const roads::Network>(slot);
    }
    fault_ = {setting, "points"};
    cell_ = setting.cell;
    coarsens_ = setting.planet || is_costly(*brief_);
  }

  void ready(const Grid& grid, const Progress& progress) const {
    if (!grid.planet) design(coarseness_for(grid.ground_spacing()), progress);
  }

  void apply(const Block& block) const {
    if (const Design* near = design_for(block)) near->earthworks->apply(block);
  }

  Features features(const FeatureRequest& request) const {
    const Route& way = brief_->route;
    const shapes::Spline& spline = way.spline;
    const double coarseness = spline.datum().planet() ? 1 : coarseness_for(cell_);
    const shapes::GradeLine& line = design(coarseness, request.progress).earthworks->line();
    shapes::Traceable centre{[&](double station) { return spline.position_at(station); },
                             [&](double station) { return line.at(station); },
                             {0},
                             std::max(way.reach() / 500, 0.01)};
    const double step = Design::step_of(*brief_) * coarseness;
    for (Index i = 0; i < spline.line().segments(); ++i) {
      const double from = spline.station_of_joint(i);
      const double to = spline.station_of_joint(i + 1);
      const double parts = std::ceil((to - from) / step);
      for (Index k = 1; k < Index(parts); ++k) centre.stops.push_back(maths::lerp(from, to, double(k) / parts));
      centre.stops.push_back(to);
    }
    return {FeatureKind::lines,
            {"width", "shoulder"},
            {{.parts = {shapes::trace_line(centre, spline.datum(), points[0][0])},
              .values = {2 * way.half_width, way.shoulder}}}};
  }

  bool regrades() const { return coarsens_ || !designs_.find(1)->banks->idle(); }
  void regrade(const Block& block) const {
    if (const Design* near = design_for(block)) return near->banks->apply(block);
    copy(block.fields[0].crop(block.out.window), block.out);
  }
  std::optional<double> road_height(std::size_t /*line*/, double station) const {
    if (coarsens_) return {};
    return design(1, {}).earthworks->line().at(station);
  }
  CutAndFill cut_and_fill(const Grid& grid) const {
    double coarseness = coarseness_for(grid.ground_spacing());
    if (grid.planet) {  // It is of the finest design that has been needed, or else of one for a map of the planet.
      const auto held = designs_.held();
      coarseness = held.empty() ? coarseness_for(cell_) : held.begin()->first;
    }
    CutAndFill greatest = design(coarseness, {}).banks->cut_and_fill();
    greatest.estimated = coarseness > 1;
    return greatest;
  }

 private:
  struct Knots {
    std::vector<Vec2> places;
    std::vector<std::size_t> of_point;  // A repeated point shares its knot.
  };

  struct Pins {
    std::vector<Pin> each;
    std::vector<bool> ramps;  // See Brief::ramps.
  };

  static bool same_place(Vec2 a, Vec2 b, const Setting& setting) {
    const shapes::Datum datum(setting.planet);
    return length(datum.point(a) - datum.point(b)) <= shapes::kSamePlace;
  }

  Knots knots(const Setting& setting) const {
    Knots all;
    for (const std::vector<double>& point : points) {
      const Vec2 place{point[0], point[1]};
      if (all.places.empty() || !same_place(place, all.places.back(), setting)) all.places.push_back(place);
      all.of_point.push_back(all.places.size() - 1);
    }
    return all;
  }

  Route route(const Setting& setting) const {
    const std::vector<Vec2> places = knots(setting).places;
    for (const std::vector<double>& point : points) {
      if (point.size() == 3 && std::abs(point[2]) > kHighest) {
        setting.fail("points", fmt::format("heights in \"points\" must be within {:g} m of zero", kHighest), "");
      }
    }
    if (places.size() < 2) setting.fail("points", "a path needs at least 2 different points", "move one");
    shapes::check_legs(places, setting);
    const Vec2 gap = places.back() - places.front();
    const Vec2 world = setting.extent.size;
    const bool laps = setting.wrap && gap != Vec2{} && std::fmod(gap.x, world.x) == 0 && std::fmod(gap.y, world.y) == 0;
    const bool is_road = profile == Profile::road;
    const double level = width.value_or(is_road ? 8 : 0);
    const double side = shoulder.value_or(is_road ? 3 * level : shapes::scale_of(setting) / 10);
    const bool returns = setting.planet ? same_place(places.back(), places.front(), setting) : gap == Vec2{};
    // A road's is the same as in its Network.
    const double detail = is_road && level > 0 ? level / 2 : (level / 2 + side) / 10;
    Route way{shapes::Spline(places, laps || (returns && places.size() > 3), shapes::Datum(setting.planet), detail),
              level / 2, side};
    way.copies = shapes::Copies(setting, way.spline.line().bounds().grown(way.reach()), "points");
    return way;
  }

  double steepest() const { return grade.value_or(profile == Profile::road ? 0.1 : 1); }

  Pins pins(const Route& way, const Setting& setting) const {
    const std::vector<std::size_t> knot_of = knots(setting).of_point;
    Pins all;
    std::vector<std::size_t> numbers;
    const auto check = [&](double run, double rise, std::size_t from, std::size_t to) {
      if (std::abs(rise) <= steepest() * run * (1 + 1e-9)) return;
      setting.fail("points",
                   fmt::format("points {} and {} differ by {:g} m in height over {:g} m, and the grade allows {:g} m",
                               from + 1, to + 1, std::abs(rise), run, steepest() * run),
                   "raise \"grade\", or take a longer way between them");
    };
    for (std::size_t i = 0; i < points.size(); ++i) {
      if (points[i].size() < 3) continue;
      const Pin pin{way.spline.station_of(knot_of[i]), points[i][2]};
      const double run = numbers.empty() ? 0 : pin.station - all.each.back().station;
      if (!numbers.empty()) check(run, pin.height - all.each.back().height, numbers.back(), i);
      all.ramps.push_back(run > 0 && numbers.back() + 1 == i);
      all.each.push_back(pin);
      numbers.push_back(i);
    }
    if (way.spline.line().closed() && !numbers.empty()) {
      const Pin first = all.each.front();
      const Pin last = all.each.back();
      check(way.spline.length() - last.station + first.station, first.height - last.height, numbers.back(), numbers[0]);
    }
    return all;
  }

  // 1, or a power of two where the true design is costly and the path is narrower than a cell.
  double coarseness_for(double cell) const {
    double coarseness = 1;
    if (!coarsens_ || cell <= 2 * brief_->route.reach()) return coarseness;
    for (const double step = Design::step_of(*brief_); 2 * coarseness * step <= cell;) coarseness *= 2;
    return coarseness;
  }

  const Design& design(double coarseness, const Progress& progress) const {
    try {
      const auto make = [&] { return std::make_shared<const Design>(*brief_, coarseness, progress); };
      const Design& made = *designs_.get(coarseness, make, progress);
      warnings_.tell(made.warnings, progress);
      return made;
    } catch (const InputError& error) {
      if (error.where().source) throw;
      fault_.fail(error.cause(), error.hint().text);
    }
  }

  // Most of a planet is far from any path, so there a design waits for a block that it may change. For any other block
  // this is null, and the block is set to 0.
  const Design* design_for(const Block& block) const {
    const double cell = block.grid.ground_spacing();
    if (!block.grid.planet) return designs_.find(coarseness_for(cell)).get();
    const Route& way = brief_->route;
    // Banks are measured from chords of the path, which are a step or a cell long.
    const double range = roads::Banks::farthest_on_planet(way) + Design::step_of(*brief_) + 4 * cell;
    bool near = false;
    shapes::for_each_patch(block, [&](const shapes::Patch& patch) {
      near = near || !way.spline.line().near(patch.box().grown(range)).empty();
    });
    return near ? &design(coarseness_for(cell), ReaderScope::nested()) : nullptr;
  }

  std::optional<roads::Brief> brief_;
  bool coarsens_ = false;  // Whether coarse grids get coarse designs.
  double cell_ = 0;        // Setting::cell.
  shapes::DeferredFault fault_;
  shapes::DeferredWarnings warnings_;
  mutable Cache<double, Design> designs_;  // By coarseness. It drops none.
};

}  // namespace

OpType path() { return op_type<Path>(); }

}  // namespace esker::ops
