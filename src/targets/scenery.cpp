// Reads the ground and its water once, in bands, and fits the scenery to each tile of them.
#include "targets/scenery.h"

#include "core/parallel.h"
#include "engine/bundle.h"
#include "engine/lakes.h"
#include "engine/node.h"
#include "targets/scenery_lines.h"
#include "targets/scenery_patch.h"

namespace esker {
namespace {

using Key = LakeTracer::Key;
template <class Item>
using ByTile = std::map<Key, std::vector<Item>>;

constexpr Index kSide = LakeTile::kSide;
// Metres above the ground, on cells of up to 4 m. Coarser ground is seen from farther off, so they grow with it.
constexpr double kBrookLift = 0.02;
constexpr double kRoadLift = 0.04;
constexpr double kMargin = 100;     // Metres round the window in which a line may still touch it.
constexpr double kFinestLines = 3;  // Metres between the points of eroded rivers, at least.

Mesh sheet(const Extent& area, double level) {
  Mesh mesh{.indices = {0, 1, 2, 2, 1, 3}};
  for (const Vec2 corner : {Vec2{0, 0}, Vec2{1, 0}, Vec2{0, 1}, Vec2{1, 1}}) {
    mesh.positions.push_back(
        narrowed({area.origin.x + corner.x * area.size.x, area.origin.y + corner.y * area.size.y, level}));
    mesh.normals.push_back({0, 0, 1});
    mesh.uvs.push_back({float(corner.x), float(1 - corner.y)});
  }
  return mesh;
}

// The mean of the triangles round each vertex, by area.
void add_normals(Mesh& mesh) {
  std::vector<Vec3> sums(mesh.positions.size(), {0, 0, 1e-9});
  for (std::size_t k = 0; k < mesh.indices.size(); k += 3) {
    const auto corner = [&](std::size_t i) { return widened(mesh.positions[mesh.indices[k + i]]); };
    const Vec3 normal = cross(corner(1) - corner(0), corner(2) - corner(0));
    if (normal.z <= 0) continue;  // Rounding has turned a sliver over.
    for (std::size_t i = k; i < k + 3; ++i) sums[mesh.indices[i]] = sums[mesh.indices[i]] + normal;
  }
  mesh.normals.resize(sums.size());
  std::ranges::transform(sums, mesh.normals.begin(), [](Vec3 sum) { return narrowed(normalized(sum)); });
}

void append(const Mesh& part, Mesh& whole) {
  const auto first = std::uint32_t(whole.positions.size());
  whole.positions.insert(whole.positions.end(), part.positions.begin(), part.positions.end());
  whole.normals.insert(whole.normals.end(), part.normals.begin(), part.normals.end());
  whole.uvs.insert(whole.uvs.end(), part.uvs.begin(), part.uvs.end());
  std::ranges::transform(part.indices, std::back_inserter(whole.indices), [&](std::uint32_t i) { return first + i; });
}

// `reach` gives metres from a line of some width.
ByTile<LinePiece> pieces_by_tile(const std::vector<Spline>& lines, const SceneryPatch& whole, auto reach) {
  ByTile<LinePiece> pieces;
  for (const Spline& line : lines) {
    double station = 0;
    for (std::size_t k = 1; k < line.points.size(); ++k) {
      const Vec2 leg = (line.points[k] - line.points[k - 1]).ground();
      const Window near =
          whole.samples_about(line.points[k].ground() - leg * 0.5, length(leg) / 2 + reach(line.widths[k]));
      const Window box = overlap(whole.window, near.grown({SceneryPatch::kHalo, SceneryPatch::kHalo}));
      for (const Key& key : LakeTile::keys_of(box)) pieces[key].push_back({&line, k, station});
      station += length(leg) / line.widths[k];
    }
  }
  return pieces;
}

template <class Item>
std::span<const Item> items_in(const ByTile<Item>& all, Key key) {
  const auto found = all.find(key);
  return found != all.end() ? found->second : std::span<const Item>();
}

// What one tile adds.
struct Part {
  bool has_sea = false;
  std::optional<LakeTile> lakes;
  Mesh lake_mesh;
  Mesh river_mesh;
  Mesh road_mesh;
};

class Fitting {
 public:
  Fitting(const Terrain& terrain, const SceneryPatch& whole, const Progress& progress)
      : whole_(whole), area_(whole.grid.extent_of(whole.window)), cell_(whole.grid.coarsest_spacing()) {
    // On a grid that is finer than the lines, a bed may lie up to a cell of theirs aside. Its own samples then show it.
    const double lines = std::max(terrain.world().cell, kFinestLines);
    whole_.brook = cell_ > 0.7 * lines ? cell_ : 0;
    stray_ = whole_.brook > 0 ? 0 : std::min(lines, 16 * cell_);

    const Extent around{area_.origin - Vec2{kMargin, kMargin}, area_.size + Vec2{kMargin, kMargin} * 2};
    rivers_ = river_splines(terrain, around, progress);
    for (const std::size_t layer : terrain.road_layers()) {
      for (Spline& road : splines_of(terrain, layer, around, progress)) {
        road.id = road.id << 16 | layer;  // A layer's first line has the layer's index.
        roads_.push_back(std::move(road));
      }
    }
    river_pieces_ = pieces_by_tile(rivers_, whole_, [&](double width) { return river_reach(width, cell_); });
    road_pieces_ = pieces_by_tile(roads_, whole_, [](double width) { return width; });
    for (Spline& line : cut_to(rivers_, area_)) courses_.emplace_back(std::move(line));
    for (RiverCourse& course : courses_) {
      for (std::size_t k = 0; k < course.line().points.size(); ++k) {
        const auto [column, row] = whole_.nearest(course.line().points[k].ground());
        points_[{floor_div(column, kSide), floor_div(row, kSide)}].emplace_back(&course, k);
      }
    }
  }

