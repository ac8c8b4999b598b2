// Finds a layer's features by name, and keeps them by key as bakes are kept.
#include <fmt/format.h>

#include "engine/assembly.h"

namespace esker {
namespace {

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
  const auto op = std::ranges::find(assembly.registry(), name, &OpType::name);
  const bool could_add =
      op != assembly.registry().end() && op->hooks.has(Hook::features) && op->runs_on(assembly.recipe().world.grid);
  Hint hint{could_add       ? fmt::format("add a layer with op = \"{}\", as --set layer.{}.op={} does", name,
                                          layers.size() + 1, name)
            : known.empty() ? "add a layer that has some, such as a path or a shape"
                            : suggest(name, known),
            "features"};
  for (const std::string& other : known) hint.choices.push_back({{"features", other}});
  throw InputError(fmt::format("the recipe has no features \"{}\"", name), hint);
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

}  // namespace

std::vector<std::string> Terrain::feature_names() const {
  const std::vector<Layer>& layers = assembly_->layers();
  std::vector<std::string> names;
  for (const Layer& layer : layers) {
    if (gives_features(layer) && !layer.name.empty()) names.push_back(layer.name);
  }
  for (const Layer& layer : layers) {
    const std::string& op = layer.type->name;
    if (gives_features(layer) && std::ranges::count(layers, op, &Layer::name) + std::ranges::count(names, op) == 0) {
      names.push_back(op);
    }
  }
  return names;
}

std::shared_ptr<const Features> Terrain::features(const std::string& name, const std::optional<Extent>& area,
                                                  const Progress& progress) const {
  if (!area && world().endless) return features(name, world().grid.extent, progress);
  const BoundOp& bound = *assembly_->op_of(layer_named(*assembly_, name, feature_names()));
  if (!world().piece) return features_of(bound, {area, progress}, world().grid);
  const Piece piece(world());
  const auto around = features_of(bound, {piece.bounds(), progress, world().cell}, world().piece->planet.grid);
  return std::make_shared<const Features>(within(piece.show(*around), area, world().grid));
}

}  // namespace esker
