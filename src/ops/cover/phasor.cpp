#include "ops/cover/phasor.h"

namespace esker::ops::cover {

Districts::Districts(const Setting& setting, const Wind& wind, double spacing)
    : wind_(wind),
      planet_(setting.planet.has_value()),
      veer_(setting, "veer", {.wavelength = 17 * spacing}),
      size_(setting, "size", {.wavelength = 12 * spacing}) {}

std::vector<Districts::Manner> Districts::at(std::span<const Sites::Site> sites) const {
  const std::size_t count = sites.size();
  std::vector<Vec3> points(count);
  std::vector<double> x(count);
  std::vector<double> y(count);
  for (std::size_t i = 0; i < count; ++i) {
    points[i] = sites[i].position;
    x[i] = points[i].x;
    y[i] = points[i].y;
  }
  const auto sample = [&](const Grain& grain) {
    std::vector<float> values(count);
    planet_ ? grain.fractal().sample(points, 0, values) : grain.fractal().sample(x, y, {}, values);
    return values;
  };
  const std::vector<float> veer = sample(veer_);
  const std::vector<float> size = sample(size_);
  std::vector<Manner> manners(count);
  for (std::size_t i = 0; i < count; ++i) {
    manners[i] = {turned_by(wind_.at(points[i]), rough_direction(0.035 * veer[i])),
                  1 + std::clamp(0.55 * size[i], -0.35, 0.35)};
  }
  return manners;
}

Sloped Phasor::Sum::phase() const {
  const double power = real.value * real.value + imaginary.value * imaginary.value + 1e-12;
  const Vec2 turning = (imaginary.rise * real.value - real.rise * imaginary.value) * (1 / power);
  return Sloped{maths::atan2(imaginary.value, real.value), turning} * (0.5 / maths::kPi);
}

Sloped Phasor::Sum::strength() const {
  constexpr double kHalfAt = 0.03;
  const Sloped power = real * real + imaginary * imaginary;
  const double share = 1 / (power.value + kHalfAt);
  return {power.value * share, power.rise * (kHalfAt * share * share)};
}

Phasor::Phasor(const Setting& setting, const Keys& keys, Hash seed)
    : keys_(keys), sites_(setting, 0.66 * keys.wavelength * std::sqrt(keys.packet.x * keys.packet.y), seed) {}

std::vector<Phasor::Sum> Phasor::over(const Grid& grid, const Window& window, const Districts& districts) const {
  std::vector<Sum> sums(window.samples());
  const Vec2 radii = keys_.packet * keys_.wavelength;
  const double reach = std::max(radii.x, radii.y);
  sites_.each_vicinity(grid, window, reach, [&](const Sites::Vicinity& near) {
    const std::vector<Districts::Manner> manners = districts.at(near.sites());
    for (std::size_t i = 0; i < manners.size(); ++i) {
      const Sites::Site& site = near.sites()[i];
      Draws draws(site.id);
      const Vec2 way = turned_by(manners[i].wind, rough_direction((keys_.heading + draws.within(keys_.scatter)) / 360));
      const Vec2 frequency = way * (draws.between(0.88, 1.12) / (keys_.wavelength * manners[i].size));
      const Vec2 radians = frequency * (2 * maths::kPi);
      const double start = draws.between(0, 1);
      const Vec2 across = way * (1 / radii.x);
      const Vec2 along = Vec2{-way.y, way.x} * (1 / radii.y);
      near.each_sample(site, reach, [&](Index c, Index r, Vec2 offset) {
        const Vec2 place{dot(offset, across), dot(offset, along)};
        const double within = 1 - dot(place, place);
        if (within <= 0) return;
        const Sloped weight{within * within * within, (across * place.x + along * place.y) * (-6 * within * within)};
        const Vec2 wave = rough_direction(start + dot(frequency, offset));
        Sum& sum = sums[r * window.width + c];
        sum.real = sum.real + weight * Sloped{wave.x, radians * -wave.y};
        sum.imaginary = sum.imaginary + weight * Sloped{wave.y, radians * wave.x};
      });
    }
  });
  return sums;
}

}  // namespace esker::ops::cover
