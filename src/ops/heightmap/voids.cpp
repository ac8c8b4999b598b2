// Voids become a spline in tension (Smith & Wessel 1990):  s^2 L(L z) - L z = 0,  where L is the Laplacian. It carries
// the slope at a void's edge for about the distance s, and beyond that is a membrane, which has no peaks or pits.
// It is solved from coarse to fine, on a pyramid that is made as it is asked for. Each level takes a fixed number of
// local sweeps, so a tile with a halo as wide as they reach is the same as that part of the whole.
#include <array>
#include <deque>

#include "core/error.h"
#include "ops/heightmap/repairs.h"
#include "ops/heightmap/tiles.h"

namespace esker::ops {
namespace {

constexpr float kSlopeReach = 4;         // s, in the file's samples.
constexpr std::size_t kStiffLevels = 3;  // Above these, a cell is wider than s.
constexpr std::array kSweepRounds{22, 4};
constexpr Index kSweeps = kSweepRounds[0] + kSweepRounds[1];
constexpr Index kSlopeSamples = 3;  // How far behind an edge its slope is judged.
// Sweeps at every level would draw the whole file into any window on a coast. Past this size, only the first few levels
// have them; the next blend nearby means with the level above, and the last may do without it.
constexpr Index kLargestSweptWhole = Index(1) << 25;
constexpr std::size_t kSweptLevelsOfLargeFile = 4;
constexpr std::size_t kFirstDecisiveLevel = 8;
constexpr Index kMeanRadius = 3;
constexpr Index kDecisiveRadius = 8;
constexpr Index kReadSide = 256;
constexpr std::size_t kLevelBytes = 16 << 20;
constexpr std::size_t kLevelTiles = 2048;

bool is_void(float sample) { return !(std::abs(sample) <= std::numeric_limits<float>::max()); }

Index voids_among(const float* samples, Index count) {
  int voids = 0;
  for (Index i = 0; i < count; ++i) voids += int(is_void(samples[i]));
  return voids;
}

// The smallest window that holds every void of a part of `view`.
Window box_of_voids(ConstView view, const Window& part) {
  Window box;
  const Window inside = overlap(part, view.window);
  if (inside.empty()) return box;
  const ConstView samples = view.crop(inside);
  for (Index r = 0; r < inside.height; ++r) {
    const float* row = samples.row(r);
    if (voids_among(row, inside.width) == 0) continue;
    Index first = 0;
    Index end = inside.width;
    while (!is_void(row[first])) ++first;
    while (!is_void(row[end - 1])) --end;
    box = enclosing(box, {inside.column + first, inside.row + r, end - first, 1});
  }
  return box;
}

// Grows `box` until no void lies within `gap` outside it.
Window with_voids_joined(ConstView view, Window box, Index gap) {
  for (Window before; box != before;) {
    before = box;
    const Window outer = box.grown({gap, gap});
    for (const Window& strip :
         {Window{outer.column, outer.row, outer.width, gap}, Window{outer.column, before.end_row(), outer.width, gap},
          Window{outer.column, outer.row, gap, outer.height},
          Window{before.end_column(), outer.row, gap, outer.height}}) {
      box = enclosing(box, box_of_voids(view, strip));
    }
  }
  return box;
}

// NaN outside.
float sample_at(const Raster& samples, Index c, Index r) {
  return c >= 0 && r >= 0 && c < samples.width() && r < samples.height() ? samples(c, r) : kVoid;
}

// The gentler of the next two rises from a valid sample; 0 if they disagree or meet a void.
float lasting_rise(const Raster& samples, Index c, Index r, Index dx, Index dy) {
  const float next = sample_at(samples, c + dx, r + dy);
  const float second = sample_at(samples, c + 2 * dx, r + 2 * dy) - next;
  if (is_void(second)) return 0;
  return std::clamp(next - samples(c, r), std::min(second, 0.0F), std::max(second, 0.0F));
}

// Each cell is the mean of those of its four that are valid. If some are not, `centred` first carries the others along
// their slope to the cell's centre, for which `fine` needs a halo of 2.
Raster halved(const Raster& fine, const Window& window, bool centred) {
  Raster coarse(window);
  for (Index r = 0; r < window.height; ++r) {
    for (Index c = 0; c < window.width; ++c) {
      const Index left = 2 * (window.column + c) - fine.window().column;
      const Index top = 2 * (window.row + r) - fine.window().row;
      if (left + 1 < fine.width() && top + 1 < fine.height()) {  // Nearly always, all four are valid.
        coarse(c, r) =
            float((double(fine(left, top)) + fine(left + 1, top) + fine(left, top + 1) + fine(left + 1, top + 1)) / 4);
        if (!is_void(coarse(c, r))) continue;
      }
      const auto mean = [&](const auto& value) {
        double sum = 0;
        int count = 0;
        for (Index y = top; y < std::min(top + 2, fine.height()); ++y) {
          for (Index x = left; x < std::min(left + 2, fine.width()); ++x) {
            if (is_void(fine(x, y))) continue;
            sum += value(x, y);
            ++count;
          }
        }
        coarse(c, r) = count > 0 ? float(sum / count) : kVoid;
        return count;
      };
      if (mean([&](Index x, Index y) { return fine(x, y); }) % 4 == 0 || !centred) continue;
      mean([&](Index x, Index y) {
        return fine(x, y) -
               (lasting_rise(fine, x, y, x == left ? -1 : 1, 0) + lasting_rise(fine, x, y, 0, y == top ? -1 : 1)) / 2;
      });
    }
  }
  return coarse;
}

// Bilinear, at a cell of the level below. Repeated from level to level, it tends to a quadratic spline.
float doubled_at(const Raster& coarse, Index column, Index row) {
  const Index c = column / 2 - coarse.window().column;
  const Index r = row / 2 - coarse.window().row;
  const Index next_c = std::clamp<Index>(c + column % 2 * 2 - 1, 0, coarse.width() - 1);
  const Index next_r = std::clamp<Index>(r + row % 2 * 2 - 1, 0, coarse.height() - 1);
  const auto along = [&](Index y) { return coarse(c, y) + (coarse(next_c, y) - coarse(c, y)) / 4; };
  return along(r) + (along(next_r) - along(r)) / 4;
}

// What to add to the Laplacian at a valid sample so that it carries into a void only a slope that lasts for some
// samples. Without it, a cliff or a house beside a void would dig a pit several times as deep as it is tall.
float unsafe_slope(const Raster& known, Index c, Index r) {
  const auto inside = [&](Index x, Index y) { return x >= 0 && y >= 0 && x < known.width() && y < known.height(); };
  float excess = 0;
  for (const auto& [dx, dy] : {std::array<Index, 2>{1, 0}, {-1, 0}, {0, 1}, {0, -1}}) {
    if (!inside(c - dx, r - dy) || !is_void(known(c - dx, r - dy))) continue;
    float first = 0;
    float safe = 0;
    for (Index i = 1; i <= kSlopeSamples; ++i) {
      const Index x = c + i * dx;
      const Index y = r + i * dy;
      if (!inside(x, y) || is_void(known(x, y))) break;
      const float rise = known(x, y) - known(x - dx, y - dy);
      if (i == 1) first = safe = rise;
      const float limit = float(i) * rise + first / 8;
      safe = std::clamp(safe, std::min(limit, 0.0F), std::max(limit, 0.0F));
    }
    excess += safe - first;
  }
  return excess;
}

// Gives the outer ring the values next inside it, so that a surface meets the file's edge level.
void repeat_edges(Raster& padded) {
  const View view = padded.view();
  for (Index r = 1; r + 1 < view.height(); ++r) {
    view(0, r) = view(1, r);
    view(view.width() - 1, r) = view(view.width() - 2, r);
  }
  std::copy_n(view.row(1), view.width(), view.row(0));
  std::copy_n(view.row(view.height() - 2), view.width(), view.row(view.height() - 1));
}

// Fills the voids of `known` within `area`, starting from `coarse`. Only `wanted` comes out right.
// The sweeps are Chebyshev's iteration of the fourth kind (Lottes 2022), which needs only the largest eigenvalue.
void relax(Raster& known, const Window& area, const Window& wanted, const Raster& coarse, float stiffness) {
  const Window padded = area.grown({1, 1});
  Raster heights(padded);
  Raster free(padded);
  Raster excess(padded);
  Raster bend(padded);
  Raster change(padded);
  const Index left = area.column - known.window().column;
  const Index top = area.row - known.window().row;
  for (Index r = 0; r < area.height; ++r) {
    for (Index c = 0; c < area.width; ++c) {
      const float sample = known(left + c, top + r);
      const bool missing = is_void(sample);
      heights(c + 1, r + 1) = missing ? doubled_at(coarse, area.column + c, area.row + r) : sample;
      free(c + 1, r + 1) = float(missing);
      if (!missing && stiffness > 0) excess(c + 1, r + 1) = unsafe_slope(known, left + c, top + r);
    }
  }
  const Index stride = padded.width;
  const auto laplacian = [stride](const float* z) {
    return ((z[-1] - *z) + (z[1] - *z)) + ((z[-stride] - *z) + (z[stride] - *z));
  };
  const auto over = [&](Index halo, const auto& step) {
    const Window part = overlap(wanted.grown({halo, halo}), area);
    for (Index r = part.row; r < part.end_row(); ++r) {
      const Index first = (r - padded.row) * stride + part.column - padded.column;
#pragma omp simd
      for (Index i = first; i < first + part.width; ++i) step(i);
    }
  };
  float* z = heights.samples().data();
  float* b = bend.samples().data();
  float* d = change.samples().data();
  const float* e = excess.samples().data();
  const float* f = free.samples().data();
  const float largest_eigenvalue = 64 * stiffness + 8;
  Index halo = kSweeps * (stiffness > 0 ? 2 : 1);
  for (const int sweeps : kSweepRounds) {
    for (int k = 1; k <= sweeps; ++k) {
      const float momentum = k == 1 ? 0 : float(2 * k - 3) / float(2 * k + 1);
      const float gain = float(8 * k - 4) / float(2 * k + 1) / largest_eigenvalue;
      repeat_edges(heights);
      if (stiffness > 0) {
        over(--halo, [=](Index i) { b[i] = laplacian(z + i) + e[i]; });
        repeat_edges(bend);
        over(--halo, [=](Index i) { d[i] = momentum * d[i] + gain * (b[i] - stiffness * laplacian(b + i)); });
      } else {
        over(--halo, [=](Index i) { d[i] = momentum * d[i] + gain * laplacian(z + i); });
      }
      over(halo, [=](Index i) { z[i] = f[i] > 0 ? z[i] + d[i] : z[i]; });
    }
  }
  copy(heights.view().crop(wanted), known.view().crop(wanted));
}

struct NearbyMean {
  double height = 0;
  double trust = 0;  // From 0, with nothing valid in reach, to 1.
};

// Weighted by the inverse fourth power of distance (Shepard 1968). Only a `decisive` mean is ever wholly trusted.
NearbyMean nearby_mean(const Raster& known, Index c, Index r, bool decisive) {
  constexpr double kFullWeight = 1.0 / 1024;
  const Index radius = decisive ? kDecisiveRadius : kMeanRadius;
  const auto rim = double((radius + 1) * (radius + 1));
  double sum = 0;
  double weights = 0;
  const Window near = overlap(Window{c, r, 1, 1}.grown({radius, radius}), {0, 0, known.width(), known.height()});
  for (Index y = near.row; y < near.end_row(); ++y) {
    for (Index x = near.column; x < near.end_column(); ++x) {
      if (is_void(known(x, y))) continue;
      const auto squared = double((x - c) * (x - c) + (y - r) * (y - r));
      const double weight = std::max(1 / (squared * squared) - 1 / (rim * rim), 0.0);
      sum += known(x, y) * weight;
      weights += weight;
    }
  }
  if (weights == 0) return {};
  return {sum / weights, decisive ? std::min(weights / kFullWeight, 1.0) : weights / (weights + 1)};
}

class VoidFiller final : public HeightmapReader {
 public:
  VoidFiller(std::shared_ptr<const HeightmapReader> file, std::string name)
      : file_(std::move(file)), name_(std::move(name)) {
    Window whole{0, 0, file_->info().columns, file_->info().rows};
    const bool large = whole.samples() > kLargestSweptWhole;
    levels_.emplace_back(whole, 0);
    while (whole.samples() > 1) {
      whole = {0, 0, ceil_div(whole.width, 2), ceil_div(whole.height, 2)};
      levels_.emplace_back(whole, levels_.size());
    }
    swept_levels_ = large ? kSweptLevelsOfLargeFile : levels_.size();
  }

