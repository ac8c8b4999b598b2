// How the extension calls the library: without the GIL, and with Ctrl-C, progress, warnings and errors made Python's.
#pragma once

#include <pybind11/pybind11.h>

#include "esker/esker.hpp"

namespace esker::python {

namespace py = pybind11;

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

// From a dict of bools, numbers, texts and lists of them.
v1::Keys keys_of(const py::dict& keys);

void bind_cluster(py::module_& module);

}  // namespace esker::python
