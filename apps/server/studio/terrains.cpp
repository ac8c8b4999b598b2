#include "server/studio/terrains.h"

#include <fmt/format.h>

#include <chrono>
#include <utility>

#include "engine/bake_cache.h"
#include "engine/layer.h"
#include "engine/piece.h"
#include "import/file_stamps.h"
#include "ops/registry.h"
#include "recipe/document.h"
#include "recipe/frames.h"
#include "recipe/load.h"
#include "server/studio/api.h"
#include "server/studio/folder.h"

namespace esker::server::studio {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kBakeBytes = std::size_t(512) << 20;
constexpr std::size_t kMostLoose = 4;  // Terrains that are neither pinned nor the newest of a channel.
constexpr std::size_t kMostChannels = 8;
constexpr std::size_t kMostPins = 4;

Recipe as_draft(Recipe recipe) {
  recipe.world.draft_samples = LiveTerrain::kDraftSamples;
  return recipe;
}

Hash stamp_of(const std::vector<fs::path>& files) {
  Hash stamp = 0;
  for (const fs::path& file : files) stamp = mix_stamp(mix_text(stamp, file.string()), file);
  return stamp;
}

Progress noting(std::vector<std::string>& warnings, const Progress& progress) {
  return {.cancel = progress.cancel,
          .on_warning = [&warnings, mutex = std::make_shared<std::mutex>()](const std::string& warning) {
            const std::scoped_lock lock(*mutex);
            if (std::ranges::count(warnings, warning) == 0) warnings.push_back(warning);
          }};
}

// The `path` of the first layer that reads `part`, itself or through other recipes. Hidden layers come last.
std::optional<Location> key_that_includes(const fs::path& part, Document document, const Folder& folder,
                                          const fs::path& base) {
  std::vector<Table>& layers = document.layers;
  for (FieldRecipe& field : document.fields) std::ranges::move(field.layers, std::back_inserter(layers));
  std::ranges::stable_partition(layers, is_enabled);
  const auto is_part = [&](const fs::path& file) {
    std::error_code missing;
    return fs::equivalent(file, part, missing);
  };
  for (const Table& layer : layers) {
    try {
      if (std::ranges::any_of(folder.inputs_of({.layers = {layer}}, base), is_part)) return layer.place_of("path");
    } catch (const InputError& error) {  // The part is not TOML.
      if (error.where().source && is_part(error.where().source->name)) return layer.place_of("path");
    }
  }
  return {};
}

}  // namespace

bool is_enabled(const Table& table) {
  const Entry* entry = table.find("enabled");
  const bool* enabled = entry == nullptr ? nullptr : entry->value.as<bool>();
  return enabled == nullptr || *enabled;
}

bool is_own_field(const OpType& type, const World& world) {
  return type.role == Role::measure && type.runs_on(layered_world(world).grid) &&
         std::ranges::none_of(type.parameters, &Parameter::is_required);
}

LiveTerrain::LiveTerrain(Recipe recipe, std::vector<Location> typed, std::shared_ptr<BakeCache> bakes,
                         const Progress& progress)
    : recipe_(std::move(recipe)),
      typed_(std::move(typed)),
      bakes_(std::move(bakes)),
      draft_(as_draft(recipe_), ops::registry(), noting(warnings_, progress), bakes_),
      draft_files_(draft_.recipe().open_files) {
  // Some layers study the ground only once it is sampled, and the page shows the warnings that come with an edit.
  const auto warns_late = [](const Table& layer) {
    const OpType& type = op_type_of(layer, ops::registry());
    return type.hooks.has(Hook::ready) && type.outputs.empty();
  };
  if (std::ranges::none_of(recipe_.layers, warns_late)) return;
  Grid grid = recipe_.world.grid;
  grid.columns = grid.rows = 65;
  draft_.heights().statistics(grid, grid.whole(), noting(warnings_, progress));
}

std::optional<std::size_t> LiveTerrain::number_of(const Table& layer) const {
  const auto found = std::ranges::find_if(typed_, [&where = layer.where](const Location& each) {
    return each.source == where.source && each.line == where.line && each.column == where.column;
  });
  return found == typed_.end() ? std::nullopt : std::optional<std::size_t>(found - typed_.begin() + 1);
}

Terrain LiveTerrain::exact(const Progress& progress) const {
  const std::scoped_lock lock(mutex_);
  if (exact_) return *exact_;
  Recipe recipe = recipe_;
  recipe.open_files = draft_files_;
  return exact_.emplace(std::move(recipe), ops::registry(), progress, bakes_);
}

Terrain LiveTerrain::later(double share, bool drafted, const Progress& progress) const {
  if (share == 0 || !loop_seconds(recipe_, ops::registry())) return drafted ? draft_ : exact(progress);
  const Recipe now = drafted ? as_draft(recipe_) : recipe_;
  return {later_in_loop(now, share, ops::registry()), ops::registry(), progress, bakes_};
}

const Cities& LiveTerrain::cities(const Progress& progress) const {
  const std::scoped_lock lock(cities_mutex_);
  if (cities_) return *cities_;
  progress.check();
  const Terrain terrain = exact(progress);
  std::vector<std::string> warnings;
  const auto warn = [&](const std::string& warning) { warnings.push_back(warning); };
  city::CityTree tree(terrain, {.cancel = progress.cancel, .on_warning = warn});
  return cities_.emplace(Cities{std::move(tree), std::move(warnings)});
}

