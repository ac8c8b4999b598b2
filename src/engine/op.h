// What an op is written against. An op is a struct whose members are its parameters, with:
//
//   static constexpr auto name, summary;  static constexpr Role role;  static constexpr Worlds worlds;
//   static void describe(Parameters<Op>&);
//   static constexpr Hooks hooks{Hook::apply, ...};      those of the following that it has, which the compiler checks
//
// It has one or both of:
//
//   void apply(const Block&) const;                      point, local and tiled ops
//   std::vector<Raster> bake(const Baking&) const;       whole ops: the result, then one raster for each of `outputs`
//
// and, where it needs them:
//
//   void prepare(const Setting&);                        checks keys together; slow work waits in a Lazy
//   Reach reach(const Grid&) const;                      point if absent; must also work before `prepare`
//   Window reads(const Grid&, const Window&) const;      a local op's input for a block, if not its halo; may be empty
//   std::optional<Range> bounds(std::size_t output) const;   what resampling may not overshoot; 0 is the result
//   Footprint footprint(const Setting&) const;           where the layer acts; called without `prepare`
//   std::optional<Georeference> native_grid(const Setting&) const;   the world's default if this layer is first
//   void error_bound(const Block&) const;                how far its own result on any finer grid may lie from this one
//   void ready(const Grid&, const Progress&) const;      work for one grid, done before any of its blocks
//   Features features(const FeatureRequest&) const;      its lines, polygons or instances
//   std::shared_ptr<const hydrology::Drainage> drainage() const;   rivers that fit its result, or null
//   std::shared_ptr<const ops::Bedding> bedding() const;           the layered rock that its `outputs` describe
//   static constexpr std::array outputs{"foam", ...};    more fields that a whole, tiled or local op offers
//   static constexpr bool drafts = true;                 it has a quicker form for previews: see engine/draft.h
//
// An op whose place may depend on the ground lists Hook::site, and has two more. Both are called without `prepare`:
//
//   bool seeks_site() const;                             whether it does, with these keys
//   Table site(const Setting&, Table keys) const;        the layer's keys with that place filled in, to be laid as
//   usual
//
// An op that lays roads lists Hook::road, and has five more:
//
//   void add_roads(const Setting&, std::vector<Road>&) const;    called without `prepare`
//   bool regrades() const;                               whether its banks need more than its footprint's blend
//   void regrade(const Block&) const;                    the ground with those banks; fields: that blend, the footprint
//   std::optional<double> road_height(std::size_t line, double station) const;     if it is the same on every grid
//   CutAndFill cut_and_fill(const Grid&) const;
//
// After `prepare` an op is immutable, and many threads call it. A sample's bits may depend on its grid and its index,
// never on the block that holds it.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "core/features.h"
#include "core/grid.h"
#include "core/hash.h"
#include "core/progress.h"
#include "core/raster.h"
#include "engine/parameters.h"
#include "engine/surface.h"

namespace esker {

namespace hydrology {
class Drainage;
}
namespace ops {
class Bedding;
}

enum class Role {
  generator,  // Reads nothing; adds by default.
  source,     // Reads nothing; replaces by default.
  filter,     // Reads the layers beneath it in its own stack.
  measure,    // Reads the terrain, even from within a field.
};

enum class Worlds { flat, planets, both };

enum class Hook {
  apply,
  bake,
  prepare,
  reach,
  reads,
  bounds,
  footprint,
  native_grid,
  error_bound,
  ready,
  features,
  drainage,
  bedding,
  outputs,
  drafts,
  site,
  road,
};

class Hooks {
 public:
  constexpr Hooks(std::initializer_list<Hook> hooks = {}) {
    for (const Hook hook : hooks) bits_ |= 1U << unsigned(hook);
  }
  constexpr bool has(Hook hook) const { return (bits_ >> unsigned(hook) & 1U) != 0; }

 private:
  unsigned bits_ = 0;
};

// How far an op looks when asked for samples of some grid.
struct Reach {
  enum class Kind { point, local, whole, tiled };

