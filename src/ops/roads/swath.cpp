#include "ops/roads/swath.h"

#include "core/maths.h"
#include "ops/shapes/survey.h"

namespace esker::roads {

Swath::Swath(const Surface& surface, const Grid& grid, Index halo, std::span<const Vec3> places, double margin,
             const Progress& progress)
    : grid_(grid.planet ? shapes::lattice_of(grid.ground_spacing()) : grid), samples_(places.size()) {
  constexpr double kWidestMargin = 8;  // Cells.
  constexpr Index kWidestLook = 1024;
  constexpr double kWidestPlane = 1.0 / 8;  // Radians.
  if (places.empty()) return;
  const shapes::Datum datum(grid.planet);
  std::optional<Sampler> planet;
  if (grid.planet) planet.emplace(surface, grid, progress);
  if (planet && margin == 0) {  // A plane between would only blur them.
    const std::vector<float> heights = shapes::heights_at(*planet, places, progress);
    std::ranges::transform(heights, samples_.begin(), [](float height) { return Raster(2, 2, height); });
    return;
  }

  const Vec2 half{std::min(margin, kWidestMargin * grid_.spacing().x),
                  std::min(margin, kWidestMargin * grid_.spacing().y)};
  // The cost for each metre of line, (side + 2 halo)^2 / side, is least at twice the halo.
  const Index side = planet ? std::min(kLeastLook, Index(kWidestPlane * datum.radius() / grid.ground_spacing()))
                            : std::clamp(2 * halo, kLeastLook, kWidestLook);
  for (std::size_t first = 0; first < places.size();) {
    const auto plane =
        planet ? std::make_shared<const shapes::TangentPlane>(*grid.planet, datum.place(places[first])) : nullptr;
    std::vector<Window> parts;
    Window look;
    for (std::size_t i = first; i < places.size(); ++i) {
      const Vec2 at = plane ? plane->local(places[i]) : places[i].ground();
      const Window part = shapes::window_around(grid_, shapes::Box::around(at, half));
      const Window wider = enclosing(look, part);
      if (i > first && std::max(wider.width, wider.height) > side) break;
      look = wider;
      parts.push_back(part);
    }
    const Raster read =
        plane ? shapes::read_plane(*planet, *plane, grid_, parts, progress) : surface.read(grid, look, progress);
    for (const Window& part : parts) {
      samples_[first] = Raster(part);
      copy(read.view().crop(part), samples_[first++].view());
      if (plane) planes_.push_back(plane);
    }
  }
}

double Swath::distance(std::size_t place, Vec3 from, Index column, Index row) const {
  const Grid open{grid_.extent, grid_.columns, grid_.rows};
  const Window& held = samples_[place].window();
  return length(open.position(held.column + column, held.row + row) - local(place, from));
}

Swath::Spot Swath::spot(std::size_t place, Vec3 point) const {
  const Vec2 at = local(place, point);
  const Window& held = samples_[place].window();
  const double column = std::clamp(grid_.column_at(at.x), double(held.column), double(held.end_column() - 1));
  const double row = std::clamp(grid_.row_at(at.y), double(held.row), double(held.end_row() - 1));
  const Window cell{std::min(Index(std::floor(column)), held.end_column() - 2),
                    std::min(Index(std::floor(row)), held.end_row() - 2), 2, 2};
  return {around(place).crop(cell), column - double(cell.column), row - double(cell.row)};
}

double Swath::height(std::size_t place, Vec3 at) const {
  const Spot s = spot(place, at);
  const auto along = [&](Index r) { return maths::lerp<double>(s.cell(0, r), s.cell(1, r), s.east); };
  return maths::lerp(along(0), along(1), s.south);
}

Vec3 Swath::gradient(std::size_t place, Vec3 at) const {
  const auto [z, east, south] = spot(place, at);
  const Vec2 rise{maths::lerp<double>(z(1, 0) - z(0, 0), z(1, 1) - z(0, 1), south) / grid_.spacing().x,
                  maths::lerp<double>(z(0, 0) - z(0, 1), z(1, 0) - z(1, 1), east) / grid_.spacing().y};
  if (planes_.empty()) return shapes::in_space(rise);
  return planes_[place]->compass().east * rise.x + planes_[place]->compass().north * rise.y;
}

}  // namespace esker::roads
