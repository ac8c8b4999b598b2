#include "server/studio/overlays.h"

#include <fmt/format.h>

#include <set>

#include "core/text.h"
#include "engine/layer.h"
#include "engine/material.h"
#include "ops/registry.h"

namespace esker::server::studio {
namespace {

using Names = std::set<std::string>;

const FieldRecipe* own_field(const Recipe& recipe, const std::string& name) {
  const auto found = std::ranges::find(recipe.fields, name, &FieldRecipe::name);
  return found == recipe.fields.end() ? nullptr : &*found;
}

std::vector<Layer> enabled_steps(const Recipe& recipe, const FieldRecipe& field) {
  std::vector<Layer> steps = read_stack(field.layers, field.name, recipe, ops::registry());
  std::erase_if(steps, [](const Layer& step) { return !step.enabled; });
  return steps;
}

class FieldSearch {
 public:
  FieldSearch(const Recipe& recipe, const std::vector<Layer>& layers) : recipe_(recipe), layers_(layers) {}

  // Those that `layer` reads, itself or through other fields, whose values depend on the ground beneath it.
  Names measured_by(const Layer& layer) {
    Names names;
    for (const std::string& mask : layer.mask) names.merge(measured_in(mask.substr(mask.starts_with('!') ? 1 : 0)));
    for (const Parameter& parameter : layer.type->parameters) {
      const Entry* entry = parameter.type == Parameter::Type::field ? layer.table->find(parameter.name) : nullptr;
      const std::string* name = entry == nullptr ? nullptr : entry->value.as<std::string>();
      if (name != nullptr) names.merge(measured_in(*name));
    }
    return names;
  }

 private:
  // The terrain has been assembled, so no field uses itself.
  Names measured_in(const std::string& name) {
    if (const auto known = known_.find(name); known != known_.end()) return known->second;
    const FieldRecipe* field = own_field(recipe_, name);
    Names names;
    bool measures = field == nullptr && std::ranges::count(layers_, name, &Layer::name) == 0;  // Or it is a footprint.
    for (const Layer& step : field == nullptr ? std::vector<Layer>() : enabled_steps(recipe_, *field)) {
      names.merge(measured_by(step));
      measures = measures || step.type->role == Role::measure;
    }
    if (measures || !names.empty()) names.insert(name);
    return known_[name] = names;
  }

  const Recipe& recipe_;
  const std::vector<Layer>& layers_;
  std::map<std::string, Names> known_;
};

// A measure's bounds are in its own unit.
std::string unit_of_measure(const OpType& type) {
  const auto bounds = std::ranges::find(type.parameters, "between", &Parameter::name);
  return type.role == Role::measure && bounds != type.parameters.end() ? bounds->unit : "";
}

std::string unit_of_field(const Recipe& recipe, const std::vector<Layer>& layers, const std::string& name) {
  if (const FieldRecipe* field = own_field(recipe, name)) {
    const std::vector<Layer> steps = enabled_steps(recipe, *field);
    const bool is_plain =
        !steps.empty() && steps.back().blend == Blend::replace && steps.back().table->find("between") == nullptr;
    return is_plain ? unit_of_measure(*steps.back().type) : "";
  }
  static const Names outputs_in_metres{"displacement_x", "displacement_y", "sediment", "water", "wear"};
  if (outputs_in_metres.contains(name)) return "m";
  const auto type = std::ranges::find(ops::registry(), name, &OpType::name);
  const bool is_footprint = std::ranges::count(layers, name, &Layer::name) > 0;
  return is_footprint || type == ops::registry().end() ? "" : unit_of_measure(*type);
}

// A layer that acts everywhere is none, and nor is a measure that needs edges on an endless world.
bool is_field(const Terrain& terrain, const std::string& name) {
  try {
    terrain.field(name);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

std::string label_of(const LiveTerrain& live, const std::vector<Layer>& layers, std::size_t index) {
  const Layer& layer = layers[index];
  if (!layer.name.empty()) return layer.name;
  const bool is_alone = std::ranges::count(layers, layer.type, &Layer::type) == 1;
  if (is_alone) return layer.type->name;
  if (const auto number = live.number_of(*layer.table)) return fmt::format("{} (layer {})", layer.type->name, *number);
  // A part may be laid more than once.
  const Location& where = layer.table->where;
  const auto is_twin = [&](const Layer& other) {
    return other.table->where.source == where.source && other.table->where.line == where.line;
  };
  const auto earlier = std::ranges::count_if(std::span(layers).first(index), is_twin);
  return fmt::format("{} ({}:{}{})", layer.type->name, std::filesystem::path(where.source->name).filename().string(),
                     where.line, earlier > 0 ? fmt::format(", use {}", earlier + 1) : "");
}

}  // namespace

std::vector<std::string> field_names(const LiveTerrain& live) {
  Names names;
  for (const FieldRecipe& field : live.recipe().fields) names.insert(field.name);
  const World& world = live.recipe().world;
  for (const OpType& type : ops::registry()) {
    if (!is_own_field(type, world) || (world.endless && !is_field(live.draft(), type.name))) continue;
    names.insert(type.name);
    if (type.name != "cover") continue;
    for (const std::string& output : type.outputs) names.insert("cover." + output);
  }
  for (const Material& material : live.draft().materials()) names.insert("material." + material.name);
  for (const LayerSummary& layer : live.draft().layers()) {
    if (!layer.enabled) continue;
    names.insert(layer.outputs.begin(), layer.outputs.end());
    if (layer.name.empty() || names.contains(layer.name)) continue;
    if (is_field(live.draft(), layer.name)) names.insert(layer.name);
  }
  return {names.begin(), names.end()};
}

std::vector<Overlay> overlays_of(const LiveTerrain& live) {
  const Recipe& recipe = live.recipe();
  const std::vector<Layer> layers = read_stack(recipe.layers, "", recipe, ops::registry());
  FieldSearch search(recipe, layers);
  std::vector<Names> measured;
  measured.reserve(layers.size());
  for (const Layer& layer : layers) measured.push_back(layer.enabled ? search.measured_by(layer) : Names());

  std::vector<Overlay> overlays;
  for (const std::string& field : field_names(live)) {
    const std::string unit = unit_of_field(recipe, layers, field);
    for (std::size_t i = 0; i < layers.size(); ++i) {
      if (!measured[i].contains(field)) continue;
      overlays.push_back({fmt::format("{}.{}", i, field), field, i, label_of(live, layers, i), unit});
    }
    overlays.push_back({field, field, std::nullopt, "", unit});
  }
  if (is_color_field("color", recipe)) overlays.push_back({.name = "color", .field = "color", .colors = true});
  return overlays;
}

// No layer's name is a number, so these names are not those of a layer's outputs.
Surface overlay_surface(const Terrain& terrain, const std::string& name, const Progress& progress) {
  const std::size_t dot = name.find('.');
  const auto layer = dot == std::string::npos ? std::nullopt : to_number<std::size_t>(name.substr(0, dot));
  return layer ? terrain.field_under(*layer, name.substr(dot + 1), progress) : terrain.field(name, progress);
}

}  // namespace esker::server::studio
