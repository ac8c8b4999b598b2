// Roads, ridges or valleys. The op gives the height of the line abreast of each sample, and the footprint blends it in.
#include <fmt/format.h>

#include <set>

#include "core/cache.h"
#include "engine/op_type.h"
#include "engine/reader.h"
#include "ops/path/destination.h"
#include "ops/path/joins.h"
#include "ops/path/river.h"
#include "ops/path/routing.h"
#include "ops/roads/crossings.h"
#include "ops/shapes/deferred.h"

namespace esker::ops {
namespace {

using paths::Designs;
using paths::Line;
using paths::Lines;

struct Path : paths::PathKeys {
  static constexpr auto name = "path";
  static constexpr auto summary = "Roads, ridges or valleys along smooth curves";
  static constexpr Role role = Role::source;
  static constexpr Worlds worlds = Worlds::both;
  static constexpr Hooks hooks{Hook::apply,    Hook::prepare, Hook::footprint, Hook::ready,
                               Hook::features, Hook::site,    Hook::road};

  static void describe(Parameters<Path>& p) {
    describe_keys(p);
    describe_road_keys(p);
  }

  bool seeks_site() const { return route || !to.empty(); }
  Table site(const Setting& setting, Table keys) const {
    paths::PathKeys led = *this;
    if (!to.empty()) {
      led.points = led_to_town(*this, setting);
      keys.set({"points", {}, detail::Slot<std::vector<Rows>>::to(led.points)});
    }
    if (route) return with_routes(led, setting, std::move(keys));
    return keys;
  }

  Footprint footprint(const Setting& setting) const {
    return [lines = std::make_shared<const Lines>(*this, setting)](const Block& block) { (*lines)(block); };
  }

  void add_roads(const Setting& setting, std::vector<Road>& roads) const {
    if (profile != Profile::road) return;
    for (const Line& line : Lines(*this, setting)) {
      if (line.route().half_width > 0) roads.emplace_back(line.road()).engineered = bank_slope().has_value();
    }
  }

  void prepare(const Setting& setting) {
    const Lines& lines = briefs_.emplace(*this, setting).lines;
    shapes::warn_if_outside(setting, lines.index().bounds(), "a path");
    warn_of_unmet_heights(setting);
    if (lines.size() > 1) setting.read_also(setting.surface_beneath());
    longest_step_ = std::ranges::max(briefs_->steps);
    for (const Line& line : lines) {
      widest_bank_ = std::max(widest_bank_, roads::Banks::farthest_on_planet(line.route()));
    }
    fault_ = {setting, path.empty() ? "points" : "path"};
    cell_ = setting.cell;
  }

  void ready(const Grid& grid, const Progress& progress) const {
    if (!grid.planet) designs(briefs_->level_for(grid.ground_spacing()), progress);
  }

  void apply(const Block& block) const {
    const Designs* near = designs_for(block);
    if (near == nullptr) return;
    if (alone()) return near->of(0)->earthworks->apply(block);
    const ConstView ground = block.fields.back();
    if (profile == Profile::road) return join_roads(briefs_->lines, *near, ground, block);
    join_ridges(briefs_->lines, *near, profile == Profile::ridge ? 1 : -1, ground, block);
  }

  Features features(const FeatureRequest& request) const {
    const Lines& lines = briefs_->lines;
    const double level = briefs_->level_for(lines[0].route().spline.datum().planet() ? 0 : cell_);
    const Designs& all = designs(level, request.progress);
    Features features{FeatureKind::lines, {"width", "shoulder"}};
    for (std::size_t i = 0; i < lines.size(); ++i) {
      if (all.of(i) == nullptr) continue;
      const double step = briefs_->steps[i] * briefs_->coarseness(i, level);
      features.items.emplace_back(lines[i].feature(all.of(i)->earthworks->line(), step)).id = i;
    }
    if (bank_slope() && briefs_->network) mark_crossings(all, features, request.progress);
    return features;
  }

  bool regrades() const {
    return !alone() || briefs_->coarsens() || !designs_.find(briefs_->level_for(0))->of(0)->banks->idle();
  }
  void regrade(const Block& block) const {
    const Designs* near = designs_for(block);
    if (near == nullptr) return copy(block.fields[0].crop(block.out.window), block.out);
    return alone() ? near->of(0)->banks->apply(block) : near->lay(block);
  }
  std::optional<double> road_height(std::size_t line, double station) const {
    if (briefs_->coarsens()) return {};
    const roads::Design* design = designs(briefs_->level_for(0), {}).of(line);
    return design != nullptr ? design->earthworks->line().at(station) : double(kVoid);
  }
  CutAndFill cut_and_fill(const Grid& grid) const {
    double level = briefs_->level_for(grid.ground_spacing());
    if (grid.planet) {  // It is of the finest design that has been needed, or else of one for a map of the planet.
      const auto held = designs_.held();
      level = held.empty() ? briefs_->level_for(cell_) : held.begin()->first;
    }
    const Designs& all = designs(level, {});
    CutAndFill greatest;
    for (std::size_t i = 0; i < briefs_->lines.size(); ++i) {
      if (all.of(i) == nullptr) continue;
      const CutAndFill& own = all.of(i)->banks->cut_and_fill();
      greatest.cut = std::max(greatest.cut, own.cut);
      greatest.fill = std::max(greatest.fill, own.fill);
      greatest.estimated |= briefs_->coarseness(i, level) > 1;
    }
    return greatest;
  }

