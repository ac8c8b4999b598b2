// Keeps bakes, features and whatever else is slow to make, by a hash of all that they depend on.
#pragma once

#include <functional>
#include <typeindex>

#include "core/cache.h"
#include "core/hash.h"
#include "core/raster.h"

namespace esker {

using Bake = std::shared_ptr<const std::vector<Raster>>;

// Safe from many threads. Of several that want one thing, one makes it; the others wait, until `progress` cancels them.
class BakeCache {
 public:
  static constexpr std::size_t kUsualBudget = std::size_t(1) << 30;

  // Past `budget` bytes, what was least recently used is dropped. Tiles have a budget of their own, a quarter of that,
  // so that a long walk neither fills the memory nor drops a bake.
  explicit BakeCache(std::size_t budget = kUsualBudget) : kept_(budget, bytes_of), tile_budget_(budget / 4) {}

  // Both are called on the thread that makes a bake, and may throw: `before` to refuse it, `after` once it is kept.
  struct Watch {
    std::function<void(Hash key)> before;
    std::function<void(Hash key)> after;
  };
  // One that drops nothing, for bakes that are shared with other processes.
  explicit BakeCache(Watch watch) : watch_(std::move(watch)) {}

  Bake get(Hash key, const std::function<std::vector<Raster>()>& make, const Progress& progress = {});

  // The same for a value of any type that has `std::size_t bytes() const`. It is no bake: the calls below leave it out.
  template <class Make, class Value = std::invoke_result_t<Make>>
  std::shared_ptr<const Value> share(Hash key, const Make& make, const Progress& progress = {}) {
    return get_from<Value>(kept_, key, make, progress);
  }

  // The same for a tile of a TiledBake. The second gives null unless the tile is ready.
  template <class Make, class Value = std::invoke_result_t<Make>>
  std::shared_ptr<const Value> tile(Hash key, const Make& make, const Progress& progress) {
    return get_from<Value>(tiles_, key, make, progress);
  }
  template <class Value>
  std::shared_ptr<const Value> find_tile(Hash key) {
    const auto found = tiles_.find({key, typeid(Value)});
    return found ? std::static_pointer_cast<const Value>(found->value) : nullptr;
  }
  // While the results live, the tiles' budget is the sum of their `bytes` if that is more, up to eight times its own.
  std::shared_ptr<void> reserve_for_tiles(std::size_t bytes);
  CacheUsage tile_usage() const { return tiles_.usage(); }

  // Takes a bake that was made elsewhere.
  void put(Hash key, std::vector<Raster> rasters);
  // Those that are finished.
  std::map<Hash, Bake> held() const;

  // How many bakes have been made, rather than found.
  std::size_t made() const { return made_; }

 private:
  struct Kept {
    std::shared_ptr<const void> value;
    std::size_t bytes = 0;
  };

  using Shelf = Cache<std::pair<Hash, std::type_index>, Kept>;

  static Kept kept(std::vector<Raster> rasters);
  static std::size_t bytes_of(const Kept& kept) { return kept.bytes; }

  template <class Value>
  static std::shared_ptr<const Value> get_from(Shelf& shelf, Hash key, const auto& make, const Progress& progress) {
    const auto keep = [&] {
      const auto value = std::make_shared<const Value>(make());
      return Kept{value, value->bytes()};
    };
    return std::static_pointer_cast<const Value>(shelf.get({key, typeid(Value)}, keep, progress)->value);
  }

  Shelf kept_;
  std::size_t tile_budget_ = kUsualBudget / 4;
  Shelf tiles_{tile_budget_, bytes_of};
  std::mutex reserving_;
  std::size_t reserved_ = 0;
  Watch watch_;
  std::atomic<std::size_t> made_ = 0;
};

}  // namespace esker
