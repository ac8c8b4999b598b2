// Runs water over the land until it has valleys. The physical mode works in tiles at every level. The other two work on
// the whole world up to `bake`, and by block beyond that.
#include <fmt/format.h>

#include <array>
#include <bit>

#include "core/maths.h"
#include "engine/op_type.h"
#include "ops/erode/finish.h"
#include "ops/erode/gullies.h"
#include "ops/erode/multigrid.h"
#include "ops/erode/physical/physical.h"

namespace esker::ops {
namespace {

struct Erode {
  enum class Mode { full, detail, physical };

  Mode mode = Mode::full;
  float strength = 1;
  std::optional<double> valleys;
  std::optional<double> talus;
  float sediment = 1;
  std::string hardness;
  std::string rain;
  std::string keep;
  Index bake_samples = 1025;

  static constexpr auto name = "erode";
  static constexpr auto summary = "Carves valleys and gullies with running water, and keeps the large shapes";
  static constexpr Role role = Role::filter;
  static constexpr Worlds worlds = Worlds::both;
  static constexpr Hooks hooks{Hook::apply,  Hook::bake,        Hook::prepare,  Hook::reach,
                               Hook::bounds, Hook::error_bound, Hook::drainage, Hook::outputs};
  static constexpr std::array outputs{"sediment", "wear"};

  static void describe(Parameters<Erode>& p) {
    p.choice("mode", &Erode::mode, {"full", "detail", "physical"},
             "Physical has rivers and valleys at every scale, and is the default on a planet or an endless world. Full "
             "fits its "
             "valleys to the world. Detail only adds gullies");
    p.number("strength", &Erode::strength, "How hard the water works").within(0, 2);
    p.length("valleys", &Erode::valleys,
             "How far apart the main valleys lie: by default 2 km in a 16 km world, and growing more slowly than the "
             "world. For detail, the widest new gullies: by default two cells of the imported file. For "
             "physical, a quarter of the wavelength of the shapes to keep: by default measured")
        .at_least(0.001);
    p.angle(
         "talus", &Erode::talus,
         "The steepest slope that rock of middling hardness holds; by default 45, or more if the relief needs it, and "
         "55 for physical")
        .within(5, 85);
    p.number("sediment", &Erode::sediment, "How deeply valley floors and lakes are buried")
        .within(0, 3)
        .only_with("mode", {"full", "physical"});
    p.field("hardness", &Erode::hardness, "0 for soft rock and 1 for hard, which stands steeper; by default 0.5");
    p.field("rain", &Erode::rain,
            "Rainfall, from 0 to 4 times the usual; for physical, by default the climate's, if there is one")
        .only_with("mode", {"full", "physical"});
    p.field("keep", &Erode::keep,
            "Physical only: 1 where the ground stays as it is, and the rest drains to and from it");
    p.integer("bake", &Erode::bake_samples, "Samples along the longer side up to which whole rivers are traced")
        .within(65, 4097)
        .only_with("mode", {"full"});
  }

  void prepare(const Setting& setting) {
    if ((setting.endless || setting.planet) && !setting.given("mode")) mode = Mode::physical;
    if (mode == Mode::physical) return prepare_physical(setting);
    if (setting.planet) {
      setting.fail("mode", "this mode of erode cannot run on a whole planet",
                   R"(use mode = "physical", or put the layer in a flat recipe and lay that on as a [[region]])");
    }
    if (!keep.empty())
      setting.fail("keep", "\"keep\" needs physical erosion", "add mode = \"physical\", or use a mask");
    Range relief = setting.relief();
    erosion::Landscape& land = landscape_;
    land = {.strength = strength,
            .sediment = sediment,
            .talus = maths::tan_degrees(talus.value_or(45)),
            .seed = setting.seed};
    const auto sea = float(setting.sea_level.value_or(0));  // Rounded as ground laid at that level is.
    land.has_sea = !setting.in_field && setting.sea_level && sea >= float(relief.low);
    land.base = land.has_sea ? sea : relief.low;
    if (mode == Mode::detail) return prepare_detail(setting);
    if (setting.wrap && !land.has_sea) {  // Water has no edge to leave by, so it sinks into the lowest ground.
      land.has_sea = land.sea_is_dry = true;
      land.base += 0.05 * relief.span();
    }
    land.relief = relief.high - land.base;
    idle_ = strength == 0 || !(land.relief > 1e-5 * std::max(std::abs(relief.high), 1e-3));
    choose_levels(setting);
    if (!talus) land.talus = std::clamp(6.5 * land.relief / land.range, 1.0, 6.0);
  }

  Reach reach(const Grid& grid) const {
    if (mode == Mode::physical || grid.planet) return erosion::Physical::reach(!endless_ && !grid.planet);
    if (idle_) return Reach::point();
    constexpr double kNearEnough = 1.05;  // A level this much coarser than the request serves it.
    // Very long cells would need a level far finer than they can show. A level's own grid must find that level.
    const double least = grid.extent == landscape_.coarsest.extent ? 0 : grid.coarsest_spacing() / 4;
    const double wanted = kNearEnough * std::max(std::min(grid.spacing().x, grid.spacing().y), least);
    int level = 0;
    while (level < kLastLevel && finest_spacing(level) > wanted) ++level;
    if (mode == Mode::detail && level == 0) return Reach::point();
    const Grid own = landscape_.grid(level);
    if (level <= top_level_) return Reach::whole_in_place_of_input(own);
    if (own != grid) return Reach::local_on(own);
    return Reach::doubling({erosion::kGullyHalo, erosion::kGullyHalo});
  }

