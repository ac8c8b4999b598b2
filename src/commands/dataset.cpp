#include "commands/dataset.h"

#include <fmt/format.h>

#include <map>
#include <set>

#include "api/inside.h"
#include "commands/dataset_figures.h"
#include "commands/outputs.h"
#include "commands/planet_map.h"
#include "commands/report.h"
#include "commands/variations.h"
#include "core/parallel.h"
#include "core/text.h"
#include "formats/companions.h"
#include "formats/provenance.h"
#include "import/inputs.h"
#include "platform/output_file.h"
#include "platform/process.h"
#include "recipe/planet.h"
#include "targets/heightmap_export.h"
#include "targets/journal.h"
#include "targets/new_folders.h"

namespace esker::api {
namespace {

namespace fs = std::filesystem;
using commands::Request;

// A terrain of more samples than this keeps all threads busy by itself, and is built alone.
constexpr Index kMostSmallSamples = Index(2100) * 2100;
constexpr Index kMostHeldSamples = Index(4200) * 4200;
constexpr Index kMemoryBudget = Index(2) << 30;  // Bytes, for all the terrains that are being built at once.
constexpr Index kBytesASample = 32;              // About the most that an export takes.
constexpr Index kSurveySide = 1025;              // For outputs that are not a grid of samples.

// Of the manifest. The varied keys lie between them.
constexpr std::string_view kFirstColumns = "seed,path";
constexpr std::string_view kLastColumns = ",min_height,max_height,max_slope,center_height\n";

std::string with_seed(std::string pattern, std::int64_t seed) {
  for (std::size_t at = 0; (at = pattern.find(kSeedMark, at)) != std::string::npos;) {
    pattern.replace(at, kSeedMark.size(), std::to_string(seed));
  }
  return pattern;
}

// The folder above the first part that has the mark, and the rest.
std::pair<fs::path, fs::path> split_at_mark(const fs::path& output) {
  fs::path folder;
  fs::path rest;
  for (const fs::path& part : output) {
    const bool marked = !rest.empty() || part.string().find(kSeedMark) != std::string::npos;
    if (!part.empty()) (marked ? rest : folder) /= part;
  }
  return {folder, rest};
}

void check(const DataSet& set) {
  const fs::path& output = set.request.output;
  const bool folders = set.request.has("--for");
  if (set.seeds.empty()) throw InputError("a data set needs at least one seed");
  if (output.string().find(kSeedMark) == std::string::npos) {
    const fs::path marked =
        folders || !output.has_extension() ? output / "{seed}" : output.parent_path() / "{seed}" += output.extension();
    throw InputError("the output's name has no {seed}, so each terrain would replace the last",
                     fmt::format("use -o '{}{}'", marked.string(), folders || output.has_extension() ? "" : ".png"));
  }
  if (!folders && !output.has_extension()) {
    const std::string stem = (output.has_filename() ? output : output.parent_path()).string();
    throw InputError(fmt::format("{} does not say what to write for each seed", output.string()),
                     fmt::format("for a file each, add an extension such as .png, .tif or .glb: -o '{}.png'; for a "
                                 "folder each, add a target, such as --for mujoco",
                                 stem));
  }
  commands::checked_kind(set.request);
}

// The samples that stand for an output which is no grid.
commands::GridWindow survey_samples(const World& world, const Request& request) {
  const Grid& own = world.grid;
  const Grid grid = request.bounds ? part_of_planet(world, *request.bounds, Resolution{kSurveySide}).grid
                    : own.planet   ? Grid::of_planet(*own.planet, kSurveySide)
                                   : Grid::with_resolution(own.extent, kSurveySide, own.wrap);
  return {grid, grid.whole()};
}

// The commonest output, one file of heights, is measured from the samples on their way to it.
Figures write_heights(const Surface& heights, const World& map, const Request& request, const Progress& progress) {
  const Window window = request.window.value_or(map.grid.written());
  check_export(heights, map, {request.output, window, request.range});
  const HeightmapFormat format = writable_format(request.output);
  const bool needs_extremes = format.integer && !request.range;
  Raster held;
  if (needs_extremes && window.samples() <= kMostHeldSamples) held = heights.read(map.grid, window, progress);
  const Bands bands = [&](const auto& sink) {
    held.samples().empty() ? heights.stream(map.grid, window, sink, progress) : sink(held.view());
  };
  FigureAccumulator accumulator(map.grid, window);
  if (needs_extremes) {
    bands([&](ConstView band) { accumulator.add(band); });
    check_samples(accumulator.statistics(), format);
  }
  const HeightmapLayout layout = layout_of(map, window, request.range.value_or(accumulator.statistics().range));
  const Bands measured = [&](const auto& sink) {
    bands([&](ConstView band) {
      accumulator.add(band);
      sink(band);
    });
  };
  const HeightmapReport plan = planned_report(request.output, layout);
  const Range range = write_heightmap(request.output, layout, needs_extremes ? bands : measured, progress).range;
  for (const std::string& warning : plan.warnings) progress.on_warning(warning);
  if (request.range && plan.range && (range.low < plan.range->low || range.high > plan.range->high)) {
    progress.on_warning(fmt::format("the values run from {}, so --range clips some", commands::range_text(range, "m")));
  }
  return accumulator.figures();
}

Figures write_terrain(const v1::Terrain& terrain, Request request, const Progress& progress) {
  request.resolution.reset();  // The terrain has it already.
  commands::Job job(terrain, request, progress);
  const ProtectedInputs inputs(inputs_of(job.recipe()));  // A path may be among what varies.
  const Surface heights = job.terrain().heights();
  const World& world = job.terrain().world();
  const NewFolders new_folders(request.output.parent_path());
  make_folder(request.output.parent_path());
  const commands::OutputKind& kind = commands::checked_kind(request, &job.recipe());
  if (commands::is_plain_heightmap(request)) {
    return write_heights(heights, commands::map_of(world, request), request, progress);
  }
  const v1::Report report = commands::write(request, job);
  const auto [grid, window] =
      kind.samples != nullptr ? kind.samples(world, request, report) : survey_samples(world, request);
  FigureAccumulator accumulator(grid, window);
  heights.stream(
      grid, window, [&](ConstView band) { accumulator.add(band); }, progress);
  return accumulator.figures();
}

// Says each kind of warning once: two that differ only in their numbers are of one kind.
class Warnings {
 public:
  explicit Warnings(const Progress& progress) : progress_(progress) {}

