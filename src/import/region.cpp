// A flat recipe or a georeferenced file, laid on a planet.
#include <fmt/format.h>

#include <mutex>

#include "core/maths.h"
#include "core/text.h"
#include "engine/op_type.h"
#include "engine/reader.h"
#include "formats/gis.h"
#include "import/files.h"
#include "import/ground.h"
#include "import/mosaic.h"
#include "ops/heightmap/source.h"

namespace esker::ops {
namespace {

using planet::Site;
using planet::Visit;

// All that can be known of a region without making its terrain.
struct Placement {
  Site site;
  double feather = 0;
  std::shared_ptr<const planet::FileGround> file;  // Null for a recipe.
};

struct Rim {
  Visit places;
  Surface beneath;
  Ellipsoid figure;
};

struct OpenFile {
  std::shared_ptr<const HeightmapReader> reader;
  std::optional<planet::Pyramid::Shape> shape;  // If it is in degrees.
};

double mean_of(std::span<const float> values) {
  double sum = 0;
  double count = 0;
  for (const float value : values) {
    if (std::isnan(value)) continue;
    sum += value;
    ++count;
  }
  return count > 0 ? sum / count : 0;
}

struct Region : ReadingKeys {
  std::string path;
  std::optional<Vec2> at;
  double rotation = 0;
  std::optional<double> feather;
  std::optional<double> lift;

  static constexpr auto name = "region";
  static constexpr auto summary = "A flat recipe or a georeferenced file, laid on a planet";
  static constexpr Role role = Role::source;
  static constexpr Worlds worlds = Worlds::planets;
  static constexpr Hooks hooks{Hook::apply, Hook::prepare, Hook::footprint, Hook::error_bound};

  static void describe(Parameters<Region>& p) {
    p.file("path", &Region::path, "A flat recipe, a heightmap or a folder of them, from the recipe's folder")
        .required();
    p.angle("at", &Region::at, "[longitude, latitude] of its middle; by default its true place").within(-360, 360);
    p.angle("rotation", &Region::rotation, "Turns it anticlockwise").only_with("at");
    p.length("feather", &Region::feather,
             "Width of the blend at its edge: outside a survey, and inside any other recipe; by default 1/10 of its "
             "shorter side, or with at, 1/5");
    p.length("lift", &Region::lift,
             "Added to its heights. With at and no blend, by default what makes its sea the planet's, or else its rim "
             "meet the ground")
        .within(-kHighest, kHighest);
    ReadingKeys::describe(p);
  }

  Footprint footprint(const Setting& setting) const {
    return [placed = placement(setting)](const Block& block) {
      const Visit visit = placed.site.visit(block);
      std::vector<float> covers = placed.site.cover(visit);
      if (placed.file) {
        const auto shares = placed.file->shares(visit, placed.feather);
        for (std::size_t i = 0; i < covers.size(); ++i) covers[i] *= 1 - (1 - shares[i].land) * (1 - shares[i].sea);
      }
      visit.write(covers, block);
    };
  }

  void prepare(const Setting& setting) {
    const Placement found = placement(setting);
    site_ = std::make_shared<const Site>(found.site);
    std::optional<double> own_sea;
    if (found.file) {
      ground_ = file_ = found.file;
      if (sea_level(setting)) beneath_ = setting.surface_beneath();
      const OpenFile& file = open_file(setting);
      for (const std::string& warning : file.reader->info().warnings) setting.warn(warning);
      if (file.shape && file.reader->info().crs.empty()) {
        setting.warn(fmt::format("{} states no coordinate system, and is taken to be in degrees", path));
      }
    } else {
      const Recipe recipe = setting.open_recipe(path);
      ground_ = std::make_shared<planet::TerrainGround>(recipe.world.grid, setting.open_terrain(recipe, path));
      own_sea = recipe.world.sea_level;
      if (!recipe.tables_of("city").empty()) {
        setting.warn(fmt::format("the cities of {} are left out; give the planet its own [[city]]", path));
      }
    }
    if (lift || !at || setting.given("blend") || setting.in_field) {
      lift_ = lift.value_or(0);
    } else if (own_sea && setting.sea_level) {
      lift_ = *setting.sea_level - *own_sea;
    } else {
      rim_ = {rim_of(found), setting.surface_beneath(), setting.planet.value_or(Ellipsoid{})};
    }
  }

  void apply(const Block& block) const {
    const Visit visit = site_->visit(block);
    std::vector<float> heights = ground_->heights_around(*site_, visit);
    const double raised = heights.empty() ? 0 : settled_lift();
    for (float& height : heights) height = float(height + raised);
    in_open_sea(visit, block, false, [&](std::size_t i, double share, double bed) {
      heights[i] = float(heights[i] + share * std::min(bed - heights[i], 0.0));
    });
    visit.write(heights, block);
  }

