#include "engine/layer.h"

#include <fmt/format.h>

#include <map>
#include <set>

#include "core/text.h"
#include "engine/buildings.h"
#include "engine/deferred.h"
#include "engine/included.h"
#include "engine/piece.h"
#include "engine/relief.h"
#include "engine/road.h"
#include "engine/terrain.h"

namespace esker {
namespace {

Hash mix_files(Hash seed, const OpType& type, const Value& paths) {
  const auto* list = paths.as<Value::List>();
  if (list == nullptr) return type.mix_file(seed, *paths.as<std::string>());
  for (const Value& path : *list) seed = mix_files(seed, type, path);
  return seed;
}

// Numbers go in by their bits: a layer may hold a million, and printing them would take most of a load.
Hash mix_value(Hash seed, const Value& value) {
  if (const auto* number = value.as<double>()) return mix_number(seed, *number);
  const auto* list = value.as<Value::List>();
  if (list == nullptr) return mix_text(seed, to_text(value));
  seed = mix_text(seed, "[");
  for (const Value& item : *list) seed = mix_value(seed, item);
  return mix(seed, list->size());
}

Hash mix_world(Hash seed, const World& world) {
  seed = mix_text(mix_grid(seed, {world.grid.extent, 2, 2, world.grid.wrap, world.grid.planet}), world.crs);
  seed = mix(mix_number(seed, world.imported_cell.value_or(0)), world.surveyed, world.endless, world.air);
  return mix_number(mix_number(seed, world.cell), world.sea_level.value_or(kFarthest));
}

// Other ops, erosion among them, keep their keys in a draft, and so share their bakes with the exact terrain.
std::optional<Index> draft_samples_of(const OpType& type, const World& world) {
  return type.hooks.has(Hook::drafts) ? world.draft_samples : std::nullopt;
}

Bearings bearings_of(const Recipe& recipe, std::function<Range()> relief) {
  const World& world = layered_world(recipe.world);
  return {recipe.folder, world.cell, std::move(relief), world.grid.planet.has_value()};
}

void refuse_wrong_world(const Table& layer, const OpType& type, const World& world) {
  if (type.runs_on(world.grid)) return;
  if (!world.grid.planet) {
    throw InputError(layer.place_of("op"), fmt::format("{} works only on a planet", type.name),
                     "put [planet] in place of [world]");
  }
  throw InputError(layer.place_of("op"), fmt::format("{} cannot run on a whole planet", type.name),
                   "put it in a flat recipe, and lay that on the planet as a [[region]]");
}

// Where an included recipe's layers stand among the others, a layer's number is not the one that its file gives it.
bool mixes_files(std::span<const Table> tables) {
  std::set<std::string_view> files;
  for (const Table& table : tables) {
    const auto& source = table.where.source;
    if (source && lowercase(source->name).ends_with(".toml")) files.insert(source->name);
  }
  return files.size() > 1;
}

std::string line_of(const Location& where) {
  return fmt::format("at {}:{}", std::filesystem::path(where.source->name).filename().string(), where.line);
}

}  // namespace

void LayerKeys::describe(Parameters<LayerKeys>& p) {
  p.text("op", &LayerKeys::op, "What the layer does").required();
  p.text("name", &LayerKeys::name, "For --set and messages; a layer with a footprint is also a field of this name");
  p.boolean("enabled", &LayerKeys::enabled, "If false, the layer is skipped");
  p.choice("blend", &LayerKeys::blend, {"add", "replace", "subtract", "multiply", "min", "max"},
           "How it meets the layers beneath; by default generators add, and the rest replace")
      .default_value = {};
  p.field("mask", &LayerKeys::mask, "Fields that say where it acts, clamped to 0..1 and multiplied; \"!name\" inverts")
      .items(0, 16);
  p.number("opacity", &LayerKeys::opacity, "How fully it acts").within(0, 1);
  p.integer("seed", &LayerKeys::seed, "Mixed with the recipe's; by default its number among layers of the same op")
      .within(0, kLargestSeed);
}

const std::vector<Parameter>& layer_parameters() {
  static const std::vector<Parameter> parameters = Parameters<LayerKeys>::table();
  return parameters;
}

const OpType& op_type_of(const Table& layer, const Registry& registry) {
  if (town_streets != nullptr && lays_streets(layer)) return town_streets();
  std::vector<std::string> names;
  const Entry* entry = layer.find("op");
  const auto* name = entry != nullptr ? entry->value.as<std::string>() : nullptr;
  for (const OpType& type : registry) {
    if (name != nullptr && type.name == lowercase(*name)) {
      if (const OpType* variant = type.variant != nullptr ? type.variant(layer) : nullptr) return *variant;
      if (type.create != nullptr) return type;
      throw InputError(entry->value.where, fmt::format("esker::core has no op \"{}\"", type.name), "link esker::esker");
    }
    names.push_back(type.name);
  }
  if (name == nullptr) throw InputError(layer.place_of("op"), "a layer needs an op", "such as op = \"noise\"");
  const bool is_profile = *name == "road" || *name == "ridge" || *name == "valley" || *name == "river";
  const std::string drawn = fmt::format(R"(to draw one, use op = "path" with profile = "{}"{})", *name,
                                        *name == "river" ? R"(; op = "rivers" finds the land's own)" : "");
  throw InputError(entry->value.where, fmt::format("there is no op \"{}\"", *name),
                   is_profile ? drawn : suggest(*name, names));
}

std::vector<Layer> read_stack(std::span<const Table> tables, const std::string& field, const Recipe& recipe,
                              const Registry& registry) {
  std::vector<Layer> stack;
  std::map<const OpType*, std::int64_t> seen;
  std::size_t typed = 0;  // Layers so far that the recipe's text has.
  const bool is_mixed = mixes_files(tables);
  for (const Table& table : tables) {
    Layer& layer = stack.emplace_back();
    layer.table = &table;
    layer.in_field = !field.empty();
    layer.type = &op_type_of(table, registry);
    const OpType& type = *layer.type;
    refuse_wrong_world(table, type, layered_world(recipe.world));
    // A layer that names a recipe may hold its variables, and is checked as that is loaded.
    if (type.name != "recipe") refuse_unknown_keys(table, type.name, type.parameters, layer_parameters());
    layer.blend = type.role == Role::generator ? Blend::add : Blend::replace;
    store_arguments(resolve_arguments(table, type.name, layer_parameters(), {}), layer_parameters(),
                    static_cast<LayerKeys*>(&layer));
    resolve_arguments(table, type.name, type.parameters, bearings_of(recipe, {}));

    const std::int64_t number = ++seen[layer.type];
    layer.mixed_seed = mix(mix_text(mix_text(recipe.seed, field), type.name), layer.seed.value_or(number));
    typed += lays_streets(table) ? 0 : 1;
    const std::string which = !layer.name.empty()              ? fmt::format("\"{}\"", layer.name)
                              : is_mixed && table.where.source ? line_of(table.where)
                                                               : std::to_string(typed);
    const std::string within = field.empty() ? "" : fmt::format(" of field \"{}\"", field);
    const std::string label = !lays_streets(table) ? fmt::format("layer {} ({}){}", which, type.name, within)
                              : layer.name.empty() ? "a town"
                                                   : "the town " + which;
    layer.blame = std::make_shared<const Blame>(Blame{label, table.where});
  }
  return stack;
}

Instance instantiate(const Layer& layer, const Recipe& recipe, std::function<Range()> relief) {
  const OpType& type = *layer.type;
  Instance instance{type.create(), resolve_arguments(*layer.table, type.name, type.parameters,
                                                     bearings_of(recipe, std::move(relief)))};
  store_arguments(instance.arguments, type.parameters, instance.op->members());
  instance.key =
      mix(mix_world(layer.mixed_seed, layered_world(recipe.world)), draft_samples_of(type, recipe.world).value_or(0));
  for (const Parameter& parameter : type.parameters) {
    const Entry* entry = instance.arguments.find(parameter.name);
    instance.key = entry != nullptr ? mix_value(instance.key, entry->value) : mix_text(instance.key, "");
    if (entry != nullptr && parameter.type == Parameter::Type::file && type.mix_file != nullptr) {
      instance.key = mix_files(instance.key, type, entry->value);
    }
  }
  if (layer.table->included) instance.key = mix(instance.key, layer.table->included->footprint_key());
  return instance;
}

LayerSetting::LayerSetting(const Layer& layer, const Recipe& recipe, NodePtr input, const Progress& progress, Nest nest)
    : layer_(layer),
      recipe_(recipe),
      input_(input ? std::move(input) : level_ground()),
      progress_(progress),
      nest_(std::move(nest)) {
  const World& world = layered_world(recipe.world);
  extent = world.grid.extent;
  wrap = world.grid.wrap;
  endless = world.endless;
  planet = world.grid.planet;
  air = world.air;
  sea_level = world.sea_level;
  crs = world.crs;
  cell = world.cell;
  imported_cell = world.imported_cell;
  surveyed = world.surveyed;
  draft_samples = draft_samples_of(*layer.type, world);
  in_field = layer.in_field;
  seed = layer.mixed_seed;
}

const Table* LayerSetting::table(std::string_view name) const {
  const std::span<const Table> tables = recipe_.tables_of(name);
  opened_ = mix(mix_text(opened_, name), tables.size());
  if (tables.empty()) return nullptr;
  for (const Entry& entry : tables[0].entries) opened_ = mix_text(mix_text(opened_, entry.key), to_text(entry.value));
  return tables.data();
}

Range LayerSetting::relief() const {
  constexpr Index kSamples = 257;
  const Grid grid{extent, kSamples, kSamples, wrap, planet};
  constexpr Range kDryRelief{-9000, 9000};  // Metres. Heights that a recipe states are likely to lie within it.
  looked_beneath_ = true;
  if (nest_.dry) relief_ = kDryRelief;
  if (!relief_) {
    ReliefGauge own;
    relief_ = (nest_.gauge != nullptr ? *nest_.gauge : own).measure(*input_, grid, progress_);
  }
  return relief_->empty() ? Range{0, 0} : *relief_;
}

Raster LayerSetting::beneath(const Grid& grid, const Window& window) const {
  return surface_beneath().read(grid, window, progress_);
}

Surface LayerSetting::surface_beneath() const {
  looked_beneath_ = true;
  return Surface(input_);
}

Subgrade LayerSetting::subgrade() const {
  looked_beneath_ = true;
  Subgrade subgrade = nest_.subgrade();
  if (subgrade.roads) opened_ = mix(opened_, subgrade.roads->key, subgrade.water ? subgrade.water->key() : 0);
  return subgrade;
}

std::optional<Surface> LayerSetting::field(std::string_view key) const {
  auto node = nest_.fields->begin();
  for (const Parameter& parameter : layer_.type->parameters) {
    if (parameter.type != Parameter::Type::field) continue;
    if (parameter.name == key && *node) return Surface(*node);
    ++node;
  }
  return {};
}

std::optional<Surface> LayerSetting::mask() const {
  if (layer_.mask.empty()) return {};
  Surface product(nest_.mask());
  opened_ = mix(opened_, product.key());
  return product;
}

std::optional<Surface> LayerSetting::output_beneath(std::string_view name) const {
  NodePtr node = in_field && layer_.type->role != Role::measure ? nullptr : nest_.output(std::string(name));
  if (!node) return {};
  opened_ = mix(opened_, node->key);
  return Surface(std::move(node));
}

Hash LayerSetting::key() const { return mix(*nest_.key, surface_beneath().key()); }

Recipe LayerSetting::open_recipe(const std::string& path) const { return recipe_.open_recipe(path); }

std::function<Terrain(const Progress&)> LayerSetting::open_terrain(Recipe recipe, const std::string& name) const {
  recipe.world.draft_samples = recipe_.world.draft_samples;
  DeferredTerrain terrain = defer_terrain(std::move(recipe), name, *nest_.registry, progress_, nest_.bakes);
  opened_ = mix(opened_, terrain.key);
  return std::move(terrain.make);
}

void LayerSetting::warn(const std::string& warning) const {
  if (nest_.dry && relief_) return;  // It may hold only for the relief of a dry run.
  if (progress_.on_warning) progress_.on_warning(warning);
}

void LayerSetting::fail(std::string_view key, const std::string& cause, const Hint& hint) const {
  throw InputError(layer_.table->place_of(key), cause,
                   {hint.text, hint.key.empty() ? std::string(key) : hint.key, hint.choices});
}

std::optional<Georeference> native_grid(const Recipe& recipe, const Registry& registry) {
  const std::vector<Layer> stack = read_stack(recipe.layers, "", recipe, registry);
  const auto first = std::ranges::find_if(stack, &Layer::enabled);
  for (auto layer = first; layer != stack.end(); ++layer) {
    // Invented land goes beneath a feathered import, which still says where the world is.
    const bool is_feathered = layer->enabled && layer->type->hooks.has(Hook::native_grid) &&
                              layer->table->find("feather") != nullptr && layer->table->find("at") == nullptr;
    if (layer != first && !is_feathered) continue;
    if (auto grid = instantiate(*layer, recipe).op->native_grid(LayerSetting(*layer, recipe, nullptr, {}))) return grid;
  }
  return {};
}

}  // namespace esker
