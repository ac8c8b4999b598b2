// Work whose parts are made side by side, and then taken in order, as by a file.
#pragma once

#include <functional>
#include <vector>

#include "core/parallel.h"

namespace esker {

// Calls `make` for 0 .. count - 1 as parallel_for would, and after each `take`, in order and one at a time, on any
// thread. Part i + `ahead` is not begun until part i is taken.
void parallel_in_order(Index count, Index ahead, const std::function<void(Index)>& make,
                       const std::function<void(Index)>& take);

// The same, with an element of `slots` to hold each part in between. They are reused, in later calls too.
template <class Slot, class Make, class Take>
void parallel_in_order(Index count, std::vector<Slot>& slots, const Make& make, const Take& take) {
  constexpr Index kMostSlots = 32;
  const Index ahead = count <= 1 ? 1 : std::min(Index(3) * thread_count() - 2, kMostSlots);
  if (std::ssize(slots) < ahead) slots.resize(ahead);
  parallel_in_order(
      count, ahead, [&](Index i) { make(i, slots[i % ahead]); }, [&](Index i) { take(i, slots[i % ahead]); });
}

}  // namespace esker
