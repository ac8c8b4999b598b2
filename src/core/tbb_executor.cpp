// The default executor. This is the only door to oneTBB, whose headers are slow to compile.
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>

#include <map>
#include <optional>
#include <utility>

#include "core/executor.h"

// Null unless the program runs under ThreadSanitizer.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" [[gnu::weak]] void __tsan_acquire(void* address);
extern "C" [[gnu::weak]] void __tsan_release(void* address);
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace esker {
namespace {

// ThreadSanitizer cannot see into oneTBB, so it is told a loop's order: what comes before the loop, then its bodies,
// then what comes after. Bodies stay unordered among themselves.
class Handover {
 public:
  Handover(void (*enter)(void*), void* entry, void (*leave)(void*), void* exit) : leave_(leave), exit_(exit) {
    if (enter != nullptr) enter(entry);
  }
  ~Handover() {
    if (leave_ != nullptr) leave_(exit_);
  }
  Handover(const Handover&) = delete;
  Handover& operator=(const Handover&) = delete;

 private:
  void (*leave_)(void*);
  void* exit_;
};

// The limit that this thread is under, until a loop takes it into an arena of that size; 0 is its present arena's.
// Work with no loop worth sharing, or with a limit of 1, thus never wakes oneTBB.
thread_local int limit = 0;

class LimitScope {
 public:
  explicit LimitScope(int threads) : outer_(std::exchange(limit, threads)) {}
  ~LimitScope() { limit = outer_; }
  LimitScope(const LimitScope&) = delete;
  LimitScope& operator=(const LimitScope&) = delete;

 private:
  int outer_;
};

// Each caller has its own: a full arena would make the next one wait.
tbb::task_arena& arena_of(int threads) {
  thread_local std::map<int, tbb::task_arena> arenas;
  return arenas.try_emplace(threads, threads).first->second;
}

class TbbExecutor final : public Executor {
 public:
  int thread_count() const override { return limit != 0 ? limit : tbb::this_task_arena::max_concurrency(); }
  void with_threads(int threads, const std::function<void()>& work) const override;
  void parallel_for(Index count, const Body& body) const override;
  void parallel_in_order(Index count, Index ahead, const Body& make, const Body& take) const override;
};

void TbbExecutor::parallel_for(Index count, const Body& body) const {
  if (limit != 0) {
    tbb::task_arena& arena = arena_of(limit);
    const LimitScope scope(0);
    return arena.execute([&] { parallel_for(count, body); });
  }
  // With a context of its own, a failure in an enclosing loop cannot cut this one short and leave half a result.
  tbb::task_group_context context(tbb::task_group_context::isolated);
  Index fork = 0;  // Only their addresses matter.
  Index join = 0;
  const Handover loop(__tsan_release, &fork, __tsan_acquire, &join);
  const auto task = [&](Index i) {
    const Handover turn(__tsan_acquire, &fork, __tsan_release, &join);
    body(i);
  };
  tbb::this_task_arena::isolate([&] { tbb::parallel_for(Index(0), count, task, tbb::simple_partitioner(), context); });
}

void TbbExecutor::parallel_in_order(Index count, Index ahead, const Body& make, const Body& take) const {
  if (limit != 0) {
    tbb::task_arena& arena = arena_of(limit);
    const LimitScope scope(0);
    return arena.execute([&] { parallel_in_order(count, ahead, make, take); });
  }
  tbb::task_group_context context(tbb::task_group_context::isolated);
  Index next = 0;
  Index start = 0, end = 0, taken = 0;  // Only their addresses matter, and those of `slots`.
  std::vector<Index> slots(ahead);
  const Handover loop(__tsan_release, &start, __tsan_acquire, &end);
  const auto number = [&](tbb::flow_control& control) {
    if (next == count) control.stop();
    return next++;
  };
  const auto stage = [&](const std::function<void(Index)>& body, Index i) {
    const Handover part(__tsan_acquire, &start, __tsan_release, &end);
    const Handover slot(__tsan_acquire, &slots[i % ahead], __tsan_release, &slots[i % ahead]);
    body(i);
    return i;
  };
  const auto take_in_turn = [&](Index i) {
    const Handover turn(__tsan_acquire, &taken, __tsan_release, &taken);
    stage(take, i);
  };
  constexpr auto kInOrder = tbb::filter_mode::serial_in_order;
  const auto stages =
      tbb::make_filter<void, Index>(kInOrder, number) &
      tbb::make_filter<Index, Index>(tbb::filter_mode::parallel, [&](Index i) { return stage(make, i); }) &
      tbb::make_filter<Index, void>(kInOrder, take_in_turn);
  tbb::this_task_arena::isolate([&] { tbb::parallel_pipeline(std::size_t(ahead), stages, context); });
}

void TbbExecutor::with_threads(int threads, const std::function<void()>& work) const {
  std::optional<tbb::global_control> more_than_cores;
  if (threads > 1 && threads > tbb::info::default_concurrency()) {
    more_than_cores.emplace(tbb::global_control::max_allowed_parallelism, threads);
  }
  const LimitScope scope(threads);
  work();
}

}  // namespace

const Executor& default_executor() {
  static const TbbExecutor executor;
  return executor;
}

}  // namespace esker
