#include "platform/process.h"

#include <fcntl.h>
#include <malloc.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <system_error>
#include <thread>

#include "core/error.h"
#include "core/scratch.h"

namespace esker {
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

int closed_pipe_status() { return 128 + SIGPIPE; }

void print_out(const std::string& text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0) return;
  if (errno == EPIPE) throw ClosedPipe();
  throw SystemError("cannot write to standard output: " + std::generic_category().message(errno));
}

bool errors_go_to_terminal() { return isatty(STDERR_FILENO) != 0; }

// glibc reaches these limits by itself in time, but until then hands back rasters that are wanted again at once.
void keep_freed_memory() {
#ifdef __GLIBC__
  constexpr int kLargestKept = 32 << 20;
  mallopt(M_MMAP_THRESHOLD, kLargestKept);
  mallopt(M_TRIM_THRESHOLD, 2 * kLargestKept);
  mallopt(M_TOP_PAD, int(kHugePage));
#endif
}

std::int64_t peak_bytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return std::int64_t(usage.ru_maxrss) * 1024;
}

void open_browser(std::string url) {
  std::string program = "xdg-open";
  const std::array<char*, 3> words{program.data(), url.data(), nullptr};
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    posix_spawn_file_actions_addopen(&files, stream, "/dev/null", O_RDWR, 0);
  }
  posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);  // Or it would hold the port.
  pid_t child = 0;
  if (posix_spawnp(&child, program.c_str(), &files, &attributes, words.data(), environ) == 0) {
    std::thread([child] { waitpid(child, nullptr, 0); }).detach();
  }
  posix_spawn_file_actions_destroy(&files);
  posix_spawnattr_destroy(&attributes);
}

}  // namespace esker
