#include "ops/roads/beam.h"

namespace esker::roads {
namespace {

constexpr double kStridesInBand = 2.5;
constexpr double kUsualStates = 100e3;  // In all the bands.
constexpr double kLeastRoom = 40;
constexpr double kMostRoom = 1000;
constexpr std::size_t kMostBands = 1 << 16;
constexpr std::size_t kFirstSpan = 16;

}  // namespace

Beam::Beam(double whole, double stride)
    : width_(std::max(kStridesInBand * stride, 4 * whole / kMostBands)),
      room_(Index(std::clamp(kUsualStates * width_ / std::max(whole, width_), kLeastRoom, kMostRoom))) {}

std::size_t Beam::band_of(double left) {
  const auto band = std::size_t(std::clamp(left / width_, 0.0, double(kMostBands)));
  if (band >= bands_.size()) bands_.resize(band + 1, {room_});
  return band;
}

bool Beam::holds_back(std::int32_t state, double left) {
  Band& band = bands_[band_of(left)];
  if (band.tried < band.room) return false;
  band.held.push_back(state);
  ++held_;
  return true;
}

void Beam::count(double left) {
  const std::size_t band = band_of(left);
  ++bands_[band].tried;
  front_ = std::min(front_, band);
}

std::vector<std::int32_t> Beam::widen() {
  span_ = front_ + kFirstSpan < stuck_ ? kFirstSpan : std::min(4 * span_, kMostBands);
  stuck_ = front_;
  std::vector<std::int32_t> freed;
  for (std::size_t i = front_; i < std::min(front_ + span_ + 1, bands_.size()); ++i) {
    Band& band = bands_[i];
    if (band.held.empty()) continue;
    band.room *= 2;
    freed.insert(freed.end(), band.held.begin(), band.held.end());
    band.held.clear();
  }
  held_ -= freed.size();
  return freed;
}

}  // namespace esker::roads
