// The progress of whoever asked for the block that this thread is making. It is for an op that reads another terrain
// from within a block, where a bake may start.
#pragma once

#include <utility>

#include "core/progress.h"

namespace esker {

// Names the reader for as long as it lives.
class ReaderScope {
 public:
  explicit ReaderScope(const Progress& progress) : outer_(std::exchange(current_, &progress)) {}
  ~ReaderScope() { current_ = outer_; }
  ReaderScope(const ReaderScope&) = delete;
  ReaderScope& operator=(const ReaderScope&) = delete;

  // Stops with the reader, and tells it of bakes. Plain sampling is part of the reader's own stage.
  static Progress nested() {
    if (current_ == nullptr) return {};
    Progress progress = *current_;
    progress.on_report = [reader = current_](std::string_view stage, double share) {
      if (stage != "sampling" && stage != "measuring") reader->report(stage, share);
    };
    return progress;
  }

 private:
  static inline thread_local const Progress* current_ = nullptr;
  const Progress* outer_;
};

}  // namespace esker
