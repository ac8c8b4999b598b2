#include "call.h"

#include <oneapi/tbb/global_control.h>

#include <algorithm>
#include <thread>

#include "core/parallel.h"
#include "platform/interrupt_watch.h"

namespace esker::python {
namespace {

std::atomic<bool> exiting = false;  // Cancels the calls of all threads but the main one.

// They change only under the GIL.
int calls_running = 0;
bool threads_joined = false;
bool threads_lost = false;  // In a fork, so oneTBB must be left alone.
bool forked_in_call = false;

struct RunningCall {
  RunningCall() { ++calls_running; }
  ~RunningCall() { --calls_running; }
  RunningCall(const RunningCall&) = delete;
  RunningCall& operator=(const RunningCall&) = delete;
};

// A child has none of its parent's threads. Once they are joined, each process starts its own when it needs them.
void before_fork() {
  if (calls_running > 0 || threads_lost) return;
  tbb::task_scheduler_handle scheduler{tbb::attach{}};
  threads_joined = tbb::finalize(scheduler, std::nothrow);
}

void after_fork_in_child() {
  forked_in_call |= calls_running > 0;
  threads_lost |= !threads_joined;
}

// A daemon thread that asked for the GIL after this point would abort the process.
void before_exit() {
  constexpr int kMostMilliseconds = 5000;
  exiting = true;
  for (int waited = 0; calls_running > 0 && !forked_in_call && waited < kMostMilliseconds; ++waited) {
    const py::gil_scoped_release released;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

void end_thread_if_exiting() {
  if (!exiting || is_main_thread()) return;
  PyErr_SetNone(PyExc_SystemExit);
  throw py::error_already_set();
}

py::object from_errors(const char* name) { return py::module_::import("esker._errors").attr(name); }

void translate(std::exception_ptr thrown) {  // NOLINT(performance-unnecessary-value-param): pybind11's signature.
  try {
    if (thrown) std::rethrow_exception(thrown);
  } catch (const v1::InputError& error) {
    PyErr_SetObject(from_errors("InputError").ptr(), text_of(error.what()).ptr());
  } catch (const v1::Error& error) {
    PyErr_SetObject(from_errors("SystemFailure").ptr(), text_of(error.what()).ptr());
  }
}

}  // namespace

void prepare_calls() {
  py::register_local_exception_translator(translate);
  py::module_::import("os").attr("register_at_fork")(py::arg("before") = py::cpp_function(before_fork),
                                                     py::arg("after_in_child") = py::cpp_function(after_fork_in_child));
  py::module_::import("atexit").attr("register")(py::cpp_function(before_exit));
}

int usable_threads(int threads) { return threads_lost && threads >= 0 ? 1 : threads; }

py::str text_of(std::string_view text) {
  return py::reinterpret_steal<py::str>(PyUnicode_DecodeUTF8(text.data(), Py_ssize_t(text.size()), "replace"));
}

v1::Value value_of(py::handle value) {
  if (py::isinstance<py::bool_>(value)) return value.cast<bool>();
  if (py::isinstance<py::str>(value) || py::isinstance<py::bytes>(value)) return value.cast<std::string>();
  if (!py::isinstance<py::list>(value)) return value.cast<double>();
  std::vector<v1::Value> items;
  for (const py::handle item : value) items.push_back(value_of(item));
  return items;
}

void run(const py::object& on_progress, const std::function<void(const v1::Progress&)>& work) {
  if (forked_in_call) {
    throw v1::SystemError(
        "this process was forked while esker was working, and may hold its locks\n"
        "  start processes with multiprocessing.get_context(\"spawn\")");
  }
  std::vector<std::string> warnings;
  std::exception_ptr raised;  // By the callback. Another thread's Cancelled may reach us in its place.
  v1::Progress progress{.on_warning = [&](std::string_view warning) {
    if (std::ranges::count(warnings, warning) == 0) warnings.emplace_back(warning);
  }};
  if (!on_progress.is_none()) {
    progress.on_report = [&](std::string_view stage, double share) {
      const py::gil_scoped_acquire held;
      try {
        on_progress(text_of(stage), share);
      } catch (const py::error_already_set&) {
        raised = std::current_exception();
        throw;
      }
    };
  }
  for (bool done = false; !done;) {
    end_thread_if_exiting();
    warnings.clear();
    try {
      const RunningCall running;
      std::optional<InterruptWatch> watch;  // Python interrupts its main thread alone.
      progress.cancel = is_main_thread() ? watch.emplace().flag() : &exiting;
      const py::gil_scoped_release released;
      with_threads(usable_threads(0), [&] { work(progress); });
      done = true;
    } catch (const v1::Cancelled&) {
      if (raised) std::rethrow_exception(raised);
      if (PyErr_CheckSignals() != 0) throw py::error_already_set();
      end_thread_if_exiting();
      if (!InterruptWatch::take_interrupt()) throw;
    }
  }
  for (const std::string& warning : warnings) from_errors("warn")(text_of(warning));
}

v1::Keys keys_of(const py::dict& keys) {
  v1::Keys all;
  for (const auto& [name, value] : keys) all.push_back({name.cast<std::string>(), value_of(value)});
  return all;
}

}  // namespace esker::python
