// From a TOML recipe, or a heightmap that stands for one, to the engine's Recipe.
#pragma once

#include "engine/recipe.h"

namespace esker {

struct Resolution {
  Index columns = 0;
  Index rows = 0;  // If 0, `columns` is the number of samples along the longer side.
};

struct Overrides {
  std::vector<std::string> settings;  // Each KEY=VALUE, such as "layer.2.octaves=5".
  std::optional<std::int64_t> seed;
  std::optional<Resolution> resolution;
};

// `name` heads error messages; paths in the text start from `folder`.
Recipe parse_recipe(std::string text, std::string name, const std::filesystem::path& folder,
                    const Overrides& overrides = {});

// Whether `path` is taken as a recipe. Anything else is taken as a heightmap.
bool is_recipe(const std::filesystem::path& path);

Recipe load_recipe(const std::filesystem::path& path, const Overrides& overrides = {});

}  // namespace esker
