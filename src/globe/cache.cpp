#include "globe/cache.h"

namespace esker::globe {

TilePointer TileCache::get(TileId id, const Progress& progress) {
  std::unique_lock lock(mutex_);
  for (auto other = making_.find(id); other != making_.end(); other = making_.find(id)) {
    const std::shared_future<TilePointer> result = other->second;
    lock.unlock();
    if (result.get()) return result.get();
    lock.lock();  // That caller failed or was cancelled, which this one need not be.
  }
  if (TilePointer tile = touch(id)) return tile;
  const TilePointer parent = id.level > 0 ? touch(id.parent()) : nullptr;
  std::promise<TilePointer> promise;
  making_.emplace(id, promise.get_future());
  lock.unlock();

  TilePointer tile;
  std::exception_ptr failure;
  try {
    tile = std::make_shared<const Tile>(maker_.make(id, parent.get(), progress));
  } catch (...) {
    failure = std::current_exception();
  }
  lock.lock();
  making_.erase(id);
  promise.set_value(tile);
  if (failure) std::rethrow_exception(failure);
  keep(tile);
  return tile;
}

TilePointer TileCache::find(TileId id) {
  const std::lock_guard lock(mutex_);
  return touch(id);
}

TileCache::Usage TileCache::usage() const {
  const std::lock_guard lock(mutex_);
  return {usage_.bytes, ready_.size(), usage_.made};
}

TilePointer TileCache::touch(TileId id) {
  const auto entry = ready_.find(id);
  if (entry == ready_.end()) return nullptr;
  recent_.splice(recent_.begin(), recent_, entry->second.turn);
  return entry->second.tile;
}

void TileCache::keep(const TilePointer& tile) {
  ++usage_.made;
  recent_.push_front(tile->id);
  ready_.emplace(tile->id, Entry{tile, recent_.begin()});
  usage_.bytes += tile->bytes();
  // Dropping a tile that someone holds frees nothing, and a view too large for the budget would lose each tile just
  // before its next use. So those stay, and the newcomer goes if there is still no room.
  const auto drop = [&](std::list<TileId>::iterator turn) {
    usage_.bytes -= ready_.extract(*turn).mapped().tile->bytes();
    return recent_.erase(turn);
  };
  for (auto turn = recent_.end(); usage_.bytes > budget_;) {
    --turn;
    if (turn == recent_.begin() || ready_.at(*turn).tile.use_count() == 1) turn = drop(turn);
  }
}

}  // namespace esker::globe
