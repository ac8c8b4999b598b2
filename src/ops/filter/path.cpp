// A road, ridge or valley. The op gives the height of the line abreast of each sample, and the footprint blends it in.
#include <fmt/format.h>

#include <mutex>

#include "engine/op_type.h"
#include "ops/roads/design.h"
#include "ops/shapes/outline.h"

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
  static constexpr Worlds worlds = Worlds::flat;
  static constexpr Hooks hooks{Hook::apply, Hook::prepare, Hook::footprint, Hook::ready, Hook::road};

  static void describe(Parameters<Path>& p) {
    p.place("points", &Path::points, "Places to pass through: [x, y] follows the ground, and [x, y, z] pins the height")
        .items(2, shapes::kMostPoints)
        .each_of_length(2, 3)
        .required();
    p.choice("profile", &Path::profile, {"road", "ridge", "valley"}, "Run along the ground, above it or below it");
    p.length("width", &Path::width, "Width of the level part; by default 8 m for a road, otherwise none");
    p.length("shoulder", &Path::shoulder,
             "Width of the slope on each side; by default 3 widths for a road, or more to keep its banks within 45°, "
             "and otherwise 1/10 of the world's shorter side");
    p.rise("height", &Path::height, "A ridge's height or a valley's depth; by default 0.4 of the shoulder")
        .at_least(0)
        .only_with("profile", {"ridge", "valley"});
    p.number("grade", &Path::grade, "The steepest rise over run along it; by default 0.1 for a road, otherwise 1")
        .within(0, 100);
  }

  Footprint footprint(const Setting& setting) const { return route(setting); }

  std::optional<Road> road(const Setting& setting) const {
    if (profile != Profile::road) return {};
    const Route way = route(setting);
    if (way.half_width == 0) return {};
    return Road{knots().places, way.spline.line().closed(), way.half_width, steepest(), pins(way, setting).each};
  }

  void prepare(const Setting& setting) {
    const Route way = route(setting);
    shapes::warn_if_outside(setting, way.spline.line().bounds().grown(way.reach()), "a path");
    const double lift = std::array{0, 1, -1}.at(std::size_t(profile)) * height.value_or(0.4 * way.shoulder);
    const auto [each, ramps] = pins(way, setting);
    brief_ = {way, steepest(), lift, each, ramps, !shoulder, setting.subgrade(), {}, shapes::survey_grids(setting)};
    if (const auto& all = brief_->subgrade.roads) {
      brief_->pins = all->each[brief_->subgrade.own].pins;
      std::shared_ptr<void>& slot = setting.open_file(std::string(kNetworkSlot) + std::to_string(all->key));
      const auto period = setting.wrap ? std::optional(setting.extent.size) : std::nullopt;
      if (!slot) slot = std::make_shared<roads::Network>(all, period);
      brief_->network = std::static_pointer_cast<const roads::Network>(slot);
    }
    deferred_ = is_costly(*brief_);
    if (deferred_) return;
    try {
      designs_[1] = std::make_unique<Design>(*brief_, 1, setting.progress());
    } catch (const InputError& error) {
      if (error.where().source) throw;
      setting.fail("points", error.cause(), error.hint());
    }
  }

  void ready(const Grid& grid, const Progress& progress) const {
    if (!deferred_) return;
    const std::scoped_lock making(making_);
    const double coarseness = coarseness_for(grid);
    if (designs_.contains(coarseness)) return;
    auto design = std::make_unique<Design>(*brief_, coarseness, progress);
    const std::scoped_lock reading(reading_);
    designs_[coarseness] = std::move(design);
  }

  void apply(const Block& block) const { design_for(block.grid).earthworks->apply(block); }

  bool regrades() const { return brief_->network && (deferred_ || !designs_.at(1)->banks->idle()); }
  void regrade(const Block& block) const { design_for(block.grid).banks->apply(block); }
  std::optional<double> road_height(double station) const {
    if (deferred_) return {};
    return designs_.at(1)->earthworks->line().at(station);
  }
  CutAndFill cut_and_fill(const Grid& grid) const {
    CutAndFill greatest = design_for(grid).banks->cut_and_fill();
    greatest.estimated = coarseness_for(grid) > 1;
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

  Knots knots() const {
    constexpr double kSamePlace = 1e-6;  // Metres.
    Knots all;
    for (const std::vector<double>& point : points) {
      const Vec2 place{point[0], point[1]};
      if (all.places.empty() || length(place - all.places.back()) > kSamePlace) all.places.push_back(place);
      all.of_point.push_back(all.places.size() - 1);
    }
    return all;
  }

  Route route(const Setting& setting) const {
    const std::vector<Vec2> places = knots().places;
    for (const std::vector<double>& point : points) {
      if (point.size() == 3 && std::abs(point[2]) > kHighest) {
        setting.fail("points", fmt::format("heights in \"points\" must be within {:g} m of zero", kHighest), "");
      }
    }
    if (places.size() < 2) setting.fail("points", "a path needs at least 2 different points", "move one");
    const Vec2 gap = places.back() - places.front();
    const Vec2 world = setting.extent.size;
    const bool laps = setting.wrap && gap != Vec2{} && std::fmod(gap.x, world.x) == 0 && std::fmod(gap.y, world.y) == 0;
    const bool is_road = profile == Profile::road;
    const double level = width.value_or(is_road ? 8 : 0);
    Route way{shapes::Spline(places, laps || (gap == Vec2{} && places.size() > 3)), level / 2,
              shoulder.value_or(is_road ? 3 * level : setting.extent.shorter_side() / 10)};
    way.copies = shapes::Copies(setting, way.spline.line().bounds().grown(way.reach()), "points");
    return way;
  }

  double steepest() const { return grade.value_or(profile == Profile::road ? 0.1 : 1); }

  Pins pins(const Route& way, const Setting& setting) const {
    const std::vector<std::size_t> knot_of = knots().of_point;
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
  double coarseness_for(const Grid& grid) const {
    const double cell = grid.coarsest_spacing();
    double coarseness = 1;
    if (!deferred_ || cell <= 2 * brief_->route.reach()) return coarseness;
    for (const double step = Design::step_of(*brief_); 2 * coarseness * step <= cell;) coarseness *= 2;
    return coarseness;
  }

  const Design& design_for(const Grid& grid) const {
    const std::scoped_lock reading(reading_);
    return *designs_.at(coarseness_for(grid));
  }

  std::optional<roads::Brief> brief_;
  bool deferred_ = false;  // Designs are then made as grids ask for them.
  mutable std::mutex making_;
  mutable std::mutex reading_;
  mutable std::map<double, std::unique_ptr<const Design>> designs_;  // By coarseness.
};

}  // namespace

OpType path() { return op_type<Path>(); }

}  // namespace esker::ops
