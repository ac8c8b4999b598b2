// Values that are dear to make, kept by key within a budget.
#pragma once

#include <chrono>
#include <condition_variable>
#include <list>
#include <map>
#include <memory>
#include <mutex>

#include "core/geometry.h"
#include "core/progress.h"

namespace esker {

enum class Eviction {
  // The least recently used goes first. The newest stays, even if it passes the budget by itself.
  least_recent,
  // Values that a caller still holds stay, and the newest goes if that leaves no room. A working set that is too large
  // for the budget would otherwise lose each value just before its next use.
  spare_held,
};

struct CacheUsage {
  std::size_t cost = 0;
  std::size_t values = 0;
  std::size_t made = 0;  // By `get`, since the start.
};

// Safe from many threads. No lock is held while a value is made, so making one may ask for others.
template <class Key, class Value>
class Cache {
 public:
  using Pointer = std::shared_ptr<const Value>;
  using Cost = std::size_t (*)(const Value&);

  static constexpr std::size_t kUnlimited = std::numeric_limits<std::size_t>::max();

  // `budget` is in the unit of `cost`, which by default counts values.
  explicit Cache(std::size_t budget = kUnlimited, Cost cost = nullptr, Eviction eviction = Eviction::least_recent)
      : budget_(budget), cost_(cost), eviction_(eviction) {}

  // `make` returns a Value or a Pointer. Of several threads that want one value, one makes it and the others wait. They
  // can be cancelled, and one of them takes over if the maker throws.
  template <class Make>
  Pointer get(const Key& key, const Make& make, const Progress& progress = {}) {
    constexpr std::chrono::milliseconds kCancelPoll(10);
    std::unique_lock lock(mutex_);
    if (Pointer known = touch(key)) return known;
    for (auto other = making_.find(key); other != making_.end(); other = making_.find(key)) {
      const std::shared_ptr<const Pointer> result = other->second;
      made_.wait_for(lock, kCancelPoll);
      if (*result) return *result;
      progress.check();
    }
    if (Pointer known = touch(key)) return known;
    const auto result = std::make_shared<Pointer>();
    making_.emplace(key, result);
    lock.unlock();
    Pointer value;
    std::exception_ptr failure;
    try {
      if constexpr (std::is_convertible_v<decltype(make()), Pointer>) {
        value = make();
      } else {
        value = std::make_shared<const Value>(make());
      }
    } catch (...) {
      failure = std::current_exception();
    }
    lock.lock();
    making_.erase(key);
    made_.notify_all();
    if (failure) std::rethrow_exception(failure);
    ++usage_.made;
    keep(key, *result = value);
    return value;
  }

  // Null unless the value is ready.
  Pointer find(const Key& key) {
    const std::scoped_lock lock(mutex_);
    return touch(key);
  }

  // Takes a value that was made elsewhere, unless the key has one.
  void put(const Key& key, Pointer value) {
    const std::scoped_lock lock(mutex_);
    keep(key, std::move(value));
  }

  // Takes effect when the next value is kept.
  void set_budget(std::size_t budget) {
    const std::scoped_lock lock(mutex_);
    budget_ = budget;
  }

  std::map<Key, Pointer> held() const {
    const std::scoped_lock lock(mutex_);
    std::map<Key, Pointer> values;
    for (const Entry& entry : recent_) values.emplace(entry.key, entry.value);
    return values;
  }

  CacheUsage usage() const {
    const std::scoped_lock lock(mutex_);
    return {usage_.cost, recent_.size(), usage_.made};
  }

 private:
  struct Entry {
    Key key;
    Pointer value;
    std::size_t cost = 0;
  };

  Pointer touch(const Key& key) {
    const auto place = places_.find(key);
    if (place == places_.end()) return nullptr;
    recent_.splice(recent_.begin(), recent_, place->second);
    return recent_.front().value;
  }

  void keep(const Key& key, Pointer value) {
    if (touch(key)) return;
    const std::size_t cost = cost_ != nullptr ? cost_(*value) : 1;
    recent_.push_front({key, std::move(value), cost});
    places_.emplace(key, recent_.begin());
    usage_.cost += cost;
    const bool spare_held = eviction_ == Eviction::spare_held;
    for (auto place = recent_.end(); usage_.cost > budget_;) {
      const bool newest = --place == recent_.begin();
      if (newest && !spare_held) break;
      if (!newest && spare_held && place->value.use_count() > 1) continue;
      usage_.cost -= place->cost;
      places_.erase(place->key);
      place = recent_.erase(place);
    }
  }

  std::size_t budget_;
  Cost cost_;
  Eviction eviction_;
  mutable std::mutex mutex_;
  std::condition_variable made_;
  std::list<Entry> recent_;  // The latest used first.
  std::map<Key, typename std::list<Entry>::iterator> places_;
  std::map<Key, std::shared_ptr<const Pointer>> making_;  // Where each maker will leave its value for those who wait.
  CacheUsage usage_;
};

}  // namespace esker
