#include "hydrology/lake_map.h"

namespace esker::hydrology {

LakeMap::Span LakeMap::span(double index, Cell count) const {
  const bool wrap = shape_.wrap;
  if (!wrap) index = std::clamp(index, 0.0, count - 1.0);
  const double whole = std::floor(index);
  const auto first = Cell(wrap ? floor_mod(Index(whole), count) : Index(whole));
  return {first, first + 1 < count ? first + 1 : 0, index - whole};
}

LakeMap::Nearby LakeMap::near(const Span& x, const Span& y) const {
  const Cells<Cell>& number = lakes_.number;
  const std::array corners{number[y.first * shape_.width + x.first], number[y.first * shape_.width + x.second],
                           number[y.second * shape_.width + x.first], number[y.second * shape_.width + x.second]};
  if ((corners[0] & corners[1] & corners[2] & corners[3]) == Lakes::kNone) return {};
  const std::array weights{(1 - x.along) * (1 - y.along), x.along * (1 - y.along), (1 - x.along) * y.along,
                           x.along * y.along};
  Nearby best;
  for (const Cell lake : corners) {
    if (lake == Lakes::kNone) continue;
    double share = 0;
    for (std::size_t k = 0; k < corners.size(); ++k) share += corners[k] == lake ? weights[k] : 0;
    if (share > best.share) best = {lakes_.levels[lake], share};
  }
  return best;
}

}  // namespace esker::hydrology
