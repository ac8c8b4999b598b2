// Visits cells in the order that water passes them, or against it, on many threads.
#pragma once

#include <array>
#include <functional>

#include "hydrology/topology.h"

namespace esker::hydrology {

// The mesh is cut into strips of rows, and the even and odd ones take turns. In its turn a strip does every cell
// that waits for no other, and may touch the rows beside it. The cut depends on the rows alone, so sums are made in
// one order on any number of threads.
class FlowOrder {
 public:
  explicit FlowOrder(CellRows rows);

  std::size_t bytes() const { return waiting_.bytes() + queues_.bytes(); }

  // Each cell drains to two neighbours, which may be the same; one whose `first` is itself drains nowhere, and is never
  // visited. Finds the order (Kahn 1962), and calls visit(cell) as downstream() would.
  void sort(const Cell* first, const Cell* second, auto visit) {
    sort_by_turns(first, second, [&](Strip& strip, Cell head, Cell tail) {
      const auto body = visit;
      Cell* const queue = strip.queue;
      std::uint8_t* const waiting = waiting_.data();
      const Cell* const one_of = first;
      const Cell* const another_of = second;
      const Cell begin = strip.begin;
      const Cell end = strip.end;
      const auto release = [&](Cell i) {  // With no branch to mispredict.
        queue[tail] = i;
        tail += --waiting[i] == 0 ? 1 : 0;
      };
      Cell sorted = head;
      for (; head < tail; ++head) {
        const Cell i = queue[head];
        if (i < begin || i >= end) [[unlikely]] {
          strip.hand_over(i);
          continue;
        }
        const Cell one = one_of[i];
        const Cell another = another_of[i];
        if (one == i) continue;
        queue[sorted++] = i;
        body(i);
        release(one);
        release(another);
      }
      strip.sorted = sorted;
    });
  }

  // Each cell before its receivers. A visit may change them.
  void downstream(auto visit) const {
    for (const Turn& turn : turns_) {
      share(turn, [&](Run run) { std::ranges::for_each(run, visit); });
    }
  }
  // The same on one thread.
  void one_by_one(auto visit) const {
    for (const Turn& turn : turns_) {
      for (const Run run : turn) std::ranges::for_each(run, visit);
    }
  }
  // Each cell after its receivers. A visit may read them. Its own entries in `arrays` are fetched ahead of time.
  void upstream(auto visit, const auto*... arrays) const {
    constexpr Index kAhead = 48;
    for (auto turn = turns_.rbegin(); turn != turns_.rend(); ++turn) {
      share(*turn, [=](Run run) {
        for (Index k = std::ssize(run); k-- > 0;) {
          const Cell soon = run[std::max<Index>(k - kAhead, 0)];
          (__builtin_prefetch(arrays + soon), ...);
          visit(run[k]);
        }
      });
    }
  }

 private:
  using Run = std::span<const Cell>;  // What one strip did in one turn.
  using Turn = std::vector<Run>;

  struct alignas(64) Strip {
    void hand_over(Cell i);

    Cell first_row = 0;
    Cell begin = 0;
    Cell end = 0;
    Cell below = 0;      // The cells of the next strip's first row start here,
    Cell below_end = 0;  // and end here.
    Cell* queue = nullptr;
    Cell sorted = 0;
    std::array<std::vector<Cell>, 2> freed;  // Cells of the strips above and below, which wait no longer.
  };
  // Sorts the cells from `head` to `tail` of a strip's queue, and all that they free.
  using Drain = std::function<void(Strip& strip, Cell head, Cell tail)>;

  void sort_by_turns(const Cell* first, const Cell* second, const Drain& drain);
  void count_donors(const Cell* first, const Cell* second);
  Run take_turn(std::size_t strip, bool scan, const Drain& drain);
  static void share(const Turn& turn, const std::function<void(Run)>& visit);

  CellRows rows_;
  Cells<std::uint8_t> waiting_;  // For its donors, and for the scan.
  Cells<Cell> queues_;
  std::vector<Strip> strips_;
  std::vector<Turn> turns_;
};

}  // namespace esker::hydrology
