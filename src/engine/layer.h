// One layer of a recipe, with its keys checked but nothing yet computed.
#pragma once

#include <span>

#include "engine/arguments.h"
#include "engine/blend.h"
#include "engine/op_type.h"
#include "engine/recipe.h"
#include "engine/surface.h"

namespace esker {

inline constexpr std::size_t kMostLayers = 1024;  // In a recipe, its fields included.
inline constexpr double kLargestSeed = 0x1p53 - 1;

// The keys that every layer takes.
struct LayerKeys {
  std::string op;
  std::string name;
  bool enabled = true;
  Blend blend = Blend::add;
  std::vector<std::string> mask;
  float opacity = 1;
  std::optional<std::int64_t> seed;

  static void describe(Parameters<LayerKeys>& p);
};

const std::vector<Parameter>& layer_parameters();

// Throws unless the table's "op" is in the registry.
const OpType& op_type_of(const Table& layer, const Registry& registry);

struct Layer : LayerKeys {
  const Table* table = nullptr;
  const OpType* type = nullptr;
  bool in_field = false;
  Hash mixed_seed = 0;
  std::shared_ptr<const Blame> blame;
};

// `field` is the stack's name, or empty for the terrain's. The layers point into `tables` and `registry`.
std::vector<Layer> read_stack(std::span<const Table> tables, const std::string& field, const Recipe& recipe,
                              const Registry& registry);

// A layer's op, holding the layer's arguments but not yet prepared.
struct Instance {
  std::unique_ptr<AnyOp> op;
  Table arguments;  // Resolved.
  Hash key = 0;     // Of the op, its arguments, the files that they name, its seed and the world.
};

Instance instantiate(const Layer& layer, const Recipe& recipe, std::function<Range()> relief = {});

class BakeCache;
class ReliefGauge;

// What a terrain shares with its layers, and with the terrains that they open.
struct Nest {
  const Registry* registry = nullptr;
  std::shared_ptr<BakeCache> bakes;
  ReliefGauge* gauge = nullptr;
  std::function<Subgrade()> subgrade;
  const Hash* key = nullptr;               // Of the op and all that it reads, by the time that it is prepared.
  bool dry = false;                        // See Assembly::Run.
  std::vector<NodePtr>* fields = nullptr;  // See BoundOp.
  std::function<NodePtr()> mask;
  std::function<std::shared_ptr<const hydrology::Drainage>(bool needed)> drainage;
  std::function<NodePtr(const std::string& name)> output;
};

// The Setting that the engine hands to ops.
class LayerSetting final : public Setting {
 public:
  // `input` may be null if the op will not ask for it.
  LayerSetting(const Layer& layer, const Recipe& recipe, NodePtr input, const Progress& progress, Nest nest = {});

  bool given(std::string_view key) const override { return layer_.table->find(key) != nullptr; }
  const Table* table(std::string_view name) const override;
  Range relief() const override;
  Raster beneath(const Grid& grid, const Window& window) const override;
  Surface surface_beneath() const override;
  Subgrade subgrade() const override;
  std::optional<Surface> field(std::string_view key) const override;
  std::optional<Surface> mask() const override;
  std::shared_ptr<const hydrology::Drainage> drainage() const override { return nest_.drainage(true); }
  std::shared_ptr<const hydrology::Drainage> drainage_if_any() const override { return nest_.drainage(false); }
  std::optional<Surface> output_beneath(std::string_view name) const override;
  void read_also(const Surface& surface) const override { nest_.fields->push_back(surface.node()); }
  Hash key() const override;
  std::shared_ptr<BakeCache> bakes() const override { return nest_.bakes; }
  std::shared_ptr<void>& open_file(const std::string& path) const override { return recipe_.open_files[path]; }
  Recipe open_recipe(const std::string& path) const override;
  const Included* included() const override { return layer_.table->included.get(); }
  std::function<Terrain(const Progress&)> open_terrain(Recipe recipe, const std::string& name) const override;
  const Progress& progress() const override { return progress_; }
  std::shared_ptr<const Blame> blame() const override { return layer_.blame; }
  Location place_of(std::string_view key) const override { return layer_.table->place_of(key); }
  void warn(const std::string& warning) const override;
  [[noreturn]] void fail(std::string_view key, const std::string& cause, const Hint& hint) const override;

  bool looked_beneath() const { return looked_beneath_; }
  // A key of the terrains, roads, water, masks and tables that the op has asked for; 0 if none.
  Hash opened() const { return opened_; }

 private:
  const Layer& layer_;
  const Recipe& recipe_;
  NodePtr input_;
  const Progress& progress_;
  Nest nest_;
  mutable Hash opened_ = 0;
  mutable std::optional<Range> relief_;
  mutable bool looked_beneath_ = false;
};

// The grid of the file that the first enabled layer imports, if it does. `recipe.world` need not be settled.
std::optional<Georeference> native_grid(const Recipe& recipe, const Registry& registry);

}  // namespace esker
