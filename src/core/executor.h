// What runs parallel loops: oneTBB, the host's own job system, or the calling thread.
#pragma once

#include <functional>

#include "core/geometry.h"

namespace esker {

// core/parallel.h and core/in_order.h state the contracts. This base runs everything on the calling thread.
class Executor {
 public:
  using Body = std::function<void(Index)>;

  virtual ~Executor() = default;
  virtual int thread_count() const { return 1; }
  virtual void with_threads(int /*threads*/, const std::function<void()>& work) const { work(); }
  virtual void parallel_for(Index count, const Body& body) const;
  virtual void parallel_in_order(Index count, Index ahead, const Body& make, const Body& take) const;
};

// oneTBB's if the build has that, and else the calling thread's.
const Executor& default_executor();

// While it lives, this thread's loops run on `executor`.
class ExecutorScope {
 public:
  explicit ExecutorScope(const Executor& executor);
  ~ExecutorScope();
  ExecutorScope(const ExecutorScope&) = delete;
  ExecutorScope& operator=(const ExecutorScope&) = delete;

 private:
  const Executor* outer_;
};

// Hands a job to the host, which runs it once: on any thread, and at any time, even after the work has ended.
using Submit = std::function<void(std::function<void()> job)>;

// Runs `work` with its loops shared between the calling thread and at most `threads` - 1 of the host's jobs.
void with_host_threads(int threads, const Submit& submit, const std::function<void()>& work);

}  // namespace esker
