// Where a block's samples lie on one level of a Drainage. A visit is visit(sample, column, row): samples count row by
// row.
#pragma once

#include "hydrology/drainage.h"
#include "ops/planes/faces.h"

namespace esker::ops {

using hydrology::Fixed;

struct Placement {
  explicit Placement(const Grid& level) : metres{float(level.spacing().x), float(level.spacing().y)} {}

  static Fixed fixed(double index) { return Fixed(std::floor(index * hydrology::kFixedCell + 0.5)); }
  // The span of both ends of a segment along one axis, and `reach` metres past them.
  static std::pair<Fixed, Fixed> span(Fixed one, Fixed other, float reach, float cell) {
    const auto slack = Fixed(reach / cell * hydrology::kFixedCell) + 1;
    return {std::min(one, other) - slack, std::max(one, other) + slack};
  }

  struct {
    float east;
    float south;
  } metres;  // Across a cell.
};

class FlatPlacement : public Placement {
 public:
  FlatPlacement(const Grid& level, const Grid& grid, const Window& window) : Placement(level) {
    // Each period of a wrapped grid gets the same fractions, and so the same bits.
    const auto place = [&](double index, Index laps, Index period) {
      return fixed(index) + (grid.wrap ? laps * period * hydrology::kFixedCell : 0);
    };
    for (Index c = window.column; c < window.end_column(); ++c) {
      columns_.push_back(place(level.column_at(grid.x(c)), floor_div(c, grid.columns - 1), level.columns - 1));
    }
    for (Index r = window.row; r < window.end_row(); ++r) {
      // A wrapped grid's first row has the position of its last.
      const Index laps = floor_div(r - 1, grid.rows - 1);
      rows_.push_back(place(level.row_at(grid.y(r)), laps, level.rows - 1));
    }
  }

  // The level's samples about them.
  Window window() const {
    using hydrology::kFixedBits;
    const Index west = columns_.front() >> kFixedBits;
    const Index north = rows_.front() >> kFixedBits;
    return {west, north, (columns_.back() >> kFixedBits) - west + 2, (rows_.back() >> kFixedBits) - north + 2};
  }

  void each(auto visit) const { each_in({0, std::ssize(columns_)}, {0, std::ssize(rows_)}, visit); }
  // Calls visit(first sample, samples a row, columns, rows) if any lie within these metres of a node, along each axis.
  void box_about(const hydrology::StreamNode& node, float east, float south, auto visit) const {
    const Run across = within(columns_, span(node.column, node.column, east, metres.east));
    const Run down = within(rows_, span(node.row, node.row, south, metres.south));
    if (across.first == across.second || down.first == down.second) return;
    visit(down.first * std::ssize(columns_) + across.first, std::ssize(columns_),
          std::span(columns_).subspan(across.first, across.second - across.first),
          std::span(rows_).subspan(down.first, down.second - down.first));
  }
  // At least those within `reach` metres.
  void each_near(const hydrology::Segment& segment, float reach, auto visit) const {
    each_in(within(columns_, span(segment.from.column, segment.to.column, reach, metres.east)),
            within(rows_, span(segment.from.row, segment.to.row, reach, metres.south)), visit);
  }

 private:
  using Run = std::pair<Index, Index>;

  static Run within(const std::vector<Fixed>& places, std::pair<Fixed, Fixed> ends) {
    return {std::ranges::lower_bound(places, ends.first) - places.begin(),
            std::ranges::upper_bound(places, ends.second) - places.begin()};
  }

  void each_in(Run across, Run down, auto visit) const {
    for (Index r = down.first; r < down.second; ++r) {
      for (Index c = across.first; c < across.second; ++c) visit(r * std::ssize(columns_) + c, columns_[c], rows_[r]);
    }
  }

  std::vector<Fixed> columns_;
  std::vector<Fixed> rows_;
};

// The same for those of a planet's block that lie on one face.
class FacePlacement : public Placement {
 public:
  FacePlacement(const Grid& level, const hydrology::Cube& cube, const erosion::FaceSamples& samples, Index width)
      : Placement(level),
        cube_(cube),
        samples_(samples),
        west_(cube.face(samples.face()).column * hydrology::kFixedCell),
        width_(width) {}

  Window window() const { return samples_.window(cube_); }

  void each(auto visit) const {
    for (const auto& sample : samples_.all()) pass(sample, visit);
  }
  void each_near(const hydrology::Segment& segment, float reach, auto visit) const {
    const auto [west, east] = span(segment.from.column - west_, segment.to.column - west_, reach, metres.east);
    const auto [north, south] = span(segment.from.row, segment.to.row, reach, metres.south);
    const double share = 1 / double(cube_.side * hydrology::kFixedCell);
    samples_.each_within(Vec2{double(west - 1), double(north - 1)} * share,
                         Vec2{double(east + 1), double(south + 1)} * share,
                         [&](const auto& sample) { pass(sample, visit); });
  }

 private:
  void pass(const erosion::FaceSamples::Sample& sample, auto& visit) const {
    const auto side = double(cube_.side);
    visit(sample.row * width_ + sample.column, west_ + fixed(sample.at.x * side), fixed(sample.at.y * side));
  }

  hydrology::Cube cube_;
  const erosion::FaceSamples& samples_;
  Fixed west_;
  Index width_;
};

// Between them, the placements that work(placement) gets hold each sample of a window once.
void each_placement(const hydrology::Drainage& drainage, int level, const Grid& grid, const Window& window, auto work) {
  if (!grid.planet) return work(FlatPlacement(drainage.grid(level), grid, window));
  const auto faces = erosion::on_faces(grid, window);
  for (const erosion::FaceSamples& part : *faces) {
    work(FacePlacement(drainage.grid(level), *drainage.cube(level), part, window.width));
  }
}

}  // namespace esker::ops
