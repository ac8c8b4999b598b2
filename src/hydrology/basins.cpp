#include "hydrology/basins.h"

#include <numeric>
#include <utility>

namespace esker::hydrology::detail {
namespace {

// In each round, every group of basins joins another by its lowest pass (Boruvka 1926).
std::vector<Pass> spanning_tree(std::vector<Pass> passes, std::size_t basins) {
  std::vector<Cell> leader(basins);
  std::iota(leader.begin(), leader.end(), 0);
  const auto group_of = [&](Cell basin) {
    while (leader[basin] != basin) basin = leader[basin] = leader[leader[basin]];
    return basin;
  };
  std::vector<Pass> tree;
  std::vector<const Pass*> lowest;
  while (!passes.empty()) {
    lowest.assign(basins, nullptr);
    for (const Pass& pass : passes) {
      for (const Cell group : pass.basins) {
        if (lowest[group] == nullptr || pass.rank < lowest[group]->rank) lowest[group] = &pass;
      }
    }
    for (const Pass* pass : lowest) {
      if (pass == nullptr) continue;
      const Cell one = group_of(pass->basins[0]);
      const Cell other = group_of(pass->basins[1]);
      if (one == other) continue;
      leader[std::max(one, other)] = std::min(one, other);
      tree.push_back(*pass);
    }
    for (Pass& pass : passes) pass.basins = {group_of(pass.basins[0]), group_of(pass.basins[1])};
    std::erase_if(passes, [](const Pass& pass) { return pass.basins[0] == pass.basins[1]; });
  }
  return tree;
}

}  // namespace

Cells<Cell> basins_of(const Bands& bands, const Cells<Cell>& lowest, const std::vector<Cell>& pits) {
  const CellRows& rows = bands.rows;
  Cells<Cell> ends(rows.cells());  // Where each cell's way stops, or leaves its band.
  parallel_for(bands.count, [&](Index band) {
    const Cell first = bands.begin(band);
    const Cell end = bands.begin(band + 1);
    Cell* const to = ends.data();
    std::copy(lowest.data() + first, lowest.data() + end, to + first);
    for (Cell moved = 1; moved != 0;) {
      const auto jump = [&](Cell i) {
        const Cell next = to[i];
        const Cell after = to[pick(std::uint32_t(next - first) < std::uint32_t(end - first), next, i)];
        to[i] = after;
        moved |= after ^ next;
      };
      for (Cell i = first; i < end; ++i) jump(i);
      moved = 0;
      for (Cell i = end; i-- > first;) jump(i);
    }
  });
  // A way can enter a band only by its first or last row.
  const auto settle_row = [&](Cell row) {
    for (Cell i = rows.start(row); i < rows.start(row + 1); ++i) {
      Cell end = i;
      while (ends[end] != end) end = ends[end];
      for (Cell on = i; on != end;) on = std::exchange(ends[on], end);
    }
  };
  for (Index band = 0; band < bands.count; ++band) {
    settle_row(bands.first_row(band));
    settle_row(bands.first_row(band + 1) - 1);
  }
  Cells<Cell> basins(rows.cells(), 0);
  for (std::size_t n = 0; n < pits.size(); ++n) basins[pits[n]] = Cell(n + 1);
  parallel_for(bands.count, [&](Index band) {
    for (Cell i = bands.begin(band), end = bands.begin(band + 1); i < end; ++i) {
      if (ends[i] != i) basins[i] = basins[ends[ends[i]]];
    }
  });
  return basins;
}

void spill(const Cells<Cell>& basins, std::size_t pits, std::vector<Pass> passes, Cells<Cell>& way) {
  const std::vector<Pass> tree = spanning_tree(std::move(passes), pits + 1);

  // The tree is taken apart from its leaves: a basin with one pass left spills by that one.
  struct Left {
    Cell count = 0;
    std::size_t passes = 0;  // Their places in `tree`, combined by exclusive or.
  };
  std::vector<Left> left(pits + 1);
  const auto tally = [&](std::size_t pass, Cell change) {
    for (const Cell i : tree[pass].cells) {
      left[basins[i]].count += change;
      left[basins[i]].passes ^= pass;
    }
  };
  for (std::size_t pass = 0; pass < tree.size(); ++pass) tally(pass, 1);
  for (Cell leaf = 1; leaf < std::ssize(left); ++leaf) {
    for (Cell basin = leaf; basin != 0 && left[basin].count == 1;) {
      auto [inside, outside] = tree[left[basin].passes].cells;
      if (basins[inside] != basin) std::swap(inside, outside);
      tally(left[basin].passes, -1);
      basin = basins[outside];
      while (inside != outside) {  // Turns round the way from the pass to the pit.
        const Cell next = std::exchange(way[inside], outside);
        outside = std::exchange(inside, next);
      }
    }
  }
}

}  // namespace esker::hydrology::detail
