#include "ops/heightmap/ground_mask.h"

#include "core/maths.h"

namespace esker::ops {

GroundMask::GroundMask(Index columns, Index rows, const std::function<void(View)>& read)
    : columns_(columns), rows_(rows) {
  const Index band = std::clamp<Index>((Index(1) << 22) / columns, 1, 256);
  for (Index top = 0; top < rows; top += band) {
    Raster values(Window{0, top, columns, std::min(band, rows - top)});
    read(values.view());
    for (Index r = 0; r < values.height(); ++r) {
      Row& row = rows_[top + r];
      for (Index c = 0; c < columns; ++c) {
        if (!(values(c, r) > 0.5F)) continue;
        if (row.empty() || row.back().last != c - 1) row.push_back({c, c});
        row.back().last = c;
      }
    }
  }
}

GroundMask::Row::const_iterator GroundMask::run_from(const Row& row, double column) {
  return std::ranges::partition_point(row, [column](const Run& run) { return double(run.last) < column; });
}

GroundMask::Row GroundMask::gaps_in(const Row& row) const {
  Row gaps;
  Index next = 0;
  for (const Run& run : row) {
    if (run.first > next) gaps.push_back({next, run.first - 1});
    next = run.last + 1;
  }
  if (next < columns_) gaps.push_back({next, columns_ - 1});
  return gaps;
}

GroundMask GroundMask::with_holes_filled() const {
  const Index rows = std::ssize(rows_);
  std::vector<Row> gaps(rows);
  std::vector<std::vector<bool>> in_collar(rows);
  std::vector<std::pair<Index, Run>> front;
  const auto reach = [&](Index r, Index k) {
    if (!in_collar[r][k]) front.emplace_back(r, gaps[r][k]);
    in_collar[r][k] = true;
  };
  for (Index r = 0; r < rows; ++r) {
    gaps[r] = gaps_in(rows_[r]);
    in_collar[r].resize(gaps[r].size());
    for (Index k = 0; k < std::ssize(gaps[r]); ++k) {
      if (r == 0 || r == rows - 1 || gaps[r][k].first == 0 || gaps[r][k].last == columns_ - 1) reach(r, k);
    }
  }
  while (!front.empty()) {
    const auto [row, run] = front.back();
    front.pop_back();
    for (const Index r : {row - 1, row + 1}) {
      if (r < 0 || r >= rows) continue;
      for (auto gap = run_from(gaps[r], double(run.first)); gap != gaps[r].end() && gap->first <= run.last; ++gap) {
        reach(r, gap - gaps[r].begin());
      }
    }
  }
  GroundMask filled = *this;
  for (Index r = 0; r < rows; ++r) {
    Row collar;
    for (Index k = 0; k < std::ssize(gaps[r]); ++k) {
      if (in_collar[r][k]) collar.push_back(gaps[r][k]);
    }
    filled.rows_[r] = gaps_in(collar);
  }
  return filled;
}

void GroundMask::read(View out) const {
  const Window& window = out.window;
  for (Index r = 0; r < window.height; ++r) {
    std::fill_n(out.row(r), window.width, 0.0F);
    if (window.row + r < 0 || window.row + r >= std::ssize(rows_)) continue;
    const Row& row = rows_[window.row + r];
    for (auto run = run_from(row, double(window.column)); run != row.end() && run->first < window.end_column(); ++run) {
      const Index first = std::max(run->first, window.column);
      std::fill_n(out.row(r) + (first - window.column), std::min(run->last + 1, window.end_column()) - first, 1.0F);
    }
  }
}

bool GroundMask::holds(Vec2 place) const {
  constexpr double kRounding = 1e-5;  // Cells.
  const double north = std::floor(place.y + kRounding);
  const double south = std::ceil(place.y - kRounding);
  if (!(north >= 0 && south < double(rows_.size()))) return false;
  const auto in_row = [&](const Row& row) {
    const auto run = run_from(row, place.x - kRounding);
    return run != row.end() && double(run->first) <= place.x + kRounding;
  };
  return in_row(rows_[Index(north)]) && in_row(rows_[Index(south)]);
}

double GroundMask::distance(Vec2 place, Vec2 cell, double most) const {
  const Index rows = std::ssize(rows_);
  const auto nearest = Index(std::clamp(std::round(place.y), 0.0, double(rows - 1)));
  double least = most * most;
  for (const Index way : {-1, 1}) {
    for (Index r = nearest; r >= 0 && r < rows; r += way) {
      const double down = maths::square((double(r) - place.y) * cell.y);
      if (down >= least) break;
      const auto offer = [&](double columns) { least = std::min(least, down + maths::square(columns * cell.x)); };
      const auto run = run_from(rows_[r], place.x);
      if (run != rows_[r].end()) offer(std::max(double(run->first) - place.x, 0.0));
      if (run != rows_[r].begin()) offer(place.x - double(std::prev(run)->last));
    }
  }
  return std::sqrt(least);
}

}  // namespace esker::ops
