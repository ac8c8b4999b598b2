// What the public classes hold, and the steps that every public call takes.
#pragma once

#include "core/executor.h"
#include "engine/bake_cache.h"
#include "engine/terrain.h"
#include "esker/esker.hpp"
#include "recipe/document.h"
#include "recipe/load.h"

namespace esker::api {

class SampleCache;
class Plans;

// Where a call's parallel work runs.
struct Threads {
  Threads(int most, std::shared_ptr<const Submit> on = nullptr) : count(most), host(std::move(on)) {}

  int count;                           // 0 is one a core.
  std::shared_ptr<const Submit> host;  // Null for the default executor.
};

}  // namespace esker::api

namespace esker {

inline v1::Vector outer(Vec3 vector) { return {vector.x, vector.y, vector.z}; }

}  // namespace esker

namespace esker::v1 {

struct Recipe::State {
  Document document;
  std::filesystem::path folder;
  OpenFiles arrays;  // Readers of samples in memory, under the paths that their layers name.
};

struct Terrain::State {
  Recipe recipe;
  std::optional<Resolution> resolution;  // In place of the recipe's.
  api::Threads threads;
  std::shared_ptr<BakeCache> bakes;
  esker::Terrain terrain;                     // Its world's grid is the one in use.
  std::shared_ptr<api::SampleCache> samples;  // For queries at points.
  std::shared_ptr<api::Plans> plans;          // For windows.
  std::map<std::filesystem::path, Hash> import_stamps;
};

struct Inside {
  static const Recipe::State& of(const Recipe& recipe) { return *recipe.state_; }
  static const Terrain::State& of(const Terrain& terrain) { return *terrain.state_; }
  static api::Threads threads_of(const Executor& executor);
  // As if the text had been read from `path`, after which targets and pictures are named.
  static Recipe recall(std::string toml, const std::filesystem::path& path);
  // `text` is KEY=VALUE, which errors quote as --set.
  static Recipe with_setting(Recipe recipe, const std::string& text);
  // Terrains that are given the same `bakes` reuse each other's.
  static Terrain load(const Recipe& recipe, std::optional<Resolution> resolution, const api::Threads& threads,
                      std::shared_ptr<BakeCache> bakes, const Progress& progress);
};

}  // namespace esker::v1

namespace esker::api {

// Runs `work` on those threads, and turns the engine's errors into the public ones.
void run(const Threads& threads, const v1::Progress& progress, const std::function<void(const Progress&)>& work);

// The same, for work with a result.
template <class Work>
auto call(const Threads& threads, const v1::Progress& progress, Work work) {
  std::optional<std::invoke_result_t<Work, const Progress&>> result;
  run(threads, progress, [&](const Progress& inner) { result.emplace(work(inner)); });
  return *std::move(result);
}

// The engine's recipe. Throws the engine's errors.
Recipe settle(const v1::Recipe& recipe, std::optional<Resolution> resolution);

// Another resolution opens a terrain's imports again, so this throws the engine's InputError if one has changed.
void refuse_changed_imports(const v1::Terrain& terrain);

// Throws the engine's InputError for a window that is empty, too large or too far away.
Window checked(const v1::Window& window);
// The same, and for one that passes a pole or the farthest that ground is made.
Window checked(const v1::Window& window, const Grid& grid);

}  // namespace esker::api
