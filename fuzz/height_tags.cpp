// The input is the value of a building's attribute.
#include "city/height_tags.h"

#include <fmt/format.h>

#include "target.h"

namespace esker::fuzz {

void height_tags(const std::string& input) {
  using namespace city;
  const std::optional<double> height = parse_height(input);
  const std::optional<double> levels = parse_levels(input);
  require(parse_height(" " + input + " ; " + input) == height, "spaces and repeats change no height");
  if (height) {
    require(*height >= kLowestBuilding && *height <= kTallestBuilding, "a height is within its limits");
    require(parse_height(fmt::format("{} m", *height)) == height, "a height reads back");
    require(parse_height(input + ";30") == std::max(*height, 30.0), "a list gives its largest");
  }
  if (levels) {
    require(*levels > 0 && *levels <= kMostLevels, "levels are within their limits");
    require(height == levels, "a bare number is the same as a height and as levels");
  }
  if (!height) throw InputError("this is no height");
}

}  // namespace esker::fuzz
