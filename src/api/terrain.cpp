#include <fmt/core.h>

#include "api/inside.h"
#include "ops/registry.h"

namespace esker {
namespace {

Grid inner(const v1::Grid& grid) {
  return {{{grid.origin.x, grid.origin.y}, {grid.size.x, grid.size.y}}, grid.columns, grid.rows, grid.wrap};
}

void read_surface(const Surface& surface, const Grid& grid, const v1::Window& wanted, std::span<float> out,
                  const Progress& progress) {
  const Window window = api::checked(wanted);
  if (std::ssize(out) < window.samples()) {
    throw InputError(fmt::format("the buffer holds {} samples, and the window has {}", out.size(), window.samples()));
  }
  surface.check_window(grid, window);
  copy(surface.read(grid, window, progress).view(), {out.data(), window.width, window});
}

}  // namespace

Window api::checked(const v1::Window& window) {
  if (window.width < 1 || window.height < 1) throw InputError("the window is empty");
  return {window.column, window.row, window.width, window.height};
}

v1::Point v1::Grid::spacing() const { return {inner(*this).spacing().x, inner(*this).spacing().y}; }

v1::Point v1::Grid::position(std::int64_t column, std::int64_t row) const {
  esker::Grid open = inner(*this);
  open.wrap = false;
  return {open.x(column), open.y(row)};
}

v1::Window v1::Grid::whole() const { return {0, 0, inner(*this).written().width, inner(*this).written().height}; }

v1::Terrain v1::Inside::load(const Recipe& recipe, std::optional<Resolution> resolution, int threads,
                             std::shared_ptr<BakeCache> bakes, const Progress& progress) {
  return api::call(threads, progress, [&](const esker::Progress& told) {
    esker::Terrain terrain(api::settle(recipe, resolution), ops::registry(), told, bakes);
    return Terrain(std::make_shared<Terrain::State>(Terrain::State{recipe, resolution, threads, bakes, terrain}));
  });
}

v1::Terrain::Terrain(const Recipe& recipe, const TerrainOptions& options, const Progress& progress)
    : Terrain(Inside::load(recipe, {}, options.threads, std::make_shared<BakeCache>(), progress)) {}

v1::Grid v1::Terrain::grid() const {
  const esker::Grid& grid = state_->terrain.world().grid;
  const auto& [origin, size] = grid.extent;
  return {{origin.x, origin.y}, {size.x, size.y}, grid.columns, grid.rows, grid.wrap, grid.planet.has_value()};
}

std::string v1::Terrain::crs() const { return state_->terrain.world().crs; }

std::optional<double> v1::Terrain::sea_level() const { return state_->terrain.world().sea_level; }

v1::Terrain v1::Terrain::with_resolution(std::int64_t longer_side) const { return with_resolution(longer_side, 0); }

v1::Terrain v1::Terrain::with_resolution(std::int64_t columns, std::int64_t rows) const {
  return Inside::load(state_->recipe, Resolution{columns, rows}, state_->threads, state_->bakes, {});
}

void v1::Terrain::read(const Window& window, std::span<float> out, const Progress& progress) const {
  api::run(state_->threads, progress, [&](const esker::Progress& told) {
    read_surface(state_->terrain.heights(), state_->terrain.world().grid, window, out, told);
  });
}

std::vector<float> v1::Terrain::read(const Window& window, const Progress& progress) const {
  std::vector<float> samples(api::call(1, {}, [&](const auto&) { return api::checked(window).samples(); }));
  read(window, samples, progress);
  return samples;
}

void v1::Terrain::field(const std::string& name, const Window& window, std::span<float> out,
                        const Progress& progress) const {
  api::run(state_->threads, progress, [&](const esker::Progress& told) {
    read_surface(state_->terrain.field(name, told), state_->terrain.world().grid, window, out, told);
  });
}

std::vector<float> v1::Terrain::field(const std::string& name, const Window& window, const Progress& progress) const {
  std::vector<float> samples(api::call(1, {}, [&](const auto&) { return api::checked(window).samples(); }));
  field(name, window, samples, progress);
  return samples;
}

}  // namespace esker
