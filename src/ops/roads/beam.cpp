#include "ops/roads/beam.h"

namespace esker::roads {
namespace {

constexpr double kStridesInBand = 2.5;
constexpr double kUsualStates = 100e3;  // In all the bands.
constexpr double kLeastRoom = 40;
constexpr double kMostRoom = 1000;
constexpr Index kLeastPlotRoom = 4;
constexpr Index kMostPlotRoom = 1 << 20;
constexpr std::size_t kMostBands = 1 << 16;
constexpr std::size_t kFirstSpan = 16;

}  // namespace

// Bands that lie well behind the start have no room at first.
Beam::Beam(double whole, double stride)
    : width_(std::max(kStridesInBand * stride, 4 * whole / kMostBands)), front_(std::size_t(whole / width_)) {
  const auto room = Index(std::clamp(kUsualStates * width_ / std::max(whole, width_), kLeastRoom, kMostRoom));
  bands_.resize(front_ + kFirstSpan, {room});
}

std::size_t Beam::band_of(double left) {
  const auto band = std::size_t(std::clamp(left / width_, 0.0, double(kMostBands)));
  if (band >= bands_.size()) bands_.resize(band + 1);
  return band;
}

bool Beam::holds_back(std::int32_t state, double left, std::uint64_t plot) {
  Band& band = bands_[band_of(left)];
  if (band.tried < band.room || (band.plot_room > 0 && plots_[plot] < band.plot_room)) return false;
  band.held.push_back(state);
  ++held_;
  return true;
}

void Beam::count(double left, std::uint64_t plot) {
  const std::size_t band = band_of(left);
  ++bands_[band].tried;
  ++plots_[plot];
  front_ = std::min(front_, band);
}

std::vector<std::int32_t> Beam::widen() {
  span_ = front_ + kFirstSpan < stuck_ ? kFirstSpan : std::min(2 * span_, kMostBands);
  stuck_ = front_;
  std::vector<std::int32_t> freed;
  for (std::size_t i = front_; i < std::min(front_ + span_ + 1, bands_.size()); ++i) {
    Band& band = bands_[i];
    band.plot_room = std::clamp(2 * band.plot_room, kLeastPlotRoom, kMostPlotRoom);
    freed.insert(freed.end(), band.held.begin(), band.held.end());
    band.held.clear();
  }
  held_ -= freed.size();
  return freed;
}

}  // namespace esker::roads