  static std::optional<Range> bounds(std::size_t output) {
    return output > 0 ? std::optional(Range{0, kHighest}) : std::nullopt;
  }

  std::shared_ptr<const hydrology::Drainage> drainage() const { return physical_ ? physical_->drainage() : nullptr; }

  // The engine has rules for the other modes.
  void error_bound(const Block& block) const { physical_->error_bound(block, block.fields[2]); }

  void apply(const Block& block) const {
    if (physical_) return physical_->apply(block, block.fields[2]);
    if (reach(block.grid).kind == Reach::Kind::point) return copy(block.input, block.out);
    erosion::carve_gullies(landscape_, level_of(block.grid), block, block.fields[0]);
  }

  std::vector<Raster> bake(const Baking& baking) const {
    const auto given = [&](const Grid& grid) {
      Baking there = grid == baking.grid ? baking : baking.on(grid);
      return erosion::Given{std::move(there.input), std::move(there.fields[0]), std::move(there.fields[1])};
    };
    const int level = level_of(baking.grid);
    const erosion::Land land = erosion::run_multigrid(landscape_, level, given, baking.progress);
    const erosion::Finished finished = erosion::finish(landscape_, level, land);
    const auto in_metres = [&](double base, auto value) {
      return raster_of(erosion::per_cell(land.input.shape(), [base, value, relief = landscape_.relief](Index i) {
        return float(base + relief * value(i));
      }));
    };
    const float* z = finished.heights.data();
    const float* buried = finished.sediment.data();
    const float* input = land.input.data();
    std::vector<Raster> rasters(3);
    parallel_for(3, [&](Index k) {
      if (k == 0) rasters[k] = in_metres(landscape_.base, [z](Index i) { return z[i]; });
      if (k == 1) rasters[k] = in_metres(0, [buried](Index i) { return erosion::positive(buried[i]); });
      if (k == 2) rasters[k] = in_metres(0, [input, z](Index i) { return erosion::positive(input[i] - z[i]); });
    });
    return rasters;
  }

 private:
  static constexpr int kLastLevel = 24;

  void prepare_physical(const Setting& setting) {
    if (setting.given("bake")) setting.fail("bake", "physical erosion has no \"bake\"", "remove it");
    endless_ = setting.endless;
    physical_.emplace(setting, erosion::Physical::Keys{strength, sediment, valleys, talus});
  }

  // The first level is the input itself, and all that is finer is replaced.
  void prepare_detail(const Setting& setting) {
    const double side = setting.extent.longer_side();
    const double cell = valleys ? *valleys / 2 : setting.imported_cell.value_or(side / 256);
    const double widest = setting.imported_cell ? 2 * *setting.imported_cell : side / 8;
    if (valleys && *valleys > 1.01 * widest) {
      setting.fail("valleys", "\"valleys\" is so wide that it would replace the land's own shapes",
                   fmt::format("use {:.3g} m or less, or mode = \"full\"", widest));
    }
    if (cell < side * 0x1p-24) setting.fail("valleys", "\"valleys\" is too small for this world", "use a larger size");
    landscape_.coarsest = Grid::with_spacing(setting.extent, {cell, cell}, setting.wrap);
    landscape_.keeps_range = true;
    top_level_ = 0;
    idle_ = strength == 0;
  }

  double finest_spacing(int level) const {
    const Vec2 spacing = landscape_.grid(level).spacing();
    return std::min(spacing.x, spacing.y);
  }

  int level_of(const Grid& grid) const {
    return std::countr_zero(std::uint64_t((grid.columns - 1) / (landscape_.coarsest.columns - 1)));
  }

  // The first level has about eight cells a valley, and the top one `bake` samples.
  void choose_levels(const Setting& setting) {
    constexpr Index kBlock = 4;  // Cells. The first level is halved twice to find the large shapes.
    const Extent& world = setting.extent;
    const double side = world.longer_side();
    const double usual = side / 8 * maths::pow(std::clamp(side / 16000, 1.0 / 8, 16.0), side < 16000 ? -0.3 : -0.5);
    const double apart = std::clamp(valleys.value_or(usual), side * 8 / double(bake_samples - 1), side / 2);
    landscape_.range = 8 * apart;
    top_level_ = std::max(0, int(std::round(maths::log2(double(bake_samples - 1) * apart / (8 * side)))));
    const Index cells = kBlock * ceil_div(bake_samples - 1, kBlock << top_level_);
    const double cell = side / double(cells);
    const auto blocks = [&](double length) {
      return std::max<Index>(Index(std::ceil(length / cell / kBlock - 1e-6)), 2);
    };
    const Index across = kBlock * blocks(world.size.x);
    const Index down = kBlock * blocks(world.size.y);
    if (setting.wrap) {
      landscape_.coarsest = {world, across + 1, down + 1, true};
      return;
    }
    // Rivers leave through a margin, so the world's own edge is land like any other.
    const Vec2 size = Vec2{double(across + kBlock), double(down + kBlock)} * cell;
    const double margin = cell * double(kBlock) / 2;
    const Vec2 origin{world.origin.x - margin, world.origin.y + world.size.y + margin - size.y};
    landscape_.coarsest = {{origin, size}, across + kBlock + 1, down + kBlock + 1};
  }

  erosion::Landscape landscape_{.coarsest = {{{}, {8000, 8000}}, 65, 65}};
  int top_level_ = 4;
  bool idle_ = false;
  bool endless_ = false;
  std::optional<erosion::Physical> physical_;
};

}  // namespace

OpType erode() { return op_type<Erode>(); }

}  // namespace esker::ops
