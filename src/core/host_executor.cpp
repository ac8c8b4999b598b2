// Loops on a host's job system. The thread that starts a loop works on it too, and waits only for parts that have
// begun, never for a job that is still queued. So a busy pool, a pool of one and a call from within the pool all work.
#include <condition_variable>
#include <memory>
#include <mutex>
#include <vector>

#include "core/executor.h"

namespace esker {
namespace {

// One call's. Its jobs keep it alive, since they may start after the call has returned.
class HostExecutor final : public Executor, public std::enable_shared_from_this<HostExecutor> {
 public:
  HostExecutor(int threads, const Submit& submit) : threads_(threads), submit_(submit) {}

  int thread_count() const override { return threads_; }

  // The host's own limit stands, unless the work is to stay on one thread.
  void with_threads(int threads, const std::function<void()>& work) const override {
    const Executor alone;
    const ExecutorScope scope(threads == 1 ? alone : *this);
    work();
  }

  void parallel_for(Index count, const Body& body) const override {
    Loop loop{body, count};
    std::unique_lock lock(mutex_);
    open_.push_back(&loop);
    while (loop.next < loop.count) run_part(loop, lock);
    finished_.wait(lock, [&] { return loop.running == 0; });
    if (loop.failure) std::rethrow_exception(loop.failure);
  }

 private:
  struct Loop {
    const Body& body;
    Index count = 0;
    Index next = 0;
    Index running = 0;
    std::exception_ptr failure;
  };

  // Runs the loop's next part without the lock. If that leaves others, it first asks the host for one more job.
  void run_part(Loop& loop, std::unique_lock<std::mutex>& lock) const {
    const Index part = loop.next++;
    if (loop.next == loop.count) std::erase(open_, &loop);
    ++loop.running;
    const bool recruits = !open_.empty() && jobs_ < threads_ - 1;
    if (recruits) ++jobs_;
    lock.unlock();
    std::exception_ptr failure;
    ++parts_here_;
    try {
      if (recruits) submit_([self = shared_from_this()] { self->help(); });
      loop.body(part);
    } catch (...) {
      failure = std::current_exception();
    }
    --parts_here_;
    lock.lock();
    if (failure && !loop.failure) {
      loop.failure = std::move(failure);
      loop.next = loop.count;
      std::erase(open_, &loop);
    }
    if (--loop.running == 0 && loop.next == loop.count) finished_.notify_all();
  }

  // A job. It takes the innermost loop first, since outer ones wait for that, and ends as soon as none is open.
  void help() const {
    // A host may run a job in the middle of a part, as it is submitted. That part may hold a lock that others need.
    const bool nested = parts_here_ > 0;
    const ExecutorScope scope(*this);
    std::unique_lock lock(mutex_);
    while (!nested && !open_.empty()) run_part(*open_.back(), lock);
    --jobs_;
  }

  static inline thread_local int parts_here_ = 0;  // Those that this thread is in the middle of.

  int threads_;
  const Submit& submit_;  // Used only while a loop is open, and so while the call lasts.
  mutable std::mutex mutex_;
  mutable std::condition_variable finished_;
  mutable std::vector<Loop*> open_;  // Those with parts left to begin, oldest first.
  mutable int jobs_ = 0;             // Submitted, and not yet ended.
};

}  // namespace

void with_host_threads(int threads, const Submit& submit, const std::function<void()>& work) {
  const auto executor = std::make_shared<HostExecutor>(threads, submit);
  const ExecutorScope scope(*executor);
  work();
}

}  // namespace esker
