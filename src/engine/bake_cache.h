// Keeps bakes, by a hash of all that they depend on.
#pragma once

#include <functional>
#include <list>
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

  // Of several threads that want one bake, one makes it and the others wait.
  Bake get(Hash key, const std::function<std::vector<Raster>()>& make);

  // How many bakes have been made, rather than found.
  std::size_t made() const;

 private:
  struct Slot {
    std::mutex making;
    Bake bake;
  };
  struct Entry {
    Hash key = 0;
    std::shared_ptr<Slot> slot;
    std::size_t bytes = 0;
  };

  std::shared_ptr<Slot> slot_for(Hash key);
  void record(Hash key, const Bake& bake);

  std::size_t budget_;
  mutable std::mutex mutex_;
  std::list<Entry> entries_;  // The latest used first.
  std::size_t made_ = 0;
};

}  // namespace esker