  void add(std::int64_t seed, const std::string& warning) {
    std::string kind = warning;
    std::erase_if(kind, [](char c) { return std::string_view("0123456789+-.e").find(c) != std::string_view::npos; });
    const std::scoped_lock lock(mutex_);
    if (said_.insert(kind).second && progress_.on_warning) {
      progress_.on_warning(fmt::format("{} (seed {}; not repeated for others)", warning, seed));
    }
  }

 private:
  const Progress& progress_;
  std::mutex mutex_;
  std::set<std::string> said_;
};

class Builder {
 public:
  Builder(const Variations& variations, const DataSet& set, const Progress& progress)
      : variations_(variations), set_(set), progress_(progress), warnings_(progress), figures_(set.seeds.size()) {}

  // The first terrain is built alone, so that a fault that all share stops one, and to learn what memory each takes.
  void build_first() {
    const Index before = peak_bytes();
    build(0, true);
    bytes_ = std::max({peak_bytes() - before, first_samples_ * kBytesASample, Index(1)});
  }

  void build_others() {
    const Index count = std::ssize(set_.seeds);
    const Index lanes = std::clamp<Index>(kMemoryBudget / bytes_, 1, thread_count());
    std::atomic<Index> next = 1;
    std::mutex mutex;
    std::set<Index> large;
    std::map<Index, std::exception_ptr> failures;
    parallel_for(lanes, [&](Index) {
      for (Index i = next++; i < count; i = next++) {
        try {
          if (build(i, lanes == 1 && first_samples_ > kMostSmallSamples)) continue;
          const std::scoped_lock lock(mutex);
          large.insert(i);
        } catch (...) {
          next = count;
          const std::scoped_lock lock(mutex);
          failures.emplace(i, std::current_exception());
        }
      }
    });
    // Seeds start in order, so the lowest that failed is the same for any number of threads.
    if (!failures.empty()) std::rethrow_exception(failures.begin()->second);
    for (const Index i : large) build(i, true);
  }