  void error_bound(const Block& block) const {
    const Visit visit = site_->visit(block);
    std::vector<float> bounds = ground_->error_bound(visit);
    in_open_sea(visit, block, true, [&](std::size_t i, double share, double bed) { bounds[i] += float(share * bed); });
    visit.write(bounds, block);
  }

 private:
  // In the file's own heights. None unless those replace the planet's, by a lift that is known.
  std::optional<double> sea_level(const Setting& setting) const {
    if (!setting.sea_level || setting.in_field || setting.given("blend") || (at && !lift)) return {};
    return *setting.sea_level - lift.value_or(0);
  }

  // Away from its coasts, a sea that the file stores as voids has the planet's own bed wherever that is deeper. Calls
  // `use` with the number of each such place, how fully it is one, and the ground beneath it or its error bound.
  void in_open_sea(const Visit& visit, const Block& block, bool error_bound,
                   const std::function<void(std::size_t, double, double)>& use) const {
    if (!beneath_) return;
    const auto shares = file_->shares(visit, site_->feather().outward);
    Raster bed;
    for (std::size_t i = 0; i < shares.size(); ++i) {
      const double share = shares[i].sea * (1 - shares[i].land);
      if (share == 0) continue;
      if (bed.samples().empty()) {
        bed = (error_bound ? beneath_->error_bound() : *beneath_)
                  .read(block.grid, block.out.window, ReaderScope::nested());
      }
      if (const float own = bed.samples()[visit.samples[i]]; !std::isnan(own)) use(i, share, own);
    }
  }

  Placement placement(const Setting& setting) const {
    if (at && std::abs(at->y) > 90) {
      setting.fail("at", fmt::format("{} is not a latitude", at->y), "write at = [longitude, latitude]");
    }
    const bool is_recipe = lowercase(std::filesystem::path(path).extension().string()) == ".toml";
    for (const char* key : kNames) {
      if (is_recipe && setting.given(key)) {
        setting.fail(key, path + " is a recipe, not a heightmap", "give the key in its import");
      }
    }
    const std::optional<World> world = is_recipe ? std::optional(setting.open_recipe(path).world) : std::nullopt;
    Site site = world ? site_of(world->grid.extent, world->crs, std::nullopt, setting) : site_of_file(setting);
    const double width = feather.value_or(site.shorter_side() / (at ? 5 : 10));
    // Measured heights hold to their edge: a file's, and those of a recipe that lies where its import puts it.
    const bool measured = !world || (!at && world->imported_cell);
    site.set_feather(measured ? shapes::Feather{.outward = width} : shapes::Feather{.inward = width});
    return {site, width, world ? nullptr : ground_of_file(site, setting)};
  }

  std::shared_ptr<const planet::FileGround> ground_of_file(const Site& site, const Setting& setting) const {
    const OpenFile& file = open_file(setting);
    const std::optional<double> level = sea_level(setting);
    const Vec2 per_metre = site.own_length(1);
    std::shared_ptr<void>& slot = setting.open_file(
        fmt::format("region's ground:{} {} {} {}", fmt::ptr(&file), level.value_or(kVoid), per_metre.x, per_metre.y));
    if (!slot) {
      const HeightmapInfo& info = file.reader->info();
      slot = std::make_shared<planet::FileGround>(
          file.reader, file.shape.value_or(planet::Pyramid::Shape{info.columns, info.rows}), per_metre,
          level ? std::optional(SeaSetting{*level, is_mosaic(*file.reader)}) : std::nullopt);
    }
    return std::static_pointer_cast<const planet::FileGround>(slot);
  }

  Site site_of_file(const Setting& setting) const {
    const OpenFile& file = open_file(setting);
    if (file.shape && at) {
      setting.fail("at", fmt::format("{} is laid out in degrees, so it can lie only in its true place", path),
                   "remove \"at\", or import it in a flat recipe, and name that recipe here");
    }
    const HeightmapInfo& info = file.reader->info();
    const Extent extent = info.extent.value_or(Extent{});
    // A small plot that is measured from its own corner fits within the range of degrees too.
    if (file.shape && !file.shape->wraps && info.crs.empty() && extent.origin == Vec2{}) {
      setting.fail("path", fmt::format("{} has no coordinate system, so it has no place of its own", path),
                   "add at = [longitude, latitude]");
    }
    if (at && distortion_of(info.crs, extent).stretched) {
      const Ellipsoid figure = setting.planet.value_or(Ellipsoid{});
      const ChartedGrid own{{extent}, Chart(info.crs)};
      refuse_past_hemisphere(2 * own.reach(), setting);
      return {figure, extent, planet::true_scale_projection(figure, *at, own, rotation), std::nullopt};
    }
    return site_of(extent, info.crs, file.shape, setting);
  }

