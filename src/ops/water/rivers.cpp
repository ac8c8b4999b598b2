// Carves rivers and holds lakes. Physical erosion beneath, or else a grid over the whole world, decides only where they
// lie; each sample is carved by itself, so banks and shores are as sharp as the output.
#include <fmt/format.h>

#include "core/maths.h"
#include "engine/built_ground.h"
#include "engine/extended_survey.h"
#include "engine/lazy.h"
#include "engine/op_type.h"
#include "engine/surface.h"
#include "hydrology/river_lines.h"
#include "ops/water/beds.h"
#include "ops/water/channels.h"
#include "ops/water/drawn/waters.h"
#include "ops/water/network.h"
#include "ops/water/network_lines.h"
#include "ops/water/shared_water.h"

namespace esker::ops {
namespace {

using hydrology::Hollows;

Beds traced(const SharedWater& water, const hydrology::RiverSizes& sizes, std::optional<double> smallest_lake,
            const drawn::Waters* drawn, const Progress& progress) {
  const auto land = water.flooded(progress);
  // A river keeps to one receiver from its source.
  const auto graph = water.routed(*land, progress, std::min(sizes.source(), hydrology::kUsualStream));
  progress.report("tracing rivers", 0);
  hydrology::LakeMap lakes(water.grid(), smallest_lake
                                             ? find_lakes(water.shape(), *land, sizes.unit_area, *smallest_lake)
                                             : hydrology::Lakes());
  progress.report("tracing rivers", 0.5);
  std::vector<hydrology::River> lines = trace_rivers(water.grid(), *graph, *land, lakes, sizes);
  if (drawn != nullptr) lines = drawn->outside(lines, water.grid().coarsest_spacing(), progress);
  progress.report("tracing rivers", 1);
  return {water.grid(), land->sea, std::move(lakes), std::move(lines)};
}

double to_millionths(double value) { return std::round(value * 1e6) / 1e6; }

struct Rivers {
  std::optional<double> threshold;
  double width = 6;
  double depth = 1;
  double floodplain = 1;
  Hollows lakes = Hollows::fill;
  std::optional<double> smallest_lake;
  int bake_side = 1025;

  static constexpr auto name = "rivers";
  static constexpr auto summary = "Carves river beds that widen with their flow, and fills or drains lakes";
  static constexpr Role role = Role::filter;
  static constexpr Worlds worlds = Worlds::both;
  static constexpr Hooks hooks{Hook::apply,    Hook::prepare,  Hook::reach,   Hook::error_bound, Hook::ready,
                               Hook::features, Hook::drainage, Hook::outputs, Hook::drafts};
  static constexpr bool drafts = true;
  static constexpr std::array outputs{"water"};

  static void describe(Parameters<Rivers>& p) {
    p.number("threshold", &Rivers::threshold,
             "The area that a river drains at its source: by default 1/400 of the world, and never under 16 cells of "
             "the bake. After physical erosion, by default 0.25 at most")
        .at_least(0)
        .in_unit("km²");
    p.length("width", &Rivers::width,
             "Of a river that drains 1 km²; four times the area doubles it, up to 1/32 of the world. After physical "
             "erosion, by default 2.2")
        .within(0.001, 10000);
    p.length("depth", &Rivers::depth,
             "In the middle of a river that drains 1 km²; it grows more slowly than width. After physical erosion, by "
             "default 0.45")
        .within(0.001, 1000);
    p.number(
         "floodplain", &Rivers::floodplain,
         "After physical erosion: how fully terraces, oxbows, braids, gullies and deltas shape the ground; 0 carves "
         "only the beds")
        .within(0, 1);
    p.choice("lakes", &Rivers::lakes, {"fill", "drain"},
             "Whether hollows hold water, or rivers cut through their rims");
    p.number("smallest_lake", &Rivers::smallest_lake, "Smaller hollows hold no lake; by default 1/10,000 of the world")
        .at_least(0)
        .in_unit("km²")
        .only_with("lakes", {"fill"});
    p.integer("bake", &Rivers::bake_side, "Samples along the longer side of the grid on which rivers are traced")
        .within(17, 2049);
  }

  void prepare(const Setting& setting) {
    std::string_view own_key = setting.given("bake") ? "bake" : "";
    if (smallest_lake) own_key = "smallest_lake";
    if (lakes == Hollows::drain) own_key = "lakes";
    const std::optional<DrawnBeneath> drawn = DrawnBeneath::of(setting);
    drawn_ = drawn::Waters::of(drawn);
    if (const auto network = network_beneath(setting, own_key)) return follow(network, drawn, setting);
    if (drawn) setting.read_also(drawn->depth);
    const SharedWater water(setting, bake_side, setting.in_field ? std::nullopt : setting.sea_level, lakes);
    const double world = setting.extent.size.x * setting.extent.size.y * 1e-6;
    const hydrology::RiverSizes sizes{.unit_area = water.cell_area(),
                                      .threshold = threshold.value_or(world / 400),
                                      .width = width,
                                      .depth = depth,
                                      .widest = setting.extent.longer_side() / 32};
    const auto smallest = lakes == Hollows::fill ? std::optional(smallest_lake.value_or(world / 10000)) : std::nullopt;
    beds_ = {setting, [=, waters = drawn_](const Progress& progress) {
               return traced(water, sizes, smallest, waters.get(), progress);
             }};
  }