  const HeightmapInfo& info() const override { return file_->info(); }

  void read(View out) const override {
    file_->read(out);
    fill_by_tiles(0, out);
  }

 private:
  struct Level {
    Window whole;
    Index known_side;
    Index filled_side;
    mutable BakeCache known;
    mutable BakeCache filled;

    Level(const Window& all, std::size_t level)
        : whole(all),
          known_side(std::max<Index>(kReadSide >> level, 1)),
          filled_side(level < 2 ? kReadSide >> level : 32),
          known(budget(known_side)),
          filled(budget(filled_side)) {}
    static std::size_t budget(Index side) { return std::min(kLevelBytes, kLevelTiles * side * side * sizeof(float)); }
  };

  // A level's samples with their voids, over as much of `window` as it has.
  Raster known(std::size_t level, const Window& window) const {
    const Level& own = levels_[level];
    Raster result(overlap(window, own.whole));
    if (level == 0) {
      file_->read(result.view());
      return result;
    }
    const auto make = [&](const Window& tile) {
      const bool centred = level < kStiffLevels;
      const Window below{2 * tile.column, 2 * tile.row, 2 * tile.width, 2 * tile.height};
      return halved(known(level - 1, centred ? below.grown({2, 2}) : below), tile, centred);
    };
    for_each_tile(own.whole, own.known_side, result.window(),
                  [&](const Window& tile) { copy_tile(own.known, tile, make, result.view()); });
    return result;
  }

