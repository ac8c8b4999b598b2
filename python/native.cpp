// esker._native: the C++ API, as plainly as it can be bound. The package checks arguments and allocates results.
#include <oneapi/tbb/global_control.h>
#include <pybind11/numpy.h>
#include <pybind11/stl.h>
#include <unistd.h>

#include <csignal>

#include "call.h"
#include "ops/registry.h"
#include "recipe/reference.h"

namespace esker::python {
namespace {

std::atomic<bool> interrupted = false;
void (*python_handler)(int) = nullptr;

void on_interrupt(int number) {
  interrupted = true;
  python_handler(number);
}

// Python's handler only notes a signal for the interpreter, which is not running. This also cancels the work.
class InterruptWatch {
 public:
  InterruptWatch() {
    if (gettid() != getpid()) return;  // Python interrupts its main thread alone.
    sigaction(SIGINT, nullptr, &before_);
    const auto handler = before_.sa_handler;
    if (handler == SIG_DFL || handler == SIG_IGN || (before_.sa_flags & SA_SIGINFO) != 0) return;
    flag_ = &interrupted;
    if (handler == on_interrupt) return;  // Within a callback.
    interrupted = false;
    python_handler = handler;
    struct sigaction ours = before_;
    ours.sa_handler = on_interrupt;
    installed_ = sigaction(SIGINT, &ours, nullptr) == 0;
  }
  ~InterruptWatch() {
    if (installed_) sigaction(SIGINT, &before_, nullptr);
  }
  InterruptWatch(const InterruptWatch&) = delete;
  InterruptWatch& operator=(const InterruptWatch&) = delete;

  const std::atomic<bool>* flag() const { return flag_; }

