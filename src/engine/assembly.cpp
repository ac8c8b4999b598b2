#include "engine/assembly.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "engine/built_ground.h"
#include "engine/drawn_water.h"
#include "engine/error_bound.h"
#include "engine/extended_survey.h"
#include "engine/included_node.h"
#include "engine/lakes.h"
#include "engine/road_layers.h"
#include "engine/water.h"

namespace esker {
namespace {

// A measure that needs no key is a field under its own name.
bool is_built_in_field(const OpType& type) {
  return type.role == Role::measure && std::ranges::none_of(type.parameters, &Parameter::is_required);
}

// A plan holds all its bakes at once, whatever the cache's budget.
void check_bakes(const std::map<Hash, std::shared_ptr<const BoundOp>>& ops, const Grid& world) {
  constexpr Index kMostSamples = Index(1) << 30;
  Index total = 0;
  Index largest = 0;
  Location where;
  for (const auto& [key, bound] : ops) {
    const Reach reach = bound->op->reach(root_grid(*bound, world));
    if (reach.kind != Reach::Kind::whole) continue;
    const Index samples = reach.grid.value_or(world).whole().samples();
    total += samples;
    if (samples > largest) where = bound->blame->where;
    largest = std::max(largest, samples);
  }
  if (total <= kMostSamples) return;
  throw InputError(where,
                   fmt::format("the recipe's bakes have {} samples in all, and the limit is {}", total, kMostSamples),
                   "lower \"bake\", or build some layers to a file and import that");
}

// An op that can never do without edges says so in `prepare`. Those that are left run water over the whole world.
void refuse_if_bounded(const std::shared_ptr<const BoundOp>& bound, const World& world) {
  if (!world.endless || !op_node(bound, 0, world.grid)->bounded) return;
  const char* remedy =
      std::ranges::count(bound->type->parameters, "mode", &Parameter::name) > 0
          ? R"(use mode = "physical")"
          : R"(put a layer with op = "erode" before it, with some strength, whose rivers it will follow)";
  throw InputError(bound->blame->where,
                   fmt::format("{} needs a world with edges, and this one is endless", bound->blame->label),
                   fmt::format("{}; or set endless = false in [world]", remedy));
}

// None if the op has no such key, and null if it was not given.
std::optional<NodePtr> field_of(const BoundOp& bound, std::string_view key) {
  std::size_t place = 0;
  for (const Parameter& parameter : bound.type->parameters) {
    if (parameter.type != Parameter::Type::field) continue;
    if (parameter.name == key) return bound.fields[place];
    ++place;
  }
  return {};
}

// Runs one of an op's hooks, and points any error that names no place at the layer.
auto blaming(const Layer& layer, auto hook) {
  try {
    return hook();
  } catch (const InputError& error) {
    if (error.where().source) throw;
    throw InputError(layer.table->where, error.cause(), error.hint());
  }
}

// Whether a measure finds where water runs. After physical erosion, `water` only fills that erosion's lakes.
bool traces_water(const OpType& measure, const Eroded& eroded) {
  return measure.name == "flow" || measure.name == "wetness" || (measure.name == kWater && !eroded.drainage);
}

Recipe on_layered_world(Recipe recipe) {
  World world = layered_world(recipe.world);
  world.draft_samples = recipe.world.draft_samples;
  recipe.world = std::move(world);
  return recipe;
}

}  // namespace

Assembly::Assembly(Recipe recipe, const Registry& registry, const Progress& progress, std::shared_ptr<BakeCache> bakes,
                   Run run)
    : shown_(recipe.world.piece ? std::optional(recipe) : std::nullopt),
      recipe_(on_layered_world(std::move(recipe))),
      registry_(registry),
      bakes_(std::move(bakes)),
      run_(run),
      ground_{level_ground()} {
  layers_ = read_stack(recipe_.layers, "", recipe_, registry_);
  for (const FieldRecipe& field : recipe_.fields) {
    stacks_[field.name] = read_stack(field.layers, field.name, recipe_, registry_);
  }
  check_names();
  find_unsited();
  const auto find_roads = [&](const std::vector<Layer>& stack) {
    Roads roads;
    for (std::size_t i = 0; i < stack.size(); ++i) {
      if (&stack != &layers_ || !unsited_.contains(i)) add_roads(roads, stack, i, recipe_, progress);
    }
    roads_[stack.data()] = std::make_shared<const Roads>(std::move(roads));
  };
  find_roads(layers_);
  for (const auto& [name, stack] : stacks_) find_roads(stack);
  order_ = with_drawn_water_gathered(layers_, laying_order(layers_, roads(), unsited_));
  ops_.resize(layers_.size());
  Pile pile{layers_};
  laying_ = &pile;
  // Where the first road that has waited is laid.
  const auto waited = [&](std::size_t before, std::size_t i) { return i < before && may_lay_roads(layers_[i]); };
  const auto in_turn = std::size_t(std::ranges::adjacent_find(order_, waited) - order_.begin()) + 1;
  for (const std::size_t i : order_) {
    const Asker asker{ground_.size() - 1, progress};
    if (run_ == Run::real && asker.depth == in_turn) {
      roads_[layers_.data()] =
          std::make_shared<const Roads>(lifted(roads(), order_, ground_, recipe_.world.grid, progress));
    }
    if (unsited_.contains(i)) site(i, pile, asker);
    if (unsited_.contains(i)) {  // A dry run takes in only its key.
      pile.top = blend_node(pile.top, footprints_.at(layers_[i].table), Blend::add, {}, 1);
    } else if (layers_[i].enabled) {
      lay(layers_[i], pile, asker);
      ops_[i] = pile.ops.back();
    }
    carve_drawn_water(ground_.size() - 1, pile, progress);
    ground_.push_back(pile.top);
    eroded_.push_back(pile.eroded);
  }
  laying_ = nullptr;
  exact_.reset();
  dress(progress);
  // A fault in a field that nothing uses yet is still a fault.
  for (const FieldRecipe& field : recipe_.fields) {
    const auto used = fields_.lower_bound({field.name, 0});
    if (used != fields_.end() && used->first.first == field.name) continue;
    find_field(field.name, field.where, {layers_.size(), progress});
  }
  check_bakes(prepared_, recipe_.world.grid);
  if (shown_) shown_->open_files = recipe_.open_files;
}

Surface Assembly::show(NodePtr node, Piece::Between between) const {
  if (!shown_) return Surface(std::move(node));
  return Surface(Piece(shown_->world).show(std::move(node), between, patch_cache_of(*bakes_)));
}

NodePtr Assembly::field(const std::string& name, std::size_t layer, const Progress& progress) {
  const std::scoped_lock lock(mutex_);
  return find_field(name, {}, {std::size_t(std::ranges::find(order_, layer) - order_.begin()), progress});
}

void Assembly::check_names() const {
  std::set<std::string> taken;
  const auto claim = [&](const std::string& name, const Location& where) {
    if (name.empty() || name.starts_with('!') || name.find('.') != std::string::npos ||
        name.find_first_not_of("0123456789") == std::string::npos) {
      throw InputError(where, fmt::format("\"{}\" cannot be a name", name),
                       "a name is not a number, has no \".\", and does not start with \"!\"");
    }
    if (!taken.insert(name).second) {
      throw InputError(where, fmt::format("the name \"{}\" is already taken by a layer or field", name), "rename one");
    }
  };
  for (const FieldRecipe& field : recipe_.fields) claim(field.name, field.where);
  for (const Layer& layer : layers_) {
    if (!layer.name.empty()) claim(layer.name, layer.table->place_of("name"));
  }
}

std::vector<std::string> Assembly::field_names(const std::string& asked) const {
  std::set<std::string> names;
  for (const FieldRecipe& field : recipe_.fields) names.insert(field.name);
  for (const Layer& layer : layers_) {
    const auto footprint = footprints_.find(layer.table);
    const bool acts_everywhere = footprint != footprints_.end() && !footprint->second;
    if (!layer.name.empty() && !acts_everywhere) names.insert(layer.name);
    names.insert(layer.type->outputs.begin(), layer.type->outputs.end());
  }
  for (const OpType& type : registry_) {
    if (!is_built_in_field(type) || !type.runs_on(recipe_.world.grid)) continue;
    names.insert(type.name);
    if (!asked.starts_with(type.name + ".")) continue;
    for (const std::string& output : type.outputs) names.insert(type.name + "." + output);
  }
  names.insert("color");
  if (asked.starts_with("water.")) names.insert({kWaterLevel, kLakeLevel});
  for (const Material& material : materials_) names.insert("material." + material.name);
  return {names.begin(), names.end()};
}

NodePtr Assembly::find_field(const std::string& name, const Location& where, const Asker& asker) {
  if (const auto stack = stacks_.find(name); stack != stacks_.end()) {
    return stack_field(name, stack->second, where, asker);
  }
  const auto layer = std::ranges::find(layers_, name, &Layer::name);
  if (layer != layers_.end() && !name.empty()) {
    if (!layer->enabled) return level_ground();
    if (const auto index = std::size_t(layer - layers_.begin()); unsited_.contains(index)) {
      site_early(index, where, asker);
    }
    if (NodePtr water = drawn_field(*layer, asker)) return water;
    if (NodePtr footprint = footprint_of(*layer, asker.progress)) return footprint;
  }
  const auto is_its_disabled_part = [&](const Layer& part) {
    return !part.enabled && part.type->name == "recipe" && name.starts_with(part.name + "/");
  };
  if (std::ranges::any_of(layers_, is_its_disabled_part)) return level_ground();
  if (NodePtr output = output_field(name, asker)) return output;
  if (name == kWaterLevel || name == kLakeLevel) {
    const NodePtr given = output_field(std::string(kWater), asker);
    const NodePtr depth = given ? given : built_in_field(kWater, "", where, asker);
    const NodePtr still = name == kLakeLevel ? still_field(asker) : nullptr;
    if (depth) return water_level_node(depth, ground_[asker.depth], still, recipe_.world.sea_level);
  }
  const std::size_t dot = std::min(name.find('.'), name.size());
  if (NodePtr measure = built_in_field(name.substr(0, dot), name.substr(dot), where, asker)) return measure;
  if (NodePtr dressing = dressing_field(name, where, asker)) return dressing;
  if (layer != layers_.end() && !name.empty()) {
    throw InputError(where, fmt::format("{} acts everywhere, so it is not a field", layer->blame->label),
                     "name a [[field.NAME]], or a layer with a footprint");
  }
  for (const Layer& later : layers_) {
    if (std::ranges::count(later.type->outputs, name) > 0) {
      throw InputError(where, fmt::format("the field \"{}\" comes from {}", name, later.blame->label),
                       "use it only after that layer, with the layer enabled");
    }
  }
  throw InputError(where, fmt::format("there is no field \"{}\"", name), suggest(name, field_names(name)));
}

NodePtr Assembly::built_in_field(std::string_view op, std::string_view suffix, const Location& where,
                                 const Asker& asker) {
  const auto type = std::ranges::find(registry_, op, &OpType::name);
  if (type == registry_.end() || !is_built_in_field(*type)) return nullptr;
  const std::vector<std::string>& outputs = type->outputs;
  const std::size_t output = suffix.empty() ? 0 : 1 + std::ranges::find(outputs, suffix.substr(1)) - outputs.begin();
  if (output > outputs.size()) return nullptr;
  const Table table{{{"op", where, {type->name, where}}}, where};
  const std::vector<Layer> alone = read_stack({&table, 1}, type->name, recipe_, registry_);
  std::shared_ptr<const BoundOp>& bound = measures_[{type->name, asker.depth}];
  if (!bound) bound = bind(alone[0], {alone}, asker);
  return op_node(bound, output, recipe_.world.grid);
}

NodePtr Assembly::stack_field(const std::string& name, const std::vector<Layer>& stack, const Location& where,
                              Asker asker) {
  if (const auto first = std::ranges::find(asker.within, name); first != asker.within.end()) {
    throw InputError(
        where,
        fmt::format("field \"{}\" uses itself: {} -> {}", name, fmt::join(first, asker.within.end(), " -> "), name),
        "use another field here");
  }
  const std::size_t nesting = std::max<std::size_t>(nesting_[name], 1);
  std::size_t through = asker.within.size() + nesting;
  if (through > kDeepestFields) {
    throw InputError(where, fmt::format("fields use one another more than {} deep", kDeepestFields), "merge some");
  }
  for (const std::string& outer : asker.within) nesting_[outer] = std::max(nesting_[outer], through--);
  if (const auto known = fields_.find({name, asker.depth}); known != fields_.end()) return known->second;
  asker.within.push_back(name);
  Pile pile{stack};
  for (const Layer& layer : stack) {
    if (layer.enabled) lay(layer, pile, asker);
  }
  return fields_[{name, asker.depth}] = pile.top;
}

// "foam" is from the latest layer that offers it, "sea.foam" from the layer named "sea".
NodePtr Assembly::output_field(const std::string& name, const Asker& asker) {
  if (name == kDrawnWater) {
    const std::shared_ptr<const BoundOp>& drawn = eroded_[asker.depth].drawn;
    return drawn ? drawn_node(drawn, recipe_.world.grid) : nullptr;
  }
  if (name == kWater || name.ends_with(".water")) return water_field(name, asker);
  for (std::size_t depth = asker.depth; depth-- > 0;) {
    const Layer& layer = layers_[order_[depth]];
    const std::shared_ptr<const BoundOp>& bound = ops_[order_[depth]];
    const std::vector<std::string>& outputs = layer.type->outputs;
    for (std::size_t output = 0; output < outputs.size() && bound; ++output) {
      if (name != outputs[output] && name != layer.name + "." + outputs[output]) continue;
      return op_node(bound, output + 1, recipe_.world.grid);
    }
  }
  return nullptr;
}

// A footprint depends only on the layer's keys, so that a layer may be masked by a later one's.
NodePtr Assembly::footprint_of(const Layer& layer, const Progress& progress) {
  if (const auto known = footprints_.find(layer.table); known != footprints_.end()) return known->second;
  Instance instance = instantiate(layer, recipe_);
  const std::shared_ptr<const AnyOp> op = std::move(instance.op);
  const Footprint footprint =
      blaming(layer, [&] { return op->footprint(LayerSetting(layer, recipe_, nullptr, progress)); });
  const auto with_its_op = [op, footprint](const Block& block) { footprint(block); };  // It may refer to the op.
  return footprints_[layer.table] = footprint ? footprint_node(with_its_op, instance.key) : nullptr;
}

Subgrade Assembly::subgrade_of(const Layer& layer, const Pile& pile, const Asker& asker) {
  Subgrade subgrade{Surface(run_ == Run::dry ? level_ground() : pile.top),
                    [ops = pile.ops](const Grid& grid) { return halo_of(ops, grid); }};
  const std::set<std::size_t> beneath(order_.begin(), order_.begin() + Index(asker.depth));
  subgrade.roads_beneath = [all = roads_.at(layers_.data()), beneath] {
    std::vector<Road> laid;
    for (std::size_t i = 0; i < all->each.size(); ++i) {
      if (beneath.contains(all->layers[i])) laid.push_back(all->each[i]);
    }
    return laid;
  };
  if (layer.type->role == Role::measure) return subgrade;  // A built-in field is in no stack.
  const std::shared_ptr<const Roads>& roads = roads_.at(pile.layers.data());
  const auto index = std::size_t(&layer - pile.layers.data());
  const auto own = std::ranges::find(roads->layers, index);
  if (own != roads->layers.end()) {
    subgrade.roads = roads;
    subgrade.own = own - roads->layers.begin();
    subgrade.road_height = [laid = std::make_shared<const decltype(pile.roads)>(pile.roads), roads](std::size_t road,
                                                                                                    double station) {
      const auto first = std::ranges::lower_bound(roads->layers, roads->layers[road]) - roads->layers.begin();
      return (*laid)[road]->op->road_height(road - first, station);
    };
    subgrade.first_bare = pile.first_bare;
  } else if (layer.in_field || !unsited_.contains(index)) {
    return subgrade;
  }
  if (NodePtr water = layer.in_field || run_ == Run::dry ? nullptr : output_field(std::string(kWater), asker)) {
    subgrade.water = Surface(std::move(water));
  }
  if (pile.pads) subgrade.pads = Surface(pile.pads);
  if (pile.paved) subgrade.paved = Surface(pile.paved);
  return subgrade;
}

std::shared_ptr<const BoundOp> Assembly::bind(const Layer& layer, const Pile& pile, const Asker& asker) {
  const OpType& type = *layer.type;
  const Eroded& eroded = type.role == Role::measure ? eroded_[asker.depth] : pile.eroded;
  const NodePtr input = type.role != Role::measure ? pile.top
                        : traces_water(type, eroded)
                            ? drained_ground(roads(), order_, std::span(ground_).first(asker.depth + 1))
                            : ground_[asker.depth];
  const auto built_ground = [&]() -> NodePtr {
    std::vector<Mask> wild;
    for (std::size_t depth = asker.depth; depth-- > 0;) {
      if (!eroded_[depth + 1].drainage) break;
      const Layer& laid = layers_[order_[depth]];
      if (!ops_[order_[depth]] || laid.opacity == 0) continue;
      std::vector<Mask> masks = masks_of(laid.mask, *laid.table, {depth, asker.progress});
      const std::optional<NodePtr> kept = field_of(*ops_[order_[depth]], "keep");
      if (kept && laid.type->hooks.has(Hook::drainage)) {
        wild.insert(wild.end(), masks.begin(), masks.end());
        if (*kept) wild.push_back({*kept, true});
        break;
      }
      const NodePtr footprint = footprint_of(laid, asker.progress);
      const bool is_inlay = !masks.empty() && laid.blend == Blend::replace && !laid.type->reads_input();
      if (footprint) masks.push_back({footprint});
      if (footprint || is_inlay) wild.push_back({mask_node(std::move(masks)), true});
    }
    return wild.empty() ? nullptr : mask_node({{mask_node(std::move(wild)), true}});
  };
  const auto kept_ground = [&]() -> NodePtr {
    for (auto laid = pile.ops.rbegin(); laid != pile.ops.rend(); ++laid) {
      if (const auto kept = field_of(**laid, "keep"); kept && (*laid)->type->hooks.has(Hook::drainage)) return *kept;
    }
    return nullptr;
  };
  BoundOp bound{.type = &type, .blame = layer.blame, .bakes = bakes_};
  const LayerSetting setting(layer, recipe_, run_ == Run::dry ? nullptr : input, asker.progress,
                             {.registry = &registry_,
                              .bakes = bakes_,
                              .gauge = &gauge_,
                              .subgrade = [&] { return subgrade_of(layer, pile, asker); },
                              .key = &bound.key,
                              .dry = run_ == Run::dry,
                              .fields = &bound.fields,
                              .mask = [&] { return mask_node(masks_of(layer.mask, *layer.table, asker)); },
                              .drainage =
                                  [&](bool needed) {
                                    return run_ == Run::dry ? eroded.drainage
                                                            : eroded.on(input, recipe_.world, needed, asker.progress);
                                  },
                              .output =
                                  [&](const std::string& name) {
                                    if (name == kKeptGround) return kept_ground();
                                    return name == kBuiltGround ? built_ground() : output_field(name, asker);
                                  }});
  Instance instance = instantiate(layer, recipe_, [&] { return setting.relief(); });
  bound.op = std::move(instance.op);
  bound.key = instance.key;
  if (type.reads_input()) {
    bound.input = input;
    bound.key = mix(bound.key, input->key);
  }
  for (const Parameter& parameter : type.parameters) {
    if (parameter.type != Parameter::Type::field) continue;
    const Entry* entry = instance.arguments.find(parameter.name);
    const NodePtr& field = bound.fields.emplace_back(
        entry != nullptr ? find_field(*entry->value.as<std::string>(), entry->value.where, asker) : nullptr);
    bound.key = mix(bound.key, field ? field->key : 0);
  }
  if (layer.table->included) {
    bound.fields.push_back(included_node(layer, recipe_, registry_, asker.progress, bakes_, run_));
    bound.key = mix(bound.key, bound.fields.back()->key);
  }
  if (const auto known = prepared_.find(bound.key); known != prepared_.end() && !draws_water(type))
    return known->second;
  blaming(layer, [&] { bound.op->prepare(setting); });
  if (setting.looked_beneath() && !type.reads_input()) bound.key = mix(bound.key, input->key);
  if (setting.opened() != 0) bound.key = mix(bound.key, setting.opened());
  const auto prepared = std::make_shared<const BoundOp>(std::move(bound));
  refuse_if_bounded(prepared, recipe_.world);
  return prepared_[prepared->key] = prepared;
}

std::vector<Mask> Assembly::masks_of(const std::vector<std::string>& names, const Table& table, const Asker& asker) {
  std::vector<Mask> masks;
  for (const std::string& name : names) {
    const bool inverted = name.starts_with('!');
    masks.push_back({find_field(name.substr(inverted ? 1 : 0), table.place_of("mask"), asker), inverted});
  }
  return masks;
}

void Assembly::lay(const Layer& layer, Pile& pile, const Asker& asker) {
  const std::shared_ptr<const BoundOp> bound = bind(layer, pile, asker);
  if (draws_water(*layer.type)) {  // The terrain's is carved when all of it is known.
    check_drawn_layer(layer);
    pile.ops.push_back(bound);
    if (layer.opacity == 0) return;
    pile.eroded.drawn = bound;
    pile.first_bare = pile.roads.size();
    if (layer.in_field) pile.top = op_node(bound, 0, recipe_.world.grid);
    return;
  }
  std::vector<Mask> masks = masks_of(layer.mask, *layer.table, asker);
  const NodePtr top = op_node(bound, 0, recipe_.world.grid);
  const NodePtr footprint = footprint_of(layer, asker.progress);
  const std::vector<std::size_t>& roads = roads_.at(pile.layers.data())->layers;
  const bool is_road = std::ranges::binary_search(roads, std::size_t(&layer - pile.layers.data()));
  if (is_road) {
    pile.top = road_node(bound, layer, pile.top, top, footprint, std::move(masks));
  } else {
    if (footprint) masks.push_back({footprint});
    pile.top = blend_node(pile.top, top, layer.blend, std::move(masks), layer.opacity);
  }
  pile.ops.push_back(bound);
  if (footprint && (is_road || is_pad(layer))) {
    NodePtr& built = is_road ? pile.paved : pile.pads;
    built = built ? blend_node(built, footprint, Blend::max, {}, 1) : footprint;
  }
  const bool bare = layer.blend == Blend::replace && layer.mask.empty() && layer.opacity == 1;
  if (layer.opacity > 0) {
    auto drainage = bound->op->drainage();
    if (drainage && drainage == pile.eroded.drainage) {
      pile.eroded.ground = pile.top;  // The layer has left the rivers alone, whatever its mask.
    } else if (drainage || (layer.type->hooks.has(Hook::drainage) && layer.type->hooks.has(Hook::bake))) {
      pile.eroded = {std::move(drainage), top, pile.eroded.drawn};
    }
  }
  pile.roads.insert(pile.roads.end(), std::ranges::count(roads, std::size_t(&layer - pile.layers.data())), bound);
  if (!is_road || !bare) pile.first_bare = pile.roads.size();
}

}  // namespace esker
