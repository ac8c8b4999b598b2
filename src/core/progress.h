// How long work tells of itself, and learns that it should stop.
#pragma once

#include <atomic>
#include <functional>
#include <string_view>

#include "core/error.h"

namespace esker {

struct Progress {
  // Called from any thread, with the stage's name and its share done, 0 to 1.
  std::function<void(std::string_view stage, double share)> on_report;
  const std::atomic<bool>* cancel = nullptr;
  // Warnings, which do not stop the work.
  std::function<void(const std::string&)> on_warning;

  // Both throw Cancelled once `cancel` is set.
  void check() const {
    if (cancel != nullptr && cancel->load(std::memory_order_relaxed)) throw Cancelled();
  }
  void report(std::string_view stage, double share) const {
    check();
    if (on_report) on_report(stage, share);
  }
};

}  // namespace esker
