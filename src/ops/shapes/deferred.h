// Errors and warnings from work that waits until after `prepare`.
#pragma once

#include <atomic>

#include "engine/op.h"

namespace esker::shapes {

// Does what Setting::fail does for one key, once the setting is gone.
class DeferredFault {
 public:
  DeferredFault() = default;
  DeferredFault(const Setting& setting, std::string_view key) : key_(key), where_(setting.place_of(key)) {}

  [[noreturn]] void fail(const std::string& cause, const std::string& hint) const {
    throw InputError(where_, cause, {hint, key_});
  }

 private:
  std::string key_;
  Location where_;
};

// Gives a layer's warnings once, to the first reader that listens.
class DeferredWarnings {
 public:
  void tell(std::span<const std::string> warnings, const Progress& progress) const {
    if (warnings.empty() || !progress.on_warning || told_.exchange(true)) return;
    for (const std::string& warning : warnings) progress.on_warning(warning);
  }

 private:
  mutable std::atomic<bool> told_ = false;
};

}  // namespace esker::shapes
