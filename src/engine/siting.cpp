// Layers whose place depends on the ground. When one comes to be laid, its keys are replaced by those that its op
// finds.
#include <fmt/format.h>

#include "engine/assembly.h"
#include "engine/road_layers.h"

namespace esker {
namespace {

std::size_t bytes_of(const Value& value) {
  std::size_t bytes = sizeof(Value);
  if (const auto* list = value.as<Value::List>()) {
    for (const Value& item : *list) bytes += bytes_of(item);
  }
  return bytes;
}

struct Site {
  Table keys;

  std::size_t bytes() const {
    std::size_t sum = 0;
    for (const Entry& entry : keys.entries) sum += bytes_of(entry.value);
    return sum;
  }
};

void point_at(const Location& where, Value& value) {
  value.where = where;
  if (auto* list = std::get_if<Value::List>(&value.data)) {
    for (Value& item : *list) point_at(where, item);
  }
}

// The layer's table with the op's keys from `found`, which may have been made for an earlier text of the recipe.
Table with_site(const Layer& layer, const Table& found) {
  Table keys = *layer.table;
  for (const Parameter& parameter : layer.type->parameters) {
    const Entry* entry = found.find(parameter.name);
    if (entry == nullptr) {
      keys.erase(parameter.name);
      continue;
    }
    const Entry* typed = layer.table->find(parameter.name);
    Entry placed{entry->key, typed != nullptr ? typed->where : keys.where, entry->value};
    point_at(layer.table->place_of(parameter.name), placed.value);
    keys.set(std::move(placed));
  }
  return keys;
}

bool seeks_site(const Layer& layer, const Recipe& recipe) {
  return layer.enabled && layer.type->hooks.has(Hook::site) && instantiate(layer, recipe).op->seeks_site();
}

}  // namespace

void Assembly::find_unsited() {
  for (std::size_t i = 0; i < layers_.size(); ++i) {
    if (seeks_site(layers_[i], recipe_)) unsited_.insert(i);
  }
  for (const auto& [name, stack] : stacks_) {
    for (const Layer& layer : stack) {
      if (!seeks_site(layer, recipe_)) continue;
      throw InputError(layer.table->where,
                       fmt::format("{} finds its place on the ground, and a field has none", layer.blame->label),
                       "make it a [[layer]] with a name, which is then a field");
    }
  }
}

Table Assembly::sited_keys(const Layer& layer, const Pile& pile, const Asker& asker) {
  if (recipe_.world.draft_samples) {  // A draft's rivers are not the true ones, and might lead it another way.
    if (!exact_) {
      Recipe exact = shown();
      exact.world.draft_samples.reset();
      exact.open_files = recipe_.open_files;
      Progress quiet = asker.progress;
      quiet.on_warning = {};
      exact_ = std::make_unique<const Assembly>(std::move(exact), registry_, quiet, bakes_);
    }
    return *exact_->layers()[&layer - layers_.data()].table;
  }
  const Subgrade subgrade = subgrade_of(layer, pile, asker);
  Hash key = 0;
  const LayerSetting setting(layer, recipe_, pile.top, asker.progress,
                             {.registry = &registry_,
                              .bakes = bakes_,
                              .gauge = &gauge_,
                              .subgrade = [&]() -> const Subgrade& { return subgrade; },
                              .key = &key});
  const Instance instance = instantiate(layer, recipe_, [&] { return setting.relief(); });
  key = mix(instance.key, pile.top->key, subgrade.water ? subgrade.water->key() : 0);
  const auto find = [&] { return Site{instance.op->site(setting, *layer.table)}; };
  try {
    return with_site(layer, bakes_->share(key, find, asker.progress)->keys);
  } catch (const InputError& error) {
    if (error.where().source) throw;
    throw InputError(layer.table->where, error.cause(), error.hint());
  }
}

void Assembly::site(std::size_t index, const Pile& pile, const Asker& asker) {
  Layer& layer = layers_[index];
  if (run_ == Run::dry) {  // It stays unsited, and acts nowhere.
    const auto nowhere = [](const Block& block) { fill(block.out, 0); };
    footprints_[layer.table] = footprint_node(nowhere, instantiate(layer, recipe_).key);
    return;
  }
  layer.table = &sited_.emplace_back(sited_keys(layer, pile, asker));
  unsited_.erase(index);
  Roads all = roads();
  add_roads(all, layers_, index, recipe_, asker.progress);
  roads_[layers_.data()] = std::make_shared<const Roads>(std::move(all));
}

void Assembly::site_early(std::size_t index, const Location& where, const Asker& asker) {
  if (footprints_.contains(layers_[index].table)) return;
  if (order_[asker.depth] <= index) {
    throw InputError(where,
                     fmt::format("{} finds its place on the layers before it, so those cannot use it as a field",
                                 layers_[index].blame->label),
                     "use it only in later layers, materials and scatters");
  }
  // The pads that it waits for are tried out beneath it. One with a mask may need this very layer.
  Pile trial = *laying_;
  for (std::size_t depth = asker.depth; order_[depth] != index; ++depth) {
    const Layer& layer = layers_[order_[depth]];
    if (is_pad(layer) && layer.mask.empty()) lay(layer, trial, asker);
  }
  site(index, trial, asker);
}

}  // namespace esker
