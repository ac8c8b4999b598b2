// Heights from a file, read by window.
#include <fmt/core.h>

#include <array>

#include "core/resample.h"
#include "core/scratch.h"
#include "engine/op_type.h"
#include "formats/heightmap.h"
#include "ops/planet/global_map.h"
#include "ops/shapes/stamp.h"

namespace esker::ops {
namespace {

struct Import {
  enum class Units { m, ft, cm };

  std::string path;
  std::optional<Range> range;
  Units units = Units::m;
  std::optional<double> nodata;
  std::optional<Vec2> at;
  std::optional<Vec2> size;
  double rotation = 0;
  std::optional<double> feather;

  static constexpr auto name = "import";
  static constexpr auto summary = "Heights from a file, in its own place, stretched over the world, or as a stamp";
  static constexpr Role role = Role::source;
  static constexpr Worlds worlds = Worlds::both;

  static void describe(Parameters<Import>& p) {
    p.file("path", &Import::path, "A heightmap, from the recipe's folder").required();
    p.length("range", &Import::range, "The heights at the lowest and highest code of an integer file with no scale")
        .within(-kHighest, kHighest);
    p.choice("units", &Import::units, {"m", "ft", "cm"}, "The unit of the file's heights").instead_of("range");
    p.number("nodata", &Import::nodata, "A stored value that marks voids, if the file does not say so itself")
        .within(-3.5e38, 3.5e38);
    p.place("at", &Import::at, "Makes the file a stamp, with its centre here");
    p.length("size", &Import::size,
             "The stamp's longer side, or two unequal sides; by default the file's own, or else half the world")
        .at_least(1e-3)
        .only_with("at");
    p.angle("rotation", &Import::rotation, "Turns the stamp anticlockwise").only_with("at");
    p.length("feather", &Import::feather,
             "How far inside its edge the stamp reaches full strength; by default 1/5 of its shorter side")
        .only_with("at");
  }

  std::optional<Georeference> native_grid(const Setting& setting) const {
    if (at) return {};
    const HeightmapInfo info = open(setting)->info();
    const Extent of_cells{{}, {double(info.columns - 1), double(info.rows - 1)}};
    return Georeference{{info.extent.value_or(of_cells), info.columns, info.rows}, info.crs, info.extent.has_value()};
  }

  // A file that covers only part of the world leaves the rest as it was.
  Footprint footprint(const Setting& setting) const {
    if (setting.planet) return {};
    if (at) return [stamp = stamp_at(*at, setting)](const Block& block) { stamp.cover(block); };
    const Grid file = placed(open(setting)->info(), setting);
    const Vec2 half_cell = file.spacing() * 0.5;
    const Vec2 low = file.extent.origin - half_cell;
    const Vec2 high = file.extent.origin + file.extent.size + half_cell;
    const auto inside = [low, high](Vec2 place) {
      return place.x >= low.x && place.x <= high.x && place.y >= low.y && place.y <= high.y;
    };
    if (inside(setting.extent.origin) && inside(setting.extent.origin + setting.extent.size)) return {};
    return [inside](const Block& block) {
      block.generate([&](Index c, Index r) { return inside({block.x(c), block.y(r)}) ? 1 : 0; });
    };
  }

  void prepare(const Setting& setting) {
    file_ = open(setting);
    const HeightmapInfo& info = file_->info();
    if (setting.wrap && !at) {
      setting.fail("path", "a file laid over the world cannot wrap",
                   "make it a stamp with \"at\", or turn world.wrap off");
    }
    for (const std::string& doubt : info.warnings) setting.warn(doubt);
    prepare_scale(info, setting);
    if (setting.planet) return prepare_globe(info, setting);
    if (!at && !info.crs.empty() && !setting.crs.empty() && info.crs != setting.crs) {
      setting.warn(fmt::format("{} may not be in the world's coordinate system, and is not reprojected", path));
    }
    if (at) {
      stamp_ = stamp_at(*at, setting);
      shapes::warn_if_outside(setting, stamp_->bounds(), "a stamp");
      const Vec2 sides = stamp_sides(setting);
      grid_ = {{sides * -0.5, sides}, info.columns, info.rows};
      if (setting.wrap) period_ = setting.extent.size;
    } else {
      grid_ = placed(info, setting);
    }
    pyramid_ = std::make_shared<planet::Pyramid>(planet::Pyramid::Shape{info.columns, info.rows},
                                                 [this](View part) { read(part); });
  }

  void apply(const Block& block) const {
    if (globe_) return globe_->apply(block);
    Scratch part;
    const auto source = [&](const Window& window) -> ConstView {
      part = Scratch(window);
      read(part.view());
      return part.view();
    };
    if (stamp_) return stamp_->apply(source, block);
    Resampler{grid_, block.grid, Edges::continued}.apply(source, block.out);
  }

  void omitted(const Block& block) const {
    if (globe_) return globe_->omitted(block);
    const shapes::Rectangle frame{at.value_or(Vec2{}), {}, maths::direction_degrees(rotation)};
    std::vector<Vec2> places;
    for (Index r = 0; r < block.height(); ++r) {
      for (Index c = 0; c < block.width(); ++c) {
        const Vec2 own = frame.local(nearest_copy({block.x(c), block.y(r)}));
        places.push_back({std::clamp(grid_.column_at(own.x), 0.0, double(grid_.columns - 1)),
                          std::clamp(grid_.row_at(own.y), 0.0, double(grid_.rows - 1))});
      }
    }
    const double spacing = block.grid.coarsest_spacing();
    const std::vector<float> bounds =
        pyramid_->omitted(places, {spacing / grid_.spacing().x, spacing / grid_.spacing().y});
    block.generate([&](Index c, Index r) { return bounds[r * block.width() + c]; });
  }

