// The terminal: progress, warnings and the closing report.
#pragma once

#include <chrono>
#include <mutex>

#include "core/progress.h"

namespace esker::cli {

// From its making, Ctrl-C cancels the work through `progress`; a second Ctrl-C ends the program at once.
class Console {
 public:
  Console();
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;
  ~Console();

  const Progress& progress() const { return progress_; }
  double seconds() const;
  void say(const std::string& line);
  // On standard output, while no work runs.
  void print(const std::string& text);
  void warn(const std::string& warning) { say("warning: " + warning); }

 private:
  void erase_bar();
  void draw(std::string_view stage, double share);

  Progress progress_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::mutex mutex_;
  double next_draw_ = 0.3;  // Seconds. Short work shows no bar.
  bool drawn_ = false;
};

}  // namespace esker::cli
