#include "import/mosaic.h"

#include <fmt/format.h>

#include "core/error.h"
#include "core/resample.h"
#include "formats/gis.h"
#include "formats/reading.h"
#include "import/folder.h"
#include "import/numbered.h"
#include "import/watch.h"

namespace esker::ops {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostFiles = 1 << 15;
constexpr std::size_t kMostWarnings = 8;
constexpr double kAligned = 0.01;  // Cells. Headers state places to a few decimals.

void check_count(std::size_t files) {
  if (files > kMostFiles) {
    throw InputError(fmt::format("a mosaic has too many files: the limit is {}", kMostFiles),
                     "import those that the world needs");
  }
}

void check_side(double samples) {
  if (samples < double(kMaxFileSide) + 0.5) return;
  throw InputError(
      fmt::format("the files together span {:.0f} samples, and the limit is {} a side", samples, kMaxFileSide),
      "leave out those that lie far from the rest");
}

struct Piece {
  fs::path path;
  Grid grid;
  Window window;  // Of the mosaic.
  bool aligned = false;
};

// Infinite along a side that has one sample.
Vec2 spacing_of(const Grid& grid) {
  constexpr double kUnknown = std::numeric_limits<double>::infinity();
  return {grid.columns > 1 ? grid.spacing().x : kUnknown, grid.rows > 1 ? grid.spacing().y : kUnknown};
}

// One side of a mosaic, or of a piece.
struct Span {
  double first = 0;
  double length = 0;
  Index samples = 0;
  double step = 0;
};

// The lattice of the finest piece, drawn out over them all.
Span spanning(const std::vector<Span>& pieces) {
  const Span* finest = pieces.data();
  Range all;
  for (const Span& piece : pieces) {
    if (piece.step < finest->step * (1 - 1e-6)) finest = &piece;
    all.include({piece.first, piece.first + piece.length});
  }
  const double step = finest->step;
  if (!(step > 0) || std::isinf(step)) throw InputError("the files are all one sample wide, so they state no spacing");
  const auto snapped = [&](double end, double inward) {
    const double cells = (end - finest->first) / step;
    if (std::abs(cells - std::round(cells)) < kAligned) return end;
    return finest->first + step * std::round(cells + inward * 0.5);
  };
  const double first = snapped(all.low, 1);
  const double length = snapped(all.high, -1) - first;
  check_side(length / step + 1);
  return {first, length, std::llround(length / step) + 1, step};
}

class Mosaic final : public HeightmapReader {
 public:
  Mosaic(const std::vector<fs::path>& files, std::unique_ptr<const FilePool> pool) : pool_(std::move(pool)) {
    for (const fs::path& file : files) add(file);
    if (!info_.extent) {
      lay_out_by_name(files);
      return;
    }
    if (info_.in_degrees) close_date_line();
    lay_out();
  }

  const HeightmapInfo& info() const override { return info_; }

  void read(View out) const override {
    fill(out, kVoid);
    for (std::size_t i = 0; i < pieces_.size(); ++i) {
      const Window shared = overlap(pieces_[i].window, out.window);
      if (shared.empty()) continue;
      const Raster samples = samples_of(i, shared);
      const View part = out.crop(shared);
      for (Index r = 0; r < shared.height; ++r) {
        for (Index c = 0; c < shared.width; ++c) {
          if (!std::isnan(samples(c, r))) part(c, r) = samples(c, r);
        }
      }
    }
  }

 private:
  void add(const fs::path& path) {
    const HeightmapInfo& own = pool_->info(path);
    pieces_.push_back({path, {own.extent.value_or(Extent{}), own.columns, own.rows}});
    refuse_unplaced(path, pieces_.front().path);
    refuse_unplaced(pieces_.front().path, path);
    if (pieces_.size() == 1) {
      info_ = own;
      return;
    }
    if (!same_crs(own.crs, info_.crs)) {
      throw InputError(fmt::format("{} is in {}, but {} is in {}", path.string(), crs_name(own.crs),
                                   pieces_.front().path.string(), crs_name(info_.crs)),
                       "import the files of each coordinate system in a layer of their own");
    }
    if (own.step != info_.step) info_.step.reset();
    if (own.unscaled_codes != info_.unscaled_codes) info_.unscaled_codes.reset();
    for (const std::string& warning : own.warnings) {
      if (info_.warnings.size() < kMostWarnings) info_.warnings.push_back(warning);
    }
  }

  // Tiles that are placed by their names join only others of their set.
  void refuse_unplaced(const fs::path& path, const fs::path& other) const {
    if (pool_->info(path).extent) return;
    const std::optional<TileName> name = tile_name(path);
    const std::optional<TileName> other_name = tile_name(other);
    if (name && other_name && name->set == other_name->set && !pool_->info(other).extent) return;
    throw InputError(
        fmt::format("{} states no place, so it cannot be part of a mosaic", path.string()),
        "give it a sidecar with an origin and a size, name all the tiles like land_x0_y0, or leave it out");
  }

