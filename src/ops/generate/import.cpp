// Heights from a file or an array, read by window.
#include <fmt/format.h>

#include "core/resample.h"
#include "core/rows.h"
#include "core/scratch.h"
#include "engine/extended_survey.h"
#include "engine/node.h"
#include "engine/op_type.h"
#include "ops/heightmap/files.h"
#include "ops/heightmap/global_map.h"
#include "ops/heightmap/margin.h"
#include "ops/heightmap/sea.h"
#include "ops/heightmap/source.h"
#include "ops/shapes/stamp.h"

namespace esker::ops {
namespace {

constexpr std::string_view kFirstImport{"\0first import", 13};  // A slot that no path can name.
constexpr std::string_view kMarginPrefix{"\0margin:", 8};
constexpr double kWidestFeather = 16384;  // Of the file's cells.

Grid grid_of(const HeightmapInfo& info, const Extent& unless_placed) {
  return {info.extent.value_or(unless_placed), info.columns, info.rows};
}

struct Import : ReadingKeys {
  enum class SampleType { automatic, uint8, uint16, int16, float32 };
  enum class ByteOrder { automatic, little, big };

  std::vector<std::string> path;
  std::optional<Range> range;
  SourceKeys::Voids voids = SourceKeys::Voids::fill;
  bool smooth = false;
  std::optional<Index> columns;
  std::optional<Index> rows;
  SampleType sample_type = SampleType::automatic;
  ByteOrder byte_order = ByteOrder::automatic;
  std::optional<Vec2> at;
  std::optional<Vec2> size;
  double rotation = 0;
  std::optional<double> feather;

  static constexpr auto name = "import";
  static constexpr auto summary = "Heights from a file, in its own place, stretched over the world, or as a stamp";
  static constexpr Role role = Role::source;
  static constexpr Worlds worlds = Worlds::both;
  static constexpr Hooks hooks{Hook::apply, Hook::prepare, Hook::footprint, Hook::native_grid, Hook::error_bound};

  static void describe(Parameters<Import>& p) {
    p.file("path", &Import::path, "A heightmap, from the recipe's folder; or a folder or a list of them, as one mosaic")
        .required();
    p.length("range", &Import::range,
             "The heights at the lowest and highest code of a file with no scale, or at 0 and 1 for floats")
        .within(-kHighest, kHighest);
    ReadingKeys::describe(p).instead_of("range");
    p.choice("voids", &Import::voids, {"fill", "keep"}, "Whether missing samples are filled smoothly, or stay voids");
    p.boolean("smooth", &Import::smooth, "Turns the steps of coarse codes, as in an 8-bit picture, into ramps");
    p.integer("columns", &Import::columns, "A bare raw file's samples from west to east")
        .within(2, double(kMaxFileSide));
    p.integer("rows", &Import::rows, "A bare raw file's samples from north to south").within(2, double(kMaxFileSide));
    p.choice("sample_type", &Import::sample_type, {"auto", "uint8", "uint16", "int16", "float32"},
             "A bare raw file's samples; by default as its extension says");
    p.choice("byte_order", &Import::byte_order, {"auto", "little", "big"}, "A bare raw file's; by default little");
    p.place("at", &Import::at, "Makes the file a stamp, with its centre here");
    p.length("size", &Import::size,
             "The stamp's longer side, or two unequal sides; by default the file's own, or else half the world, or of "
             "a planet's radius")
        .at_least(1e-3)
        .only_with("at");
    p.angle("rotation", &Import::rotation, "Turns the stamp anticlockwise").only_with("at");
    p.length(
        "feather", &Import::feather,
        "How far outside its edge a file in its true place fades into the land beneath. For a stamp, how far inside "
        "it reaches full strength; by default 1/5 of its shorter side");
  }

