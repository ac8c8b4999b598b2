#include "platform/interrupt_watch.h"

#include <unistd.h>

namespace esker {
namespace {

std::atomic<bool> interrupted = false;
void (*hosts_handler)(int) = nullptr;

void on_interrupt(int number) {
  interrupted = true;
  hosts_handler(number);
}

}  // namespace

bool is_main_thread() { return gettid() == getpid(); }

InterruptWatch::InterruptWatch() {
  sigaction(SIGINT, nullptr, &before_);
  const auto handler = before_.sa_handler;
  if (handler == SIG_DFL || handler == SIG_IGN || (before_.sa_flags & SA_SIGINFO) != 0) return;
  flag_ = &interrupted;
  if (handler == on_interrupt) return;  // Within a callback.
  interrupted = false;
  hosts_handler = handler;
  struct sigaction ours = before_;
  ours.sa_handler = on_interrupt;
  installed_ = sigaction(SIGINT, &ours, nullptr) == 0;
}

bool InterruptWatch::take_interrupt() { return interrupted.exchange(false); }

InterruptWatch::~InterruptWatch() {
  if (installed_) sigaction(SIGINT, &before_, nullptr);
}

}  // namespace esker
