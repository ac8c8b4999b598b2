// Keeps bakes, by a hash of all that they depend on.
#pragma once

#include <atomic>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <mutex>

#include "core/hash.h"
#include "core/raster.h"

namespace esker {

using Bake = std::shared_ptr<const std::vector<Raster>>;

// Safe from many threads.
class BakeCache {
 public:
  // Past `budget` bytes, the bakes least lately used are dropped.
  explicit BakeCache(std::size_t budget = std::size_t(1) << 30) : budget_(budget) {}

  // Both are called on the thread that makes a bake, and may throw: `before` to refuse it, `after` once it is kept.
  struct Watch {
    std::function<void(Hash key)> before;
    std::function<void(Hash key)> after;
  };
  // One that drops nothing, for bakes that are shared with other processes.
  explicit BakeCache(Watch watch) : budget_(std::numeric_limits<std::size_t>::max()), watch_(std::move(watch)) {}

  // Of several threads that want one bake, one makes it and the others wait.
  Bake get(Hash key, const std::function<std::vector<Raster>()>& make);

  // Takes a bake that was made elsewhere.
  void put(Hash key, std::vector<Raster> rasters);
  // Those that are finished.
  std::map<Hash, Bake> held() const;

  // How many bakes have been made, rather than found.
  std::size_t made() const;

 private:
  struct Slot {
    std::mutex making;
    Bake bake;  // Set with both this mutex and the cache's, so either is enough to read it.
  };
  struct Entry {
    Hash key = 0;
    std::shared_ptr<Slot> slot;
    std::size_t bytes = 0;
  };

  std::shared_ptr<Slot> slot_for(Hash key);
  void record(Hash key, Slot& slot, std::vector<Raster> rasters);

  std::size_t budget_;
  Watch watch_;
  mutable std::mutex mutex_;
  std::list<Entry> entries_;  // The latest used first.
  std::atomic<std::size_t> made_ = 0;
};

}  // namespace esker