 private:
  bool alone() const { return briefs_->lines.size() == 1; }

  // Adds bridges and culverts after the roads' own lines.
  void mark_crossings(const Designs& all, Features& features, const Progress& progress) const {
    features.properties.insert(features.properties.end(), {"bridge", "culvert"});
    std::uint64_t id = briefs_->lines.size();
    std::set<std::pair<double, double>> starts;
    for (std::size_t k = 0, count = features.items.size(); k < count; ++k) {
      features.items[k].values.resize(features.properties.size());
      const std::size_t line = features.items[k].id;
      const double longitude = features.items[k].parts[0][0].x;
      const auto lay = [&](const Block& block) { all.lay(block); };
      for (Feature& mark :
           crossings_of(briefs_->brief(line), all.of(line)->earthworks->line(), lay, longitude, progress)) {
        // A hollow between two lines is found from both.
        if (!starts.emplace(mark.parts[0][0].x, mark.parts[0][0].y).second) continue;
        features.items.emplace_back(std::move(mark)).id = id++;
      }
    }
  }

  void warn_of_unmet_heights(const Setting& setting) const {
    constexpr double kNearEnough = 0.5;  // Metres.
    const Line& worst = *std::ranges::max_element(briefs_->lines, {}, &Line::unmet);
    if (worst.unmet() <= kNearEnough) return;
    setting.warn(fmt::format(R"({} has heights up to {:.3g} m beyond its grade: to follow them, raise "grade")",
                             worst.name(), worst.unmet()));
  }

  const Designs& designs(double level, const Progress& progress) const {
    try {
      const auto make = [&] { return std::make_shared<const Designs>(*briefs_, level, progress); };
      const Designs& made = *designs_.get(level, make, progress);
      warnings_.tell(made.warnings(), progress);
      return made;
    } catch (const InputError& error) {
      if (error.where().source) throw;
      fault_.fail(error.cause(), error.hint().text);
    }
  }

  // Most of a planet is far from any path, so there the designs wait for a block that they may change. For any other
  // block this is null, and the block is set to 0.
  const Designs* designs_for(const Block& block) const {
    const double cell = block.grid.ground_spacing();
    const double level = briefs_->level_for(cell);
    if (!block.grid.planet) return designs_.find(level).get();
    // Banks are measured from chords of the path, which are a step or a cell long.
    const double range = widest_bank_ + longest_step_ + 4 * cell;
    const Lines& lines = briefs_->lines;
    bool near = false;
    shapes::for_each_patch(block, [&](const shapes::Patch& patch) {
      near = near || std::ranges::any_of(lines.index().near(patch.box().grown(range)),
                                         [&](std::size_t i) { return lines[i].passes(patch, range); });
    });
    return near ? &designs(level, ReaderScope::nested()) : nullptr;
  }

  std::optional<paths::Briefs> briefs_;
  double cell_ = 0;         // Setting::cell.
  double widest_bank_ = 0;  // Metres from the centre of any line, on a planet.
  double longest_step_ = 0;
  shapes::DeferredFault fault_;
  shapes::DeferredWarnings warnings_;
  mutable Cache<double, Designs> designs_;  // By level. It drops none.
};

// What a town lays its streets with.
struct PathWithWidths : Path {
  static void describe(Parameters<PathWithWidths>& p) {
    describe_keys(p);
    p.length("widths", &PathKeys::widths, "Of each line").items(1, shapes::kMostFigures).instead_of("width");
  }
};

const OpType* variant_of(const Table& layer) {
  static const OpType with_widths = op_type<PathWithWidths>();
  const OpType* river = river_variant(layer);
  const Entry* widths = layer.find("widths");
  const bool from_town = widths != nullptr && !widths->where.source;  // No recipe may have that key.
  return from_town ? &with_widths : river;
}

}  // namespace

OpType path() {
  OpType type = op_type<Path>();
  type.mix_file = shapes::mix_drawing_file;
  type.variant = variant_of;
  return type;
}

}  // namespace esker::ops
