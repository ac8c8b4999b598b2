#include "city/town_survey.h"

#include "city/town_map.h"
#include "core/maths.h"
#include "engine/sampler.h"

namespace esker::city {
namespace {

constexpr double kFinest = 5;       // Metres between samples, as when buildings are sited.
constexpr double kMostCells = 400;  // In the radius.
constexpr double kLookPast = 60;    // Metres beyond the radius.
constexpr double kAboveSea = 0.6;   // Metres.

bool has_ground(Vec2 place, const Setting& setting) {
  const Vec2 from = place - setting.extent.origin;
  return setting.planet || setting.endless ||
         (from.x >= 0 && from.y >= 0 && from.x <= setting.extent.size.x && from.y <= setting.extent.size.y);
}

}  // namespace

TownSurvey::TownSurvey(const Town& town, const Setting& setting)
    : spacing_(std::max(kFinest, town.radius / kMostCells)),
      half_(Index((town.radius + kLookPast) / spacing_) + 1),
      side_(2 * half_ + 1),
      heights_(std::size_t(side_ * side_), kVoid),
      going_(heights_.size(), Going::barred) {
  const TownMap map(town.at, setting.planet);
  std::vector<Index> samples;
  std::vector<Vec2> points;
  for (Index i = 0; i < side_ * side_; ++i) {
    const Index row = i / side_;
    const Vec2 place = Vec2{double(i % side_ - half_), double(row - half_)} * spacing_;
    if (length(place) > town.radius + kLookPast) continue;
    const Vec2 ground = map.ground_at(place);
    if (!has_ground(ground, setting)) continue;
    samples.push_back(i);
    points.push_back(ground);
  }
  if (points.empty()) return;

  const Subgrade subgrade = setting.subgrade();
  const Grid lattice = lattice_of({setting.extent, 2, 2, setting.wrap, setting.planet}, spacing_);
  const auto read = [&](const Surface& surface) {
    std::vector<float> values(points.size());
    Sampler(surface, lattice, setting.progress())
        .visit(
            std::ssize(points), [&](Index i) { return points[i]; },
            [&](Index i, const Spot& spot, ConstView around) { values[i] = float(blend(around, spot.facet())); },
            setting.progress());
    return values;
  };
  const std::vector<float> heights = read(subgrade.ground);
  const std::vector<float> depths = subgrade.water ? read(*subgrade.water) : std::vector<float>(points.size());
  const double shore = setting.sea_level.value_or(-HUGE_VAL) + kAboveSea;
  for (std::size_t k = 0; k < samples.size(); ++k) {
    heights_[samples[k]] = heights[k];
    going_[samples[k]] = !(heights[k] >= shore) ? Going::barred : depths[k] > 0 ? Going::wet : Going::dry;
  }
  widen_obstacles();
  smooth();
}

// By two cells, so that a street whose centre is dry is so from kerb to kerb.
void TownSurvey::widen_obstacles() {
  for (const Index stride : {Index(1), side_, Index(1), side_}) {
    const std::vector<Going> before = going_;
    for (Index i = stride; i + stride < std::ssize(before); ++i) {
      going_[i] = std::max({before[i - stride], before[i], before[i + stride]});
    }
  }
}

void TownSurvey::smooth() {
  for (const Index stride : {Index(1), side_, Index(1), side_}) {
    const std::vector<float> before = heights_;
    for (Index i = stride; i + stride < std::ssize(before); ++i) {
      const float mean = (before[i - stride] + before[i + stride]) / 4 + before[i] / 2;
      if (!std::isnan(mean)) heights_[i] = mean;
    }
  }
}

double TownSurvey::height(Vec2 place) const {
  const Vec2 at = place * (1 / spacing_) + Vec2{double(half_), double(half_)};
  if (!(std::min(at.x, at.y) >= 0 && std::max(at.x, at.y) < double(side_ - 1))) return kVoid;
  const Vec2 corner{std::floor(at.x), std::floor(at.y)};
  const float* sample = &heights_[Index(corner.y) * side_ + Index(corner.x)];
  const auto along = [&](const float* row) { return maths::lerp<double>(row[0], row[1], at.x - corner.x); };
  return maths::lerp(along(sample), along(sample + side_), at.y - corner.y);
}

Vec2 TownSurvey::gradient(Vec2 place) const {
  const auto across = [&](Vec2 step) { return (height(place + step) - height(place - step)) / (2 * spacing_); };
  return {across({spacing_, 0}), across({0, spacing_})};
}

TownSurvey::Going TownSurvey::going(Vec2 place) const {
  const Index column = std::llround(place.x / spacing_) + half_;
  const Index row = std::llround(place.y / spacing_) + half_;
  return std::min(column, row) < 0 || std::max(column, row) >= side_ ? Going::barred : going_[row * side_ + column];
}

}  // namespace esker::city