  Index halo() const {
    return SceneryPatch::kHalo + Index(std::ceil(stray_ / std::min(whole_.grid.spacing().x, whole_.grid.spacing().y)));
  }
  bool has_road(Key key) const { return road_pieces_.contains(key); }

  // Tiles may be fitted side by side. `band` is the ground, then the water's two levels if there are any.
  Part fit(Key key, const std::vector<Raster>& band) {
    SceneryPatch patch = whole_;
    patch.own = overlap(LakeTile::window(key), patch.window);
    patch.grounds = band[0].view();
    Part part{.has_sea = statistics_of(patch.grounds.crop(patch.own)).range.low < patch.sea};
    const double coarseness = std::max(cell_ / 4, 1.0);
    add_decals(patch, items_in(road_pieces_, key), kRoadLift * coarseness, false, part.road_mesh);
    add_normals(part.road_mesh);
    if (band.size() == 1) return part;

    patch.levels = band[1].view();
    patch.lakes = band[2].view();
    part.lakes.emplace(patch.grounds, patch.lakes, patch.own, patch.window);
    const std::span<const LinePiece> rivers = items_in(river_pieces_, key);
    add_sheets(patch, rivers, part.lake_mesh, part.river_mesh);
    part.lake_mesh.normals.assign(part.lake_mesh.positions.size(), {0, 0, 1});
    std::vector<LinePiece> brooks(rivers.begin(), rivers.end());
    std::erase_if(brooks, [&](const LinePiece& piece) { return piece.line->widths[piece.end] >= patch.brook; });
    add_decals(patch, brooks, kBrookLift * coarseness, true, part.river_mesh);
    add_normals(part.river_mesh);
    for (const auto& [course, k] : items_in(points_, key)) course->survey(k, patch, stray_);
    return part;
  }

  // Once every tile is fitted.
  void add_splines(Scenery& scenery) const {
    for (const RiverCourse& course : courses_) course.add_reaches(area_, scenery.rivers);
    scenery.roads = cut_to(roads_, area_);
    for (std::vector<Spline>* lines : {&scenery.rivers, &scenery.roads}) {
      std::map<std::uint64_t, Index> parts;
      for (Spline& line : *lines) {
        if (const Index earlier = parts[line.id]++; earlier > 0) line.id = mix(line.id, earlier) >> 11;
        for (Vec3& point : line.points) point = point - Vec3{whole_.origin.x, whole_.origin.y, 0};
      }
    }
  }

