#include "engine/bake_cache.h"

namespace esker {

Bake BakeCache::get(Hash key, const std::function<std::vector<Raster>()>& make, const Progress& progress) {
  bool made_here = false;
  const auto bake = [&] {
    if (watch_.before) watch_.before(key);
    made_here = true;
    return kept(make());
  };
  const auto found = kept_.get({key, typeid(Bake)}, bake, progress);
  if (made_here) {
    ++made_;
    if (watch_.after) watch_.after(key);
  }
  return std::static_pointer_cast<Bake::element_type>(found->value);
}

std::shared_ptr<void> BakeCache::reserve_for_tiles(std::size_t bytes) {
  const auto change = [this](std::size_t more, std::size_t less) {
    const std::scoped_lock lock(reserving_);
    reserved_ = reserved_ + more - less;
    tiles_.set_budget(reserved_ / 8 > tile_budget_ ? 8 * tile_budget_ : std::max(reserved_, tile_budget_));
  };
  change(bytes, 0);
  return {this, [change, bytes](void*) { change(0, bytes); }};
}

void BakeCache::put(Hash key, std::vector<Raster> rasters) {
  kept_.put({key, typeid(Bake)}, std::make_shared<const Kept>(kept(std::move(rasters))));
}

std::map<Hash, Bake> BakeCache::held() const {
  std::map<Hash, Bake> bakes;
  for (const auto& [key, found] : kept_.held()) {
    if (key.second == typeid(Bake)) bakes[key.first] = std::static_pointer_cast<Bake::element_type>(found->value);
  }
  return bakes;
}

BakeCache::Kept BakeCache::kept(std::vector<Raster> rasters) {
  std::size_t bytes = 0;
  for (const Raster& raster : rasters) bytes += raster.samples().size_bytes();
  return {std::make_shared<Bake::element_type>(std::move(rasters)), bytes};
}

}  // namespace esker
