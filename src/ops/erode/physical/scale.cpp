#include "ops/erode/physical/scale.h"

#include <fmt/format.h>

#include "core/maths.h"
#include "core/rows.h"

namespace esker::erosion::physical {
namespace {

constexpr double kFinestCell = 1.05;  // Metres. Finer grids interpolate the first level that is this fine.

constexpr double kCellsAWavelength = 32;  // On level 0, within a factor of two.

// The input as a grid of some spacing shows it.
struct Probe {
  double spacing = 0;
  double variance = 0;  // Of the shapes that it resolves: the covariance of neighbours, which aliasing does not fool.
  double novelty = 0;   // The variance that every second sample would miss.
};

Probe probe(const Setting& setting, Vec2 center, double spacing) {
  constexpr Index kCells = 64;
  const auto cells = [&](double side) {
    return setting.endless ? kCells : std::clamp<Index>(Index(side / spacing), 2, kCells);
  };
  const Index across = cells(setting.extent.size.x);
  const Index down = cells(setting.extent.size.y);
  const Vec2 size = Vec2{double(across), double(down)} * spacing;
  const Grid grid{{center - size * 0.5, size}, across + 1, down + 1};
  const Raster z = setting.beneath(grid, grid.whole());
  const Statistics statistics = statistics_of(z.view());
  if (statistics.voids > 0) return {spacing};
  const double mean = statistics.sum / double(statistics.valid);
  Probe result{spacing};
  for (Index r = 1; r < down; ++r) {
    for (Index c = 1; c < across; ++c) {
      const double around = (double(z(c - 1, r)) + z(c + 1, r) + z(c, r - 1) + z(c, r + 1)) / 4;
      result.variance += (z(c, r) - mean) * (around - mean) / double((across - 1) * (down - 1));
      result.novelty += maths::square(z(c, r) - around) / double((across - 1) * (down - 1));
    }
  }
  return result;
}

// From the coarsest. An endless world is studied about (0, 0), so that its default window changes nothing.
std::vector<Probe> probes_of(const Setting& setting) {
  const double side = setting.extent.longer_side();
  const double coarsest = setting.endless ? 512000 : side / 4;
  const double finest = setting.endless ? 60 : std::min(side / 256, 60.0);
  std::vector<Probe> probes;
  for (int halvings = 0; std::ldexp(coarsest, -halvings) >= finest; ++halvings) {
    const double spacing = std::ldexp(coarsest, -halvings);
    probes.push_back(probe(setting, setting.endless ? Vec2() : setting.extent.center(), spacing));
  }
  return probes;
}

// Square cells from the world's north-west corner, and a margin through which the rivers leave.
void lay_out(const Setting& setting, double cell, Index margin, Lattice& lattice) {
  constexpr Index kFewestWrapped = 8;
  const Extent& world = setting.extent;
  if (setting.wrap) {
    const auto along = [&](double side) {
      return std::max<Index>(2 * std::llround(side / cell / 2), kFewestWrapped) + 1;
    };  // Even: see nearest_index.
    lattice.first = {world, along(world.size.x), along(world.size.y), true};
    lattice.domain = lattice.first.written();
    return;
  }
  lattice.first = Grid::with_spacing(world, {cell, cell});
  const Vec2 size = Vec2{double(lattice.first.columns - 1), double(lattice.first.rows - 1)} * cell;
  lattice.first.extent = {{world.origin.x, world.origin.y + (world.size.y - size.y)}, size};
  lattice.domain = lattice.first.whole().grown({margin, margin});
}

void fit_to_model(const Setting& setting, Country& country) {
  constexpr double kMostCells = 0x1p25;
  const double cell = *setting.imported_cell;
  const double cells = setting.extent.size.x / cell * (setting.extent.size.y / cell);
  if (cells > kMostCells) {
    setting.fail("mode",
                 fmt::format("physical erosion follows the rivers of at most {} cells of a model, and this has {:.0f}",
                             kMostCells, cells),
                 "crop the world with \"size\", or use mode = \"detail\"");
  }
  country.surveyed = true;
  country.wavelength = 64 * cell;
  lay_out(setting, cell, 4, country.lattice);
}

// Powers of two of a kilometre serve spacings of 1, 30, 60 and 120 m with little to spare.
void lay_out_endless(Country& country) {
  double cell = 31.25;
  while (cell < 32000 && cell * kCellsAWavelength < 0.75 * country.wavelength) cell *= 2;
  const double side = cell * kTileSide;
  country.lattice.first = {{{0, -side}, {side, side}}, kTileSide + 1, kTileSide + 1};
}

// The survey's own, unless the world has too many of those to route water over.
double survey_cell(const Setting& setting) {
  constexpr double kMostCells = 0x1p23;
  double cell = setting.imported_cell.value_or(setting.cell);
  while ((setting.extent.size.x / cell + 8) * (setting.extent.size.y / cell + 8) > kMostCells) cell *= 2;
  return cell;
}

// A power of two of cells, so that resolutions of 2^n + 1 are levels.
void lay_out_bounded(const Setting& setting, Country& country) {
  const double side = setting.extent.longer_side();
  double cell = side / 64;
  while (cell > side / 512 && cell * kCellsAWavelength > 1.5 * country.wavelength) cell /= 2;
  // To find kept ground's own rivers, and drawn ones.
  if (country.keep || country.mask || country.trunks) cell = std::min(cell, side / 128);
  if (country.extends) {
    const double widest = 1.4 * std::min(cell, side / 256);
    cell = survey_cell(setting);
    while (2 * cell < widest) cell *= 2;
  }
  lay_out(setting, cell, 8, country.lattice);
}

void fit_to_shapes(const Setting& setting, std::optional<double> valleys, Country& country) {
  constexpr double kOnLevelGround = 16000;
  const std::vector<Probe> probes = probes_of(setting);
  const double variance = std::max(std::ranges::max(probes, {}, &Probe::variance).variance, 0.0);
  const auto first = std::ranges::find_if(probes, [&](const Probe& probe) { return probe.variance > variance / 20; });
  country.wavelength = first != probes.end() ? 4 * first->spacing : kOnLevelGround;
  if (valleys) country.wavelength = 4 * *valleys;
  if (setting.endless) {
    country.relief = float(5 * std::sqrt(variance));
    lay_out_endless(country);
  } else {
    lay_out_bounded(setting, country);
  }
  const double cell = country.lattice.cell(0);
  double unresolved = 0;
  for (auto probe = probes.rbegin(); probe != probes.rend() && probe->spacing < 0.75 * cell; ++probe) {
    unresolved += probe->novelty;
    if (unresolved <= variance / 100) continue;
    country.resolving_level = int(std::round(maths::log2(cell / probe->spacing)));
    break;
  }
}

// A face has two tiles a side, or one if that is fine enough, or four to follow the rivers of a fine model.
void fit_to_planet(const Setting& setting, std::optional<double> valleys, Country& country) {
  constexpr double kFineEnough = 500;  // Metres.
  const double side = cube_sphere::kSide * setting.planet->equatorial;
  country.surveyed = setting.surveyed && !setting.in_field && !valleys;
  Index cells = side / kTileSide < kFineEnough ? kTileSide : 2 * kTileSide;
  if (country.surveyed && *setting.imported_cell < 0.7 * side / double(cells)) cells *= 2;
  country.lattice.is_planet = true;
  country.lattice.first = {{{0, -side}, {side, side}}, cells + 1, cells + 1};
  country.wavelength = valleys ? 4 * *valleys : kCellsAWavelength * side / (2 * kTileSide);
  country.globe = {*setting.planet, patch_cache_of(*setting.bakes())};
}

}  // namespace

void fit_to_survey(const Setting& setting, Country& country) {
  Lattice& lattice = country.lattice;
  const double cell = survey_cell(setting);
  const auto skipped = int(std::round(maths::log2(lattice.cell(0) / cell)));
  lay_out(setting, cell, 4, lattice);
  lattice.seed = mix_text(lattice.seed, "survey");
  lattice.finest = std::max(lattice.finest - skipped, 0);
  country.resolving_level = std::max(country.resolving_level - skipped, 0);
}

void fit_scale(const Setting& setting, std::optional<double> valleys, Country& country) {
  Lattice& lattice = country.lattice;
  lattice.seed = setting.seed;
  if (!setting.endless) {
    const Range relief = setting.relief();
    country.relief = float(std::max(relief.high - std::max<double>(relief.low, country.sea), 0.0));
  }
  if (setting.planet) {
    fit_to_planet(setting, valleys, country);
  } else if (setting.surveyed && !country.extends && !setting.endless && !setting.in_field && !valleys) {
    fit_to_model(setting, country);
  } else {
    fit_to_shapes(setting, valleys, country);
  }
  const double finest =
      setting.endless || setting.planet ? kFinestCell : std::min(kFinestCell, setting.extent.longer_side() / 1000);
  while (lattice.cell(lattice.finest) > finest) ++lattice.finest;
}

}  // namespace esker::erosion::physical
