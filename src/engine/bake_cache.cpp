#include "engine/bake_cache.h"

namespace esker {

Bake BakeCache::get(Hash key, const std::function<std::vector<Raster>()>& make) {
  const std::shared_ptr<Slot> slot = slot_for(key);
  const std::scoped_lock lock(slot->making);
  if (!slot->bake) {
    if (watch_.before) watch_.before(key);
    record(key, *slot, make());
    ++made_;
    if (watch_.after) watch_.after(key);
  }
  return slot->bake;
}

void BakeCache::put(Hash key, std::vector<Raster> rasters) {
  const std::shared_ptr<Slot> slot = slot_for(key);
  const std::scoped_lock lock(slot->making);
  if (!slot->bake) record(key, *slot, std::move(rasters));
}

std::map<Hash, Bake> BakeCache::held() const {
  const std::scoped_lock lock(mutex_);
  std::map<Hash, Bake> bakes;
  for (const Entry& entry : entries_) {
    if (entry.slot->bake) bakes[entry.key] = entry.slot->bake;
  }
  return bakes;
}

std::size_t BakeCache::made() const { return made_; }

std::shared_ptr<BakeCache::Slot> BakeCache::slot_for(Hash key) {
  const std::scoped_lock lock(mutex_);
  const auto found = std::ranges::find(entries_, key, &Entry::key);
  if (found == entries_.end()) {
    entries_.push_front({key, std::make_shared<Slot>()});
  } else {
    entries_.splice(entries_.begin(), entries_, found);
  }
  return entries_.front().slot;
}

void BakeCache::record(Hash key, Slot& slot, std::vector<Raster> rasters) {
  const std::scoped_lock lock(mutex_);
  slot.bake = std::make_shared<const std::vector<Raster>>(std::move(rasters));
  std::size_t kept = 0;
  entries_.remove_if([&](Entry& entry) {
    if (entry.key == key) {
      for (const Raster& raster : *slot.bake) entry.bytes += raster.samples().size_bytes();
    }
    kept += entry.bytes;
    return kept > budget_ && entry.bytes > 0 && entry.key != key;
  });
}

}  // namespace esker