 private:
  void prepare_globe(const HeightmapInfo& info, const Setting& setting) {
    if (at) setting.fail("at", "a planet takes no stamp", "lay the file on it as a [[region]]");
    // A picture's pixels cover the planet; one with a sample to spare each way has samples on its edges.
    const Vec2 cell =
        info.columns == 2 * info.rows - 1 ? Vec2{} : Vec2{360 / double(info.columns), 180 / double(info.rows)};
    const Extent extent = info.extent.value_or(Extent{Vec2{-180, -90} + cell * 0.5, Vec2{360, 180} - cell});
    const planet::Pyramid::Shape shape = planet::shape_in_degrees(extent, info.columns, info.rows);
    if (!(info.in_degrees || info.crs.empty()) || !shape.north_pole || !shape.south_pole) {
      setting.fail("path", fmt::format("{} is not a map in degrees of the whole planet", path),
                   "lay it on the planet as a [[region]]");
    }
    globe_ = std::make_shared<planet::GlobalMap>(extent, shape, [this](View part) { read(part); });
  }

  void prepare_scale(const HeightmapInfo& info, const Setting& setting) {
    if (units != Units::m && info.converted) {
      setting.fail("units", fmt::format("{} states its own unit, so its heights are already converted to metres", path),
                   "remove \"units\"");
    }
    if (nodata && info.scaled) {
      setting.fail("nodata", fmt::format("{} is scaled as it is read, so \"nodata\" cannot find a stored value", path),
                   "declare it in a GeoTIFF, as with gdal_edit.py -a_nodata, or give \"range\" in place of a sidecar");
    }
    scale_ = std::array{1.0, 0.3048, 0.01}.at(std::size_t(units));
    if (!range) return;
    if (!info.unscaled_codes) {
      setting.fail("range", fmt::format("{} already gives its heights in metres", path), "remove \"range\"");
    }
    scale_ = range->span() / info.unscaled_codes->span();
    offset_ = range->low - info.unscaled_codes->low * scale_;
  }

  void read(View part) const {
    file_->read(part);
    if (scale_ != 1 || offset_ != 0 || nodata) to_metres(part);
  }

  // On a wrapped world, the same place as near to the stamp as it can be.
  Vec2 nearest_copy(Vec2 place) const {
    if (!period_ || !at) return place;
    const Vec2 away = place - *at;
    return place - Vec2{period_->x * std::round(away.x / period_->x), period_->y * std::round(away.y / period_->y)};
  }

  std::shared_ptr<HeightmapReader> open(const Setting& setting) const {
    std::shared_ptr<void>& slot = setting.open_file(path);
    try {
      if (!slot) slot = open_heightmap(path);
    } catch (const InputError& error) {
      setting.fail("path", error.cause(), error.mend());
    }
    auto file = std::static_pointer_cast<HeightmapReader>(slot);
    if (file->info().in_degrees && !setting.planet) {
      setting.fail("path", fmt::format("{} is laid out in degrees, and a world is in metres", path),
                   "project it first, as with gdalwarp -t_srs and its UTM zone, or lay it on a [planet]");
    }
    if (std::min(file->info().columns, file->info().rows) < 2) {
      setting.fail("path", fmt::format("{} is one sample wide", path), "a heightmap needs at least 2 x 2");
    }
    return file;
  }

  Grid placed(const HeightmapInfo& info, const Setting& setting) const {
    const Extent& world = setting.extent;
    const Extent file = info.extent.value_or(world);
    const Vec2 apart = file.center() - world.center();
    if (2 * std::abs(apart.x) >= file.size.x + world.size.x || 2 * std::abs(apart.y) >= file.size.y + world.size.y) {
      setting.fail("path",
                   fmt::format("{} lies outside the world: its south-west corner is at [{:.10g}, {:.10g}]", path,
                               file.origin.x, file.origin.y),
                   "set world.origin near there, or make it the first layer and leave world.origin out");
    }
    return {file, info.columns, info.rows};
  }

  Vec2 stamp_sides(const Setting& setting) const {
    const HeightmapInfo info = open(setting)->info();
    Vec2 sides = info.extent ? info.extent->size : Vec2{double(info.columns - 1), double(info.rows - 1)};
    if (size && size->x != size->y) {
      sides = *size;
    } else if (size || !info.extent) {
      sides = sides * ((size ? size->x : setting.extent.shorter_side() / 2) / std::max(sides.x, sides.y));
    }
    return sides;
  }

  shapes::Stamp stamp_at(Vec2 centre, const Setting& setting) const {
    const HeightmapInfo info = open(setting)->info();
    const Vec2 sides = stamp_sides(setting);
    return {{centre, sides * 0.5, maths::direction_degrees(rotation)},
            feather.value_or(std::min(sides.x, sides.y) / 5),
            info.columns,
            info.rows,
            setting};
  }

  void to_metres(View view) const {
    constexpr double kLargest = std::numeric_limits<float>::max();
    const float marker = nodata ? float(std::clamp(*nodata, -kLargest, kLargest)) : kVoid;
    for (Index r = 0; r < view.height(); ++r) {
      for (float& sample : std::span(view.row(r), view.width())) {
        sample = sample == marker ? kVoid : float(sample * scale_ + offset_);
      }
    }
  }

  std::shared_ptr<HeightmapReader> file_;
  Grid grid_;  // A stamp's is in its own frame.
  std::optional<Vec2> period_;
  std::shared_ptr<const planet::Pyramid> pyramid_;  // For `omitted`, on a flat world.
  std::shared_ptr<const planet::GlobalMap> globe_;
  std::optional<shapes::Stamp> stamp_;
  double scale_ = 1;
  double offset_ = 0;
};

}  // namespace

OpType import_heights() { return op_type<Import>(); }

}  // namespace esker::ops
