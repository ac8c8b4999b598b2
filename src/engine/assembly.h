// Wires a recipe's layers, fields and masks into a graph of nodes.
#pragma once

#include <list>
#include <map>
#include <mutex>
#include <set>

#include "engine/eroded.h"
#include "engine/layer.h"
#include "engine/material.h"
#include "engine/op_node.h"
#include "engine/paint.h"
#include "engine/piece.h"
#include "engine/relief.h"
#include "engine/road.h"
#include "engine/scatters.h"
#include "engine/terrain.h"

namespace esker {

inline constexpr std::size_t kDeepestFields = 32;  // Fields that use fields.

// Safe from many threads once made.
class Assembly {
 public:
  // A dry run checks a recipe without sampling it: each layer is told of a made-up relief, and reads level ground.
  enum class Run { real, dry };

  Assembly(Recipe recipe, const Registry& registry, const Progress& progress, std::shared_ptr<BakeCache> bakes,
           Run run = Run::real);

  // With the planet for its world, if it was given a piece of one. All the nodes lie there too.
  const Recipe& recipe() const { return recipe_; }
  // As it was given.
  const Recipe& shown() const { return shown_ ? *shown_ : recipe_; }
  // A node, on the world that was given.
  Surface show(NodePtr node, Piece::Between between) const;
  const Registry& registry() const { return registry_; }
  const std::vector<Layer>& layers() const { return layers_; }
  const NodePtr& heights() const { return ground_.back(); }
  const std::vector<Material>& materials() const { return materials_; }
  // Null for a disabled layer.
  const BoundOp* op_of(std::size_t layer) const { return ops_[layer].get(); }
  // The last layer of drawn water, which holds all of it; or null.
  const BoundOp* drawn_water() const { return eroded_.back().drawn.get(); }
  const Roads& roads() const { return *roads_.at(layers_.data()); }
  // Of the terrain beneath the layer at this index, or of all of it if there is none.
  NodePtr field(const std::string& name, std::size_t layer, const Progress& progress);
  NodePtr color(const Progress& progress);
  const std::vector<scatter::Kind>& scatter_kinds() const { return scatter_kinds_; }
  // What `make` gave when it was first called.
  const scatter::Scatters& scatters(const std::function<scatter::Scatters()>& make, const Progress& progress);

 private:
  // Who is asking for a field.
  struct Asker {
    std::size_t depth = 0;  // The terrain's layers that it sees.
    const Progress& progress;
    std::vector<std::string> within;  // The fields being assembled, outermost first.
  };

  // A stack, as far as it has been laid.
  struct Pile {
    const std::vector<Layer>& layers;
    NodePtr top = level_ground();
    std::vector<std::shared_ptr<const BoundOp>> ops;
    std::vector<std::shared_ptr<const BoundOp>> roads;  // Those of the ops that are.
    std::size_t first_bare = 0;                         // See Subgrade.
    NodePtr pads;                                       // See Subgrade, for this and the next. Null if there are none.
    NodePtr paved;
    Eroded eroded;
  };

  void check_names() const;
  std::vector<std::string> field_names(const std::string& asked) const;
  NodePtr find_field(const std::string& name, const Location& where, const Asker& asker);
  NodePtr stack_field(const std::string& name, const std::vector<Layer>& stack, const Location& where, Asker asker);
  NodePtr output_field(const std::string& name, const Asker& asker);
  // These are in water_fields.cpp. The first two are of the last layer that finds water, with any that is drawn.
  NodePtr water_field(const std::string& name, const Asker& asker);
  NodePtr still_field(const Asker& asker);
  // Where a layer's drawn water lies, once it has been carved. Else null.
  NodePtr drawn_field(const Layer& layer, const Asker& asker);
  // After the layer at this place in the order.
  void carve_drawn_water(std::size_t place, Pile& pile, const Progress& progress);
  NodePtr footprint_of(const Layer& layer, const Progress& progress);
  Subgrade subgrade_of(const Layer& layer, const Pile& pile, const Asker& asker);
  std::shared_ptr<const BoundOp> bind(const Layer& layer, const Pile& pile, const Asker& asker);
  std::vector<Mask> masks_of(const std::vector<std::string>& names, const Table& table, const Asker& asker);
  void lay(const Layer& layer, Pile& pile, const Asker& asker);
  // Of a measure that needs no key: its result, or with a `suffix` such as ".forest" that output. Else null.
  NodePtr built_in_field(std::string_view op, std::string_view suffix, const Location& where, const Asker& asker);

  // These are in siting.cpp. See Hook::site.
  void find_unsited();
  // Gives the terrain's layer at `index` the keys that its op finds on `pile`.
  void site(std::size_t index, const Pile& pile, const Asker& asker);
  // Sites a layer that waits to be laid, for the sake of one that has overtaken it. Throws if it has not been
  // overtaken.
  void site_early(std::size_t index, const Location& where, const Asker& asker);
  Table sited_keys(const Layer& layer, const Pile& pile, const Asker& asker);

  // These are in dressing.cpp.
  void dress(const Progress& progress);
  Coat coat_of(const Table& table, const MaterialKeys& keys, const Progress& progress);
  NodePtr color_field(const Progress& progress);
  NodePtr dressing_field(const std::string& name, const Location& where, const Asker& asker);

  std::optional<Recipe> shown_;  // Only for a piece.
  const Recipe recipe_;
  const Registry& registry_;
  std::shared_ptr<BakeCache> bakes_;
  Run run_;
  std::vector<Layer> layers_;
  std::map<std::string, std::vector<Layer>> stacks_;
  std::map<const Layer*, std::shared_ptr<const Roads>> roads_;  // Of each stack, by where it starts.
  std::vector<std::size_t> order_;                              // The terrain's layers, as they are laid.
  std::set<std::size_t> unsited_;                               // Those of them that have yet to find their site.
  std::list<Table> sited_;                                      // The keys of those that have.
  const Pile* laying_ = nullptr;                                // The terrain's own, while it is being laid.
  std::unique_ptr<const Assembly> exact_;  // Meanwhile, the terrain that a draft takes its sites from.
  std::vector<NodePtr> ground_;            // The terrain after no layer, one layer, and so on, in that order.
  std::vector<Eroded> eroded_{Eroded()};   // Of each of those.
  std::vector<std::shared_ptr<const BoundOp>> ops_;
  std::vector<Material> materials_;
  std::optional<std::vector<Coat>> coats_;  // Of each of those, once all are known.
  std::vector<scatter::Kind> scatter_kinds_;
  Cache<int, scatter::Scatters> scatters_;  // It holds one.

  std::mutex mutex_;
  std::map<std::pair<std::string, std::size_t>, NodePtr> fields_;  // By name and depth.
  std::map<std::string, std::size_t> nesting_;  // The longest chain of fields known to start at each.
  std::map<Hash, std::shared_ptr<const BoundOp>> prepared_;
  std::map<std::pair<std::string, std::size_t>, std::shared_ptr<const BoundOp>> measures_;  // By op and depth.
  std::map<const Table*, NodePtr> footprints_;
  ReliefGauge gauge_;
};

}  // namespace esker
