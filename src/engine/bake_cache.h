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
  // Past `budget` bytes, what was least recently used is dropped.
  explicit BakeCache(std::size_t budget = std::size_t(1) << 30)
      : kept_(budget, [](const Kept& kept) { return kept.bytes; }) {}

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
    const auto keep = [&] {
      const auto value = std::make_shared<const Value>(make());
      return Kept{value, value->bytes()};
    };
    return std::static_pointer_cast<const Value>(kept_.get({key, typeid(Value)}, keep, progress)->value);
  }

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

  static Kept kept(std::vector<Raster> rasters);

  Cache<std::pair<Hash, std::type_index>, Kept> kept_;
  Watch watch_;
  std::atomic<std::size_t> made_ = 0;
};

}  // namespace esker