  std::optional<Georeference> native_grid(const Setting& setting) const {
    if (at) return {};
    if (feather) {
      refuse_feather(setting);
      setting.open_file(std::string(kExtendedSurvey)) = std::const_pointer_cast<Source>(source(setting));
    }
    setting.open_file(std::string(kFirstImport)) = std::const_pointer_cast<Source>(source(setting));
    const HeightmapInfo& info = source(setting)->heights->info();
    Grid grid = grid_of(info, {{}, {double(info.columns - 1), double(info.rows - 1)}});
    if (info.in_degrees && info.extent) grid.planet = Ellipsoid{};
    return Georeference{grid, info.crs, info.extent.has_value()};
  }

  // A file that covers only part of the world leaves the rest as it was.
  Footprint footprint(const Setting& setting) const {
    if (setting.planet && !at) return {};
    const Laid laid = lay(setting);
    if (at) {
      return [stamp = stamp_at(*at, laid.heights->info(), setting)](const Block& block) { stamp.cover(block); };
    }
    if (feather) return [margin = margin_of(laid, setting)](const Block& block) { margin->cover(block); };
    return part_covered(laid, setting);
  }

  void prepare(const Setting& setting) {
    if (setting.wrap && !at) {
      setting.fail("path", "a file laid over the world cannot wrap",
                   "make it a stamp with \"at\", or turn world.wrap off");
    }
    const Laid laid = lay(setting);
    file_ = feather && !at ? margin_of(laid, setting)->heights() : laid.heights;
    const HeightmapInfo& info = file_->info();
    for (const std::string& warning : source(setting)->heights->info().warnings) setting.warn(warning);
    if (setting.planet && !at) return prepare_globe(info, setting);
    warn_of_place(laid, setting);
    if (at) {
      stamp_ = stamp_at(*at, info, setting);
      shapes::warn_if_outside(setting, stamp_->bounds(), "a stamp");
      const Vec2 sides = stamp_sides(info, setting);
      grid_ = {{sides * -0.5, sides}, info.columns, info.rows};
    } else {
      grid_ = placed(info, setting);
      if (laid.finer && !feather) finer_ = laid.finer();
    }
    pyramid_ = std::make_shared<planet::Pyramid>(planet::Pyramid::Shape{info.columns, info.rows},
                                                 [this](View part) { file_->read(part); });
  }

  void apply(const Block& block) const {
    if (globe_) return globe_->apply(block);
    // Interpolating twice at the file's own spacing would blur it unevenly.
    const bool enlarges = finer_.heights && block.grid.coarsest_spacing() < grid_.coarsest_spacing() * 0.999;
    Scratch part;
    const auto samples = [&](const Window& window) -> ConstView {
      part = Scratch(window);
      (enlarges ? *finer_.heights : *file_).read(part.view());
      return part.view();
    };
    if (stamp_) return stamp_->apply(samples, block);
    Resampler{enlarges ? finer_.grid : grid_, block.grid, Edges::continued}.apply(samples, block.out);
  }

  void error_bound(const Block& block) const {
    if (globe_) return globe_->error_bound(block);
    std::vector<float*> samples;
    std::vector<Vec2> places;
    const auto add = [&](Vec2 own, float& sample) {
      samples.push_back(&sample);
      places.push_back({std::clamp(grid_.column_at(own.x), 0.0, double(grid_.columns - 1)),
                        std::clamp(grid_.row_at(own.y), 0.0, double(grid_.rows - 1))});
    };
    if (stamp_) {
      stamp_->each_covered(block, add);
    } else {
      for (Index r = 0; r < block.height(); ++r) {
        for (Index c = 0; c < block.width(); ++c) add({block.x(c), block.y(r)}, block.out(c, r));
      }
    }
    if (places.empty()) return;
    const double spacing = block.grid.ground_spacing();
    const std::vector<float> bounds =
        pyramid_->error_bound(places, {spacing / grid_.spacing().x, spacing / grid_.spacing().y});
    for (std::size_t i = 0; i < samples.size(); ++i) *samples[i] = std::max(stamp_ ? *samples[i] : 0, bounds[i]);
  }

