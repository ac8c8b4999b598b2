// This process: its signals, standard streams and memory. But for `peak_bytes`, a library must leave them to its host.
#pragma once

#include <atomic>
#include <cstdint>
#include <exception>
#include <string>

namespace esker {

// Comes before all else. No file that is opened later can be taken for a stream that was closed, and a write to a
// closed pipe or past a size limit fails instead of ending the program.
void guard_streams();

// From now on Ctrl-C, SIGTERM and SIGHUP set the flag. A second Ctrl-C or SIGTERM ends the program at once.
const std::atomic<bool>& catch_stop_signals();
// As a shell has it: 128 and the signal's number.
int stopped_status();

// Nobody reads standard output any more.
struct ClosedPipe : std::exception {};
int closed_pipe_status();

// To standard output, at once. Throws ClosedPipe or SystemError.
void print_out(const std::string& text);

bool errors_go_to_terminal();

// Has the allocator keep freed memory for reuse, within limits.
void keep_freed_memory();
// The most that has been resident at once.
std::int64_t peak_bytes();

// The browser outlives this process, and a Ctrl-C here. Nothing is told if it fails.
void open_browser(std::string url);

}  // namespace esker