  // Like any one of its tiles, the whole states no place.
  void lay_out_by_name(const std::vector<fs::path>& files) {
    const std::vector<Window> windows = lay_numbered_tiles(files, *pool_);
    Window whole;
    for (std::size_t i = 0; i < pieces_.size(); ++i) {
      pieces_[i].window = windows[i];
      pieces_[i].aligned = true;
      whole = enclosing(whole, windows[i]);
    }
    check_side(double(std::max(whole.width, whole.height)));
    info_.columns = whole.width;
    info_.rows = whole.height;
  }

  // Files either side of the date line are neighbours.
  void close_date_line() {
    Range stated;
    Range eastward;
    const auto turn = [](const Piece& piece) { return piece.grid.extent.center().x < 0 ? 360.0 : 0.0; };
    for (const Piece& piece : pieces_) {
      const auto [origin, size] = piece.grid.extent;
      stated.include({origin.x, origin.x + size.x});
      eastward.include({origin.x + turn(piece), origin.x + size.x + turn(piece)});
    }
    if (eastward.span() > stated.span() - 1) return;
    for (Piece& piece : pieces_) piece.grid.extent.origin.x += turn(piece);
  }

  void lay_out() {
    std::vector<Span> across;
    std::vector<Span> down;
    for (const Piece& piece : pieces_) {
      const Grid& own = piece.grid;
      across.push_back({own.extent.origin.x, own.extent.size.x, own.columns, spacing_of(own).x});
      down.push_back({own.extent.origin.y, own.extent.size.y, own.rows, spacing_of(own).y});
    }
    const Span x = spanning(across);
    const Span y = spanning(down);
    grid_ = {{{x.first, y.first}, {x.length, y.length}}, x.samples, y.samples};
    info_.columns = grid_.columns;
    info_.rows = grid_.rows;
    info_.extent = grid_.extent;
    for (Piece& piece : pieces_) place(piece);
  }

  void place(Piece& piece) {
    const Grid& own = piece.grid;
    const auto [origin, size] = own.extent;
    const Range columns{grid_.column_at(origin.x), grid_.column_at(origin.x + size.x)};
    const Range rows{grid_.row_at(origin.y + size.y), grid_.row_at(origin.y)};
    const auto fits = [](Range at, Index samples) {
      const double first = std::round(at.low);
      return std::abs(at.low - first) < kAligned && std::abs(at.high - first - double(samples - 1)) < kAligned;
    };
    piece.aligned = fits(columns, own.columns) && fits(rows, own.rows);
    if (piece.aligned) {
      piece.window = {std::llround(columns.low), std::llround(rows.low), own.columns, own.rows};
      return;
    }
    if (std::min(own.columns, own.rows) < 2) {
      throw InputError(fmt::format("{} is one sample wide, and off the grid of the other files", piece.path.string()));
    }
    // A sample stands for its cell, so abutting files leave no gap.
    const Vec2 reach{own.spacing().x / grid_.spacing().x / 2 + kAligned,
                     own.spacing().y / grid_.spacing().y / 2 + kAligned};
    const auto left = Index(std::ceil(columns.low - reach.x));
    const auto top = Index(std::ceil(rows.low - reach.y));
    piece.window = {left, top, Index(columns.high + reach.x) + 1 - left, Index(rows.high + reach.y) + 1 - top};
    info_.step.reset();
  }

  Raster samples_of(std::size_t index, const Window& window) const {
    const Piece& piece = pieces_[index];
    const auto file = pool_->reader(piece.path);
    if (file->info().columns != piece.grid.columns || file->info().rows != piece.grid.rows) {
      throw InputError(fmt::format("{} changed while it was being read", piece.path.string()));
    }
    const auto read_own = [&](const Window& own) {
      Raster samples(own);
      file->read(samples.view());
      return samples;
    };
    if (piece.aligned) {
      return read_own(
          {window.column - piece.window.column, window.row - piece.window.row, window.width, window.height});
    }
    Raster result(window);
    Raster part;
    const auto source = [&](const Window& own) -> ConstView { return (part = read_own(own)).view(); };
    Resampler{piece.grid, grid_, Edges::continued}.apply(source, result.view());
    return result;
  }

  std::unique_ptr<const FilePool> pool_;
  HeightmapInfo info_;
  Grid grid_;
  std::vector<Piece> pieces_;
};

}  // namespace

std::vector<fs::path> heightmaps_in(const fs::path& path) {
  std::vector<fs::path> files = heightmap_files(path);
  check_count(files.size());
  return files;
}

std::shared_ptr<const HeightmapReader> open_mosaic(const std::vector<fs::path>& paths, OpenHeightmap open) {
  auto pool = std::make_unique<const FilePool>(watching(std::move(open)));
  std::vector<fs::path> files;
  for (const fs::path& path : paths) {
    std::vector<fs::path> own = heightmaps_in(path);
    check_count(files.size() + own.size());
    std::ranges::move(elevation_models(std::move(own), *pool), std::back_inserter(files));
  }
  if (files.size() == 1) return pool->reader(files.front());
  return std::make_shared<Mosaic>(files, std::move(pool));
}

bool is_mosaic(const HeightmapReader& file) { return dynamic_cast<const Mosaic*>(&file) != nullptr; }

}  // namespace esker::ops