  // The next level, filled, as far as `doubled_at` needs it for `window`.
  Raster filled_above(std::size_t level, const Window& window) const {
    if (level + 1 == levels_.size()) {
      throw InputError(name_ + " has no heights: every sample is a void", "check the file, and its nodata value");
    }
    const Window first{window.column / 2, window.row / 2, 1, 1};
    const Window last{(window.end_column() - 1) / 2, (window.end_row() - 1) / 2, 1, 1};
    Raster above = known(level + 1, enclosing(first, last).grown({1, 1}));
    if (level + 1 < swept_levels_) {
      fill_by_tiles(level + 1, above.view());
    } else {
      fill_by_means(level + 1, above.view());
    }
    return above;
  }

  void fill_by_tiles(std::size_t level, View out) const {
    const Level& own = levels_[level];
    for_each_tile(own.whole, own.filled_side, out.window, [&](const Window& tile) {
      const Window voids = box_of_voids(out, tile);
      if (voids.empty()) return;
      copy_tile(
          own.filled, tile, [&](const Window& part) { return filled_tile(level, part); }, out.crop(voids));
    });
  }

  Raster filled_tile(std::size_t level, const Window& tile) const {
    const bool stiff = level < kStiffLevels;
    const float reach_in_cells = stiff ? kSlopeReach / float(1 << level) : 0;
    const Index stencil = stiff ? 2 : 1;
    const Index halo = kSweeps * stencil + kSlopeSamples;
    Raster samples = known(level, tile.grown({halo, halo}));
    const Window voids = box_of_voids(samples.view(), tile);
    if (!voids.empty()) {
      const Window joined = with_voids_joined(samples.view(), voids, stencil);
      const Window area = overlap(joined.grown({stencil, stencil}), samples.window());
      relax(samples, area, voids, filled_above(level, joined), reach_in_cells * reach_in_cells);
    }
    Raster result(tile);
    copy(samples.view().crop(tile), result.view());
    return result;
  }

