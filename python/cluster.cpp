// What esker._cluster needs: bakes that can travel, and the two ends of a shared export.
#include <pybind11/stl.h>

#include "api/inside.h"
#include "arrays.h"
#include "call.h"
#include "commands/outputs.h"
#include "targets/cluster.h"

namespace esker::python {
namespace {

using Placed = std::tuple<Index, Index, Floats>;  // A raster's first column and row, and its samples.
using Sides = std::optional<std::pair<Index, Index>>;

Sides sides_of(const std::optional<Resolution>& resolution) {
  if (!resolution) return {};
  const auto [columns, rows] = *resolution;
  return std::pair(columns, rows);
}

std::function<void(Hash)> with_gil(const py::function& callback) {
  return [callback](Hash key) {
    const py::gil_scoped_acquire held;
    callback(key);
  };
}

// The arrays are views, which keep their bakes alive.
std::map<Hash, std::vector<Placed>> arrays_of(const BakeCache& cache) {
  std::map<Hash, std::vector<Placed>> all;
  for (const auto& [key, bake] : cache.held()) {
    const py::capsule owner(new Bake(bake), [](void* kept) { delete static_cast<Bake*>(kept); });
    std::vector<Placed>& arrays = all[key];
    for (const Raster& raster : *bake) {
      arrays.emplace_back(raster.window().column, raster.window().row,
                          Floats({raster.height(), raster.width()}, raster.samples().data(), owner));
    }
  }
  return all;
}

void put(BakeCache& cache, Hash key, const std::vector<Placed>& arrays) {
  std::vector<Raster> rasters;
  for (const auto& [column, row, array] : arrays) {
    Raster& raster = rasters.emplace_back(Window{column, row, array.shape(1), array.shape(0)});
    std::copy_n(array.data(), raster.samples().size(), raster.samples().data());
  }
  const py::gil_scoped_release released;  // A thread that holds this bake's lock may be waiting to call its watch.
  cache.put(key, std::move(rasters));
}

// Its warnings are dropped: the caller's own terrain has given them.
v1::Terrain load(const std::shared_ptr<BakeCache>& cache, const v1::Recipe& recipe, const Sides& sides) {
  const auto resolution = sides ? std::optional(Resolution{sides->first, sides->second}) : std::nullopt;
  return call(py::none(), [&](const v1::Progress& progress) {
    return v1::Inside::load(recipe, resolution, 1, cache, {.cancel = progress.cancel});
  });
}

// A hash of all that the terrain's samples depend on, with the sizes and times of its files, but not of its grid.
Hash fingerprint(const v1::Terrain& outer) {
  const auto& state = v1::Inside::of(outer);
  return call(py::none(), [&](const v1::Progress& progress) {
    return api::call(state.threads, {.cancel = progress.cancel}, [&](const Progress& told) {
      const Terrain& terrain = state.terrain;
      Hash key = terrain.heights().key();
      for (const Material& material : terrain.materials()) key = mix(key, material.cover.key());
      for (const FieldRecipe& field : terrain.recipe().fields) key = mix(key, terrain.field(field.name, told).key());
      return key;
    });
  });
}

// Throws unless a cluster can make this output. Returns the resolution that the options ask for.
Sides check_shared(const std::string& output, const py::dict& options) {
  const v1::Keys keys = keys_of(options);
  return api::call(1, {}, [&](const Progress&) {
    const commands::Request request = commands::parse_request(commands::Verb::write, keys, output);
    commands::check_shareable(request);
    return sides_of(request.resolution);
  });
}

// Calls `write` as a cluster's coordinator. `dispatch(stage, known, batches)` gives an iterator over the workers'
// lines.
py::object lead(const py::function& dispatch, const py::function& write) {
  const Cluster cluster([&](const std::string& stage, const std::string& known, const std::vector<Batch>& batches,
                            const std::function<void(const std::string&)>& take) {
    const py::gil_scoped_acquire held;
    for (const py::handle lines : dispatch(stage, known, batches)) take(lines.cast<std::string>());
  });
  return write();
}

py::bytes assist(const v1::Terrain& terrain, const std::string& output, const py::dict& options,
                 const std::string& stage, const std::string& known, const Batch& parts) {
  const v1::Keys keys = keys_of(options);
  const Assignment assignment{stage, known, parts};
  return call(py::none(), [&](const v1::Progress&) -> std::string {
    try {
      const Cluster cluster(assignment);
      terrain.write(output, keys);
    } catch (const AssignmentDone& done) {
      return done.lines;
    }
    throw std::logic_error("this export has no parts to share");
  });
}

}  // namespace

void bind_cluster(py::module_& module) {
  py::class_<BakeCache, std::shared_ptr<BakeCache>>(module, "BakeCache")
      .def(py::init([](const py::function& before, const py::function& after) {
        BakeCache::Watch watch;
        watch.before = with_gil(before);
        watch.after = with_gil(after);
        return std::make_shared<BakeCache>(std::move(watch));
      }))
      .def("held", arrays_of)
      .def("put", put)
      .def("made", &BakeCache::made)
      .def("load", load);
  module.def("fingerprint", fingerprint);
  module.def("resolution", [](const v1::Terrain& terrain) { return sides_of(v1::Inside::of(terrain).resolution); });
  module.def("check_shared", check_shared);
  module.def("lead", lead);
  module.def("assist", assist);
}

}  // namespace esker::python