  Kind kind = Kind::point;
  Halo halo;
  std::optional<Grid> grid;
  bool keeps_detail = true;
  bool doubles = false;
  bool one_thread = false;
  bool world_only = false;
  std::size_t bytes_a_column = 0;

  static Reach point() { return {}; }
  static Reach local(Halo halo) { return {Kind::local, halo, {}}; }
  // For an op that has studied the world in `prepare`, and knows nothing past its edges.
  static Reach local_in_world() { return {.kind = Kind::local, .world_only = true}; }
  // The engine runs the op on `other`, whose own reach must be local, and resamples the result. On a planet,
  // `other` may be a flat chart: see engine/charts.h.
  static Reach local_on(const Grid& other) { return {Kind::local, {}, other}; }
  // The engine bakes the op once on `bake`, and resamples it. If that grid wraps, the bake repeats without end.
  static Reach whole(const Grid& bake) { return {Kind::whole, {}, bake}; }
  // For an op that reads nothing, and cannot share its bake among threads. The engine makes such bakes side by side.
  static Reach whole_on_one_thread(const Grid& bake) { return {.kind = Kind::whole, .grid = bake, .one_thread = true}; }
  // For a filter whose bake replaces its input, fine detail and all.
  static Reach whole_in_place_of_input(const Grid& bake) { return {Kind::whole, {}, bake, false}; }
  // The op's input is its own result on the grid with half as many cells a side. The block's input and fields are on
  // that grid, and their windows cover the block's with this halo, which is in the block's samples.
  static Reach doubling(Halo halo) { return {Kind::local, halo, {}, true, true}; }
  // The op reads a TiledBake (engine/tiled_bake.h) from within its blocks. A window that is made row by row needs
  // `bytes_a_column` of tiles kept for each of its columns, or it would make them again and again.
  static Reach tiled(std::size_t bytes_a_column, bool world_only) {
    return {.kind = Kind::tiled, .world_only = world_only, .bytes_a_column = bytes_a_column};
  }
};

class Metric;

// One rectangle of work. All views have `out`'s window.
struct Block {
  const Grid& grid;
  View out;         // Kernels may write whole vectors: each row has room up to a multiple of kMaxLanes.
  ConstView input;  // Filters and measures only. Indices reach into the halo: input(-1, 0).
  std::span<const ConstView> fields;  // The field parameters, with null `data` if not given; then Setting::read_also's.
  std::size_t output = 0;             // What to write: 0 is the result, and a local op's `outputs` follow.

  Index width() const { return out.width(); }
  Index height() const { return out.height(); }
  double x(Index c) const { return grid.x(out.window.column + c); }
  double y(Index r) const { return grid.y(out.window.row + r); }

  // The metres across each cell, and each sample's place in 3D: see core/metric.h.
  Metric metric() const;

  // Sets each sample to value(c, r).
  void generate(auto value) const {
    for (Index r = 0; r < height(); ++r) {
      float* row = out.row(r);
      for (Index c = 0; c < width(); ++c) row[c] = float(value(c, r));
    }
  }
  // Sets each sample to change(input).
  void transform(auto change) const {
    generate([&](Index c, Index r) { return change(input(c, r)); });
  }
};

// Writes 0 to 1 into a block: how fully the layer acts there. Empty if it acts everywhere.
using Footprint = std::function<void(const Block&)>;

// All that a whole op bakes from. Rasters cover grid.whole(), so a wrapped one holds its repeated edges.
// A filter returns the changed terrain; the engine keeps the change, and adds it to the input in full detail.
struct Baking {
  Grid grid;
  Raster input;  // Filters and measures only.
  std::vector<Raster> fields;
  const Progress& progress;
  std::function<Baking(const Grid&)> on;  // The same on another grid, for a multigrid.
};

// An op gives every feature that touches `area`, whole, and may give more. None may depend on the area.
struct FeatureRequest {
  std::optional<Extent> area;  // None for all of them.
  const Progress& progress;
  std::optional<double> spacing;  // If a flat piece of a planet asks: the piece's World::cell, which lines may follow.
};

// The greatest of each under a layer's roads, in metres.
struct CutAndFill {
  double cut = 0;
  double fill = 0;
  bool estimated = false;  // From a survey that is too coarse to show the road.
};

struct Georeference {
  Grid grid;
  std::string crs;     // WKT; empty if none.
  bool placed = true;  // False if the file gives no size, so that its cells are taken as metres.
};

class BakeCache;
struct Blame;
struct Recipe;
struct Road;
struct Subgrade;
class Terrain;

// A layer's surroundings. The world's resolution is left out on purpose: nothing prepared or baked may depend on it.
class Setting {
 public:
  virtual ~Setting() = default;

