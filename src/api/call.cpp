#include <cfenv>
#include <system_error>

#include "api/inside.h"
#include "core/parallel.h"

namespace esker::api {
namespace {

// A host may flush small numbers to zero, round another way or trap on NaN, and the bits must not follow it.
class DefaultArithmetic {
 public:
  DefaultArithmetic() {
    fegetmode(&callers_);
    fesetmode(FE_DFL_MODE);
  }
  ~DefaultArithmetic() { fesetmode(&callers_); }
  DefaultArithmetic(const DefaultArithmetic&) = delete;
  DefaultArithmetic& operator=(const DefaultArithmetic&) = delete;

 private:
  femode_t callers_{};
};

// Calls the user's callbacks one at a time. What one throws is kept, and the engine sees only a cancellation.
class Teller {
 public:
  void tell(const std::function<void()>& callback) {
    const std::scoped_lock lock(mutex_);
    try {
      if (!thrown_) callback();
    } catch (...) {
      thrown_ = std::current_exception();
    }
    if (thrown_) throw Cancelled();
  }
  void rethrow() const {
    if (thrown_) std::rethrow_exception(thrown_);
  }

 private:
  std::mutex mutex_;
  std::exception_ptr thrown_;
};

}  // namespace

void run(const Threads& threads, const v1::Progress& progress, const std::function<void(const Progress&)>& work) {
  const DefaultArithmetic arithmetic;
  Teller teller;
  Progress inner{.cancel = progress.cancel};
  if (progress.on_report) {
    inner.on_report = [&](std::string_view stage, double share) {
      teller.tell([&] { progress.on_report(stage, share); });
    };
  }
  if (progress.on_warning) {
    inner.on_warning = [&](const std::string& warning) { teller.tell([&] { progress.on_warning(warning); }); };
  }
  try {
    inner.check();
    if (threads.host) {
      with_host_threads(threads.count, *threads.host, [&] { work(inner); });
    } else {
      with_threads(threads.count, [&] { work(inner); });
    }
  } catch (const Cancelled& error) {
    teller.rethrow();
    throw v1::Cancelled(error.cause());
  } catch (const InputError& error) {
    throw v1::InputError(error.what());
  } catch (const Error& error) {
    throw v1::SystemError(error.what());
  } catch (const std::system_error& error) {
    throw v1::SystemError(SystemError(error.what()).what());
  } catch (const std::bad_alloc&) {
    throw v1::SystemError("error: out of memory");
  }
  teller.rethrow();
}

}  // namespace esker::api

namespace esker {

api::Threads v1::Inside::threads_of(const Executor& executor) {
  if (!executor.submit_ || executor.threads_ < 1) {
    throw InputError("error: an Executor needs a function that submits jobs, and at least 1 thread");
  }
  const auto submit = [to_host = executor.submit_](std::function<void()> job) {
    to_host([job = std::move(job)] {
      const api::DefaultArithmetic arithmetic;
      job();
    });
  };
  return {executor.threads_, std::make_shared<const Submit>(submit)};
}

}  // namespace esker
