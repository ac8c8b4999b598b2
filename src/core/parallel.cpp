#include "core/parallel.h"

#include <utility>

#include "core/executor.h"
#include "core/in_order.h"

namespace esker {
namespace {

thread_local const Executor* chosen = nullptr;

const Executor& current() { return chosen != nullptr ? *chosen : default_executor(); }

}  // namespace

#ifndef ESKER_WITH_TBB
const Executor& default_executor() {
  static const Executor alone;
  return alone;
}
#endif

void Executor::parallel_for(Index count, const Body& body) const {
  for (Index i = 0; i < count; ++i) body(i);
}

void Executor::parallel_in_order(Index count, Index ahead, const Body& make, const Body& take) const {
  for (Index first = 0; first < count; first += ahead) {
    const Index parts = std::min(ahead, count - first);
    parallel_for(parts, [&](Index i) { make(first + i); });
    for (Index i = 0; i < parts; ++i) take(first + i);
  }
}

ExecutorScope::ExecutorScope(const Executor& executor) : outer_(std::exchange(chosen, &executor)) {}

ExecutorScope::~ExecutorScope() { chosen = outer_; }

void parallel_for(Index count, const std::function<void(Index)>& body) {
  if (count > 1 && thread_count() > 1) return current().parallel_for(count, body);
  for (Index i = 0; i < count; ++i) body(i);
}

void parallel_in_order(Index count, Index ahead, const std::function<void(Index)>& make,
                       const std::function<void(Index)>& take) {
  if (count > 1 && thread_count() > 1) return current().parallel_in_order(count, ahead, make, take);
  for (Index i = 0; i < count; ++i) {
    make(i);
    take(i);
  }
}

void with_threads(int threads, const std::function<void()>& work) {
  if (threads == 0) return work();
  current().with_threads(threads, work);
}

int thread_count() { return current().thread_count(); }

}  // namespace esker
