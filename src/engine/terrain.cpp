#include "engine/terrain.h"

#include "engine/assembly.h"
#include "engine/lakes.h"

namespace esker {

Terrain::Terrain(Recipe recipe, const Registry& registry, const Progress& progress, std::shared_ptr<BakeCache> bakes)
    : assembly_(std::make_shared<Assembly>(std::move(recipe), registry, progress,
                                           bakes ? std::move(bakes) : std::make_shared<BakeCache>())) {}

const Recipe& Terrain::recipe() const { return assembly_->shown(); }

const World& Terrain::world() const { return recipe().world; }

Surface Terrain::heights() const { return assembly_->show(assembly_->heights(), Piece::Between::smooth); }

Surface Terrain::field(const std::string& name, const Progress& progress) const {
  return field_under(assembly_->layers().size(), name, progress);
}

Surface Terrain::field_under(std::size_t layer, const std::string& name, const Progress& progress) const {
  const bool built_in = std::ranges::count(recipe().fields, name, &FieldRecipe::name) == 0;
  const bool jumps =
      built_in && (name == "aspect" || name == "biome" || name == "color" || name == kWaterLevel || name == kLakeLevel);
  return assembly_->show(assembly_->field(name, layer, progress),
                         jumps ? Piece::Between::nearest : Piece::Between::limited);
}

Surface Terrain::color(const Progress& progress) const {
  return assembly_->show(assembly_->color(progress), Piece::Between::nearest);
}

std::optional<Surface> Terrain::inland_water(const Progress& progress) const {
  const std::string name = "water";
  const auto drains = [](const Layer& layer) { return layer.enabled && layer.type->hooks.has(Hook::drainage); };
  const bool eroded = layered_world(world()).grid.planet && std::ranges::any_of(assembly_->layers(), drains);
  const bool taken = std::ranges::count(recipe().fields, name, &FieldRecipe::name) > 0;
  if (!gives(name) && (taken || !eroded)) return {};
  return field(name, progress);
}

const std::vector<std::size_t>& Terrain::road_layers() const { return assembly_->roads().distinct_layers; }

const std::vector<Material>& Terrain::materials() const { return assembly_->materials(); }

std::vector<LayerSummary> Terrain::layers() const {
  const Grid& grid = layered_world(world()).grid;
  std::vector<LayerSummary> summaries;
  for (const Layer& layer : assembly_->layers()) {
    const BoundOp* bound = assembly_->op_of(summaries.size());
    const Reach reach =
        bound != nullptr ? bound->op->reach(grid) : instantiate(layer, assembly_->recipe()).op->reach(grid);
    summaries.push_back({layer.name, layer.type->name, layer.enabled, reach, layer.type->outputs});
  }
  return summaries;
}

std::vector<RoadSummary> Terrain::roads(const Progress& progress) const {
  const Grid& grid = layered_world(world()).grid;
  std::vector<RoadSummary> summaries;
  for (const std::size_t layer : road_layers()) {
    const AnyOp& op = *assembly_->op_of(layer)->op;
    op.ready(grid, progress);
    summaries.push_back({op.cut_and_fill(grid), layer});
  }
  return summaries;
}

bool Terrain::gives(const std::string& output) const {
  return std::ranges::any_of(layers(), [&](const LayerSummary& layer) { return layer.gives(output); });
}

}  // namespace esker