 private:
  void prepare_globe(const HeightmapInfo& info, const Setting& setting) {
    // A picture's pixels cover the planet; one with a sample to spare each way has samples on its edges.
    const Vec2 cell =
        info.columns == 2 * info.rows - 1 ? Vec2{} : Vec2{360 / double(info.columns), 180 / double(info.rows)};
    const Extent extent = info.extent.value_or(Extent{Vec2{-180, -90} + cell * 0.5, Vec2{360, 180} - cell});
    const planet::Pyramid::Shape shape = planet::shape_in_degrees(extent, info.columns, info.rows);
    if (!(info.in_degrees || info.crs.empty()) || !shape.north_pole || !shape.south_pole) {
      setting.fail("path", fmt::format("{} is not a map in degrees of the whole planet", keys().shown()),
                   "lay it on the planet as a [[region]], or make it a stamp with \"at\"");
    }
    globe_ = std::make_shared<planet::GlobalMap>(extent, shape, [this](View part) { file_->read(part); });
  }

  SourceKeys keys() const {
    ReadOptions reading{.columns = columns, .rows = rows};
    if (sample_type != SampleType::automatic) reading.sample_type = ReadOptions::SampleType(int(sample_type) - 1);
    if (byte_order != ByteOrder::automatic) reading.byte_order = ReadOptions::ByteOrder(int(byte_order) - 1);
    return {.path = path, .range = range, .voids = voids, .smooth = smooth, .reading = reading};
  }

  std::shared_ptr<const Source> source(const Setting& setting) const {
    return open_source(added_to(keys(), setting), setting);
  }

  // On the file's own grid.
  std::shared_ptr<const HeightmapReader> repaired(const Setting& setting) const {
    const std::shared_ptr<const Source> file = source(setting);
    if (!setting.sea_level || setting.in_field || voids == SourceKeys::Voids::keep) return file->heights;
    return std::make_shared<SeaKeeper>(file->unfilled, file->heights, SeaSetting{*setting.sea_level, file->tiled});
  }

  Laid lay(const Setting& setting) const { return lay(repaired(setting), setting); }

  Laid lay(const std::shared_ptr<const HeightmapReader>& file, const Setting& setting) const {
    if ((setting.planet && !at) || !file->info().extent || file->info().crs.empty()) return {file};
    return file_support().lay(file, {keys().shown(), at.has_value(), size}, setting);
  }

  void refuse_feather(const Setting& setting) const {
    if (setting.planet) {
      setting.fail("feather", "a map of the whole planet has no edge to feather",
                   "lay the file on the planet as a [[region]], or make it a stamp with \"at\"");
    }
    if (!source(setting)->heights->info().extent) {
      setting.fail("feather", fmt::format("{} states no place, so it is stretched over the world", keys().shown()),
                   R"(make it a stamp with "at", or remove "feather")");
    }
    if (voids == SourceKeys::Voids::keep) {
      setting.fail("voids", "a feathered file cannot keep its voids",
                   "remove \"voids\": those within it are then filled, and the feather starts at a collar");
    }
  }

  std::shared_ptr<const Margin> margin_of(const Laid& laid, const Setting& setting) const {
    refuse_feather(setting);
    const Grid own = placed(laid.heights->info(), setting);
    const double metres = feather.value_or(0);
    const double most = std::min(own.spacing().x, own.spacing().y) * kWidestFeather;
    if (metres > most) {
      setting.fail("feather", fmt::format("the feather is over {} of the file's cells wide", kWidestFeather),
                   fmt::format("use {:.6g} m or less", most));
    }
    const std::optional<double> sea = setting.in_field ? std::nullopt : setting.sea_level;
    // The footprint and the heights share one. Slots outlast edits in the studio, so each file keeps only its latest.
    using Latest = std::pair<Hash, std::shared_ptr<const Margin>>;
    const Hash key = mix_number(mix_number(mix_grid(mix_text(0, setting.crs), own), metres), sea.value_or(kHighest));
    std::shared_ptr<void>& slot = setting.open_file(std::string(kMarginPrefix) + added_to(keys(), setting).slot());
    if (!slot || std::static_pointer_cast<Latest>(slot)->first != key) {
      const Laid ground = lay(ground_of(*source(setting), repaired(setting), sea), setting);
      slot = std::make_shared<Latest>(key, std::make_shared<const Margin>(laid, ground, metres, keys().shown()));
    }
    return std::static_pointer_cast<Latest>(slot)->second;
  }

