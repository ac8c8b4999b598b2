#include "ops/erode/physical/provinces.h"

#include "ops/erode/physical/first_level.h"

namespace esker::erosion::physical {
namespace {

// Each square of this many cells has one site, anywhere within it.
constexpr Index kSquare = 112;
// Water is followed downhill for 2^kJumps cells, and a cell belongs to the site that is nearest to where it ends.
constexpr int kJumps = 5;
constexpr Index kFarthestRun = Index(1) << kJumps;

using Square = std::pair<Index, Index>;

Square site_of(const Lattice& lattice, Square square) {
  const Hash hash = mix(lattice.seed, int(Purpose::sites), square.first, square.second);
  return {square.first * kSquare + Index(hash % kSquare), square.second * kSquare + Index((hash >> 32) % kSquare)};
}

// The sites that may be the nearest to some cell of a window.
class Sites {
 public:
  Sites(const Lattice& lattice, const Window& window)
      : squares_(Window{floor_div(window.column, kSquare), floor_div(window.row, kSquare), window.width / kSquare + 2,
                        window.height / kSquare + 2}
                     .grown({2, 2})) {
    for (Cell k = 0; k < squares_.samples(); ++k) places_.push_back(site_of(lattice, square(k)));
  }

  Square square(Cell site) const {
    return {squares_.column + site % squares_.width, squares_.row + site / squares_.width};
  }

  Cell nearest(Index column, Index row) const {
    const Index own =
        (floor_div(row, kSquare) - squares_.row) * squares_.width + floor_div(column, kSquare) - squares_.column;
    std::pair<Index, Index> best{std::numeric_limits<Index>::max(), 0};
    for (Index middle = own - 2 * squares_.width; middle <= own + 2 * squares_.width; middle += squares_.width) {
      for (Index site = middle - 2; site <= middle + 2; ++site) {
        const auto [x, y] = places_[site];
        best = std::min(best, {(x - column) * (x - column) + (y - row) * (y - row), site});
      }
    }
    return Cell(best.second);
  }

 private:
  Window squares_;
  std::vector<Square> places_;
};

// The province of each cell of `window`.
std::vector<Square> provinces_of(const Country& country, const Window& window, const Progress& progress) {
  constexpr int kBlurs = 2;
  const Window wide = window.grown({kFarthestRun + kBlurs + 1, kFarthestRun + kBlurs + 1});
  const Shape shape = shape_of(wide);
  const Plane ground = country.heights(0, wide, progress);
  const Plane soft = blurred(ground, kBlurs);
  Cells<Cell> end(shape.cells());
  shape.each_around([z = soft.data(), ground = ground.data(), out = end.data(), sea = country.sea](Index i, Around at) {
    float steepest = 0;
    Cell way = 0;
    at.each_neighbour([&](Cell step, double distance) {
      const float slope = (z[i] - z[i + step]) * float(1 / distance);
      way = pick(slope > steepest, step, way);
      steepest = greater(slope, steepest);
    });
    out[i] = Cell(i) + pick(ground[i] > sea, way, 0);
  });
  for (int jump = 0; jump < kJumps; ++jump) {
    Cells<Cell> farther(shape.cells());
    for (Cell i = 0; i < shape.cells(); ++i) farther[i] = end[end[i]];
    end = std::move(farther);
  }
  const Sites sites(country.lattice, wide);
  Cells<Cell> known(shape.cells(), -1);
  std::vector<Square> provinces;
  provinces.reserve(window.samples());
  Cell previous = -1;
  Square square;
  for (Index r = window.row - wide.row; r < window.end_row() - wide.row; ++r) {
    for (Index c = window.column - wide.column; c < window.end_column() - wide.column; ++c) {
      const Cell last = end[r * wide.width + c];
      if (known[last] < 0) known[last] = sites.nearest(wide.column + last % shape.width, wide.row + last / shape.width);
      if (known[last] != previous) square = sites.square(previous = known[last]);
      provinces.push_back(square);
    }
  }
  return provinces;
}

// The patch also covers some cells of its neighbours, which mean nothing.
Patch make_province(const Country& country, Square square, const Progress& progress) {
  constexpr Index kFarthest = kSquare * 3 / 2 + kFarthestRun;  // No cell is farther from its site.
  constexpr Index kRim = 4;
  const auto [column, row] = site_of(country.lattice, square);
  const Window around = Window{column, row, 1, 1}.grown({kFarthest + kRim, kFarthest + kRim});
  const std::vector<Square> provinces = provinces_of(country, around, progress);
  Window window;
  for (Index i = 0; i < around.samples(); ++i) {
    if (provinces[i] != square) continue;
    window = enclosing(window, {around.column + i % around.width, around.row + i / around.width, 1, 1});
  }
  window = window.grown({kRim, kRim});
  Outlets outside(Cell(window.samples()));
  for (Index i = 0; i < window.samples(); ++i) {
    const Index r = window.row + i / window.width - around.row;
    const Index c = window.column + i % window.width - around.column;
    outside[i] = provinces[r * around.width + c] != square ? 1 : 0;
  }
  return std::move(first_level(country, window, outside, {.cancel = progress.cancel}).patches[0]);
}

}  // namespace

Patch endless_first_level(const Country& country, const Window& window, BakeCache& cache, Hash key,
                          const Progress& progress) {
  // A river's nodes may stray into the next cell, which may be another province's.
  const Window wide = window.grown({1, 1});
  const std::vector<Square> provinces = provinces_of(country, wide, progress);
  std::map<Square, std::shared_ptr<const Patch>> made;
  for (const Square& square : provinces) made.try_emplace(square);
  parallel_for(std::ssize(made), [&](Index k) {
    auto& [square, patch] = *std::next(made.begin(), k);
    patch = cache.tile(
        mix(mix_text(key, "province"), square.first, square.second),
        [&, own = square] { return make_province(country, own, progress); }, progress);
  });

  Patch patch{wide};
  std::vector planes(Patch::kPlanes.begin(), Patch::kPlanes.end());
  std::erase_if(planes, [&](auto plane) { return ((*made.begin()->second).*plane).empty(); });
  for (const auto plane : planes) patch.*plane = Plane(patch.shape());
  for (Index i = 0; i < wide.samples(); ++i) {
    const Patch& province = *made.at(provinces[i]);
    const Window& own = province.window;
    const Index j = (wide.row + i / wide.width - own.row) * own.width + wide.column + i % wide.width - own.column;
    for (const auto plane : planes) (patch.*plane)[i] = (province.*plane)[j];
  }
  for (const auto& [square, province] : made) {
    patch.segments.insert(patch.segments.end(), province->segments.begin(), province->segments.end());
  }
  return cropped(patch, window, country.sea);
}

}  // namespace esker::erosion::physical