  Extent extent;  // On a planet, all of it, in degrees.
  bool wrap = false;
  bool endless = false;  // Then `extent` is only the default window.
  std::optional<Ellipsoid> planet;
  bool air = true;  // False on a planet that has none.
  std::optional<double> sea_level;
  std::string crs;
  double cell = 1;                      // Metres between samples at the recipe's own resolution, before any override.
  std::optional<double> imported_cell;  // Metres between the samples of the file that the world is taken from.
  bool surveyed = false;                // That file says how large it is on the ground, so it is an elevation model.
  std::optional<Index> draft_samples;   // See World. Only for an op that `drafts`.
  bool in_field = false;
  Hash seed = 0;  // The layer's, mixed with the recipe's.

  virtual bool given(std::string_view key) const = 0;
  // The recipe's top-level table of this name, such as "climate", or null. The layer's samples then depend on it.
  virtual const Table* table(std::string_view name) const = 0;
  // The lowest and highest of the layers beneath (for a measure, of the terrain), on a fixed 257 x 257 grid.
  virtual Range relief() const = 0;
  // Any window of the same layers, on a grid of the op's choosing.
  virtual Raster beneath(const Grid& grid, const Window& window) const = 0;
  // The same layers, for a source that needs them in only a few of its blocks.
  virtual Surface surface_beneath() const = 0;
  // The next seven are for `prepare` only.
  virtual Subgrade subgrade() const = 0;
  // The field that `key` names, if it was given.
  virtual std::optional<Surface> field(std::string_view key) const = 0;
  // The product of the layer's masks, if it has any. The engine applies it, whatever the op does with it.
  virtual std::optional<Surface> mask() const = 0;
  // The rivers that a layer beneath has made, or null.
  virtual std::shared_ptr<const hydrology::Drainage> drainage() const = 0;
  // The same for a layer that can do without them: on any world, null if they no longer fit the ground.
  virtual std::shared_ptr<const hydrology::Drainage> drainage_if_any() const = 0;
  // A field that a layer beneath gives, such as "water". None within a field.
  virtual std::optional<Surface> output_beneath(std::string_view name) const = 0;
  // Adds `surface` to each block's fields. It may depend only on what the setting gives: see engine/parts.h.
  virtual void read_also(const Surface& surface) const = 0;
  // A hash of the layer's keys, its fields, the world and the ground beneath. In `prepare` only, as is the next.
  virtual Hash key() const = 0;
  virtual std::shared_ptr<BakeCache> bakes() const = 0;
  // A slot that lasts as long as the recipe, so that each hook need not open the same file again.
  virtual std::shared_ptr<void>& open_file(const std::string& path) const = 0;
  // Another recipe, which must be flat.
  virtual Recipe open_recipe(const std::string& path) const = 0;
  // See Table::included.
  virtual const Included* included() const = 0;
  // In `prepare` only. It checks the recipe, and returns what makes its terrain, which may have to erode.
  virtual std::function<Terrain(const Progress&)> open_terrain(Recipe recipe, const std::string& name) const = 0;
  virtual const Progress& progress() const = 0;
  virtual std::shared_ptr<const Blame> blame() const = 0;
  // Of the key's value, or of the layer if the key was not given: for an error that comes after `prepare`.
  virtual Location place_of(std::string_view key) const = 0;
  virtual void warn(const std::string& warning) const = 0;
  // Throws an error that points at `key`, or at the layer if the key was not given.
  [[noreturn]] virtual void fail(std::string_view key, const std::string& cause, const Hint& hint) const = 0;
};

}  // namespace esker
