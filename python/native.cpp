// esker._native: the C++ API, as plainly as it can be bound. The package checks arguments and allocates results.
#include <pybind11/stl.h>

#include "api/inside.h"
#include "arrays.h"
#include "call.h"
#include "commands/reference.h"
#include "commands/variations.h"
#include "core/parallel.h"
#include "import/file_stamps.h"
#include "ops/registry.h"

namespace esker::python {
namespace {

py::object object_of(const v1::Value& value) {
  if (const auto* flag = std::get_if<bool>(&value.data)) return py::bool_(*flag);
  if (const auto* number = std::get_if<double>(&value.data)) return py::float_(*number);
  if (const auto* text = std::get_if<std::string>(&value.data)) return text_of(*text);
  py::list items;
  for (const v1::Value& item : std::get<std::vector<v1::Value>>(value.data)) items.append(object_of(item));
  return items;
}

using Rectangle = std::array<std::int64_t, 4>;
using Triple = std::array<double, 3>;
using Field = std::optional<std::string>;  // The heights, if empty.

std::span<float> samples_of(Floats& array) { return {array.mutable_data(), std::size_t(array.size())}; }
v1::Window window_of(const Rectangle& window) { return {window[0], window[1], window[2], window[3]}; }

v1::Vector vector_of(const Triple& vector) { return {vector[0], vector[1], vector[2]}; }
py::tuple tuple_of(v1::Vector vector) { return py::make_tuple(vector.x, vector.y, vector.z); }

// An array whose last axis holds the members of `Item`.
template <class Item>
std::span<Item> items_of(Doubles& array) {
  return {reinterpret_cast<Item*>(array.mutable_data()), std::size_t(array.size()) * sizeof(double) / sizeof(Item)};
}

void read(const v1::Terrain& terrain, const Field& field, const v1::Window& window, std::span<float> out,
          const v1::Progress& progress) {
  if (field) return terrain.read_field(*field, window, out, progress);
  terrain.read(window, out, progress);
}

// The arrays share the mesh's memory, and keep it alive.
py::tuple tuple_of(v1::Mesh made) {
  auto* mesh = new v1::Mesh(std::move(made));
  const py::capsule owner(mesh, [](void* held) { delete static_cast<v1::Mesh*>(held); });
  const auto view = [&]<class T>(const std::vector<std::array<T, 3>>& rows) {
    return py::array_t<T>({py::ssize_t(rows.size()), py::ssize_t(3)}, reinterpret_cast<const T*>(rows.data()), owner);
  };
  return py::make_tuple(tuple_of(mesh->origin), view(mesh->positions), view(mesh->normals), view(mesh->triangles));
}

// The kind's number, the properties' names, and for each feature its id, parts and values.
py::tuple tuple_of(const v1::Features& features) {
  py::list items;
  for (const v1::Feature& item : features.items) {
    py::list parts;
    for (const std::vector<v1::Vector>& part : item.parts) {
      parts.append(Doubles({py::ssize_t(part.size()), py::ssize_t(3)}, reinterpret_cast<const double*>(part.data())));
    }
    items.append(py::make_tuple(item.id, parts, item.values));
  }
  return py::make_tuple(int(features.kind), features.properties, items);
}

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
      .def_static("recall",
                  [](const std::string& text, const std::string& path) {
                    return call(py::none(), [&](auto&) { return v1::Inside::recall(text, path); });
                  })
      .def("set", [](Recipe recipe, const std::string& key,
                     const py::object& value) { return Recipe(recipe.set(key, value_of(value))); })
      .def("add", [](Recipe recipe, const std::string& table,
                     const py::dict& keys) { return Recipe(recipe.add(table, keys_of(keys))); })
      .def("array",
           [](const Recipe& recipe, const std::string& table, const Floats& array, const py::dict& keys) {
             const std::span samples(array.data(), array.size());
             return call(py::none(), [&, columns = array.shape(1), rows = array.shape(0), given = keys_of(keys)](
                                         auto&) { return Recipe(recipe).array(samples, columns, rows, given, table); });
           })
      .def("toml", [](const Recipe& recipe) { return text_of(recipe.toml()); });
}

void bind_terrain(py::module_& module) {
  using v1::Terrain;
  py::class_<Terrain>(module, "Terrain")
      .def(py::init([](const v1::Recipe& recipe, int threads, const py::object& on_progress) {
        return call(on_progress, [&](auto& progress) { return Terrain(recipe, {usable_threads(threads)}, progress); });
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
      .def("endless", &Terrain::endless)
      .def("sea_level", &Terrain::sea_level)
      .def("with_resolution",
           [](const Terrain& terrain, std::int64_t columns, std::optional<std::int64_t> rows) {
             return call(py::none(), [&](auto&) {
               return rows ? terrain.with_resolution(columns, *rows) : terrain.with_resolution(columns);
             });
           })
      .def("with_spacing",
           [](const Terrain& terrain, double metres) {
             return call(py::none(), [&](auto&) { return terrain.with_spacing(metres); });
           })
      .def("fields", &Terrain::fields)
      .def("read",
           [](const Terrain& terrain, const Field& field, const Rectangle& window, Floats out,
              const py::object& on_progress) {
             run(on_progress, [&, samples = samples_of(out)](auto& progress) {
               read(terrain, field, window_of(window), samples, progress);
             });
           })
      .def("sample",
           [](const Terrain& terrain, const Field& field, Doubles at, Floats out, const py::object& on_progress) {
             run(on_progress, [&, points = items_of<v1::Point>(at), samples = samples_of(out)](auto& progress) {
               if (field) return terrain.field_at(*field, points, samples, progress);
               terrain.heights(points, samples, progress);
             });
           })
      .def("normals",
           [](const Terrain& terrain, Doubles at, Doubles out, const py::object& on_progress) {
             run(on_progress, [&, points = items_of<v1::Point>(at), normals = items_of<v1::Vector>(out)](
                                  auto& progress) { terrain.normals(points, normals, progress); });
           })
      .def("cast",
           [](const Terrain& terrain, Doubles origins, Doubles directions, double max_distance, Doubles out,
              const py::object& on_progress) {
             run(on_progress, [&, from = items_of<v1::Vector>(origins), along = items_of<v1::Vector>(directions),
                               hits = items_of<v1::Hit>(out)](auto& progress) {
               for (std::size_t i = 0; i < hits.size(); ++i) {
                 if (const auto hit = terrain.cast(from[i], along[i], max_distance, progress)) hits[i] = *hit;
               }
             });
           })
      .def("mesh",
           [](const Terrain& terrain, const Rectangle& window, std::optional<double> max_error,
              const py::object& on_progress) {
             return tuple_of(call(
                 on_progress, [&](auto& progress) { return terrain.mesh(window_of(window), max_error, progress); }));
           })
      .def("feature_names", &Terrain::feature_names)
      .def("features",
           [](const Terrain& terrain, const std::string& name, const std::optional<Rectangle>& window,
              const py::object& on_progress) {
             return tuple_of(call(on_progress, [&](auto& progress) {
               return window ? terrain.features(name, window_of(*window), progress) : terrain.features(name, progress);
             }));
           })
      .def("write",
           [](const Terrain& terrain, const std::string& path, const py::dict& keys, const py::object& on_progress) {
             return text_of(call(on_progress, [&, options = keys_of(keys)](auto& progress) {
               return terrain.write(path, options, progress).json;
             }));
           })
      .def("picture",
           [](const Terrain& terrain, const py::dict& keys, const py::object& on_progress) {
             const auto png = call(on_progress, [&, options = keys_of(keys)](auto& progress) {
               return terrain.picture(options, progress);
             });
             return py::bytes(reinterpret_cast<const char*>(png.data()), png.size());
           })
      .def("info", [](const Terrain& terrain, const py::dict& keys, const py::object& on_progress) {
        return text_of(call(on_progress, [&, options = keys_of(keys)](auto& progress) {
          return terrain.info(options, progress).json;
        }));
      });
}

void bind_selector(py::module_& module) {
  using v1::TileSelector;
  py::class_<TileSelector>(module, "TileSelector")
      .def(py::init([](const v1::Terrain& terrain, bool endless) {
        return call(py::none(), [&](auto&) { return TileSelector(terrain, {endless}); });
      }))
      .def("select",
           [](const TileSelector& selector, const Triple& position, const Triple& forward, const Triple& up,
              double field_of_view, int width, int height, double tolerance, const py::object& on_progress) {
             const v1::Camera camera{
                 vector_of(position), vector_of(forward), vector_of(up), field_of_view, width, height};
             py::list tiles;
             for (const auto& [id, error, morphs] :
                  call(on_progress, [&](auto& progress) { return selector.select(camera, tolerance, progress); })) {
               tiles.append(py::make_tuple(id.level, id.x, id.y, error, py::tuple(py::cast(morphs))));
             }
             return tiles;
           })
      .def("span",
           [](const TileSelector& selector, int level, std::int64_t x, std::int64_t y) {
             return call(py::none(), [&](auto&) { return selector.span({level, x, y}); });
           })
      .def("mesh", [](const TileSelector& selector, int level, std::int64_t x, std::int64_t y,
                      const std::array<float, 9>& morphs, const py::object& on_progress) {
        return tuple_of(call(on_progress, [&](auto& progress) {
          return selector.mesh({{level, x, y}, 0, morphs}, progress);
        }));
      });
}

// One terrain after another in `out`. `whole` says that the window is all of the first one's grid.
void read_batch(const api::Variations& variations, const std::vector<std::int64_t>& seeds, int threads,
                const Field& field, const v1::Window& window, bool whole, std::span<float> out,
                const v1::Progress& progress) {
  api::run(usable_threads(threads), progress, [&](const Progress& told) {
    const v1::Progress each{.on_warning = [&](std::string_view warning) { told.on_warning(std::string(warning)); },
                            .cancel = told.cancel};
    const std::size_t samples = out.size() / seeds.size();
    InputVersions versions;
    std::mutex counting;
    double done = 0;
    parallel_for(std::ssize(seeds), [&](Index i) {
      try {
        const v1::Terrain terrain(variations.recipe(seeds[i]), {}, each);
        versions.check(v1::Inside::of(terrain).import_stamps);
        const v1::Window own = terrain.grid().whole();
        if (whole && (own.width != window.width || own.height != window.height)) {
          throw v1::InputError(
              "error: its map has another shape than the first\n  give a window, or vary no key that changes the grid");
        }
        read(terrain, field, window, out.subspan(i * samples, samples), each);
      } catch (const v1::InputError& error) {
        throw v1::InputError("seed " + std::to_string(seeds[i]) + ": " + error.what());
      }
      const std::scoped_lock lock(counting);
      told.report("terrains", ++done / double(seeds.size()));
    });
  });
}

void bind_variations(py::module_& module) {
  using api::Variations;
  py::class_<Variations>(module, "Variations")
      .def(py::init([](const v1::Recipe& recipe, const std::vector<std::string>& texts) {
        return call(py::none(), [&](auto& progress) {
          return api::call(1, progress, [&](auto&) { return Variations(recipe, texts); });
        });
      }))
      .def("draw",
           [](const Variations& variations, std::int64_t seed) {
             py::list values;
             for (const api::Drawn& drawn : variations.draw(seed)) values.append(object_of(drawn.value));
             return values;
           })
      .def("read",
           [](const Variations& variations, const std::vector<std::int64_t>& seeds, int threads, const Field& field,
              const Rectangle& window, bool whole, Floats out, const py::object& on_progress) {
             run(on_progress, [&, samples = samples_of(out)](auto& progress) {
               read_batch(variations, seeds, threads, field, window_of(window), whole, samples, progress);
             });
           });
}

}  // namespace

PYBIND11_MODULE(_native, module) {
  prepare_calls();
  module.def("version", v1::version);
  module.def("ops", [] { return ops_json(ops::registry()); });
  bind_recipe(module);
  bind_terrain(module);
  bind_selector(module);
  bind_variations(module);
  bind_cluster(module);
}

}  // namespace esker::python