  void refuse_past_hemisphere(double diagonal, const Setting& setting) const {
    const double longest = 180 * setting.planet.value_or(Ellipsoid{}).metres_a_degree();
    if (diagonal <= longest) return;
    setting.fail("path",
                 fmt::format("{} is {:.6g} m from corner to corner, and the limit on this planet is {:.6g} m", path,
                             diagonal, longest),
                 "make the region smaller than a hemisphere, or the planet larger");
  }

  Site site_of(const Extent& extent, const std::string& crs, const std::optional<planet::Pyramid::Shape>& shape,
               const Setting& setting) const {
    const Ellipsoid figure = setting.planet.value_or(Ellipsoid{});
    if (at) {
      refuse_past_hemisphere(length(extent.size), setting);
      return {figure, extent, planet::tangent_projection(figure, *at, extent.center(), rotation), shape};
    }
    if (crs.empty() && !shape) {
      setting.fail("path", fmt::format("{} has no coordinate system, so it has no place of its own", path),
                   "add at = [longitude, latitude]");
    }
    std::shared_ptr<void>& projection = setting.open_file("projection:" + crs);  // PROJ is slow to make one.
    if (!projection && !crs.empty()) projection = open_projection(crs, figure == Ellipsoid::wgs84());
    return {figure, extent, std::static_pointer_cast<const Projection>(projection), shape};
  }

  const OpenFile& open_file(const Setting& setting) const {
    const SourceKeys keys = added_to({.path = {path}}, setting);
    std::shared_ptr<void>& slot = setting.open_file("region:" + keys.slot());
    if (!slot) slot = std::make_shared<OpenFile>(read_file(keys, setting));
    return *static_cast<const OpenFile*>(slot.get());
  }

  OpenFile read_file(const SourceKeys& keys, const Setting& setting) const {
    OpenFile file{open_in_metres(keys, setting)};
    const HeightmapInfo& info = file.reader->info();
    if (std::min(info.columns, info.rows) < 2) {
      throw InputError(fmt::format("{} is one sample wide", path), "a heightmap needs at least 2 x 2");
    }
    if (!info.extent) {
      throw InputError(fmt::format("{} states no size or place", path),
                       "import it in a flat recipe with a size and a range, and name that recipe here");
    }
    const auto [low, size] = *info.extent;
    const bool fits_degrees = low.x >= -360 && low.x + size.x <= 361 && low.y >= -91 && low.y + size.y <= 91;
    if (info.in_degrees || (info.crs.empty() && !at && fits_degrees && coordinates != SourceKeys::Coordinates::m)) {
      file.shape = planet::shape_in_degrees(*info.extent, info.columns, info.rows);
    }
    return file;
  }

  // Places round the middle of the feather.
  static Visit rim_of(const Placement& placed) {
    constexpr Index kSteps = 8;  // To a side.
    const Extent& extent = placed.site.extent();
    const double inset = std::min(placed.feather, extent.shorter_side() / 2) / 2;
    const Grid ring{{extent.origin + Vec2{inset, inset}, extent.size - Vec2{inset, inset} * 2}, kSteps + 1, kSteps + 1};
    Visit rim{.spacing = Vec2{1, 1} * (extent.longer_side() / 16)};
    for (Index i = 0; i < kSteps; ++i) {
      rim.places.insert(rim.places.end(), {ring.position(i, 0), ring.position(kSteps, i),
                                           ring.position(kSteps - i, kSteps), ring.position(0, kSteps - i)});
    }
    return rim;
  }

  double mean_beneath(const Visit& rim, const Surface& beneath, const Ellipsoid& figure) const {
    const auto rows = Index(std::ceil(180 * figure.metres_a_degree() / rim.spacing.x));
    const Grid grid = Grid::of_planet(figure, 2 * rows + 1);
    std::vector<float> heights;
    for (const Vec2 place : site_->in_degrees(rim.places)) {
      const Window nearest{std::llround(grid.column_at(place.x)), std::llround(grid.row_at(place.y)), 1, 1};
      heights.push_back(beneath.read(grid, nearest, ReaderScope::nested())(0, 0));
    }
    return mean_of(heights);
  }

  // Either side of the rim may need a bake, so it waits for the first block that touches the region.
  double settled_lift() const {
    const std::scoped_lock lock(mutex_);
    if (rim_) lift_ = mean_beneath(rim_->places, rim_->beneath, rim_->figure) - mean_of(ground_->heights(rim_->places));
    rim_.reset();
    return lift_;
  }

  std::shared_ptr<const Site> site_;
  std::shared_ptr<const planet::RegionGround> ground_;
  std::shared_ptr<const planet::FileGround> file_;  // The same, if it is a file's.
  std::optional<Surface> beneath_;                  // If that file's voids may be sea.
  mutable std::mutex mutex_;
  mutable std::optional<Rim> rim_;  // While `lift_` is yet to be found there.
  mutable double lift_ = 0;
};

}  // namespace

OpType region() { return op_type<Region>(); }

}  // namespace esker::ops
