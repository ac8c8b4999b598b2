// Keeps the responses that were used last, up to a budget. Safe from many threads.
#pragma once

#include <list>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>

#include "core/hash.h"

namespace esker::server {

class ByteCache {
 public:
  explicit ByteCache(std::size_t budget) : budget_(budget) {}

  std::optional<std::string> find(Hash key) {
    const std::scoped_lock lock(mutex_);
    const auto found = places_.find(key);
    if (found == places_.end()) return std::nullopt;
    entries_.splice(entries_.begin(), entries_, found->second);
    return found->second->second;
  }

  void keep(Hash key, const std::string& bytes) {
    const std::scoped_lock lock(mutex_);
    if (places_.contains(key)) return;
    entries_.emplace_front(key, bytes);
    places_[key] = entries_.begin();
    for (used_ += bytes.size() + kOverhead; used_ > budget_; entries_.pop_back()) {
      used_ -= entries_.back().second.size() + kOverhead;
      places_.erase(entries_.back().first);
    }
  }

 private:
  using Entries = std::list<std::pair<Hash, std::string>>;
  static constexpr std::size_t kOverhead = 128;  // Bytes of an entry's nodes.

  std::size_t budget_;
  std::size_t used_ = 0;
  std::mutex mutex_;
  Entries entries_;  // The most recent first.
  std::unordered_map<Hash, Entries::iterator> places_;
};

}  // namespace esker::server
