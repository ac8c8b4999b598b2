#include "recipe/includes.h"

#include <fmt/format.h>

#include "core/maths.h"
#include "engine/layer.h"
#include "engine/piece.h"
#include "engine/typed_path.h"
#include "ops/registry.h"
#include "recipe/document.h"
#include "recipe/settle.h"
#include "recipe/splicing.h"
#include "recipe/variables.h"
#include "recipe/world.h"

namespace esker {
namespace {

namespace fs = std::filesystem;

bool is_include(const Table& layer) { return op_type_of(layer, ops::registry()).name == "recipe"; }

// A default seed is a layer's number among those of its op, which the layers that are spliced in must not change.
void pin_seeds(std::vector<Table>& stack) {
  std::map<const OpType*, int> seen;
  for (Table& layer : stack) {
    const int number = ++seen[&op_type_of(layer, ops::registry())];
    if (layer.find("seed") == nullptr) layer.set({"seed", layer.where, {double(number), layer.where}});
  }
}

bool states_its_size(const Document& document) {
  return document.world.find("size") != nullptr || document.world.find("center") != nullptr;
}

// The point of a recipe that `at` places.
Vec2 middle_of(const Document& document) {
  return states_its_size(document) ? settle_world(document.world, {}, {}).grid.extent.center() : Vec2{};
}

void check_world(const Table& layer, const IncludedPart& part, bool on_planet) {
  const std::string hint = fmt::format("lay it with [[region]], path = \"{}\"", part.name);
  if (on_planet && part.keys.at)
    throw InputError(layer.place_of("at"), R"("at" and "rotation" cannot move a recipe on a planet)", hint);
  if (on_planet && !part.document.planet && states_its_size(part.document)) {
    throw InputError(layer.place_of("path"), fmt::format("{} is a flat world, and this is a planet", part.name), hint);
  }
  if (!on_planet && part.document.planet) {
    throw InputError(layer.place_of("path"), fmt::format("{} is a planet, and this world is flat", part.name),
                     "remove its [planet], or add one here");
  }
}

// The first placement in the terrain adds nothing of its own, so it is the recipe as built alone.
std::int64_t seed_of(std::int64_t host, std::int64_t own, std::int64_t layer, const std::string& field) {
  const Hash placement = layer == 1 && field.empty() ? 0 : mix(mix_text(0, field), layer);
  return std::int64_t((Hash(host) + Hash(own) + placement) & Hash(kLargestSeed));
}

// The host's world, which a placed recipe sees about its own (0, 0).
World borrowed_world(const World& host, const IncludedPart& part) {
  World world = host;
  if (part.keys.at) {
    world.grid.extent.origin = world.grid.extent.size * -0.5;
    world.crs.clear();
  }
  if (part.document.world.find("sea_level") != nullptr) {
    world.sea_level = settle_world(part.document.world, {}, {}).sea_level;
  }
  return world;
}

bool covers(const World& own, const World& host) {
  const Extent& outer = own.grid.extent;
  const Extent& inner = host.grid.extent;
  if (host.grid.wrap) return own.grid.wrap && outer == inner;
  const Vec2 margin = outer.origin + outer.size - inner.origin - inner.size;
  return !host.endless && outer.origin.x <= inner.origin.x && outer.origin.y <= inner.origin.y && margin.x >= 0 &&
         margin.y >= 0;
}

Included placed(const Table& layer, const IncludedPart& part, Recipe recipe, bool has_own_world, const World& host) {
  const IncludeKeys& keys = part.keys;
  const Extent extent = recipe.world.grid.extent;
  const bool could_end = has_own_world && !recipe.world.endless;
  if (keys.feather && !could_end) {
    throw InputError(layer.place_of("feather"), fmt::format("{} has no edge to feather", part.name),
                     "give that recipe a [world] with a size, or give this layer a mask");
  }
  if (host.grid.wrap && !could_end && (keys.at || has_own_world)) {
    throw InputError(layer.place_of("at"), fmt::format("{} has no edges, so it cannot wrap here", part.name),
                     "give that recipe a [world] with a size");
  }
  const bool has_edges = could_end && (keys.at || keys.feather || !covers(recipe.world, host));
  return {std::move(recipe),
          part.name,
          {extent.center(), keys.at.value_or(extent.center()), maths::direction_degrees(keys.rotation)},
          has_edges,
          keys.feather.value_or(extent.shorter_side() / 5),
          keys.at.has_value()};
}

}  // namespace

// Holds a recipe in the chain for as long as it lives.
class Includes::Visit {
 public:
  Visit(Includes& includes, const Table& layer, const IncludedPart& part) : chain_(includes.chain_) {
    const fs::path file = fs::canonical(part.file);
    if (const auto first = std::ranges::find(chain_, file); first != chain_.end()) {
      std::string loop;
      for (const fs::path& step : std::span(first, chain_.end())) loop += step.filename().string() + " -> ";
      throw InputError(layer.place_of("path"),
                       fmt::format("{0} includes itself: {1}{0}", file.filename().string(), loop),
                       "move the layers that they share to a recipe of their own");
    }
    if (chain_.size() == kDeepestIncludes) {
      throw InputError(layer.place_of("path"),
                       fmt::format("recipes include one another more than {} deep", kDeepestIncludes), "merge some");
    }
    chain_.push_back(file);
  }
  ~Visit() { chain_.pop_back(); }
  Visit(const Visit&) = delete;
  Visit& operator=(const Visit&) = delete;

