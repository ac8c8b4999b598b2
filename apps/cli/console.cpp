#include "console.h"

#include <fmt/format.h>

#include <algorithm>

#include "platform/process.h"

namespace esker::cli {

Console::Console() {
  progress_.cancel = &catch_stop_signals();
  progress_.on_warning = [this](const std::string& warning) { warn(warning); };
  if (errors_go_to_terminal()) {
    progress_.on_report = [this](std::string_view stage, double share) { draw(stage, share); };
  }
}

Console::~Console() { erase_bar(); }

double Console::seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

void Console::say(const std::string& line) {
  const std::scoped_lock lock(mutex_);
  erase_bar();
  std::fputs((line + "\n").c_str(), stderr);
}

void Console::print(const std::string& text) {
  erase_bar();
  print_out(text);
}

void Console::draw(std::string_view stage, double share) {
  constexpr int kWidth = 30;
  const std::scoped_lock lock(mutex_);
  if (seconds() < next_draw_) return;
  next_draw_ = seconds() + 0.1;
  drawn_ = true;
  const std::string done(std::size_t(std::clamp(share, 0.0, 1.0) * kWidth), '#');
  std::fputs(fmt::format("\r{:10} [{:{}}] {:3.0f}%\x1b[K", stage, done, kWidth, share * 100).c_str(), stderr);
}

void Console::erase_bar() {
  if (drawn_) std::fputs("\r\x1b[K", stderr);
  drawn_ = false;
}

}  // namespace esker::cli
