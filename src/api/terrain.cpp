#include <fmt/format.h>

#include <chrono>
#include <condition_variable>

#include "api/inside.h"
#include "api/neighbourhoods.h"
#include "api/sample_cache.h"
#include "commands/inputs.h"
#include "engine/stamp.h"
#include "ops/registry.h"
#include "recipe/world.h"

namespace esker {

// Each surface's plan on the terrain's grid, made once, so that a small window pays for its samples alone.
class api::Plans {
 public:
  void fill(const Surface& surface, const Grid& grid, View out, const Progress& progress) {
    Entry& entry = planned(surface, grid, progress);
    if (!entry.wide_halos) return run_in_blocks(*entry.plan, out, progress);
    entry.neighbourhoods.fill(*entry.plan, grid, out, progress);
  }

 private:
  struct Entry {
    NodePtr root;
    std::unique_ptr<const Plan> plan;
    bool making = false;
    bool wide_halos = false;
    Neighbourhoods neighbourhoods;
  };

  Entry& planned(const Surface& surface, const Grid& grid, const Progress& progress) {
    constexpr std::chrono::milliseconds kLook(10);
    std::unique_lock lock(mutex_);
    Entry& entry = entries_[surface.key()];
    // A plan may take a long bake to make. Whoever waits for it can be cancelled, and takes over if its maker is.
    while (entry.making) {
      made_.wait_for(lock, kLook);
      progress.check();
    }
    if (entry.plan) return entry;
    entry.making = true;
    entry.root = surface.node();
    lock.unlock();
    std::unique_ptr<const Plan> plan;
    std::exception_ptr failure;
    try {
      auto made = std::make_unique<const Plan>(*surface.node(), grid, progress);
      entry.wide_halos = Neighbourhoods::suits(*made);
      plan = std::move(made);
    } catch (...) {
      failure = std::current_exception();
    }
    lock.lock();
    entry.making = false;
    entry.plan = std::move(plan);
    made_.notify_all();
    if (failure) std::rethrow_exception(failure);
    return entry;
  }

