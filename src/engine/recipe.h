// A terrain as its user described it, with the world settled and the layers still unchecked.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <span>

#include "core/grid.h"
#include "engine/value.h"

namespace esker {

struct PlanetPiece;

struct World {
  Grid grid;
  std::string crs;  // WKT; empty if none.
  std::optional<double> sea_level;
  double cell = 1;  // Metres between samples at the recipe's own resolution, which an override leaves alone.
  std::optional<double> imported_cell;  // The same for the file that the first layer imports.
  bool resolution_stated = false;       // By the recipe or an override. If not, a consumer may pick one.
  // For a quick preview: the most samples a side on which an op does work whose size does not follow the request.
  std::optional<Index> draft_samples;
  bool surveyed = false;  // The imported file says how large it is on the ground.
  bool endless = false;   // The land has no edge: `grid` gives only the default window and the spacing.
  bool air = true;        // False on a planet that has none.
  // Set if this flat world is a piece of a planet, on which the recipe's layers then lie.
  std::shared_ptr<const PlanetPiece> piece;
};

struct PlanetPiece {
  World planet;
  Vec2 center;  // The longitude and latitude of the flat world's middle.
};

struct FieldRecipe {
  std::string name;
  Location where;
  std::vector<Table> layers;
};

// The top-level tables that are neither the world nor layers, such as "material", by name.
using NamedTables = std::map<std::string, std::vector<Table>, std::less<>>;

struct Recipe {
  std::filesystem::path folder;  // Paths start here.
  std::int64_t seed = 0;
  World world;
  std::vector<Table> layers;
  std::vector<FieldRecipe> fields;
  NamedTables tables;
  Recipe (*open_recipe)(const std::filesystem::path&) = nullptr;    // See Setting::open_recipe.
  mutable std::map<std::string, std::shared_ptr<void>> open_files;  // See Setting::open_file.

  std::span<const Table> tables_of(std::string_view name) const {
    const auto found = tables.find(name);
    return found != tables.end() ? found->second : std::span<const Table>();
  }
};

}  // namespace esker