 private:
  struct sigaction before_ {};
  const std::atomic<bool>* flag_ = nullptr;
  bool installed_ = false;
};

// The GIL guards both.
int calls_running = 0;
bool forked_in_call = false;

struct RunningCall {
  RunningCall() { ++calls_running; }
  ~RunningCall() { --calls_running; }
  RunningCall(const RunningCall&) = delete;
  RunningCall& operator=(const RunningCall&) = delete;
};

// A child has none of its parent's threads. Once they are joined, each process starts its own when it needs them.
void before_fork() {
  if (calls_running > 0) return;
  tbb::task_scheduler_handle scheduler{tbb::attach{}};
  tbb::finalize(scheduler, std::nothrow);
}

// A message may quote a path or a recipe that is not UTF-8.
py::str text_of(std::string_view text) {
  return py::reinterpret_steal<py::str>(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace"));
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

v1::Value value_of(py::handle value) {
  if (py::isinstance<py::bool_>(value)) return value.cast<bool>();
  if (py::isinstance<py::str>(value) || py::isinstance<py::bytes>(value)) return value.cast<std::string>();
  if (!py::isinstance<py::list>(value)) return value.cast<double>();
  std::vector<v1::Value> items;
  for (const py::handle item : value) items.push_back(value_of(item));
  return items;
}

using Floats = py::array_t<float, py::array::c_style>;
using Doubles = py::array_t<double, py::array::c_style>;
using Rectangle = std::array<std::int64_t, 4>;

std::span<float> samples_of(Floats& array) { return {array.mutable_data(), std::size_t(array.size())}; }
v1::Window window_of(const Rectangle& window) { return {window[0], window[1], window[2], window[3]}; }

// Each change gives a new recipe, so that terrains and copies may share one.
void bind_recipe(py::module_& module) {
  using v1::Recipe;
  py::class_<Recipe>(module, "Recipe")
      .def_static("load",
                  [](const std::string& path) { return call(py::none(), [&](auto&) { return Recipe::load(path); }); })
      .def_static("parse",
                  [](const std::string& text, const std::string& folder) {
                    return call(py::none(), [&](auto&) { return Recipe::parse(text, folder); });
                  })
      .def("set", [](Recipe recipe, const std::string& key,
                     const py::object& value) { return Recipe(recipe.set(key, value_of(value))); })
      .def("add", [](Recipe recipe, const std::string& table, const py::dict& keys) {
        return Recipe(recipe.add(table, keys_of(keys)));
      });
}

void bind_terrain(py::module_& module) {
  using v1::Terrain;
  py::class_<Terrain>(module, "Terrain")
      .def(py::init([](const v1::Recipe& recipe, int threads, const py::object& on_progress) {
        return call(on_progress, [&](auto& progress) { return Terrain(recipe, {threads}, progress); });
      }))
      .def("grid",
           [](const Terrain& terrain) {
             const v1::Grid grid = terrain.grid();
             const auto pair = [](v1::Point point) { return py::make_tuple(point.x, point.y); };
             return py::make_tuple(pair(grid.origin), pair(grid.size), pair(grid.spacing()),
                                   py::make_tuple(grid.whole().height, grid.whole().width), grid.wrap, grid.planet);
           })
      .def("positions",
           [](const Terrain& terrain, std::int64_t column, std::int64_t row, Doubles x, Doubles y) {
             const v1::Grid grid = terrain.grid();
             for (py::ssize_t i = 0; i < x.size(); ++i) x.mutable_data()[i] = grid.position(column + i, row).x;
             for (py::ssize_t i = 0; i < y.size(); ++i) y.mutable_data()[i] = grid.position(column, row + i).y;
           })
      .def("crs", &Terrain::crs)
      .def("sea_level", &Terrain::sea_level)
      .def("with_resolution",
           [](const Terrain& terrain, std::int64_t columns, std::optional<std::int64_t> rows) {
             return call(py::none(), [&](auto&) {
               return rows ? terrain.with_resolution(columns, *rows) : terrain.with_resolution(columns);
             });
           })
      .def("read", [](const Terrain& terrain, const std::optional<std::string>& field, const Rectangle& window,
                      Floats out, const py::object& on_progress) {
        run(on_progress, [&, samples = samples_of(out)](auto& progress) {
          if (field) return terrain.field(*field, window_of(window), samples, progress);
          terrain.read(window_of(window), samples, progress);
        });
      });
}

}  // namespace

void run(const py::object& on_progress, const std::function<void(const v1::Progress&)>& work) {
  if (forked_in_call) {
    throw v1::SystemError(
        "this process was forked while esker was working, and may hold its locks\n"
        "  start processes with multiprocessing.get_context(\"spawn\")");
  }
  std::vector<std::string> doubts;
  std::exception_ptr raised;  // By the callback. Another thread's Cancelled may reach us in its place.
  v1::Progress progress{.on_warning = [&](std::string_view doubt) { doubts.emplace_back(doubt); }};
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
    doubts.clear();
    try {
      const RunningCall running;
      const InterruptWatch watch;
      progress.cancel = watch.flag();
      const py::gil_scoped_release released;
      work(progress);
      done = true;
    } catch (const v1::Cancelled&) {
      if (raised) std::rethrow_exception(raised);
      if (PyErr_CheckSignals() != 0) throw py::error_already_set();
      if (!interrupted.exchange(false)) throw;
    }
  }
  for (const std::string& doubt : doubts) from_errors("warn")(text_of(doubt));
}

v1::Keys keys_of(const py::dict& keys) {
  v1::Keys all;
  for (const auto& [name, value] : keys) all.push_back({name.cast<std::string>(), value_of(value)});
  return all;
}

PYBIND11_MODULE(_native, module) {
  py::register_local_exception_translator(translate);
  py::module_::import("os").attr("register_at_fork")(
      py::arg("before") = py::cpp_function(before_fork),
      py::arg("after_in_child") = py::cpp_function([] { forked_in_call = calls_running > 0; }));
  module.def("version", v1::version);
  module.def("ops", [] { return ops_json(ops::registry()); });
  bind_recipe(module);
  bind_terrain(module);
}

}  // namespace esker::python