  std::mutex mutex_;
  std::condition_variable made_;
  std::map<Hash, Entry> entries_;
};

namespace {

constexpr int kMostThreads = 1024;

Grid inner(const v1::Grid& grid) {
  return {{{grid.origin.x, grid.origin.y}, {grid.size.x, grid.size.y}}, grid.columns, grid.rows, grid.wrap};
}

// The heights, or the field of that name. `memory` is asked for the window's samples once all else is checked.
void read_surface(const v1::Terrain& terrain, const std::string* field, const v1::Window& wanted,
                  const v1::Progress& progress, const std::function<float*(Index samples)>& memory) {
  const auto& state = v1::Inside::of(terrain);
  api::run(state.threads, progress, [&](const Progress& told) {
    const Grid& grid = state.terrain.world().grid;
    const Window window = api::checked(wanted, grid);
    const Surface surface = field != nullptr ? state.terrain.field(*field, told) : state.terrain.heights();
    surface.check_window(grid, window);
    const View out{memory(window.samples()), window.width, window};
    state.plans->fill(surface, grid, out, told);
  });
}

auto within(std::span<float> buffer) {
  return [buffer](Index samples) {
    if (std::ssize(buffer) < samples) {
      throw InputError(fmt::format("the buffer holds {} samples, and the window has {}", buffer.size(), samples));
    }
    return buffer.data();
  };
}

auto growing(std::vector<float>& buffer) {
  return [&buffer](Index samples) {
    constexpr Index kMost = Index(1) << 31;
    if (samples > kMost) {
      throw InputError(fmt::format("the window has {} samples, and the limit is {}", samples, kMost),
                       "read it in parts, or into a buffer of your own");
    }
    buffer.resize(samples);
    return buffer.data();
  };
}

// Along a side.
Index most_samples(const Grid& grid) { return grid.planet ? kMostSamplesRoundAPlanet : kMostSamplesASide; }

v1::Terrain at_resolution(const v1::Terrain& terrain, Resolution resolution) {
  const auto& state = v1::Inside::of(terrain);
  api::run(1, {}, [&](const auto&) { api::refuse_changed_imports(terrain); });
  return v1::Inside::load(state.recipe, resolution, state.threads, state.bakes, {});
}

bool is_field(const Terrain& terrain, const std::string& name) {
  try {
    terrain.field(name);
    return true;
  } catch (const InputError&) {
    return false;  // Such as a layer that acts everywhere.
  }
}

}  // namespace

void api::refuse_changed_imports(const v1::Terrain& terrain) {
  const auto& state = v1::Inside::of(terrain);
  const auto& recipe = v1::Inside::of(state.recipe);
  std::vector<std::pair<std::filesystem::path, Hash>> changed;
  const auto now = import_stamps(recipe.document, recipe.folder);
  std::ranges::set_symmetric_difference(state.import_stamps, now, std::back_inserter(changed));
  if (changed.empty()) return;
  throw InputError(changed[0].first.string() + " has changed since the terrain was made", "make the terrain again");
}

Window api::checked(const v1::Window& window) {
  constexpr Index kFarthestIndex = Index(1) << 40;
  if (std::min(window.width, window.height) < 1 || std::max(window.width, window.height) > kMostSamplesASide) {
    throw InputError(fmt::format("a window must have from 1 to {} samples a side, not {} x {}", kMostSamplesASide,
                                 window.width, window.height));
  }
  if (std::min(window.column, window.row) < -kFarthestIndex || std::max(window.column, window.row) > kFarthestIndex) {
    throw InputError(fmt::format("a window must start within {} samples of the world's corner, not at {}, {}",
                                 kFarthestIndex, window.column, window.row));
  }
  return {window.column, window.row, window.width, window.height};
}

Window api::checked(const v1::Window& window, const Grid& grid) {
  const Window result = checked(window);
  if (grid.planet && (result.row < 0 || result.end_row() > grid.rows)) {
    throw InputError("the window passes a pole", fmt::format("keep it within rows 0 to {}", grid.rows - 1));
  }
  if (grid.planet || grid.whole().contains(result)) return result;
  const double farthest = std::max({std::abs(grid.x(result.column)), std::abs(grid.x(result.end_column() - 1)),
                                    std::abs(grid.y(result.row)), std::abs(grid.y(result.end_row() - 1))});
  if (farthest > kFarthest) {
    throw InputError(
        fmt::format("the window reaches {:.3g} m from the origin, and the limit is {:.3g} m", farthest, kFarthest));
  }
  return result;
}

v1::Point v1::Grid::spacing() const { return {inner(*this).spacing().x, inner(*this).spacing().y}; }

v1::Point v1::Grid::position(std::int64_t column, std::int64_t row) const {
  esker::Grid open = inner(*this);
  open.wrap = false;
  return {open.x(column), open.y(row)};
}

v1::Window v1::Grid::whole() const { return {0, 0, inner(*this).written().width, inner(*this).written().height}; }

v1::Terrain v1::Inside::load(const Recipe& recipe, std::optional<Resolution> resolution, int threads,
                             std::shared_ptr<BakeCache> bakes, const Progress& progress) {
  if (threads < 0 || threads > kMostThreads) {
    throw InputError(fmt::format("error: threads must be from 0 to {}, not {}", kMostThreads, threads));
  }
  return api::call(threads, progress, [&](const esker::Progress& told) {
    InputVersions versions;
    versions.check(api::import_stamps(of(recipe).document, of(recipe).folder));
    const esker::Terrain terrain(api::settle(recipe, resolution), ops::registry(), told, bakes);
    const auto imports = api::import_stamps(of(recipe).document, of(recipe).folder);
    versions.check(imports);
    return Terrain(std::make_shared<Terrain::State>(Terrain::State{recipe, resolution, threads, bakes, terrain,
                                                                   std::make_shared<api::SampleCache>(),
                                                                   std::make_shared<api::Plans>(), imports}));
  });
}

v1::Terrain::Terrain(const Recipe& recipe, const TerrainOptions& options, const Progress& progress)
    : Terrain(Inside::load(recipe, {}, options.threads, std::make_shared<BakeCache>(), progress)) {}

v1::Grid v1::Terrain::grid() const {
  const esker::Grid& grid = state_->terrain.world().grid;
  const auto& [origin, size] = grid.extent;
  return {{origin.x, origin.y}, {size.x, size.y}, grid.columns, grid.rows, grid.wrap, grid.planet.has_value()};
}

std::string v1::Terrain::crs() const { return state_->terrain.world().crs; }

std::optional<double> v1::Terrain::sea_level() const { return state_->terrain.world().sea_level; }

std::vector<std::string> v1::Terrain::fields() const {
  return api::call(state_->threads, {}, [&](const auto&) {
    const esker::Terrain& terrain = state_->terrain;
    std::vector<std::string> names;
    const auto offer = [&](const std::string& name) {
      if (std::ranges::count(names, name) == 0) names.push_back(name);
    };
    for (const FieldRecipe& field : terrain.recipe().fields) offer(field.name);
    for (const LayerSummary& layer : terrain.layers()) {
      if (!layer.enabled) continue;
      if (!layer.name.empty() && is_field(terrain, layer.name)) offer(layer.name);
      std::ranges::for_each(layer.outputs, offer);
    }
    for (const OpType& type : ops::registry()) {
      const bool needs_keys = std::ranges::any_of(type.parameters, &Parameter::is_required);
      if (type.role == Role::measure && !needs_keys && type.runs_on(terrain.world().grid)) offer(type.name);
    }
    return names;
  });
}

v1::Terrain v1::Terrain::with_resolution(std::int64_t longer_side) const { return at_resolution(*this, {longer_side}); }

v1::Terrain v1::Terrain::with_resolution(std::int64_t columns, std::int64_t rows) const {
  const Index most = most_samples(state_->terrain.world().grid);
  api::run(1, {}, [&](const auto&) { check_resolution({rows}, most); });  // To the engine, 0 rows are as many as fit.
  return at_resolution(*this, {columns, rows});
}

v1::Terrain v1::Terrain::with_spacing(double metres) const {
  const esker::Grid spaced = api::call(1, {}, [&](const auto&) {
    if (!(metres > 0) || std::isinf(metres)) {
      throw esker::InputError(fmt::format("a spacing must be a length above 0, not {}", metres));
    }
    const esker::Grid& grid = state_->terrain.world().grid;
    const double step = grid.planet ? metres / grid.planet->metres_a_degree() : metres;
    const esker::Grid result = esker::Grid::with_spacing(grid.extent, {step, step});
    if (std::max(result.columns, result.rows) > most_samples(grid)) {
      throw esker::InputError(fmt::format("a spacing of {} m makes {} x {} samples, and the limit is {} a side", metres,
                                          result.columns, result.rows, most_samples(grid)),
                              "use a larger spacing");
    }
    return result;
  });
  return with_resolution(spaced.columns, spaced.rows);
}

void v1::Terrain::read(const Window& window, std::span<float> out, const Progress& progress) const {
  read_surface(*this, nullptr, window, progress, within(out));
}

std::vector<float> v1::Terrain::read(const Window& window, const Progress& progress) const {
  std::vector<float> samples;
  read_surface(*this, nullptr, window, progress, growing(samples));
  return samples;
}

void v1::Terrain::read_field(const std::string& name, const Window& window, std::span<float> out,
                             const Progress& progress) const {
  read_surface(*this, &name, window, progress, within(out));
}

std::vector<float> v1::Terrain::read_field(const std::string& name, const Window& window,
                                           const Progress& progress) const {
  std::vector<float> samples;
  read_surface(*this, &name, window, progress, growing(samples));
  return samples;
}

}  // namespace esker
