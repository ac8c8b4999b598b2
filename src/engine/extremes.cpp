#include "engine/extremes.h"

#include <numeric>

#include "core/parallel.h"
#include "engine/plan.h"
#include "engine/reader.h"

namespace esker {
namespace {

constexpr Index kCoarsening = 16;
constexpr Index kMostBlocks = Index(1) << 22;

// A window, cut into squares from its north-west corner.
struct Squares {
  Window window;
  Index side;

  Index across() const { return ceil_div(window.width, side); }
  Index count() const { return across() * ceil_div(window.height, side); }
  Window operator[](Index i) const {
    return overlap(window, {window.column + i % across() * side, window.row + i / across() * side, side, side});
  }
};

// For each square, the range of the coarse samples in and around it.
std::vector<Range> preview(const Surface& surface, const Grid& grid, const Squares& squares, const Progress& progress) {
  Grid coarse = grid;
  coarse.columns = ceil_div(grid.columns - 1, kCoarsening) + 1;
  coarse.rows = ceil_div(grid.rows - 1, kCoarsening) + 1;
  const double across = double(coarse.columns - 1) / double(grid.columns - 1);
  const double down = double(coarse.rows - 1) / double(grid.rows - 1);
  const auto around = [&](const Window& fine) {
    const auto column = Index(std::floor(double(fine.column) * across));
    const auto row = Index(std::floor(double(fine.row) * down));
    return Window{column, row, Index(std::ceil(double(fine.end_column() - 1) * across)) - column + 1,
                  Index(std::ceil(double(fine.end_row() - 1) * down)) - row + 1};
  };
  std::vector<Range> ranges(squares.count());
  const auto tally = [&](ConstView band) {
    for (Index first = 0; first < squares.count(); first += squares.across()) {
      if (overlap(around(squares[first]), band.window).empty()) continue;
      for (Index i = first; i < first + squares.across(); ++i) {
        ranges[i].include(statistics_of(band.crop(overlap(around(squares[i]), band.window))).range);
      }
    }
  };
  surface.stream(coarse, around(squares.window), tally, {.cancel = progress.cancel});
  return ranges;
}

}  // namespace

Statistics likely_extremes(const Surface& surface, const Grid& grid, const Window& window, const Progress& progress) {
  const Plan plan(*surface.node(), grid, progress);
  const Squares squares{window, plan.block_side(window)};
  if (squares.count() > kMostBlocks) return surface.statistics(grid, window, progress);
  std::vector<Range> expected;
  try {
    expected = preview(surface, grid, squares, progress);
  } catch (const InputError&) {  // A grid that nobody asked for must not fail the work.
    return surface.statistics(grid, window, progress);
  }

  Statistics found;
  Range surprise{0, 0};  // How far below and above its preview any square has reached.
  std::vector<bool> measured(squares.count());
  Index done = 0;
  const auto measure = [&](const std::vector<Index>& chosen) {
    std::vector<Statistics> parts(chosen.size());
    parallel_for(std::ssize(chosen), [&](Index k) {
      progress.check();
      const ReaderScope scope(progress);
      const Scratch block(squares[chosen[k]]);
      plan.run(block.view());
      parts[k] = statistics_of(block.view());
    });
    for (std::size_t k = 0; k < chosen.size(); ++k) {
      found.include(parts[k]);
      surprise.low = std::min(surprise.low, parts[k].range.low - expected[chosen[k]].low);
      surprise.high = std::max(surprise.high, parts[k].range.high - expected[chosen[k]].high);
    }
    done += std::ssize(chosen);
    progress.report("measuring", double(done) / double(squares.count()));
  };

  // From the highest square down, then from the lowest up, until none could beat the record even with twice the
  // greatest surprise.
  std::vector<Index> order(squares.count());
  std::iota(order.begin(), order.end(), 0);
  for (const bool high : {true, false}) {
    const auto reach = [&](const Range& range) { return high ? range.high : -range.low; };
    std::ranges::sort(order, {}, [&](Index i) { return std::pair(-reach(expected[i]), i); });
    constexpr std::size_t kFirstBatch = 8, kLargestBatch = 256;
    for (std::size_t next = 0; next < order.size();) {
      std::vector<Index> chosen;
      const std::size_t end = std::min(next + std::clamp(next, kFirstBatch, kLargestBatch), order.size());
      for (; next < end; ++next) {
        const Index i = order[next];
        const bool hopeless = reach(expected[i]) + 2 * reach(surprise) <= reach(found.range);
        if (measured[i] || (hopeless && next >= kFirstBatch)) continue;
        measured[i] = true;
        chosen.push_back(i);
      }
      if (!chosen.empty()) measure(chosen);
    }
  }
  progress.report("measuring", 1);
  return found;
}

}  // namespace esker
