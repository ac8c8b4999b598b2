#include "ops/path/keys.h"

#include "core/maths.h"

namespace esker::paths {

std::vector<shapes::Figure> PathKeys::figures(const Setting& setting) const {
  std::vector<shapes::Figure> all = shapes::lines_of(points, path, setting);
  for (std::size_t i = 0; i < std::min(widths.size(), all.size()); ++i) all[i].width = widths[i];
  for (shapes::Figure& line : all) {
    // Maps write a width of 0 where it is not known.
    if (width || line.width == 0.0) line.width = width;
    if (shoulder) line.shoulder = shoulder;
    if (height) line.height = height;
  }
  return all;
}

std::optional<double> PathKeys::bank_slope() const {
  constexpr double kUsual = 37;  // Degrees: 3 up to 4 across.
  if (!bank && !route) return {};
  return maths::tan_degrees(bank.value_or(kUsual));
}

}  // namespace esker::paths
