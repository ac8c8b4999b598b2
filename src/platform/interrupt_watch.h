// Lets Ctrl-C cancel work inside a host, such as Python, whose own handler only takes note of it.
#pragma once

#include <atomic>
#include <csignal>

namespace esker {

bool is_main_thread();

// For the main thread. While it lives, an interrupt sets a flag, and then goes on to the host's handler.
class InterruptWatch {
 public:
  InterruptWatch();
  ~InterruptWatch();
  InterruptWatch(const InterruptWatch&) = delete;
  InterruptWatch& operator=(const InterruptWatch&) = delete;

  // Null if the host has no plain handler.
  const std::atomic<bool>* flag() const { return flag_; }

  // Whether the flag was set. It is then cleared.
  static bool take_interrupt();

 private:
  struct sigaction before_ {};
  const std::atomic<bool>* flag_ = nullptr;
  bool installed_ = false;
};

}  // namespace esker
