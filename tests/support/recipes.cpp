#include "support/recipes.h"

#include <cstring>

#include "ops/registry.h"

namespace esker::test {

Terrain load(const std::string& toml, const Overrides& overrides) {
  return {parse_recipe(toml, "test.toml", {}, overrides), ops::registry()};
}

Raster build(const std::string& toml, const Overrides& overrides) {
  const Terrain terrain = load(toml, overrides);
  return terrain.heights().read(terrain.world().grid, terrain.world().grid.whole());
}

Raster build_field(const std::string& toml, const std::string& field, const Overrides& overrides) {
  const Terrain terrain = load(toml, overrides);
  return terrain.field(field).read(terrain.world().grid, terrain.world().grid.whole());
}

std::string error_of(const std::string& toml, const Overrides& overrides) {
  try {
    build(toml, overrides);
  } catch (const InputError& error) {
    return error.what();
  }
  return "";
}

bool same_bits(ConstView a, ConstView b) {
  if (a.width() != b.width() || a.height() != b.height()) return false;
  for (Index r = 0; r < a.height(); ++r) {
    if (std::memcmp(static_cast<const void*>(a.row(r)), b.row(r), a.width() * sizeof(float)) != 0) return false;
  }
  return true;
}

double largest_difference(ConstView a, ConstView b) {
  double largest = 0;
  for (Index r = 0; r < a.height(); ++r) {
    for (Index c = 0; c < a.width(); ++c) {
      const double difference = std::abs(double(a(c, r)) - b(c, r));
      if (std::isnan(difference)) return difference;
      largest = std::max(largest, difference);
    }
  }
  return largest;
}

}  // namespace esker::test