 private:
  SceneryPatch whole_;
  Extent area_;
  double cell_;
  double stray_ = 0;  // Metres that a bed may lie from its line.
  std::vector<Spline> rivers_;
  std::vector<Spline> roads_;
  ByTile<LinePiece> river_pieces_;
  ByTile<LinePiece> road_pieces_;
  std::vector<RiverCourse> courses_;
  ByTile<std::pair<RiverCourse*, std::size_t>> points_;
};

std::vector<Lake> lakes_of(LakeTracer& tracer, const SceneryPatch& whole) {
  std::vector<Lake> lakes;
  for (const LakeTracer::Shore& shore : tracer.lakes_in(whole.window)) {
    const std::optional<Feature> outline = outline_of(shore, whole.grid);
    if (!outline) continue;
    Lake& lake = lakes.emplace_back(outline->id, outline->values[0]);
    for (const std::vector<Vec3>& ring : outline->parts) {
      std::vector<Vec2>& corners = lake.rings.emplace_back(ring.size() - 1);
      for (std::size_t k = 0; k < corners.size(); ++k) corners[k] = ring[k].ground() - whole.origin;
    }
  }
  return lakes;
}

}  // namespace

Scenery scenery_of(const Terrain& terrain, const Grid& grid, const Window& window, Vec2 origin,
                   const Progress& progress, Diagonal diagonal) {
  const std::optional<double> sea = terrain.world().sea_level;
  const bool has_water = terrain.inland_water(progress).has_value();
  if ((!sea && !has_water && terrain.road_layers().empty()) || window.width < 2 || window.height < 2) return {};
  const SceneryPatch whole{.grid = {grid.extent, grid.columns, grid.rows},
                           .window = window,
                           .origin = origin,
                           .diagonal = diagonal,
                           .sea = float(sea.value_or(-HUGE_VAL))};
  Fitting fitting(terrain, whole, progress);
  std::vector<Surface> surfaces{terrain.heights()};
  if (has_water)
    surfaces.insert(surfaces.end(), {terrain.field(kWaterLevel, progress), terrain.field(kLakeLevel, progress)});
  const Bundle bundle(std::move(surfaces), grid, progress);

  Scenery scenery;
  LakeTracer tracer;
  for (Index row = floor_div(window.row, kSide) * kSide; row < window.end_row(); row += kSide) {
    const Window rows = overlap(window, {window.column, row, window.width, kSide});
    progress.report("water and roads", double(rows.row - window.row) / double(window.height));
    std::vector<Key> keys = LakeTile::keys_of(rows);
    if (!has_water && scenery.sea_level == sea) std::erase_if(keys, [&](Key key) { return !fitting.has_road(key); });
    if (keys.empty()) continue;
    const Window needed = enclosing(LakeTile::window(keys.front()), LakeTile::window(keys.back()));
    const std::vector<Raster> band =
        bundle.read(overlap(needed.grown({fitting.halo(), fitting.halo()}), window), {.cancel = progress.cancel});
    std::vector<Part> parts(keys.size());
    parallel_for(std::ssize(keys), [&](Index i) { parts[i] = fitting.fit(keys[i], band); });
    for (std::size_t i = 0; i < keys.size(); ++i) {
      Part& part = parts[i];
      if (part.has_sea) scenery.sea_level = sea;
      if (part.lakes) tracer.put(keys[i], std::move(*part.lakes));
      append(part.lake_mesh, scenery.lake_mesh);
      append(part.river_mesh, scenery.river_mesh);
      append(part.road_mesh, scenery.road_mesh);
    }
  }
  progress.report("water and roads", 1);
  // One triangle in a corner of the window shows nothing, and MuJoCo refuses a mesh of three vertices.
  for (Mesh* mesh : {&scenery.lake_mesh, &scenery.river_mesh, &scenery.road_mesh}) {
    if (mesh->triangles() == 1) *mesh = {};
  }
  const Extent area = grid.extent_of(window);
  if (scenery.sea_level) scenery.sea_mesh = sheet({area.origin - origin, area.size}, *scenery.sea_level);
  if (has_water) scenery.lakes = lakes_of(tracer, whole);
  fitting.add_splines(scenery);
  return scenery;
}

Hash scenery_key(const Terrain& terrain, const Grid& grid, const Window& window, Vec2 origin) {
  Hash key = mix(mix_grid(terrain.heights().key(), grid), window.column, window.row, window.width, window.height);
  for (const std::size_t layer : terrain.road_layers()) key = mix(key, layer);
  const World& world = terrain.world();
  for (const double number : {origin.x, origin.y, world.sea_level.value_or(-HUGE_VAL), world.cell}) {
    key = mix_number(key, number);
  }
  return key;
}

}  // namespace esker
