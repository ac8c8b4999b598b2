#include "process.h"

#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <system_error>

#include "core/error.h"

namespace esker::cli {
namespace {

std::atomic<bool> stopped = false;
std::atomic<int> stop_signal = SIGINT;

void stop(int signal) {
  stop_signal = signal;
  stopped = true;
  if (signal != SIGHUP) std::signal(signal, SIG_DFL);  // A closing terminal and its shell each send one.
}

}  // namespace

void guard_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY);  // Takes its number, and writes still fail.
  }
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

const std::atomic<bool>& catch_stop_signals() {
  std::signal(SIGINT, stop);
  std::signal(SIGTERM, stop);
  if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN) std::signal(SIGHUP, stop);  // Unless under nohup.
  return stopped;
}

int stopped_status() { return 128 + stop_signal; }

void print_out(const std::string& text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0) return;
  if (errno == EPIPE) throw ClosedPipe();
  throw SystemError("cannot write to standard output: " + std::generic_category().message(errno));
}

}  // namespace esker::cli