  // It needs no neighbours, but a point op gives no outputs.
  Reach reach(const Grid& grid) const { return channels_ || grid.planet ? Reach::local({}) : Reach::local_in_world(); }

  void ready(const Grid& /*grid*/, const Progress& progress) const {
    if (!channels_) beds_.get(progress);
  }

  void apply(const Block& block) const {
    channels_ ? channels_->carve(block) : beds_->carve(block);
    if (drawn_ && channels_ && block.output <= 1) drawn::carve_feeders(drawn_->design({}), lines_.threshold, block);
    if (block.output > 0 || (!drawn_ && !spares_survey_)) return;
    // Drawn water keeps its own bed. A survey shows its own channels, so there the water lies on the ground.
    block.generate([&](Index c, Index r) {
      const bool spared =
          (drawn_ && block.fields.back()(c, r) > 0) || (spares_survey_ && block.fields[1](c, r) > kBesideSurvey);
      return spared ? block.input(c, r) : block.out(c, r);
    });
  }

  void error_bound(const Block& block) const { channels_ ? channels_->error_bound(block) : beds_->error_bound(block); }

  std::shared_ptr<const hydrology::Drainage> drainage() const { return lines_.drainage; }

  Features features(const FeatureRequest& request) const {
    Features lines = channels_ ? lines_(request) : traced_lines(request);
    if (drawn_) drawn_->add_lines(lines, channels_ ? lines_.threshold : HUGE_VAL, request.progress);
    return lines;
  }

 private:
  // A line's width and area are those at its lower end.
  Features traced_lines(const FeatureRequest& request) const {
    Features lines{.kind = FeatureKind::lines, .properties = {"order", "width", "area"}};
    for (const hydrology::River& river : beds_.get(request.progress).rivers()) {
      const hydrology::RiverPoint& end = river.points.back();
      Feature line{.id = lines.items.size(),
                   .values = {double(river.order), to_millionths(end.width), to_millionths(end.area)}};
      std::vector<Vec3>& points = line.parts.emplace_back();
      for (const hydrology::RiverPoint& point : river.points) points.push_back({point.at.x, point.at.y, point.surface});
      lines.items.push_back(std::move(line));
    }
    return lines;
  }

  void follow(const std::shared_ptr<const hydrology::Drainage>& network, const std::optional<DrawnBeneath>& drawn,
              const Setting& setting) {
    constexpr double kWidest = 500;
    constexpr double kUsualThreshold = 0.25;
    if (width > kWidest) {
      setting.fail("width", fmt::format("after physical erosion, \"width\" is at most {}", kWidest),
                   "it is the width of a river that drains only 1 km²");
    }
    const Extent& world = setting.extent;
    const double area =
        setting.planet ? 4 * maths::kPi * maths::square(setting.planet->equatorial) : world.size.x * world.size.y;
    const double usual = setting.endless ? kUsualThreshold : std::min(area * 1e-6 / 400, kUsualThreshold);
    Channels::Sizes sizes{float(std::max(threshold.value_or(usual), 1e-12))};
    if (setting.given("width")) sizes.width = float(width);
    if (setting.given("depth")) sizes.depth = float(depth);
    std::optional<FloodplainStyle> style;
    if (floodplain > 0) style.emplace(setting, float(floodplain), sizes.threshold);
    std::optional<Surface> built = setting.output_beneath(kBuiltGround);
    if (drawn) built = drawn->with_floor(built);
    if (built) setting.read_also(*built);
    if (const auto kept = built && extends_survey(setting) ? setting.output_beneath(kKeptGround) : std::nullopt) {
      setting.read_also(*kept);
      spares_survey_ = true;
    }
    if (drawn) setting.read_also(drawn->depth);
    channels_.emplace(network, sizes, std::move(style), built.has_value());
    lines_ = {.drainage = network,
              .world = world,
              .bounded = !setting.endless && !setting.wrap && !setting.planet,
              .spacing = setting.cell,
              .threshold = sizes.threshold,
              .width = sizes.width};
  }

  std::shared_ptr<const drawn::Waters> drawn_;  // May be null. If not, its depth is each block's last field.
  Lazy<Beds> beds_;
  std::optional<Channels> channels_;  // In its place, with the next, after physical erosion.
  NetworkLines lines_;
  bool spares_survey_ = false;  // Then a block's second field is what erosion has kept.
};

}  // namespace

OpType rivers() { return op_type<Rivers>(); }

}  // namespace esker::ops
