// Each cell drains to its lowest neighbour, which parts the plane into basins: one for each pit, and one for all the
// outlets. A minimum spanning tree of the passes between them says where each spills (Cordonnier, Bovy & Braun 2019).
// Only the work on pits and their ways out is left to one thread.
#include "ops/erode/flood.h"

#include <numeric>

namespace esker::erosion {
namespace {

// Rows that one thread takes at a time.
struct Bands {
  explicit Bands(Shape of) : shape(of), rows(std::max((1 << 15) / of.width, 8)), count(ceil_div(of.height, rows)) {}

  Cell begin(Index band) const { return std::min(Cell(band) * rows, shape.height) * shape.width; }

  // What find(begin, end, list) lists for each band, in order.
  template <class T>
  std::vector<T> gather(auto find) const {
    std::vector<std::vector<T>> lists(count);
    parallel_for(count, [&](Index band) {
      std::vector<T> list;
      find(begin(band), begin(band + 1), list);
      lists[band] = std::move(list);
    });
    std::vector<T> all;
    for (const std::vector<T>& list : lists) all.insert(all.end(), list.begin(), list.end());
    return all;
  }
  std::vector<Cell> cells_where(auto holds) const {
    return gather<Cell>([&](Cell first, Cell end, std::vector<Cell>& list) {
      for (Cell i = first; i < end; ++i) {
        if (holds(i)) list.push_back(i);
      }
    });
  }