  const std::vector<Figures>& figures() const { return figures_; }

 private:
  // Returns false, having written nothing, for a terrain that must wait until it is alone.
  bool build(Index i, bool alone) {
    const std::int64_t seed = set_.seeds[i];
    v1::Progress own{.on_warning = [&](std::string_view warning) { warnings_.add(seed, std::string(warning)); },
                     .cancel = progress_.cancel};
    if (alone && progress_.on_report) {
      own.on_report = [&](std::string_view stage, double share) {
        progress_.on_report(fmt::format("{} of {}: {}", done_ + 1, set_.seeds.size(), stage), share);
      };
    }
    try {
      const bool built = call(0, own, [&](const Progress& progress) {
        const v1::Recipe recipe = variations_.recipe(seed);
        Request request = set_.request;
        request.output = with_seed(request.output, seed);
        const v1::Terrain terrain = v1::Inside::load(recipe, request.resolution, 0, std::make_shared<BakeCache>(), own);
        versions_.check(v1::Inside::of(terrain).import_stamps);
        const Index samples = request.window.value_or(v1::Inside::of(terrain).terrain.world().grid.whole()).samples();
        if (i == 0) first_samples_ = std::min(samples, kMemoryBudget);
        if (!alone && samples > kMostSmallSamples) return false;
        figures_[i] = write_terrain(terrain, request, progress);
        return true;
      });
      if (!built) return false;
    } catch (const v1::InputError& error) {
      throw v1::InputError(error.what() + blame(seed));
    } catch (const v1::SystemError& error) {
      throw v1::SystemError(error.what() + blame(seed));
    }
    const std::scoped_lock lock(counting_);
    ++done_;
    if (progress_.on_report) progress_.on_report("terrains", double(done_) / double(set_.seeds.size()));
    return true;
  }

  std::string blame(std::int64_t seed) const {
    std::string text = fmt::format("\n  in the terrain of seed {}", seed);
    for (const Drawn& drawn : variations_.draw(seed)) text += fmt::format(", {}={}", drawn.key, drawn.text);
    return text;
  }