// Ids start from the clock, so that a page which outlives its server finds its terrains gone, not changed.
Terrains::Terrains(const Folder& folder)
    : folder_(folder),
      bakes_(std::make_shared<BakeCache>(kBakeBytes)),
      next_id_(std::chrono::system_clock::now().time_since_epoch().count()) {}

Lease Terrains::load(Edit edit) {
  const fs::path base = folder_.locate_recipe(edit.path).parent_path();
  const Flag loading = begin(edit);
  const auto source = std::make_shared<const SourceText>(SourceText{edit.path, std::move(edit.text)});
  try {
    return load(source, base, edit.channel, loading);
  } catch (const Refusal&) {
    throw;
  } catch (const InputError& error) {
    const Location& where = error.where();
    if (!where.source || !fs::path(where.source->name).is_absolute()) throw;
    const fs::path part = where.source->name;
    const std::optional<Location> key = key_that_includes(part, read_toml(source), folder_, base);
    if (!key) throw;
    throw InputError(*key, fmt::format("{}:{}: {}", part.filename().string(), where.line, error.cause()),
                     error.hint().text);
  }
}

Lease Terrains::load(const std::shared_ptr<const SourceText>& source, const fs::path& base, const std::string& channel,
                     const Flag& loading) {
  Document document = read_toml(source);
  const Hash files = stamp_of(folder_.inputs_of(document, base));
  std::vector<Location> typed(document.layers.size());
  std::ranges::transform(document.layers, typed.begin(), &Table::where);
  Recipe recipe = settle_document(std::move(document), base, files_open_for(files));
  const auto live = std::make_shared<const LiveTerrain>(std::move(recipe), std::move(typed), bakes_,
                                                        Progress{.cancel = loading.get()});
  return keep({{.live = live}, channel, files}, loading);
}

Terrains::Flag Terrains::begin(const Edit& edit) {
  const std::scoped_lock lock(mutex_);
  const auto known = std::ranges::find(channels_, edit.channel, &Channel::name);
  if (stopped_ || (known != channels_.end() && edit.serial < known->serial)) throw Cancelled();
  if (known == channels_.end()) {
    channels_.push_front({edit.channel});
  } else {
    *known->loading = true;
    channels_.splice(channels_.begin(), channels_, known);
  }
  if (channels_.size() > kMostChannels) {
    *channels_.back().loading = true;
    channels_.pop_back();
  }
  for (Entry& entry : entries_) {
    if (entry.channel != edit.channel || is_pinned(entry.lease.id)) continue;
    *std::exchange(entry.lease.cancel, std::make_shared<std::atomic<bool>>()) = true;
  }
  channels_.front().serial = edit.serial;
  return channels_.front().loading = std::make_shared<std::atomic<bool>>();
}

OpenFiles Terrains::files_open_for(Hash files) {
  const std::scoped_lock lock(mutex_);
  const auto same = std::ranges::find(entries_, files, &Entry::files);
  return same == entries_.end() ? OpenFiles() : same->lease.live->recipe().open_files;
}

Lease Terrains::keep(Entry entry, const Flag& loading) {
  const std::scoped_lock lock(mutex_);
  if (*loading) throw Cancelled();
  entry.lease.id = fmt::format("{:x}", next_id_++);
  entry.lease.cancel = std::make_shared<std::atomic<bool>>();
  std::ranges::find(channels_, entry.channel, &Channel::name)->newest = entry.lease.id;
  entries_.push_front(std::move(entry));
  std::size_t loose = 0;
  entries_.remove_if([&](const Entry& kept) {
    const std::string& id = kept.lease.id;
    if (is_pinned(id) || std::ranges::count(channels_, id, &Channel::newest) > 0 || ++loose <= kMostLoose) return false;
    *kept.lease.cancel = true;
    return true;
  });
  return entries_.front().lease;
}

Terrains::Entry& Terrains::find(const std::string& id) {
  if (stopped_) throw Cancelled();
  const auto found = std::ranges::find_if(entries_, [&](const Entry& entry) { return entry.lease.id == id; });
  if (found == entries_.end()) throw Refusal(Refusal::gone, "that terrain is no longer loaded", "load it again");
  entries_.splice(entries_.begin(), entries_, found);
  return entries_.front();
}

bool Terrains::is_pinned(const std::string& id) const { return std::ranges::count(pins_, id) > 0; }

Lease Terrains::lease(const std::string& id) {
  const std::scoped_lock lock(mutex_);
  return find(id).lease;
}

void Terrains::pin(const std::string& id, bool pinned) {
  const std::scoped_lock lock(mutex_);
  pins_.remove(id);
  if (pinned) pins_.push_front(find(id).lease.id);
  if (pins_.size() > kMostPins) pins_.pop_back();
}

void Terrains::stop() {
  const std::scoped_lock lock(mutex_);
  stopped_ = true;
  for (const Channel& channel : channels_) *channel.loading = true;
  for (const Entry& entry : entries_) *entry.lease.cancel = true;
}

}  // namespace esker::server::studio