  Shape shape;
  Cell rows;
  Index count;
};

// A pit's or an outlet's is itself. Of two equal heights a hash says which is lower, so level ground has no grain.
Cells<Cell> lowest_neighbours(const Plane& heights, const Outlets& outlets) {
  const Shape shape = heights.shape();
  Cells<Cell> ranks(shape);
  shape.each_cell([rank = ranks.data()](Index i) { rank[i] = Cell(shuffled(std::uint32_t(i), 0)); });
  Cells<Cell> lowest(shape);
  shape.each_around([z = heights.data(), rank = ranks.data(), out = lowest.data()](Index i, Around at) {
    float best = z[i];
    Cell best_rank = rank[i];
    Cell way = 0;
    const auto offer = [&](Cell step) {
      const bool lower = pick(z[i + step] == best, Cell(rank[i + step] < best_rank), Cell(z[i + step] < best)) != 0;
      best = pick(lower, z[i + step], best);
      best_rank = pick(lower, rank[i + step], best_rank);
      way = pick(lower, step, way);
    };
    const auto offer_row = [&](Cell step) {
      offer(step + at.west);
      offer(step);
      offer(step + at.east);
    };
    offer_row(at.north);
    offer(at.west);
    offer(at.east);
    offer_row(at.south);
    out[i] = Cell(i) + way;
  });
  shape.each_cell(
      [out = lowest.data(), outlet = outlets.data()](Index i) { out[i] = pick(outlet[i] != 0, Cell(i), out[i]); });
  return lowest;
}

// Basin 0 is the outlets', and basin n that of pits[n - 1].
Cells<Cell> basins_of(const Bands& bands, const Cells<Cell>& lowest, const std::vector<Cell>& pits) {
  const Shape shape = bands.shape;
  Cells<Cell> ends(shape);  // Where each cell's way stops, or leaves its band.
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
  const auto settle_row = [&](Cell first) {
    for (Cell i = first; i < first + shape.width; ++i) {
      Cell end = i;
      while (ends[end] != end) end = ends[end];
      for (Cell on = i; on != end;) on = std::exchange(ends[on], end);
    }
  };
  for (Index band = 0; band < bands.count; ++band) {
    settle_row(bands.begin(band));
    settle_row(bands.begin(band + 1) - shape.width);
  }
  Cells<Cell> basins(shape, 0);
  for (std::size_t n = 0; n < pits.size(); ++n) basins[pits[n]] = Cell(n + 1);
  shape.each_row([&](Cell y) {
    for (Cell i = y * shape.width; i < (y + 1) * shape.width; ++i) {
      if (ends[i] != i) basins[i] = basins[ends[ends[i]]];
    }
  });
  return basins;
}

// Between neighbouring cells of two basins.
struct Pass {
  std::uint64_t rank = 0;  // By the higher cell, and then the lower.
  std::array<Cell, 2> cells{};
  std::array<Cell, 2> basins{};
};

// Rises as the height does.
std::uint32_t rank_of(float height) {
  const auto bits = std::bit_cast<std::uint32_t>(height + 0.0F);
  return bits ^ (std::uint32_t(std::int32_t(bits) >> 31) | 0x80000000U);
}

// Holds the lowest pass between each two basins that meet, and few others.
std::vector<Pass> passes_of(const Bands& bands, const Plane& heights, const Cells<Cell>& basins) {
  const Shape shape = bands.shape;
  return bands.gather<Pass>([&](Cell first, Cell end, std::vector<Pass>& passes) {
    constexpr int kSlotBits = 12;
    std::vector<std::uint32_t> latest(1 << kSlotBits);  // In `passes`, by a hash of the basins.
    const auto offer = [&](Cell one, Cell other) {
      if (basins[one] == basins[other]) return;
      if (basins[one] > basins[other]) std::swap(one, other);
      const std::uint32_t a = rank_of(heights[one]);
      const std::uint32_t b = rank_of(heights[other]);
      const Pass pass{std::uint64_t(std::max(a, b)) << 32 | (a == b ? shuffled(one, other) : std::min(a, b)),
                      {one, other},
                      {basins[one], basins[other]}};
      std::uint32_t& slot = latest[shuffled(pass.basins[0], pass.basins[1]) >> (32 - kSlotBits)];
      if (slot >= passes.size() || passes[slot].basins != pass.basins) {
        slot = std::uint32_t(passes.size());
        passes.push_back(pass);
      } else if (pass.rank < passes[slot].rank) {
        passes[slot] = pass;
      }
    };
    for (Cell y = first / shape.width, i = first; i < end; ++y) {
      for (Cell x = 0; x < shape.width; ++x, ++i) {
        const auto [west, east, north, south] = shape.around(x, y);
        const auto differs = [&](Cell step) { return basins[i + step] ^ basins[i]; };
        if ((differs(east) | differs(south + west) | differs(south) | differs(south + east)) == 0) continue;
        for (const Cell step : {east, south + west, south, south + east}) offer(i, i + step);
      }
    }
  });
}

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

// The next cell on each one's way out. An outlet's is itself.
Cells<Cell> ways_out(const Bands& bands, const Plane& heights, const Outlets& outlets) {
  Cells<Cell> way = lowest_neighbours(heights, outlets);
  const std::vector<Cell> pits = bands.cells_where([&](Cell i) { return way[i] == i && outlets[i] == 0; });
  if (pits.empty()) return way;
  const Cells<Cell> basins = basins_of(bands, way, pits);
  const std::vector<Pass> tree = spanning_tree(passes_of(bands, heights, basins), pits.size() + 1);

  // The tree is taken apart from its leaves: a basin with one pass left spills by that one.
  struct Left {
    Cell count = 0;
    std::size_t passes = 0;  // Their places in `tree`, combined by exclusive or.
  };
  std::vector<Left> left(pits.size() + 1);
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
  return way;
}

}  // namespace

void breach(Plane& heights, const Outlets& outlets, float drop) {
  const Bands bands(heights.shape());
  const Cells<Cell> way = ways_out(bands, heights, outlets);
  const std::vector<Cell> blocked =
      bands.cells_where([&](Cell i) { return heights[way[i]] > heights[i] - drop && way[i] != i; });
  // Only cells downstream of those can be cut. Each waits for the ways that meet in it, so it is passed once.
  Cells<std::uint8_t> waiting(bands.shape, 0);
  for (Cell i : blocked) {
    while (waiting[i]++ == 0 && way[i] != i) i = way[i];
  }
  for (Cell i : blocked) {
    for (; --waiting[i] == 0 && way[i] != i; i = way[i]) heights[way[i]] = lesser(heights[way[i]], heights[i] - drop);
  }
}

void fill_hollows(Plane& heights, const Outlets& outlets, float drop) {
  const Bands bands(heights.shape());
  const Cells<Cell> way = ways_out(bands, heights, outlets);
  const auto too_low = [&](Cell i) { return heights[i] < heights[way[i]] + drop && way[i] != i; };
  Cells<bool> settled(bands.shape, false);
  std::vector<Cell> stack;  // The top one's way out is settled.
  for (const Cell start : bands.cells_where(too_low)) {
    for (Cell i = start; !settled[i]; i = way[i]) {
      settled[i] = true;
      stack.push_back(i);
    }
    while (!stack.empty()) {
      const Cell i = stack.back();
      stack.pop_back();
      if (!too_low(i)) continue;
      heights[i] = heights[way[i]] + drop;
      for (const Cell donor : neighbours(bands.shape, i)) {
        if (way[donor] != i || settled[donor]) continue;
        settled[donor] = true;
        stack.push_back(donor);
      }
    }
  }
}

}  // namespace esker::erosion
