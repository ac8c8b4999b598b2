// Work for a whole layer, such as tracing rivers, that waits until a sample or a feature needs it.
#pragma once

#include "engine/bake_cache.h"
#include "engine/op.h"

namespace esker {

// An op makes one in `prepare`, calls `get` in `ready`, and may then use `*` in any block. Terrains that share their
// bakes share the value, which needs `std::size_t bytes() const`. Safe from many threads.
template <class Value>
class Lazy {
 public:
  Lazy() = default;
  // `make` may depend on the layer's keys, its fields, the world and the ground beneath it.
  Lazy(const Setting& setting, std::function<Value(const Progress&)> make)
      : Lazy(setting.key(), setting, std::move(make)) {}
  // For one that depends on less, and so outlasts more edits: `key` is a hash of all that it does.
  Lazy(Hash key, const Setting& setting, std::function<Value(const Progress&)> make)
      : state_(std::make_shared<State>(key, setting.bakes(), std::move(make))) {}

  const Value& get(const Progress& progress) const {
    State& state = *state_;
    if (const Value* value = state.ready) return *value;
    auto made = state.bakes->share(
        state.key, [&] { return state.make(progress); }, progress);
    const std::scoped_lock lock(state.mutex);
    if (!state.held) state.held = std::move(made);
    return *(state.ready = state.held.get());
  }

  const Value& operator*() const { return *state_->ready; }
  const Value* operator->() const { return state_->ready; }

 private:
  struct State {
    State(Hash of, std::shared_ptr<BakeCache> cache, std::function<Value(const Progress&)> maker)
        : key(of), bakes(std::move(cache)), make(std::move(maker)) {}

    Hash key;
    std::shared_ptr<BakeCache> bakes;
    std::function<Value(const Progress&)> make;
    std::mutex mutex;
    std::shared_ptr<const Value> held;  // Whatever the cache drops.
    std::atomic<const Value*> ready = nullptr;
  };

  std::shared_ptr<State> state_;
};

}  // namespace esker
