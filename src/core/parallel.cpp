#include "core/parallel.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <optional>

namespace esker {

void parallel_for(Index count, const std::function<void(Index)>& body) {
  if (count <= 1 || thread_count() == 1) {
    for (Index i = 0; i < count; ++i) body(i);
    return;
  }
  // With a context of its own, a failure in an enclosing loop cannot cut this one short and leave half a result.
  tbb::task_group_context context(tbb::task_group_context::isolated);
  tbb::this_task_arena::isolate([&] { tbb::parallel_for(Index(0), count, body, tbb::simple_partitioner(), context); });
}

void with_threads(int threads, const std::function<void()>& work) {
  if (threads == 0) return work();
  std::optional<tbb::global_control> more_than_cores;
  if (threads > thread_count()) more_than_cores.emplace(tbb::global_control::max_allowed_parallelism, threads);
  tbb::task_arena(threads).execute(work);
}

int thread_count() { return tbb::this_task_arena::max_concurrency(); }

}  // namespace esker
