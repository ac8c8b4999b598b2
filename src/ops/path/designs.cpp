#include "ops/path/designs.h"

#include <fmt/format.h>

#include "engine/node.h"
#include "ops/shapes/survey.h"

namespace esker::paths {
namespace {

using roads::Design;

constexpr std::string_view kNetworkSlot{"\0roads:", 7};  // No path has a zero byte.

// Whether the layers beneath look so far that surveying the path would take many seconds. Heights depend on the answer.
bool is_costly(const roads::Brief& brief, double step) {
  constexpr double kMostSamples = 1 << 25;
  constexpr double kLook = roads::Swath::kLeastLook;
  const auto halo = double(brief.subgrade.halo(brief.survey_grid(step)));
  return brief.route.spline.length() / step / kLook * maths::square(kLook + 2 * halo) > kMostSamples;
}

// As the engine blends a layer through its footprint, to the bit.
float blended(float below, float top, float cover) {
  return cover >= 1 ? top : cover > 0 ? below + (top - below) * cover : below;
}

}  // namespace

Briefs::Briefs(const PathKeys& keys, const Setting& setting)
    : lines(keys, setting),
      subgrade(setting.subgrade()),
      key(setting.key()),
      survey_grid_(shapes::survey_grids(setting)) {
  if (const auto& all = subgrade.roads) {
    std::shared_ptr<void>& slot = setting.open_file(std::string(kNetworkSlot) + std::to_string(all->key));
    if (!slot) slot = std::make_shared<roads::Network>(all, shapes::period_of(setting), shapes::Datum(setting.planet));
    network = std::static_pointer_cast<const roads::Network>(slot);
    key = mix(key, all->key, subgrade.water ? subgrade.water->key() : 0);
    bank_ = keys.bank_slope();
    cell_ = setting.cell;
    if (keys.route) deepest_ = keys.earthwork;
    if (bank_ && !setting.in_field) sea_level_ = setting.sea_level;
  }
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const roads::Brief own = brief(i);
    steps.push_back(Design::step_of(own));
    coarsens_.push_back(setting.planet || is_costly(own, steps[i]));
    if (coarsens_[i]) coarse_from_ = std::min(coarse_from_, 2 * own.route.reach());
  }
}

roads::Brief Briefs::brief(std::size_t line) const {
  const Line& drawn = lines[line];
  roads::Brief brief{.route = drawn.route(),
                     .grade = drawn.grade(),
                     .lift = drawn.lift(),
                     .pins = network ? subgrade.roads->each[subgrade.own + line].pins : drawn.pins(),
                     .ramps = drawn.ramps(),
                     .widen = drawn.widens(),
                     .subgrade = subgrade,
                     .network = network,
                     .survey_grid = survey_grid_,
                     .bank = bank_,
                     .deepest = deepest_,
                     .sea_level = sea_level_,
                     .cell = cell_};
  brief.subgrade.own += line;
  return brief;
}

// 1, or a power of two where the true design is costly and the path is narrower than a cell.
double Briefs::coarseness_for(std::size_t line, double cell) const {
  double coarseness = 1;
  if (!coarsens_[line] || cell <= 2 * lines[line].route().reach()) return coarseness;
  while (2 * coarseness * steps[line] <= cell) coarseness *= 2;
  return coarseness;
}

// Of one line it is the coarseness, and of many the cell, rounded down to a power of two.
double Briefs::level_for(double cell) const {
  if (lines.size() == 1) return coarseness_for(0, cell);
  const double rounded = cell > 0 ? std::ldexp(1.0, std::ilogb(cell)) : 0;
  return rounded > coarse_from_ ? rounded : 0;
}

double Briefs::coarseness(std::size_t line, double level) const {
  return lines.size() == 1 ? level : coarseness_for(line, level);
}

