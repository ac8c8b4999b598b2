// Recipes for tests, written as TOML.
#pragma once

#include "engine/terrain.h"
#include "recipe/load.h"

namespace esker::test {

Terrain load(const std::string& toml, const Overrides& overrides = {});

// The heights over the whole world, both edges included.
Raster build(const std::string& toml, const Overrides& overrides = {});
Raster build_field(const std::string& toml, const std::string& field, const Overrides& overrides = {});

// The message of the InputError that building gives; empty if there is none.
std::string error_of(const std::string& toml, const Overrides& overrides = {});

bool same_bits(ConstView a, ConstView b);
// NaN if either has a void.
double largest_difference(ConstView a, ConstView b);

}  // namespace esker::test
