#include "hydrology/flow_order.h"

namespace esker::hydrology {
namespace {

// An even number, so that turns alternate round a torus too; or one. More strips need more turns.
Cell strips_in(const CellRows& rows) {
  if (rows.count() < 64 || rows.cells() < 1 << 13) return 1;
  return std::min(4 * Cell(std::bit_ceil(unsigned(rows.count() / 384 + 1))), 64);
}

}  // namespace

FlowOrder::FlowOrder(CellRows rows) : rows_(std::move(rows)), waiting_(rows_.cells()), strips_(strips_in(rows_)) {
  const auto count = Index(strips_.size());
  const Index height = rows_.count();
  std::vector<Cell> places{0};  // In `queues_`.
  for (Index s = 0; s < count; ++s) {
    Strip& strip = strips_[s];
    const Index end_row = (s + 1) * height / count;
    strip.first_row = Cell(s * height / count);
    strip.begin = rows_.start(strip.first_row);
    strip.end = rows_.start(end_row);
    strip.below = rows_.start(end_row % height);
    strip.below_end = rows_.start(end_row % height + 1);
    // A queue also holds cells of the rows on either side, and is written one past its tail.
    const Index above = floor_mod(strip.first_row - 1, height);
    const Cell spare = (rows_.start(above + 1) - rows_.start(above)) + (strip.below_end - strip.below) + 1;
    places.push_back(places.back() + (strip.end - strip.begin) + spare);
  }
  queues_ = Cells<Cell>(places.back());
  for (Index s = 0; s < count; ++s) strips_[s].queue = &queues_[places[s]];
}

void FlowOrder::Strip::hand_over(Cell i) { freed[i >= below && i < below_end ? 1 : 0].push_back(i); }

void FlowOrder::count_donors(const Cell* first, const Cell* second) {
  std::fill_n(waiting_.data(), waiting_.size(), 1);
  for (const Index parity : {0, 1}) {
    parallel_for((std::ssize(strips_) + 1 - parity) / 2, [&](Index k) {
      const Strip& strip = strips_[2 * k + parity];
      std::uint8_t* const waiting = waiting_.data();
      const Cell* const one_of = first;
      const Cell* const another_of = second;
      for (Cell i = strip.begin, end = strip.end; i < end; ++i) {
        const Cell one = one_of[i];
        const Cell another = another_of[i];
        if (one == i) continue;
        ++waiting[one];
        ++waiting[another];
      }
    });
  }
}

// In a strip's first turn a scan frees its cells a few rows at a time, which keeps the work in cache.
FlowOrder::Run FlowOrder::take_turn(std::size_t s, bool scan, const Drain& drain) {
  Strip& strip = strips_[s];
  const Cell start = strip.sorted;
  Cell* const queue = strip.queue;
  if (scan) {
    std::uint8_t* const waiting = waiting_.data();
    for (Cell i = strip.begin, row = strip.first_row; i < strip.end;) {
      Cell tail = strip.sorted;
      row += 4;
      for (const Cell end = std::min(rows_.start(row), strip.end); i < end; ++i) {
        queue[tail] = i;
        tail += --waiting[i] == 0 ? 1 : 0;
      }
      drain(strip, strip.sorted, tail);
    }
  } else {
    const std::size_t count = strips_.size();
    Cell* tail = queue + start;
    for (auto* freed : {&strips_[(s + count - 1) % count].freed[1], &strips_[(s + 1) % count].freed[0]}) {
      tail = std::ranges::copy(*freed, tail).out;
      freed->clear();
    }
    drain(strip, start, Cell(tail - queue));
  }
  return {queue + start, queue + strip.sorted};
}

void FlowOrder::sort_by_turns(const Cell* first, const Cell* second, const Drain& drain) {
  constexpr std::size_t kWorthSharing = 32;  // Cells handed over.
  count_donors(first, second);
  turns_.clear();
  for (Strip& strip : strips_) strip.sorted = 0;
  for (Index number = 0;; ++number) {
    const bool scan = number < 2;
    std::size_t handed = 0;
    for (const Strip& strip : strips_) handed += strip.freed[0].size() + strip.freed[1].size();
    if (!scan && handed == 0) return;
    Turn& turn = turns_.emplace_back((strips_.size() + 1 - number % 2) / 2);
    const auto take = [&](Index k) { turn[k] = take_turn(2 * k + number % 2, scan, drain); };
    if (scan || handed >= kWorthSharing) {
      parallel_for(std::ssize(turn), take);
    } else {
      for (Index k = 0; k < std::ssize(turn); ++k) take(k);
    }
  }
}

void FlowOrder::share(const Turn& turn, const std::function<void(Run)>& visit) {
  constexpr std::size_t kWorthSharing = 1000;  // Cells.
  std::size_t cells = 0;
  for (const Run run : turn) cells += run.size();
  if (cells >= kWorthSharing) return parallel_for(std::ssize(turn), [&](Index k) { visit(turn[k]); });
  for (const Run run : turn) visit(run);
}

}  // namespace esker::hydrology
