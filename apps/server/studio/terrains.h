// The terrains that pages are looking at, made from text that need not be saved.
#pragma once

#include <list>
#include <mutex>

#include "city/tree.h"
#include "engine/terrain.h"

namespace esker::server::studio {

class Folder;

// The op is a field under its own name, as "slope" is.
bool is_own_field(const OpType& type, const World& world);

// By a table's own key, before that is checked.
bool is_enabled(const Table& table);

struct Cities {
  city::CityTree tree;
  std::vector<std::string> warnings;
};

// One edit of a recipe. Safe from many threads.
class LiveTerrain {
 public:
  // A draft traces water and contours on at most this many samples a side.
  static constexpr Index kDraftSamples = 129;

  // `typed` has the place of each layer in the text.
  LiveTerrain(Recipe recipe, std::vector<Location> typed, std::shared_ptr<BakeCache> bakes, const Progress& progress);

  const Recipe& recipe() const { return recipe_; }
  // The number in the text, from 1, of one of the recipe's layers. None for an included recipe's, or a town's streets.
  std::optional<std::size_t> number_of(const Table& layer) const;
  const std::vector<std::string>& warnings() const { return warnings_; }
  // Quick but not exact: see World::draft_samples.
  const Terrain& draft() const { return draft_; }
  // As a build would make it. The first call may bake.
  Terrain exact(const Progress& progress) const;
  // Either of those, `share` of its loop later.
  Terrain later(double share, bool drafted, const Progress& progress) const;
  // On the exact terrain. The first call reads their files and builds the tree, and only other calls to this wait.
  const Cities& cities(const Progress& progress) const;

 private:
  Recipe recipe_;
  std::vector<Location> typed_;
  std::shared_ptr<BakeCache> bakes_;
  std::vector<std::string> warnings_;
  Terrain draft_;
  decltype(Recipe::open_files) draft_files_;  // As they were after loading, so that the exact terrain opens none again.
  mutable std::mutex mutex_;
  mutable std::optional<Terrain> exact_;
  mutable std::mutex cities_mutex_;
  mutable std::optional<Cities> cities_;
};

// The use of a terrain for one request.
struct Lease {
  std::string id;
  std::shared_ptr<const LiveTerrain> live;
  std::shared_ptr<std::atomic<bool>> cancel;  // Is set when a newer edit comes, or the server stops.

  // Good for as long as the lease is.
  Progress progress() const { return {.cancel = cancel.get()}; }
  Terrain terrain() const { return live->exact(progress()); }
};

struct Edit {
  std::string path;  // Where in the folder the text would be saved.
  std::string text;
  std::string channel;
  Index serial = 0;  // Rises within a channel, so that edits which arrive out of order are known.
};

// Keeps the latest few, the newest of each channel, and those that are pinned. Safe from many threads.
class Terrains {
 public:
  explicit Terrains(const Folder& folder);

  // Cancels the work that is running for the channel's older edits, unless they are pinned.
  Lease load(Edit edit);
  // Throws a Refusal if the terrain is gone.
  Lease lease(const std::string& id);
  void pin(const std::string& id, bool pinned);
  // Cancels all work, now and later.
  void stop();

  const BakeCache& bakes() const { return *bakes_; }

 private:
  using Flag = std::shared_ptr<std::atomic<bool>>;
  struct Entry {
    Lease lease;
    std::string channel;
    Hash files = 0;  // The state of the files that its recipe names.
  };
  struct Channel {
    std::string name;
    Index serial = 0;
    Flag loading;
    std::string newest;  // The id of its last good terrain.
  };

  Lease load(const std::shared_ptr<const SourceText>& source, const std::filesystem::path& base,
             const std::string& channel, const Flag& loading);
  Flag begin(const Edit& edit);
  Lease keep(Entry entry, const Flag& loading);
  Entry& find(const std::string& id);
  bool is_pinned(const std::string& id) const;
  std::map<std::string, std::shared_ptr<void>> files_open_for(Hash files);

  const Folder& folder_;
  std::shared_ptr<BakeCache> bakes_;
  std::mutex mutex_;
  std::list<Entry> entries_;  // The latest used first, as in the next two.
  std::list<Channel> channels_;
  std::list<std::string> pins_;
  std::uint64_t next_id_;
  bool stopped_ = false;
};

}  // namespace esker::server::studio
