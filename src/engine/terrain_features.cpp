// Finds a layer's or a scatter's features, or the lakes, by name. A layer's are kept by key, as bakes are.
#include <fmt/format.h>

#include "engine/assembly.h"
#include "engine/buildings.h"
#include "engine/drawn_water.h"
#include "engine/lakes.h"
#include "engine/scatter_features.h"
#include "engine/water.h"

namespace esker {
namespace {

constexpr const char* kLakes = "lakes";
constexpr const char* kRivers = "rivers";

bool gives_features(const Layer& layer) { return layer.enabled && layer.type->hooks.has(Hook::features); }

// A layer's own name wins over an op's.
std::size_t layer_named(const Assembly& assembly, const std::string& name, const std::vector<std::string>& known) {
  const std::vector<Layer>& layers = assembly.layers();
  const auto own = name.empty() ? layers.end() : std::ranges::find(layers, name, &Layer::name);
  if (own != layers.end()) {
    if (gives_features(*own)) return own - layers.begin();
    throw InputError(own->table->where, fmt::format("{} has no features", own->blame->label),
                     own->type->hooks.has(Hook::features) ? "enable it" : "name a layer that draws lines or outlines");
  }
  for (std::size_t i = layers.size(); i-- > 0;) {
    if (gives_features(layers[i]) && layers[i].type->name == name) return i;
  }
  if (name == kLakes) {
    throw InputError(
        "the recipe has no lakes",
        {fmt::format("add a layer with op = \"rivers\", as --set layer.{}.op=rivers does", layers.size() + 1),
         "features"});
  }
  const auto op = std::ranges::find(assembly.registry(), name, &OpType::name);
  const bool could_add =
      op != assembly.registry().end() && op->hooks.has(Hook::features) && op->runs_on(assembly.recipe().world.grid);
  Hint hint{could_add       ? fmt::format("add a layer with op = \"{}\", as --set layer.{}.op={} does", name,
                                          layers.size() + 1, name)
            : known.empty() ? "add a [[scatter]], or a layer that has some, such as a path or a shape"
                            : suggest(name, known),
            "features"};
  for (const std::string& other : known) hint.choices.push_back({{"features", other}});
  throw InputError(fmt::format("the recipe has no features \"{}\"", name), hint);
}

std::optional<std::size_t> scatter_named(const Assembly& assembly, const std::string& name) {
  const std::vector<scatter::Kind>& kinds = assembly.scatter_kinds();
  const auto found = std::ranges::find(kinds, name, [](const scatter::Kind& kind) { return kind.keys.name; });
  return found != kinds.end() ? std::optional<std::size_t>(found - kinds.begin()) : std::nullopt;
}

// Whether "lakes" means the terrain's own: it has inland water, and no layer or scatter has taken the name.
bool offers_lakes(const Assembly& assembly) {
  const std::vector<Layer>& layers = assembly.layers();
  const auto holds_water = [&](const Layer& layer) {
    return layer.enabled && (std::ranges::count(layer.type->outputs, kWater) > 0 ||
                             (assembly.recipe().world.grid.planet && layer.type->hooks.has(Hook::drainage)));
  };
  const auto takes_name = [](const Layer& layer) { return layer.name == kLakes && gives_features(layer); };
  return std::ranges::any_of(layers, holds_water) && std::ranges::none_of(layers, takes_name) &&
         !scatter_named(assembly, kLakes);
}

// Whether "rivers" means the drawn ones: no layer finds any, and none has taken the name, nor has a scatter.
bool offers_drawn_rivers(const Assembly& assembly) {
  const auto answers = [](const Layer& layer) {
    return gives_features(layer) && (layer.name == kRivers || layer.type->name == kRivers);
  };
  return assembly.drawn_water() != nullptr && std::ranges::none_of(assembly.layers(), answers) &&
         !scatter_named(assembly, kRivers);
}

// On a planet, all of a pole's row is one point.
bool meets_at_pole(const Feature& feature, const Extent& area) {
  const auto shared = [&](Vec3 point) {
    return (point.y == 90 && area.origin.y + area.size.y >= 90) || (point.y == -90 && area.origin.y <= -90);
  };
  return std::ranges::any_of(feature.parts, [&](const auto& part) { return std::ranges::any_of(part, shared); });
}

Vec2 period_of(const Grid& world) {
  if (world.planet) return {360, 0};
  return world.wrap ? world.extent.size : Vec2{};
}

Features within(Features features, const std::optional<Extent>& area, const Grid& grid) {
  std::erase_if(features.items, [&](const Feature& item) {
    return area && !touches(item, features.kind, *area, period_of(grid)) &&
           !(grid.planet && meets_at_pole(item, *area));
  });
  return features;
}

// On the world that the layers lie on.
std::shared_ptr<const Features> features_of(const BoundOp& bound, const FeatureRequest& request, const Grid& grid) {
  Hash key = bound.key;
  if (request.area) key = mix_grid(key, {*request.area});
  if (request.spacing) key = mix_number(key, *request.spacing);
  const auto make = [&] { return within(bound.op->features(request), request.area, grid); };
  return bound.bakes->share(key, make, request.progress);
}

// One layer's drawn water, or with no layer all that runs.
std::shared_ptr<const Features> drawn_features(const Assembly& assembly, const Blame* layer, std::optional<Extent> area,
                                               const Progress& progress) {
  const World& world = assembly.shown().world;
  if (!area && world.endless) area = world.grid.extent;
  Features all = drawn_water_of(*assembly.drawn_water())->features(layer, progress);
  if (world.piece) {
    const Piece piece(world);
    all = piece.show(within(std::move(all), piece.bounds(), world.piece->planet.grid));
  }
  return std::make_shared<const Features>(within(std::move(all), area, world.grid));
}

}  // namespace

std::vector<std::string> Terrain::feature_names() const {
  const std::vector<Layer>& layers = assembly_->layers();
  std::vector<std::string> names;
  for (const Layer& layer : layers) {
    if (gives_features(layer) && !layer.name.empty()) names.push_back(layer.name);
  }
  for (const scatter::Kind& kind : assembly_->scatter_kinds()) names.push_back(kind.keys.name);
  for (const Layer& layer : layers) {
    const std::string& op = layer.type->name;
    if (gives_features(layer) && std::ranges::count(layers, op, &Layer::name) + std::ranges::count(names, op) == 0) {
      names.push_back(op);
    }
  }
  if (offers_drawn_rivers(*assembly_)) names.emplace_back(kRivers);
  if (offers_lakes(*assembly_)) names.emplace_back(kLakes);
  return names;
}

std::shared_ptr<const Features> Terrain::features(const std::string& name, const std::optional<Extent>& area,
                                                  const Progress& progress) const {
  if (name == kLakes && offers_lakes(*assembly_)) {
    const std::optional<Extent> asked = !area && world().endless ? world().grid.extent : area;
    return std::make_shared<const Features>(within(lakes_near(*this, asked, progress), asked, world().grid));
  }
  if (name == kRivers && offers_drawn_rivers(*assembly_)) return drawn_features(*assembly_, nullptr, area, progress);
  const std::optional<std::size_t> kind = scatter_named(*assembly_, name);
  if (!kind) return layer_features(layer_named(*assembly_, name, feature_names()), area, progress);
  return std::make_shared<const Features>(
      scatter::features_of(scatters(progress), *kind, area.value_or(world().grid.extent), progress));
}

void Terrain::stream_features(const std::string& name, const std::optional<Extent>& area,
                              const std::function<void(const Features&)>& sink, const Progress& progress) const {
  const std::optional<std::size_t> kind = scatter_named(*assembly_, name);
  if (!kind) return sink(*features(name, area, progress));
  const auto pass_on = [&](const scatter::Batch& batch) { sink(scatter::as_features(batch[*kind])); };
  scatters(progress).stream({area.value_or(world().grid.extent), {*kind}}, pass_on, progress);
}

std::shared_ptr<const Features> Terrain::layer_features(std::size_t layer, const std::optional<Extent>& area,
                                                        const Progress& progress) const {
  if (!area && world().endless) return layer_features(layer, world().grid.extent, progress);
  const BoundOp& bound = *assembly_->op_of(layer);
  if (draws_water(*bound.type) && assembly_->drawn_water() != nullptr) {
    return drawn_features(*assembly_, assembly_->layers()[layer].blame.get(), area, progress);
  }
  if (!world().piece) return features_of(bound, {area, progress}, world().grid);
  const Piece piece(world());
  const auto around = features_of(bound, {piece.bounds(), progress, world().cell}, world().piece->planet.grid);
  return std::make_shared<const Features>(within(piece.show(*around), area, world().grid));
}

const scatter::Scatters& Terrain::scatters(const Progress& progress) const {
  const auto make = [&] {
    const std::vector<scatter::Kind>& kinds = assembly_->scatter_kinds();
    const auto avoided = [&](const char* what) {
      return std::ranges::any_of(kinds, [&](const scatter::Kind& kind) { return kind.keys.avoids(what); });
    };
    scatter::Land land{.world = world(), .seed = recipe().seed, .heights = heights()};
    if (avoided("water")) land.water = inland_water(progress);
    // A road has edges on an endless world too, so the default window must not cut it.
    const Extent everywhere{{-kFarthest, -kFarthest}, {2 * kFarthest, 2 * kFarthest}};
    for (const std::size_t layer : avoided("roads") ? road_layers() : std::vector<std::size_t>()) {
      land.roads.push_back(layer_features(layer, world().endless ? std::optional(everywhere) : std::nullopt, progress));
    }
    if (avoided("buildings") && !recipe().tables_of("city").empty())
      land.buildings = building_footprints(*this, progress);
    return scatter::Scatters(kinds, land);
  };
  return assembly_->scatters(make, progress);
}

}  // namespace esker
