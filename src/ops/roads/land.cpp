#include "ops/roads/land.h"

#include "core/rows.h"

namespace esker::roads {

Land::Land(const Setting& setting, Vec2 centre)
    : subgrade_(setting.subgrade()),
      sea_level_(setting.sea_level),
      datum_(setting.planet),
      grids_(shapes::survey_grids(setting)),
      progress_(setting.progress()) {
  if (setting.planet) plane_.emplace(*setting.planet, centre);
  if (!setting.planet && !setting.wrap && !setting.endless) bounds_ = setting.extent;
}

Grid Land::lattice(double spacing) const {
  const Grid world = grids_(spacing);
  return plane_ ? shapes::lattice_of(world.ground_spacing()) : Grid{world.extent, world.columns, world.rows};
}

Land::Sheet Land::read(double spacing, const Window& window) const {
  const Grid world = grids_(spacing);
  const auto samples = [&](const Surface& surface) {
    if (!plane_) return surface.read(world, window, progress_);
    return shapes::read_plane({surface, world, progress_}, *plane_, lattice(spacing), {&window, 1}, progress_);
  };
  Sheet sheet{samples(subgrade_.ground), subgrade_.water ? samples(*subgrade_.water) : Raster(window), Raster(window)};
  for (Index i = 0; i < window.samples() && sea_level_; ++i) {
    const float sea = float(*sea_level_) - sheet.ground.samples()[i];
    if (sea > sheet.water.samples()[i]) sheet.water.samples()[i] = sea;
  }
  for (const std::optional<Surface>* footprints : {&subgrade_.pads, &subgrade_.paved}) {
    if (!*footprints) continue;
    const Raster cover = samples(**footprints);
    std::ranges::transform(cover.samples(), sheet.built.samples(), sheet.built.samples().begin(),
                           [](float a, float b) { return std::max(a, b); });
  }
  for (Raster* part : {&sheet.water, &sheet.built}) {
    if (!(statistics_of(part->view()).range.high > 0)) *part = {};
  }
  return sheet;
}

Survey::Survey(const Land& land, double spacing, const shapes::Box& box) : land_(land), spacing_(spacing) {
  const Grid grid = land.lattice(spacing);
  window_ = shapes::window_around(grid, box).grown({1, 1});
  corner_ = grid.position(window_.column, window_.row);
  density_ = {1 / grid.spacing().x, 1 / grid.spacing().y};
  columns_ = ceil_div(window_.width, kSide);
  tiles_.resize(columns_ * ceil_div(window_.height, kSide));
}

const Land::Sheet& Survey::load(Index column, Index row) {
  const Window window{window_.column + column * kSide, window_.row + row * kSide, kSide + 1, kSide + 1};
  return *(tiles_[row * columns_ + column] = std::make_unique<Land::Sheet>(land_.read(spacing_, window)));
}

}  // namespace esker::roads