  const Variations& variations_;
  const DataSet& set_;
  const Progress& progress_;
  Warnings warnings_;
  InputVersions versions_;
  std::vector<Figures> figures_;
  Index first_samples_ = 0;
  Index bytes_ = 1;  // That one terrain takes.
  std::mutex counting_;
  Index done_ = 0;
};

// RFC 4180.
std::string csv_field(const std::string& text) {
  if (text.find_first_of(",;\"\t\r\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

// To a spreadsheet. A negative number or percentage is none.
bool is_formula(std::string_view text) {
  if (text.empty() || std::string_view("=+-@ \t\r\n").find(text[0]) == std::string_view::npos) return false;
  if (text.ends_with('%')) text.remove_suffix(1);
  const auto number = to_number<double>(text);
  return !number || !std::isfinite(*number);
}

// In quotes of its own, a value is no formula, and means the same to --set.
std::string value_field(const Drawn& drawn) {
  if (!is_formula(drawn.text)) return csv_field(drawn.text);
  if (const auto* number = std::get_if<double>(&drawn.value.data)) return fmt::format("{}", *number);
  return csv_field(to_text({std::get<std::string>(drawn.value.data)}));
}

void write_manifest(const fs::path& path, const fs::path& pattern, const Variations& variations, const DataSet& set,
                    const std::vector<Figures>& figures) {
  constexpr std::size_t kBuffered = 1 << 16;  // Bytes.
  OutputFile file(path);
  std::string text(kFirstColumns);
  for (const std::string& key : variations.keys()) text += ',' + csv_field(key);
  text += kLastColumns;
  for (std::size_t i = 0; i < set.seeds.size(); ++i) {
    const std::string name = with_seed(pattern, set.seeds[i]);
    text += fmt::format("{},{}", set.seeds[i], csv_field(is_formula(name) ? "./" + name : name));
    for (const Drawn& drawn : variations.draw(set.seeds[i])) text += ',' + value_field(drawn);
    for (const float figure : {figures[i].min, figures[i].max, figures[i].max_slope, figures[i].center}) {
      text += std::isnan(figure) ? "," : fmt::format(",{}", figure + 0.0F);  // Never -0.
    }
    text += '\n';
    if (text.size() > kBuffered || i + 1 == set.seeds.size()) {
      file.append(std::as_bytes(std::span(text)));
      text.clear();
    }
  }
  file.commit();
}

bool is_own_manifest(const fs::path& path) {
  const std::string start = start_of(path);
  return start.starts_with(kFirstColumns) && start.find(kLastColumns) != std::string::npos;
}

// Before any work. Tiles, frames and a target's folder are checked as each terrain starts.
void refuse_foreign_files(const DataSet& set, const fs::path& manifest) {
  if (has_content(manifest) && !is_own_manifest(manifest)) throw_foreign(manifest);
  const Request& request = set.request;
  const commands::OutputKind& kind = commands::checked_kind(request);
  const bool one_file = !request.tile && !request.frames && !kind.is_folder();
  for (const std::int64_t seed : set.seeds) {
    const fs::path output = with_seed(request.output, seed);
    refuse_protected(output);
    if (!one_file) continue;
    if (has_content(output) && !kind.is_own(output)) throw_foreign(output);
    if (kind.gives_way == nullptr) refuse_foreign_sidecar(output);  // Otherwise the kind is not yet sure.
  }
}

v1::Report report_of(const DataSet& set, const fs::path& manifest, const std::vector<Figures>& figures,
                     const std::vector<std::string>& keys, double seconds) {
  Range heights;
  for (const Figures& each : figures) {
    if (!std::isnan(each.min)) heights.include(Range{each.min, each.max});
  }
  const auto if_any = [&](double value) { return heights.empty() ? commands::Json() : commands::Json(value); };
  const std::string output = set.request.output.string();
  const std::string names =
      set.seeds.size() == 1 ? fmt::format("1 terrain, {}", with_seed(output, set.seeds[0]))
                            : fmt::format("{} terrains, {} to {}", set.seeds.size(),
                                          with_seed(output, set.seeds.front()), with_seed(output, set.seeds.back()));
  return {fmt::format("wrote {}, and {}: {}, {}\n", names, manifest.string(), commands::range_text(heights, "m"),
                      commands::effort_text(seconds)),
          commands::json_text({{"output", output},
                               {"manifest", manifest.string()},
                               {"terrains", set.seeds.size()},
                               {"varied", keys},
                               {"min", if_any(heights.low)},
                               {"max", if_any(heights.high)}},
                              seconds)};
}

}  // namespace

v1::Report write_data_set(const v1::Recipe& recipe, const DataSet& set, const v1::Progress& progress) {
  return call(set.threads, progress, [&](const Progress& told) {
    const auto start = std::chrono::steady_clock::now();
    check(set);
    const Variations variations(recipe, set.vary);
    const auto [folder, pattern] = split_at_mark(set.request.output);
    const fs::path manifest = folder / "manifest.csv";
    const auto& source = v1::Inside::of(recipe);
    const ProtectedInputs inputs(inputs_of(source.document, source.folder));
    refuse_foreign_files(set, manifest);
    const NewFolders new_folders(fs::path(with_seed(set.request.output, set.seeds[0])).parent_path());
    if (!folder.empty()) make_folder(folder);
    { const OutputFile writable(manifest); }
    const NameLock lock(manifest, manifest);

    Builder builder(variations, set, told);
    builder.build_first();
    std::error_code absent;
    fs::remove(past_links(manifest), absent);  // An earlier one no longer describes the files.
    builder.build_others();
    write_manifest(manifest, pattern, variations, set, builder.figures());
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    return report_of(set, manifest, builder.figures(), variations.keys(), taken.count());
  });
}

}  // namespace esker::api
