// Each cell drains to its lowest neighbour, which parts the mesh into basins: one for each pit, and one for all the
// outlets. A minimum spanning tree of the passes between them says where each spills (Cordonnier, Bovy & Braun 2019).
// Only the work on pits and their ways out is left to one thread.
#pragma once

#include <array>
#include <functional>

#include "hydrology/topology.h"

namespace esker::hydrology {

// Rows that one thread takes at a time.
struct Bands {
  explicit Bands(CellRows of)
      : rows(std::move(of)),
        height(std::max((1 << 15) / (rows.cells() / rows.count()), 8)),
        count(ceil_div(rows.count(), height)) {}

  Cell first_row(Index band) const { return std::min(Cell(band) * height, rows.count()); }
  Cell begin(Index band) const { return rows.start(first_row(band)); }

  // What find(band, list) lists for each band, in order.
  template <class T>
  std::vector<T> gather(auto find) const {
    std::vector<std::vector<T>> lists(count);
    parallel_for(count, [&](Index band) {
      std::vector<T> list;
      find(band, list);
      lists[band] = std::move(list);
    });
    std::vector<T> all;
    for (const std::vector<T>& list : lists) all.insert(all.end(), list.begin(), list.end());
    return all;
  }
  std::vector<Cell> cells_where(auto holds) const {
    return gather<Cell>([&](Index band, std::vector<Cell>& list) {
      for (Cell i = begin(band), end = begin(band + 1); i < end; ++i) {
        if (holds(i)) list.push_back(i);
      }
    });
  }

  CellRows rows;
  Cell height;
  Index count;
};

namespace detail {

// A pit's or an outlet's is itself. Of two equal heights a hash says which is lower, so level ground has no grain.
Cells<Cell> lowest_neighbours(const Topology auto& topology, const Cells<float>& heights, const Outlets& outlets) {
  const Cell count = topology.cells();
  Cells<Cell> ranks(count);
  each_cell(count, [rank = ranks.data()](Index i) { rank[i] = Cell(shuffled(std::uint32_t(i), 0)); });
  Cells<Cell> lowest(count);
  topology.each_around([z = heights.data(), rank = ranks.data(), out = lowest.data()](Index i, auto at) {
    float best = z[i];
    Cell best_rank = rank[i];
    Cell way = 0;
    at.each_neighbour([&](Cell step, double /*distance*/) {
      const bool lower = pick(z[i + step] == best, Cell(rank[i + step] < best_rank), Cell(z[i + step] < best)) != 0;
      best = pick(lower, z[i + step], best);
      best_rank = pick(lower, rank[i + step], best_rank);
      way = pick(lower, step, way);
    });
    out[i] = Cell(i) + way;
  });
  each_cell(count, [out = lowest.data(), outlet = outlets.data()](Index i) {
    out[i] = pick(outlet[i] != 0, Cell(i), out[i]);
  });
  return lowest;
}

// Basin 0 is the outlets', and basin n that of pits[n - 1].
Cells<Cell> basins_of(const Bands& bands, const Cells<Cell>& lowest, const std::vector<Cell>& pits);

// Between neighbouring cells of two basins.
struct Pass {
  std::uint64_t rank = 0;  // By the higher cell, and then the lower.
  std::array<Cell, 2> cells{};
  std::array<Cell, 2> basins{};
};

// Rises as the height does.
inline std::uint32_t rank_of(float height) {
  const auto bits = std::bit_cast<std::uint32_t>(height + 0.0F);
  return bits ^ (std::uint32_t(std::int32_t(bits) >> 31) | 0x80000000U);
}

// Holds the lowest pass between each two basins that meet, and few others.
std::vector<Pass> passes_of(const Topology auto& topology, const Bands& bands, const Cells<float>& heights,
                            const Cells<Cell>& basins) {
  return bands.gather<Pass>([&](Index band, std::vector<Pass>& passes) {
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
    for (Cell row = bands.first_row(band); row < bands.first_row(band + 1); ++row) {
      topology.each_link(row, [&](Cell i, const auto& steps) {
        Cell differs = 0;
        for (const Cell step : steps) differs |= basins[i + step] ^ basins[i];
        if (differs == 0) return;
        for (const Cell step : steps) offer(i, i + step);
      });
    }
  });
}

// Turns `way` round between each of the `pits` and the pass by which it spills.
void spill(const Cells<Cell>& basins, std::size_t pits, std::vector<Pass> passes, Cells<Cell>& way);

}  // namespace detail

// The next cell on each one's way to an outlet, over the lowest passes. An outlet's is itself.
Cells<Cell> ways_out(const Topology auto& topology, const Bands& bands, const Cells<float>& heights,
                     const Outlets& outlets) {
  Cells<Cell> way = detail::lowest_neighbours(topology, heights, outlets);
  const std::vector<Cell> pits = bands.cells_where([&](Cell i) { return way[i] == i && outlets[i] == 0; });
  if (pits.empty()) return way;
  const Cells<Cell> basins = detail::basins_of(bands, way, pits);
  detail::spill(basins, pits.size(), detail::passes_of(topology, bands, heights, basins), way);
  return way;
}

}  // namespace esker::hydrology
