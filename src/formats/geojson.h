// Lines with heights and properties, as GeoJSON.
#pragma once

#include <array>
#include <span>
#include <string>
#include <variant>
#include <vector>

namespace esker {

struct LineFeature {
  std::vector<std::array<double, 3>> points;  // East, north and up, in metres; written to the millimetre.
  std::vector<std::pair<std::string, std::variant<int, double>>> properties;
};

// `crs` is WKT, or empty if there is none.
std::string geojson_text(std::span<const LineFeature> lines, const std::string& crs);

}  // namespace esker