  // Asks the next level only about voids with little that is valid near them, so the climb ends at the nearest land.
  void fill_by_means(std::size_t level, View out) const {
    const Window voids = box_of_voids(out, out.window);
    if (voids.empty()) return;
    const bool decisive = level >= kFirstDecisiveLevel;
    const Index radius = decisive ? kDecisiveRadius : kMeanRadius;
    const Raster around = known(level, voids.grown({radius, radius}));
    const View part = out.crop(voids);
    std::vector<std::pair<Window, NearbyMean>> uncertain;
    Window box;
    for (Index r = 0; r < voids.height; ++r) {
      for (Index c = 0; c < voids.width; ++c) {
        if (!is_void(part(c, r))) continue;
        const Window cell{voids.column + c, voids.row + r, 1, 1};
        const NearbyMean mean =
            nearby_mean(around, cell.column - around.window().column, cell.row - around.window().row, decisive);
        part(c, r) = float(mean.height);
        if (mean.trust == 1) continue;
        uncertain.emplace_back(cell, mean);
        box = enclosing(box, cell);
      }
    }
    if (uncertain.empty()) return;
    const Raster above = filled_above(level, box);
    for (const auto& [cell, mean] : uncertain) {
      const double far = doubled_at(above, cell.column, cell.row);
      out.crop(cell)(0, 0) = float(far + mean.trust * (mean.height - far));
    }
  }

  std::shared_ptr<const HeightmapReader> file_;
  std::string name_;
  std::deque<Level> levels_;  // A cell covers four of the level before. The first is the file, the last one cell.
  std::size_t swept_levels_ = 0;
};

}  // namespace

std::shared_ptr<HeightmapReader> with_voids_filled(std::shared_ptr<const HeightmapReader> file, std::string name) {
  return std::make_shared<VoidFiller>(std::move(file), std::move(name));
}

Index count_voids(const HeightmapReader& file, const Window& window) {
  const Window inside = overlap(window, {0, 0, file.info().columns, file.info().rows});
  Index voids = 0;
  for_each_tile(inside, 4 * kReadSide, inside, [&](const Window& tile) {
    Raster samples(tile);
    file.read(samples.view());
    voids += voids_among(samples.samples().data(), samples.window().samples());
  });
  return voids;
}

}  // namespace esker::ops
