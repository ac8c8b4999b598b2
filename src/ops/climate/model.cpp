#include "ops/climate/model.h"

#include "engine/node.h"
#include "engine/reader.h"
#include "ops/climate/flat_weather.h"
#include "ops/climate/planet_weather.h"
#include "ops/climate/sphere_map.h"

namespace esker::ops::climate {
namespace {

constexpr Index kFlatSamples = 257;
constexpr double kLongestReach = 600e3;  // Metres.
constexpr double kEndlessCell = 500;
constexpr double kEndlessReach = 32e3;
constexpr Index kTileSide = 128;

// Column 0 and row 0 lie at the origin.
Grid endless_lattice(int level) {
  const double side = std::ldexp(kEndlessCell, level) * kTileSide;
  return {{{0, -side}, {side, side}}, kTileSide + 1, kTileSide + 1};
}

Grid lattice_of(const Setting& setting) {
  if (setting.planet) return Grid::of_planet(*setting.planet, kMapColumns + 1);
  return setting.endless ? endless_lattice(0) : Grid::with_resolution(setting.extent, kFlatSamples, setting.wrap);
}

}  // namespace

Model::Model(const Setting& setting)
    : keys_(read_climate(setting.table("climate"))),
      ground_(setting.surface_beneath()),
      bakes_(setting.bakes()),
      sea_level_(setting.sea_level),
      air_(setting.air),
      endless_(setting.endless),
      lattice_(lattice_of(setting)),
      key_(mix(mix_grid(mix_text(ground_.key(), "climate"), lattice_), air_, endless_)) {
  for (const std::optional<double>& number :
       {sea_level_, keys_.temperature, keys_.rainfall, keys_.wind, {keys_.latitude}, {keys_.tilt}}) {
    key_ = mix_number(key_, number.value_or(kFarthest));
  }
}

void Model::ready(const Progress& progress) const {
  if (endless_ || map_ != nullptr) return;
  auto made = bakes_->share(
      key_, [&] { return make_map(progress); }, progress);
  const std::scoped_lock lock(mutex_);
  if (!held_) held_ = std::move(made);
  map_ = held_.get();
}

float Model::above_sea(float z) const { return sea_level_ ? std::max(z - float(*sea_level_), 0.0F) : z; }

float Model::temperature(const Weather& weather, float z) const {
  constexpr float kAbsoluteZero = -273.15F;
  return std::max(weather.warmth - (air_ ? kLapseRate : 0) * above_sea(z), kAbsoluteZero);
}

// Ground that stands above its surroundings is wetter, and a valley drier.
float Model::rainfall(const Weather& weather, float z) const {
  constexpr float kMostChange = 0.7F;
  constexpr float kHalfChange = 1200;  // Metres.
  const float rise = std::clamp(above_sea(z) - weather.height, -1e9F, 1e9F);
  return (air_ ? maths::square(weather.root_rain) : 0) * (1 + kMostChange * rise / (kHalfChange + std::abs(rise)));
}

Raster Model::ground_on(const Grid& grid, const Window& window, const Progress& progress) const {
  Raster ground = ground_.read(grid, window, progress);
  for (float& z : ground.samples()) z -= float(sea_level_.value_or(0));
  return ground;
}

WeatherMap Model::make_map(const Progress& progress) const {
  if (lattice_.planet) {
    const Grid grid = Grid::of_planet(*lattice_.planet, kGroundColumns);
    return planet_weather(ground_on(grid, grid.whole(), progress), sea_level_.has_value(), keys_, progress);
  }
  const bool wraps = lattice_.wrap;  // Then a range should not shade its own windward side.
  return flat_weather({.ground = ground_on(lattice_, lattice_.written(), progress),
                       .cell = lattice_.spacing(),
                       .reach = std::min(lattice_.extent.longer_side() * (wraps ? 0.5 : 1), kLongestReach),
                       .has_sea = sea_level_.has_value(),
                       .wraps = wraps,
                       .spans_latitudes = !wraps},
                      keys_);
}

std::shared_ptr<const WeatherMap> Model::tile(int level, Index column, Index row) const {
  const Progress progress = ReaderScope::nested();
  const auto make = [&] {
    const Grid lattice = endless_lattice(level);
    const Index halo = Index(kEndlessReach / lattice.spacing().x) + kFlatMargin;
    WeatherMap own{{column * kTileSide, row * kTileSide, kTileSide, kTileSide}};
    const WeatherMap wide = flat_weather({.ground = ground_on(lattice, own.window.grown({halo, halo}), progress),
                                          .cell = lattice.spacing(),
                                          .reach = kEndlessReach,
                                          .has_sea = sea_level_.has_value()},
                                         keys_);
    for (Index r = own.window.row; r < own.window.end_row(); ++r) {
      const Weather* first = &wide.at(own.window.column, r);
      own.cells.insert(own.cells.end(), first, first + kTileSide);
    }
    return own;
  };
  return bakes_->tile(mix(key_, level, column, row), make, progress);
}

Model::Reader::Reader(const Model& model, const Block& block, Vec2 offset)
    : model_(model),
      metric_(block.metric()),
      offset_(offset),
      lattice_(model.lattice_),
      across_(block.width()),
      row_(block.width()) {
  while (model.endless_ && 2 * lattice_.spacing().x <= block.grid.coarsest_spacing())
    lattice_ = endless_lattice(++level_);
}

Model::Reader::Taps Model::Reader::taps_at(double index) {
  const double whole = std::floor(index);
  const auto t = float(index - whole);
  const float s = 1 - t;
  return {Index(whole) - 1,
          {s * s * s / 6, (4 + t * t * (3 * t - 6)) / 6, (4 + s * s * (3 * s - 6)) / 6, t * t * t / 6}};
}

const Weather& Model::Reader::cell(Index column, Index row) {
  if (model_.endless_) {
    const std::pair which{floor_div(column, kTileSide), floor_div(row, kTileSide)};
    std::shared_ptr<const WeatherMap>& tile = tiles_[which];
    if (!tile) tile = model_.tile(level_, which.first, which.second);
    return tile->at(column, row);
  }
  const WeatherMap& map = *model_.map_;
  if (lattice_.planet) return map.cells[cell_at(column, row)];
  const auto within = [&](Index i, Index count) {
    return lattice_.wrap ? floor_mod(i, count) : std::clamp<Index>(i, 0, count - 1);
  };
  return map.at(within(column, map.window.width), within(row, map.window.height));
}

std::span<const Weather> Model::Reader::row(Index r) {
  const double north = metric_.place(0, r).y + offset_.y;
  const bool on_pole = lattice_.planet && std::abs(north) >= 90;  // All of its columns are one place.
  if (const int side = on_pole ? 2 : int(metric_.past_pole(r)); side != side_) {
    side_ = side;
    for (Index c = 0; c < std::ssize(across_); ++c) {
      across_[c] = taps_at(on_pole ? 0 : lattice_.column_at(metric_.place(c, r).x + offset_.x));
    }
  }
  const Taps down = taps_at(lattice_.row_at(on_pole ? std::copysign(90, north) : north));
  std::array<Weather, 4> ring;  // Columns of the map at this row, each at its number modulo 4.
  Index first = 0;
  Index end = 0;
  for (std::size_t c = 0; c < row_.size(); ++c) {
    const Taps& taps = across_[c];
    if (taps.first < first || taps.first > end) end = taps.first;
    for (first = taps.first; end < first + 4; ++end) {
      Weather column;
      for (Index k = 0; k < 4; ++k) column.add(cell(end, down.first + k), down.weights[k]);
      ring[end & 3] = column;
    }
    Weather sum;
    for (Index k = 0; k < 4; ++k) sum.add(ring[(first + k) & 3], taps.weights[k]);
    row_[c] = sum;
  }
  return row_;
}

}  // namespace esker::ops::climate