Designs::Designs(const Briefs& briefs, double level, const Progress& progress) : briefs_(briefs) {
  constexpr std::size_t kMostWarnings = 5;
  const std::size_t count = briefs.lines.size();
  std::vector<std::size_t> left_out;
  for (std::size_t i = 0; i < count; ++i) {
    progress.check();
    const double coarseness = briefs.coarseness(i, level);
    std::unique_ptr<const Design> design;
    try {
      design = std::make_unique<const Design>(on_earlier_roads(i, level), coarseness, progress);
      warnings_.insert(warnings_.end(), design->warnings.begin(), design->warnings.end());
    } catch (const roads::AllVoid&) {
      left_out.push_back(i);
      if (left_out.size() == count) throw;
    }
    // Banks are measured from chords of the path, which are a step long.
    const double reach = briefs.lines[i].route().reach();
    spills_.push_back(design && design->banks ? design->banks->reach() - reach + briefs.steps[i] * coarseness : 0);
    widest_spill_ = std::max(widest_spill_, spills_.back());
    each_.push_back(std::move(design));
  }
  if (const std::size_t all = warnings_.size(); count > 1 && all > kMostWarnings) {
    warnings_.resize(kMostWarnings);
    warnings_.push_back(fmt::format("{} more of that layer's junctions do not meet", all - kMostWarnings));
  }
  if (!left_out.empty()) {
    warnings_.push_back(fmt::format("{} of {} lines have only void under them, and are left out; the first is {}",
                                    left_out.size(), count, briefs.lines[left_out[0]].name()));
  }
}

// It is good only until this line's design is kept.
roads::Brief Designs::on_earlier_roads(std::size_t line, double level) const {
  roads::Brief brief = briefs_.brief(line);
  if (line == 0 || !brief.network) return brief;
  const NodePtr below = briefs_.subgrade.ground.node();
  const auto on = [this, below](const Node&, const Grid& grid, const Progress&) {
    return Step{.needs = {{below.get(), grid}}, .run = [this, grid](View out, std::span<const ConstView> inputs) {
                  lay({grid, out, inputs[0]});
                }};
  };
  const Hash key = mix(mix_number(briefs_.key, level), below->key, line);
  brief.subgrade.ground = Surface(std::make_shared<const Node>(Node{key, on, below->blame, below->bounded}));
  brief.subgrade.road_height = [this](std::size_t road, double station) -> std::optional<double> {
    const Subgrade& beneath = briefs_.subgrade;
    if (road < beneath.own) return beneath.road_height(road, station);
    const Design* laid = of(road - beneath.own);
    return laid != nullptr ? laid->earthworks->line().at(station) : double(kVoid);
  };
  return brief;
}

void Designs::lay(const Block& block) const {
  const Lines& lines = briefs_.lines;
  const double margin = 4 * block.grid.ground_spacing();
  shapes::for_each_patch(block, [&](const shapes::Patch& patch) {
    copy(block.input.crop(patch.out.window), patch.out);
    for (const std::size_t i : lines.index().near(patch.box().grown(widest_spill_ + margin))) {
      if (i >= each_.size()) break;
      const double spill = spills_[i] + margin;
      if (!each_[i] || !lines[i].passes(patch, lines[i].route().reach() + spill)) continue;
      const Window part = lines.index().part_of(patch, lines[i].bounds().grown(spill), block.grid);
      if (!part.empty()) lay_road(i, block.grid, patch.out.crop(part));
    }
  });
}

void Designs::lay_road(std::size_t line, const Grid& grid, View ground) const {
  Raster below(ground.window);
  Raster cover(ground.window);
  Raster top(ground.window);
  copy(ground, below.view());
  briefs_.lines[line].route()({grid, cover.view()});
  if (std::ranges::any_of(cover.samples(), [](float share) { return share > 0; })) {
    each_[line]->earthworks->apply({grid, top.view()});
  }
  Block{grid, top.view()}.generate([&](Index c, Index r) { return blended(below(c, r), top(c, r), cover(c, r)); });
  const std::array<ConstView, 2> fields{top.view(), cover.view()};
  each_[line]->banks->apply({grid, ground, below.view(), fields});
}

}  // namespace esker::paths