 private:
  std::vector<fs::path>& chain_;
};

IncludedPart Includes::open(const Table& layer, const fs::path& folder, bool on_planet) {
  const std::vector<Parameter> parameters = Parameters<IncludeKeys>::table();
  Table own = layer;
  std::erase_if(own.entries, is_variable);
  refuse_unknown_keys(own, "recipe", parameters, layer_parameters());
  IncludedPart part;
  store_arguments(resolve_arguments(own, "recipe", parameters, {folder, std::nan(""), {}, on_planet}), parameters,
                  &part.keys);
  part.file = fs::absolute(part.keys.path);
  part.name = fs::path(part.keys.path).filename().string();
  if (!is_recipe(part.file)) {
    throw InputError(layer.place_of("path"), fmt::format("{} is not a recipe", part.name),
                     "name a .toml file, or lay a heightmap with op = \"import\"");
  }
  if (!documents_.contains(part.file)) {
    try {
      documents_[part.file] = load_document(part.keys.path);
    } catch (const InputError& error) {
      if (error.where().source) throw;
      throw InputError(layer.place_of("path"), error.cause(), error.hint());
    }
  }
  part.document = documents_[part.file];
  check_layer_count(part.document);
  for (const Entry& entry : layer.entries) {
    if (is_variable(entry)) set_variable(part.document, entry, part.name);
  }
  substitute_variables(part.document);
  check_world(layer, part, on_planet);
  for (const Table& city : part.document.tables["city"]) {
    const Entry* enabled = city.find("enabled");
    if (enabled != nullptr && to_text(enabled->value) == "false") continue;
    throw InputError(city.where, fmt::format("{} is included as a part, which cannot bring a city", part.name),
                     "move the [[city]] to the recipe that includes it, or disable it with a variable");
  }
  return part;
}

void Includes::count(const Table& layer, const Document& document) {
  layers_ += layer_count(document);
  if (layers_ <= kMostIncludedLayers) return;
  throw InputError(
      layer.where,
      fmt::format("the recipes that are included have more than the limit of {} layers in all", kMostIncludedLayers),
      "build a part to a file, and import that");
}

// A filter needs ground, and so does a source that draws on it, such as a road or a pad.
bool Includes::starts_from_ground(const Table& layer, const IncludedPart& part, bool on_planet) {
  if (layer.find("start") != nullptr) return part.keys.start == IncludeKeys::Start::ground;
  const auto first =
      std::ranges::find_if(part.document.layers, [](const Table& each) { return shared_keys(each).enabled; });
  if (first == part.document.layers.end()) return false;
  if (is_include(*first)) {
    const Visit visit(*this, layer, part);
    return starts_from_ground(*first, open(*first, part.file.parent_path(), on_planet), on_planet);
  }
  const OpType& type = op_type_of(*first, ops::registry());
  return type.reads_input() || (type.role == Role::source && type.hooks.has(Hook::features));
}

void Includes::splice_stack(std::vector<Table>& stack, std::vector<FieldRecipe>& fields, const fs::path& folder,
                            bool on_planet, const std::string& within) {
  if (std::ranges::none_of(stack, is_include)) return;
  pin_seeds(stack);
  std::vector<Table> spliced;
  std::size_t number = 0;
  for (Table& layer : stack) {
    number += is_include(layer) ? 1 : 0;
    if (!is_include(layer) || !shared_keys(layer).enabled) {
      spliced.push_back(std::move(layer));
      continue;
    }
    IncludedPart part = open(layer, folder, on_planet);
    if (!starts_from_ground(layer, part, on_planet)) {
      spliced.push_back(std::move(layer));
      continue;
    }
    count(layer, part.document);
    const Visit visit(*this, layer, part);
    const fs::path own_folder = part.file.parent_path();
    splice(part.document, own_folder, on_planet);
    std::optional<Frame> frame;
    if (part.keys.at) {
      frame = {middle_of(part.document), *part.keys.at, maths::direction_degrees(part.keys.rotation)};
      // Its own placements move with it, so each needs a place.
      for (std::vector<Table>* own : stacks_of(part.document)) {
        for (Table& inner : *own) {
          if (!is_include(inner) || !shared_keys(inner).enabled || inner.find("at") != nullptr) continue;
          inner.set(
              {"at", inner.where, place_value(middle_of(open(inner, own_folder, on_planet).document), inner.where)});
        }
      }
    }
    adapt(part.document,
          {layer, part.name, own_folder, frame, part.keys.rotation, fmt::format("{}recipe{}", within, number)});
    std::ranges::move(part.document.layers, std::back_inserter(spliced));
    std::ranges::move(part.document.fields, std::back_inserter(fields));
  }
  stack = std::move(spliced);
}

void Includes::splice(Document& document, const fs::path& folder, bool on_planet) {
  std::vector<FieldRecipe> added;
  splice_stack(document.layers, added, folder, on_planet, "");
  for (FieldRecipe& field : document.fields) splice_stack(field.layers, added, folder, on_planet, field.name + "/");
  std::ranges::move(added, std::back_inserter(document.fields));
}

void Includes::attach_stack(std::vector<Table>& stack, const std::string& field, const Recipe& host) {
  const World& world = layered_world(host.world);
  const bool on_planet = world.grid.planet.has_value();
  for (Table& layer : stack) {
    if (!is_include(layer)) continue;
    const LayerKeys shared = shared_keys(layer);
    if (!shared.enabled) continue;
    IncludedPart part = open(layer, host.folder, on_planet);
    count(layer, part.document);
    const Visit visit(*this, layer, part);
    Document& document = part.document;
    splice(document, part.file.parent_path(), on_planet);
    Recipe recipe = recipe_of(document, part.file.parent_path());
    recipe.seed = seed_of(host.seed, recipe.seed, shared.seed.value_or(1), field);
    // Only its layers come, and the climate that they may read.
    std::erase_if(recipe.tables, [](const auto& named) { return named.first != "climate"; });
    if (const auto climate = host.tables.find("climate"); climate != host.tables.end()) recipe.tables.insert(*climate);
    const bool has_size = !on_planet && states_its_size(document);
    const auto native = has_size || part.keys.at ? native_grid(recipe, ops::registry()) : std::nullopt;
    const bool has_own_world = has_size || native;
    recipe.world = has_own_world ? settle_world(document.world, native, {}) : borrowed_world(world, part);
    attach(recipe);
    layer.included = std::make_shared<const Included>(placed(layer, part, std::move(recipe), has_own_world, world));
  }
}

void Includes::attach(Recipe& recipe) {
  attach_stack(recipe.layers, "", recipe);
  for (FieldRecipe& field : recipe.fields) attach_stack(field.layers, field.name, recipe);
}

}  // namespace esker