  // Empty if it covers all of the world.
  Footprint part_covered(const Laid& laid, const Setting& setting) const {
    if (laid.cover) {
      const Grid probes{setting.extent, 65, 65};
      Raster covered(probes.whole());
      laid.cover(probes, covered.view());
      if (!setting.endless && std::ranges::count(covered.samples(), 0) == 0) return {};
      return [cover = laid.cover](const Block& block) { cover(block.grid, block.out); };
    }
    const Grid file = placed(laid.heights->info(), setting);
    const Vec2 half_cell = file.spacing() * 0.5;
    const Vec2 low = file.extent.origin - half_cell;
    const Vec2 high = file.extent.origin + file.extent.size + half_cell;
    const auto inside = [low, high](Vec2 place) {
      return place.x >= low.x && place.x <= high.x && place.y >= low.y && place.y <= high.y;
    };
    if (!setting.endless && inside(setting.extent.origin) && inside(setting.extent.origin + setting.extent.size)) {
      return {};
    }
    return [inside](const Block& block) {
      block.generate([&](Index c, Index r) { return inside({block.x(c), block.y(r)}) ? 1 : 0; });
    };
  }

  void warn_of_place(const Laid& laid, const Setting& setting) const {
    const HeightmapInfo& info = laid.heights->info();
    const bool sets_world = setting.open_file(std::string(kFirstImport)).get() == source(setting).get();
    if (sets_world && !at && !feather && !info.crs.empty() && part_covered(laid, setting)) {
      setting.warn(fmt::format(
          "the world reaches past the edge of {}, where the ground is at 0 m unless a later layer covers it",
          keys().shown()));
    }
  }

  Grid placed(const HeightmapInfo& info, const Setting& setting) const {
    const Grid grid = grid_of(info, setting.extent);
    refuse_outside(grid.extent, keys().shown(), setting);
    return grid;
  }

  Vec2 stamp_sides(const HeightmapInfo& info, const Setting& setting) const {
    Vec2 sides = info.extent ? info.extent->size : Vec2{double(info.columns - 1), double(info.rows - 1)};
    if (size && size->x != size->y) {
      sides = *size;
    } else if (size || !info.extent) {
      sides = sides * ((size ? size->x : shapes::scale_of(setting) / 2) / std::max(sides.x, sides.y));
    }
    return sides;
  }

  shapes::Stamp stamp_at(Vec2 centre, const HeightmapInfo& info, const Setting& setting) const {
    const Vec2 sides = stamp_sides(info, setting);
    return {{centre, sides * 0.5, maths::direction_degrees(rotation)},
            feather.value_or(std::min(sides.x, sides.y) / 5),
            info.columns,
            info.rows,
            setting};
  }

  std::shared_ptr<const HeightmapReader> file_;
  Laid::Finer finer_;                               // For enlarging a file that is projected.
  Grid grid_;                                       // A stamp's is in its own frame.
  std::shared_ptr<const planet::Pyramid> pyramid_;  // For `error_bound`, unless it is a globe.
  std::shared_ptr<const planet::GlobalMap> globe_;
  std::optional<shapes::Stamp> stamp_;
};

}  // namespace

OpType import_heights() { return op_type<Import>(); }

}  // namespace esker::ops
