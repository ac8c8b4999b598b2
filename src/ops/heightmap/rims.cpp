#include "ops/heightmap/rims.h"

#include <array>
#include <span>

namespace esker::ops {
namespace {

constexpr double kHighestShore = 5;        // Metres above the sea: a beach, a quay or a dyke.
constexpr double kHighestCliff = 500;      // Metres. Every real coast is lower somewhere.
constexpr double kWidestCollar = 1.0 / 8;  // Of the file's side.

// The way from a void to the valid sample beside it.
struct Facing {
  Index dx = 0;
  Index dy = 0;
};
constexpr std::array<Facing, 4> kFacings{{{1, 0}, {-1, 0}, {0, 1}, {0, -1}}};

// Of the lines that a rim sample lies on, the one that is most like a cut.
enum class Line : std::uint8_t { ragged, along_grid, slanted, collar };

class RimFinder {
 public:
  RimFinder(const Raster& samples, const HeightmapInfo& file, const SeaSetting& sea)
      : samples_(samples), file_(file), sea_(sea), lines_(samples.samples().size(), Line::ragged) {
    for (const Facing facing : kFacings) trace_lines(facing);
  }

  // From the corner of `samples`, as are all columns and rows here.
  std::optional<Rim> rim_at(Index c, Index r) const {
    std::optional<Rim> rim;
    for (const Facing facing : kFacings) {
      if (!faces(c, r, facing)) continue;
      const double height = samples_(c + facing.dx, r + facing.dy) - double(float(sea_.level));
      const Rim::Kind kind = kind_of(c, r, facing, height);
      if (!rim) rim = {samples_.window().column + c, samples_.window().row + r, kind, float(height)};
      rim->kind = std::min(rim->kind, kind);
      rim->height = std::max(rim->height, float(height));
    }
    return rim;
  }

 private:
  bool inside(Index c, Index r) const { return c >= 0 && r >= 0 && c < samples_.width() && r < samples_.height(); }
  bool valid(Index c, Index r) const { return inside(c, r) && std::isfinite(samples_(c, r)); }
  bool faces(Index c, Index r, Facing facing) const {
    return inside(c, r) && !std::isfinite(samples_(c, r)) && valid(c + facing.dx, r + facing.dy);
  }

  Rim::Kind kind_of(Index c, Index r, Facing facing, double height) const {
    if (height <= 0) return Rim::Kind::shore;
    const Line line = lines_[r * samples_.width() + c];
    if (line == Line::collar || (line == Line::along_grid && sea_.tiled)) return Rim::Kind::cut;
    if (height <= kHighestShore) return Rim::Kind::shore;
    if (line == Line::slanted) return Rim::Kind::cut;
    // A coarse grid's last sample of land may be well up a slope that reaches the sea before the next.
    const Index x = c + 2 * facing.dx;
    const Index y = r + 2 * facing.dy;
    const double fall = valid(x, y) ? samples_(x, y) - samples_(c + facing.dx, r + facing.dy) : 0;
    if (height - 1.5 * fall <= kHighestShore) return Rim::Kind::shore;
    return height <= kHighestCliff ? Rim::Kind::cliff : Rim::Kind::high_cliff;
  }

  // Follows each run of rim samples with one facing, a step at a time at right angles to that.
  void trace_lines(Facing facing) {
    const bool upright = facing.dx != 0;
    const auto index = [&](Index across, Index along) {
      return upright ? along * samples_.width() + across : across * samples_.width() + along;
    };
    std::vector<bool> taken(lines_.size());
    const auto is_next = [&](Index across, Index along) {
      return faces(upright ? across : along, upright ? along : across, facing) && !taken[index(across, along)];
    };
    std::vector<Index> run;
    for (Index first = 0; first < (upright ? samples_.height() : samples_.width()); ++first) {
      for (Index start = 0; start < (upright ? samples_.width() : samples_.height()); ++start) {
        if (!is_next(start, first)) continue;
        for (run = {start};;) {
          const Index along = first + std::ssize(run);
          taken[index(run.back(), along - 1)] = true;
          constexpr std::array<Index, 5> kSteps{0, -1, 1, -2, 2};
          const auto* step = std::ranges::find_if(kSteps, [&](Index by) { return is_next(run.back() + by, along); });
          if (step == kSteps.end()) break;
          run.push_back(run.back() + *step);
        }
        const Index length = straight_length(file_);
        for (Index i = 0; i + length <= std::ssize(run); ++i) {
          const Line line = line_of(std::span(run).subspan(i, length), facing);
          for (Index k = i; k < i + length && line != Line::ragged; ++k) {
            Line& known = lines_[index(run[k], first + k)];
            known = std::max(known, line);
          }
        }
      }
    }
  }

  Line line_of(std::span<const Index> run, Facing facing) const {
    const auto steps = double(run.size() - 1);
    const double slack = 1 + steps / 256;  // A straight line's samples lie within 1 of their chord.
    const auto drift = double(run.back() - run.front());
    for (std::size_t i = 0; i < run.size(); ++i) {
      if (std::abs(double(run[i] - run.front()) - drift * double(i) / steps) > slack) return Line::ragged;
    }
    const bool upright = facing.dx != 0;
    const Index side = upright ? file_.columns : file_.rows;
    const Index place = run[run.size() / 2] + (upright ? samples_.window().column : samples_.window().row);
    const Index to_edge = facing.dx + facing.dy > 0 ? place + 1 : side - place;
    if (double(to_edge) <= kWidestCollar * double(side)) return Line::collar;
    return drift == 0 ? Line::along_grid : Line::slanted;
  }

  const Raster& samples_;
  const HeightmapInfo& file_;
  const SeaSetting& sea_;
  std::vector<Line> lines_;
};

}  // namespace

Index straight_length(const HeightmapInfo& file) {
  return std::clamp<Index>(std::min(file.columns, file.rows) / 3, 8, 128);
}

std::vector<Rim> find_rims(const Raster& samples, const Window& tile, const HeightmapInfo& file,
                           const SeaSetting& sea) {
  const RimFinder finder(samples, file, sea);
  std::vector<Rim> rims;
  for (Index r = tile.row; r < tile.end_row(); ++r) {
    for (Index c = tile.column; c < tile.end_column(); ++c) {
      if (const auto rim = finder.rim_at(c - samples.window().column, r - samples.window().row)) rims.push_back(*rim);
    }
  }
  return rims;
}

}  // namespace esker::ops
