// How the extension calls the library: without the GIL, and with Ctrl-C, progress, warnings and errors made Python's.
#pragma once

#include <pybind11/pybind11.h>

#include "esker/esker.hpp"

namespace esker::python {

namespace py = pybind11;

// Once, on import: translates errors, and watches for forks and the interpreter's exit.
void prepare_calls();

// What was asked for, or 1 in a fork that has lost its parent's threads.
int usable_threads(int threads);

// `on_progress` is None or a callable. `work` must touch no Python object. If Ctrl-C stops it and Python's handler
// raises nothing, it is run again.
void run(const py::object& on_progress, const std::function<void(const v1::Progress&)>& work);

// The same, for work with a result.
template <class Work>
auto call(const py::object& on_progress, Work work) {
  std::optional<std::invoke_result_t<Work, const v1::Progress&>> result;
  run(on_progress, [&](const v1::Progress& progress) { result.emplace(work(progress)); });
  return *std::move(result);
}

// A message may quote a path or a recipe that is not UTF-8.
py::str text_of(std::string_view text);

// From a bool, a number, text or a list of them, and from a dict of those.
v1::Value value_of(py::handle value);
v1::Keys keys_of(const py::dict& keys);

void bind_cluster(py::module_& module);

}  // namespace esker::python
